package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

// An Output says what [Sweep.Write] writes.
type Output struct {
	JSON  bool        // JSON Lines, in place of CSV
	Shard parts.Shard // the zero value is the whole sweep
	// Fit is kept in the summary, for whoever merges the parts.
	Fit bool
	// Reproduce, if set, gives the [Case].Command of a counterexample from its Instance.
	Reproduce func(instance string) string
}

// Header returns the line of CSV that names the columns. It is the preamble of a
// result in CSV; one in JSON has none.
func (s *Sweep) Header() string {
	names := append([]string{"instance"}, s.columnNames...)
	if s.check != nil {
		names = append(names, "check")
	}
	if s.hasIntervals() {
		names = append(names, "fails_on")
	}
	return string(newCSVSpeller().line(append(names, "status", "exact", "note")))
}

// Write is [Sweep.Run] for a result that is kept. It writes a line for each row, going
// on from where the writer was resumed, and returns the summary of all that the result holds.
func (s *Sweep) Write(ctx context.Context, w *parts.Writer, out Output) (*Summary, error) {
	from := w.Resumed()
	summary := s.newSummary()
	summary.Fit = out.Fit
	summary.reproduce = out.Reproduce
	if from.State != nil {
		if err := json.Unmarshal(from.State, summary); err != nil {
			return nil, err
		}
		summary.Version = workbench.Version()
	}
	// Lines that spell conditions in lower case are continued so.
	if !out.JSON && !summary.hasConditionValues() {
		summary.Capitals = slices.ContainsFunc(summary.Columns, func(col *Column) bool { return col.Condition })
	}
	capitals := summary.Capitals
	rec := &recorder{w: w, summary: summary, at: from, saved: from.Units}
	p := pipeline{Sweep: s, from: from, shard: out.Shard, accept: rec.accept, save: rec.save}
	p.newSpeller = func() func(*Row) []byte {
		if out.JSON {
			return s.jsonLine
		}
		speller := newCSVSpeller()
		return func(r *Row) []byte { return speller.line(s.csvFields(r, capitals)) }
	}
	end, err := p.run(ctx)
	if err != nil {
		return nil, cmp.Or(rec.save(), err)
	}
	if end.State, err = json.Marshal(summary); err != nil {
		return nil, err
	}
	return summary, w.Finish(end)
}

// A recorder writes rows, and saves checkpoints that hold their summary.
type recorder struct {
	w       *parts.Writer
	summary *Summary
	at      parts.Progress
	saved   int // the instances that the last checkpoint covers
}

func (rec *recorder) accept(t *task) error {
	if !t.row.leftOut {
		if err := rec.w.Add(t.index, t.row.line); err != nil {
			return err
		}
	}
	rec.summary.add(t.row)
	rec.at.Units = t.index + 1
	rec.at.Input = t.input
	return nil
}

func (rec *recorder) save() error {
	if rec.at.Units == rec.saved {
		return nil
	}
	state, err := json.Marshal(rec.summary)
	if err != nil {
		return err
	}
	rec.at.State = state
	rec.saved = rec.at.Units
	return rec.w.Save(rec.at)
}
