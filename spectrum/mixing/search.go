package mixing

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// search records in the bounds what one arithmetic can prove.
//
// The starts are taken in growing batches. Each batch goes straight to the largest
// time known so far, where most of it proves mixed and drops out, and only what is
// left searches on. A batch's work depends on earlier batches alone, never on threads.
func (p *propagator) search(ctx context.Context, bounds *timeBounds) error {
	places := bounds.openPlaces()
	total := len(places)
	size := min(kernel.Wide64, p.maxLaws())
	imprecise := false
	for first := true; len(places) > 0; first = false {
		p.lawsLeft = len(places)
		current := batch{propagator: p, bounds: bounds, first: first}
		for len(places) > 0 && len(current.places) < size {
			if bounds.isOpen(places[0]) {
				current.places = append(current.places, places[0])
			}
			places = places[1:]
		}
		if len(current.places) == 0 {
			break
		}
		if err := current.bisect(ctx); err != nil {
			return err
		}
		imprecise = imprecise || current.imprecise
		if imprecise && !bounds.eachStart {
			break // the other starts would need the next arithmetic too
		}
		size = min(4*size, p.maxLaws())
		work.Report(ctx, "mixing time", total-len(places), total)
	}
	if p.leastStrideExponent() > 0 && !imprecise {
		return errMemory
	}
	return nil
}

// A batch is some open starts, each with its law at the latest time at which it
// was not seen to be mixed.
type batch struct {
	*propagator
	bounds       *timeBounds
	first        bool // it is the first batch of its search
	imprecise    bool // rounding grew too large before all of it was mixed
	inconclusive int  // strides since one last proved anything

	// These have a column for each start.
	places []int // in the bounds
	times  []*big.Int
	laws   *laws
}

// maxInconclusive strides that prove nothing show that shorter ones are lost in rounding.
const maxInconclusive = 6

// bisect doubles the stride, which is how far it looks ahead, until every start is mixed, and then halves it.
func (b *batch) bisect(ctx context.Context) error {
	lastUnmixed := b.bounds.lastUnmixed(b.places)
	if err := b.advanceFromZero(ctx, lastUnmixed); err != nil {
		return err
	}
	k := b.tickBits
	if b.continuous && lastUnmixed.Sign() > 0 {
		k = max(0, lastUnmixed.BitLen()-acceptedBits-4)
	}
	if upper := b.bounds.upperBound(); b.first && !b.continuous && upper != nil {
		k = new(big.Int).Sub(upper, lastUnmixed).BitLen() - 2 // a coarser arithmetic has shown how far to look
	}
	for k = max(k, b.leastStrideExponent()); ; k++ {
		moved, err := b.tryStride(ctx, powerOfTwo(k))
		if err != nil {
			return err
		}
		if !moved {
			break
		}
	}
	b.inconclusive = 0
	for k--; k >= b.leastStrideExponent() && len(b.places) > 0 && b.inconclusive < maxInconclusive; k-- {
		if b.continuous && k < slices.MinFunc(b.times, (*big.Int).Cmp).BitLen()-soughtBits {
			break
		}
		if _, err := b.tryStride(ctx, powerOfTwo(k)); err != nil {
			return err
		}
	}
	b.imprecise = b.imprecise || slices.ContainsFunc(b.places, func(i int) bool { return b.bounds.hi[i] == nil })
	return nil
}

// advanceFromZero takes the batch from time 0 to t, or as near as the strides allow. If that
// is done in several products, it drops starts between them.
func (b *batch) advanceFromZero(ctx context.Context, t *big.Int) error {
	b.laws = b.pointMasses(b.bounds.states(b.places))
	b.times = make([]*big.Int, len(b.places))
	for c := range b.times {
		b.times[c] = zero
	}
	if err := b.preparePowers(ctx, t); err != nil {
		return err
	}
	for rest := new(big.Int).Set(t); rest.BitLen() > b.leastStrideExponent() && len(b.places) > 0; {
		dt := b.nextStride(b.laws, rest)
		next, err := b.lawsAfter(ctx, dt)
		if err != nil {
			return err
		}
		if next.unusable() {
			b.imprecise, b.places = true, nil
			return nil
		}
		b.laws = next
		b.times, _, err = b.record(ctx, next, dt)
		if err != nil {
			return err
		}
		b.dropClosed()
		rest.Sub(rest, dt)
	}
	return nil
}

// tryStride looks dt ahead, and moves on the starts that are not mixed there.
func (b *batch) tryStride(ctx context.Context, dt *big.Int) (moved bool, err error) {
	if len(b.places) == 0 {
		return false, nil
	}
	if b.first {
		work.Report(ctx, "first starts", dt.BitLen(), 0)
	}
	b.inconclusive++
	next, err := b.lawsAfter(ctx, dt)
	if err != nil || next.unusable() {
		return false, err
	}
	times, unmixed, err := b.record(ctx, next, dt)
	if err != nil {
		return false, err
	}
	switch len(unmixed) {
	case 0:
	case len(b.places):
		b.laws, b.times = next, times
	default:
		b.laws.copyColumnsFrom(next, unmixed)
		for _, c := range unmixed {
			b.times[c] = times[c]
		}
	}
	b.dropClosed()
	return len(unmixed) > 0, nil
}

// lawsAfter returns the batch's laws dt later. It gives up once it is clear that the
// budget cannot take all the starts so far, though not before the first batch has
// had a little of it to find a lower bound.
func (b *batch) lawsAfter(ctx context.Context, dt *big.Int) (*laws, error) {
	fromZero := b.laws.starts != nil
	if b.first && b.spent > b.budget/40 || !b.first && fromZero {
		if b.spent+b.predictCost(dt) > b.budget {
			return nil, work.ErrBudget
		}
	}
	return b.advance(ctx, b.laws, dt)
}

// record enters in the bounds what the laws dt ahead show. It returns their times,
// and the columns that are unmixed there, or may be while rounding is still small.
func (b *batch) record(ctx context.Context, next *laws, dt *big.Int) (at []*big.Int, unmixed []int, err error) {
	mixed := func(d interval) bool { return d.hi.Cmp(b.threshold.lo) <= 0 }
	notMixed := func(d interval) bool { return d.lo.Cmp(b.threshold.hi) > 0 }
	distances, err := b.distances(ctx, next, func(d interval) bool { return mixed(d) || notMixed(d) })
	if err != nil {
		return nil, nil, err
	}
	at = make([]*big.Int, len(b.places))
	for c, d := range distances {
		at[c] = new(big.Int).Add(b.times[c], dt)
		switch {
		case notMixed(d) || b.infiniteAt(b.bounds.starts[b.places[c]], at[c]):
			b.bounds.atLeast(b.places[c], new(big.Int).Add(at[c], one))
			unmixed = append(unmixed, c)
			b.inconclusive = 0
		case mixed(d):
			b.bounds.atMost(b.places[c], at[c])
			b.inconclusive = 0
		default:
			if mulUp(d.width(), big.NewFloat(4)).Cmp(b.threshold.lo) < 0 {
				unmixed = append(unmixed, c)
			}
			if b.pi.Error > 0 && b.amplified(next.errs[c]).Cmp(big.NewFloat(4*b.pi.Error)) <= 0 {
				b.limitedByPi = true
			}
		}
	}
	return at, unmixed, nil
}

// dropClosed removes the starts that are no longer open.
func (b *batch) dropClosed() {
	var kept []int
	for c, i := range b.places {
		if b.bounds.isOpenAt(i, soughtBits) {
			b.places[len(kept)] = i
			b.times[len(kept)] = b.times[c]
			kept = append(kept, c)
		}
	}
	if len(kept) < len(b.places) {
		b.places = b.places[:len(kept)]
		b.times = b.times[:len(kept)]
		b.laws = b.columns(b.laws, kept)
	}
}
