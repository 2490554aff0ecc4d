package sweep

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
)

// troubles words each kind, the gravest first.
var troubles = []struct{ kind, words string }{
	{failed, "failed"}, {tooLarge, "too large"}, {unsorted, "with --where undecided"}, {undefined, "with no such chain"},
}

func (t *Tally) count() int {
	if t == nil {
		return 0
	}
	return t.Count
}

// String returns the summary as lines of text.
func (s *Summary) String() string {
	var text strings.Builder
	text.WriteString(phrase.Count(s.Rows, "row"))
	if s.LeftOut > 0 {
		fmt.Fprintf(&text, "; --where left out %s", phrase.Count(s.LeftOut, "instance"))
	}
	text.WriteString("\n")
	for _, trouble := range troubles {
		if t := s.Troubles[trouble.kind]; t != nil {
			fmt.Fprintf(&text, "%d %s, first %s: %s\n", t.Count, trouble.words, t.First.Instance, t.First.Text)
		}
	}
	s.writeExtremes(&text)
	if s.Fit {
		s.writeFits(&text)
	}
	if s.Check != "" {
		s.writeCheck(&text)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func (s *Summary) writeExtremes(text *strings.Builder) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	for _, col := range s.Columns {
		switch {
		case col.Parameter || s.Rows == 0:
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
		if col.Wide > 0 {
			fmt.Fprintf(text, "%s is only bounded in %s, so its extremes may lie elsewhere\n", col.Name, phrase.Count(col.Wide, "row"))
		}
	}
}

func (s *Summary) writeFits(text *strings.Builder) {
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
			var x, least, most []float64
			for _, p := range series.Points {
				x, least, most = append(x, p.X), append(least, p.Least), append(most, p.Most)
			}
			name := strings.TrimSuffix(col.Name+", "+series.Label, ", ")
			if slices.Equal(least, most) {
				fmt.Fprintf(text, "  %s: %s\n", name, fit(size, x, most))
			} else {
				fmt.Fprintf(text, "  least %s: %s\n  most %[1]s: %[3]s\n", name, fit(size, x, least), fit(size, x, most))
			}
		}
		if len(col.Series) == maxSeries {
			fmt.Fprintf(text, "  at most %d series of a column are fitted\n", maxSeries)
		}
	}
}

func (s *Summary) writeCheck(text *strings.Builder) {
	n := func(verdict string) int { return s.Verdicts[verdict].count() }
	fmt.Fprintf(text, "\nCheck of %s: holds on %d, fails on %d, undecided on %d, not applicable to %d\n", s.Check, n(holds), n(fails), n(undecided), n(notApplicable))
	for _, part := range []struct{ verdict, title string }{
		{notApplicable, "first not applicable"}, {undecided, "first undecided"}, {holds, "tightest case that holds"}, {fails, "smallest counterexample"},
	} {
		if t := s.Verdicts[part.verdict]; t != nil {
			fmt.Fprintf(text, "  %s: %s\n    %s\n", part.title, t.First.Instance, t.First.Text)
			if t.First.Command != "" {
				fmt.Fprintf(text, "    %s\n", t.First.Command)
			}
		}
	}
}

// Refuted says that the check fails, or is empty.
func (s *Summary) Refuted() string {
	if t := s.Verdicts[fails]; t != nil {
		return fmt.Sprintf("the check fails on %s, the smallest %s", phrase.Count(t.Count, "instance"), t.First.Instance)
	}
	return ""
}

// Err returns an error if the sweep leaves its question open: no row has an answer,
// or the check was not decided on every instance, or on any. A part of a sweep may
// well have nothing to answer.
func (s *Summary) Err(part bool) error {
	answered := slices.ContainsFunc(s.Columns, func(col *Column) bool { return !col.Parameter && col.Count+col.Wide > 0 })
	switch open := s.Verdicts[undecided].count(); {
	case !part && s.Rows > 0 && s.Troubles[failed].count() == s.Rows && !answered:
		return errors.New("every instance failed: " + s.Troubles[failed].First.Text)
	case open > 0:
		return work.Limitf("the check is undecided on %s", phrase.Count(open, "instance"))
	case !part && s.Check != "" && s.Verdicts[holds] == nil:
		return work.Limitf("there was no instance on which the check could be made")
	}
	return nil
}
