package exercise

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// balanceOn asks for the stationary law of a given chain, and whether it is in detailed balance.
func balanceOn(d *draft, m *model) error {
	if err := m.needIrreducible(); err != nil {
		return err
	}
	d.stateMatrix(m)
	d.recall(detailedBalance, "An irreducible chain, such as this one, has just one stationary law.")

	working := m.weightsByElimination()
	if m.Reversible {
		working = m.weightsByBalance()
	}
	weights := each(m.pi, func(p *big.Rat) *big.Rat { return div(p, m.pi[0]) })
	d.ask("Find the stationary law $π$.", append(working,
		say("The weights add up to $%v$, and dividing by this gives $π$.", add(weights...)),
		table{matrix: true, head: m.header("x"), rows: [][]string{labelled("π(x)", m.pi)}})...)

	verdict := say("The table is symmetric, so $π$ is in detailed balance, and the chain is reversible.")
	for _, x := range m.states() {
		for _, y := range m.next(x) {
			if less(m.flow(y, x), m.flow(x, y)) {
				verdict = say("The flow from $%v$ to $%v$ is $%v$, but the flow back is $%v$. No other law is "+
					"stationary, so the chain is not reversible.",
					m.name(x), m.name(y), m.flow(x, y), m.flow(y, x))
			}
		}
	}
	d.ask("Find the flow $Q(x,y) = π(x)P(x,y)$ for each pair of states. Is the chain reversible?",
		say("Multiply each row of $P$ by the probability of its state:"), m.flowTable(), verdict)

	y := d.IntN(m.Len())
	d.ask(say("Check directly that $πP = π$ holds at the state $%v$.", m.name(y)),
		say("The flows into that state add up to"), m.inflow(m.pi, y))
	d.answerLaw(m, m.pi)
	d.answer("reversible", strconv.FormatBool(m.Reversible), m.command("analyze"))
	return nil
}

func (m *model) flowTable() table { return m.tableOf("Q", m.flow) }

// tableOf sets out a function of two states.
func (m *model) tableOf(name string, entry func(x, y int) *big.Rat) table {
	return m.table(name, each(m.states(), func(x int) []*big.Rat {
		return each(m.states(), func(y int) *big.Rat { return entry(x, y) })
	}))
}

// weightsByBalance finds weights in proportion to π, along a tree of transitions.
func (m *model) weightsByBalance() []block {
	working := []block{say("Try for detailed balance, with weights $w$ in proportion to $π$ and $w(%v) = 1$. "+
		"Each transition $x → y$ then forces $w(y) = w(x)P(x,y)/P(y,x)$. Part (b) checks the pairs that are not "+
		"used here.", m.name(0))}
	order, parent := m.search(0)
	for _, y := range order[1:] {
		x := parent[y]
		working = append(working, show("w(%v) = w(%v)·(%v)/(%v) = %v", m.name(y), m.name(x), m.Prob(x, y),
			m.Prob(y, x), div(m.pi[y], m.pi[0])))
	}
	return working
}

// weightsByElimination finds weights in proportion to π from the equations πP = π.
func (m *model) weightsByElimination() []block {
	s := system{
		model: m, function: "w", unknown: m.states()[1:],
		constant:    func(y int) *big.Rat { return m.Prob(0, y) },
		coefficient: func(y, x int) *big.Rat { return m.Prob(x, y) },
	}
	_, working := s.solve()
	opening := say("Look for weights $w$ in proportion to $π$, with $w(%v) = 1$. The columns of $wP = w$ after "+
		"the first, which follows from them, say that", m.name(0))
	return slices.Concat([]block{opening}, s.shown(), working)
}

// search returns the states that can be reached from a start, nearest first, and the state
// before each on a shortest path.
func (m *model) search(start int) (order []int, parent map[int]int) {
	order = []int{start}
	parent = map[int]int{}
	for i := 0; i < len(order); i++ {
		for _, y := range m.next(order[i]) {
			if !slices.Contains(order, y) {
				order = append(order, y)
				parent[y] = order[i]
			}
		}
	}
	return order, parent
}

// walkThrough returns a closed walk through all the states of a class. It goes each time to the
// nearest that it has not visited.
func (m *model) walkThrough(class []int) []int {
	walk := []int{class[0]}
	for {
		here := walk[len(walk)-1]
		order, parent := m.search(here)
		goals := where(order, func(x int) bool { return slices.Contains(class, x) && !slices.Contains(walk, x) })
		goal := append(goals, class[0])[0]
		end := len(walk)
		for x := goal; x != here; x = parent[x] {
			walk = slices.Insert(walk, end, x)
		}
		if len(goals) == 0 {
			return walk
		}
	}
}

// periodOn asks for the classes of a given chain and, if there is one, for its period.
func periodOn(d *draft, m *model) error {
	d.stateMatrix(m)
	d.recall(classesAndPeriod)
	const first paragraph = "Draw the transition graph, and find its classes. Is the chain irreducible?"
	arrows := say("Apart from any loops, the arrows are: %v.", m.arrows())
	if !m.Irreducible() {
		askClasses(d, m, first, arrows)
		return nil
	}
	tour := m.walkThrough(m.states())
	d.ask(first, arrows, say("The closed walk $%v$ visits every state, so there is one class: the chain is "+
		"irreducible.", m.route(tour)))

	period := m.Classes[0].Period
	holding := where(m.states(), func(x int) bool { return m.Prob(x, x).Sign() > 0 })
	const second, third paragraph = "Find the period.", "Does the law after $t$ steps converge as $t$ grows?"
	switch {
	case len(holding) > 0:
		d.ask(second, say("The loop at $%v$ is a closed walk of length $1$, so the period is $1$.", m.name(holding[0])))
	case period == 1:
		d.ask(second, say("%v The period divides every such length, so it is $1$.", m.cycles()))
	default:
		d.ask(second, m.showPeriod(tour)...)
	}
	if period == 1 {
		d.ask(third, say("Yes: the chain is irreducible and aperiodic, so from every start its law tends to $π$."))
	} else {
		d.ask(third, say("No. $Pᵗ(x,x)$ is $0$ unless $%v$ divides $t$, so its only possible limit is $0$. But "+
			"its average over time tends to $π(x)$, which is positive.", period))
	}
	d.answer("period", strconv.Itoa(period), m.command("analyze"))
	return nil
}

// arrows lists the transitions, state by state.
func (m *model) arrows() string {
	moving := where(m.states(), func(x int) bool { return len(m.next(x)) > 0 })
	if len(moving) == 0 {
		return "none"
	}
	return join(moving, func(x int) string { return formulaOf(m.name(x) + " → " + join(m.next(x), m.name, ", ")) },
		"; ")
}

// showPeriod proves the period of a periodic chain, given a closed walk through all its states.
func (m *model) showPeriod(tour []int) []block {
	period := m.Classes[0].Period
	phases := each(ints.UpTo[int](period+1), func(k int) string {
		return m.set(where(m.states(), func(x int) bool { return slices.Index(tour, x)%period == k%period }))
	})
	return []block{
		say("Every arrow leads from one of these sets to the next:"),
		show("%v.", strings.Join(phases, " → ")),
		say("So the length of every closed walk is a multiple of $%[1]v$. %[2]v The period is therefore exactly "+
			"$%[1]v$.", period, m.cycles()),
	}
}

// askClasses writes the parts of a problem on a reducible chain.
func askClasses(d *draft, m *model, question, arrows paragraph) {
	classes, _ := m.classTable(m.walkThrough)
	d.ask(question, arrows,
		say("Two states share a class just when some closed walk visits both. That gives %v classes, so the "+
			"chain is reducible:", len(m.Classes)), classes)

	var closed []string
	for c, members := range m.Members() {
		if m.Classes[c].Closed {
			closed = append(closed, formulaOf(m.set(members)))
		}
	}
	verdict := "There is only one, so there is just one stationary law."
	if len(closed) > 1 {
		verdict = "Each has a stationary law of its own, and every mixture of these is stationary too."
	}
	d.ask("Which classes are closed? Is there more than one stationary law?",
		say("The closed classes are those with no way out: %v. Sooner or later the chain leaves every other "+
			"state for good, so a stationary law lies on the closed classes. %v", phrase.List(closed, "and"),
			verdict))
	d.answer("classes", strconv.Itoa(len(m.Classes)), m.command("analyze"))
}

// classTable lists each class with the closed walk through it that tour gives, and a transition
// that leaves it. It reports false if tour gives none.
func (m *model) classTable(tour func(class []int) []int) (table, bool) {
	classes := table{head: []string{"class", "a closed walk through it", "a way out"}}
	for _, members := range m.Members() {
		inside, out := "none", "none"
		if len(members) > 1 {
			walk := tour(members)
			if walk == nil {
				return table{}, false
			}
			inside = formulaOf(m.route(walk))
		} else if m.Prob(members[0], members[0]).Sign() > 0 {
			inside = formulaOf(m.route([]int{members[0], members[0]}))
		}
		for _, x := range members {
			for _, y := range m.next(x) {
				if !slices.Contains(members, y) {
					out = formulaOf(m.route([]int{x, y}))
				}
			}
		}
		classes.rows = append(classes.rows, []string{formulaOf(m.set(members)), inside, out})
	}
	return classes, true
}
