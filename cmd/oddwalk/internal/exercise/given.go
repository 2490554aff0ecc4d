package exercise

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// The limits of a chain that is given.
const (
	// MaxStates is the most states. The matrix must fit on a page beside its questions.
	MaxStates = 12
	// maxDigits is the most digits in a row that a problem or its solution may have.
	maxDigits = 18
	// maxSteps is the longest time for which a solution takes powers.
	maxSteps = 500
	// maxName is the most characters in the name of a state.
	maxName = 200
	// givenBudget is the work for each quantity.
	givenBudget = 2 * time.Second
)

// A misfit is the reason that a topic cannot be set on a given chain.
type misfit string

func (m misfit) Error() string { return string(m) }

// setOnChain fills the sheet with a problem on the given chain for each topic that fits it.
func (s *Sheet) setOnChain(ctx context.Context, topics []Topic) error {
	m, err := loadGiven(ctx, s.request.On)
	if err != nil {
		return err
	}
	var problems []Problem
	for _, topic := range topics {
		problem, err := topic.setOn(ctx, m, s.request.Seed)
		reason, unfit := errors.AsType[misfit](err)
		switch {
		case err == nil:
			problems = append(problems, problem)
		case !unfit:
			return fmt.Errorf("setting a problem on %s: %w", topic.Name, err)
		case len(s.request.Topics) > 0:
			return fmt.Errorf("the topic %s does not fit: %w", topic.Name, reason)
		default:
			s.LeftOut = append(s.LeftOut, fmt.Sprintf("the topic %s is left out: %v", topic.Name, reason))
		}
	}
	count := s.request.Count
	switch {
	case len(problems) == 0:
		return errors.New("no topic fits the chain; " + strings.Join(s.LeftOut, "; "))
	case count > len(problems):
		return work.Limitf("a given chain has one problem on each topic that fits it: give --count %d or less",
			len(problems))
	case count == 0:
		count = len(problems)
	}
	for i, share := range shareOut(count, len(problems), s.request.Seed) {
		if share > 0 {
			s.Problems = append(s.Problems, problems[i])
		}
	}
	return nil
}

// setOn returns the topic's problem on a given chain.
func (t Topic) setOn(ctx context.Context, m *model, seed uint64) (Problem, error) {
	d := &draft{ctx: ctx, Rand: t.source(seed), Problem: Problem{Topic: t.Name, Title: t.Title}}
	err := t.onChain(d, m)
	if d.err != nil {
		err = d.err
	}
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, errDeclined):
		err = misfit("an answer could not be found exactly")
	case err == nil && hasLongNumber(fmt.Sprint(d.statement, d.parts)):
		err = misfit(fmt.Sprintf("its working needs numbers of more than %d digits", maxDigits))
	}
	return d.Problem, err
}

func hasLongNumber(text string) bool {
	return regexp.MustCompile(fmt.Sprintf(`\d{%d}`, maxDigits+1)).MatchString(text)
}

// loadGiven builds a given chain, and refuses one on which no problem can be set.
func loadGiven(ctx context.Context, in *catalog.Instance) (*model, error) {
	if in.Rounded {
		return nil, errors.New("the chain's rule has an irrational number, and a key is exact: give a fraction " +
			"in its place")
	}
	opts := workbench.Options{MaxStates: MaxStates, Lean: true, Budget: givenBudget, MixingBudget: givenBudget}
	m := &model{analysis: workbench.For(in, opts), spec: in.Spec.String()}
	var err error
	m.Matrix, err = m.analysis.Matrix(ctx)
	limit, limited := errors.AsType[*work.LimitError](err)
	switch {
	case limited && (limit.Resource == work.States || limit.Resource == work.Listing):
		return nil, work.Limitf("the chain has more than %d states, the most that fit on a sheet", MaxStates)
	case err != nil:
		return nil, err
	case m.Len() < 2:
		return nil, errors.New("the chain has only one state, so there is nothing to ask")
	case hasLongNumber(literal(m.rows()...)):
		return nil, work.Limitf("the chain's probabilities have more than %d digits, the most that fit on a sheet",
			maxDigits)
	}
	if m.Irreducible() {
		law, err := m.Stationary(ctx)
		if err != nil {
			return nil, err
		}
		m.pi = each(m.states(), law.At)
	}
	return m, m.nameStates()
}

// nameStates names the states by their own spellings if those fit across a table, and otherwise
// as s₁, s₂, … with a legend.
func (m *model) nameStates() error {
	const widestName, widestRow = 12, 60
	own := each(m.states(), m.Spell)
	widths := each(own, utf8.RuneCountInString)
	if slices.Max(widths) > maxName {
		return work.Limitf("a state's name has more than %d characters, the most that fit on a sheet", maxName)
	}
	if slices.Max(widths) <= widestName && utf8.RuneCountInString(strings.Join(own, "")) <= widestRow {
		m.names = each(own, verbatim)
		return nil
	}
	legend := table{head: []string{"", "state"}}
	for x, spelling := range own {
		m.names = append(m.names, "s"+lowered(x+1))
		legend.rows = append(legend.rows, []string{formulaOf(m.name(x)), formulaOf(verbatim(spelling))})
	}
	m.legend = legend.inColumns()
	return nil
}

// inColumns sets a table of many rows as two, side by side.
func (t table) inColumns() block {
	if len(t.rows) <= 6 {
		return t
	}
	half := (len(t.rows) + 1) / 2
	return sideBySide{{head: t.head, rows: t.rows[:half]}, {head: t.head, rows: t.rows[half:]}}
}

// stateLaw gives the stationary law, for a problem that is not about finding it.
func (d *draft) stateLaw(m *model) {
	d.state(say("Its stationary law, in the same order, is $π = %v$.", vector(m.pi)))
}

// needIrreducible, needErgodic and needReversible return a misfit unless the chain is as they say.

func (m *model) needIrreducible() error {
	if !m.Irreducible() {
		return misfit("the chain is reducible")
	}
	return nil
}

func (m *model) needErgodic() error {
	if m.Irreducible() && !m.Ergodic() {
		return misfit(fmt.Sprintf("the chain has period %d; its lazy form, with --lazy, is aperiodic",
			m.Classes[0].Period))
	}
	return m.needIrreducible()
}

func (m *model) needReversible() error {
	if m.Irreducible() && !m.Reversible {
		return misfit("the chain is not reversible")
	}
	return m.needIrreducible()
}

func countingOn(*draft, *model) error {
	return misfit("it is about a growing sequence of graphs, and not about one chain")
}
