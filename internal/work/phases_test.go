package work

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"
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

func TestACrowdedCrewLeavesEveryTaskToOneWorker(t *testing.T) {
	crew := NewCrew()
	crew.lost.Add(int64(time.Hour))
	done := 0
	err := crew.Each(WithThreads(t.Context(), 4), 100, func(worker, _ int) error {
		if worker != 0 {
			t.Errorf("worker %d took a task", worker)
		}
		done++
		return nil
	})
	if err != nil || done != 100 {
		t.Errorf("%d tasks were done, with the error %v", done, err)
	}
	if err := NewCrew().Each(t.Context(), 9, func(_, _ int) error { return ErrBudget }); !errors.Is(err, ErrBudget) {
		t.Errorf("a failing task gave the error %v", err)
	}
}
