package cftp

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

// walk bounds the walk on 0..top that steps up or down, or stays at an end. Its law is uniform,
// but its runs meet only at the ends, so to stop when they meet or to drop slow draws is far wrong.
type walk struct{ top, lower, upper int }

func (w *walk) Reset()         { w.lower, w.upper = 0, w.top }
func (w *walk) Undecided() int { return w.upper - w.lower }

func (w *walk) Sweep(dice *chain.Dice) chain.Budget {
	step := 2*dice.Pick(2) - 1
	w.lower, w.upper = min(w.top, max(0, w.lower+step)), min(w.top, max(0, w.upper+step))
	return time.Microsecond
}

func (w *walk) State(*chain.Dice, chain.State) chain.State { return chain.State{{Value: w.lower}} }

func TestDrawsThatGoBackManyTimesAreExact(t *testing.T) {
	const draws = 20000
	draw, dice := newDraw(&walk{top: 3}, 1), chain.NewDice(rand.New(rand.NewPCG(1, 2)))
	var seen [4]int
	for range draws {
		seen[testkit.Must(draw(t.Context(), dice, nil))[0].Value]++
	}
	for value, times := range seen {
		if off := times - draws/4; max(off, -off) > 250 { // four deviations
			t.Errorf("%d came %d times in %d", value, times, draws)
		}
	}
}

func TestPilotsDecide(t *testing.T) {
	for top, want := range map[int]bool{5: true, 500: false} {
		source := testkit.Must(Source(t.Context(), "", time.Millisecond, func() Bounds { return &walk{top: top} }))
		if (source != nil) != want {
			t.Errorf("on %d states: got a source: %v", top+1, source != nil)
		}
	}
}

func TestOnlyTheContextEndsADraw(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err := newDraw(&walk{top: 1 << 30}, 1)(ctx, chain.NewDice(rand.New(rand.NewPCG(1, 2))), nil)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
