package workbench

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/memo"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// The names of the schemes, each list with its default first. "auto" is canonical
// where that fits, and otherwise shortest.
var (
	WalkSchemes = []string{"shortest", "self-loop", "contingency", "best"}
	PathSchemes = []string{"auto", "canonical", "shortest", "best"}
)

// withGiven adds the scheme of the instance's own script.
func withGiven(schemes []string) []string { return append(slices.Clone(schemes), catalog.GivenScheme) }

// ComparisonCongestion names the quantity that needs [Options].With.
const ComparisonCongestion = "comparison_congestion"

var (
	congestionQuantity = ofRoutes(Definition{
		Name: "congestion", Label: "congestion ρ", Schemes: withGiven(PathSchemes),
		Meaning:  "ρ, the congestion of a path between every two states",
		overview: &overviewPart{subject: "canonical paths", share: 0.2, find: surveyPaths},
	}, (*Analysis).Paths, congestionOf)

	oddWalkCongestionQuantity = ofRoutes(Definition{
		Name: "odd_walk_congestion", Label: "odd walk congestion η", Schemes: withGiven(WalkSchemes),
		Meaning:  "η, the congestion of a closed odd walk from every state",
		overview: &overviewPart{subject: "odd walks", share: 0.3, find: surveyOddWalks},
	}, (*Analysis).OddWalks, congestionOf)

	oddWalkBoundQuantity = ofRoutes(Definition{
		Name: "odd_walk_bound", Label: "λ_min ≥ −1 + 2/η", Schemes: withGiven(WalkSchemes),
		Meaning: "−1 + 2/η, a lower bound on λ_min",
	}, (*Analysis).OddWalks, func(r *paths.Result, m *enumerate.Matrix) quantity.Quantity {
		return ifReversible(m, paths.SmallestBound(r.Congestion))
	})

	comparisonCongestionQuantity = ofRoutes(Definition{
		Name: ComparisonCongestion, Label: "congestion A", Schemes: withGiven(PathSchemes),
		Meaning: "A, the congestion with which the chain simulates the one that it is compared with",
	}, (*Analysis).compareWith, congestionOf)
)

func congestionOf(r *paths.Result, _ *enumerate.Matrix) quantity.Quantity { return r.Congestion }

// ofRoutes completes a definition with how to find routes by a scheme, and how to read
// the quantity from them.
func ofRoutes(
	d Definition,
	route func(*Analysis, context.Context, string) (*paths.Result, error),
	read func(*paths.Result, *enumerate.Matrix) quantity.Quantity,
) Definition {
	d.compute = func(ctx context.Context, a *Analysis, scheme string, _ Effort) (quantity.Quantity, error) {
		r, err := route(a, ctx, scheme)
		if errors.Is(err, paths.ErrUnfit) {
			return quantity.Null(err.Error()), nil
		}
		if err != nil {
			return quantity.Quantity{}, err
		}
		m, err := a.Matrix(ctx)
		return read(r, m), err
	}
	return d
}

// ifReversible returns a bound that comes from a congestion or, if the chain is not
// reversible, a null that says so.
func ifReversible(m *enumerate.Matrix, bound quantity.Quantity) quantity.Quantity {
	if !m.Reversible {
		return quantity.Null("bounds from congestion do not apply to a chain that is not reversible")
	}
	return bound
}

type routeResults struct {
	walks, paths, comparison memo.Value[*paths.Problem]
	scored                   memo.Map[routesKey, *paths.Result]
	encoding                 memo.Value[paths.Encoding]
}

// A routesKey names the result of a scheme. The budget is 0 unless it limits that scheme.
type routesKey struct {
	problem *paths.Problem
	scheme  string
	budget  chain.Budget
}

// WalkProblem returns the problem of giving each state an odd walk.
func (a *Analysis) WalkProblem(ctx context.Context) (*paths.Problem, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	return a.known.routes.walks.Get(func() (*paths.Problem, error) { return paths.OddWalks(ctx, m) })
}

// PathProblem returns the problem of joining every two states.
func (a *Analysis) PathProblem(ctx context.Context) (*paths.Problem, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	return a.known.routes.paths.Get(func() (*paths.Problem, error) { return paths.AllPairs(ctx, m) })
}

// comparisonProblem returns the problem of routing each transition of another chain.
func (a *Analysis) comparisonProblem(ctx context.Context, other *Analysis, odd bool) (*paths.Problem, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	if other.Rate != nil {
		return nil, errors.New("a chain in continuous time has no steps to simulate")
	}
	simulated, err := other.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	return paths.Comparison(ctx, m, simulated, odd)
}

// OddWalks returns η for one of [WalkSchemes], or for the default if that is "". The
// error of a scheme that does not fit matches [paths.ErrUnfit].
func (a *Analysis) OddWalks(ctx context.Context, scheme string) (*paths.Result, error) {
	p, err := a.WalkProblem(ctx)
	if err != nil {
		return nil, err
	}
	return a.score(ctx, p, cmp.Or(scheme, WalkSchemes[0]), 0)
}

// Paths is [Analysis.OddWalks] for ρ and [PathSchemes].
func (a *Analysis) Paths(ctx context.Context, scheme string) (*paths.Result, error) {
	p, err := a.PathProblem(ctx)
	if err != nil {
		return nil, err
	}
	return a.score(ctx, p, cmp.Or(scheme, PathSchemes[0]), 0)
}

// Compare returns A for this chain simulating another, by one of [PathSchemes]. If odd
// is set, every route has an odd length.
func (a *Analysis) Compare(ctx context.Context, other *Analysis, scheme string, odd bool) (*paths.Result, error) {
	p, err := a.comparisonProblem(ctx, other, odd)
	if err != nil {
		return nil, err
	}
	return a.score(ctx, p, cmp.Or(scheme, PathSchemes[0]), 0)
}

// compareWith is [Analysis.Compare] with the chain of [Options].With.
func (a *Analysis) compareWith(ctx context.Context, scheme string) (*paths.Result, error) {
	if a.With == nil {
		return &paths.Result{Congestion: quantity.Null("there is no chain to compare with")}, nil
	}
	p, err := a.known.routes.comparison.Get(func() (*paths.Problem, error) {
		other, err := a.Other(ctx)
		if err != nil {
			return nil, err
		}
		return a.comparisonProblem(ctx, other, false)
	})
	if err != nil {
		return nil, err
	}
	return a.score(ctx, p, scheme, 0)
}

// score returns the result of a scheme by name. The search for the best routes has the
// analysis's budget. Any other scheme has the given one, which is 0 for no limit.
func (a *Analysis) score(
	ctx context.Context, p *paths.Problem, name string, budget chain.Budget,
) (*paths.Result, error) {
	var find func() (*paths.Result, error)
	switch name {
	case "auto":
		r, err := a.score(ctx, p, "canonical", budget)
		if errors.Is(err, paths.ErrUnfit) {
			return a.score(ctx, p, "shortest", budget)
		}
		return r, err
	case catalog.GivenScheme:
		find = func() (*paths.Result, error) { return a.scoreGiven(ctx, p, budget) }
	case "best":
		budget = a.Budget
		find = func() (*paths.Result, error) { return p.Best(ctx, paths.Options{Budget: budget}) }
	default:
		scheme, err := fixedScheme(name)
		if err != nil {
			return nil, err
		}
		find = func() (*paths.Result, error) { return p.ScoreWithin(ctx, scheme, budget) }
	}
	ended := func(r *paths.Result) error { return r.Ended }
	return a.known.routes.scored.At(routesKey{p, name, budget}).GetWhole(find, ended)
}

// scoreGiven scores the routes of the instance's script.
func (a *Analysis) scoreGiven(ctx context.Context, p *paths.Problem, budget chain.Budget) (*paths.Result, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	routes := a.PathScript
	if p.Closed() {
		routes = a.WalkScript
	}
	scheme, err := routes.Scheme(ctx, a.Instance, m, p.Closed())
	if err != nil {
		return nil, err
	}
	return p.ScoreWithin(ctx, scheme, budget)
}

// fixedScheme returns, by name, a scheme that needs no search.
func fixedScheme(name string) (paths.Scheme, error) {
	var names []string
	for _, scheme := range []paths.Scheme{paths.Shortest(), paths.Canonical(), paths.SelfLoops(), paths.Contingency()} {
		if scheme.String() == name {
			return scheme, nil
		}
		names = append(names, scheme.String())
	}
	return paths.Scheme{}, suggest.Unknown("scheme", name, names)
}

// Encoding checks the encoding of the canonical paths.
func (a *Analysis) Encoding(ctx context.Context) (paths.Encoding, error) {
	p, err := a.PathProblem(ctx)
	if err != nil {
		return paths.Encoding{}, err
	}
	return a.known.routes.encoding.Get(func() (paths.Encoding, error) { return p.Encoding(ctx) })
}
