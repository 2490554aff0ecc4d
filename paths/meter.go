package paths

import (
	"sync/atomic"
	"time"

	"github.com/oddwalk/oddwalk/internal/work"
)

// The work of the steps in scoring a scheme whose loads are short numbers.
const (
	searchedArcCost work.Budget = 4 * time.Nanosecond  // looking at a transition in a search
	treeNodeCost    work.Budget = 10 * time.Nanosecond // adding the load of a state in a tree of routes
	routedStepCost  work.Budget = 30 * time.Nanosecond // making a step of a route, and adding its load
)

// A meter counts the work of scoring a scheme. The total does not depend on the order of
// the work, so neither does whether it passes the budget. A nil meter counts nothing.
type meter struct {
	budget work.Budget
	// loadCost is the extra work of adding one load, if the stationary law has long fractions.
	loadCost work.Budget
	spent    atomic.Int64
}

func (p *Problem) newMeter(budget work.Budget) *meter {
	if budget == 0 {
		return nil
	}
	words := 0
	for _, value := range p.pi.Dictionary() {
		words = max(words, len(value.Denom().Bits()))
	}
	return &meter{budget: budget, loadCost: work.Budget(2*(words-1)) * time.Nanosecond}
}

// chargeTree counts one tree of shortest routes.
func (m *meter) chargeTree(states, transitions int) {
	if m != nil {
		cost := work.Budget(states)*(treeNodeCost+m.loadCost) + work.Budget(transitions)*searchedArcCost/2
		m.spent.Add(int64(cost))
	}
}

// chargeRoutes counts routes with so many steps in all.
func (m *meter) chargeRoutes(steps int) {
	if m != nil {
		m.spent.Add(int64(work.Budget(steps) * (routedStepCost + m.loadCost)))
	}
}

// overBudget reports whether the work so far has passed the budget.
func (pl plan) overBudget() bool {
	if pl.meter == nil {
		return false
	}
	spent := work.Budget(pl.meter.spent.Load())
	if pl.searched != nil {
		spent += work.Budget(pl.searched.Load()) * searchedArcCost
	}
	return spent > pl.meter.budget
}
