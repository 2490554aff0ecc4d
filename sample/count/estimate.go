package count

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/oddwalk/oddwalk/chain"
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
)

var errNoEstimate = work.Limitf("only matchings of every size, independent sets and colourings have an estimate")

// Estimate returns the total weight as a product of ratios, with a 95% interval whose ends
// are within opts.Error of it (Matthews 2008, §2.1).
//
// The last stage must first pass the diagnostics of package sample, which also give the
// steps in which a run forgets its start. Every stage then has independent runs from
// distant starts, which must agree. The variance is taken from the differences between
// whole runs, so it allows for any correlation within one. Rounds of readings follow, most
// where the variance is, until the interval is narrow enough.
//
// If ctx has a deadline, the work is bounded by that and not by opts.Effort, and the
// interval of the last whole round is returned.
func Estimate(ctx context.Context, c chain.Chain, opts Options) (Result, error) {
	opts, err := opts.settled()
	if err != nil {
		return Result{}, err
	}
	e := &estimator{Options: opts}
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
	last := e.telescope.Stages[len(e.telescope.Stages)-1].Chain
	sampler, err := sample.New(ctx, last, sample.Options{Method: sample.Chain, Seed: opts.Seed, MaxStates: opts.MaxStates, Effort: opts.Effort})
	if err != nil {
		return Result{}, unvouched(err)
	}
	return e.run(ctx, float64(sampler.Steps)/float64(sites(last)))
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
}

// afford refuses an estimate whose first round is already too much, if a run needs so many
// sweeps of the sites to forget its start.
func (e *estimator) afford(ctx context.Context, sweeps float64) error {
	cells, steps := 0, 0.0
	for _, s := range e.telescope.Stages {
		cells += runs * sites(s.Chain)
		steps += runs * (sweeps + trialLooks) * float64(sites(s.Chain)) * stepCost(s.Chain)
	}
	if cells > maxCells {
		return work.Limitf("the instance is too large to estimate: its runs would hold %d sites, and the limit is %d", cells, maxCells)
	}
	return e.allow(ctx, steps, work.Effort)
}

func (e *estimator) allow(ctx context.Context, steps float64, resource work.Resource) error {
	if _, timed := ctx.Deadline(); timed || steps <= maxSteps*float64(e.Effort) {
		return nil
	}
	limit := maxSteps * float64(e.Effort)
	return work.Exceeded(resource, limit, "the estimate would take some %.1g steps, and the limit is %.3g", steps, limit)
}

// run estimates, given the sweeps in which a run forgets its start.
func (e *estimator) run(ctx context.Context, sweeps float64) (Result, error) {
	if err := e.afford(ctx, sweeps); err != nil {
		return Result{}, err
	}
	seeds := rand.New(rand.NewPCG(e.Seed, 0x636f756e74))
	for _, s := range e.telescope.Stages {
		e.stages = append(e.stages, &stage{Stage: s, seed: [2]uint64{seeds.Uint64(), seeds.Uint64()}})
	}
	err := work.Each(ctx, len(e.stages), func(_, i int) error {
		work.Report(ctx, "trying the stages", i, len(e.stages))
		return e.stages[i].try(ctx, sweeps, e.Effort)
	})
	var result Result
	// The longer side of the interval is the upper, and a little is left for its rounding.
	goal := math.Log1p(e.Error) * 0.999
	for err == nil {
		f := fitRatios(e.telescope, e.stages)
		if f.sound {
			result = e.result(f)
		}
		if f.sound && f.halfWidth() <= goal {
			return result, nil
		}
		if result.Total.IsNull() && e.stages[0].looks > maxBlindLooks*e.Effort {
			return Result{}, work.Limitf("there is no estimate: the runs hardly ever reach some of the states that its ratios need")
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
// of its cost. It aims a little past the goal, so that no lucky round decides when to stop.
func (e *estimator) allot(ctx context.Context, f fit, goal float64) ([]int, error) {
	deviation, scale := 0.85*goal/f.quantile, 0.0
	for i, s := range e.stages {
		scale += math.Sqrt(f.variances[i]*float64(s.looks)*s.cost()) / (deviation * deviation)
	}
	looks, steps := make([]int, len(e.stages)), 0.0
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
	return looks, e.allow(ctx, steps, work.Accuracy)
}

func (e *estimator) result(f fit) Result {
	half := f.halfWidth()
	r := Result{
		Total: quantity.Around(quantity.Estimated, f.log, f.log-half, f.log+half).Exp(),
		How:   "estimated as a product of ratios " + e.telescope.How, Stages: len(e.stages),
	}
	for _, s := range e.stages {
		for _, run := range s.runs {
			r.Steps += run.Steps
		}
	}
	return r
}
