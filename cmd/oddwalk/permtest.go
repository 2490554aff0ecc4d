package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"os"
	"slices"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/sample/permtest"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

var (
	dataOption = newOption("data", "FILE",
		"the observations, one a row: CSV, TSV or blank-separated; - for standard input", anyText)
	xColumnOption = newOption("x", "COL", "the column of x, by its name or its number from 1", anyText)
	yColumnOption = newOption("y", "COL", "the column of y, which the bounds limit", anyText)
	lowerOption   = newOption("lower", "COL",
		"the column of the least y that the row could have shown (default: none)", anyText)
	upperOption = newOption("upper", "COL",
		"the column of the greatest y that the row could have shown (default: none)", anyText)
	statisticOption = newOption("statistic", "kendall|spearman",
		"the rank correlation", oneOf(permtest.Statistics()...)).or("kendall")
	permAlternativeOption = alternativeOption.or("two-sided")

	dataHeaderOption = newOption("header", "yes|no",
		"whether the file's first row is a header, if that is in doubt", oneOf("yes", "no"))
	dataSheetOption   = newOption("sheet", "NAME", "the sheet of a workbook, if several hold data", anyText)
	dataDecimalOption = newOption("decimal", "point|comma",
		"the file's decimal mark, if that is in doubt", oneOf("point", "comma"))
)

var permtestCommand = command{
	name:    "permtest",
	summary: "a permutation test of independence for truncated data",
	description: "Tests whether x and y are independent, when each y could have been observed only\n" +
		"within its row's closed interval. The p-value is exact if the permutations can be listed.\n" +
		"Otherwise it is sampled, and valid however slowly the chain mixes.",
	example: "oddwalk permtest --data docs/examples/delays.csv --x age --y delay --lower earliest --upper latest",
	options: []flag{
		dataOption, xColumnOption, yColumnOption, lowerOption, upperOption, statisticOption, permAlternativeOption,
		testMethodOption, testSamplesOption, testStepsOption, seedOption,
		dataHeaderOption, dataDecimalOption, dataSheetOption,
		jsonOption, outputOption, plotOption, threadsOption, listedOption, deadlineOption,
	},
	run: runPermtest,
}

func runPermtest(c *call) error {
	shared, err := c.testOptions(permAlternativeOption)
	if err != nil {
		return err
	}
	frame, rows, err := readRows(c)
	if err != nil {
		return err
	}
	opts := permtest.Options{
		Statistic:   permtest.Statistic(slices.Index(permtest.Statistics(), statisticOption.get(c))),
		Alternative: shared.Alternative, Method: shared.Method, Samples: shared.Samples, Steps: shared.Steps,
		Seed: shared.Seed, MaxStates: shared.MaxStates,
	}
	ctx, cancel := c.limited()
	defer cancel()
	r, err := workbench.PermTest(ctx, rows, opts)
	if fault, ok := errors.AsType[*permtest.RowError](err); ok {
		return inRow(c, frame, fault)
	}
	if err != nil {
		return orSampled(err)
	}
	r.Notes.Add(frame.Notes...)

	s := &sheet{report: r}
	s.line(fmt.Sprintf("%s against %s, %s", frame.Columns[1].Name, frame.Columns[0].Name, phrase.Count(r.Rows, "row")))
	if frame.Reading != "" {
		r.ReadAs = []string{frame.Reading}
		s.line("read as: " + frame.Reading)
	}
	label := opts.Statistic.Label()
	s.row(label, r.Correlation)
	s.row("p-value, "+r.Alternative, r.PValue)
	if r.NullMean != nil {
		opening := fmt.Sprintf("the null law has mean %.3f, ", *r.NullMean)
		s.nullSource(opening, r.Significance, phrase.Count(r.Permutations, "permutation"))
	}
	return c.printAndPlot(s, func(context.Context) (figure.Figure, error) {
		return report.NullLaw(label, r.Result), nil
	})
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
				const reason = "y lies outside its interval, whose bound is the wrong infinity"
				err = inRow(c, frame, &permtest.RowError{Row: i, Reason: reason})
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
