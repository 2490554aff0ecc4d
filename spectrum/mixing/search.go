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
func (e *propagator) search(ctx context.Context, l *timeBounds) error {
	places := l.openIndices()
	total := len(places)
	size := min(kernel.Wide64, e.maxLaws())
	imprecise := false
	for pilot := true; len(places) > 0; pilot = false {
		e.lawsLeft = len(places)
		w := batch{propagator: e, bounds: l, first: pilot}
		for len(places) > 0 && len(w.indices) < size {
			if l.isOpen(places[0]) {
				w.indices = append(w.indices, places[0])
			}
			places = places[1:]
		}
		if len(w.indices) == 0 {
			break
		}
		if err := w.bisect(ctx); err != nil {
			return err
		}
		imprecise = imprecise || w.imprecise
		if imprecise && !l.eachStart {
			break // the other starts would need the next arithmetic too
		}
		size = min(4*size, e.maxLaws())
		work.Report(ctx, "mixing time", total-len(places), total)
	}
	if e.leastStride() > 0 && !imprecise {
		return errMemory
	}
	return nil
}

// A batch is some open starts, each with its law at the latest time at which it
// was not seen to be mixed.
type batch struct {
	*propagator
	bounds       *timeBounds
	first        bool // it is the first batch
	imprecise    bool // rounding grew too large before all of it was mixed
	inconclusive int  // strides since one last proved anything

	indices []int
	times   []*big.Int
	laws    *laws
}

// maxInconclusive strides that prove nothing show that shorter ones are lost in rounding.
const maxInconclusive = 6

// bisect doubles the stride until every start is mixed, and then halves it.
func (w *batch) bisect(ctx context.Context) error {
	floor := w.bounds.lastUnmixed(w.indices)
	if err := w.advanceFromZero(ctx, floor); err != nil {
		return err
	}
	k := w.shift
	if w.continuous && floor.Sign() > 0 {
		k = max(0, floor.BitLen()-acceptedBits-4)
	}
	if ceiling := w.bounds.upperBound(); w.first && !w.continuous && ceiling != nil {
		k = new(big.Int).Sub(ceiling, floor).BitLen() - 2 // a coarser arithmetic has shown how far to look
	}
	for k = max(k, w.leastStride()); ; k++ {
		moved, err := w.tryStride(ctx, powerOfTwo(k))
		if err != nil {
			return err
		}
		if !moved {
			break
		}
	}
	w.inconclusive = 0
	for k--; k >= w.leastStride() && len(w.indices) > 0 && w.inconclusive < maxInconclusive; k-- {
		if w.continuous && k < slices.MinFunc(w.times, (*big.Int).Cmp).BitLen()-soughtBits {
			break
		}
		if _, err := w.tryStride(ctx, powerOfTwo(k)); err != nil {
			return err
		}
	}
	w.imprecise = w.imprecise || slices.ContainsFunc(w.indices, func(i int) bool { return w.bounds.hi[i] == nil })
	return nil
}

// advanceFromZero takes the batch from time 0 to t, or as near as the strides allow. If that
// is done in several products, it drops starts between them.
func (w *batch) advanceFromZero(ctx context.Context, t *big.Int) error {
	w.laws = w.pointMasses(w.bounds.states(w.indices))
	w.times = make([]*big.Int, len(w.indices))
	for c := range w.times {
		w.times[c] = zero
	}
	if err := w.preparePowers(ctx, t); err != nil {
		return err
	}
	for rest := new(big.Int).Set(t); rest.BitLen() > w.leastStride() && len(w.indices) > 0; {
		dt := w.nextStride(w.laws, rest)
		next, err := w.lawsAfter(ctx, dt)
		if err != nil {
			return err
		}
		if next.unusable() {
			w.imprecise, w.indices = true, nil
			return nil
		}
		w.laws = next
		if w.times, _, err = w.record(ctx, next, dt); err != nil {
			return err
		}
		w.dropClosed()
		rest.Sub(rest, dt)
	}
	return nil
}

// tryStride looks dt ahead, and moves on the starts that are not mixed there.
func (w *batch) tryStride(ctx context.Context, dt *big.Int) (moved bool, err error) {
	if len(w.indices) == 0 {
		return false, nil
	}
	if w.first {
		work.Report(ctx, "first starts", dt.BitLen(), 0)
	}
	w.inconclusive++
	next, err := w.lawsAfter(ctx, dt)
	if err != nil || next.unusable() {
		return false, err
	}
	times, unmixed, err := w.record(ctx, next, dt)
	if err != nil {
		return false, err
	}
	switch len(unmixed) {
	case 0:
	case len(w.indices):
		w.laws, w.times = next, times
	default:
		w.laws.copyColumnsFrom(next, unmixed)
		for _, c := range unmixed {
			w.times[c] = times[c]
		}
	}
	w.dropClosed()
	return len(unmixed) > 0, nil
}

// lawsAfter returns the batch's laws dt later. It gives up once it is clear that the
// budget cannot take all the starts so far, though not before the first batch has
// had a little of it to find a lower bound.
func (w *batch) lawsAfter(ctx context.Context, dt *big.Int) (*laws, error) {
	fromZero := w.laws.starts != nil
	if w.first && w.spent > w.budget/40 || !w.first && fromZero {
		if w.spent+w.predictCost(dt) > w.budget {
			return nil, work.ErrBudget
		}
	}
	return w.advance(ctx, w.laws, dt)
}

// record enters in the bounds what the laws dt ahead show. It returns their times,
// and the columns that are unmixed there, or may be while rounding is still small.
func (w *batch) record(ctx context.Context, next *laws, dt *big.Int) (at []*big.Int, unmixed []int, err error) {
	mixed := func(d interval) bool { return d.hi.Cmp(w.threshold.lo) <= 0 }
	notMixed := func(d interval) bool { return d.lo.Cmp(w.threshold.hi) > 0 }
	distances, err := w.distances(ctx, next, func(d interval) bool { return mixed(d) || notMixed(d) })
	if err != nil {
		return nil, nil, err
	}
	at = make([]*big.Int, len(w.indices))
	for c, d := range distances {
		at[c] = new(big.Int).Add(w.times[c], dt)
		switch {
		case notMixed(d) || w.infiniteAt(w.bounds.starts[w.indices[c]], at[c]):
			w.bounds.atLeast(w.indices[c], new(big.Int).Add(at[c], one))
			unmixed = append(unmixed, c)
			w.inconclusive = 0
		case mixed(d):
			w.bounds.atMost(w.indices[c], at[c])
			w.inconclusive = 0
		default:
			if mulUp(d.width(), big.NewFloat(4)).Cmp(w.threshold.lo) < 0 {
				unmixed = append(unmixed, c)
			}
			if w.pi.Error > 0 && w.amplified(next.errs[c]).Cmp(big.NewFloat(4*w.pi.Error)) <= 0 {
				w.limitedByPi = true
			}
		}
	}
	return at, unmixed, nil
}

// dropClosed removes the starts that are no longer open.
func (w *batch) dropClosed() {
	var kept []int
	for c, i := range w.indices {
		if w.bounds.isOpenAt(i, soughtBits) {
			w.indices[len(kept)] = i
			w.times[len(kept)] = w.times[c]
			kept = append(kept, c)
		}
	}
	if len(kept) < len(w.indices) {
		w.indices = w.indices[:len(kept)]
		w.times = w.times[:len(kept)]
		w.laws = w.columns(w.laws, kept)
	}
}
