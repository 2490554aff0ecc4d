package chain

import (
	"context"
	"time"

	"github.com/oddwalk/oddwalk/internal/work"
)

// The partial states that a listing may visit: at first, and for each state found.
const (
	searchAllowance = 1 << 25
	searchPerState  = 1 << 10
)

// visitCost is the price of visiting a partial state.
const visitCost = 600 * time.Nanosecond

type searchBudgetKey struct{}

// WithSearchBudget returns a context under which a [Chain.List] that backtracks ends with
// [ErrBudget] once it has spent the budget, however many states it has found.
func WithSearchBudget(ctx context.Context, budget Budget) context.Context {
	return context.WithValue(ctx, searchBudgetKey{}, budget)
}

// A Search keeps a backtracking [Chain.List] from running without end among
// partial states that lead nowhere.
type Search struct {
	ctx    context.Context
	yield  func(State) bool
	budget Budget // 0 if there is none
	visits int
	found  int
	err    error
}

// NewSearch returns a guard for one call of List.
func NewSearch(ctx context.Context, yield func(State) bool) *Search {
	budget, _ := ctx.Value(searchBudgetKey{}).(Budget)
	return &Search{ctx: ctx, yield: yield, budget: budget}
}

// Visit counts a partial state, and reports whether to go on.
func (s *Search) Visit() bool {
	s.visits++
	if s.visits%1024 != 0 {
		return true
	}
	switch {
	case s.ctx.Err() != nil:
		s.err = s.ctx.Err()
	case s.budget > 0 && Budget(s.visits)*visitCost > s.budget:
		s.err = ErrBudget
	case s.visits > searchAllowance+searchPerState*s.found:
		s.err = work.Exceeded(work.Listing, 0, "the states are too slow to list: %d steps of search found %d",
			s.visits, s.found)
	}
	return s.err == nil
}

// Yield passes on a state, and reports whether to go on.
func (s *Search) Yield(state State) bool {
	s.found++
	return s.yield(state)
}

// Err returns what List should: why the search was cut short, if it was.
func (s *Search) Err() error { return s.err }
