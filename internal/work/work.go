// Package work holds what all long computations share: how many threads they
// may use, where they report progress, and how a limit refuses them.
package work

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

type (
	threadsKey  struct{}
	progressKey struct{}
)

// Progress receives the name of a stage and how much of it is done. The total
// is 0 when it is unknown. It is called often, and from several goroutines.
type Progress func(stage string, done, total int)

// WithThreads returns a context whose work runs on at most n goroutines.
func WithThreads(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, threadsKey{}, n)
}

// Threads returns the context's number of goroutines: one a core by default.
func Threads(ctx context.Context) int {
	if n, ok := ctx.Value(threadsKey{}).(int); ok && n > 0 {
		return n
	}
	return runtime.GOMAXPROCS(0)
}

// WithProgress returns a context whose work reports to f, or to no one if f is nil.
func WithProgress(ctx context.Context, f Progress) context.Context {
	return context.WithValue(ctx, progressKey{}, f)
}

// Report passes progress to the context's callback, if it has one.
func Report(ctx context.Context, stage string, done, total int) {
	if f, _ := ctx.Value(progressKey{}).(Progress); f != nil {
		f(stage, done, total)
	}
}

// Each calls do for the tasks 0..n-1, handing them out in order to workers
// numbered below Threads(ctx). It stops at the first error or when ctx ends.
//
// The caller is worker 0, and waits only for the workers that have begun. On a busy machine
// another may get no core until all the tasks are done.
func Each(ctx context.Context, n int, do func(worker, task int) error) error {
	var shared struct {
		next    atomic.Int64
		begun   sync.RWMutex // each worker that has begun holds it for reading
		failed  sync.Once
		failure error
	}
	run := func(worker int) {
		for {
			task := int(shared.next.Add(1)) - 1
			if task >= n {
				return
			}
			err := ctx.Err()
			if err == nil {
				err = do(worker, task)
			}
			if err != nil {
				shared.failed.Do(func() { shared.failure = err })
				shared.next.Store(int64(n))
			}
		}
	}
	for worker := 1; worker < min(Threads(ctx), n); worker++ {
		go func() {
			shared.begun.RLock()
			defer shared.begun.RUnlock()
			run(worker)
		}()
	}
	run(0)
	shared.begun.Lock()
	defer shared.begun.Unlock()
	return shared.failure
}

// Generator returns the random numbers of the task with the given name, of up to four
// words, so that they do not depend on who does the task. ChaCha8 makes the streams
// unrelated, however alike their names are.
func Generator(name ...uint64) *rand.Rand {
	var key [32]byte
	for i, word := range name {
		binary.LittleEndian.PutUint64(key[8*i:], word)
	}
	return rand.New(rand.NewChaCha8(key))
}

// Stopped reports whether an error says only that the context ended.
func Stopped(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// Within returns a context that ends after the given time, or never if that is 0.
func Within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit)
}
