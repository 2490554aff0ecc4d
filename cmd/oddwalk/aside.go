package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// This file finds the true values that stand beside a command's bounds.

// The mixing times that stand beside the bounds must not make a command slow. Each
// gets a short time, and none is tried on a large chain or a middling one that is slow.
const (
	asideLimit       = 400 * time.Millisecond
	asideTransitions = 1 << 20
	asideStates      = 2000 // up to which a slow chain is mixed by squaring its matrix
	asideWork        = 1e9  // transitions times the relaxation time
)

// asideTime returns a mixing time, or as much of it as is quick to find.
func asideTime(ctx context.Context, a *workbench.Analysis, m *enumerate.Matrix, lazy bool) (quantity.Quantity, error) {
	leftOut := quantity.Null("mixing times are left out for a chain this large or slow; `oddwalk mixing` finds them")
	if len(m.Targets) > asideTransitions {
		return leftOut, nil
	}
	if m.Len() > asideStates && m.Reversible && m.Irreducible() {
		if gap, err := a.Compute(ctx, "gap", "", workbench.Quick); err == nil && float64(len(m.Targets)) > asideWork*gap.Float64() {
			return leftOut, nil
		}
	}
	find := a.Mixing
	if lazy {
		find = a.LazyMixing
	}
	brief, cancel := context.WithTimeout(ctx, asideLimit)
	defer cancel()
	result, err := find(brief)
	if errors.Is(err, context.DeadlineExceeded) {
		return leftOut, nil
	}
	return aside(result.Time, err)
}

// aside turns a limit into a null, for a quantity that is shown only beside the result.
func aside(q quantity.Quantity, err error) (quantity.Quantity, error) {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return quantity.Null("the time limit came before all the true values were found"), nil
	case errors.Is(err, work.ErrLimit):
		return quantity.Null(err.Error()), nil
	}
	return q, err
}

// truth adds a named quantity of the analysis, beside its bound.
func (s *sheet) truth(ctx context.Context, a *workbench.Analysis, name, label string) (quantity.Quantity, error) {
	q, err := aside(a.Compute(ctx, name, "", workbench.Quick))
	s.quantity(name, label, q)
	return q, err
}

// timeAside adds the mixing time of the chain, or of the lazy chain.
func (s *sheet) timeAside(ctx context.Context, a *workbench.Analysis, m *enumerate.Matrix, lazy bool) (quantity.Quantity, error) {
	name, label := "mixing_time", fmt.Sprintf("mixing time at ε = %v", quantity.Rat(a.Epsilon))
	if lazy {
		name, label = "lazy_"+name, "lazy "+label
	}
	q, err := asideTime(ctx, a, m, lazy)
	s.quantity(name, label, q)
	if !q.IsNull() && q.Status() != quantity.Exact {
		s.note("a mixing time is only bracketed here, to save time; `oddwalk mixing` finds it")
	}
	return q, err
}
