package mixing

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Point is the distance from the stationary law at one time.
type Point struct {
	Time     *big.Rat
	Distance quantity.Quantity // null if it is infinite, and certified after time 0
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
// The chain may be periodic. There are no points if it has several closed classes, or
// the distance stays infinite. Distances far below ε have few right digits. If ctx ends,
// the points that were not reached have wide intervals. Work beyond the budget is refused.
func Curve(ctx context.Context, m *enumerate.Matrix, until *big.Rat, opts Options) ([]Point, error) {
	p, err := newProblem(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	if until.Sign() < 0 {
		return nil, errors.New("a curve cannot end before time 0")
	}
	if whyNoLimit(m, false) != "" || p.someStartStaysInfinite() {
		return nil, nil
	}
	if err := p.findStationary(ctx); err != nil {
		return nil, err
	}
	accuracy := p.epsilonBits() + curveBits
	if p.pi.Error > 0 && math.Ilogb(p.pi.Error) >= -accuracy && p.makeStationaryExact(ctx) != nil {
		accuracy = -math.Ilogb(p.pi.Error)
	}
	starts, _ := p.representatives(ctx)
	end, whole := p.ticks(until)
	if !whole {
		end.Add(end, one)
	}
	c := &curve{starts: starts, stride: big.NewInt(1), distances: []interval{{}}, accuracy: accuracy}
	for new(big.Int).Mul(c.stride, big.NewInt(maxIntervals)).Cmp(end) < 0 {
		c.stride.Lsh(c.stride, 1)
	}
	for t := new(big.Int); t.Cmp(end) < 0; t.Add(t, c.stride) {
		c.distances = append(c.distances, p.distance.anyValue())
	}
	err = p.transpose(ctx)
	if err == nil {
		err = p.refine(ctx, end, p.firstPrecision(), accuracy, c.tighten)
	}
	if errors.Is(err, work.ErrLimit) && !c.complete {
		return nil, err
	}

	return c.points(p), nil
}

// points returns the curve's points. At time 0 the worst start is that of least stationary probability.
func (c *curve) points(p *problem) []Point {
	lightest := slices.MinFunc(c.starts, func(x, y int) int {
		if p.pi.Float(x) != p.pi.Float(y) || p.pi.Code(x) == p.pi.Code(y) {
			return cmp.Compare(p.pi.Float(x), p.pi.Float(y))
		}
		return p.pi.At(x).Cmp(p.pi.At(y))
	})
	longestInfinite := slices.MaxFunc(c.starts, func(x, y int) int { return p.finiteFrom(x) - p.finiteFrom(y) })
	points := []Point{{new(big.Rat), p.distanceAtStart(lightest)}}
	upper := points[0].Distance.Upper()
	for i, d := range c.distances[1:] {
		t := new(big.Int).Mul(c.stride, big.NewInt(int64(i+1)))
		if p.infiniteAt(longestInfinite, t) {
			points = append(points, Point{p.ratTime(t), p.infinite()})
			continue
		}
		lo, _ := d.lo.Rat(nil)
		hi, _ := d.hi.Rat(nil)
		if upper == nil || hi != nil && hi.Cmp(upper) < 0 {
			upper = hi // the distance never grows
		}
		points = append(points, Point{p.ratTime(t), quantity.Between(quantity.Certified, lo, upper)})
	}
	return points
}

// refine calls compute in ever more precise arithmetic, until the error that it
// returns, which is that of laws at time t, is at most 2^-accuracy.
func (p *problem) refine(ctx context.Context, t *big.Int, precision, accuracy int,
	compute func(context.Context, *propagator) (*big.Float, error),
) error {
	for {
		prop, err := p.newPropagator(precision)
		if err != nil {
			return err
		}
		worst, err := compute(ctx, prop)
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
	accuracy  int  // the bits that will do, of a distance up to 1
	complete  bool // all the starts have been taken to the end at least once
}

// tighten tightens the curve in one arithmetic, and returns the largest error.
func (c *curve) tighten(ctx context.Context, prop *propagator) (*big.Float, error) {
	intervals := len(c.distances) - 1
	worst := new(big.Float)
	done := 0
	prop.lawsLeft = len(c.starts) * intervals
	if intervals > 0 && prop.spent+prop.predictCost(c.stride) > prop.budget {
		return nil, work.ErrBudget
	}
	uppers := slices.Repeat([]*big.Float{new(big.Float)}, len(c.distances))
	for starts := range slices.Chunk(c.starts, min(prop.maxLaws(), curveWidth)) {
		v := prop.pointMasses(starts)
		for i := 1; i <= intervals; i++ {
			var err error
			if v, err = prop.advance(ctx, v, c.stride); err != nil {
				return nil, err
			}
			if v.unusable() {
				return v.maxError(), nil
			}
			s := &c.distances[i]
			distances, err := prop.distances(ctx, v, c.suffices)
			if err != nil {
				return nil, err
			}
			for _, d := range distances {
				s.lo = larger(s.lo, d.lo)
				uppers[i] = larger(uppers[i], d.hi)
			}
			if done+len(starts) == len(c.starts) && uppers[i].Cmp(s.hi) < 0 {
				s.hi = uppers[i]
			}
			work.Report(ctx, "curve", done*intervals+i*len(starts), prop.lawsLeft)
		}
		worst = larger(worst, prop.amplified(v.maxError()))
		done += len(starts)
	}
	c.complete = true
	return worst, nil
}

// suffices reports whether a distance is known well enough.
func (c *curve) suffices(d interval) bool {
	return d.width().Cmp(mulUp(larger(d.lo, big.NewFloat(1)), ldexp(1, -c.accuracy))) <= 0
}

func larger(a, b *big.Float) *big.Float {
	if a.Cmp(b) < 0 {
		return b
	}
	return a
}
