package mixing

import (
	"context"
	"math/big"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxFloat32Steps is about where a Chebyshev series in float64 becomes the cheaper. A
// chain that is not reversible has none, and goes on until squaring is.
const maxFloat32Steps = 400

// A float32Search steps starts in float32 and watches their distances, which settles
// nearly all the starts of a chain that mixes quickly.
//
// A step errs by at most (inDegree+2)·2^-24 in the 1-norm, the rounding of P
// included, and these errors add up. The distance is summed in float32 over one
// chunk of states at a time, which bounds its relative error.
type float32Search struct {
	*problem
	lanes              int
	limit              int // steps
	epsilon, stepError float64
	values, stationary []float32
	lo, hi             []int32 // as in timeBounds, by task and lane; 0 where nothing is known
}

// searchInFloat32 records in the bounds what float32 can prove.
func (p *problem) searchInFloat32(ctx context.Context, bounds *timeBounds) error {
	places := bounds.openPlaces()
	s := &float32Search{problem: p, lanes: p.lanes(len(places), kernel.Narrow32, kernel.Wide32)}
	s.epsilon, _ = p.epsilon.Float64()
	s.stepError = 1.25 * float64(p.inDegree+2) * 0x1p-25
	s.limit = maxFloat32Steps
	if !p.m.Reversible {
		s.limit = max(maxFloat32Steps, p.n/4)
	}
	s.limit = int(min(float64(s.limit), s.epsilon/16/s.stepError))
	if len(places) == 0 || s.limit == 0 {
		return nil
	}
	s.values = make([]float32, len(p.floatValues))
	s.stationary = make([]float32, p.n)
	for code, f := range p.floatValues {
		s.values[code] = float32(f)
	}
	for y := range s.stationary {
		s.stationary[y] = float32(p.pi.Float(y))
	}
	s.lo = make([]int32, len(places))
	s.hi = make([]int32, len(places))
	err := s.run(ctx, bounds.states(places))

	steps := make([]*big.Int, s.limit+2) // millions of starts may share each
	asInt := func(t int32) *big.Int {
		if steps[t] == nil {
			steps[t] = big.NewInt(int64(t))
		}
		return steps[t]
	}
	for c, i := range places {
		bounds.atLeast(i, asInt(s.lo[c]))
		if s.hi[c] > 0 {
			bounds.atMost(i, asInt(s.hi[c]))
		}
	}
	return err
}

// run tries one block of starts, and then the rest if that one was quick.
func (s *float32Search) run(ctx context.Context, starts []int) error {
	cost := 100 + float64(len(s.transposed.Links))*linkCost(s.lanes == kernel.Wide32)
	s.limit = int(min(float64(s.limit), s.budget/cost))
	blocks := (len(starts) + s.lanes - 1) / s.lanes
	_, inner := s.divideThreads(ctx, 1)
	first := s.newWorker()
	steps, err := first.run(inner, starts, 0)
	s.spent += cost * float64(steps)
	if err != nil || steps == s.limit || blocks == 1 {
		return err
	}
	if err := s.charge(cost * float64(steps*(blocks-1))); err != nil {
		return err
	}
	outer, inner := s.divideThreads(ctx, blocks-1)
	workers := make([]*float32Worker, work.Threads(outer))
	workers[0] = first
	var done atomic.Int64
	return work.Each(outer, blocks-1, func(worker, task int) error {
		if workers[worker] == nil {
			workers[worker] = s.newWorker()
		}
		_, err := workers[worker].run(inner, starts, (task+1)*s.lanes)
		work.Report(ctx, "mixing time", int(done.Add(1)), blocks-1)
		return err
	})
}

// A float32Worker is one worker's storage for as many laws as the kernel steps at once.
type float32Worker struct {
	*float32Search
	current, previous []float32
	sums              []float32 // by chunk and lane
}

func (s *float32Search) newWorker() *float32Worker {
	size := s.n * s.lanes
	return &float32Worker{s, make([]float32, size), make([]float32, size), make([]float32, s.chunks()*s.lanes)}
}

// run steps the starts from starts[first] on until all are mixed, or to the limit.
func (w *float32Worker) run(ctx context.Context, starts []int, first int) (steps int, err error) {
	starts = starts[first:min(first+w.lanes, len(starts))]
	lo, hi := w.lo[first:], w.hi[first:]
	w.current[0] = 0x1p-70 // a tiny mass on every state keeps clear of subnormal numbers
	for filled := 1; filled < len(w.current); filled *= 2 {
		copy(w.current[filled:], w.current[:filled])
	}
	for lane, x := range starts {
		w.current[x*w.lanes+lane] = 1
	}
	step := func(from, to int) {
		sums := w.sums[from/chunkStates*w.lanes:]
		w.level.Gather32(&w.transposed, w.current, w.previous, w.lanes, w.values, w.stationary, sums, from, to)
	}
	relative := 1.25 * float64(min(w.n, chunkStates)+2) * 0x1p-24
	for left := len(starts); left > 0 && steps < w.limit; {
		w.current, w.previous = w.previous, w.current
		if err := w.eachChunk(ctx, step); err != nil {
			return steps, err
		}
		steps++
		for lane := range starts {
			if hi[lane] > 0 {
				continue
			}
			d := 0.0
			for i := lane; i < len(w.sums); i += w.lanes {
				d += float64(w.sums[i]) / 2
			}
			radius := float64(steps)*w.stepError + d*relative + 0x1p-24 + w.pi.Error
			switch {
			case d-radius > w.epsilon:
				lo[lane] = int32(steps + 1)
			case d+radius < w.epsilon:
				hi[lane] = int32(steps)
				left--
			}
		}
	}
	return steps, nil
}
