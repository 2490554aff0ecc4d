package sample

import (
	"cmp"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A Ground is what an answer rests on.
type Ground string

// The grounds, from the firmest. Only the first four are accepted by default.
const (
	ByExactness   Ground = "exact"        // exact draws, or an exact count
	ByProvedSteps Ground = "proved steps" // a proved number of steps for this instance
	ByTheorem     Ground = "theorem"      // one of rapid mixing; diagnostics only choose the steps
	ByDiagnostics Ground = "diagnostics"  // alone, in a family where no slow phase is known
	Unproved      Ground = "unproved"     // diagnostics alone, where a slow phase could hide
	NoGround      Ground = "none"         // the steps were given
)

// A Warrant is a ground with its particulars.
type Warrant struct {
	Ground Ground `json:"ground"`
	// Reason names the theorem, or on the ground Unproved says why none applies.
	Reason string `json:"reason,omitempty"`
}

// String completes the words "this rests on".
func (w Warrant) String() string {
	switch w.Ground {
	case ByExactness:
		return "an exact method"
	case ByProvedSteps:
		return "a proved number of steps"
	case ByTheorem:
		return "a theorem of rapid mixing (" + w.Reason + "), with diagnostics to choose the steps"
	case ByDiagnostics:
		return "diagnostics alone, in a family where no slow phase is known"
	case Unproved:
		return "diagnostics alone, and is unproved, since a slow phase could hide: " + w.Reason
	}
	return "nothing, since the steps were given"
}

// WarrantOf returns what a run of c rests on if diagnostics choose its steps.
func WarrantOf(c chain.Chain) Warrant {
	var known chain.Mixing
	if mixer, ok := chain.As[chain.Mixer](c); ok {
		known = mixer.Mixing()
	}
	const rounding = 1e-9
	cells, _ := c.Space().Cells()
	switch {
	case known.Theorem != "":
		return Warrant{ByTheorem, known.Theorem}
	case known.Rate*float64(cells) > rounding:
		return Warrant{ByTheorem, "Bubley and Dyer 1997, for a chain that contracts under path coupling"}
	case known.NoSlowPhase:
		return Warrant{Ground: ByDiagnostics}
	}
	return Warrant{Unproved, cmp.Or(known.Doubt, "no theorem of rapid mixing is known for this chain")}
}

// LimitProof is the resource of a refusal that the option Unproved lifts.
const LimitProof chain.Resource = "proof"

// Refusal returns the error for the ground Unproved, and nil for any other.
func (w Warrant) Refusal() error {
	if w.Ground != Unproved {
		return nil
	}
	return work.Exceeded(LimitProof, 0, "a slow phase could hide from every run: %s", w.Reason)
}
