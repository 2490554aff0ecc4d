package format

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/internal/work"
)

// runEntries is the number of entries that a thread takes at a time.
const runEntries = 1 << 15

// inRuns cuts the entries from 0 to n−1 into runs, and shares those among so many threads.
func inRuns(threads, n int, do func(first, end int)) {
	ctx := work.WithThreads(context.Background(), max(1, threads))
	_ = work.Each(ctx, (n+runEntries-1)/runEntries, func(_, run int) error { // nothing fails
		do(run*runEntries, min((run+1)*runEntries, n))
		return nil
	})
}

// maxPipelineWorkers is about as many threads as one file can keep busy.
const maxPipelineWorkers = 8

// pipeline takes the parts of a stream until there is none, processes them on so many threads, and finishes them
// in the order in which they were taken. One part at a time is taken, and one finished. The first error ends it.
// A thread uses the same Part again and again, so that its storage stays in the cache.
func pipeline[Part any](threads int, take func(*Part) bool, process func(*Part), finish func(*Part) error) error {
	var taking sync.Mutex
	var ended atomic.Bool
	last := make(chan error, 1) // gets the outcome of all the parts that have been taken
	last <- nil
	next := func(part *Part) (before, after chan error) {
		taking.Lock()
		defer taking.Unlock()
		if ended.Load() || !take(part) {
			ended.Store(true)
			return nil, nil
		}
		before, last = last, make(chan error, 1)
		return before, last
	}
	var workers sync.WaitGroup
	for range min(max(1, threads), maxPipelineWorkers) {
		workers.Go(func() {
			var part Part
			for before, after := next(&part); after != nil; before, after = next(&part) {
				process(&part)
				err := <-before
				if err == nil {
					err = finish(&part)
				}
				if err != nil {
					ended.Store(true)
				}
				after <- err
			}
		})
	}
	workers.Wait()
	return <-last
}
