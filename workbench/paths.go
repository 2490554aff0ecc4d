package workbench

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
)

// The names of the schemes, each list with its default first. "auto" is canonical
// where that fits, and otherwise shortest.
var (
	WalkSchemes = []string{"shortest", "self-loop", "contingency", "best"}
	PathSchemes = []string{"auto", "canonical", "shortest", "best"}
)

var (
	congestionQuantity = ofRoutes("congestion", "ρ, the congestion of a path between every two states", PathSchemes, (*Analysis).Paths,
		func(r *paths.Result, _ *enumerate.Matrix) quantity.Quantity { return r.Congestion })
	oddWalkCongestionQuantity = ofRoutes("odd_walk_congestion", "η, the congestion of a closed odd walk from every state", WalkSchemes, (*Analysis).OddWalks,
		func(r *paths.Result, _ *enumerate.Matrix) quantity.Quantity { return r.Congestion })
	oddWalkBoundQuantity = ofRoutes("odd_walk_bound", "−1 + 2/η, a lower bound on λ_min", WalkSchemes, (*Analysis).OddWalks,
		func(r *paths.Result, m *enumerate.Matrix) quantity.Quantity {
			return IfReversible(m, paths.SmallestBound(r.Congestion))
		})
	comparisonCongestionQuantity = ofRoutes(ComparisonCongestion, "A, the congestion with which the chain simulates that of --with", PathSchemes, (*Analysis).compareWith,
		func(r *paths.Result, _ *enumerate.Matrix) quantity.Quantity { return r.Congestion })
)

// ComparisonCongestion names the quantity that needs [Options.With].
const ComparisonCongestion = "comparison_congestion"

func ofRoutes(name, meaning string, schemes []string, route func(*Analysis, context.Context, string) (*paths.Result, error),
	read func(*paths.Result, *enumerate.Matrix) quantity.Quantity,
) Definition {
	return Definition{Name: name, Meaning: meaning, Schemes: schemes, compute: func(ctx context.Context, a *Analysis, scheme string, _ Effort) (quantity.Quantity, error) {
		r, err := route(a, ctx, scheme)
		if errors.Is(err, paths.ErrUnfit) {
			return quantity.Null(err.Error()), nil
		}
		if err != nil {
			return quantity.Quantity{}, err
		}
		m, err := a.Matrix(ctx)
		return read(r, m), err
	}}
}

// IfReversible returns a bound that comes from a congestion or, if the chain is not
// reversible, a null that says so.
func IfReversible(m *enumerate.Matrix, bound quantity.Quantity) quantity.Quantity {
	if !m.Reversible {
		return quantity.Null("bounds from congestion do not apply to a chain that is not reversible")
	}
	return bound
}

func (a *Analysis) problem(ctx context.Context, key string, pose func(context.Context, *enumerate.Matrix) (*paths.Problem, error)) (*paths.Problem, error) {
	return remember(a, key, func() (*paths.Problem, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return nil, err
		}
		return pose(ctx, m)
	})
}

// WalkProblem returns the problem of giving each state an odd walk.
func (a *Analysis) WalkProblem(ctx context.Context) (*paths.Problem, error) {
	return a.problem(ctx, "walk problem", paths.OddWalks)
}

// PathProblem returns the problem of joining every two states.
func (a *Analysis) PathProblem(ctx context.Context) (*paths.Problem, error) {
	return a.problem(ctx, "path problem", paths.AllPairs)
}

// OddWalks returns η for one of [WalkSchemes], or for the default if that is "". The
// error of a scheme that does not fit matches [paths.ErrUnfit].
func (a *Analysis) OddWalks(ctx context.Context, scheme string) (*paths.Result, error) {
	return a.routes(ctx, "walks ", a.WalkProblem, cmp.Or(scheme, WalkSchemes[0]))
}

// Paths is [Analysis.OddWalks] for ρ and [PathSchemes].
func (a *Analysis) Paths(ctx context.Context, scheme string) (*paths.Result, error) {
	return a.routes(ctx, "paths ", a.PathProblem, cmp.Or(scheme, PathSchemes[0]))
}

func (a *Analysis) routes(ctx context.Context, key string, pose func(context.Context) (*paths.Problem, error), scheme string) (*paths.Result, error) {
	if scheme == "auto" {
		return automatic(func(scheme string) (*paths.Result, error) { return a.routes(ctx, key, pose, scheme) })
	}
	return rememberWhole(a, key+scheme, func() (*paths.Result, error) {
		p, err := pose(ctx)
		if err != nil {
			return nil, err
		}
		return a.solve(ctx, p, scheme)
	}, func(r *paths.Result) error { return r.Ended })
}

func automatic(solve func(scheme string) (*paths.Result, error)) (*paths.Result, error) {
	r, err := solve("canonical")
	if errors.Is(err, paths.ErrUnfit) {
		return solve("shortest")
	}
	return r, err
}

func (a *Analysis) solve(ctx context.Context, p *paths.Problem, name string) (*paths.Result, error) {
	if name == "best" {
		return p.Best(ctx, paths.Options{Budget: a.Budget})
	}
	var names []string
	for _, scheme := range []paths.Scheme{paths.Shortest(), paths.Canonical(), paths.SelfLoops(), paths.Contingency()} {
		if names = append(names, scheme.String()); scheme.String() == name {
			return p.Score(ctx, scheme)
		}
	}
	return nil, suggest.Unknown("scheme", name, names)
}

// Encoding checks the encoding of the canonical paths.
func (a *Analysis) Encoding(ctx context.Context) (paths.Encoding, error) {
	return remember(a, "encoding", func() (paths.Encoding, error) {
		p, err := a.PathProblem(ctx)
		if err != nil {
			return paths.Encoding{}, err
		}
		return p.Encoding(ctx)
	})
}

// Compare returns A for this chain simulating another, by one of [PathSchemes].
func (a *Analysis) Compare(ctx context.Context, other *Analysis, scheme string, odd bool) (*paths.Result, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	simulated, err := other.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	p, err := paths.Comparison(ctx, m, simulated, odd)
	if err != nil {
		return nil, err
	}
	solve := func(scheme string) (*paths.Result, error) { return a.solve(ctx, p, scheme) }
	if scheme == "" || scheme == "auto" {
		return automatic(solve)
	}
	return solve(scheme)
}

// compareWith is [Analysis.Compare] with the chain of [Options.With].
func (a *Analysis) compareWith(ctx context.Context, scheme string) (*paths.Result, error) {
	if a.With == nil {
		return &paths.Result{Congestion: quantity.Null("there is no chain to compare with")}, nil
	}
	return rememberWhole(a, "comparison "+scheme, func() (*paths.Result, error) {
		with, err := a.With(ctx, a.Instance)
		if err != nil {
			return nil, err
		}
		return a.Compare(ctx, For(with, a.Options), scheme, false)
	}, func(r *paths.Result) error { return r.Ended })
}

// signLimit is the time for a proof that λ_min ≥ 0, unless there is a deadline. A tie at 0
// can take minutes, where an odd flow needs none.
const signLimit = 2 * time.Second

// ComparisonTime returns the bound of Matthews 2008, Theorem 2.28 on the mixing
// time, from the congestion of a flow that simulates the other chain. It is null,
// with the reason, unless the flow is odd or λ_min is proved not to be negative.
func (a *Analysis) ComparisonTime(ctx context.Context, other *Analysis, congestion quantity.Quantity, odd bool) (quantity.Quantity, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	simulated, err := other.Matrix(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	const inapplicable = "the comparison theorem does not apply: "
	switch {
	case congestion.IsNull():
		return congestion, nil
	case !m.Reversible || !simulated.Reversible:
		return quantity.Null(inapplicable + "both chains must be reversible"), nil
	case !m.Ergodic() || !simulated.Ergodic():
		return quantity.Null(inapplicable + "both chains must be irreducible and aperiodic"), nil
	}
	if !odd && m.Holds.Min().Cmp(big.NewRat(1, 2)) < 0 {
		limit := signLimit
		if _, timed := ctx.Deadline(); timed {
			limit = 0
		}
		brief, cancel := work.Within(ctx, limit)
		defer cancel()
		switch sign, err := spectrum.CompareSmallest(brief, m, new(big.Rat), 0); {
		case errors.Is(err, work.ErrLimit), work.Stopped(err) && ctx.Err() == nil:
			return quantity.Null(inapplicable + "the flow is not odd, and the chain is too large to prove λ_min ≥ 0 quickly; try --odd, or give --time-limit"), nil
		case err != nil:
			return quantity.Quantity{}, err
		case sign < 0:
			return quantity.Null(inapplicable + "the flow is not odd, and λ_min < 0; try --odd"), nil
		}
	}
	mixed, err := other.AtEpsilon(big.NewRat(1, 4)).Mixing(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	return paths.ComparisonTimeBound(congestion, mixed.Time, quantity.Rat(m.Pi.Min()), quantity.Rat(a.Epsilon)), nil
}
