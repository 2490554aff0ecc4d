package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

var (
	contractionQuantity = ofCoupling("contraction", "β, the worst ratio of the Hamming distance after a coupled step to that before",
		func(ctx context.Context, c Coupled, _ Effort) (quantity.Quantity, error) {
			contraction, err := c.Contraction(ctx)
			return contraction.Beta, err
		})
	meetingTimeQuantity = ofCoupling("meeting_time", "the largest expected time until two coupled copies meet",
		func(ctx context.Context, c Coupled, effort Effort) (quantity.Quantity, error) {
			meeting, err := c.Meeting(ctx, effort)
			return meeting.Time, err
		})
	couplingTimeQuantity = ofCoupling("coupling_time", "the least t with P(coupled copies have not met) ≤ ε from every pair",
		func(ctx context.Context, c Coupled, _ Effort) (quantity.Quantity, error) { return c.CouplingTime(ctx) })
)

func ofCoupling(name, meaning string, get func(context.Context, Coupled, Effort) (quantity.Quantity, error)) Definition {
	return Definition{Name: name, Meaning: meaning, Schemes: coupling.Couplings(), compute: func(ctx context.Context, a *Analysis, scheme string, effort Effort) (quantity.Quantity, error) {
		q, err := get(ctx, a.Coupled(scheme, ""), effort)
		if errors.Is(err, coupling.ErrUnfit) {
			return quantity.Null(err.Error()), nil
		}
		return q, err
	}}
}

// Coupled is an analysis with one coupling and one metric. If they do not fit the chain,
// the errors of its methods match [coupling.ErrUnfit].
type Coupled struct {
	a                *Analysis
	coupling, metric string
}

// Coupled chooses a coupling and a metric by name; "" is the default.
func (a *Analysis) Coupled(name, metric string) Coupled {
	return Coupled{a, cmp.Or(name, coupling.Optimal), cmp.Or(metric, coupling.Hamming)}
}

// coupled is [rememberWhole] for what is computed from the problem.
func coupled[T any](ctx context.Context, c Coupled, key string, compute func(*coupling.Problem) (T, error), ended func(T) error) (T, error) {
	return rememberWhole(c.a, c.coupling+" "+c.metric+" "+key, func() (value T, err error) {
		p, err := c.Problem(ctx)
		if err != nil {
			return value, err
		}
		return compute(p)
	}, ended)
}

// Problem returns the problem, for what is not remembered here.
func (c Coupled) Problem(ctx context.Context) (*coupling.Problem, error) {
	return remember(c.a, c.coupling+" "+c.metric+" problem", func() (*coupling.Problem, error) {
		m, err := c.a.Matrix(ctx)
		if err != nil {
			return nil, err
		}
		return coupling.New(ctx, m, coupling.Options{Coupling: c.coupling, Metric: c.metric, Budget: c.a.Budget})
	})
}

// Contraction returns β, with its pair.
func (c Coupled) Contraction(ctx context.Context) (coupling.Contraction, error) {
	return coupled(ctx, c, "contraction", func(p *coupling.Problem) (coupling.Contraction, error) {
		return p.Contraction(ctx, coupling.Enough)
	}, func(r coupling.Contraction) error { return r.Ended })
}

// Diameter returns D, the metric's diameter.
func (c Coupled) Diameter(ctx context.Context) (quantity.Quantity, error) {
	return coupled(ctx, c, "diameter", func(p *coupling.Problem) (quantity.Quantity, error) { return p.Diameter(ctx) }, nil)
}

// pairChain returns the chain of the two copies.
func (c Coupled) pairChain(ctx context.Context) (*coupling.PairChain, error) {
	return coupled(ctx, c, "pair chain", func(p *coupling.Problem) (*coupling.PairChain, error) { return p.PairChain(ctx) }, nil)
}

// Meeting returns the worst expected meeting time, with its pair.
func (c Coupled) Meeting(ctx context.Context, effort Effort) (coupling.Meeting, error) {
	return coupled(ctx, c, fmt.Sprint("meeting ", effort == Exact), func(*coupling.Problem) (coupling.Meeting, error) {
		pairs, err := c.pairChain(ctx)
		if err != nil {
			return coupling.Meeting{}, err
		}
		if effort == Exact {
			if exact, err := pairs.ExactMeeting(ctx); !errors.Is(err, work.ErrLimit) {
				return exact, err
			}
		}
		return pairs.Meeting(ctx)
	}, func(r coupling.Meeting) error { return r.Ended })
}

// CouplingTime returns the first t with P(not met) ≤ ε, which bounds the mixing time.
func (c Coupled) CouplingTime(ctx context.Context) (quantity.Quantity, error) {
	return coupled(ctx, c, fmt.Sprint("time at ", c.a.Epsilon), func(*coupling.Problem) (quantity.Quantity, error) {
		pairs, err := c.pairChain(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		return pairs.CouplingTime(ctx, c.a.Epsilon)
	}, func(quantity.Quantity) error { return ctx.Err() })
}

// ContractionBound returns the bound of Matthews 2008, Theorem 2.15 for β < 1. It needs no pair chain.
func (c Coupled) ContractionBound(ctx context.Context) (coupling.Bound, error) {
	p, beta, diameter, err := c.premises(ctx)
	if err != nil {
		return coupling.Bound{Name: "contraction-time", Source: "Theorem 2.15"}, err
	}
	return p.ContractionBound(beta, diameter, c.a.Epsilon), nil
}

// Slowed returns what Matthews 2008, Theorem 2.16 says. It needs no pair chain.
func (c Coupled) Slowed(ctx context.Context) (coupling.Slowed, error) {
	p, beta, diameter, err := c.premises(ctx)
	if err != nil {
		return coupling.Slowed{Bound: coupling.Bound{Name: "bordewich-dyer", Source: "Theorem 2.16"}}, err
	}
	return p.Slowed(ctx, beta, diameter, c.a.Epsilon)
}

// premises leaves D null unless β ≤ 1, since then no theorem reads it.
func (c Coupled) premises(ctx context.Context) (p *coupling.Problem, beta, diameter quantity.Quantity, err error) {
	contraction, err := c.Contraction(ctx)
	if err == nil && quantity.LessEq(contraction.Beta, quantity.Int(1)) == quantity.True {
		diameter, err = c.Diameter(ctx)
	}
	if err == nil {
		p, err = c.Problem(ctx)
	}
	return p, contraction.Beta, diameter, err
}

// Changes returns the constants of the theorems for β ≤ 1, from which their bounds follow.
func (c Coupled) Changes(ctx context.Context) (coupling.Changes, error) {
	return coupled(ctx, c, "changes", func(*coupling.Problem) (coupling.Changes, error) {
		pairs, err := c.pairChain(ctx)
		if err != nil {
			return coupling.Changes{}, err
		}
		return pairs.Changes(), nil
	}, nil)
}
