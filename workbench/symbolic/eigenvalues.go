package symbolic

import (
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/poly"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// A clearedRow is a row of the matrix over a common denominator.
type clearedRow struct {
	denominator poly.Poly
	columns     []int
	numerators  []poly.Poly
	degree      int // the largest of all those
}

func clearRow(row map[int]ratfunc.Func) clearedRow {
	r := clearedRow{denominator: poly.New(1), columns: slices.Sorted(maps.Keys(row))}
	whole := big.NewInt(1)
	for _, y := range r.columns {
		_, den := row[y].Parts()
		primitive := den.Primitive()
		fresh, _ := primitive.Div(poly.GCD(primitive, r.denominator))
		r.denominator = r.denominator.Mul(fresh)
		content := new(big.Int).Quo(den.Lead(), primitive.Lead())
		whole.Mul(whole, content.Quo(content, new(big.Int).GCD(nil, nil, whole, content)))
	}
	r.denominator = poly.Times(r.denominator, whole)
	r.degree = r.denominator.Degree()
	for _, y := range r.columns {
		num, den := row[y].Parts()
		cofactor, _ := r.denominator.Div(den)
		r.numerators = append(r.numerators, num.Mul(cofactor))
		r.degree = max(r.degree, num.Degree()+cofactor.Degree())
	}
	return r
}

// rowsAt returns the rows at a whole value of the parameter, as integers over positive
// denominators, and the sign that this gave their determinant. That is 0 at a pole.
func rowsAt(rows []clearedRow, value int64) (a modular.Matrix, denominators []*big.Int, sign int64) {
	at := big.NewRat(value, 1)
	a = make(modular.Matrix, len(rows))
	sign = 1
	for x, row := range rows {
		d := poly.At(row.denominator, at).Num()
		flip := big.NewInt(int64(d.Sign()))
		sign *= flip.Int64()
		denominators = append(denominators, d.Abs(d))
		for i, y := range row.columns {
			entry := poly.At(row.numerators[i], at).Num()
			a[x].Append(y, entry.Mul(entry, flip))
		}
	}
	return a, denominators, sign
}

// polynomial returns det(xI − P), times a function that has no root or pole on the piece.
//
// With its rows cleared of denominators, the determinant is a polynomial whose degree in the
// parameter is at most the sum of the rows' degrees. One more value than that determines it.
func (f *form) polynomial(ctx context.Context) (bivariate, error) {
	if f.characteristic != nil {
		return f.characteristic, nil
	}
	n := len(f.rows)
	rows := make([]clearedRow, n)
	degree := 0
	for x, row := range f.rows {
		rows[x] = clearRow(row)
		degree += rows[x].degree
	}
	if err := f.afford(rows, degree); err != nil {
		return nil, err
	}
	var nodes []int64
	for i := int64(1); len(nodes) <= degree; i++ {
		value := i / 2 * (1 - 2*(i%2)) // 0, 1, −1, 2, −2, …
		at := big.NewRat(value, 1)
		if !slices.ContainsFunc(rows, func(r clearedRow) bool { return r.denominator.Sign(at) == 0 }) {
			nodes = append(nodes, value)
		}
	}
	values := make([]poly.Poly, len(nodes))
	quiet := work.WithProgress(work.WithThreads(ctx, 1), nil)
	err := work.Each(ctx, len(nodes), func(_, i int) error {
		a, denominators, sign := rowsAt(rows, nodes[i])
		coefficients, err := modular.CharPoly(quiet, a, denominators)
		values[i] = poly.Times(coefficients, big.NewInt(sign))
		return err
	})
	if err != nil {
		return nil, err
	}
	p := make(bivariate, n+1)
	err = work.Each(ctx, len(p), func(_, k int) error {
		column := make([]*big.Int, len(nodes))
		for i := range column {
			column[i] = values[i][k]
		}
		p[k] = poly.Interpolate(nodes, column)
		return nil
	})
	if err != nil {
		return nil, err
	}
	f.characteristic = p.primitive()
	return f.characteristic, nil
}

// afford refuses a polynomial whose predicted cost is over the budget.
func (f *form) afford(rows []clearedRow, degree int) error {
	a, denominators, sign := rowsAt(rows, int64(degree/2))
	for value := degree/2 + 1; sign == 0; value++ {
		a, denominators, sign = rowsAt(rows, int64(value))
	}
	n := float64(len(rows))
	nodes := float64(degree + 1)
	words := 1 + modular.CharPolyBits(a, denominators)/modular.Bits
	determinants := nodes * words * (n*n*n + 100*n*n)
	interpolation := n * nodes * nodes * (100 + 10*words)
	return f.spend(determinants + interpolation)
}

// spend refuses a step of about so many nanoseconds if that is over the budget.
func (f *form) spend(nanoseconds float64) error {
	if budget := f.MixingBudget; budget != 0 && nanoseconds > float64(budget) {
		return work.Exceeded(work.Work, 0,
			"the characteristic polynomial of %d states, in the parameter, would go over the budget of work",
			len(f.rows))
	}
	return nil
}

// eigenvalue returns λ_k, the k-th largest eigenvalue.
func (f *form) eigenvalue(ctx context.Context, t *ratfunc.Trace, k int) formula.Term {
	return formula.Term{Versus: func(bound ratfunc.Func) (int, error) {
		if sign, ok := f.versusByStructure(t, k, bound); ok {
			return sign, nil
		}
		above, equal, err := f.count(ctx, t, bound)
		switch {
		case k <= above:
			return 1, err
		case k <= above+equal:
			return 0, err
		}
		return -1, err
	}}
}

// versusByStructure compares λ_k with 1, which a reversible chain has once for each class.
func (f *form) versusByStructure(t *ratfunc.Trace, k int, bound ratfunc.Func) (sign int, ok bool) {
	if k <= len(f.matrix.Classes) {
		return t.Compare(ratfunc.Int(1), bound), true
	}
	value, constant := bound.Constant()
	return -1, constant && value.Cmp(big.NewRat(1, 1)) >= 0
}

// count returns how many eigenvalues of a reversible chain are above a bound, and how many equal it.
//
// With the bound moved to 0, they are the positive roots, which Descartes' rule counts exactly since
// all roots are real, and the roots at 0. The coefficients that vanish identically are eigenvalues that
// equal the bound everywhere. No other can reach it while the next coefficient is not 0, so only that
// one goes into the trace.
func (f *form) count(ctx context.Context, t *ratfunc.Trace, bound ratfunc.Func) (above, equal int, err error) {
	num, den := bound.Parts()
	key := bound.String()
	if f.shifted[key] == nil {
		p, err := f.polynomial(ctx)
		if err != nil {
			return 0, 0, err
		}
		degree, bits := p.size()
		n := float64(len(p))
		terms := (float64(degree) + n*float64(bound.Degree())) * float64(1+bound.Degree())
		if err := f.spend(n * n * terms * (100 + (float64(bits)+n*float64(bound.Bits()))/32)); err != nil {
			return 0, 0, err
		}
		if f.shifted[key], err = p.shift(ctx, num, den); err != nil {
			return 0, 0, err
		}
	}
	p := f.shifted[key]
	t.PolynomialSign(p[slices.IndexFunc(p, func(c poly.Poly) bool { return len(c) > 0 })])
	changes, last := 0, 0
	for _, c := range p {
		switch sign := t.Peek(c); {
		case sign == 0 && last == 0:
			equal++
		case sign != 0:
			if sign == -last {
				changes++
			}
			last = sign
		}
	}
	if t.PolynomialSign(den) < 0 { // the shift has turned the roots round
		return len(f.rows) - equal - changes, equal, nil
	}
	return changes, equal, nil
}
