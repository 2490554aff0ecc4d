package chain

import (
	"context"

	"github.com/oddwalk/oddwalk/internal/work"
)

// The partial states that a listing may visit: at first, and for each state found.
const (
	searchAllowance = 1 << 25
	searchPerState  = 1 << 10
)

// A Search keeps a backtracking [Chain.List] from running without end among
// partial states that lead nowhere.
type Search struct {
	ctx    context.Context
	yield  func(State) bool
	visits int
	found  int
	err    error
}

// NewSearch returns a guard for one call of List.
func NewSearch(ctx context.Context, yield func(State) bool) *Search {
	return &Search{ctx: ctx, yield: yield}
}

// Visit counts a partial state, and reports whether to go on.
func (s *Search) Visit() bool {
	s.visits++
	if s.visits%1024 != 0 {
		return true
	}
	if s.err = s.ctx.Err(); s.err == nil && s.visits > searchAllowance+searchPerState*s.found {
		s.err = work.Exceeded(work.Listing, 0, "the states are too slow to list: %d steps of search found %d", s.visits, s.found)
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
