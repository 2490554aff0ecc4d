package work

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
)

func TestAPhaseWaitsForTheOneBefore(t *testing.T) {
	sizes := []int{3, 0, 1, 7, 2, 0}
	for _, threads := range []int{1, 2, 9} {
		done := make([]atomic.Int64, len(sizes))
		err := Phases(WithThreads(t.Context(), threads), sizes, func(phase, task int) {
			for earlier, size := range sizes[:phase] {
				if done[earlier].Load() != 1<<size-1 {
					t.Errorf("%d threads: phase %d began before phase %d ended", threads, phase, earlier)
				}
			}
			done[phase].Add(1 << task)
		})
		if err != nil || done[4].Load() != 3 {
			t.Errorf("%d threads: the last tasks are %b, with error %v", threads, done[4].Load(), err)
		}
	}
}

func TestPhasesEndWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(WithThreads(t.Context(), 4))
	if err := Phases(ctx, []int{8, 8, 8}, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
