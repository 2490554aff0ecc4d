package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

const mostSamples = 1 << 53

var (
	samplesOption      = newOption("samples", "N", "draw N states", whole(1, mostSamples)).or("1")
	sampleMethodOption = newOption("method", "auto|exact|chain",
		"draw exactly, or run the chain; auto is exact where it can be", oneOf("auto", "exact", "chain")).or("auto")
	sampleStepsOption = newOption("steps", "T",
		"take just T steps of just this chain before each sample, with no promise of their law", whole(1, mostSamples))
	restartOption = newOption("restart", "K",
		"with --steps, go back to the start after every K samples (default: one run)", whole(1, mostSamples))
	sampleFromOption   = newOption("from", "STATE", "run the chain, with STATE as its first start", anyText)
	sampleEffortOption = newOption("effort", "N",
		"work N times as hard before refusing a slow chain", whole(1, 1<<16)).or("1")
	sampleTimeOption = newOption(timeLimitOption.Name, "TIME",
		"stop after TIME, such as 500ms or 2m, keeping the samples so far; 0 for no limit", duration).or("0")
)

var sampleCommand = command{
	name:    "sample",
	summary: "random states with the stationary law, one a line",
	description: `Draws exactly where it can. Otherwise it runs the chain, for steps that are proved
to be enough, or that diagnostics choose where a theorem or experience rules out a slow phase.
It exits with code 3 if it cannot vouch for the samples.
A seed gives the same output on any number of threads. With --output, the same command resumes
a run that was stopped.`,
	example: "--samples 5 --seed 1",
	onChain: true,
	options: append([]flag{
		samplesOption, sampleMethodOption, sampleStepsOption, restartOption, sampleFromOption, seedOption,
		unprovedOption, sampleEffortOption, sampleFormatOption, newSwitch(jsonOption.Name, "write JSON Lines"),
		sampleOutputOption, plotOption, threadsOption,
		listedOption.or(maxStatesOption.Default), sampleTimeOption,
	}, partOptions...),
	run: runSample,
}

func runSample(c *call) error {
	if err := checkSampleOptions(c); err != nil {
		return err
	}
	spec, err := c.spec()
	if err != nil {
		return err
	}
	run := &sampleRun{call: c}
	if c.isInParts() {
		return run.runInParts(spec)
	}
	return run.runWhole(spec)
}

// checkSampleOptions refuses options that do not go together.
func checkSampleOptions(c *call) error {
	hasSteps := sampleStepsOption.given(c)
	switch {
	case plotOption.given(c) && (c.isInParts() || samplesOption.get(c) < sample.MinTraced):
		return fmt.Errorf("--plot needs --samples %d or more, in one run", sample.MinTraced)
	case sampleMethodOption.get(c) == "exact" && (hasSteps || sampleFromOption.given(c)):
		return errors.New("--steps and --from run the chain, so they do not go with --method exact")
	case restartOption.given(c) && !hasSteps:
		return errors.New("--restart needs --steps")
	case hasSteps && sampleEffortOption.given(c):
		return errors.New("--effort is for choosing the steps, so it does not go with --steps")
	case unprovedOption.get(c) && (hasSteps || sampleMethodOption.get(c) == "exact"):
		return errors.New("--unproved is for diagnostics, so it does not go with --steps or --method exact")
	case c.isInParts() && !seedOption.given(c):
		return errors.New("parts need a --seed, the same for all")
	case slurmOption.given(c) && sampleTimeOption.get(c) > 0:
		return errors.New("limit the time of jobs by --sbatch --time=…, not by --time-limit")
	}
	return c.checkPartOptions()
}

// sampleMethods has the values of --method.
var sampleMethods = map[string]sample.Method{"auto": sample.Auto, "exact": sample.Exact, "chain": sample.Chain}

// newSampler plans the sampling that the command line asks for, and tells its notes.
func newSampler(ctx context.Context, c *call, in *catalog.Instance, seed uint64) (*sample.Sampler, error) {
	opts := sample.Options{
		Method:    sampleMethods[sampleMethodOption.get(c)],
		Seed:      seed,
		Steps:     sampleStepsOption.get(c),
		Restart:   restartOption.get(c),
		MaxStates: maxStatesOption.get(c),
		Effort:    sampleEffortOption.get(c),
		Unproved:  unprovedOption.get(c),
	}
	if sampleFromOption.given(c) {
		from, err := in.Chain.Space().Parse(sampleFromOption.get(c))
		if err != nil {
			return nil, fmt.Errorf("--from: %w", err)
		}
		opts.From = &from
	}
	s, err := sample.New(ctx, in.Chain, opts)
	if errors.Is(err, sample.ErrSlow) {
		err = fmt.Errorf("%w; a higher --effort tries for longer, and --steps runs it regardless", err)
	}
	if err != nil {
		return nil, err
	}
	for _, note := range s.Notes {
		c.tell("note: " + note)
	}
	return s, nil
}

// restsOn words the ground of an answer.
func restsOn(w sample.Warrant) string { return "this rests on " + w.String() }

// headline says how the samples were made.
func headline(r *workbench.SampleReport) string {
	head := fmt.Sprintf("%s with seed %d", phrase.Count(r.Samples, "sample"), r.Seed)
	if r.Run == nil {
		return fmt.Sprintf("%s: exact and independent draws %s", head, r.How)
	}
	return fmt.Sprintf("%s: the chain, %s apart, %s; %s",
		head, phrase.Count(r.Run.StepsApart, "step"), r.How, restsOn(r.Warrant))
}

// tellSummary words a report on standard error. With --json, its last line is the report itself.
func tellSummary(c *call, r *workbench.SampleReport) error {
	c.tell(headline(r))
	if r.Run != nil {
		tellRun(c, r.Run, r.Samples)
	}
	if !jsonOption.get(c) {
		return nil
	}
	text, err := json.Marshal(r)
	if err == nil {
		c.tell(string(text))
	}
	return err
}

// tellRun says how well the chain moved.
func tellRun(c *call, run *workbench.SampleRun, samples int) {
	judged := func(a workbench.Agreement) string {
		return fmt.Sprintf("effective sample size %.0f, R-hat %.3f", a.ESS, a.RHat)
	}
	if t := run.Trial; t != nil {
		c.tell(fmt.Sprintf("diagnostics: %d looks, %s apart; %s",
			t.Runs*t.Looks, phrase.Count(t.Spacing, "step"), judged(t.Agreement)))
	}
	agreement := "effective sample size and R-hat need 16 samples that vary"
	if run.Agreement != nil {
		agreement = judged(*run.Agreement)
	}
	line := fmt.Sprintf("%s, %s, acceptance %.4g; %s",
		phrase.Count(run.Steps, "step"), phrase.Count(run.Moves, "move"), run.Acceptance, agreement)
	if run.Drawn < samples {
		line = fmt.Sprintf("in the %s since resuming: %s", phrase.Count(run.Drawn, "sample"), line)
	}
	c.tell(line)
}
