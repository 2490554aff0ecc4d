package exercise

import (
	"math/big"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
)

// maxExpanded is the most states of a chain whose characteristic polynomial is asked for. That
// of a larger one is given.
const maxExpanded = 4

// eigenvaluesOn asks for the eigenvalues of a given chain, and for the effect of holding.
func eigenvaluesOn(d *draft, m *model) error {
	if err := m.needIrreducible(); err != nil {
		return err
	}
	exact, err := m.analysis.Algebraic(d.ctx)
	if err != nil {
		return err
	}
	if exact.NonReal > 0 {
		return misfit("the chain has complex eigenvalues")
	}
	d.stateMatrix(m)
	d.recall(eigenvalueNames, "They are the roots of $det(xI − P)$.", absoluteGapRate)

	factors := join(exact.Factors, spellFactor, "")
	var working []block
	if m.Len() <= maxExpanded {
		working = append(m.expandDeterminant(),
			say("The rows of $P$ add up to $1$, so $x − 1$ is a factor. Up to a constant, the polynomial is $%v$.",
				factors))
	} else {
		d.state(say("Up to a constant, $det(xI − P)$ is $%v$.", factors))
	}
	second := d.quantity(m, "second_largest")
	smallest := d.quantity(m, "smallest")
	if d.err != nil {
		return d.err
	}
	if second.Status() != quantity.Exact || smallest.Status() != quantity.Exact {
		return errDeclined
	}
	d.ask("Find the eigenvalues of $P$. Use a calculator for any that is not a fraction.", append(working,
		say("Each factor gives its roots:"), rootTable(exact),
		say("So $λ₂ %v$ and $λ_min %v$.", equalTo(second), equalTo(smallest)))...)
	askHolding(d, second, smallest)

	d.answer("second_largest", second.String(), m.command("spectrum", "--exact"))
	d.answer("smallest", smallest.String(), m.command("spectrum", "--exact"))
	return nil
}

// askHolding asks for the absolute gap without holding, with laziness, and at its best. The
// eigenvalues are exact, and so each comparison of them is decided.
func askHolding(d *draft, second, smallest quantity.Quantity) {
	one, two := quantity.Int(1), quantity.Int(2)
	bottomLimits := quantity.Less(second, smallest.Neg()) == quantity.True
	gap := one.Sub(second)
	limit := "$λ₂$ is more than $−λ_min$, so it is the limit"
	switch {
	case bottomLimits:
		gap = one.Add(smallest)
		limit = "$−λ_min$ is more than $λ₂$, so the smallest eigenvalue is the limit"
	case quantity.Equal(second, smallest.Neg()) == quantity.True:
		limit = "$λ₂ = −λ_min$, so both are the limit"
	}
	d.ask("Find the absolute gap $g = 1 − max(λ₂, |λ_min|)$. Which eigenvalue limits the rate of convergence?",
		say("Here %v, and $g %v$.", limit, equalTo(gap)))

	lazyGap := one.Sub(second).Div(two)
	verdict := "less than $g$, so laziness hurts"
	switch {
	case quantity.Less(gap, lazyGap) == quantity.True:
		verdict = "more than $g$, so laziness helps"
	case quantity.Equal(gap, lazyGap) == quantity.True:
		verdict = "the same as $g$, so laziness neither helps nor hurts"
	}
	d.ask("Find the absolute gap of the lazy chain $(I + P)/2$. Does laziness help?",
		say("Each eigenvalue $λ$ becomes $(1 + λ)/2$, which is never negative. So the absolute gap is "+
			"$(1 − λ₂)/2 %v$. That is %v.", equalTo(lazyGap), verdict))

	const question paragraph = "Which holding probability $h$ gives $hI + (1 − h)P$ the largest absolute gap?"
	const effect paragraph = "Holding moves each eigenvalue $λ$ up to $h + (1 − h)λ$. "
	if !bottomLimits {
		d.ask(question, effect+"As $λ₂$ is a limit already, that only makes the gap smaller, and $h = 0$ is best.")
		return
	}
	total := second.Add(smallest)
	hold := total.Div(total.Sub(two))
	d.ask(question, effect+"That pays until the images of $λ₂$ and $λ_min$ are equally far from $0$, where "+
		"their sum vanishes:",
		show("2h + (1 − h)(λ₂ + λ_min) = 0,  h %v.", equalTo(hold)),
		say("The absolute gap is then $(1 − h)(1 − λ₂) %v$.", equalTo(one.Sub(hold).Mul(one.Sub(second)))))
}

// expandDeterminant works out det(xI − P) from the principal minors of P.
func (m *model) expandDeterminant() []block {
	n := m.Len()
	working := []block{say("The coefficients of $det(xI − P)$ are $1, −c₁, c₂, …$, where $cᵢ$ is the sum of the " +
		"determinants that $P$ has on each set of $i$ states:")}
	coefficients := []*big.Rat{frac(1, 1)}
	for k := 1; k <= n; k++ {
		minors := each(combin.Combinations(n, k), func(states []int) *big.Rat { return m.minor(states, states) })
		sides := []string{"c" + lowered(k), join(minors, factor, " + "), spell(add(minors...))}
		if k == n {
			sides[1] = "det P"
		}
		working = append(working, formula(strings.Join(sides, " = ")))
		coefficients = slices.Insert(coefficients, 0, mul(pow(frac(-1, 1), k), add(minors...)))
	}
	return append(working, say("So $det(xI − P) = %v$.", spellPolynomial(coefficients)))
}

// minor returns the determinant of some rows and columns of P, by expansion along the first row.
func (m *model) minor(rows, columns []int) *big.Rat {
	if len(rows) == 0 {
		return frac(1, 1)
	}
	sum := frac(0, 1)
	for j, y := range columns {
		rest := slices.Delete(slices.Clone(columns), j, j+1)
		sum = add(sum, mul(pow(frac(-1, 1), j), m.Prob(rows[0], y), m.minor(rows[1:], rest)))
	}
	return sum
}

// spellPolynomial spells a polynomial in x, given its coefficients with the constant first.
func spellPolynomial(coefficients []*big.Rat) string {
	var terms []string
	for k, c := range slices.Backward(coefficients) {
		term := signed(c)
		if k > 0 && abs(c).Cmp(frac(1, 1)) == 0 {
			term = strings.TrimSuffix(term, "1")
		} else if k > 0 && !c.IsInt() {
			term += "·"
		}
		if k > 0 {
			term += "x"
		}
		if k > 1 {
			term += raised(k)
		}
		if c.Sign() != 0 {
			terms = append(terms, term)
		}
	}
	return strings.TrimPrefix(strings.Join(terms, " "), "+ ")
}

func coefficientsOf(f spectrum.Factor) []*big.Rat {
	return each(f.Coefficients, func(c *big.Int) *big.Rat { return new(big.Rat).SetInt(c) })
}

// spellFactor spells a factor in brackets, with its power.
func spellFactor(f spectrum.Factor) string {
	text := "(" + spellPolynomial(coefficientsOf(f)) + ")"
	if f.Multiplicity > 1 {
		text += raised(f.Multiplicity)
	}
	return text
}

// rootTable lists the roots of each factor: in closed form up to degree 2, and as decimals from degree 2.
func rootTable(exact *spectrum.Algebraic) table {
	roots := table{head: []string{"factor", "roots", "multiplicity"}}
	for _, f := range exact.Factors {
		c := coefficientsOf(f)
		var decimals []string
		for _, e := range exact.Real {
			if e.Value.PolynomialString() == f.String() {
				decimals = append(decimals, decimal(e.Value.Float64()))
			}
		}
		text := "≈ " + strings.Join(decimals, ", ")
		switch len(c) - 1 {
		case 1:
			text = spell(div(c[0], mul(frac(-1, 1), c[1])))
		case 2:
			discriminant := sub(mul(c[1], c[1]), mul(frac(4, 1), c[0], c[2]))
			text = string(say("(%v ± √%v)/%v %v", mul(frac(-1, 1), c[1]), discriminant, mul(frac(2, 1), c[2]), text))
		}
		roots.rows = append(roots.rows, []string{formulaOf(spellPolynomial(c)), formulaOf(text), cell(f.Multiplicity)})
	}
	return roots
}
