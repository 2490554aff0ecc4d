package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"os"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/sample/permtest"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

var (
	dataOption        = newOption("data", "FILE", "the observations, one a row: CSV, TSV or blank-separated; - for standard input", anyText)
	xColumnOption     = newOption("x", "COL", "the column of x, by its name or its number from 1", anyText)
	yColumnOption     = newOption("y", "COL", "the column of y, which the bounds limit", anyText)
	lowerOption       = newOption("lower", "COL", "the column of the least y that the row could have shown (default: none)", anyText)
	upperOption       = newOption("upper", "COL", "the column of the greatest y that the row could have shown (default: none)", anyText)
	statisticOption   = newOption("statistic", "kendall|spearman", "the rank correlation", oneOf("kendall", "spearman")).or("kendall")
	alternativeOption = newOption("alternative", "two-sided|less|greater", "the correlations that count as extreme", oneOf("two-sided", "less", "greater")).or("two-sided")
	testMethodOption  = newOption("method", "auto|exact|chain", "list every permutation, or run the chain; auto takes the best way that there is", oneOf("auto", "exact", "chain")).or("auto")
	testSamplesOption = newOption("samples", "N", "draw N permutations if they cannot be listed (default: 9999, and fewer past 2000 rows)", whole(1, permtest.MaxSamples))
	testStepsOption   = newOption("steps", "T", "run the chain, with T steps between samples (default: from trial runs)", whole(1, 1<<36))
	dataHeaderOption  = newOption("header", "yes|no", "whether the file's first row is a header, if that is in doubt", oneOf("yes", "no"))
	dataSheetOption   = newOption("sheet", "NAME", "the sheet of a workbook, if several hold data", anyText)
	dataDecimalOption = newOption("decimal", "point|comma", "the file's decimal mark, if that is in doubt", oneOf("point", "comma"))
)

var permtestCommand = command{
	name:    "permtest",
	summary: "a permutation test of independence for truncated data",
	description: "Tests whether x and y are independent, when each y could have been observed only\n" +
		"within its row's closed interval. The p-value is exact if the permutations can be listed.\n" +
		"Otherwise it is sampled, and valid however slowly the chain mixes.",
	example: "oddwalk permtest --data docs/examples/delays.csv --x age --y delay --lower earliest --upper latest",
	options: []flag{
		dataOption, xColumnOption, yColumnOption, lowerOption, upperOption, statisticOption, alternativeOption,
		testMethodOption, testSamplesOption, testStepsOption, seedOption, dataHeaderOption, dataDecimalOption, dataSheetOption,
		jsonOption, outputOption, plotOption, threadsOption, listedOption, deadlineOption,
	},
	run: runPermtest,
}

func runPermtest(c *call) error {
	if testMethodOption.get(c) == "exact" && (testSamplesOption.given(c) || seedOption.given(c)) {
		return errors.New("--samples and --seed are for a sampled p-value, not for --method exact")
	}
	frame, rows, err := readRows(c)
	if err != nil {
		return err
	}
	opts := permtest.Options{
		Statistic:   map[string]permtest.Statistic{"kendall": permtest.Kendall, "spearman": permtest.Spearman}[statisticOption.get(c)],
		Alternative: map[string]permtest.Alternative{"two-sided": permtest.TwoSided, "less": permtest.Less, "greater": permtest.Greater}[alternativeOption.get(c)],
		Method:      map[string]sample.Method{"auto": sample.Auto, "exact": sample.Exact, "chain": sample.Chain}[testMethodOption.get(c)],
		Samples:     testSamplesOption.get(c), Steps: testStepsOption.get(c), Seed: c.seed(), MaxStates: listedOption.get(c),
	}
	ctx, cancel := c.limited()
	defer cancel()
	result, err := permtest.Test(ctx, rows, opts)
	if fault, ok := errors.AsType[*permtest.RowError](err); ok {
		return inRow(c, frame, fault)
	}
	if limit, ok := errors.AsType[*work.LimitError](err); ok && limit.Resource == work.States {
		return work.Limitf("%v; raise --max-states, or let them be sampled", err)
	}
	if err != nil {
		return err
	}

	s := &sheet{notes: frame.Notes}
	s.line(fmt.Sprintf("%s against %s, %s", frame.Columns[1].Name, frame.Columns[0].Name, phrase.Count(len(rows), "row")))
	if frame.Reading != "" {
		s.readings([]string{frame.Reading})
	}
	s.key("rows", len(rows))
	s.key("statistic", statisticOption.get(c))
	s.key("alternative", alternativeOption.get(c))
	label := map[permtest.Statistic]string{permtest.Kendall: "Kendall's τ-b", permtest.Spearman: "Spearman's ρ"}[opts.Statistic]
	s.quantity("correlation", label, result.Correlation)
	s.quantity("p_value", "p-value, "+alternativeOption.get(c), result.PValue)
	s.nullLaw(result, opts.Seed)
	return c.printAndPlot(s, func(context.Context) (figure.Figure, error) { return report.NullLaw(label, result), nil })
}

// readRows returns the columns x, y and any bounds, and the rows that they make.
func readRows(c *call) (*format.Frame, []permtest.Row, error) {
	if !dataOption.given(c) || !xColumnOption.given(c) || !yColumnOption.given(c) {
		return nil, nil, errors.New("permtest needs --data FILE, --x COL and --y COL")
	}
	names := []string{xColumnOption.get(c), yColumnOption.get(c)}
	for _, bound := range []option[string]{lowerOption, upperOption} {
		if bound.given(c) {
			names = append(names, bound.get(c))
		}
	}
	file, err := format.Open(dataOption.get(c), os.Stdin)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	frame, err := format.ReadFrame(file, dataOption.get(c), format.TableOptions{
		Sheet:   dataSheetOption.get(c),
		Header:  map[string]format.Choice{"": format.Auto, "yes": format.Yes, "no": format.No}[dataHeaderOption.get(c)],
		Decimal: map[string]byte{"point": '.', "comma": ','}[dataDecimalOption.get(c)],
	}, names...)
	if err != nil {
		return nil, nil, catalog.WithAnswers(err)
	}
	rows := make([]permtest.Row, len(frame.Lines))
	for i := range rows {
		bound := func(given bool, column int, open int8) *big.Rat {
			if !given {
				return nil
			}
			if frame.Columns[column].Inf[i] == -open {
				err = inRow(c, frame, &permtest.RowError{Row: i, Reason: "y lies outside its interval, whose bound is the wrong infinity"})
			}
			return frame.Columns[column].Values[i]
		}
		rows[i] = permtest.Row{
			X: frame.Columns[0].Values[i], Y: frame.Columns[1].Values[i],
			Lower: bound(lowerOption.given(c), 2, -1), Upper: bound(upperOption.given(c), len(names)-1, 1),
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return frame, rows, nil
}

func inRow(c *call, frame *format.Frame, fault *permtest.RowError) error {
	return fmt.Errorf("%s: line %d: %w", dataOption.get(c), frame.Lines[fault.Row], fault)
}

// nullLaw adds where the null law came from.
func (s *sheet) nullLaw(r permtest.Result, seed uint64) {
	s.key("method", r.Basis)
	if r.Basis == permtest.Constant {
		return
	}
	s.key("null_mean", r.NullMean())
	if r.Basis == permtest.Listing {
		s.key("permutations", r.Permutations)
		s.line(fmt.Sprintf("the null law has mean %.3f, from a listing of %s", r.NullMean(), phrase.Count(r.Permutations, "permutation")))
		return
	}
	s.key("samples", r.Permutations)
	s.key("seed", seed)
	how := "drawn exactly and independently"
	if r.Movement != nil {
		how = "by Besag and Clifford's method"
	}
	s.line(fmt.Sprintf("the null law has mean %.3f, from %s %s, with seed %d", r.NullMean(), phrase.Count(r.Permutations, "sample"), how, seed))
	if m := r.Movement; m != nil {
		s.key("steps", m.Steps)
		s.key("acceptance", m.Acceptance)
		s.key("effective_samples", int(m.ESS))
		s.key("mixed", m.Mixed)
		s.line(fmt.Sprintf("the chain took %s between samples and moved in %.3g%% of them; the samples are worth %d independent ones", phrase.Count(m.Steps, "step"), 100*m.Acceptance, int(m.ESS)))
		if !m.Mixed || m.ESS < float64(r.Permutations)/10 {
			s.note("the chain moved slowly: the p-value is valid, but the test has less power than it could; raise --steps")
		}
	}
}
