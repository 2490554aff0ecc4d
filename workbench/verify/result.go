package verify

import (
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/oddwalk/oddwalk/quantity"
)

// Caveat says what a verdict is worth.
const Caveat = "A verdict covers the instances tried, and is no proof."

// A Verdict is what a claim comes to on the instances tried.
type Verdict string

// The verdicts.
const (
	Holds         Verdict = "holds"
	Fails         Verdict = "fails"
	Undecided     Verdict = "undecided"
	NotApplicable Verdict = "not-applicable"
)

// A Result is the outcome of a claim, and of each of its parts.
type Result struct {
	ID        string `json:"id"`
	Source    string `json:"source"`
	Statement string `json:"statement"`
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
	// Instances counts those that were tried, of which Failed are counterexamples.
	Instances     int `json:"instances"`
	Failed        int `json:"failed"`
	Skipped       int `json:"skipped"`
	NotApplicable int `json:"not_applicable"`
	// Reason names the unmet hypothesis, or says why the verdict is undecided.
	Reason string `json:"reason,omitempty"`

	// At most one of these is set: the nearest to equality, the one with fewest
	// states, or one that stayed undecided.
	Tightest       *Witness `json:"tightest,omitempty"`
	Counterexample *Witness `json:"counterexample,omitempty"`
	Unsettled      *Witness `json:"unsettled,omitempty"`
}

// A Witness is one comparison on one instance.
type Witness struct {
	Instance string            `json:"instance"`
	States   int               `json:"states,omitempty"`
	Epsilon  string            `json:"epsilon,omitempty"`
	Where    string            `json:"where,omitempty"`
	Check    string            `json:"check"`
	Left     quantity.Quantity `json:"left"`
	Relation string            `json:"relation"`
	Right    quantity.Quantity `json:"right"`
	Command  string            `json:"command"` // that repeats it
}

// A tally adds up findings, in the order of the instances.
type tally struct {
	counts [refuted + 1]int
	worst  finding
}

func (t *tally) add(f finding) {
	t.counts[f.standing]++
	t.worst = t.worst.or(f)
}

// outcome reads the tally. The command is that of the claim, with no instance.
func (t *tally) outcome(command string) Outcome {
	o := Outcome{
		Instances: t.counts[met] + t.counts[open] + t.counts[refuted], Failed: t.counts[refuted],
		Skipped: t.counts[over], NotApplicable: t.counts[unmet], Reason: t.worst.reason,
	}
	switch t.worst.standing {
	case untried:
		o.Verdict, o.Reason = NotApplicable, "no instance is so small"
	case unmet:
		o.Verdict = NotApplicable
	case over:
		o.Verdict = Undecided
	case met:
		o.Verdict, o.Tightest = Holds, t.worst.witness(command)
	case open:
		o.Verdict, o.Unsettled = Undecided, t.worst.witness(command)
	case refuted:
		o.Verdict, o.Counterexample = Fails, t.worst.witness(command)
	}
	return o
}

func (f finding) witness(command string) *Witness {
	w := &Witness{
		Instance: f.spec.String(), States: f.states, Where: f.where,
		Check: f.verdict.Part, Left: f.verdict.Left, Relation: f.verdict.Op, Right: f.verdict.Right,
	}
	w.Command = command + " --on " + quote(w.Instance)
	if f.epsilon != nil {
		w.Epsilon = f.epsilon.RatString()
		w.Command += " --epsilon " + w.Epsilon
	}
	return w
}

// quote makes one word for a shell, in double quotes if that spares escaping single ones.
func quote(word string) string {
	if strings.Contains(word, "'") && !strings.ContainsAny(word, "\"$`\\!") {
		return `"` + word + `"`
	}
	return shellquote.Join(word)
}

// A ledger holds the tallies of a claim.
type ledger struct {
	whole tally
	parts []tally
}

func (l *ledger) add(found []finding) {
	var worst finding
	for i, f := range found {
		l.parts[i].add(f)
		worst = worst.or(f)
	}
	l.whole.add(worst)
}

func (l *ledger) result(j *judge, command string) Result {
	r := Result{ID: j.ID, Source: j.Source, Statement: j.Statement, Outcome: l.whole.outcome(command), Terms: map[string]string{}}
	for i, p := range j.parts {
		o := l.parts[i].outcome(command)
		r.Parts = append(r.Parts, PartResult{Check: p.check, Outcome: o})
		if p.forAll != nil {
			r.Parts[i].ForAll = p.forAll.words
		}
		for _, name := range j.conditions[p.check].Names() {
			if t := j.term(name); t != nil {
				r.Terms[name] = t.meaning
			}
		}
		// A claim does not hold while a part of it was only ever skipped.
		if r.Verdict == Holds && o.Verdict == Undecided {
			r.Verdict, r.Tightest, r.Reason = Undecided, nil, fmt.Sprintf("%s: %s", p.check, o.Reason)
		}
	}
	return r
}
