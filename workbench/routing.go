package workbench

import (
	"context"
	"errors"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
)

// This file holds what the reports on odd walks, paths and comparisons share.

// A RouteRequest says which routes a report is to score.
type RouteRequest struct {
	// Scheme is one of [WalkSchemes] or [PathSchemes], or "" for the default.
	Scheme string
	// Own, if set, returns the scheme to score instead, such as one from [paths.NewScheme]
	// or [paths.Problem.Read].
	Own func(context.Context, *paths.Problem) (paths.Scheme, error)
	// From, if set, is the spelling of a state whose routes are to be shown. To is their
	// end, which for an odd walk is From again and need not be given.
	From, To string
}

// A Routing says what a scheme achieves, apart from its congestion.
type Routing struct {
	Scheme string `json:"scheme"`
	// LeastCongestion encloses the least congestion of any scheme, if a search has bounded it.
	LeastCongestion *quantity.Quantity `json:"least_congestion,omitempty"`
	Busiest         *States            `json:"transition"`        // nil if no route has a step
	Longest         int                `json:"longest,omitempty"` // the steps of the longest route
	Routes          []Route            `json:"routes,omitempty"`  // those that were asked for
	// Result has every route, and the load of every transition.
	Result *paths.Result `json:"-"`
}

// A Route is a walk or a path, with the share of its pair's weight that it carries.
type Route struct {
	States []string `json:"states"`
	Share  string   `json:"share"`
	// Probabilities has the probability of each step.
	Probabilities []*big.Rat `json:"-"`
}

// bestBudget is the work of the search for the best routes, in a report.
const bestBudget = 10 * time.Second

// route scores the routes that a request asks for. By default only the search for the
// best ones is limited, by bestBudget.
func (a *Analysis) route(
	ctx context.Context, problemOf func(context.Context) (*paths.Problem, error), request RouteRequest, notes *Notes,
) (Routing, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return Routing{}, err
	}
	from, to, err := request.shownPair(m)
	if err != nil {
		return Routing{}, err
	}
	ctx, a, cancel := a.Within(ctx, bestBudget)
	defer cancel()
	p, err := problemOf(ctx)
	if err != nil {
		return Routing{}, err
	}
	result, err := a.scoreRequest(ctx, p, request)
	if err != nil {
		return Routing{}, err
	}
	routing := newRouting(m, result, notes)
	if from >= 0 && !result.Congestion.IsNull() {
		routing.Routes, err = spellRoutes(m, result, from, to)
	}
	return routing, err
}

// shownPair returns the numbers of the states whose routes are to be shown, or -1.
func (request RouteRequest) shownPair(m *enumerate.Matrix) (from, to int, err error) {
	if request.From == "" {
		return -1, -1, nil
	}
	from, err = findState(m, "show", request.From)
	if err != nil || request.To == "" {
		return from, from, err
	}
	to, err = findState(m, "to", request.To)
	return from, to, err
}

func (a *Analysis) scoreRequest(ctx context.Context, p *paths.Problem, request RouteRequest) (*paths.Result, error) {
	if request.Own != nil {
		scheme, err := request.Own(ctx, p)
		if err != nil {
			return nil, err
		}
		return p.Score(ctx, scheme)
	}
	if request.Scheme == "best" && a.Budget > 0 {
		// The search starts from the shortest routes, and its own budget does not count those.
		if _, err := a.score(ctx, p, "shortest", a.Budget); err != nil {
			return nil, err
		}
	}
	return a.score(ctx, p, request.Scheme, 0)
}

func newRouting(m *enumerate.Matrix, r *paths.Result, notes *Notes) Routing {
	notes.Explain(r.Congestion)
	routing := Routing{Scheme: r.Scheme, Result: r}
	if !r.Floor.IsNull() {
		routing.LeastCongestion = new(quantity.Between(quantity.Certified, r.Floor.Lower(), r.Congestion.Upper()))
	}
	if r.From < 0 {
		return routing
	}
	routing.Busiest = statesOf(m, r.From, r.To)
	routing.Longest = r.Longest
	cause := whatEnded(r.Ended)
	switch {
	case r.Ended == nil:
	case r.Floor.IsNull():
		notes.Add(cause + " came before all the routes were found, so the congestion is at least what is shown")
	case errors.Is(r.Ended, paths.ErrUnscored):
		notes.Add(cause + " came before the other schemes were all scored, so one of them may be better")
	case work.Stopped(r.Ended):
		notes.Add(cause + " ended the search for better routes")
	default:
		notes.addEnded("the search for better routes used up its rounds, its memory or its budget", r.Ended)
	}
	return routing
}

func spellRoutes(m *enumerate.Matrix, r *paths.Result, from, to int) ([]Route, error) {
	routes, err := r.Routes(from, to)
	spelt := make([]Route, len(routes))
	for i, route := range routes {
		spelt[i].Share = route.Share.RatString()
		for step, x := range route.States {
			spelt[i].States = append(spelt[i].States, m.Spell(x))
			if step > 0 {
				spelt[i].Probabilities = append(spelt[i].Probabilities, m.Prob(route.States[step-1], x))
			}
		}
	}
	return spelt, err
}
