package work

import (
	"errors"
	"fmt"
	"time"
)

// A Budget is an amount of work, measured as the time that it would take on one core of
// a typical machine. Work is counted and never timed, so that a budget gives the same
// result on every machine and in every run.
type Budget = time.Duration

// A Resource names what a limit restricts, and so what could raise it.
type Resource string

// The resources that have limits.
const (
	// Size is a fixed limit on the size of the input, which nothing raises.
	Size Resource = "size"
	// States is the limit on a matrix that the option MaxStates sets.
	States Resource = "states"
	// Listing is a fixed limit on listing the states. Sampling does not meet it.
	Listing Resource = "listing"
	// Power is the limit on an exact power of a matrix. One row of the power does not meet it.
	Power Resource = "power"
	// Work is a [Budget].
	Work Resource = "work"
	// Effort is a limit that the option Effort multiplies.
	Effort Resource = "effort"
	// Accuracy is a limit on the steps of an estimate, which a larger error would need fewer of.
	Accuracy Resource = "accuracy"
	// Cells is the limit of a file format that writes every cell of a matrix.
	Cells Resource = "cells"
)

// ErrLimit matches, through errors.Is, every [LimitError]. All other errors mean bad
// input, or that the context ended.
var ErrLimit = errors.New("a limit refused the work")

// A LimitError refuses work that is valid, but too large, too slow or not to be vouched for.
type LimitError struct {
	Resource Resource
	// Limit is the most of the resource that is allowed, or 0 if no one number says so.
	Limit float64
	// Cause says what passed the limit. It gives no advice, which depends on the caller.
	Cause string
}

func (e *LimitError) Error() string { return e.Cause }

// Is makes the error match [ErrLimit].
func (e *LimitError) Is(target error) bool { return target == ErrLimit }

// Exceeded returns a [LimitError] with a formatted cause.
func Exceeded(resource Resource, limit float64, format string, args ...any) error {
	return &LimitError{Resource: resource, Limit: limit, Cause: fmt.Sprintf(format, args...)}
}

// Limitf returns a [LimitError] for a fixed limit of [Size].
func Limitf(format string, args ...any) error { return Exceeded(Size, 0, format, args...) }

// ErrBudget says that the work would go over its [Budget]. It is a [LimitError].
var ErrBudget = Exceeded(Work, 0, "the budget of work ran out")

// A Stop is the reason for which a computation ended. A result that can end early, with
// bounds in place of a value, has the cause in its field Ended, and [StopOf] classifies it.
type Stop string

// The reasons for which a computation ends.
const (
	Finished    Stop = "finished"
	OutOfBudget Stop = "budget"
	OutOfTime   Stop = "time limit" // the context passed its deadline, or was cancelled
	TooLarge    Stop = "size"       // any other limit
)

// StopOf classifies the field Ended of a result, which is nil if the work finished.
func StopOf(ended error) Stop {
	limit, limited := errors.AsType[*LimitError](ended)
	switch {
	case ended == nil:
		return Finished
	case Stopped(ended):
		return OutOfTime
	case limited && limit.Resource == Work:
		return OutOfBudget
	}
	return TooLarge
}
