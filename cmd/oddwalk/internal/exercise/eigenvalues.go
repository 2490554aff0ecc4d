package exercise

import (
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/ints"
)

func lazinessHelps(d *draft) error { return laziness(d, true) }
func lazinessHurts(d *draft) error { return laziness(d, false) }

// laziness asks for the eigenvalues of a chain on three states that λ_min limits,
// and for the effect of holding.
func laziness(d *draft, helps bool) error {
	w := newWeights(3)
	for x := range w {
		w[x][x] = d.IntN(3)
		w.link(x, (x+1)%3, d.IntN(7))
	}
	if !hasRationalSpectrum(w) {
		return errDeclined
	}
	m, err := d.loadMatrix(w, 6)
	if err != nil {
		return err
	}
	if !m.Ergodic() {
		return errDeclined
	}
	one, half := frac(1, 1), frac(1, 2)
	second := d.exact(m, "second_largest")
	smallest := d.exact(m, "smallest")
	held := func(h, value *big.Rat) *big.Rat { return add(h, mul(sub(one, h), value)) }
	total := add(second, smallest)
	product := mul(second, smallest)
	if total.Sign() >= 0 || product.Sign() == 0 || !less(smallest, second) || denominator(second, smallest) > 12 {
		return errDeclined
	}
	lazy, err := d.load(m.spec + " --lazy")
	if err != nil {
		return err
	}
	gap := d.exact(m, "absolute_gap")
	lazyGap := d.exact(lazy, "absolute_gap")
	if gap.Cmp(lazyGap) == 0 || less(gap, lazyGap) != helps {
		return errDeclined
	}
	d.stateMatrix(m)
	d.recall(eigenvalueNames, traceAndDeterminant, absoluteGapRate)

	p := m.rows()
	minor := func(a, b int) string { return factor(sub(mul(p[1][a], p[2][b]), mul(p[1][b], p[2][a]))) }
	d.ask("Find the eigenvalues $1 > λ₂ > λ_min$ of $P$.",
		say("The rows add up to $1$, so $1$ is an eigenvalue. The eigenvalues have the trace as their sum and "+
			"the determinant as their product, and we expand the determinant along the top row:"),
		show("λ₂ + λ_min = tr P − 1 = %v + %v + %v − 1 = %v,", p[0][0], p[1][1], p[2][2], total),
		show("λ₂·λ_min = det P = %v·%v − %v·%v + %v·%v = %v.", p[0][0], minor(1, 2), p[0][1], minor(0, 2), p[0][2],
			minor(0, 1), product),
		say("So they are the roots of $x² + %v·x %v$. Multiplied by $%v$, this is $(%v)(%v)$, so $λ₂ = %v$ and "+
			"$λ_min = %v$.",
			abs(total), signed(product), denominator(second)*denominator(smallest),
			linear(second), linear(smallest), second, smallest))
	d.ask("Find the absolute gap $1 − max(λ₂, |λ_min|)$. Which eigenvalue limits the rate of convergence?",
		say("Since $|λ_min| = %v$ is more than $|λ₂|$, the absolute gap is $1 − %[1]v = %v$. The smallest "+
			"eigenvalue is the limit: the part of the error that lasts longest changes its sign at every step.",
			abs(smallest), gap))

	verdict := "less than $%v$, so laziness hurts: the steps that it wastes cost more than the oscillation did."
	if helps {
		verdict = "more than $%v$, so laziness helps: it damps the oscillation by enough to pay for the wasted steps."
	}
	d.ask("Find the eigenvalues and the absolute gap of the lazy chain $(I + P)/2$. Does laziness help?",
		say("If $Pf = λf$, then $(I + P)/2$ multiplies $f$ by $(1 + λ)/2$. So the eigenvalues are $1$, $%v$ and "+
			"$%v$. None is negative, and the absolute gap is $1 − %[1]v = %[3]v$. That is ",
			held(half, second), held(half, smallest), lazyGap)+say(verdict, gap))

	hold := div(total, sub(total, frac(2, 1)))
	best, err := d.load(m.spec + " --hold " + hold.RatString())
	if err != nil {
		return err
	}
	bestGap := d.exact(best, "absolute_gap")
	d.ask("Which holding probability $h$ gives $hI + (1 − h)P$ the largest absolute gap?",
		say("Holding moves each eigenvalue $λ$ up to $h + (1 − h)λ$. That pays until the two eigenvalues are "+
			"equally far from $0$, and from then on the larger one is the limit and only grows. So we want "+
			"their sum to vanish:"),
		show("2h + (1 − h)·%v = 0,  h = %v.", factor(total), hold),
		say("The eigenvalues are then $1$ and $±%v$, and the absolute gap is $%v$.", held(hold, second), bestGap))

	d.answer("second_largest", second.RatString(), m.command("spectrum"))
	d.answer("smallest", smallest.RatString(), m.command("spectrum"))
	d.answer("absolute_gap", gap.RatString(), m.command("spectrum"))
	d.answer("absolute_gap", lazyGap.RatString(), lazy.command("spectrum"))
	d.answer("absolute_gap", bestGap.RatString(), best.command("spectrum"))
	return nil
}

// hasRationalSpectrum reports whether the quadratic of a chain on three states has
// a square discriminant. Most draws fail this, and it saves building them.
func hasRationalSpectrum(w weights) bool {
	a := ints.Sum(w[0])
	b := ints.Sum(w[1])
	c := ints.Sum(w[2])
	// The sum and the product of the two eigenvalues, times abc.
	total := w[0][0]*b*c + a*w[1][1]*c + a*b*w[2][2] - a*b*c
	product := 0
	for j := range 3 {
		product += w[0][j] * (w[1][(j+1)%3]*w[2][(j+2)%3] - w[1][(j+2)%3]*w[2][(j+1)%3])
	}
	discriminant := total*total - 4*product*a*b*c
	root := int(math.Sqrt(float64(discriminant)))
	return root*root == discriminant
}

// linear spells the factor, in whole numbers, that has a given root.
func linear(root *big.Rat) string {
	return root.Denom().String() + "x " + signed(frac(-numerator(root), 1))
}

// signed spells a term that is added to others.
func signed(r *big.Rat) string {
	if r.Sign() < 0 {
		return "− " + spell(abs(r))
	}
	return "+ " + spell(r)
}
