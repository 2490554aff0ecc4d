package sweep

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/oddwalk/oddwalk/workbench/parts"
)

// A Summary holds what is said of all the rows. Its JSON is part of the format of
// results. Ties go to the earlier instance, so the order of merging never matters.
type Summary struct {
	Rows    int `json:"rows"`
	LeftOut int `json:"left_out"`
	// Troubles and Verdicts count rows by what went amiss, and by what the check found.
	Troubles map[string]*Tally `json:"troubles"`
	Verdicts map[string]*Tally `json:"verdicts"`
	Columns  []*Column         `json:"columns"`
	Check    string            `json:"check,omitempty"`
	By       string            `json:"by"` // what the series' X is
	Fit      bool              `json:"fit,omitempty"`

	again []string
}

// A Tally counts rows, and keeps the one that ranks first.
type Tally struct {
	Count int   `json:"count"`
	First *Case `json:"first"`
}

// A Case is a row that stands out. The least Rank comes first.
type Case struct {
	Rank []float64 `json:"rank,omitempty"`
	// Fine stands in for a Rank of one number that a float cannot tell from others.
	Fine     *big.Rat `json:"fine,omitempty"`
	Unit     int      `json:"unit"`
	Instance string   `json:"instance"`
	Text     string   `json:"text"`
	Command  string   `json:"command,omitempty"` // that finds a counterexample again
}

// A Column has the extremes of a number, or the count of a condition.
type Column struct {
	Name      string `json:"name"`
	Condition bool   `json:"condition,omitempty"`
	Parameter bool   `json:"parameter,omitempty"` // the sweep sets it
	Count     int    `json:"count"`               // of the rows that have a value
	True      int    `json:"true,omitempty"`
	Wide      int    `json:"wide,omitempty"` // rows in which it is only bounded
	Least     *Case  `json:"least,omitempty"`
	Most      *Case  `json:"most,omitempty"`
	// Series follow the column against the size, in order of their labels.
	Series []*Series `json:"series,omitempty"`
}

func (s *Sweep) newSummary() *Summary {
	sum := &Summary{Troubles: map[string]*Tally{}, Verdicts: map[string]*Tally{}, Check: s.Check, By: s.by.String(), Fit: s.Fit, again: s.Again}
	for _, e := range s.columns {
		sum.Columns = append(sum.Columns, &Column{Name: e.String(), Condition: e.IsCondition(), Parameter: s.sets(e)})
	}
	return sum
}

func (c *Case) before(other *Case) bool {
	if c == nil || other == nil {
		return c != nil
	}
	order := slices.Compare(c.Rank, other.Rank)
	if order == 0 && len(c.Rank) == 1 && (c.Fine != nil || other.Fine != nil) {
		plain := new(big.Rat).SetFloat64(c.Rank[0])
		order = cmp.Or(c.Fine, plain).Cmp(cmp.Or(other.Fine, plain))
	}
	return cmp.Or(order, c.Unit-other.Unit) < 0
}

// offer keeps a row if it ranks first, and only then spells it.
func offer(best **Case, r *row, c Case, text func() string) bool {
	if c.Unit = r.unit; !c.before(*best) {
		return false
	}
	kept := c
	kept.Instance, kept.Text = r.instance, text()
	if r.epsilon != "" {
		kept.Instance += " --epsilon " + r.epsilon
	}
	*best = &kept
	return true
}

func tally(tallies map[string]*Tally, kind string, count int) *Tally {
	if tallies[kind] == nil {
		tallies[kind] = new(Tally)
	}
	tallies[kind].Count += count
	return tallies[kind]
}

// add takes in a row, or nil for an instance that was left out.
func (s *Summary) add(r *row) {
	if r == nil {
		s.LeftOut++
		return
	}
	s.Rows++
	if r.trouble != "" {
		offer(&tally(s.Troubles, r.trouble, 1).First, r, Case{}, func() string { return r.cause })
	}
	if r.verdict != "" {
		s.addVerdict(r)
	}
	for i, c := range r.cells {
		s.Columns[i].add(r, c)
	}
}

func (s *Summary) addVerdict(r *row) {
	t := tally(s.Verdicts, r.verdict, 1)
	var c Case
	switch r.verdict {
	case holds:
		c.Rank = []float64{min(r.decision.Slack, math.MaxFloat64)}
	case fails:
		c.Rank = slices.Clone(r.smallest[:])
	}
	text := func() string {
		if r.verdict == holds || r.verdict == fails {
			return sides(r.decision)
		}
		return cmp.Or(r.decision.Missing, r.cause, sides(r.decision))
	}
	if offer(&t.First, r, c, text) && r.verdict == fails {
		t.First.Command = "oddwalk sweep " + t.First.Instance + " " + shellquote.Join(slices.Concat(s.again, []string{"--check", s.Check})...)
	}
}

func (col *Column) add(r *row, c cell) {
	if c.wide {
		col.Wide++
	}
	if c.text == "" {
		return
	}
	if col.Count++; col.Condition {
		col.True += int(c.value)
		return
	}
	text := func() string { return shown(c.Quantity) }
	fine := c.order()
	offer(&col.Least, r, Case{Rank: []float64{c.value}, Fine: fine}, text)
	if fine != nil {
		fine = new(big.Rat).Neg(fine)
	}
	offer(&col.Most, r, Case{Rank: []float64{-c.value}, Fine: fine}, text)
	if !c.wide && !col.Parameter && math.Abs(c.value) < math.MaxFloat64 && math.Abs(r.size) < math.MaxFloat64 {
		col.follow(r.series, Point{r.size, c.value, c.value})
	}
}

func first(a, b *Case) *Case {
	if b.before(a) {
		return b
	}
	return a
}

// Merged returns the summary of all the parts of a sweep.
func Merged(set parts.Set) (*Summary, error) {
	var whole *Summary
	for _, part := range set {
		s := new(Summary)
		err := json.Unmarshal(part.End.State, s)
		if err != nil || s.Troubles == nil || s.Verdicts == nil || whole != nil && len(s.Columns) != len(whole.Columns) {
			return nil, fmt.Errorf("%s has a damaged summary", part.Name)
		}
		if whole == nil {
			whole = s
		} else {
			whole.merge(s)
		}
	}
	return whole, nil
}

func (s *Summary) merge(other *Summary) {
	s.Rows, s.LeftOut = s.Rows+other.Rows, s.LeftOut+other.LeftOut
	for _, pair := range [][2]map[string]*Tally{{s.Troubles, other.Troubles}, {s.Verdicts, other.Verdicts}} {
		for kind, theirs := range pair[1] {
			t := tally(pair[0], kind, theirs.Count)
			t.First = first(t.First, theirs.First)
		}
	}
	for i, theirs := range other.Columns {
		col := s.Columns[i]
		col.Count, col.True, col.Wide = col.Count+theirs.Count, col.True+theirs.True, col.Wide+theirs.Wide
		col.Least, col.Most = first(col.Least, theirs.Least), first(col.Most, theirs.Most)
		for _, series := range theirs.Series {
			for _, p := range series.Points {
				col.follow(series.Label, p)
			}
		}
	}
}
