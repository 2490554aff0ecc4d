package work

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"
)

func TestATaskAwaitsTheOneBefore(t *testing.T) {
	const tasks = 20
	for _, threads := range []int{1, 2, 9} {
		ctx, crew := WithThreads(t.Context(), threads), NewCrew()
		var done atomic.Int64
		err := crew.Each(ctx, tasks, func(worker, task int) error {
			err := crew.Await(ctx, worker, &done, task)
			if before := done.Add(1) - 1; before != int64(task) {
				t.Errorf("%d threads: task %d came after %d others", threads, task, before)
			}
			return err
		})
		if err != nil || done.Load() != tasks {
			t.Errorf("%d threads: %d tasks were done, with the error %v", threads, done.Load(), err)
		}
	}
}

func TestAWaitEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(time.Millisecond, cancel)
	if err := NewCrew().Await(ctx, 0, new(atomic.Int64), 1); !errors.Is(err, context.Canceled) {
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
