package coupling

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Meeting is the largest expected time until two copies meet.
type Meeting struct {
	// Time is exact or certified. It is null if some copies never meet.
	Time quantity.Quantity
	// X and Y are the pair that takes it, as near as Time is known, or that never meets.
	X, Y int
	// Ended is the context's error, if that cut the work short.
	Ended error
}

// Up to fewClasses the meeting time is solved exactly at once, and up to someClasses if
// floating point fails. The budgets are in multiplications of words.
const (
	fewClasses, quickBudget = 64, 2e7
	someClasses, slowBudget = 4000, 4e9
)

// Meeting returns the worst expected meeting time, exactly if that is cheap.
//
// The times h solve (I−Q)·h = 1, and the inverse of I−Q has no negative entry. So if a guess g
// has lo ≤ (I−Q)·g ≤ hi with lo > 0, then g/hi ≤ h ≤ g/lo, however g was found.
func (c *PairChain) Meeting(ctx context.Context) (Meeting, error) {
	if c.meeting != nil {
		return *c.meeting, nil
	}
	meeting, err := c.findMeeting(ctx)
	if err == nil && meeting.Ended == nil {
		c.meeting = &meeting
	}
	return meeting, err
}

func (c *PairChain) findMeeting(ctx context.Context) (Meeting, error) {
	if c.Len() <= fewClasses || c.never >= 0 {
		if exact, err := c.solveExactly(ctx, quickBudget); !errors.Is(err, work.ErrLimit) {
			return exact, err
		}
	}
	meeting, width := c.certify(ctx)
	if width > 1e-6 && c.Len() <= someClasses && ctx.Err() == nil {
		if exact, err := c.ExactMeeting(ctx); err == nil {
			return exact, nil
		}
	}
	meeting.Ended = ctx.Err()
	if meeting.Ended != nil && math.IsInf(width, 1) {
		return Meeting{}, meeting.Ended
	}
	return meeting, nil
}

func (c *PairChain) certify(ctx context.Context) (best Meeting, width float64) {
	const restarts, effort = 12, 1 << 32
	r, first := c.rates(), c.classes[0]
	best = Meeting{Time: quantity.Between(quantity.Certified, big.NewRat(1, 1), nil), X: int(first.x), Y: int(first.y)}
	width = math.Inf(1)
	h := make([]float64, c.Len())
	res := slices.Repeat([]float64{1}, c.Len())
	rounds := int(min(effort, c.p.budget)/int64(4*len(r.probs)+20*c.Len())) + 1
	for restart := range restarts {
		rounds -= r.improve(ctx, h, res, min(rounds, 200+int(20*math.Sqrt(float64(c.Len())))))
		lo, hi := r.residual(res, h)
		if slowest := floats.MaxIdx(h); lo > 0 && usable(hi) && hi/lo-1 < width {
			time := new(big.Rat).SetFloat64(h[slowest])
			pair := c.classes[c.order[slowest]]
			settled := hi/lo-1 > width/4
			least, _ := quantity.Rat(time).Div(exactly(hi)).Bounds()
			_, most := quantity.Rat(time).Div(exactly(lo)).Bounds()
			best = Meeting{
				Time: quantity.Around(quantity.Certified, min(most, max(least, h[slowest])), least, most),
				X:    int(pair.x), Y: int(pair.y),
			}
			width = hi/lo - 1
			if settled {
				break
			}
		}
		if width < 1e-11 || restart > 1 && math.IsInf(width, 1) || rounds <= 0 || ctx.Err() != nil {
			break
		}
	}
	return best, width
}

// exactly returns a finite float as a quantity.
func exactly(x float64) quantity.Quantity { return quantity.Rat(new(big.Rat).SetFloat64(x)) }

// ExactMeeting is [PairChain.Meeting] as a fraction. If that would take more than some
// seconds, its error matches [chain.ErrLimit].
func (c *PairChain) ExactMeeting(ctx context.Context) (Meeting, error) {
	return c.solveExactly(ctx, float64(min(slowBudget, c.p.budget)))
}

func (c *PairChain) solveExactly(ctx context.Context, budget float64) (Meeting, error) {
	n := c.Len()
	switch {
	case n == 0:
		return Meeting{Time: quantity.Int(0)}, nil
	case c.never >= 0:
		return Meeting{
			Time: quantity.Null(c.whyNever()), X: int(c.classes[c.never].x), Y: int(c.classes[c.never].y),
		}, nil
	case n > someClasses:
		return Meeting{}, modular.ErrBudget
	}
	// The last unknown is the denominator of all the others.
	equations := make(modular.Matrix, n+1)
	for i, class := range c.classes {
		leaving := class.total
		for _, o := range class.steps {
			if int(o.to) == i {
				leaving = leaving.Sub(o.mass)
			} else if o.to != met {
				equations[i].Append(int(o.to), new(big.Int).Neg(o.mass.Int()))
			}
		}
		equations[i].Append(n, new(big.Int).Neg(class.total.Int()))
		equations[i].Append(i, leaving.Int())
	}
	solver, err := modular.NewSolver(ctx, equations, []int{n}, budget)
	if err != nil {
		return Meeting{}, err
	}
	times, err := solver.Solve(ctx, n)
	if err != nil {
		return Meeting{}, err
	}
	longest := slices.MaxFunc(times[:n], (*big.Int).Cmp)
	pair := c.classes[slices.Index(times, longest)]
	return Meeting{Time: quantity.Rat(new(big.Rat).SetFrac(longest, times[n])), X: int(pair.x), Y: int(pair.y)}, nil
}
