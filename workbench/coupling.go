package workbench

import (
	"cmp"
	"context"
	"errors"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/memo"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

var (
	contractionQuantity = ofCoupling(Definition{
		Name: "contraction", Label: "contraction β",
		Meaning: "β, the worst ratio of the distance (Hamming's, or a script's own) " +
			"after a coupled step to that before",
		overview: &overviewPart{subject: "the contraction", share: 0.25, find: surveyCoupling},
	}, func(ctx context.Context, c Coupled, _ Effort) (quantity.Quantity, error) {
		contraction, err := c.Contraction(ctx)
		return contraction.Beta, err
	})

	meetingTimeQuantity = ofCoupling(Definition{
		Name: "meeting_time", Label: "expected meeting time",
		Meaning: "the largest expected time until two coupled copies meet",
	}, func(ctx context.Context, c Coupled, effort Effort) (quantity.Quantity, error) {
		meeting, err := c.Meeting(ctx, effort)
		return meeting.Time, err
	})

	couplingTimeQuantity = ofCoupling(Definition{
		Name: "coupling_time", Label: "coupling time", UsesEpsilon: true,
		Meaning: "the least t with P(coupled copies have not met) ≤ ε from every pair",
	}, func(ctx context.Context, c Coupled, _ Effort) (quantity.Quantity, error) { return c.CouplingTime(ctx) })
)

// ofCoupling completes the definition of a quantity whose scheme is a coupling.
func ofCoupling(d Definition, find func(context.Context, Coupled, Effort) (quantity.Quantity, error)) Definition {
	d.Schemes = coupling.Couplings()
	d.compute = func(ctx context.Context, a *Analysis, scheme string, effort Effort) (quantity.Quantity, error) {
		q, err := find(ctx, a.Coupled(scheme, ""), effort)
		if errors.Is(err, coupling.ErrUnfit) {
			return quantity.Null(err.Error()), nil
		}
		return q, err
	}
	return d
}

type couplingKey struct {
	coupling, metric string
	budget           chain.Budget
}

type couplingResults struct {
	problem     memo.Value[*coupling.Problem]
	contraction memo.Value[coupling.Contraction]
	diameter    memo.Value[quantity.Quantity]
	pairs       memo.Value[*coupling.PairChain]
	changes     memo.Value[coupling.Changes]
	meetings    memo.Map[bool, coupling.Meeting]    // by whether exactness is wanted
	times       memo.Map[string, quantity.Quantity] // by ε
}

// Coupled is an analysis with one coupling and one metric. If they do not fit the chain,
// the errors of its methods match [coupling.ErrUnfit].
type Coupled struct {
	a     *Analysis
	key   couplingKey
	known *couplingResults
}

// Coupled chooses a coupling and a metric by name; "" is the default.
func (a *Analysis) Coupled(name, metric string) Coupled {
	key := couplingKey{cmp.Or(name, coupling.Optimal), cmp.Or(metric, coupling.DefaultMetric(a.Chain)), a.Budget}
	if a.known.couplings == nil {
		a.known.couplings = map[couplingKey]*couplingResults{}
	}
	if a.known.couplings[key] == nil {
		a.known.couplings[key] = new(couplingResults)
	}
	return Coupled{a, key, a.known.couplings[key]}
}

// Problem returns the problem, for what is not remembered here.
func (c Coupled) Problem(ctx context.Context) (*coupling.Problem, error) {
	m, err := c.a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	return c.known.problem.Get(func() (*coupling.Problem, error) {
		return coupling.New(ctx, m,
			coupling.Options{Coupling: c.key.coupling, Metric: c.key.metric, Budget: c.key.budget})
	})
}

// Contraction returns β, with its pair.
func (c Coupled) Contraction(ctx context.Context) (coupling.Contraction, error) {
	p, err := c.Problem(ctx)
	if err != nil {
		return coupling.Contraction{}, err
	}
	return c.known.contraction.GetWhole(
		func() (coupling.Contraction, error) { return p.Contraction(ctx, coupling.Enough) },
		func(r coupling.Contraction) error { return r.Ended })
}

// Diameter returns D, the metric's diameter.
func (c Coupled) Diameter(ctx context.Context) (quantity.Quantity, error) {
	p, err := c.Problem(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	return c.known.diameter.Get(func() (quantity.Quantity, error) { return p.Diameter(ctx) })
}

// pairChain returns the chain of the two copies.
func (c Coupled) pairChain(ctx context.Context) (*coupling.PairChain, error) {
	p, err := c.Problem(ctx)
	if err != nil {
		return nil, err
	}
	return c.known.pairs.Get(func() (*coupling.PairChain, error) { return p.PairChain(ctx) })
}

// Meeting returns the worst expected meeting time, with its pair.
func (c Coupled) Meeting(ctx context.Context, effort Effort) (coupling.Meeting, error) {
	pairs, err := c.pairChain(ctx)
	if err != nil {
		return coupling.Meeting{}, err
	}
	find := func() (coupling.Meeting, error) {
		if effort == Exact {
			if exact, err := pairs.ExactMeeting(ctx); !errors.Is(err, chain.ErrLimit) {
				return exact, err
			}
		}
		return pairs.Meeting(ctx)
	}
	return c.known.meetings.At(effort == Exact).GetWhole(find, func(r coupling.Meeting) error { return r.Ended })
}

// CouplingTime returns the first t with P(not met) ≤ ε, which bounds the mixing time.
func (c Coupled) CouplingTime(ctx context.Context) (quantity.Quantity, error) {
	pairs, err := c.pairChain(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	return c.known.times.At(c.a.Epsilon.RatString()).GetWithin(ctx, func() (quantity.Quantity, error) {
		return pairs.CouplingTime(ctx, c.a.Epsilon)
	})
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

// premises returns what the theorems on contraction read. It leaves D null unless β ≤ 1,
// since otherwise none of them applies.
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
	pairs, err := c.pairChain(ctx)
	if err != nil {
		return coupling.Changes{}, err
	}
	return c.known.changes.Get(func() (coupling.Changes, error) { return pairs.Changes(), nil })
}
