package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/sample/nulltest"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// The options of both tests.
var (
	alternativeOption = newOption("alternative", "two-sided|less|greater",
		"the values of the statistic that count as extreme", oneOf(nulltest.Alternatives()...))
	testMethodOption = newOption("method", "auto|exact|chain",
		"list every state, or run the chain; auto takes the best way that there is",
		oneOf("auto", "exact", "chain")).or("auto")
	testSamplesOption = newOption("samples", "N",
		"draw N states if they cannot be listed (default: 9999, and fewer for large data)",
		whole(1, nulltest.MaxSamples))
	testStepsOption = newOption("steps", "T",
		"run the chain, with T steps between samples (default: from trial runs)", whole(1, 1<<36))
)

var (
	nullStatisticOption = newOption("statistic", "S",
		"what to compare: "+strings.Join(nulltest.Statistics(), ", "), anyText)
	nullAlternativeOption = alternativeOption.or("greater")
)

var nulltestCommand = command{
	name:    "nulltest",
	summary: "a test of a table or graph against others with its sums or degrees",
	description: "Compares the statistic of the given --table or --graph with its law under the chain's\n" +
		"stationary law. The p-value is exact if the states can be listed. Otherwise it is sampled,\n" +
		"and valid however slowly the chain mixes. Fisher's exact test is\n" +
		"`nulltest hypergeometric --statistic probability`: a less likely table counts as greater.",
	onChain: true,
	only:    nullModels,
	options: []flag{
		nullStatisticOption, nullAlternativeOption, testMethodOption, testSamplesOption, testStepsOption, seedOption,
		jsonOption, outputOption, plotOption, threadsOption, listedOption, deadlineOption,
	},
	run: runNulltest,
}

// nullModels returns the chains that are null models, each with the example of a test.
func nullModels() (kinds []catalog.Kind) {
	for _, kind := range catalog.Kinds() {
		if kind.TestExample != "" {
			kind.Example = kind.TestExample
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func runNulltest(c *call) error {
	opts, err := c.testOptions(nullAlternativeOption)
	if err != nil {
		return err
	}
	a, err := c.analysis()
	if err != nil {
		return err
	}
	r, err := a.NullTestReport(c.ctx, nulltest.Statistic(nullStatisticOption.get(c)), opts)
	switch {
	case errors.Is(err, nulltest.ErrNotObserved):
		return fmt.Errorf("%w, as in `%s`", err, c.command.exampleOn(c.kind))
	case errors.Is(err, nulltest.ErrNoStatistic):
		return fmt.Errorf("--%s: %w", nullStatisticOption.Name, err)
	case err != nil:
		return orSampled(err)
	}

	s := sheetOf(r)
	s.line("null law: " + r.NullLaw)
	s.row(r.Result.Label, r.Observed)
	s.row("null mean", r.NullMean)
	s.row("p-value, "+r.Result.Tail, r.PValue)
	if r.Method != nulltest.Constant {
		s.nullSource("", r.Significance, phrase.Count(r.States, r.Result.Noun))
	}
	return c.printAndPlot(s, func(context.Context) (figure.Figure, error) { return report.NullModel(r.Result), nil })
}

// testOptions reads the options of both tests.
func (c *call) testOptions(alternative option[string]) (nulltest.Options, error) {
	opts := nulltest.Options{
		Alternative: nulltest.Alternative(slices.Index(nulltest.Alternatives(), alternative.get(c))),
		Method:      sampleMethods[testMethodOption.get(c)],
		Samples:     testSamplesOption.get(c),
		Steps:       testStepsOption.get(c),
		Seed:        c.seed(),
		MaxStates:   listedOption.get(c),
	}
	if opts.Method == sample.Exact && (testSamplesOption.given(c) || seedOption.given(c)) {
		return opts, errors.New("--samples and --seed are for a sampled p-value, not for --method exact")
	}
	return opts, nil
}

// orSampled gives a test's own remedy for a listing that was refused.
func orSampled(err error) error {
	limit, ok := errors.AsType[*work.LimitError](err)
	switch {
	case ok && limit.Resource == work.States:
		return work.Limitf("%v; raise --max-states, or let them be sampled", err)
	case ok && limit.Resource == work.Listing:
		return work.Limitf("%v; let them be sampled", err)
	}
	return err
}

// nullSource says where a null law came from, after some opening words. Listed counts the states of a listing.
func (s *sheet) nullSource(opening string, test workbench.Significance, listed string) {
	if test.NullSamples == nil {
		s.line(opening + "from a listing of " + listed)
		return
	}
	how := "drawn exactly and independently"
	if test.NullRun != nil {
		how = "by Besag and Clifford's method"
	}
	s.line(fmt.Sprintf("%sfrom %s %s, with seed %d", opening, phrase.Count(test.Samples, "sample"), how, test.Seed))
	if run := test.NullRun; run != nil {
		s.line(fmt.Sprintf(
			"the chain took %s between samples and moved in %.3g%% of them; the samples are worth %d independent ones",
			phrase.Count(run.Steps, "step"), 100*run.Acceptance, run.EffectiveSamples))
	}
}
