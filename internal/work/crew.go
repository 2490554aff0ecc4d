package work

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

// A Crew runs threads that must often wait for each other. On a busy machine the one that is waited for may have
// lost its core for milliseconds, and then one thread is faster than two. So a crew times the long waits of
// worker 0, and rests the others while those add up to much. The clock decides only who does a task.
type Crew struct {
	begun time.Time
	lost  atomic.Int64 // nanoseconds of long waits
	tasks int          // that worker 0 has finished
}

// NewCrew returns a crew that has lost no time.
func NewCrew() *Crew { return &Crew{begun: time.Now()} }

// Crowded reports whether waits have cost so much that worker 0 should go on alone for now.
func (c *Crew) Crowded() bool {
	lost := time.Duration(c.lost.Load())
	return lost > 0 && lost > 2*time.Millisecond+time.Since(c.begun)/16
}

// endWait is called by worker 0 after a wait. One that a few tasks would explain does not count.
func (c *Crew) endWait(since time.Time) {
	usual := 500 * time.Microsecond
	if c.tasks > 0 {
		usual += 4 * since.Sub(c.begun) / time.Duration(c.tasks)
	}
	if wait := time.Since(since); wait > usual {
		c.lost.Add(int64(wait))
	}
}

// Await returns once a counter that another worker raises has reached a value, or ctx
// has ended. It is for waits that are mostly shorter than it takes to wake a thread.
func (c *Crew) Await(ctx context.Context, worker int, counter *atomic.Int64, value int) error {
	// To yield at once would let the goroutine change cores, and leave its cache behind.
	const spins, yields = 1 << 15, 1 << 8
	for range spins {
		if counter.Load() >= int64(value) {
			return ctx.Err()
		}
	}
	if worker == 0 {
		defer c.endWait(time.Now())
	}
	for i := 0; counter.Load() < int64(value) && ctx.Err() == nil; i++ {
		if i < yields {
			runtime.Gosched()
		} else {
			time.Sleep(50 * time.Microsecond)
		}
	}
	return ctx.Err()
}

// Each is the package's [Each], but the other workers take no task while the crew is crowded. Calls must
// not overlap.
func (c *Crew) Each(ctx context.Context, n int, do func(worker, task int) error) error {
	workers := min(Threads(ctx), n)
	if c.Crowded() {
		workers = 1
	}
	var next atomic.Int64
	var finished time.Time // when worker 0 found no more tasks
	inner, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	err := Each(ctx, workers, func(_, worker int) error {
		for inner.Err() == nil {
			if worker > 0 && c.Crowded() && next.Load() < int64(n) {
				time.Sleep(time.Millisecond)
				continue
			}
			task := int(next.Add(1)) - 1
			if task >= n {
				break
			}
			if err := do(worker, task); err != nil {
				stop(err)
			}
			if worker == 0 {
				c.tasks++
			}
		}
		if worker == 0 {
			finished = time.Now()
		}
		return nil
	})
	if err != nil || ctx.Err() != nil || n == 0 {
		return ctx.Err()
	}
	c.endWait(finished)
	return context.Cause(inner)
}
