package verify

import (
	"fmt"
	"math/big"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// Caveat says what a verdict is worth.
const Caveat = "A verdict covers the instances tried, and is no proof."

// A Verdict is what a claim comes to on the instances tried.
type Verdict string

// The verdicts.
const (
	Holds         Verdict = "holds"          // it was proved on each instance tried, and there was one
	Fails         Verdict = "fails"          // it was refuted on an instance
	Undecided     Verdict = "undecided"      // a comparison was not settled, or all instances were over the cap
	NotApplicable Verdict = "not-applicable" // no instance met the hypotheses
)

// A Result is the outcome of a claim, and of each of its parts.
type Result struct {
	ID        string `json:"id"`
	Source    string `json:"source"`
	Statement string `json:"statement"`
	Note      string `json:"note,omitempty"`
	Ambiguity string `json:"ambiguity,omitempty"`
	// AsPrinted marks the result of a published form that had to be mended.
	AsPrinted bool `json:"as_printed,omitempty"`
	Outcome
	Parts []PartResult `json:"parts"`
	// Terms says what each of the claim's own names in the comparisons means.
	Terms map[string]string `json:"terms,omitempty"`
}

// A PartResult is the outcome of one comparison.
type PartResult struct {
	Check  string `json:"check"`
	ForAll string `json:"for_every,omitempty"`
	Outcome
}

// An Outcome is a verdict with its evidence.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	// Instances counts those that were tried.
	Instances int `json:"instances"`
	// Nontrivial counts those of them that are evidence, for the claim or against it: some
	// comparison was refuted, or was proved and is not trivial there. See [Part.Trivial].
	Nontrivial    int `json:"nontrivial"`
	Failed        int `json:"failed"`  // counterexamples
	Skipped       int `json:"skipped"` // over the cap on states
	NotApplicable int `json:"not_applicable"`
	// EveryFugacity counts the instances, each less its fugacity, on which a comparison was also
	// proved for every λ > 0 that meets the hypotheses.
	EveryFugacity int `json:"every_fugacity,omitempty"`
	// Reason names the unmet hypothesis, or says why the verdict is undecided, or why
	// one that holds does so only trivially.
	Reason string `json:"reason,omitempty"`

	// At most one of these is set. The tightest case is the nearest to equality, and is trivial
	// only if all are. The counterexample and the unsettled case are those with fewest states.
	Tightest       *Witness `json:"tightest,omitempty"`
	Counterexample *Witness `json:"counterexample,omitempty"`
	Unsettled      *Witness `json:"unsettled,omitempty"`
}

// A Witness is one comparison on one instance.
type Witness struct {
	Spec     catalog.Spec      `json:"-"`
	Instance string            `json:"instance"`          // Spec in words
	States   int               `json:"states,omitempty"`  // 0 if they were not listed
	Epsilon  *big.Rat          `json:"epsilon,omitempty"` // nil if it plays no part
	Where    string            `json:"where,omitempty"`   // the state or coupling, in a statement about every one
	Check    string            `json:"check"`
	Left     quantity.Quantity `json:"left"`
	Relation string            `json:"relation"`
	Right    quantity.Quantity `json:"right"`
	// Command is for a caller to say how to repeat the comparison. [Run] leaves it empty.
	Command string `json:"command,omitempty"`
}

func (f finding) witness() *Witness {
	return &Witness{
		Spec: f.spec, Instance: f.spec.String(), States: f.states, Epsilon: f.epsilon, Where: f.where,
		Check: f.verdict.Part, Left: f.verdict.Left, Relation: f.verdict.Op, Right: f.verdict.Right,
	}
}

// A tally adds up one finding for each instance.
type tally struct {
	counts        [statusCount]int
	prevailing    finding
	everyFugacity int
}

func (t *tally) add(f finding) {
	t.counts[f.status]++
	t.prevailing = prevailing(t.prevailing, f)
}

func (t *tally) outcome() Outcome {
	nontrivial := t.counts[proved] + t.counts[refuted]
	o := Outcome{
		Instances:     nontrivial + t.counts[trivial] + t.counts[unsettled],
		Nontrivial:    nontrivial,
		Failed:        t.counts[refuted],
		Skipped:       t.counts[overCap],
		NotApplicable: t.counts[inapplicable],
		EveryFugacity: t.everyFugacity,
		Reason:        t.prevailing.reason,
	}
	switch t.prevailing.status {
	case untried:
		o.Verdict = NotApplicable
		o.Reason = "no instance is so small"
	case inapplicable:
		o.Verdict = NotApplicable
	case overCap:
		o.Verdict = Undecided
	case trivial, proved:
		o.Verdict = Holds
		o.Tightest = t.prevailing.witness()
	case unsettled:
		o.Verdict = Undecided
		o.Unsettled = t.prevailing.witness()
	case refuted:
		o.Verdict = Fails
		o.Counterexample = t.prevailing.witness()
	}
	return o
}

// A claimRun is a claim with its findings so far.
type claimRun struct {
	*checker
	asPrinted bool
	whole     tally
	byPart    []tally
}

// add takes the finding of each part on one instance.
func (c *claimRun) add(findings []finding) {
	var whole finding
	for i, f := range findings {
		c.byPart[i].add(f)
		whole = prevailing(whole, f)
	}
	c.whole.add(whole)
}

func (c *claimRun) result() Result {
	r := Result{
		ID: c.ID, Source: c.Source, Statement: c.Statement, Note: c.Note, Ambiguity: c.Ambiguity,
		AsPrinted: c.asPrinted, Outcome: c.whole.outcome(), Terms: map[string]string{},
	}
	for i, p := range c.Parts {
		part := PartResult{Check: p.Check, Outcome: c.byPart[i].outcome()}
		if p.forAll != nil {
			part.ForAll = p.forAll.words
		}
		r.Parts = append(r.Parts, part)
		for _, name := range c.conditions[p.Check].Names() {
			if t := c.term(name); t != nil {
				r.Terms[name] = t.Meaning
			}
		}
		// A claim does not hold while a part of it was only ever skipped.
		if r.Verdict == Holds && part.Verdict == Undecided {
			r.Verdict = Undecided
			r.Tightest = nil
			r.Reason = fmt.Sprintf("%s: %s", p.Check, part.Reason)
		}
	}
	return r
}

// A Report is the result of `oddwalk verify`.
type Report struct {
	workbench.Header
	Claims []Result `json:"claims"`
	Caveat string   `json:"caveat"`
}

// NewReport returns the report of some results. They are on one instance, or on each
// claim's own if that is nil.
func NewReport(on *catalog.Instance, results []Result) *Report {
	return &Report{Header: workbench.NewHeader(on), Claims: results, Caveat: Caveat}
}
