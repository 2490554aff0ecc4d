package work

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

// Await returns once a counter that another goroutine raises has reached a value, or ctx
// has ended. It is for waits that are mostly shorter than it takes to wake a thread.
func Await(ctx context.Context, counter *atomic.Int64, value int) error {
	// To yield at once would let the goroutine change cores, and leave its cache behind.
	const spins, yields = 1 << 15, 1 << 8
	for i := 0; counter.Load() < int64(value); i++ {
		switch {
		case i < spins:
		case ctx.Err() != nil:
			return ctx.Err()
		case i < spins+yields:
			runtime.Gosched()
		default:
			time.Sleep(50 * time.Microsecond)
		}
	}
	return ctx.Err()
}

// Phases is [Each] for loops of the given sizes in turn, each of which begins when the one
// before has ended. Its threads stay awake between them, which tells when loops are short.
func Phases(ctx context.Context, sizes []int, do func(phase, task int)) error {
	starts := make([]int, len(sizes)+1)
	widest := 1
	for i, size := range sizes {
		starts[i+1] = starts[i] + size
		widest = max(widest, size)
	}
	var done atomic.Int64
	return Each(WithThreads(ctx, min(Threads(ctx), widest)), starts[len(sizes)], func(_, task int) error {
		after, _ := slices.BinarySearch(starts, task+1)
		first := starts[after-1]
		if err := Await(ctx, &done, first); err != nil {
			return err
		}
		do(after-1, task-first)
		done.Add(1)
		return nil
	})
}
