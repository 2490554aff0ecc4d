package chain

import (
	"context"

	"github.com/oddwalk/oddwalk/internal/work"
)

// ErrLimit matches, through errors.Is, every refusal of work that is valid but
// too large, or whose result could not be vouched for.
var ErrLimit = work.ErrLimit

// A LimitError is such a refusal, with the resource that ran out.
type LimitError = work.LimitError

// A Resource names what a limit restricts.
type Resource = work.Resource

// The resources that have limits.
const (
	LimitSize     = work.Size     // the size of the input; nothing raises it
	LimitStates   = work.States   // a matrix; the option MaxStates raises it
	LimitListing  = work.Listing  // listing the states; sampling does not meet it
	LimitPower    = work.Power    // an exact power of a matrix
	LimitWork     = work.Work     // a [Budget]
	LimitEffort   = work.Effort   // the option Effort multiplies it
	LimitAccuracy = work.Accuracy // the steps of an estimate; a larger error needs fewer
	LimitCells    = work.Cells    // a file format that writes every cell
)

// A Budget is an amount of work, measured as the time that it would take on one core of
// a typical machine. Work is counted and never timed, so that a budget gives the same
// result on every machine and in every run.
type Budget = work.Budget

// ErrBudget says that the work would go over its [Budget]. It matches [ErrLimit].
var ErrBudget = work.ErrBudget

// A Stop is the reason for which a computation ended.
type Stop = work.Stop

// The reasons for which a computation ends.
const (
	Finished    = work.Finished
	OutOfBudget = work.OutOfBudget
	OutOfTime   = work.OutOfTime // the context passed its deadline, or was cancelled
	TooLarge    = work.TooLarge  // any other limit
)

// StopOf classifies the field Ended of a result. Every result that can end early, with
// bounds in place of a value, has that field: an error that is nil if the work finished.
func StopOf(ended error) Stop { return work.StopOf(ended) }

// WithThreads returns a context under which every oddwalk function uses at most
// n goroutines. The default is one for each core. No result depends on it.
func WithThreads(ctx context.Context, n int) context.Context { return work.WithThreads(ctx, n) }

// WithProgress returns a context under which long work reports its stage and
// how much of it is done; total is 0 when unknown. The callback is called often,
// and from several goroutines.
func WithProgress(ctx context.Context, report func(stage string, done, total int)) context.Context {
	return work.WithProgress(ctx, report)
}
