package mmatrix

import (
	"context"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/pages"
	"github.com/oddwalk/oddwalk/internal/work"
)

// An iteration refines an approximate solution û until a residual proves it accurate.
//
// The proof is that A⁻¹ has no negative entry. If some w, the witness, has Aw > 0, and the residual
// has |b − Aû| ≤ θ·Aw, then |u − û| ≤ θ·w. The witness sought has Aw ≈ d·û, so w/û is the number of
// moves that a chain takes to stop. Where that is enormous, as it is if the chain is nearly
// reducible, a small residual proves nothing, and the iteration fails.
type iteration struct {
	*System
	side Side
	op   *operator // made when it is first needed
	// guess and witness, unless nil, are where the iteration starts.
	guess, witness []float64
}

func newIteration(s *System, side Side) *iteration { return &iteration{System: s, side: side} }

func (it *iteration) operator(ctx context.Context) *operator {
	if it.op == nil {
		it.op = newOperator(ctx, it.System, it.side, it.blockBits())
	}
	return it.op
}

func (it *iteration) vector() []float64 { return pages.Make[float64](it.len()) }

// sweepCost is the work of one sweep, with its share of the work on vectors.
func (it *iteration) sweepCost() work.Budget { return work.Budget(2*len(it.Targets) + 15*it.len()) }

// A corrector returns an approximate solution for any right-hand side r. Its aim is to reduce the
// residual by the tolerance, where each entry is measured against that of scale.
type corrector func(r, scale []float64, tolerance float64) ([]float64, error)

// solve refines with a Krylov method.
func (it *iteration) solve(ctx context.Context, b []extended.Float, budget work.Budget) (Solution, error) {
	k := &krylov{op: it.operator(ctx), sweepsLeft: int(budget / it.sweepCost())}
	guess := slices.Clone(it.guess)
	if !it.usable(guess) {
		guess = it.vector()
		for x, stopped := range it.Stopped {
			if !stopped {
				guess[x] = 1
			}
		}
	}
	return it.refine(ctx, b, guess, func(r, scale []float64, tolerance float64) ([]float64, error) {
		return k.solve(ctx, r, scale, tolerance)
	})
}

// refineWith refines the solution that some factors gave, with those factors.
func (it *iteration) refineWith(ctx context.Context, f *Factors, b []extended.Float, s Solution) (Solution, error) {
	const maxSolves = 4
	solves := 0
	return it.refine(ctx, b, toFloats(s.Values), func(r, _ []float64, _ float64) ([]float64, error) {
		solves++
		if solves > maxSolves {
			return nil, work.ErrBudget
		}
		return toFloats(f.Solve(it.side, fromFloats(r)).Values), ctx.Err()
	})
}

// usable reports whether a vector is positive, and far enough from the ends of float64's range.
func (it *iteration) usable(u []float64) bool {
	for x, value := range u {
		if !it.Stopped[x] && !(0x1p-950 < value && value < 0x1p950) {
			return false
		}
	}
	return u != nil
}

const (
	maxRounds = 60
	// Each round seeks to reduce the residual by roundTolerance, and no entry falls by more than steepestFall.
	roundTolerance = 1e-9
	steepestFall   = 1e-8
	// A proof is sought once the relative residual is below promisingResidual.
	promisingResidual = 1e-14
)

// refine keeps û as hi + lo, in twice the precision, so that its residual can fall far below roundoff.
// It starts from the given hi, which it overwrites.
func (it *iteration) refine(
	ctx context.Context, rhs []extended.Float, hi []float64, correct corrector,
) (Solution, error) {
	b := toFloats(rhs)
	underflowed := func(x extended.Float) bool { return x.Mant != 0 && x.Float64() < smallestSafe }
	tiny := func(rate float64) bool { return rate < smallestSafe }
	if slices.ContainsFunc(rhs, underflowed) || slices.ContainsFunc(it.Floats, tiny) {
		return Solution{}, work.ErrBudget
	}
	op := it.operator(ctx)
	r, slack := it.vector(), it.vector()
	var lo, image []float64 // image is a lower bound on Aw
	for round := 0; round < maxRounds && it.usable(hi); round++ {
		op.residual(ctx, r, slack, b, hi, lo)
		size := op.greatest(ctx, func(x int) float64 { return math.Abs(r[x]) / (op.diagonal[x].hi * hi[x]) })
		if size < promisingResidual {
			if image == nil {
				var err error
				if image, err = it.findWitness(ctx, hi, correct); err != nil {
					return Solution{}, err
				}
			}
			theta := op.greatest(ctx, func(x int) float64 { return (math.Abs(r[x]) + slack[x]) / image[x] })
			proved := theta * op.greatest(ctx, func(x int) float64 { return it.witness[x] / hi[x] })
			if proved <= wantedError/2 {
				// That is for the rounded rates, and without lo.
				return Solution{fromFloats(hi), Compound(proved, Roundings(2*it.len()+4))}, nil
			}
		}
		step, err := correct(r, hi, roundTolerance)
		if err != nil {
			return Solution{}, err
		}
		if lo == nil {
			lo = it.vector()
		}
		for x, old := range hi {
			sum := doubleDouble{hi: old}
			sum.add(lo[x] + step[x])
			if sum.hi < steepestFall*old {
				sum = doubleDouble{hi: steepestFall * old}
			}
			hi[x], lo[x] = sum.hi, sum.lo
		}
	}
	return Solution{}, work.ErrBudget
}

// findWitness sets a witness w with Aw ≥ d·u/4, and returns a lower bound on Aw.
func (it *iteration) findWitness(ctx context.Context, u []float64, correct corrector) ([]float64, error) {
	const attempts, tolerance = 5, 1e-5
	op := it.operator(ctx)
	w := it.witness
	it.witness = nil
	if w == nil {
		w = it.vector()
	}
	image, slack := it.vector(), it.vector()
	for range attempts {
		op.residual(ctx, image, slack, nil, w, nil)
		for x := range image {
			image[x] = -image[x] - slack[x]
		}
		shortfall := op.greatest(ctx, func(x int) float64 { return 1 - image[x]/(op.diagonal[x].hi*u[x]) })
		if shortfall <= 0.75 {
			it.witness = w
			return image, nil
		}
		for x := range image {
			image[x] = op.diagonal[x].hi*u[x] - image[x]
		}
		step, err := correct(image, u, tolerance)
		if err != nil {
			return nil, err
		}
		addMultiple(w, 1, step)
	}
	return nil, work.ErrBudget
}

func toFloats(values []extended.Float) []float64 {
	floats := pages.Make[float64](len(values))
	for x, value := range values {
		floats[x] = value.Float64()
	}
	return floats
}

func fromFloats(floats []float64) []extended.Float {
	values := pages.Make[extended.Float](len(floats))
	for x, value := range floats {
		values[x] = extended.From(value)
	}
	return values
}
