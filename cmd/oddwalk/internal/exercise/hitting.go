package exercise

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/spectrum/hitting"
)

// tidyDenominator bounds the common denominator of the hitting times of a chain that is drawn.
const tidyDenominator = 12

// hittingOnGraph asks for the times that a random walk on five vertices takes to reach one of them.
func hittingOnGraph(d *draft) error {
	g := d.connectedGraph(5, 4+d.IntN(4))
	m, err := d.loadWalk(g)
	if err != nil {
		return err
	}
	d.state(say("Its stationary law is in proportion to the degrees."))
	return declineUntidy(askReturn(d, m))
}

// gamblersRuin asks when and where a chain on a path of five states is absorbed at an end.
func gamblersRuin(d *draft) error {
	const n = 5
	total := pick(d, 3, 4, 4)
	w := newWeights(n)
	w[0][0] = 1
	w[n-1][n-1] = 1
	for x := 1; x < n-1; x++ {
		w[x][x-1] = 1
		w[x][x+1] = 1
		d.scatter(w[x], total, x-1, x, x+1)
	}
	m, err := d.loadMatrix(w, total)
	if err != nil {
		return err
	}
	d.stateMatrix(m)
	return declineUntidy(askAbsorption(d, m))
}

func declineUntidy(times []*big.Rat) error {
	if denominator(times...) > tidyDenominator {
		return errDeclined
	}
	return nil
}

// hittingOn asks about the absorption of a given chain or, if it is irreducible, about one of its states.
func hittingOn(d *draft, m *model) error {
	d.stateMatrix(m)
	switch {
	case m.Irreducible():
		d.stateLaw(m)
		askReturn(d, m)
	case len(hitting.Recurrent(m.Matrix)) < m.Len():
		askAbsorption(d, m)
	default:
		return misfit("the chain is reducible and has no transient state, so no target can be reached from everywhere")
	}
	return nil
}

// askTimes asks for the mean times to a target that every state can reach, and returns them.
// The flags name the target to `oddwalk hitting`.
func askTimes(d *draft, m *model, question paragraph, target []int, flags ...string) []*big.Rat {
	s := system{
		model: m, function: "h", unknown: m.outside(target),
		constant: func(int) *big.Rat { return frac(1, 1) }, coefficient: m.Prob,
	}
	d.ask(question, slices.Insert(s.shown(), 0,
		block(say("The target is $%v$. There $h = 0$, so its terms drop out:", m.set(target))))...)

	times, working := s.solve()
	worst := slices.MaxFunc(m.states(), func(x, y int) int { return times[x].Cmp(times[y]) })
	d.ask("Solve the equations. From which start is the mean time longest?",
		append(working, say("The longest mean time is $%v$, from $%v$.", times[worst], m.name(worst)))...)
	d.answer("hitting_time", times[worst].RatString(), m.command("hitting", flags...))
	return times
}

// askReturn asks for the times to a state of an irreducible chain, and checks them by Kac's formula.
func askReturn(d *draft, m *model) []*big.Rat {
	y := d.IntN(m.Len())
	d.recall(firstStep, kacFormula)
	question := say("Write down the equations for the mean time $h(x)$ to reach the state $%v$.", m.name(y))
	times := askTimes(d, m, question, []int{y}, "--to", phrase.ShellWord(m.Spell(y)))

	back := frac(1, 1)
	for _, z := range m.next(y) {
		back = add(back, mul(m.Prob(y, z), times[z]))
	}
	terms := join(m.next(y), func(z int) string { return spell(m.Prob(y, z)) + "·" + spell(times[z]) }, " + ")
	d.ask(say("Use $h$ to find the mean time to return to $%v$, and check it by Kac’s formula.", m.name(y)),
		say("A return is one step from $%v$, and then the time to come back from where that led:", m.name(y)),
		show("1 + %v = %v.", terms, back),
		say("This agrees with Kac’s formula, since $π(%v) = %v$.", m.name(y), m.pi[y]))
	return times
}

// askAbsorption asks how long a chain with transient states takes to enter a closed class and,
// if there are several, with what probability that is the last of them.
func askAbsorption(d *draft, m *model) []*big.Rat {
	recurrent := hitting.Recurrent(m.Matrix)
	slices.Sort(recurrent)
	d.recall(closedClass, firstStep)
	times := askTimes(d, m, "Write down the equations for the mean time $h(x)$ until the chain is in a closed "+
		"class.", recurrent)

	closed := where(m.Members(), func(members []int) bool { return slices.Contains(recurrent, members[0]) })
	if len(closed) == 1 {
		return times
	}
	goal := closed[len(closed)-1]
	s := system{
		model: m, function: "p", unknown: m.outside(recurrent), coefficient: m.Prob,
		constant: func(x int) *big.Rat { return add(each(goal, func(y int) *big.Rat { return m.Prob(x, y) })...) },
	}
	chances, working := s.solve()
	others := each(closed[:len(closed)-1], func(members []int) string { return formulaOf(m.set(members)) })
	opening := say("Here $p = 1$ on $%v$, and $p = 0$ on %v. Elsewhere the first step gives $p(x) = ∑_y P(x,y)p(y)$:",
		m.set(goal), phrase.List(others, "and"))
	d.ask(say("Find the probability $p(x)$ that the chain, started at $x$, ends in $%v$.", m.set(goal)),
		slices.Concat([]block{opening}, s.shown(), working)...)
	if len(goal) == 1 {
		start := pick(d, s.unknown...)
		d.answer("hitting_probability", chances[start].RatString(),
			m.command("hitting", "--from", phrase.ShellWord(m.Spell(start))))
	}
	return times
}

// outside returns the states that are not in a set.
func (m *model) outside(set []int) []int {
	return where(m.states(), func(x int) bool { return !slices.Contains(set, x) })
}
