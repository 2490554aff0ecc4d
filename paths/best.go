package paths

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// Options bound the search of [Problem.Best].
type Options struct {
	// Gap ends the search when the congestion is at most 1+Gap times its floor.
	// 0 means 1/100.
	Gap float64
	// Budget, unless 0, ends it after so much work.
	Budget chain.Budget
}

// stepCost is the work of one step of the search.
const stepCost work.Budget = 5 * time.Nanosecond

// ErrUnscored says that the context ended before all the other schemes were scored.
var ErrUnscored = errors.New("a scheme that was not scored may be better")

const bestName = "best"

// Best splits each pair's weight over several routes, to make the congestion
// nearly as small as it can be. The congestion is exact for the split that it
// returns, and [Result.Floor] is proved for every other.
//
// It scores this package's other schemes first, and is never worse than one of
// them that it had time to score. At a deadline it returns the best split so far.
func (p *Problem) Best(ctx context.Context, opts Options) (*Result, error) {
	began := time.Now()
	best, err := p.bestPlain(ctx)
	if err != nil {
		return nil, err
	}
	best.Scheme = bestName
	if best.Congestion.IsNull() {
		return best, nil
	}
	floor := p.plainFloor()
	if best.Ended == nil && best.From >= 0 {
		opts.Gap = cmp.Or(opts.Gap, 0.01)
		searching, cancel := mostOf(ctx, time.Since(began))
		defer cancel()
		s := p.newSearch(searching)
		ended := s.run(searching, opts, best.Congestion.Float64())
		var roundings []rounding
		if s.splits != nil {
			roundings = append(roundings, fineRounding)
			if ended == nil { // only then is the split near an optimum
				roundings = append(roundings, simpleRoundings...)
			}
		}
		for _, r := range roundings {
			split, err := p.Score(ctx, s.scheme(r))
			if err != nil && !errors.Is(err, ctx.Err()) {
				return nil, err
			}
			if err == nil && quantity.Less(split.Congestion, best.Congestion) == quantity.True {
				best = split
			}
		}
		best.Ended = cmp.Or(ctx.Err(), ended)
		floor = max(floor, s.floor)
	}
	best.Floor = quantity.Rat(roundDown(floor))
	return best, nil
}

// mostOf returns a context that leaves some of the time for scoring what is found,
// given how long the other schemes took.
func mostOf(ctx context.Context, scoring time.Duration) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		return context.WithTimeout(ctx, left-min(left/2, max(left/8, 4*scoring)))
	}
	return context.WithCancel(ctx)
}

// bestPlain returns the best result of the schemes that do not split.
func (p *Problem) bestPlain(ctx context.Context) (*Result, error) {
	best, err := p.Score(ctx, Shortest()) // these are the self-loops, if those fit
	if err != nil || best.Congestion.IsNull() {
		return best, err
	}
	if best.Ended != nil {
		return nil, best.Ended
	}
	for _, s := range []Scheme{Canonical(), Contingency()} {
		switch r, err := p.Score(ctx, s); {
		case errors.Is(err, ErrUnfit):
		case err != nil && !errors.Is(err, ctx.Err()):
			return nil, err
		case err != nil || r.Ended != nil:
			best.Ended = fmt.Errorf("%w: %w", ErrUnscored, ctx.Err())
			return best, nil
		case quantity.Less(r.Congestion, best.Congestion) == quantity.True:
			best = r
		}
	}
	return best, nil
}

// plainFloor returns a floor that needs no search. Odd walks carry at least 1, on
// steps whose Q adds up to 1. The paths from the lightest state x carry at least
// π(x)/2, on first steps whose Q adds up to at most π(x).
func (p *Problem) plainFloor() float64 {
	switch {
	case p.odd:
		return 1
	case p.kind == allPairs && p.m.Len() > 1:
		return 0.5
	}
	return 0
}

// roundDown returns a number of about six digits that is at most x ≥ 0.
func roundDown(x float64) *big.Rat {
	r := new(big.Rat).SetFloat64(x)
	place, _ := new(big.Rat).SetString(fmt.Sprint("1e", int(math.Floor(math.Log10(max(x, tiny))))-5))
	r.Quo(r, place)
	return r.Mul(r.SetInt(new(big.Int).Quo(r.Num(), r.Denom())), place)
}
