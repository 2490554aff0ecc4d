package exercise

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// power returns the rows of Pᵗ. After a failure they are those of P.
func (d *draft) power(m *model, t int) [][]*big.Rat {
	entries, err := m.Power(d.ctx, t)
	if err != nil {
		d.fail(err)
		return m.rows()
	}
	return each(entries, func(entries []enumerate.Entry) []*big.Rat {
		row := slices.Repeat([]*big.Rat{frac(0, 1)}, m.Len())
		for _, e := range entries {
			row[e.To] = e.Prob
		}
		return row
	})
}

// mixingByPowers asks for the mixing time of a chain that takes three steps to mix.
func mixingByPowers(d *draft) error {
	const steps = 3
	m, err := d.loadMatrix(d.birthAndDeath(3, pick(d, 3, 4, 4)), 4)
	if err != nil {
		return err
	}
	epsilon := pick(d, frac(1, 4), frac(1, 5), frac(1, 8), frac(1, 10))
	law := m.pi
	if !m.Ergodic() || denominator(law...) > 8 || len(m.Pi.Dictionary()) == 1 ||
		numerator(d.exact(m.at(epsilon), "mixing_time")) != steps {
		return errDeclined
	}
	powers := each(ints.UpTo[int](steps+1), func(t int) [][]*big.Rat { return d.power(m, t) })
	if d.err != nil {
		return d.err
	}
	d.stateMatrix(m)
	d.recall(detailedBalance, mixingTime)
	d.ask("Find the stationary law $π$.", m.lawAlongPath()...)
	d.ask("Find the law after two steps and after three, from each start.",
		say("The law after $t$ steps from $x$ is row $x$ of $Pᵗ$, and each power is the one before times $P$. "+
			"For example, $P²(1,1) = %v = %v$.",
			join(m.states(), func(z int) string { return spell(m.Prob(1, z)) + "·" + spell(m.Prob(z, 1)) },
				" + "), powers[2][1][1]),
		sideBySide{m.table("P²", powers[2]), m.table("P³", powers[3])})

	distances := func(t int) []*big.Rat {
		return each(powers[t], func(row []*big.Rat) *big.Rat { return variation(row, law) })
	}
	worst := func(t int) *big.Rat { return most(distances(t)...) }
	curve := table{head: []string{"$t$", "from $0$", "from $1$", "from $2$", "$d(t)$"}}
	for t := range steps + 1 {
		curve.rows = append(curve.rows, labelled(spell(frac(t, 1)), append(distances(t), worst(t))))
	}
	x := slices.IndexFunc(distances(2), func(r *big.Rat) bool { return r.Cmp(worst(2)) == 0 })
	d.ask(say("Find $d(t)$ for $t ≤ 3$, and hence $τ(%v)$.", epsilon),
		say("The distance between two laws is half the sum of their absolute differences. After two steps from "+
			"$%v$, for example, it is", x),
		show("1/2·(%v) = %v.", join(m.states(),
			func(y int) string { return "|" + spell(powers[2][x][y]) + " − " + spell(law[y]) + "|" }, " + "),
			worst(2)),
		say("The others are found in the same way:"), curve, say("So $d(2) = %v > %v$ and $d(3) = %v ≤ %[2]v$, "+
			"which gives $τ(%[2]v) = 3$.", worst(2), epsilon, worst(3)))
	d.answerLaw(m, law)
	d.answer("matrix", literal(powers[steps]...), m.command("export", "--power 3"))
	d.answer("mixing_time", "3", m.command("mixing", "--epsilon", epsilon.RatString(), "--curve"))
	return nil
}

// mixingOfTwoStates asks for the distance of an oscillating chain in closed form.
func mixingOfTwoStates(d *draft) error {
	total := pick(d, 4, 5, 6, 8, 10)
	a, b := 1+d.IntN(total), 1+d.IntN(total)
	if a == b || a+b <= total || total/ints.GCD(total, a+b) > 5 {
		return errDeclined
	}
	m, err := d.loadMatrix(weights{{total - a, a}, {b, total - b}}, total)
	if err != nil {
		return err
	}
	lazy, err := d.load(m.spec + " --lazy")
	if err != nil {
		return err
	}
	epsilon := pick(d, frac(1, 20), frac(1, 50), frac(1, 100))
	law := m.pi
	tau := numerator(d.exact(m.at(epsilon), "mixing_time"))
	lazyTau := numerator(d.exact(lazy.at(epsilon), "mixing_time"))
	if min(tau, lazyTau) < 2 || max(tau, lazyTau) > 6 || tau == lazyTau {
		return errDeclined
	}
	value := d.exact(m, "smallest")
	lazyValue := d.exact(lazy, "smallest")
	far := most(law...)
	crossing := func(rate *big.Rat, t int) paragraph {
		return say("$d(%v) = %v$ is above $%v$ and $d(%v) = %v$ is not, so $τ(%[3]v) = %[4]v$.", t-1,
			mul(far, pow(rate, t-1)), epsilon, t, mul(far, pow(rate, t)))
	}
	d.stateMatrix(m)
	d.recall(detailedBalance, mixingTime)
	d.ask("Find the stationary law $π$.", m.lawAlongPath()...)
	d.ask("Let $pₜ$ be the probability of being at $0$ after $t$ steps. Show that each step multiplies "+
		"$pₜ − π(0)$ by the same number, and find $d(t)$.",
		say("The chain reaches $0$ either from $0$ or from $1$, so"),
		show("pₜ₊₁ = %v·pₜ + %v·(1 − pₜ) = %[2]v − %v·pₜ.", m.Prob(0, 0), m.Prob(1, 0), abs(value)),
		say("The same equation holds with $π(0)$ on both sides. Subtract it: each step multiplies $pₜ − π(0)$ "+
			"by $%v$, which is the second eigenvalue of $P$. On two states the distance from $π$ is just "+
			"$|pₜ − π(0)|$. It begins at $%v$ from $0$ and at $%v$ from $1$, so $d(t) = %v·(%v)ᵗ$.",
			value, law[1], law[0], far, abs(value)))
	d.ask(say("Find $τ(%v)$.", epsilon), "The distance falls at every step. Now "+crossing(abs(value), tau))
	verdict := paragraph(" Here laziness slows the chain down.")
	if lazyTau < tau {
		verdict = " The lazy chain is the faster, because it no longer overshoots $π$ at every step."
	}
	d.ask(say("Find $τ(%v)$ for the lazy chain $(I + P)/2$. Which chain is faster?", epsilon),
		say("The lazy chain has the same $π$, and its second eigenvalue is $(1 − %v)/2 = %v$. So "+
			"$d(t) = %v·(%[2]v)ᵗ$. Now ", abs(value), lazyValue, far)+crossing(lazyValue, lazyTau)+verdict)
	d.answerLaw(m, law)
	d.answer("mixing_time", spell(frac(tau, 1)), m.command("mixing", "--epsilon", epsilon.RatString(), "--curve"))
	d.answer("mixing_time", spell(frac(lazyTau, 1)),
		lazy.command("mixing", "--epsilon", epsilon.RatString(), "--curve"))
	return nil
}
