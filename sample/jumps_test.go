package sample

import (
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/ints"
)

func TestSlowJumpsAreFound(t *testing.T) {
	const settled, looks = 5, 53
	for name, test := range map[string]struct {
		from, to int // the looks at which one run is away
		want     bool
	}{
		"none": {0, 0, false}, "a start that is left": {0, 9, false}, "one odd look": {20, 21, false},
		"there and back": {20, 23, true}, "at the last look": {looks - 1, looks, true}, "early": {2, looks, true},
	} {
		rng, runs := rand.New(rand.NewPCG(1, 2)), make([][]float64, 8)
		for k := range runs {
			for at := range looks {
				away := ints.Indicator(k == 3 && test.from <= at && at < test.to)
				runs[k] = append(runs[k], rng.NormFloat64()-9*float64(away))
			}
		}
		if run, found := slowJump(runs, settled); found != test.want || found && run != 3 {
			t.Errorf("%s: got run %d and %v", name, run, found)
		}
	}
}

// TestOnlyASlowCellLingersThreeTimes hides a cell that is renewed once in 30 looks among many that are
// renewed at every other look.
func TestOnlyASlowCellLingersThreeTimes(t *testing.T) {
	const cells, slow, runs, looks, lag = 2000, 77, 4, 32, 12
	rng := rand.New(rand.NewPCG(1, 2))
	w := &watch{buckets: cells, origin: make([]float64, cells), runs: make([]record, runs)}
	suspects := ints.UpTo[int](cells)
	for range 3 {
		w.forget()
		for run := range runs {
			values := make([]int, cells)
			for at := range looks {
				for cell := range values {
					if at == 0 || rng.IntN(2+28*ints.Indicator(cell == slow)) == 0 {
						values[cell] = rng.IntN(2)
					}
				}
				w.look(run, chain.FromValues(values, nil))
			}
		}
		suspects = w.lingering(suspects, lag)
	}
	if len(suspects) != 1 || suspects[0] != slow {
		t.Errorf("the cells that linger are %v, want only %d", suspects, slow)
	}
}
