package mixing

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// searchStarts records in the ledger what one arithmetic can prove.
//
// The starts are taken in growing waves. Each wave goes straight to the largest
// time known so far, where most of it proves mixed and drops out, and only what is
// left searches on. A wave's work depends on earlier waves alone, never on threads.
func (e *engine) searchStarts(ctx context.Context, l *ledger) error {
	places := l.pending()
	total, size, swamped := len(places), min(kernel.Wide64, e.widest()), false
	for pilot := true; len(places) > 0; pilot = false {
		e.demand = len(places)
		w := wave{engine: e, ledger: l, pilot: pilot}
		for len(places) > 0 && len(w.places) < size {
			if l.open(places[0]) {
				w.places = append(w.places, places[0])
			}
			places = places[1:]
		}
		if len(w.places) == 0 {
			break
		}
		if err := w.search(ctx); err != nil {
			return err
		}
		if swamped = swamped || w.swamped; swamped && !l.every {
			break // the other starts would need the next arithmetic too
		}
		size = min(4*size, e.widest())
		work.Report(ctx, "mixing time", total-len(places), total)
	}
	if e.finest() > 0 && !swamped {
		return errReach
	}
	return nil
}

// A wave is some open starts, each with its law at the latest time at which it
// was not seen to be mixed.
type wave struct {
	*engine
	ledger  *ledger
	pilot   bool // it is the first wave
	swamped bool // rounding grew too large before all of it was mixed
	idle    int  // strides since one last proved anything

	places []int
	times  []*big.Int
	laws   *laws
}

// maxIdle strides that prove nothing show that shorter ones are lost in rounding.
const maxIdle = 6

// search doubles the stride until every start is mixed, and then halves it.
func (w *wave) search(ctx context.Context) error {
	floor := w.ledger.floor(w.places)
	if err := w.reach(ctx, floor); err != nil {
		return err
	}
	k := w.shift
	if w.continuous && floor.Sign() > 0 {
		k = max(0, floor.BitLen()-acceptedBits-4)
	}
	if ceiling := w.ledger.ceiling(); w.pilot && !w.continuous && ceiling != nil {
		k = new(big.Int).Sub(ceiling, floor).BitLen() - 2 // a coarser arithmetic has shown how far to look
	}
	for k = max(k, w.finest()); ; k++ {
		moved, err := w.try(ctx, power(k))
		if err != nil {
			return err
		}
		if !moved {
			break
		}
	}
	w.idle = 0
	for k--; k >= w.finest() && len(w.places) > 0 && w.idle < maxIdle; k-- {
		if w.continuous && k < slices.MinFunc(w.times, (*big.Int).Cmp).BitLen()-soughtBits {
			break
		}
		if _, err := w.try(ctx, power(k)); err != nil {
			return err
		}
	}
	w.swamped = w.swamped || slices.ContainsFunc(w.places, func(i int) bool { return w.ledger.hi[i] == nil })
	return nil
}

// reach takes the wave from time 0 to t, or as near as the strides allow. If that
// is done in several products, it drops starts between them.
func (w *wave) reach(ctx context.Context, t *big.Int) error {
	w.laws, w.times = w.seed(w.ledger.at(w.places)), make([]*big.Int, len(w.places))
	for c := range w.times {
		w.times[c] = zero
	}
	if err := w.prepare(ctx, t); err != nil {
		return err
	}
	for rest := new(big.Int).Set(t); rest.BitLen() > w.finest() && len(w.places) > 0; {
		dt := w.stride(w.laws, rest)
		next, err := w.after(ctx, dt)
		if err != nil {
			return err
		}
		if next.lost() {
			w.swamped, w.places = true, nil
			return nil
		}
		w.laws = next
		w.times, _ = w.record(next, dt)
		w.drop()
		rest.Sub(rest, dt)
	}
	return nil
}

// try looks dt ahead, and moves on the starts that are not mixed there.
func (w *wave) try(ctx context.Context, dt *big.Int) (moved bool, err error) {
	if len(w.places) == 0 {
		return false, nil
	}
	if w.pilot {
		work.Report(ctx, "first starts", dt.BitLen(), 0)
	}
	w.idle++
	next, err := w.after(ctx, dt)
	if err != nil || next.lost() {
		return false, err
	}
	times, unmixed := w.record(next, dt)
	switch len(unmixed) {
	case 0:
	case len(w.places):
		w.laws, w.times = next, times
	default:
		w.laws.adopt(next, unmixed)
		for _, c := range unmixed {
			w.times[c] = times[c]
		}
	}
	w.drop()
	return len(unmixed) > 0, nil
}

// after returns the wave's laws dt later. It gives up once it is clear that the
// budget cannot take all the starts so far, though not before the first wave has
// had a little of it to find a lower bound.
func (w *wave) after(ctx context.Context, dt *big.Int) (*laws, error) {
	fromZero := w.laws.starts != nil
	if w.pilot && w.spent > w.budget/40 || !w.pilot && fromZero {
		if w.spent+w.forecast(dt) > w.budget {
			return nil, work.ErrBudget
		}
	}
	return w.advance(ctx, w.laws, dt)
}

// record enters in the ledger what the laws dt ahead show. It returns their times,
// and the columns that are unmixed there, or may be while rounding is still small.
func (w *wave) record(next *laws, dt *big.Int) (at []*big.Int, unmixed []int) {
	at = make([]*big.Int, len(w.places))
	for c, d := range w.distances(next) {
		at[c] = new(big.Int).Add(w.times[c], dt)
		switch {
		case d.hi.Cmp(w.threshold.lo) <= 0:
			w.ledger.atMost(w.places[c], at[c])
			w.idle = 0
		case d.lo.Cmp(w.threshold.hi) > 0:
			w.ledger.atLeast(w.places[c], new(big.Int).Add(at[c], one))
			unmixed, w.idle = append(unmixed, c), 0
		case times(next.errs[c], big.NewFloat(4)).Cmp(w.threshold.lo) < 0:
			unmixed = append(unmixed, c)
		}
	}
	return at, unmixed
}

// drop removes the starts that are no longer open.
func (w *wave) drop() {
	var kept []int
	for c, i := range w.places {
		if w.ledger.openAt(i, soughtBits) {
			w.places[len(kept)], w.times[len(kept)] = i, w.times[c]
			kept = append(kept, c)
		}
	}
	if len(kept) < len(w.places) {
		w.places, w.times, w.laws = w.places[:len(kept)], w.times[:len(kept)], w.pick(w.laws, kept)
	}
}
