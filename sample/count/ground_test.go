package count

import (
	"context"
	"errors"
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/chain/spin"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
)

// oneIn has the total weight 1, and a trial that succeeds once in so many.
type oneIn struct {
	chain.Chain
	trials int
	cost   chain.Budget
}

func (c oneIn) Rejection(context.Context) (*chain.Rejection, error) {
	trial := func(dice *chain.Dice) bool { return dice.Pick(c.trials) == 0 }
	return &chain.Rejection{
		LogBound: math.Log(float64(c.trials)), Cost: c.cost, NewTrial: func() func(*chain.Dice) bool { return trial },
	}, nil
}

func TestRejectionGivesATrueInterval(t *testing.T) {
	const seeds, share = 200, 0.2
	hits := 0
	for seed := range uint64(seeds) {
		got := testkit.Must(Estimate(ctx, oneIn{nil, 20, 100 * time.Microsecond}, Options{Error: share, Seed: seed}))
		hits += ints.Indicator(covers(got.Total, quantity.Int(1)))
		lo, hi := got.Total.Div(quantity.Rat(got.Total.Value())).Bounds()
		if lo < 1-share || hi > 1+share || got.Ground != sample.ByExactness {
			t.Fatalf("got %s, on the ground %q", got.Total, got.Ground)
		}
	}
	if hits < 182 || hits > 198 {
		t.Errorf("%d of %d intervals cover the truth, which is far from 95%%", hits, seeds)
	}
}

func TestALongEstimateIsForetoldAndAnEndlessOneRefused(t *testing.T) {
	var told []chain.Budget
	opts := Options{Forecast: func(cost chain.Budget) { told = append(told, cost) }}
	testkit.Must(Estimate(ctx, oneIn{nil, 20, time.Millisecond}, opts)) // some 1,700 successes take 34 s
	if len(told) == 0 || told[len(told)-1] < 12*time.Second || told[len(told)-1] > time.Minute {
		t.Errorf("the forecasts were %v", told)
	}
	if _, err := Estimate(ctx, oneIn{nil, 1 << 40, time.Millisecond}, Options{}); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestEstimatesOnEachGroundAreRight(t *testing.T) {
	for i, test := range []struct {
		chain chain.Chain
		want  sample.Ground
	}{
		{testkit.Must(spin.NewIsing(fixtures.Torus(5, 5), big.NewRat(5, 2))), sample.ByTheorem},
		{testkit.Must(spin.NewIsing(fixtures.Grid(4, 5), big.NewRat(1, 9))), sample.ByTheorem},
		// Its last stages are past the uniqueness threshold, and rest on exact draws.
		{testkit.Must(hardcore.InsertDelete(fixtures.Grid(5, 5), big.NewRat(3, 1))), sample.ByTheorem},
		{testkit.Must(spin.NewColouring(ctx, fixtures.Star(12), 3)), sample.ByTheorem},
	} {
		got := testkit.Must(Estimate(ctx, test.chain, Options{Error: 0.03, Seed: 1}))
		truth := testkit.Must(Exact(ctx, test.chain, Options{})).Total
		off := truth.Div(quantity.Rat(got.Total.Value())).Float64()
		if math.Abs(off-1) > 0.05 || got.Ground != test.want {
			t.Errorf("chain %d: %s on the ground %q, want %s", i, got.Total, got.Ground, truth)
		}
	}
}

func TestTheForecastIsNearTheWork(t *testing.T) {
	e := estimatorOf(telescopeOf(testkit.Must(hardcore.JerrumSinclair(fixtures.Grid(12, 12), one))), 1)
	e.Error = 0.03
	foreseen := testkit.Must(e.forecast(ctx, 12, aim*math.Log1p(e.Error)/2))
	if taken := float64(testkit.Must(e.run(ctx, 12)).Steps); taken < foreseen || taken > 5*foreseen {
		t.Errorf("%.3g steps were foreseen, and %.3g taken", foreseen, taken)
	}
}
