package count

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
)

// DefaultError is the relative error of an estimate unless [Options] say otherwise.
const DefaultError = 0.05

// The budgets of an exact count.
const (
	quickBudget = 1500 * time.Millisecond // when an estimate can take its place
	lastBudget  = 4500 * time.Millisecond // when none can, and the caller is waiting for an answer or a refusal
	// DefaultBudget is what is spent on an exact count before it is refused.
	DefaultBudget = 10 * time.Second
)

// quickStates is the most states that are listed when an estimate can take their place.
const quickStates = 100_000

// Options say how to count. The zero value is safe.
type Options struct {
	// Error is how far the ends of an estimate's interval may lie from it, as a share of
	// it. It is below 1, and 0 means DefaultError.
	Error float64
	Seed  uint64

	Budget    chain.Budget // for an exact count; 0 means DefaultBudget, or less in [Total]
	MaxStates int          // the most states that are listed; 0 means enumerate's default
	Effort    int          // multiplies the work that is spent before a refusal; 0 means 1

	// Unproved accepts an estimate that rests on diagnostics alone, where a slow phase could hide.
	Unproved bool
	// Forecast, if set, is told the work of an estimate that will be long, before that work is done.
	// It is told again if the forecast grows much.
	Forecast func(chain.Budget)
}

func (o Options) settled() (Options, error) {
	if !(0 <= o.Error && o.Error < 1) || o.Budget < 0 || o.MaxStates < 0 || o.Effort < 0 {
		return o, errors.New("the error must be between 0 and 1, and no option may be negative")
	}
	o.Error = cmp.Or(o.Error, DefaultError)
	o.Budget = cmp.Or(o.Budget, DefaultBudget)
	o.Effort = max(1, o.Effort)
	return o, nil
}

// A Result is a total weight, and how it was found.
type Result struct {
	// Total is exact or estimated. It is null if the chain states no weights.
	Total          quantity.Quantity
	sample.Warrant        // that of the least sure stage
	How            string // a phrase that begins "counted" or "estimated"

	States int // if they were listed; otherwise 0

	Stages, Steps int   // of an estimate
	Ended         error // the context's error, if an estimate ended before it reached its Error
}

var exactly = sample.Warrant{Ground: sample.ByExactness}

// Total is [Exact] if that is quick, and otherwise [Estimate]. If the chain has no
// estimate, or it is refused, the exact count gets its whole budget, which by default is
// only a few seconds.
func Total(ctx context.Context, c chain.Chain, opts Options) (Result, error) {
	opts.Budget = cmp.Or(opts.Budget, lastBudget)
	opts, err := opts.settled()
	if err != nil {
		return Result{}, err
	}
	_, telescopes := chain.As[chain.Telescoper](c)
	_, rejects := chain.As[chain.Rejector](c)
	if !telescopes && !rejects {
		return Exact(ctx, c, opts)
	}
	quick := opts
	quick.Budget = min(opts.Budget, quickBudget)
	quick.MaxStates = min(cmp.Or(opts.MaxStates, quickStates), quickStates)
	if result, err := Exact(ctx, c, quick); !errors.Is(err, work.ErrLimit) {
		return result, err
	}
	result, refusal := Estimate(ctx, c, opts)
	if !errors.Is(refusal, work.ErrLimit) {
		return result, refusal
	}
	result, err = Exact(ctx, c, opts)
	if errors.Is(err, work.ErrLimit) && !errors.Is(refusal, errNoEstimate) {
		err = fmt.Errorf("an exact count is out of reach, and %w", refusal)
	}
	return result, err
}

// Exact returns the exact total weight, or an error that matches [chain.ErrLimit].
func Exact(ctx context.Context, c chain.Chain, opts Options) (Result, error) {
	opts, err := opts.settled()
	if err != nil {
		return Result{}, err
	}
	var refusal error
	if counter, ok := chain.As[chain.Counter](c); ok {
		var total chain.Total
		budget := opts.Budget * chain.Budget(opts.Effort)
		total, refusal = counter.Count(ctx, budget)
		if refusal == nil {
			return Result{Total: quantity.Rat(total.Weight), Warrant: exactly, How: "counted " + total.How}, nil
		}
		if !errors.Is(refusal, work.ErrLimit) {
			return Result{}, refusal
		}
		// A listing seldom succeeds where the chain's own method has failed, so its search gets no more work than that.
		if opts.MaxStates <= enumerate.DefaultMaxStates {
			ctx = chain.WithSearchBudget(ctx, budget)
		}
	}
	listing, err := enumerate.List(ctx, c, enumerate.Options{MaxStates: opts.MaxStates})
	if refusal != nil && errors.Is(err, work.ErrLimit) {
		err = fmt.Errorf("%w, and the states are too many to list", refusal)
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{
		Total: quantity.Null("the chain states no weights"), Warrant: exactly,
		How: "counted by listing the states", States: listing.Len(),
	}
	if _, weighted := chain.As[chain.Weighted](c); weighted {
		result.Total = quantity.Rat(listing.Weights.Sum())
	}
	return result, nil
}
