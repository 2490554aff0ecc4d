package work

import (
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func TestEachDoesEveryTaskOnce(t *testing.T) {
	for threads := 1; threads <= 5; threads++ {
		counts := make([]int, 40)
		err := Each(WithThreads(t.Context(), threads), len(counts), func(_, task int) error {
			runtime.Gosched()
			counts[task]++
			return nil
		})
		if err != nil || !slices.Equal(counts, slices.Repeat([]int{1}, len(counts))) {
			t.Errorf("%d threads: the tasks were done %v times, with the error %v", threads, counts, err)
		}
	}
}

func TestNoTaskOutlastsAnEachThatFails(t *testing.T) {
	for trial := range 200 {
		var returned atomic.Bool
		err := Each(WithThreads(t.Context(), 4), 1000, func(_, task int) error {
			if task == trial%8 {
				return ErrBudget
			}
			runtime.Gosched()
			if returned.Load() {
				t.Errorf("task %d ran after Each had returned", task)
			}
			return nil
		})
		returned.Store(true)
		if !errors.Is(err, ErrBudget) {
			t.Fatalf("got the error %v", err)
		}
	}
}
