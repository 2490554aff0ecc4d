package mixing

import (
	"context"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A ladder holds the dense matrices for the times 2^base, 2^(base+1) and so on.
// The first comes from a series, and each other is the square of the one before.
// When memory runs short the lowest rungs are let go.
type ladder struct {
	base, dropped int
	room          int // how many rungs fit in memory, beside the squaring
	rungs         []*rung
	spare         vector // room for the next
	top           *laws  // the last rung, as the laws from all the states
	climbing      bool
}

// A rung is a transposed power of P. Row y holds that row's last limbs, then the
// limbs before them and so on, which makes each limb of a product one dense product.
type rung struct {
	kernel.Dense
	*balance              // nil unless the engine is balanced
	errs     []*big.Float // by start
	worst    *big.Float
}

// height returns the first k above the ladder.
func (l *ladder) height() int { return l.base + len(l.rungs) }

// rung returns the one for the time 2^k, or nil.
func (l *ladder) rung(k int) *rung {
	if k < l.base || k >= l.height() {
		return nil
	}
	return l.rungs[k-l.base]
}

// firstRung returns the k beyond which squaring is cheaper than a longer series.
func (e *engine) firstRung() int {
	k := e.shift + 1
	for cost := e.seriesCost(e.baseSeries(k), e.n); ; k++ {
		next := e.seriesCost(e.baseSeries(k+1), e.n)
		if next-cost > e.squareCost() {
			return k
		}
		cost = next
	}
}

// baseSeries returns the series for a first rung at the time 2^k.
func (e *engine) baseSeries(k int) series {
	if e.balanced {
		return newSeries(math.Ldexp(1, k-e.shift), e.continuous, false, baseAccuracy)
	}
	return e.plan(power(k))
}

func (e *engine) squareCost() float64 {
	if e.balanced {
		return 0.6 * e.productCost(e.n)
	}
	return e.productCost(e.n)
}

func (e *engine) productCost(cols int) float64 {
	size := float64(e.n) * float64(max(cols, 8))
	return 1000 + e.pairs()*size*float64(e.n+8)/16 + 4*size*float64(e.limbs)
}

// climbCost returns the cost of building the ladder as far as the time dt needs.
func (e *engine) climbCost(dt *big.Int) float64 {
	if e.room < 2 || dt.BitLen() <= e.base {
		return math.Inf(1)
	}
	cost := e.squareCost() * float64(max(0, dt.BitLen()-max(e.height(), e.base+1)))
	if len(e.rungs) == 0 {
		cost += e.seriesCost(e.baseSeries(e.base), e.n)
	}
	return cost
}

// ladderCost returns the cost of taking cols laws on by dt with the ladder.
func (e *engine) ladderCost(dt *big.Int, cols int) float64 {
	return e.climbCost(dt) + e.productCost(cols)*float64(max(0, dt.BitLen()-e.base))/4
}

// prepare builds the ladder as far as dt needs, if that will pay. Even one block
// of laws is taken about that far several times in a search.
func (e *engine) prepare(ctx context.Context, dt *big.Int) error {
	cols := e.demand + 6*min(e.demand, kernel.Wide64)
	if e.climbing || dt.BitLen() <= e.height() || e.ladderCost(dt, cols) >= e.seriesCost(e.plan(dt), cols) {
		return nil
	}
	if e.spent+e.climbCost(dt) > e.budget {
		return work.ErrBudget
	}
	return e.climb(ctx, dt)
}

// climb builds the ladder as far as dt needs, or until its top is lost.
func (e *engine) climb(ctx context.Context, dt *big.Int) error {
	e.climbing = true
	defer func() { e.climbing = false }()
	for e.height() < dt.BitLen() && (e.top == nil || !e.top.lost()) {
		top, b, err := e.nextTop(ctx)
		if err != nil {
			return err
		}
		if top.lost() {
			e.top = top
			break
		}
		e.push(top, b)
		work.Report(ctx, "squaring", len(e.rungs), 0)
	}
	return nil
}

// push puts a rung on the ladder, and keeps what storage that frees for the next.
func (e *engine) push(top *laws, b *balance) {
	var free []float64
	if len(e.rungs)-e.dropped == e.room {
		free, e.rungs[e.dropped] = e.rungs[e.dropped].Data, nil
		e.dropped++
	}
	next := &rung{balance: b, errs: top.errs, worst: top.worst()}
	e.spare = nil
	if e.arithmetic == floating {
		next.Dense = kernel.NewDense(e.n, e.n, top.p[0]) // with one limb a rung is its laws
		if free != nil {
			e.spare = vector{free}
		}
	} else {
		next.Dense = kernel.NewDense(e.n, e.n*e.limbs, free)
		for i, limb := range top.p {
			copyColumns(vector{next.Data}, next.Cols, (e.limbs-1-i)*e.n, vector{limb}, e.n, 0, e.n)
		}
		if e.top != nil {
			e.spare = e.top.p
		}
	}
	e.top, e.rungs = top, append(e.rungs, next)
}

// nextTop returns the laws of the next rung.
func (e *engine) nextTop(ctx context.Context) (*laws, *balance, error) {
	if e.top == nil {
		if e.balanced {
			return e.balancedBase(ctx)
		}
		top, err := e.spread(ctx, e.seed(ints.UpTo[int](e.n)), power(e.base))
		return top, nil, err
	}
	if err := e.charge(e.squareCost()); err != nil {
		return nil, nil, err
	}
	out, r := e.spare, e.rungs[len(e.rungs)-1]
	for _, limb := range out {
		clear(limb)
	}
	if out == nil {
		out = e.newVector(e.n * e.n)
	}
	if e.balanced {
		return e.balancedSquare(ctx, out, e.top, r)
	}
	top, err := e.product(ctx, out, e.top, r)
	return top, nil, err
}

// wantsRung reports whether a rung is the better way to take v through the
// largest power of two in dt.
func (e *engine) wantsRung(v *laws, dt *big.Int) bool {
	k := dt.BitLen() - 1
	if e.rung(k) == nil {
		return false
	}
	whole := e.seriesCost(e.plan(dt), v.cols)
	if v.starts != nil || math.IsInf(whole, 1) {
		return true
	}
	// The later bits may go the same way, and between them save the whole series.
	return e.productCost(v.cols)*float64(k-e.base-e.dropped+2)/2 < whole
}

// stride returns the part of dt that the next product or series takes.
func (e *engine) stride(v *laws, dt *big.Int) *big.Int {
	if e.wantsRung(v, dt) {
		return power(dt.BitLen() - 1)
	}
	return new(big.Int).Set(dt)
}

// finest returns the least k from which on all strides 2^k are within reach. It
// is 0 unless rungs were let go that a series cannot stand in for.
func (e *engine) finest() int {
	if k := e.base + e.dropped; e.dropped > 0 && e.seriesCost(e.plan(power(k)), kernel.Wide64) > DefaultBudget/16 {
		return k
	}
	return 0
}
