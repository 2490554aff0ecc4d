package verify

import (
	"cmp"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/expr"
)

// A status is what became of a part on an instance. Where several findings are summed up,
// the last status in this list prevails.
type status int

const (
	untried      status = iota
	inapplicable        // a hypothesis is false
	overCap             // the instance has too many states
	trivial             // the comparison is true, but is no evidence
	proved
	unsettled // neither proved nor refuted
	refuted
	statusCount
)

// A finding is the status of a part on an instance, with its evidence.
type finding struct {
	status  status
	reason  string // for any status but proved and refuted
	verdict expr.Verdict

	spec    catalog.Spec
	states  int      // 0 if they were not listed
	epsilon *big.Rat // nil if it plays no part
	where   string   // the binding of a quantifier
}

// prevailing returns the finding that stands for both: the one with the later status, and then
// the tighter case or the smaller counterexample. In a tie it is f.
func prevailing(f, g finding) finding {
	order := cmp.Compare(g.status, f.status)
	if order == 0 {
		switch f.status {
		case trivial, proved:
			order = cmp.Or(cmp.Compare(f.slack(), g.slack()), cmp.Compare(g.states, f.states))
		case unsettled, refuted:
			order = cmp.Compare(f.states, g.states)
		}
	}
	if order > 0 {
		return g
	}
	return f
}

// slack returns how far the comparison is from equality. It is rounded so that the last bits of an
// enclosure, which differ between processors, do not choose the tightest instance. An identity is
// tight everywhere, and so comes after any inequality.
func (f finding) slack() float64 {
	if f.verdict.Op == "==" {
		return math.Inf(1)
	}
	return math.Round(f.verdict.Slack * 1e6)
}
