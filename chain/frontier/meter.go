package frontier

import (
	"context"
	"math"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A Meter charges work to a budget. It counts work and never times it, so what is refused is the same on
// every machine.
//
// A meter that is told the stages of a sum forecasts their cost, and refuses a hopeless sum before half of the
// budget has gone. Forecasts are rough, so one must be well over the budget to refuse a sum. A sum that has passed
// them may overrun the budget, so that a low forecast leads to a late answer rather than to a late refusal.
// No single stage may overrun it, and a sum without stages is one stage.
type Meter struct {
	ctx    context.Context
	what   string
	budget int // in nanoseconds, as are the next three
	limit  int // of all the stages together
	spent  int
	next   int // what will have been spent at the next check
	err    error
	keeps  bool // the recurrences on this meter keep their arcs, for [Retrace]

	forecast forecast
}

// checkInterval is the work between two looks at the context.
const checkInterval = int(4 * time.Millisecond)

// These are multiples of the budget.
const (
	trustedFrom   = 1.0 / 3 // a forecast that rests on less work than this is scaled down in proportion
	committedFrom = 0.5     // until this is spent, the forecast of the whole sum must be within tolerance
	tolerance     = 2
	overrun       = 6 // and afterwards within this
)

// NewMeter returns a meter whose refusal says that what is too large.
func NewMeter(ctx context.Context, budget chain.Budget, what string) *Meter {
	nanoseconds := int(min(budget, math.MaxInt/(2*overrun)))
	return &Meter{ctx: ctx, what: what, budget: nanoseconds, limit: overrun * nanoseconds}
}

// Expect tells the meter the stages of the sum that is about to begin.
func (m *Meter) Expect(stages []Stage) {
	m.forecast = forecast{stages: stages, begun: m.spent, last: m.spent, atFirst: m.spent, atDone: m.spent}
}

// EndStage says that one more of the expected stages is done.
func (m *Meter) EndStage() { m.forecast.endStage(m.spent) }

// Charge spends about so many nanoseconds, and reports whether to go on.
func (m *Meter) Charge(cost int) bool {
	m.spent += cost
	if m.spent > m.next && m.err == nil {
		m.check()
	}
	return m.err == nil
}

func (m *Meter) check() {
	work.Report(m.ctx, "counting", m.forecast.done, len(m.forecast.stages))
	m.err = m.ctx.Err()
	limit := min(m.limit, m.forecast.atDone+m.budget)
	if m.spent > limit {
		m.stop(work.Effort, "")
	}
	if m.forecast.due(m.spent) {
		m.foresee()
	}
	m.next = min(limit, m.spent+min(checkInterval, m.budget/32))
}

// foresee refuses a sum whose later stages will not fit.
func (m *Meter) foresee() {
	trust := min(1, float64(m.spent-m.forecast.begun)/(trustedFrom*float64(m.budget)))
	m.require(trust * m.forecast.rest(m.spent))
}

// require refuses a sum that is forecast to need so many more nanoseconds, if they are too many.
// It reports whether to go on.
func (m *Meter) require(cost float64) bool {
	spent, budget := float64(m.spent), float64(m.budget)
	allowed := overrun * budget
	if spent < committedFrom*budget {
		allowed = tolerance * budget
	}
	if spent+cost > allowed {
		m.stop(work.Effort, "")
	}
	return m.err == nil
}

// Refuse ends the work at the limit on memory, which no budget lifts.
func (m *Meter) Refuse() { m.stop(work.Size, " in the memory that a count may take") }

func (m *Meter) stop(resource work.Resource, detail string) {
	if m.err == nil {
		m.err = work.Exceeded(resource, 0, "%s too large to count exactly%s", m.what, detail)
	}
}

// Err returns why the work was cut short, if it was.
func (m *Meter) Err() error { return m.err }
