package spectrum

import (
	"context"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/work"
)

// An envelopeFactors is an LDLᵀ factorisation of I − P, or of I + P less a shift, which keeps the leading
// digits of its least eigenvalue however small that is.
//
// With c(x,y) = π(x)P(x,y), both have a quadratic form in L²(π) of the shape
//
//	Σ c(x,y)·(f(x) ∓ f(y))² + Σ excess(x)·f(x)².
//
// For I − P the sign is minus, and one state, the ground, is held at 0, which
// turns its edges into excess. For I + P the sign is plus, and the excess is
// 2π(x)(P(x,x) − h), where h is the least holding probability and the shift is 2h.
//
// Eliminating a state leaves a form of the same shape, whose coefficients are
// sums, products and quotients of positive numbers (Grassmann, Taksar and Heyman).
// Two edges of opposite signs, a ≥ b, become one of a − b and an excess of 2b at
// each end. So rounding changes every term of a sum of squares by a small relative
// amount, and by the minimax principle it does no more to any eigenvalue.
type envelopeFactors struct {
	*envelope
	multipliers []extended.Float // −Lᵀ above the diagonal, by the envelope's offsets
	pivots      []extended.Float // D
	sqrtPi      []extended.Float // in the envelope's order
}

// newEnvelopeInverse factors I − P for the top, or I + P less its shift for the bottom, in the envelope's order. It
// fails with [work.ErrBudget] if that would take too much work or memory.
func newEnvelopeInverse(
	ctx context.Context, m *enumerate.Matrix, s side, e *envelope, budget work.Budget,
) (*factoredInverse, error) {
	const maxEntries = 1 << 24
	if e.cost > float64(budget) || e.entries() > maxEntries {
		return nil, work.ErrBudget
	}
	n := len(e.order)
	f := &envelopeFactors{
		envelope:    e,
		multipliers: make([]extended.Float, e.entries()),
		pivots:      make([]extended.Float, n),
		sqrtPi:      make([]extended.Float, n),
	}
	g := &factoredInverse{order: m.Len(), times: f.times, cost: 6*e.entries() + 40*n, shift: new(big.Rat)}
	// In roundings, with w the width: each of the n eliminations changes the form by at most 2w + 10, and
	// each of the two substitutions adds at most 3w + 12 for each of the n states on a path through it.
	g.worstError = 1.01 * epsilon / 2 * float64(m.Len()+2) * float64(8*e.width+40)

	excessPerWeight := make([]extended.Float, len(m.Holds.Floats)) // by the code of the holding probability
	if s == bottom {
		g.shift = gershgorinGap(m)
		for code, hold := range m.Holds.Dictionary() {
			twice := new(big.Rat).Add(hold, hold)
			excessPerWeight[code] = extended.FromRat(twice.Sub(twice, g.shift))
		}
	}
	pi := m.Pi.ExtendedValues()
	moves := m.Moves.ExtendedValues()
	weights := make([]extended.Float, n)
	excess := make([]extended.Float, n)
	for k, x := range e.order {
		weights[k] = pi[m.Pi.Code(int(x))]
		f.sqrtPi[k] = weights[k].Sqrt()
		excess[k] = weights[k].Mul(excessPerWeight[m.Holds.Code(int(x))])
		first, targets := m.Row(int(x))
		for i, y := range targets {
			c := weights[k].Mul(moves[m.Moves.Code(first+i)])
			switch j := int(e.position[y]); {
			case j == groundPosition:
				excess[k] = excess[k].Add(c)
			case j > k:
				f.row(k)[j-k-1] = extended.Float{Mant: c.Mant * s.sign(), Exp: c.Exp}
			}
		}
	}
	if err := f.eliminate(ctx, excess); err != nil {
		return nil, err
	}
	// With every sign made positive, the greatest row sum of the inverse bounds its
	// norm. For I − P that is the longest mean time to reach the ground.
	f.solve(weights, true)
	for _, rowSum := range weights {
		g.scale = g.scale.Max(rowSum)
	}
	return g, nil
}

// row returns the entries of row k from column k+1 on: its edges until it is eliminated, and then its multipliers.
func (f *envelopeFactors) row(k int) []extended.Float {
	return f.multipliers[f.offsets[k]:f.offsets[k+1]]
}

// eliminate turns each row of edges into multipliers and a pivot, after it has added the
// edges that eliminating the rows before it leaves there. It overwrites excess.
func (f *envelopeFactors) eliminate(ctx context.Context, excess []extended.Float) error {
	sums := make([][2]extended.Float, f.width) // of positive edges, and of negative ones
	first := 0                                 // the first row that reaches column k
	for k := range f.order {
		if err := ctx.Err(); err != nil {
			return err
		}
		if k%64 == 63 {
			work.Report(ctx, "elimination", k, len(f.order))
		}
		row := f.row(k)
		clear(sums[:len(row)])
		addBySign(sums, extended.Float{Mant: 1}, row)
		for first < k && first+len(f.row(first)) < k {
			first++
		}
		for i := first; i < k; i++ {
			if earlier := f.row(i)[k-i-1:]; earlier[0].Mant != 0 {
				addBySign(sums, earlier[0].Mul(f.pivots[i]), earlier[1:])
			}
		}
		var pivot extended.Float
		for j := range row {
			plus := sums[j][0].Normalised()
			minus := sums[j][1].Normalised()
			row[j] = plus.Add(minus)
			if plus.Mant != 0 && minus.Mant != 0 {
				cancelled := plus.Neg().Max(minus).Mul(extended.Float{Mant: -2}) // twice the lesser modulus
				excess[k] = excess[k].Add(cancelled)
				excess[k+1+j] = excess[k+1+j].Add(cancelled)
			}
			pivot = pivot.Add(row[j].Abs())
		}
		f.pivots[k] = pivot.Add(excess[k])
		for j := range row {
			row[j] = row[j].Div(f.pivots[k])
			excess[k+1+j] = excess[k+1+j].Add(row[j].Abs().Mul(excess[k]))
		}
	}
	return nil
}

// addBySign adds factor·row[j] to sums[j][0] if it is positive, and to sums[j][1] if it is negative.
func addBySign(sums [][2]extended.Float, factor extended.Float, row []extended.Float) {
	sums = sums[:len(row)]
	for j, entry := range row {
		product := factor.Mant * entry.Mant
		sum := &sums[j][math.Float64bits(product)>>63]
		if sum.Exp == factor.Exp+entry.Exp {
			sum.Mant += product
		} else if product != 0 {
			sum.AddScaledProduct(factor, entry)
		}
	}
}

// solve overwrites b with its product by the inverse, by forward and back substitution. If unsigned is
// set it takes the moduli of the multipliers, which gives a matrix that bounds the inverse entry by entry.
func (f *envelopeFactors) solve(b []extended.Float, unsigned bool) {
	for k := range b {
		b[k] = b[k].Normalised()
		if b[k].Mant == 0 {
			continue
		}
		for j, u := range f.row(k) {
			if unsigned {
				u = u.Abs()
			}
			b[k+1+j].AddProduct(u, b[k])
		}
	}
	for k := len(b) - 1; k >= 0; k-- {
		sum := b[k].Div(f.pivots[k])
		for j, u := range f.row(k) {
			if unsigned {
				u = u.Abs()
			}
			sum.AddProduct(u, b[k+1+j])
		}
		b[k] = sum.Normalised()
	}
}

// times overwrites v with its product by the inverse, in the coordinates of [symmetric], and returns it.
func (f *envelopeFactors) times(v []extended.Float) []extended.Float {
	y := make([]extended.Float, len(f.order))
	for k, x := range f.order {
		y[k] = v[x].Mul(f.sqrtPi[k])
	}
	f.solve(y, false)
	clear(v) // for the ground
	for k, x := range f.order {
		v[x] = y[k].Mul(f.sqrtPi[k])
	}
	return v
}
