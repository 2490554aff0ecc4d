package sweep

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/workbench"
)

// A Summary holds what is said of all the rows. Its JSON is part of the format of
// results. Ties go to the earlier instance, so the order of merging never matters.
type Summary struct {
	// Version is that of the program which last added to the summary.
	Version string `json:"version"`
	Rows    int    `json:"rows"`
	// LeftOut counts the instances that [Options].Where did not keep, and WhereMissing
	// those of them on which it has no value.
	LeftOut      int `json:"left_out"`
	WhereMissing int `json:"where_missing,omitempty"`
	// Troubles has a tally of each trouble that some row has, with the first such row.
	Troubles map[Trouble]Tally `json:"troubles"`
	// Verdicts has a tally of each verdict that some row has. That of Fails has the
	// smallest counterexample, by n, then m, then states. That of Holds has the row
	// with the least Slack in its Decision. Any other has the first row.
	Verdicts map[Verdict]Tally `json:"verdicts"`
	// Vacuous counts the rows that are NotApplicable as there is nothing to check: the
	// instance has no such chain, or the chain has one state.
	Vacuous int       `json:"vacuous,omitempty"`
	Columns []*Column `json:"columns"`
	Check   string    `json:"check,omitempty"`
	By      string    `json:"by"`            // what X is in each series
	Fit     bool      `json:"fit,omitempty"` // as in [Output]
	// Intervals says that a parameter was given as an interval.
	Intervals bool `json:"intervals,omitempty"`
	// Capitals says that the CSV spells conditions TRUE and FALSE. A result that was
	// begun without it has true and false.
	Capitals bool `json:"capitals,omitempty"`

	reproduce func(instance string) string // may be nil
}

// A Tally counts rows, and keeps the one that ranks first.
type Tally struct {
	Count int   `json:"count"`
	First *Case `json:"first"`
}

// A Case is a row that stands out.
type Case struct {
	// Rank orders the cases of one kind: the least comes first.
	Rank []float64 `json:"rank,omitempty"`
	// Fine stands in for a Rank of one number that a float cannot tell from others.
	Fine     *big.Rat `json:"fine,omitempty"`
	Index    int      `json:"unit"`              // that of the row
	Instance string   `json:"instance"`          // that of the row, with its ε if that is set
	Text     string   `json:"text"`              // the value, the comparison or the cause, in words
	Command  string   `json:"command,omitempty"` // from [Output].Reproduce
	// Row is the row itself. It is nil in a summary that was read from a result.
	Row *Row `json:"-"`
}

// A Column has the extremes of a number, or the count of a condition.
type Column struct {
	Name      string `json:"name"`
	Condition bool   `json:"condition,omitempty"`
	Parameter bool   `json:"parameter,omitempty"` // the sweep sets it
	Count     int    `json:"count"`               // the rows in which it has a value
	True      int    `json:"true,omitempty"`      // those of them in which the condition is true
	Wide      int    `json:"wide,omitempty"`      // the rows in which it is only bounded
	Least     *Case  `json:"least,omitempty"`
	Most      *Case  `json:"most,omitempty"`
	// Series follow the column against the size, in order of their labels.
	Series []*Series `json:"series,omitempty"`
}

// Verdict returns what the check comes to on the whole sweep, or "" if there is no
// check. It is Holds only if the check is proved on every row that is not vacuous, and
// there is such a row.
func (s *Summary) Verdict() Verdict {
	if s.Check == "" {
		return ""
	}
	switch {
	case s.Verdicts[Fails].Count > 0:
		return Fails
	case s.Verdicts[Undecided].Count > 0:
		return Undecided
	case s.Verdicts[Holds].Count > 0 && s.Missing() == 0:
		return Holds
	}
	return NotApplicable
}

// Missing counts the rows on which the check has no value, though they are not vacuous.
// They leave a conjecture open: a periodic chain has no mixing time, and meets no bound on it.
func (s *Summary) Missing() int { return s.Verdicts[NotApplicable].Count - s.Vacuous }

// AllFailed reports whether there are rows, and each has Failed with nothing to show.
func (s *Summary) AllFailed() bool {
	answered := slices.ContainsFunc(s.Columns, func(col *Column) bool {
		return !col.Parameter && col.Count+col.Wide > 0
	})
	return s.Rows > 0 && s.Troubles[Failed].Count == s.Rows && !answered
}

// hasConditionValues reports whether some row is true or false in some column.
func (s *Summary) hasConditionValues() bool {
	return slices.ContainsFunc(s.Columns, func(col *Column) bool { return col.Condition && col.Count > 0 })
}

func (s *Sweep) newSummary() *Summary {
	summary := &Summary{
		Version: workbench.Version(), Intervals: s.hasIntervals(),
		Troubles: map[Trouble]Tally{}, Verdicts: map[Verdict]Tally{}, Check: s.opts.Check, By: s.by.String(),
	}
	for _, e := range s.columns {
		column := &Column{Name: e.String(), Condition: e.IsCondition(), Parameter: s.isParameter(e)}
		summary.Columns = append(summary.Columns, column)
	}
	return summary
}

// before reports whether c ranks before the other. A nil case ranks last.
func (c *Case) before(other *Case) bool {
	if c == nil || other == nil {
		return c != nil
	}
	order := slices.Compare(c.Rank, other.Rank)
	if order == 0 && len(c.Rank) == 1 && (c.Fine != nil || other.Fine != nil) {
		plain := new(big.Rat).SetFloat64(c.Rank[0])
		order = cmp.Or(c.Fine, plain).Cmp(cmp.Or(other.Fine, plain))
	}
	return cmp.Or(order, c.Index-other.Index) < 0
}

// firstWithRow returns the best case so far, or the case of a row if that ranks before it.
// The candidate needs only its rank; text is called only if it is returned.
func firstWithRow(best *Case, r *Row, candidate Case, text func() string) *Case {
	candidate.Index = r.Index
	if !candidate.before(best) {
		return best
	}
	winner := candidate
	winner.Row = r
	winner.Text = text()
	winner.Instance = r.Instance
	if r.epsilon != "" {
		winner.Instance += " --" + epsilonFlag + " " + r.epsilon
	}
	return &winner
}

// add takes in a row.
func (s *Summary) add(r *Row) {
	if r.leftOut {
		s.LeftOut++
		if r.whereMissing {
			s.WhereMissing++
		}
		return
	}
	s.Rows++
	if r.Trouble != "" {
		t := s.Troubles[r.Trouble]
		s.Troubles[r.Trouble] = Tally{t.Count + 1, firstWithRow(t.First, r, Case{}, func() string { return r.cause })}
	}
	if r.Verdict != "" {
		s.addVerdict(r)
	}
	for i, c := range r.cells {
		s.Columns[i].add(r, c)
	}
}

func (s *Summary) addVerdict(r *Row) {
	var candidate Case
	text := func() string { return cmp.Or(r.intervalText, decidingPart(r.Decision)) }
	switch r.Verdict {
	case Holds:
		candidate.Rank = []float64{min(r.Decision.Slack, math.MaxFloat64)}
	case Fails:
		candidate.Rank = r.rankAsFailure[:]
	default:
		text = func() string { return cmp.Or(r.intervalText, r.Decision.Missing, r.cause, decidingPart(r.Decision)) }
	}
	if r.Verdict == NotApplicable && r.vacuous {
		s.Vacuous++
	}
	t := s.Verdicts[r.Verdict]
	first := firstWithRow(t.First, r, candidate, text)
	if first.Row == r && r.Verdict == Fails && s.reproduce != nil {
		first.Command = s.reproduce(first.Instance)
	}
	s.Verdicts[r.Verdict] = Tally{t.Count + 1, first}
}

// add takes in the cell that a row has in the column.
func (col *Column) add(r *Row, c cell) {
	if c.wide {
		col.Wide++
	}
	if c.text == "" {
		return
	}
	col.Count++
	if col.Condition {
		col.True += int(c.value)
		return
	}
	low := Case{Rank: []float64{c.value}}
	high := Case{Rank: []float64{-c.value}}
	if c.needsExact {
		low.Fine = c.Value()
		high.Fine = new(big.Rat).Neg(low.Fine)
	}
	text := func() string { return withStatus(c.Quantity) }
	col.Least = firstWithRow(col.Least, r, low, text)
	col.Most = firstWithRow(col.Most, r, high, text)
	finite := math.Abs(c.value) < math.MaxFloat64 && math.Abs(r.size) < math.MaxFloat64
	if finite && !c.wide && !col.Parameter {
		col.addPoint(r.series, Point{r.size, c.value, c.value})
	}
}
