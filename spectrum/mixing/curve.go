package mixing

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Point is the distance from the stationary law at one time.
type Point struct {
	Time     *big.Rat
	Distance quantity.Quantity // exact at time 0, and certified after
}

const (
	// maxIntervals is the most intervals between the points of a curve.
	maxIntervals = 100
	// curveBits is the accuracy of a distance, relative to ε, that will do.
	curveBits = 18
	// curveWidth laws are taken along together, and mostly stay in the cache.
	curveWidth = 96
)

// Horizon returns a time at which to end a curve: twice the mixing time, as far as
// that is known, or 20 if it is 0 or there is none.
func (r Result) Horizon() *big.Rat {
	t := r.Time.Lower()
	if t == nil || t.Sign() == 0 {
		return big.NewRat(20, 1)
	}
	return t.Add(t, t)
}

// Curve returns the largest distance from the stationary law, over the starts, at
// evenly spaced times from 0 to until or just beyond. It gives every step up to 100
// steps, and otherwise 50 to 100 times that are a power of two apart.
//
// The chain may be periodic. With several closed classes it has no points. Distances
// far below ε have few right digits. If ctx ends, the points that were not reached
// have wide intervals. Work beyond the budget is refused.
func Curve(ctx context.Context, m *enumerate.Matrix, until *big.Rat, opts Options) ([]Point, error) {
	p, err := newProblem(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	if until.Sign() < 0 {
		return nil, errors.New("a curve cannot end before time 0")
	}
	if whyNoLimit(m, false) != "" {
		return nil, nil
	}
	if p.pi, err = m.Stationary(ctx); err != nil {
		return nil, err
	}
	starts, _ := p.representatives(ctx, opts.From)
	end, whole := p.ticks(until)
	if !whole {
		end.Add(end, one)
	}
	c := &curve{starts: starts, stride: big.NewInt(1), distances: []interval{{}}}
	for new(big.Int).Mul(c.stride, big.NewInt(maxIntervals)).Cmp(end) < 0 {
		c.stride.Lsh(c.stride, 1)
	}
	for t := new(big.Int); t.Cmp(end) < 0; t.Add(t, c.stride) {
		c.distances = append(c.distances, interval{new(big.Float), big.NewFloat(1)})
	}
	if err = p.transpose(ctx); err == nil {
		err = p.refine(ctx, end, floating.precision(), p.epsilonBits()+curveBits, c.tighten)
	}
	if errors.Is(err, work.ErrLimit) && !c.complete {
		return nil, err
	}

	lightest := slices.MinFunc(starts, func(x, y int) int {
		if p.pi.Code(x) == p.pi.Code(y) {
			return 0
		}
		return p.pi.At(x).Cmp(p.pi.At(y))
	})
	upper := new(big.Rat).Sub(big.NewRat(1, 1), p.pi.At(lightest))
	points := []Point{{new(big.Rat), quantity.Rat(upper)}}
	for i, s := range c.distances[1:] {
		lo, _ := s.lo.Rat(nil)
		if hi, _ := s.hi.Rat(nil); hi.Cmp(upper) < 0 {
			upper = hi // the distance never grows
		}
		t := new(big.Int).Mul(c.stride, big.NewInt(int64(i+1)))
		points = append(points, Point{p.rat(t), quantity.Between(quantity.Certified, lo, upper)})
	}
	return points, nil
}

// refine calls compute in ever more precise arithmetic, until the error that it
// returns, which is that of laws at time t, is at most 2^-accuracy.
func (p *problem) refine(ctx context.Context, t *big.Int, precision, accuracy int, compute func(context.Context, *propagator) (*big.Float, error)) error {
	for {
		e, err := p.newPropagator(precision)
		if err != nil {
			return err
		}
		worst, err := compute(ctx, e)
		if err != nil || worst.Cmp(ldexp(1, -accuracy)) <= 0 {
			return err
		}
		precision = max(precision+precision/2, p.precisionFor(t, accuracy+16))
	}
}

// A curve holds the best bounds so far on the distance at each multiple of stride.
type curve struct {
	starts    []int
	stride    *big.Int
	distances []interval
	complete  bool // all the starts have been taken to the end at least once
}

// tighten tightens the curve in one arithmetic, and returns the largest error.
func (c *curve) tighten(ctx context.Context, e *propagator) (*big.Float, error) {
	intervals := len(c.distances) - 1
	worst := new(big.Float)
	done := 0
	e.lawsLeft = len(c.starts) * intervals
	if intervals > 0 && e.spent+e.predictCost(c.stride) > e.budget {
		return nil, work.ErrBudget
	}
	uppers := slices.Repeat([]*big.Float{new(big.Float)}, len(c.distances))
	for starts := range slices.Chunk(c.starts, min(e.maxLaws(), curveWidth)) {
		v := e.pointMasses(starts)
		for i := 1; i <= intervals; i++ {
			var err error
			if v, err = e.advance(ctx, v, c.stride); err != nil {
				return nil, err
			}
			if v.unusable() {
				return v.maxError(), nil
			}
			s := &c.distances[i]
			for _, d := range e.distances(v) {
				s.lo = larger(s.lo, d.lo)
				uppers[i] = larger(uppers[i], d.hi)
			}
			if done+len(starts) == len(c.starts) && uppers[i].Cmp(s.hi) < 0 {
				s.hi = uppers[i]
			}
			work.Report(ctx, "curve", done*intervals+i*len(starts), e.lawsLeft)
		}
		worst = larger(worst, v.maxError())
		done = done + len(starts)
	}
	c.complete = true
	return worst, nil
}

func larger(a, b *big.Float) *big.Float {
	if a.Cmp(b) < 0 {
		return b
	}
	return a
}
