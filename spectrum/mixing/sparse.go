package mixing

import (
	"context"
	"math"
	"math/big"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// sumSeries returns the laws in v after the time dt, by summing its series. A Chebyshev
// series needs the norms of v.
func (p *propagator) sumSeries(ctx context.Context, v *laws, dt *big.Int, s series, norms []float64) (*laws, error) {
	if err := p.charge(p.seriesCost(s, v.cols)); err != nil {
		return nil, err
	}
	w, tailError, err := s.weights(ctx, p.floatTime(dt))
	if err != nil {
		return nil, err
	}
	out := &laws{cols: v.cols, errs: make([]*big.Float, v.cols)}
	added := p.seriesError(s, w, tailError)
	for c, err := range v.errs {
		if s.chebyshev {
			out.errs[c] = addUp(err, mulUp(added, big.NewFloat(norms[c])))
		} else {
			out.errs[c] = addUp(err, added)
		}
	}
	if out.unusable() {
		return out, nil
	}
	weights := p.newVector(len(w))
	for k, term := range w {
		if term != nil {
			p.set(weights, k, term)
		}
	}
	out.mass = p.newVector(p.n * v.cols)
	lanes := p.lanes(v.cols, kernel.Narrow64, kernel.Wide64)
	count := (v.cols + lanes - 1) / lanes
	outer, inner := p.divideThreads(ctx, count)
	for len(p.workers) < work.Threads(outer) {
		p.workers = append(p.workers, nil)
	}
	return out, work.Each(outer, count, func(worker, task int) error {
		if p.workers[worker] == nil || p.workers[worker].lanes != lanes {
			size := p.n * lanes
			p.workers[worker] = &seriesWorker{p, lanes, p.newVector(size), p.newVector(size), p.newVector(size)}
		}
		summer := p.workers[worker]
		col := task * lanes
		width := min(lanes, v.cols-col)
		copyColumns(summer.current, lanes, 0, v.mass, v.cols, col, width)
		if err := summer.run(inner, s, weights); err != nil {
			return err
		}
		copyColumns(out.mass, v.cols, col, summer.total, lanes, 0, width)
		return nil
	})
}

// seriesError bounds what summing a series adds to the error of a law of norm 1.
//
// Let one product with P err by at most γ, relative to the vector's norm. A power
// of P stretches no error in the 1-norm, so the kth term is out by k·γ.
//
// For Chebyshev terms take the norm √(Σ v(y)²/π(y)), which is at least the 1-norm
// and in which a reversible P is symmetric, with |T_k(P)| ≤ 1. The recurrence
// v' = 2vP − v₋ errs by 3γ, and an error made j steps ago has been multiplied by
// U_j(P), of norm at most j+1. So the kth term is out by 3γ·k(k+1)/2.
//
// Adding a term to the total errs by less than γ. The factor 5/4 pays for the
// computed vectors being up to 9/8 as long as the true ones, and for underflow.
//
// Entrywise, γ bounds the relative error of each sum. Any one term may make up all of
// some probability, so the last counts and not the mean. The tails are absolute errors.
func (p *propagator) seriesError(s series, w []*big.Float, tailError *big.Float) *big.Float {
	growth := func(k float64) float64 {
		switch {
		case s.chebyshev:
			return 1.5 * k * (k + 1)
		case p.entrywise:
			return s.degree
		}
		return k
	}
	γ := ldexp(float64(p.inDegree+3), -53)
	if p.arithmetic != floating {
		size := float64(p.n) // the norm of a vector of ones
		if s.chebyshev {
			size = math.Sqrt(size / p.leastPi)
		}
		γ = ldexp(size*float64(p.inDegree*(p.limbs+4)+2), -p.precision())
	}
	if worst := mulUp(γ, ldexp(growth(s.degree), 1)); worst.Cmp(maxTrackedError) > 0 {
		return worst
	}
	if p.entrywise {
		tailError = mulUp(tailError, ldexp(1, p.amplification()))
	}
	mean := float64(len(w) + 1)
	for k, term := range w {
		if term != nil {
			f, _ := term.Float64()
			mean += f * growth(s.first+float64(k))
		}
	}
	return mulUp(big.NewFloat(1.25), addUp(mulUp(γ, big.NewFloat(mean)), tailError))
}

// A seriesWorker is one worker's storage for as many laws as the kernel steps at once.
type seriesWorker struct {
	*propagator
	lanes                    int
	current, previous, total vector
}

// run sets total to the sum of the series, applied to current.
func (w *seriesWorker) run(ctx context.Context, s series, weights vector) error {
	for _, limb := range w.total {
		clear(limb)
	}
	first := int(s.first)
	k := 0
	stage := func(from, to int) {
		if k > 0 {
			w.step(from, to, s.chebyshev && k > 1)
		}
		if k >= first {
			w.accumulate(from*w.lanes, to*w.lanes, weights, k-first)
		}
	}
	for ; k <= int(s.degree); k++ {
		if k > 0 {
			w.current, w.previous = w.previous, w.current
		}
		if err := w.eachChunk(ctx, stage); err != nil {
			return err
		}
	}
	return nil
}

// step sets current to previous·P, or for the Chebyshev recurrence to 2·previous·P − current.
func (w *seriesWorker) step(from, to int, recur bool) {
	values := w.values
	ofCurrent := 0.0 // the multiple of current that the result begins from
	if recur {
		values = w.doubled
		ofCurrent = -1
	}
	for i, limb := range w.current {
		keep := ofCurrent
		for j := range i + 1 {
			w.level.Gather64(&w.transposed, limb, w.previous[j], w.lanes, values[i-j], keep, from, to)
			keep = 1
		}
	}
	w.carry(w.current, from*w.lanes, to*w.lanes)
}

// accumulate adds current, times the kth weight, to total.
func (w *seriesWorker) accumulate(from, to int, weights vector, k int) {
	added := false
	for i, limb := range w.total {
		for j := range i + 1 {
			if weight := weights[i-j][k]; weight != 0 {
				floats.AddScaled(limb[from:to], weight, w.current[j][from:to])
				added = true
			}
		}
	}
	if added {
		w.carry(w.total, from, to)
	}
}

// copyColumns copies width columns between row-major matrices with as many rows.
func copyColumns(dst vector, dstCols, dstFirst int, src vector, srcCols, srcFirst, width int) {
	for i, limb := range dst {
		for to, from := dstFirst, srcFirst; to < len(limb); to, from = to+dstCols, from+srcCols {
			copy(limb[to:to+width], src[i][from:from+width])
		}
	}
}
