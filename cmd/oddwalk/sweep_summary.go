package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench/sweep"
)

// conclude prints the summary of a sweep or of a part, plots it, and gives its exit code.
func (c *call) conclude(chain string, summary *sweep.Summary, part bool) error {
	c.tell(summaryText(summary))
	if plotOption.given(c) {
		if err := c.plot(report.Sweep(chain, summary)); err != nil {
			return err
		}
	}
	return sweepOutcome(summary, part)
}

// sweepOutcome returns an error if the check fails, or if the sweep leaves its question
// open. A part of a sweep may well have nothing to answer.
func sweepOutcome(s *sweep.Summary, part bool) error {
	verdict := s.Verdict()
	instances := phrase.Count(s.Verdicts[verdict].Count, "instance")
	switch {
	case verdict == sweep.Fails:
		return failure("the check fails on " + instances + ", the smallest " + s.Verdicts[verdict].First.Instance)
	case s.AllFailed() && !part:
		return errors.New("every instance failed: " + s.Troubles[sweep.Failed].First.Text)
	case verdict == sweep.Undecided:
		return work.Limitf("the check is undecided on %s", instances)
	case s.Missing() > 0:
		return work.Limitf("the check has no value on %s; to leave such instances out, give --where",
			phrase.Count(s.Missing(), "instance"))
	case verdict == sweep.NotApplicable && !part:
		return work.Limitf("there was no instance on which the check could be made")
	}
	return nil
}

// summaryText words a summary. What the sweep passed over comes first, so that
// nobody reads the rest as being about every instance.
func summaryText(s *sweep.Summary) string {
	var text strings.Builder
	writePassedOver(&text, s)
	writeRowCounts(&text, s)
	writeColumnExtremes(&text, s)
	if s.Fit {
		writeFits(&text, s)
	}
	if s.Check != "" {
		writeCheck(&text, s)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func writePassedOver(text *strings.Builder, s *sweep.Summary) {
	for _, kind := range []struct {
		verdict sweep.Verdict
		words   string
	}{{sweep.Undecided, "undecided on"}, {sweep.NotApplicable, "not applicable to"}} {
		t := s.Verdicts[kind.verdict]
		if t.Count > 0 {
			fmt.Fprintf(text, "Passed over: the check is %s %d of %s\n  the first: %s\n    %s\n",
				kind.words, t.Count, phrase.Count(s.Rows, "instance"), t.First.Instance, t.First.Text)
		}
	}
	if s.WhereMissing > 0 {
		fmt.Fprintf(text, "Passed over: --where has no value on %s\n", phrase.Count(s.WhereMissing, "instance"))
	}
}

// troubleWords words each trouble, the gravest first.
var troubleWords = []struct {
	trouble sweep.Trouble
	words   string
}{
	{sweep.Failed, "failed"},
	{sweep.TooLarge, "too large"},
	{sweep.WhereUndecided, "with --where undecided"},
	{sweep.Undefined, "with no such chain"},
}

func writeRowCounts(text *strings.Builder, s *sweep.Summary) {
	text.WriteString(phrase.Count(s.Rows, "row"))
	if s.LeftOut > 0 {
		fmt.Fprintf(text, "; --where left out %s", phrase.Count(s.LeftOut, "instance"))
	}
	text.WriteString("\n")
	for _, kind := range troubleWords {
		if t := s.Troubles[kind.trouble]; t.Count > 0 {
			fmt.Fprintf(text, "%d %s, first %s: %s\n", t.Count, kind.words, t.First.Instance, t.First.Text)
		}
	}
}

func writeColumnExtremes(text *strings.Builder, s *sweep.Summary) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	for _, col := range s.Columns {
		switch {
		case col.Parameter || s.Rows == 0 || col.Count == 0 && col.Wide > 0:
		case col.Count == 0:
			fmt.Fprintf(table, "%s\thas no value\n", col.Name)
		case col.Condition:
			fmt.Fprintf(table, "%s\ttrue in %d of %d\n", col.Name, col.True, col.Count)
		default:
			fmt.Fprintf(table, "%s\tleast\t%s\t%s\n", col.Name, col.Least.Text, col.Least.Instance)
			fmt.Fprintf(table, "\tmost\t%s\t%s\n", col.Most.Text, col.Most.Instance)
		}
	}
	_ = table.Flush() // memory cannot fail
	for _, col := range s.Columns {
		if col.Wide == 0 {
			continue
		}
		fmt.Fprintf(text, "%s is only bounded in %s", col.Name, phrase.Count(col.Wide, "row"))
		if col.Count > 0 {
			text.WriteString(", so its extremes may lie elsewhere")
		}
		text.WriteString("\n")
	}
}

func writeFits(text *strings.Builder, s *sweep.Summary) {
	fmt.Fprintf(text, "\nFit against %s, by least squares: a guide, not a proof\n", s.By)
	size := s.By
	if !regexp.MustCompile(`^\w+$`).MatchString(size) {
		size = "(" + size + ")"
	}
	for _, col := range s.Columns {
		if col.Condition || col.Parameter || col.Name == s.By {
			continue
		}
		if col.Series == nil {
			fmt.Fprintf(text, "  %s: no fit: no row has both it and %s\n", col.Name, s.By)
		}
		for _, series := range col.Series {
			name := strings.TrimSuffix(col.Name+", "+series.Label, ", ")
			least, most := series.Fit()
			if slices.ContainsFunc(series.Points, func(p sweep.Point) bool { return p.Least != p.Most }) {
				fmt.Fprintf(text, "  least %s: %s\n", name, growthText(least, size))
				name = "most " + name
			}
			fmt.Fprintf(text, "  %s: %s\n", name, growthText(most, size))
		}
		if len(col.Series) == sweep.MaxSeries {
			fmt.Fprintf(text, "  at most %d series of a column are fitted\n", sweep.MaxSeries)
		}
	}
}

// growthText words a fit against the size of the given name.
func growthText(g sweep.Growth, size string) string {
	power := fmt.Sprintf("%.3g·%s^%.3g", g.PowerLaw.Factor, size, g.PowerLaw.Rate)
	exponential := fmt.Sprintf("%.3g·%.4g^%s", g.ExponentialLaw.Factor, g.ExponentialLaw.Rate, size)
	percent := func(logError float64) float64 { return math.Round(1e5*math.Expm1(logError)) / 1e3 }
	powerOff := percent(g.PowerLaw.Error)
	exponentialOff := percent(g.ExponentialLaw.Error)
	span := fmt.Sprintf("for %s from %.6g to %.6g", size, g.From, g.To)
	trend := "growth"
	if g.PowerLaw.Rate < 0 {
		trend = "decay"
	}
	const looksLike = "looks like %s %s, about %s %s (off by %.2g%%; the other law by %.2g%%)"
	switch g.Shape {
	case sweep.TooFewSizes:
		return fmt.Sprintf("no fit: it is positive at %s of %s, and a fit needs %d",
			phrase.Count(g.Sizes, "value"), size, sweep.FewestSizes)
	case sweep.Constant:
		return fmt.Sprintf("constant, %.6g", g.Least)
	case sweep.NearlyConstant:
		return fmt.Sprintf("nearly constant, from %.4g to %.4g", g.Least, g.Most)
	case sweep.Polynomial:
		text := fmt.Sprintf(looksLike, "polynomial", trend, power, span, powerOff, exponentialOff)
		if g.LogLaw != nil {
			order, _ := logLawText(g.LogLaw, size)
			text += "; " + order + " fits about as well"
		}
		return text
	case sweep.Logarithmic:
		order, law := logLawText(g.LogLaw, size)
		return fmt.Sprintf("looks like %s, about %s %s (off by %.2g%%; the best power by %.2g%%)",
			order, law, span, percent(g.LogLaw.Error), powerOff)
	case sweep.Exponential:
		return fmt.Sprintf(looksLike, "exponential", trend, exponential, span, exponentialOff, powerOff)
	default:
		return fmt.Sprintf("unclear %s: %s is off by %.2g%%, and %s by %.2g%%",
			span, power, powerOff, exponential, exponentialOff)
	}
}

// logLawText spells the order of a law, such as n·log n, and the law itself.
func logLawText(law *sweep.LogLaw, size string) (order, whole string) {
	power := ""
	switch {
	case law.Power == 1:
		power = size + "·"
	case law.Power > 1:
		power = fmt.Sprintf("%s^%d·", size, law.Power)
	}
	sign := "+"
	if law.Offset < 0 {
		sign = "−"
	}
	order = power + "log " + size
	whole = fmt.Sprintf("%s(%.3g·log %s %s %.3f)", power, law.Factor, size, sign, math.Abs(law.Offset))
	if law.Reciprocal {
		return "1/(" + order + ")", "1/(" + whole + ")"
	}
	return order, whole
}

func writeCheck(text *strings.Builder, s *sweep.Summary) {
	holds := s.Verdicts[sweep.Holds]
	fails := s.Verdicts[sweep.Fails]
	fmt.Fprintf(text, "\nCheck of %s: holds on %d, fails on %d, undecided on %d, not applicable to %d\n",
		s.Check, holds.Count, fails.Count, s.Verdicts[sweep.Undecided].Count, s.Verdicts[sweep.NotApplicable].Count)
	if holds.Count > 0 {
		which := "tightest case"
		if s.Intervals {
			which = "one case"
		}
		fmt.Fprintf(text, "  %s that holds: %s\n    %s\n", which, holds.First.Instance, holds.First.Text)
	}
	if fails.Count > 0 {
		fmt.Fprintf(text, "  smallest counterexample: %s\n    %s\n    %s\n",
			fails.First.Instance, fails.First.Text, fails.First.Command)
	}
}
