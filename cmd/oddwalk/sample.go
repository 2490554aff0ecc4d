package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

const mostSamples = 1 << 53

var (
	samplesOption      = newOption("samples", "N", "draw N states", whole(1, mostSamples)).or("1")
	sampleMethodOption = newOption("method", "auto|exact|chain", "draw exactly, or run the chain; auto is exact where it can be", oneOf("auto", "exact", "chain")).or("auto")
	sampleStepsOption  = newOption("steps", "T", "take just T steps of just this chain before each sample, with no promise of their law", whole(1, mostSamples))
	restartOption      = newOption("restart", "K", "with --steps, go back to the start after every K samples (default: one run)", whole(1, mostSamples))
	sampleFromOption   = newOption("from", "STATE", "run the chain, with STATE as its first start", anyText)
	sampleEffortOption = newOption("effort", "N", "work N times as hard before refusing a slow chain", whole(1, 1<<16)).or("1")
)

var sampleCommand = command{
	name:    "sample",
	summary: "random states with the stationary law, one a line",
	description: "Draws exactly where it can. Otherwise it runs the chain, for steps that come from its mixing time,\n" +
		"from a proved bound or from diagnostics, and exits with code 3 if it cannot vouch for the samples.\n" +
		"A seed gives the same output on any number of threads.",
	example: "--samples 5 --seed 1",
	onChain: true,
	options: append([]flag{
		samplesOption, sampleMethodOption, sampleStepsOption, restartOption, sampleFromOption, seedOption, sampleEffortOption, sampleFormatOption,
		newSwitch(jsonOption.Name, "write JSON Lines"), sampleOutputOption, plotOption, threadsOption,
		newOption(maxStatesOption.Name, "N", "list at most N states", maxStatesOption.parse).or(maxStatesOption.Default),
		newOption(timeLimitOption.Name, "TIME", "stop after TIME, such as 500ms or 2m, keeping the samples so far; 0 for no limit", duration).or("0"),
	}, partOptions...),
	run: func(c *call) error {
		if plotOption.given(c) && (inSampleParts(c) || samplesOption.get(c) < sample.MinTraced) {
			return fmt.Errorf("--plot needs --samples %d or more, in one run", sample.MinTraced)
		}
		if inSampleParts(c) {
			return runSampleParts(c)
		}
		in, err := c.instance()
		if err != nil {
			return err
		}
		span := sample.Span{End: samplesOption.get(c)}
		out, err := newSampleWriter(c, in.Chain.Space(), span.Len())
		if err != nil {
			return err
		}
		ctx, cancel := c.limited()
		defer cancel()
		s, opts, err := newSampler(ctx, c, in)
		if err != nil {
			return err
		}
		summary, err := out.write(ctx, s, span)
		if err != nil {
			return err
		}
		tellSummary(c, s.Plan, summary, opts.Seed)
		if plotOption.given(c) {
			if err := c.plot(report.Samples(in, summary)); err != nil {
				return err
			}
		}
		if summary.Samples < span.Len() {
			return work.Limitf("the time limit came after %d of the %d samples; raise --time-limit", summary.Samples, span.Len())
		}
		return nil
	},
}

// newSampler plans the sampling that the command line asks for, and tells its notes.
func newSampler(ctx context.Context, c *call, in *catalog.Instance) (*sample.Sampler, sample.Options, error) {
	opts := sample.Options{
		Method: map[string]sample.Method{"exact": sample.Exact, "chain": sample.Chain}[sampleMethodOption.get(c)],
		Seed:   seedOption.get(c), Steps: sampleStepsOption.get(c), Restart: restartOption.get(c),
		MaxStates: maxStatesOption.get(c), Effort: sampleEffortOption.get(c),
	}
	switch {
	case opts.Method == sample.Exact && (opts.Steps > 0 || sampleFromOption.given(c)):
		return nil, opts, errors.New("--steps and --from run the chain, so they do not go with --method exact")
	case opts.Restart > 0 && opts.Steps == 0:
		return nil, opts, errors.New("--restart needs --steps")
	case opts.Steps > 0 && sampleEffortOption.given(c):
		return nil, opts, errors.New("--effort is for choosing the steps, so it does not go with --steps")
	}
	if sampleFromOption.given(c) {
		from, err := in.Chain.Space().Parse(sampleFromOption.get(c))
		if err != nil {
			return nil, opts, fmt.Errorf("--from: %w", err)
		}
		opts.From = &from
	}
	for _, note := range in.Notes {
		c.tell("note: " + note)
	}
	if !seedOption.given(c) {
		// It is told first, so that a run which is cut short or refused can be repeated.
		opts.Seed = c.seed()
		c.tell(fmt.Sprintf("seed: %d", opts.Seed))
	}
	s, err := sample.New(ctx, in.Chain, opts)
	if errors.Is(err, sample.ErrSlow) {
		err = fmt.Errorf("%w; a higher --effort tries for longer, and --steps runs it regardless", err)
	}
	if err != nil {
		return nil, opts, err
	}
	for _, note := range s.Notes {
		c.tell("note: " + note)
	}
	return s, opts, nil
}

// headline says how the samples were made.
func headline(plan sample.Plan, samples int, seed uint64) string {
	head := fmt.Sprintf("%s with seed %d", phrase.Count(samples, "sample"), seed)
	if plan.Basis == sample.Drawn {
		return fmt.Sprintf("%s: exact and independent draws %s", head, plan.How)
	}
	return fmt.Sprintf("%s: the chain, %s apart, %s", head, phrase.Count(plan.Steps, "step"), plan.How)
}

func tellSummary(c *call, plan sample.Plan, summary sample.Summary, seed uint64) {
	if c.tell(headline(plan, summary.Samples, seed)); plan.Basis == sample.Drawn {
		return
	}
	if t := plan.Trial; t != nil {
		c.tell(fmt.Sprintf("diagnostics: %d looks, %s apart; effective sample size %.0f, R-hat %.3f", t.Runs*t.Looks, phrase.Count(t.Spacing, "step"), t.ESS, t.RHat))
	}
	judged := "effective sample size and R-hat need 16 samples that vary"
	if a, ok := summary.Agreement(); ok {
		judged = fmt.Sprintf("effective sample size %.0f, R-hat %.3f", a.ESS, a.RHat)
	}
	c.tell(fmt.Sprintf("%s, %s, acceptance %.4g; %s", phrase.Count(summary.Steps, "step"), phrase.Count(summary.Moves, "move"), summary.Acceptance(), judged))
}
