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
	base      int
	dropped   int // how many of the lowest powers were let go
	capacity  int // how many powers fit in memory, beside the squaring
	powers    []*densePower
	spare     vector // storage for the next
	highest   *laws  // the last power, as the laws from all the states
	extending bool   // the table is being built, and the series for its first power must not ask for it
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
func (t *powerTable) nextExponent() int { return t.base + len(t.powers) }

// powerAt returns the one for the time 2^k, or nil.
func (t *powerTable) powerAt(k int) *densePower {
	if k < t.base || k >= t.nextExponent() {
		return nil
	}
	return t.powers[k-t.base]
}

// firstExponent returns the k beyond which squaring is cheaper than a longer series.
func (p *propagator) firstExponent() int {
	k := p.tickBits + 1
	for cost := p.seriesCost(p.baseSeries(k), p.n); ; k++ {
		next := p.seriesCost(p.baseSeries(k+1), p.n)
		if next-cost > p.squareCost() {
			return k
		}
		cost = next
	}
}

// baseSeries returns the series for a first power at the time 2^k.
func (p *propagator) baseSeries(k int) series {
	if p.balanced {
		return newSeries(math.Ldexp(1, k-p.tickBits), p.continuous, false, baseAccuracy)
	}
	return p.bestSeries(powerOfTwo(k))
}

// squareCost returns the cost of one more power.
func (p *propagator) squareCost() float64 {
	if p.balanced {
		return 0.6 * p.productCost(p.n)
	}
	return p.productCost(p.n)
}

// productCost returns the cost of multiplying cols laws by a power.
func (p *propagator) productCost(cols int) float64 {
	size := float64(p.n) * float64(max(cols, 8))
	return 1000 + p.limbProducts()*size*float64(p.n+8)/16 + 4*size*float64(p.limbs)
}

// extensionCost returns the cost of building the table as far as the time dt needs.
func (p *propagator) extensionCost(dt *big.Int) float64 {
	if p.capacity < 2 || dt.BitLen() <= p.base {
		return math.Inf(1)
	}
	cost := p.squareCost() * float64(max(0, dt.BitLen()-max(p.nextExponent(), p.base+1)))
	if len(p.powers) == 0 {
		cost += p.seriesCost(p.baseSeries(p.base), p.n)
	}
	return cost
}

// costByPowers returns the cost of taking cols laws on by dt with the table.
func (p *propagator) costByPowers(dt *big.Int, cols int) float64 {
	return p.extensionCost(dt) + p.productCost(cols)*float64(max(0, dt.BitLen()-p.base))/4
}

// preparePowers builds the table as far as dt needs, if that will pay. Even one block
// of laws is taken about that far several times in a search.
func (p *propagator) preparePowers(ctx context.Context, dt *big.Int) error {
	cols := p.lawsLeft + 6*min(p.lawsLeft, kernel.Wide64)
	if p.extending || dt.BitLen() <= p.nextExponent() ||
		p.costByPowers(dt, cols) >= p.seriesCost(p.bestSeries(dt), cols) {
		return nil
	}
	if p.spent+p.extensionCost(dt) > p.budget {
		return work.ErrBudget
	}
	return p.extendPowers(ctx, dt)
}

// extendPowers builds the table as far as dt needs, or until its top is unusable.
func (p *propagator) extendPowers(ctx context.Context, dt *big.Int) error {
	p.extending = true
	defer func() { p.extending = false }()
	for p.nextExponent() < dt.BitLen() && (p.highest == nil || !p.highest.unusable()) {
		top, b, err := p.nextPower(ctx)
		if err != nil {
			return err
		}
		if top.unusable() {
			p.highest = top
			break
		}
		p.appendPower(top, b)
		work.Report(ctx, "squaring", len(p.powers), 0)
	}
	return nil
}

// appendPower puts a power in the table, and keeps what storage that frees for the next.
func (p *propagator) appendPower(top *laws, b *balance) {
	var free []float64
	if len(p.powers)-p.dropped == p.capacity {
		free = p.powers[p.dropped].Data
		p.powers[p.dropped] = nil
		p.dropped++
	}
	next := &densePower{balance: b, errs: top.errs, maxError: top.maxError()}
	p.spare = nil
	if p.arithmetic == floating {
		next.Dense = kernel.NewDense(p.n, p.n, top.mass[0]) // with one limb a power is its laws
		if free != nil {
			p.spare = vector{free}
		}
	} else {
		next.Dense = kernel.NewDense(p.n, p.n*p.limbs, free)
		for i, limb := range top.mass {
			copyColumns(vector{next.Data}, next.Cols, (p.limbs-1-i)*p.n, vector{limb}, p.n, 0, p.n)
		}
		if p.highest != nil {
			p.spare = p.highest.mass
		}
	}
	p.highest = top
	p.powers = append(p.powers, next)
}

// nextPower returns the laws of the next power.
func (p *propagator) nextPower(ctx context.Context) (*laws, *balance, error) {
	if p.highest == nil {
		if p.balanced {
			return p.balancedBase(ctx)
		}
		top, err := p.advanceBySeries(ctx, p.pointMasses(ints.UpTo[int](p.n)), powerOfTwo(p.base))
		return top, nil, err
	}
	if err := p.charge(p.squareCost()); err != nil {
		return nil, nil, err
	}
	out := p.spare
	power := p.powers[len(p.powers)-1]
	for _, limb := range out {
		clear(limb)
	}
	if out == nil {
		out = p.newVector(p.n * p.n)
	}
	if p.balanced {
		return p.balancedSquare(ctx, out, p.highest, power)
	}
	top, err := p.product(ctx, out, p.highest, power)
	return top, nil, err
}

// prefersPower reports whether a power is the better way to take v through the
// largest power of two in dt.
func (p *propagator) prefersPower(v *laws, dt *big.Int) bool {
	k := dt.BitLen() - 1
	if p.powerAt(k) == nil {
		return false
	}
	whole := p.seriesCost(p.bestSeries(dt), v.cols)
	if v.starts != nil || math.IsInf(whole, 1) {
		return true
	}
	// The later bits may go the same way, and between them save the whole series.
	return p.productCost(v.cols)*float64(k-p.base-p.dropped+2)/2 < whole
}

// nextStride returns the part of dt that the next product or series takes.
func (p *propagator) nextStride(v *laws, dt *big.Int) *big.Int {
	if p.prefersPower(v, dt) {
		return powerOfTwo(dt.BitLen() - 1)
	}
	return new(big.Int).Set(dt)
}

// leastStrideExponent returns the least k from which on all strides 2^k are within reach.
// It is 0 unless powers were let go that a series cannot stand in for.
func (p *propagator) leastStrideExponent() int {
	k := p.base + p.dropped
	if p.dropped > 0 && p.seriesCost(p.bestSeries(powerOfTwo(k)), kernel.Wide64) > DefaultBudget/16 {
		return k
	}
	return 0
}
