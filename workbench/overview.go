package workbench

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
)

// An Overview is what can be said of a chain in a given time.
type Overview struct {
	Ends        *spectrum.Ends
	Mixing      mixing.Result
	Conductance conductance.Result
	// Findings holds the proof techniques that finished in time, and Bounds what
	// they and the quantities above imply.
	Findings []Finding
	Bounds   []Bound
	Notes    []string
}

// A Finding is the number that a proof technique gives.
type Finding struct {
	Name, Scheme string // of a [Definition]
	Symbol       string
	Value        quantity.Quantity
}

// A Bound is one inequality on a quantity, with the truth beside it.
type Bound struct {
	Method string            `json:"method"`
	Of     string            `json:"of"` // the name of the quantity
	Symbol string            `json:"-"`
	Upper  bool              `json:"is_upper"`
	Value  quantity.Quantity `json:"bound"`
	Truth  quantity.Quantity `json:"truth"`
}

// Slack returns the factor by which the bound misses the truth, which is at least
// 1. For λ_min it compares their distances from −1.
func (b Bound) Slack() quantity.Quantity {
	small, large := b.Value, b.Truth
	if b.Upper {
		small, large = large, small
	}
	if b.Of == smallestQuantity.Name {
		small, large = small.Add(quantity.Int(1)), large.Add(quantity.Int(1))
	}
	return large.Div(small)
}

// eigenvaluePatience is the least time that the eigenvalues of an overview get.
const eigenvaluePatience = time.Minute

// Overview finds the extreme eigenvalues, and then as much else as it can within
// the limit, or all of it if that is 0.
func (a *Analysis) Overview(ctx context.Context, limit time.Duration) (*Overview, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	s := &survey{a: a, m: m}
	patience := limit
	if limit > 0 {
		patience = max(limit, eigenvaluePatience)
	}
	if err := s.within(ctx, patience, "the eigenvalues", s.eigenvalues); err != nil {
		return nil, err
	}
	if s.Ends == nil {
		return nil, context.DeadlineExceeded
	}
	// Each part may use a share of the time that is left. The conductance comes last,
	// since it alone can use any amount.
	deadline := time.Now().Add(limit)
	for _, part := range []struct {
		name    string
		share   float64
		compute func(context.Context) error
	}{
		{"the mixing time", 0.6, s.mixing},
		{"odd walks", 0.3, s.oddWalks},
		{"canonical paths", 0.2, s.paths},
		{"the contraction", 0.15, s.contraction},
		{"the coupling time", 0.1, s.couplingTime},
		{"the conductance", 1, s.conductance},
	} {
		var allowed time.Duration
		if limit > 0 {
			allowed = max(time.Duration(part.share*float64(time.Until(deadline))), 1)
		}
		if err := s.within(ctx, allowed, part.name, part.compute); err != nil {
			return nil, err
		}
	}
	if s.late != nil {
		s.Notes = append(s.Notes, "the time limit left out "+strings.Join(s.late, ", "))
	}
	if !m.Reversible {
		s.Notes = append(s.Notes, "the spectral, Cheeger, odd-walk and path bounds do not apply to a chain that is not reversible")
	}
	return &s.Overview, ctx.Err()
}

// A survey is an overview in the making.
type survey struct {
	Overview
	a    *Analysis
	m    *enumerate.Matrix
	late []string // the parts that the time limit stopped
}

// within runs one part. If time or a limit stops it, that is only worth a note.
func (s *survey) within(ctx context.Context, limit time.Duration, name string, compute func(context.Context) error) error {
	limited, cancel := work.Within(ctx, limit)
	defer cancel()
	switch err := compute(limited); {
	case ctx.Err() != nil:
		return ctx.Err()
	case work.Stopped(err):
		s.late = append(s.late, name)
	case errors.Is(err, work.ErrLimit):
		s.refused(name, err)
	default:
		return err
	}
	return nil
}

// refused notes why a part was refused. Parts with the same reason share a note.
func (s *survey) refused(name string, err error) {
	reason := ": " + err.Error()
	for i, note := range s.Notes {
		if names, ok := strings.CutSuffix(note, reason); ok {
			s.Notes[i] = names + ", " + name + reason
			return
		}
	}
	s.Notes = append(s.Notes, name+reason)
}
