package verify

import (
	"cmp"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/expr"
)

// A standing is what became of a part on an instance. The later outweighs the earlier.
type standing int

const (
	untried standing = iota
	unmet            // a hypothesis is false
	over             // the instance is over the cap
	met
	open // neither proved nor refuted
	refuted
)

// A finding is a standing, with its evidence.
type finding struct {
	standing standing
	reason   string
	verdict  expr.Verdict

	spec    catalog.Spec
	states  int      // 0 if they were not listed
	epsilon *big.Rat // nil if it plays no part
	where   string   // the binding of a quantifier
}

// or returns the more telling of two findings, or f if they tell as much: the
// weightier standing, then the smallest counterexample or the tightest instance.
func (f finding) or(g finding) finding {
	order := cmp.Compare(g.standing, f.standing)
	switch {
	case order != 0:
	case f.standing == met:
		order = cmp.Or(cmp.Compare(f.slack(), g.slack()), cmp.Compare(g.states, f.states))
	case f.standing > met:
		order = cmp.Compare(f.states, g.states)
	}
	if order > 0 {
		return g
	}
	return f
}

// slack is rounded so that the last bits of an enclosure, which differ between
// processors, do not choose the tightest instance. An identity is tight everywhere,
// and so comes after any inequality.
func (f finding) slack() float64 {
	if f.verdict.Op == "==" {
		return math.Inf(1)
	}
	return math.Round(f.verdict.Slack * 1e6)
}
