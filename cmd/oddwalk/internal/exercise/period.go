package exercise

import (
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// longestTour bounds the closed walks that a solution asks its reader to follow.
const longestTour = 9

// periodBroken changes a row of a periodic chain so that it becomes aperiodic.
func periodBroken(d *draft) error {
	m, change, err := periodicChain(d)
	if err != nil {
		return err
	}
	tour := m.tour()
	if !m.Ergodic() || tour == nil {
		return errDeclined
	}
	d.ask(change, say("The chain is still irreducible, since the closed walk $%v$ visits every state. %v",
		m.route(tour), m.cycles())+
		" The period divides every such length, so it is $1$: the chain is now aperiodic, although it can never "+
		"stay put.")
	d.answer("period", "1", m.command("analyze"))
	return nil
}

// periodSplit changes a row of a periodic chain so that it becomes reducible.
func periodSplit(d *draft) error {
	m, change, err := periodicChain(d)
	if err != nil {
		return err
	}
	if len(m.Classes) < 2 || len(m.Classes) > 3 {
		return errDeclined
	}
	classes, ok := m.classTable(func(class []int) []int { return m.tour(class...) })
	if !ok {
		return errDeclined
	}
	// Just one class is closed, since every state still reaches the changed row.
	closed := m.Members()[slices.IndexFunc(m.Classes, func(c enumerate.Class) bool { return c.Closed })]
	d.ask(change, say("Now no transition leaves the set $%v$, so the chain is reducible. Two states share a "+
		"class just when some closed walk visits both, and that gives %v classes:", m.set(closed), len(m.Classes)),
		classes, say("Only $%v$ is closed. Every state outside it is transient: sooner or later the chain "+
			"leaves it for good.", m.set(closed)))
	d.answer("classes", strconv.Itoa(len(m.Classes)), m.command("analyze"))
	return nil
}

// periodicChain writes the first parts of a problem on a periodic chain. It
// returns the chain with one row changed, and the question to ask about that.
func periodicChain(d *draft) (*model, paragraph, error) {
	const n = 6
	period := 2 + d.IntN(2)
	level := d.Perm(n) // modulo the period, the phase of each state
	w := newWeights(n)
	for x := range n {
		after := where(ints.UpTo[int](n), func(y int) bool { return level[y]%period == (level[x]+1)%period })
		w[x][pick(d, after...)]++
		w[x][pick(d, after...)] += 1 + d.IntN(2)
	}
	m, err := d.loadMatrix(w, 3)
	if err != nil {
		return nil, "", err
	}
	tour := m.tour()
	x, y := d.IntN(n), d.IntN(n)
	if tour == nil || m.Classes[0].Period != period || len(m.Targets) < 9 || x == y || w[x][y] > 0 {
		return nil, "", errDeclined
	}
	d.stateMatrix(m)
	d.recall(classesAndPeriod)
	d.ask("Draw the transition graph, and show that the chain is irreducible.",
		say("There is an arrow for each positive entry: %v. The closed walk $%v$ visits every state, so by "+
			"following it we can get from any state to any other.",
			m.arrows(), m.route(tour)))

	d.ask("Find the period. Does $Pᵗ(0,0)$ converge as $t$ grows?", append(m.showPeriod(tour),
		say("$Pᵗ(0,0)$ is $0$ unless $%v$ divides $t$, so its only possible limit is $0$. But its average over "+
			"time tends to $π(0)$, which is positive in an irreducible chain. So it does not converge.", period))...)
	d.answer("period", strconv.Itoa(period), m.command("analyze"))

	clear(w[x])
	w[x][y] = 1
	changed, err := d.loadMatrix(w, 3)
	return changed, say("Change row $%v$ so that from $%[1]v$ the chain always moves to $%v$. If the new chain "+
		"is irreducible, find its period. If not, find its classes, and say which are closed.", x, y), err
}

// closedWalk returns the least walk that extends a given one by some steps, ends
// where it began, and visits the given states; or nil.
func (m *model) closedWalk(walk []int, steps int, visit []int) []int {
	last := walk[len(walk)-1]
	if steps == 0 {
		if last != walk[0] || slices.ContainsFunc(visit, func(x int) bool { return !slices.Contains(walk, x) }) {
			return nil
		}
		return walk
	}
	for _, y := range m.next(last) {
		if found := m.closedWalk(append(walk, y), steps-1, visit); found != nil {
			return found
		}
	}
	return nil
}

// tour returns a shortest closed walk through the given states, or through all if
// none is given. It is nil if there is no short one.
func (m *model) tour(states ...int) []int {
	if states == nil {
		states = m.states()
		if !m.Irreducible() {
			return nil
		}
	}
	for steps := len(states); steps <= longestTour; steps++ {
		if walk := m.closedWalk([]int{states[0]}, steps, states); walk != nil {
			return walk
		}
	}
	return nil
}

// cycles names short closed walks whose lengths have the period as their greatest
// common divisor. The chain must be irreducible, and have no loop.
func (m *model) cycles() string {
	var found []string
	for steps, common := 1, 0; common != m.Classes[0].Period; steps++ {
		for _, x := range m.states() {
			if ints.GCD(common, steps) == common {
				break
			}
			if walk := m.closedWalk([]int{x}, steps, nil); walk != nil {
				common = ints.GCD(common, steps)
				found = append(found, string(say("$%v$ has length $%v$", m.route(walk), steps)))
			}
		}
	}
	return "The closed walk " + strings.Join(found, ", and ") + "."
}
