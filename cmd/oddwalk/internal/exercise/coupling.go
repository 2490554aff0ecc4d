package exercise

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/quantity"
)

// maximalCoupling asks for the best coupling of a chain on three states, any of
// which can follow any other.
func maximalCoupling(d *draft) error {
	w := newWeights(3)
	total := pick(d, 6, 8)
	for x := range w {
		w[x][(x+1)%3], w[x][(x+2)%3] = 1, 1
		d.scatter(w[x], total, x, x, (x+1)%3, (x+2)%3)
	}
	m, err := d.loadMatrix(w, total)
	if err != nil {
		return err
	}
	beta := d.exact(m, "contraction")
	epsilon := pick(d, frac(1, 10), frac(1, 20))
	pairs := [][2]int{{0, 1}, {0, 2}, {1, 2}}
	apart := func(pair [2]int) *big.Rat { return variation(m.row(pair[0]), m.row(pair[1])) }
	worst := where(pairs, func(pair [2]int) bool { return apart(pair).Cmp(beta) == 0 })
	if len(worst) != 1 || less(beta, frac(1, 3)) || less(frac(2, 3), beta) {
		return errDeclined
	}
	d.stateMatrix(m)
	d.state(say("Two copies $X$ and $Y$ of the chain are to be coupled so that they meet soon, and move " +
		"together once they have met."))

	d.recall(mixingTime, couplingLemma)

	chances := table{head: []string{"$x, y$", "best chance to meet", "chance to stay apart"}}
	for _, pair := range pairs {
		shared := overlap(m.row(pair[0]), m.row(pair[1]))
		chances.rows = append(chances.rows,
			[]string{formulaOf(join(pair[:], m.name, ", ")), formulaOf(summed(shared)), cell(apart(pair))})
	}
	d.ask("For each pair of states $x ≠ y$, find the least chance that copies at $x$ and $y$ are still apart "+
		"after one step. Call the largest of these $β$.",
		say("Both copies land on $z$ with probability at most $min(P(x,z), P(y,z))$, and part (b) shows how to "+
			"attain this for every $z$ at once. What is left is the total variation distance between the two rows."),
		chances, say("So $β = %v$.", beta))

	askJointLaw(d, m, "P", m.rows(), worst[0][0], worst[0][1])

	t := 1
	for less(epsilon, pow(beta, t)) {
		t++
	}
	tau := d.exact(m.at(epsilon), "mixing_time")
	d.ask(say("Use the coupling lemma to bound the mixing time $τ(%v)$.", epsilon),
		say("From any two starts, each step leaves the copies apart with probability at most $β$, so "+
			"$Pr(Xₜ ≠ Yₜ) ≤ βᵗ$. By the coupling lemma this also bounds the distance from the stationary law. "+
			"Now $β%v = %v$ is above $%v$ and $β%v = %v$ is not, so $τ(%[3]v) ≤ %[6]v$. In fact $τ(%[3]v) = %[7]v$.",
			raised(t-1), pow(beta, t-1), epsilon, raised(t), pow(beta, t), t, tau))
	d.answer("contraction", beta.RatString(), m.command("coupling", "--coupling optimal"))
	d.answer("mixing_time", tau.RatString(), m.command("mixing", "--epsilon", epsilon.RatString()))
	return nil
}

// askJointLaw asks for a maximal coupling of the rows x and y of a matrix, which must differ.
func askJointLaw(d *draft, m *model, matrix string, rows [][]*big.Rat, x, y int) {
	shared := overlap(rows[x], rows[y])
	restOfX := differences(rows[x], shared)
	restOfY := differences(rows[y], shared)
	joint := each(m.states(), func(a int) []*big.Rat {
		row := each(m.states(), func(b int) *big.Rat { return div(mul(restOfX[a], restOfY[b]), add(restOfX...)) })
		row[a] = shared[a]
		return row
	})
	d.ask("For a pair that gives $β$, write down a joint law of the next states $(X′, Y′)$ that attains it.",
		say("Take $X = %v$, $Y = %v$. Put the minima on the diagonal. That leaves $%v$ of row $%[1]v$ and "+
			"$%[4]v$ of row $%[2]v$. These lie on different states and have the same total, so we can pair them "+
			"off away from the diagonal, each pair getting the product of its two entries over that total. With "+
			"a row for each $X′$ and a column for each $Y′$:",
			m.name(x), m.name(y), vector(restOfX), vector(restOfY)),
		m.table("", joint),
		say("The rows add up to $%v$ and the columns to $%v$, so each copy on its own moves by $%v$.",
			vector(rows[x]), vector(rows[y]), matrix))
}

// pathCoupling asks for the contraction of a monotone birth-and-death chain, whose
// copies share one roll of a die.
func pathCoupling(d *draft) error {
	const n = 4
	faces := pick(d, 6, 8)
	w := d.birthAndDeath(n, faces)
	up := func(x int) int { return ints.Sum(w[x][x+1:]) }
	down := func(x int) int { return ints.Sum(w[x][:x]) }
	drift := func(x int) *big.Rat { return frac(up(x)-down(x), faces) }
	if slices.ContainsFunc(ints.UpTo[int](n-1),
		func(x int) bool { return up(x)+down(x+1) > faces || !less(drift(x+1), drift(x)) }) {
		return errDeclined
	}
	m, err := d.loadMatrix(w, faces)
	if err != nil {
		return err
	}
	d.stateMatrix(m)
	d.state(say("Couple two copies $X$ and $Y$ by one roll of a fair die with %v faces. A copy at $x$ goes down "+
		"on the lowest $%[1]v·P(x,x−1)$ faces, goes up on the highest $%[1]v·P(x,x+1)$, and otherwise stays. "+
		"Measure distance by $|x − y|$.", faces))

	d.recall(mixingTime, couplingLemma, pathCouplingTheorem)

	claimed := each(ints.UpTo[int](n-1), func(x int) string { return string(say("$%v + %v$", up(x), down(x+1))) })
	d.ask("Show that copies at neighbouring states never cross: if $Y = X + 1$, then $X′ ≤ Y′$ after the step.",
		say("They cross only if one face sends the lower copy up and the upper copy down. The first takes the "+
			"highest faces and the second the lowest. For the pairs $(0,1)$, $(1,2)$ and $(2,3)$ they take %v "+
			"faces, never more than the %v that there are, so no face does both.", phrase.List(claimed, "and"),
			faces))

	beta := d.exact(m, "contraction")
	after := table{head: []string{"$X, Y$", "$E|X′ − Y′|$"}}
	for x := range n - 1 {
		after.rows = append(after.rows, []string{formulaOf(string(say("%v, %v", x, x+1))),
			formulaOf(string(say("1 + %v − %v = %v", factor(drift(x+1)), factor(drift(x)),
				add(frac(1, 1), sub(drift(x+1), drift(x))))))})
	}
	d.ask("Find the expected distance after one step from each neighbouring pair, and the largest of these, "+
		"$β$. Could another coupling do better?",
		say("As the copies keep their order, the expected distance is $E Y′ − E X′$. A copy at $x$ moves on "+
			"average by its drift $P(x,x+1) − P(x,x−1)$, and the drifts are $%v$. So the distance $1$ changes "+
			"by the drift of $Y$ less the drift of $X$:", vector(each(m.states(), drift))),
		after, say("Hence $β = %v$. No coupling does better, because $E|X′ − Y′| ≥ E Y′ − E X′$, and the right "+
			"side depends only on $P$.", beta))

	// Matthews 2008, Theorem 2.15, with the diameter 3 and ε = 1/4.
	rate := div(frac(1, 1), sub(frac(1, 1), beta))
	steps := quantity.Int(12).Log().Mul(quantity.Rat(rate))
	bound := d.rational(steps.Ceil())
	tau := d.exact(m, "mixing_time")
	d.ask("Use path coupling, and $β ≤ exp(β − 1)$, to bound the mixing time $τ(1/4)$. Take $ln 12 ≈ 2.485$.",
		say("Any two states are joined by a path of neighbouring pairs whose distances add up to theirs, so "+
			"every pair contracts by $β$. The copies start at most $3$ apart, and are at least $1$ apart until "+
			"they meet. Therefore"),
		show("Pr(Xₜ ≠ Yₜ) ≤ E|Xₜ − Yₜ| ≤ 3βᵗ ≤ 3 exp(−(1 − β)t)."),
		say("This is at most $1/4$ once $t ≥ (ln 12)/(1 − β) = %v·ln 12 ≈ %v$. By the coupling lemma, "+
			"$τ(1/4) ≤ %v$. In fact $τ(1/4) = %v$.", rate, strconv.FormatFloat(steps.Float64(), 'f', 1, 64), bound,
			tau))
	d.answer("contraction", beta.RatString(), m.command("coupling", "--coupling optimal"))
	d.answer("mixing_time", tau.RatString(), m.command("mixing"))
	return nil
}
