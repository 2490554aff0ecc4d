package workbench

import "github.com/oddwalk/oddwalk/internal/work"

// A memo holds the result of one computation, once that has been done.
type memo[T any] struct {
	done  bool
	value T
	err   error
}

// get returns the result, and computes it if it is not known. A failure is remembered too,
// unless it was only that the context ended.
func (m *memo[T]) get(compute func() (T, error)) (T, error) {
	return m.getWhole(compute, func(T) error { return nil })
}

// getWhole is get for work that can end early with bounds, and says why through ended.
// Bounds that the end of the context left are returned, but not remembered.
func (m *memo[T]) getWhole(compute func() (T, error), ended func(T) error) (T, error) {
	if m.done {
		return m.value, m.err
	}
	value, err := compute()
	cause := err
	if err == nil {
		cause = ended(value)
	}
	if !work.Stopped(cause) {
		*m = memo[T]{done: true, value: value, err: err}
	}
	return value, err
}

// memos hold the results of a computation, by the arguments on which they depend.
type memos[K comparable, T any] map[K]*memo[T]

// at returns the memo for one choice of the arguments.
func (ms *memos[K, T]) at(key K) *memo[T] {
	if *ms == nil {
		*ms = memos[K, T]{}
	}
	if (*ms)[key] == nil {
		(*ms)[key] = new(memo[T])
	}
	return (*ms)[key]
}
