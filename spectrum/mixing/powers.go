package mixing

import (
	"context"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A powerTable holds the dense matrices for the times 2^base, 2^(base+1) and so on.
// The first comes from a series, and each other is the square of the one before.
// When memory runs short the lowest powers are let go.
type powerTable struct {
	base, dropped int
	capacity      int // how many powers fit in memory, beside the squaring
	powers        []*densePower
	spare         vector // room for the next
	highest       *laws  // the last power, as the laws from all the states
	extending     bool
}

// A densePower is a transposed power of P. Row y holds that row's last limbs, then the
// limbs before them and so on, which makes each limb of a product one dense product.
type densePower struct {
	kernel.Dense
	*balance              // nil unless the propagator is balanced
	errs     []*big.Float // by start
	maxError *big.Float
}

// nextExponent returns the first k above the table.
func (l *powerTable) nextExponent() int { return l.base + len(l.powers) }

// powerAt returns the one for the time 2^k, or nil.
func (l *powerTable) powerAt(k int) *densePower {
	if k < l.base || k >= l.nextExponent() {
		return nil
	}
	return l.powers[k-l.base]
}

// firstExponent returns the k beyond which squaring is cheaper than a longer series.
func (e *propagator) firstExponent() int {
	k := e.shift + 1
	for cost := e.seriesCost(e.baseSeries(k), e.n); ; k++ {
		next := e.seriesCost(e.baseSeries(k+1), e.n)
		if next-cost > e.squareCost() {
			return k
		}
		cost = next
	}
}

// baseSeries returns the series for a first power at the time 2^k.
func (e *propagator) baseSeries(k int) series {
	if e.balanced {
		return newSeries(math.Ldexp(1, k-e.shift), e.continuous, false, baseAccuracy)
	}
	return e.bestSeries(powerOfTwo(k))
}

func (e *propagator) squareCost() float64 {
	if e.balanced {
		return 0.6 * e.productCost(e.n)
	}
	return e.productCost(e.n)
}

func (e *propagator) productCost(cols int) float64 {
	size := float64(e.n) * float64(max(cols, 8))
	return 1000 + e.pairs()*size*float64(e.n+8)/16 + 4*size*float64(e.limbs)
}

// extensionCost returns the cost of building the table as far as the time dt needs.
func (e *propagator) extensionCost(dt *big.Int) float64 {
	if e.capacity < 2 || dt.BitLen() <= e.base {
		return math.Inf(1)
	}
	cost := e.squareCost() * float64(max(0, dt.BitLen()-max(e.nextExponent(), e.base+1)))
	if len(e.powers) == 0 {
		cost += e.seriesCost(e.baseSeries(e.base), e.n)
	}
	return cost
}

// costByPowers returns the cost of taking cols laws on by dt with the table.
func (e *propagator) costByPowers(dt *big.Int, cols int) float64 {
	return e.extensionCost(dt) + e.productCost(cols)*float64(max(0, dt.BitLen()-e.base))/4
}

// preparePowers builds the table as far as dt needs, if that will pay. Even one block
// of laws is taken about that far several times in a search.
func (e *propagator) preparePowers(ctx context.Context, dt *big.Int) error {
	cols := e.lawsLeft + 6*min(e.lawsLeft, kernel.Wide64)
	if e.extending || dt.BitLen() <= e.nextExponent() ||
		e.costByPowers(dt, cols) >= e.seriesCost(e.bestSeries(dt), cols) {
		return nil
	}
	if e.spent+e.extensionCost(dt) > e.budget {
		return work.ErrBudget
	}
	return e.extendPowers(ctx, dt)
}

// extendPowers builds the table as far as dt needs, or until its top is unusable.
func (e *propagator) extendPowers(ctx context.Context, dt *big.Int) error {
	e.extending = true
	defer func() { e.extending = false }()
	for e.nextExponent() < dt.BitLen() && (e.highest == nil || !e.highest.unusable()) {
		top, b, err := e.nextPower(ctx)
		if err != nil {
			return err
		}
		if top.unusable() {
			e.highest = top
			break
		}
		e.appendPower(top, b)
		work.Report(ctx, "squaring", len(e.powers), 0)
	}
	return nil
}

// appendPower puts a power in the table, and keeps what storage that frees for the next.
func (e *propagator) appendPower(top *laws, b *balance) {
	var free []float64
	if len(e.powers)-e.dropped == e.capacity {
		free = e.powers[e.dropped].Data
		e.powers[e.dropped] = nil
		e.dropped++
	}
	next := &densePower{balance: b, errs: top.errs, maxError: top.maxError()}
	e.spare = nil
	if e.arithmetic == floating {
		next.Dense = kernel.NewDense(e.n, e.n, top.p[0]) // with one limb a power is its laws
		if free != nil {
			e.spare = vector{free}
		}
	} else {
		next.Dense = kernel.NewDense(e.n, e.n*e.limbs, free)
		for i, limb := range top.p {
			copyColumns(vector{next.Data}, next.Cols, (e.limbs-1-i)*e.n, vector{limb}, e.n, 0, e.n)
		}
		if e.highest != nil {
			e.spare = e.highest.p
		}
	}
	e.highest = top
	e.powers = append(e.powers, next)
}

// nextPower returns the laws of the next power.
func (e *propagator) nextPower(ctx context.Context) (*laws, *balance, error) {
	if e.highest == nil {
		if e.balanced {
			return e.balancedBase(ctx)
		}
		top, err := e.advanceBySeries(ctx, e.pointMasses(ints.UpTo[int](e.n)), powerOfTwo(e.base))
		return top, nil, err
	}
	if err := e.charge(e.squareCost()); err != nil {
		return nil, nil, err
	}
	out := e.spare
	r := e.powers[len(e.powers)-1]
	for _, limb := range out {
		clear(limb)
	}
	if out == nil {
		out = e.newVector(e.n * e.n)
	}
	if e.balanced {
		return e.balancedSquare(ctx, out, e.highest, r)
	}
	top, err := e.product(ctx, out, e.highest, r)
	return top, nil, err
}

// prefersPower reports whether a power is the better way to take v through the
// largest power of two in dt.
func (e *propagator) prefersPower(v *laws, dt *big.Int) bool {
	k := dt.BitLen() - 1
	if e.powerAt(k) == nil {
		return false
	}
	whole := e.seriesCost(e.bestSeries(dt), v.cols)
	if v.starts != nil || math.IsInf(whole, 1) {
		return true
	}
	// The later bits may go the same way, and between them save the whole series.
	return e.productCost(v.cols)*float64(k-e.base-e.dropped+2)/2 < whole
}

// nextStride returns the part of dt that the next product or series takes.
func (e *propagator) nextStride(v *laws, dt *big.Int) *big.Int {
	if e.prefersPower(v, dt) {
		return powerOfTwo(dt.BitLen() - 1)
	}
	return new(big.Int).Set(dt)
}

// leastStride returns the least k from which on all strides 2^k are within reach. It
// is 0 unless powers were let go that a series cannot stand in for.
func (e *propagator) leastStride() int {
	k := e.base + e.dropped
	if e.dropped > 0 && e.seriesCost(e.bestSeries(powerOfTwo(k)), kernel.Wide64) > DefaultBudget/16 {
		return k
	}
	return 0
}
