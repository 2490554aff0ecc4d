package count

import (
	"context"
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/chain/spin"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

func covers(estimate, truth quantity.Quantity) bool {
	return estimate.Lower().Cmp(truth.Lower()) <= 0 && truth.Upper().Cmp(estimate.Upper()) <= 0
}

func telescopeOf(c chain.Chain) *chain.Telescope {
	return testkit.Must(c.(chain.Telescoper).Telescope(ctx))
}

func estimatorOf(telescope *chain.Telescope, seed uint64) *estimator {
	e := &estimator{Options: Options{Error: 0.1, Seed: seed, Effort: 1}, telescope: telescope}
	e.makeStages()
	return e
}

// coverage returns how many of the seeds give an interval with the truth. It skips the
// diagnostics of the last stage, which would take most of the time.
func coverage(telescope *chain.Telescope, truth quantity.Quantity, seeds int) (hits int) {
	for seed := range seeds {
		e := estimatorOf(telescope, uint64(seed))
		hits += ints.Indicator(covers(testkit.Must(e.run(ctx, 12)).Total, truth))
	}
	return hits
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const seeds = 100
	all := 0
	for _, c := range []chain.Chain{
		testkit.Must(hardcore.JerrumSinclair(fixtures.Grid(5, 5), big.NewRat(2, 1))),
		testkit.Must(hardcore.InsertDelete(fixtures.Grid(6, 6), one)),
		testkit.Must(spin.NewColouring(ctx, fixtures.Triangular(4, 5), 8)),
	} {
		telescope, truth := telescopeOf(c), testkit.Must(Exact(ctx, c, Options{})).Total
		hits := coverage(telescope, truth, seeds)
		if all += hits; hits < 88 {
			t.Errorf("%T: %d of %d intervals cover the truth", c, hits, seeds)
		}
		// A bias of twice the error must show.
		if telescope.LogFirst += 0.2; coverage(telescope, truth, 5) > 1 {
			t.Errorf("%T: intervals that are biased cover the truth", c)
		}
	}
	if all < 275 || all > 298 {
		t.Errorf("%d of %d intervals cover the truth, which is far from 95%%", all, 3*seeds)
	}
}

func TestEstimatesReachTheirError(t *testing.T) {
	tiny, _ := new(big.Rat).SetString("1e-400")
	for i, c := range []chain.Chain{
		testkit.Must(hardcore.JerrumSinclair(fixtures.Complete(12), one)),
		testkit.Must(hardcore.JerrumSinclair(fixtures.Path(2), one)),
		testkit.Must(hardcore.JerrumSinclair(fixtures.Petersen(), big.NewRat(50, 1))),
		testkit.Must(hardcore.InsertDelete(fixtures.Cycle(7), tiny)),
		testkit.Must(hardcore.InsertDelete(fixtures.Empty(9), one)),
		testkit.Must(spin.NewColouring(ctx, fixtures.Star(12), 3)),
		testkit.Must(spin.NewColouring(ctx, fixtures.Complete(8), 12)),
		testkit.Must(spin.NewColouring(ctx, fixtures.Cycle(200), 100)), // past the range of a float
	} {
		const share = 0.02
		got, truth := testkit.Must(Estimate(ctx, c, Options{Error: share, Seed: 1})).Total, testkit.Must(Exact(ctx, c, Options{})).Total
		value := quantity.Rat(got.Value())
		lo, hi := got.Div(value).Bounds()
		if off := truth.Div(value).Float64(); got.Status() != quantity.Estimated || lo < 1-share || hi > 1+share || math.Abs(off-1) > 2*(hi-1) {
			t.Errorf("chain %d: %s, want %s", i, got, truth)
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	c := testkit.Must(hardcore.JerrumSinclair(fixtures.Grid(3, 3), one))
	run := func(threads int, seed uint64) *big.Rat {
		return testkit.Must(Estimate(chain.WithThreads(ctx, threads), c, Options{Error: 0.01, Seed: seed})).Total.Upper()
	}
	if run(1, 1).Cmp(run(3, 1)) != 0 || run(1, 1).Cmp(run(1, 2)) == 0 {
		t.Error("an estimate must depend on its seed, and not on the threads")
	}
}

func TestEstimatesThatCannotBeVouchedForAreRefused(t *testing.T) {
	for want, c := range map[string]chain.Chain{
		"too slowly":      testkit.Must(hardcore.InsertDelete(fixtures.Bipartite(100, 100), one)),
		"may not connect": testkit.Must(spin.NewColouring(ctx, fixtures.Torus(20, 20), 4)),
		"only matchings":  testkit.Must(hardcore.Broder(fixtures.Grid(4, 4))),
		"steps":           testkit.Must(hardcore.JerrumSinclair(fixtures.Grid(2, 3), one)),
	} {
		if _, err := Estimate(ctx, c, Options{Error: 1e-9, Unproved: true}); !errors.Is(err, chain.ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want a refusal with %q", err, want)
		}
	}
	// Each stage has its own check, which sees phases of different sizes.
	e := estimatorOf(telescopeOf(testkit.Must(hardcore.InsertDelete(fixtures.Bipartite(30, 60), one))), 0)
	if _, err := e.run(ctx, 8); !errors.Is(err, chain.ErrLimit) || !strings.Contains(err.Error(), "disagree") {
		t.Errorf("%v, want the runs of a stage to disagree", err)
	}
}

func TestAMissingRatioIsRefused(t *testing.T) {
	telescope := telescopeOf(testkit.Must(hardcore.JerrumSinclair(fixtures.Path(20), one)))
	telescope.Stages = telescope.Stages[len(telescope.Stages)-1:]
	read := telescope.Stages[0].Read
	telescope.Stages[0].Read = func(w chain.Walker) (int, float64) {
		size, value := read(w)
		return size + 1, value // nothing is read at 0
	}
	e := estimatorOf(telescope, 0)
	if _, err := e.run(ctx, 8); !errors.Is(err, chain.ErrLimit) || !strings.Contains(err.Error(), "hardly ever") {
		t.Errorf("%v, want a refusal", err)
	}
}

func TestAStoppedEstimateKeepsItsInterval(t *testing.T) {
	stoppable, stop := context.WithCancel(ctx)
	defer stop()
	c := testkit.Must(hardcore.JerrumSinclair(fixtures.Grid(3, 3), one))
	result, err := Estimate(chain.WithProgress(stoppable, func(stage string, _, _ int) {
		if stage == "estimating" {
			stop()
		}
	}), c, Options{Error: 0.001})
	if lo, hi := result.Total.Bounds(); err != nil || result.Ended == nil || lo > 131 || hi < 131 {
		t.Errorf("%+v, %v; want an interval round 131, and the reason that it ended", result, err)
	}
}

func BenchmarkEstimate(b *testing.B) {
	c := testkit.Must(hardcore.JerrumSinclair(fixtures.Grid(30, 30), one))
	for b.Loop() {
		testkit.Must(Estimate(ctx, c, Options{}))
	}
}
