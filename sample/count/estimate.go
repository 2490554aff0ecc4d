package count

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
)

const (
	maxSteps = 1e10    // simple steps of an estimate, for each unit of effort
	maxCells = 1 << 27 // of all the runs together
	// maxGrowth bounds a round by those before it, since the variance is not yet well known.
	maxGrowth = 4
	// maxBlindLooks is the most at the first stage, for each unit of effort, while a ratio is still missing.
	maxBlindLooks = 1 << 11
	// aim is the share of the goal at which the width is aimed, so that no lucky round decides when to stop.
	aim = 0.85
	// stageBudget is the most, for each unit of effort, that an exact draw at one stage may cost.
	stageBudget = 200 * time.Millisecond
)

// longEstimate is the least work of which [Options].Forecast is told.
const longEstimate = 5 * time.Second

var errNoEstimate = work.Limitf("only matchings of every size, independent sets, colourings, ferromagnets " +
	"and dense permanents have an estimate")

// Estimate returns the total weight with a 95% interval whose ends are within opts.Error of it.
// It uses independent trials if the chain is a [chain.Rejector], and otherwise a product of ratios
// (Matthews 2008, §2.1).
//
// Every stage of a product must rest on a [sample.Ground]: a theorem of rapid mixing, or else exact
// draws from which its runs set out. The last stage must also pass the diagnostics of package
// sample, which give the steps in which a run forgets its start. Every stage then has independent
// runs, which must agree. The variance is taken from the differences between whole runs, so it
// allows for any correlation within one. Rounds of readings follow, most where the variance is,
// until the interval is narrow enough.
//
// If ctx has a deadline, the work is bounded by that and not by opts.Effort, and the
// interval of the last whole round is returned.
func Estimate(ctx context.Context, c chain.Chain, opts Options) (Result, error) {
	opts, err := opts.settled()
	if err != nil {
		return Result{}, err
	}
	e := &estimator{Options: opts}
	if rejector, ok := chain.As[chain.Rejector](c); ok {
		rejection, err := rejector.Rejection(ctx)
		if err != nil {
			return Result{}, unvouched(err)
		}
		if rejection != nil {
			return e.byRejection(ctx, rejection)
		}
	}
	if telescoper, ok := chain.As[chain.Telescoper](c); ok {
		e.telescope, err = telescoper.Telescope(ctx)
	}
	switch {
	case err != nil:
		return Result{}, unvouched(err)
	case e.telescope == nil:
		return Result{}, errNoEstimate
	case len(e.telescope.Stages) == 0:
		return Exact(ctx, c, opts)
	}
	if err := e.afford(ctx, 0); err != nil {
		return Result{}, err
	}
	e.makeStages()
	if err := e.findGrounds(ctx); err != nil {
		return Result{}, unvouched(err)
	}
	// The ground is settled, and only the steps are wanted.
	last := e.stages[len(e.stages)-1].Chain
	sampler, err := sample.New(ctx, last, sample.Options{
		Method: sample.Chain, Seed: opts.Seed, MaxStates: opts.MaxStates, Effort: opts.Effort, Unproved: true,
	})
	if err != nil {
		return Result{}, unvouched(err)
	}
	return e.run(ctx, float64(sampler.Steps)/float64(sites(last)))
}

func (e *estimator) makeStages() {
	seeds := rand.New(rand.NewPCG(e.Seed, 0x636f756e74))
	for _, s := range e.telescope.Stages {
		e.stages = append(e.stages, &stage{Stage: s, seed: [2]uint64{seeds.Uint64(), seeds.Uint64()}})
	}
}

// findGrounds finds the least sure of the stages' grounds. It begins with the last
// stage, which is the likeliest to have none.
func (e *estimator) findGrounds(ctx context.Context) error {
	firmest := []sample.Ground{sample.ByExactness, sample.ByTheorem, sample.ByDiagnostics, sample.Unproved}
	e.warrant = exactly
	for _, s := range slices.Backward(e.stages) {
		warrant, err := s.findGround(ctx, chain.Budget(e.Effort)*stageBudget)
		if err != nil {
			return err
		}
		if slices.Index(firmest, warrant.Ground) > slices.Index(firmest, e.warrant.Ground) {
			e.warrant = warrant
		}
		if warrant.Ground == sample.Unproved {
			break // the other stages can make it no worse, and no better
		}
	}
	if e.Unproved {
		return nil
	}
	return e.warrant.Refusal()
}

func unvouched(err error) error {
	if !errors.Is(err, work.ErrLimit) {
		return err
	}
	return fmt.Errorf("there is no estimate: %w", err)
}

type estimator struct {
	Options
	telescope *chain.Telescope
	stages    []*stage
	warrant   sample.Warrant
	foretold  float64 // the steps of the last forecast
}

// firstRound returns the simple steps in which the stages are tried, if a run needs so many sweeps
// of the sites to forget its start.
func (e *estimator) firstRound(sweeps float64) (steps float64) {
	for _, s := range e.telescope.Stages {
		steps += runs * (sweeps + max(sweeps, trialLooks)) * float64(sites(s.Chain)) * stepCost(s.Chain)
	}
	return steps
}

// afford refuses an estimate whose first round is already too much.
func (e *estimator) afford(ctx context.Context, sweeps float64) error {
	cells := 0
	for _, s := range e.telescope.Stages {
		cells += runs * max(sites(s.Chain), chain.HintsOf(s.Chain).Entries)
	}
	if cells > maxCells {
		return work.Limitf("the instance is too large to estimate: its runs would hold %d sites, and the limit is %d",
			cells, maxCells)
	}
	return e.limit(ctx, e.firstRound(sweeps), work.Effort)
}

// limit refuses an estimate that is forecast to take too many simple steps.
func (e *estimator) limit(ctx context.Context, steps float64, resource work.Resource) error {
	limit := maxSteps * float64(e.Effort)
	if _, timed := ctx.Deadline(); timed || steps <= limit {
		return nil
	}
	// The steps are rounded up to two digits, so that they never read as the limit does.
	unit := math.Pow(10, math.Floor(math.Log10(min(steps, math.MaxFloat64)))-1)
	return work.Exceeded(resource, limit, "the estimate would take some %.2g steps, and the limit is %g",
		math.Ceil(steps/unit)*unit, limit)
}

// allow is limit for the steps that the error calls for, which it foretells.
func (e *estimator) allow(ctx context.Context, steps float64) error {
	if err := e.limit(ctx, steps, work.Accuracy); err != nil {
		return err
	}
	e.foretell(steps)
	return nil
}

// foretell tells of an estimate that will be long.
func (e *estimator) foretell(steps float64) {
	cost := chain.Budget(min(steps*float64(sample.StepTime), math.MaxInt64/2))
	if e.Forecast != nil && cost >= longEstimate && steps > 2*e.foretold {
		e.foretold = steps
		e.Forecast(cost)
	}
}

// run estimates, given the sweeps in which a run forgets its start.
func (e *estimator) run(ctx context.Context, sweeps float64) (Result, error) {
	if err := e.afford(ctx, sweeps); err != nil {
		return Result{}, err
	}
	// The longer side of the interval is the upper, and a little is left for its rounding.
	goal := math.Log1p(e.Error) * 0.999
	steps, err := e.forecast(ctx, sweeps, aim*goal/2)
	if err != nil {
		return Result{}, err
	}
	if err := e.allow(ctx, max(steps, e.firstRound(sweeps))); err != nil {
		return Result{}, err
	}
	err = work.Each(ctx, len(e.stages), func(_, i int) error {
		work.Report(ctx, "trying the stages", i, len(e.stages))
		return e.stages[i].try(ctx, sweeps, e.Effort)
	})
	var result Result
	for err == nil {
		f := fitRatios(e.telescope, e.stages)
		if f.sound {
			result = e.result(f)
		}
		if f.sound && f.halfWidth() <= goal {
			return result, nil
		}
		if result.Total.IsNull() && e.stages[0].looks > maxBlindLooks*e.Effort {
			return Result{}, work.Limitf("there is no estimate: " +
				"the runs hardly ever reach some of the states that its ratios need")
		}
		var looks []int
		if looks, err = e.allot(ctx, f, goal); err != nil {
			return Result{}, err
		}
		err = work.Each(ctx, runs*len(e.stages), func(_, task int) error {
			work.Report(ctx, "estimating", task, runs*len(e.stages))
			s := e.stages[task/runs]
			return s.read(ctx, task%runs, looks[task/runs]-s.looks, nil)
		})
		for i, s := range e.stages {
			s.looks = looks[i]
		}
	}
	if result.Total.IsNull() || ctx.Err() == nil {
		return Result{}, err
	}
	result.Ended = ctx.Err()
	return result, nil
}

// allot returns the looks that a run of each stage should have had after the next round.
// For a given variance the cost is least if they go as the stage's deviation over the root
// of its cost.
func (e *estimator) allot(ctx context.Context, f fit, goal float64) ([]int, error) {
	deviation, scale := aim*goal/f.quantile, 0.0
	for i, s := range e.stages {
		scale += math.Sqrt(f.variances[i]*float64(s.looks)*s.cost()) / (deviation * deviation)
	}
	looks := make([]int, len(e.stages))
	steps := 0.0
	for i, s := range e.stages {
		wanted := scale * math.Sqrt(f.variances[i]*float64(s.looks)/s.cost())
		if i == len(e.stages)-1 {
			wanted = max(wanted, 20*unseen/runs/goal)
		}
		if !f.sound {
			wanted = 2 * float64(s.looks)
		}
		// A stage that has shown no variance so far is not trusted to have none.
		wanted = max(wanted, 1.05*float64(s.looks))
		steps += runs * wanted * s.cost()
		looks[i] = int(math.Ceil(min(wanted, maxGrowth*float64(s.looks))))
	}
	return looks, e.allow(ctx, steps)
}

func (e *estimator) result(f fit) Result {
	half := f.halfWidth()
	r := Result{
		Total:   quantity.Around(quantity.Estimated, f.log, f.log-half, f.log+half).Exp(),
		Warrant: e.warrant,
		How:     "estimated as a product of ratios " + e.telescope.How, Stages: len(e.stages),
	}
	drawn := 0
	for _, s := range e.stages {
		for _, run := range s.runs {
			r.Steps += run.Steps
		}
		if s.source != nil {
			drawn++
		}
	}
	if drawn > 0 && r.Ground == sample.ByTheorem {
		r.Reason += fmt.Sprintf("; exact draws serve the %s beyond it", phrase.Count(drawn, "stage"))
	}
	return r
}
