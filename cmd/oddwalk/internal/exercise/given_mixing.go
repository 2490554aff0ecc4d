package exercise

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

var errSlow = misfit(fmt.Sprintf("it would need more than %d steps of the chain", maxSteps))

// mixingTimeOf returns τ(ε) of an ergodic chain, or errSlow.
func (d *draft) mixingTimeOf(m *model, epsilon *big.Rat) (int, error) {
	q, err := m.at(epsilon).analysis.Compute(d.ctx, "mixing_time", "", workbench.Exact)
	if err != nil {
		return 0, err
	}
	if quantity.Less(quantity.Int(maxSteps), q) == quantity.True {
		return 0, errSlow
	}
	tau, ok := q.Rat()
	if !ok {
		return 0, errDeclined
	}
	return numerator(tau), nil
}

// mixingOn asks for the distance of a given chain from π, and for its mixing time.
func mixingOn(d *draft, m *model) error {
	if err := m.needErgodic(); err != nil {
		return err
	}
	// Take the first ε for which one step is not enough.
	var epsilon *big.Rat
	var tau int
	for _, epsilon = range []*big.Rat{frac(1, 4), frac(1, 10), frac(1, 100)} {
		var err error
		tau, err = d.mixingTimeOf(m, epsilon)
		if err != nil {
			return err
		}
		if tau > 1 {
			break
		}
	}
	d.stateMatrix(m)
	d.stateLaw(m)
	d.recall(mixingTime)

	x := d.IntN(m.Len())
	afterTwo := d.power(m, 2)[x]
	y := slices.IndexFunc(afterTwo, func(p *big.Rat) bool { return p.Sign() > 0 })
	between := where(m.states(), func(z int) bool { return m.Prob(x, z).Sign() > 0 && m.Prob(z, y).Sign() > 0 })
	products := join(between, func(z int) string { return spell(m.Prob(x, z)) + "·" + spell(m.Prob(z, y)) }, " + ")
	d.ask(say("Find the law after two steps from $%v$.", m.name(x)),
		say("After one step the law is that state’s row of $P$, and each further step multiplies it by $P$. For "+
			"example, $P²(%v,%v) = %v = %v$. The whole law is $%v$.",
			m.name(x), m.name(y), products, afterTwo[y], vector(afterTwo)))
	d.ask("Find the distance of that law from $π$.",
		say("It is half the sum of the absolute differences:"),
		show("1/2·(%v) = %v.", join(differences(afterTwo, m.pi), spell, " + "), variation(afterTwo, m.pi)))

	question := say("Find $τ(%v)$.", epsilon)
	if tau > 3 || m.Len() > 4 {
		question += " Use a computer for the powers of $P$."
	}
	times := []int{min(1, tau), min(2, tau), tau - 1, tau}
	slices.Sort(times)
	d.ask(question,
		say("The law after $t$ steps from $x$ is row $x$ of $Pᵗ$. The distances of these rows from $π$ are:"),
		d.distanceTable(m, slices.Compact(times)),
		say("So $d(%v) > %v$ and $d(%v) ≤ %[2]v$. As $d$ never grows, $τ(%[2]v) = %[3]v$.", tau-1, epsilon, tau))
	d.answer("mixing_time", strconv.Itoa(tau), m.command("mixing", "--epsilon", epsilon.RatString(), "--curve"))
	return nil
}

// distanceTable sets out the distance from π at some times, from each start and from the worst.
func (d *draft) distanceTable(m *model, times []int) table {
	t := table{matrix: true, head: []string{"start"}}
	for _, x := range m.states() {
		t.rows = append(t.rows, []string{formulaOf(m.name(x))})
	}
	t.rows = append(t.rows, []string{"worst, $d(t)$"})
	for _, time := range times {
		t.head = append(t.head, string(say("$t = %v$", time)))
		distances := each(d.power(m, time), func(row []*big.Rat) *big.Rat { return variation(row, m.pi) })
		for i, distance := range append(distances, most(distances...)) {
			t.rows[i] = append(t.rows[i], formulaOf(brief(distance)))
		}
	}
	return t
}

// couplingOn asks for the maximal coupling of a given chain. If some two copies cannot meet in one
// step, it couples the fewest steps at a time in which all can (Doeblin's argument).
func couplingOn(d *draft, m *model) error {
	if err := m.needErgodic(); err != nil {
		return err
	}
	// The loop ends, since some power of an ergodic chain's matrix has no zero.
	steps, rows := 1, m.rows()
	x, y, beta := farthestRows(rows)
	for !less(beta, frac(1, 1)) && d.err == nil {
		steps++
		rows = d.power(m, steps)
		x, y, beta = farthestRows(rows)
	}
	if beta.Sign() == 0 {
		return misfit("the rows of the matrix to be coupled are all the same, so any two copies meet at once")
	}
	epsilon := frac(1, 10)
	moves := 1
	for apart := beta; less(epsilon, apart); apart = mul(apart, beta) {
		moves++
		if moves*steps > maxSteps {
			return errSlow
		}
	}
	tau, err := d.mixingTimeOf(m, epsilon)
	if err != nil {
		return err
	}

	matrix, move := "P", "one step"
	if steps > 1 {
		matrix, move = "P"+raised(steps), fmt.Sprintf("%d steps", steps)
	}
	d.stateMatrix(m)
	d.state(say("Two copies $X$ and $Y$ of the chain are to be coupled so that they meet soon, and move "+
		"together once they have met. One move of the coupling is %v of the chain.", move))
	d.recall(mixingTime, couplingLemma)

	question := paragraph("For each pair of states $x ≠ y$, find the least chance that copies at $x$ and $y$ " +
		"are still apart after one move. Call the largest of these $β$.")
	var working []block
	if steps > 1 {
		question += say(" Use a computer for $%v$.", matrix)
		working = []block{say("In fewer steps some pair cannot meet at all. One move has the matrix"),
			m.table(matrix, rows)}
		d.answer("matrix", literal(rows...), m.command("export", "--power", strconv.Itoa(steps)))
	}
	d.ask(question, append(working,
		say("Both copies land on $z$ with probability at most $min(%[1]v(x,z), %[1]v(y,z))$, and part (b) shows "+
			"how to attain this for every $z$ at once. What is left is the total variation distance between the "+
			"two rows:", matrix),
		m.tableOf("", func(a, b int) *big.Rat { return variation(rows[a], rows[b]) }), say("So $β = %v$.", beta))...)
	askJointLaw(d, m, matrix, rows, x, y)
	d.ask(say("Use the coupling lemma to bound the mixing time $τ(%v)$.", epsilon),
		say("From any two starts, each move leaves the copies apart with probability at most $β$, so after $k$ "+
			"moves they are apart with probability at most $βᵏ$. The first power that is at most $%v$ is "+
			"$β%v %v$. A move is %v, so $τ(%[1]v) ≤ %[5]v$. In fact $τ(%[1]v) = %[6]v$.",
			epsilon, raised(moves), equalTo(quantity.Rat(pow(beta, moves))), move, moves*steps, tau))
	d.answer("mixing_time", strconv.Itoa(tau), m.command("mixing", "--epsilon", epsilon.RatString()))
	return nil
}

// farthestRows returns the first pair of rows that are farthest apart in total variation, and their distance.
func farthestRows(rows [][]*big.Rat) (x, y int, distance *big.Rat) {
	distance = frac(0, 1)
	for a := range rows {
		for b := a + 1; b < len(rows); b++ {
			if apart := variation(rows[a], rows[b]); less(distance, apart) {
				x, y, distance = a, b, apart
			}
		}
	}
	return x, y, distance
}
