// Package memo remembers the results of computations. Unlike [sync.OnceValues], it does not
// remember a result that the end of a context cut short, so a later call can do better.
package memo

import (
	"context"
	"sync"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A Value holds the result of one computation, once that has been done. The zero value is
// ready, and several goroutines may use it.
type Value[T any] struct {
	mutex sync.Mutex
	done  bool
	value T
	err   error
}

// Get returns the result, and computes it if it is not known. A failure is remembered too,
// unless it was only that the context ended.
func (v *Value[T]) Get(compute func() (T, error)) (T, error) {
	return v.GetWhole(compute, func(T) error { return nil })
}

// GetWithin is Get for work whose result does not say whether the end of ctx cut it short.
func (v *Value[T]) GetWithin(ctx context.Context, compute func() (T, error)) (T, error) {
	return v.GetWhole(compute, func(T) error { return ctx.Err() })
}

// GetWhole is Get for work that can end early with bounds, and says why through ended.
// Bounds that the end of the context left are returned, but not remembered.
func (v *Value[T]) GetWhole(compute func() (T, error), ended func(T) error) (T, error) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.done {
		return v.value, v.err
	}
	value, err := compute()
	cause := err
	if err == nil {
		cause = ended(value)
	}
	if !work.Stopped(cause) {
		v.done, v.value, v.err = true, value, err
	}
	return value, err
}

// Known returns the result if it is remembered, and otherwise the zero value.
func (v *Value[T]) Known() T {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return v.value
}

// A Map holds the results of a computation, by the arguments on which they depend. The zero
// value is ready. It is for one goroutine.
type Map[K comparable, T any] map[K]*Value[T]

// At returns the value for one choice of the arguments.
func (m *Map[K, T]) At(key K) *Value[T] {
	if *m == nil {
		*m = Map[K, T]{}
	}
	if (*m)[key] == nil {
		(*m)[key] = new(Value[T])
	}
	return (*m)[key]
}
