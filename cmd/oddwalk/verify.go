package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/verify"
)

var (
	onOption        = newOption("on", "'CHAIN flags'", "try the claims on this instance alone", catalog.ParseSpec)
	upToOption      = newOption("up-to", "N", "try every graph, family of intervals, sequence of degrees and pair of margins up to size N", whole(1, 12)).or(strconv.Itoa(verify.DefaultSize))
	asPrintedOption = newSwitch("as-printed", "take the published form of the claims that had to be mended")
	verifyEpsilon   = newOption(epsilonOption.Name, "ε", "take mixing times at ε (default: both 1/4 and 1/100)", probability)
	capOption       = newOption(maxStatesOption.Name, "N", "skip instances with more than N states (default: each claim's own cap)", whole(1, math.MaxInt32))
)

var verifyCommand = command{
	name:    "verify",
	summary: "check published theorems on small instances, rigorously",
	description: "Tries claims from Matthews 2008 and Greenhill 2013: all of them, or those named.\n" +
		"`oddwalk list claims` has the names. " + verify.Caveat + "\n" +
		"The exit code is 1 if a claim fails, and otherwise 3 if one stays undecided.",
	example:  "oddwalk verify cheeger odd-walk --on 'walk --graph petersen'",
	operands: "[CLAIM…]",
	options:  []flag{onOption, upToOption, asPrintedOption, verifyEpsilon, capOption, jsonOption, outputOption, threadsOption, deadlineOption},
	run:      runVerify,
}

func runVerify(c *call) error {
	opts := verify.Options{UpTo: upToOption.get(c), AsPrinted: asPrintedOption.get(c), Epsilon: verifyEpsilon.get(c), MaxStates: capOption.get(c)}
	claims, err := verify.Select(c.operands...)
	if err != nil {
		return err
	}
	if claims == nil {
		claims = slices.DeleteFunc(verify.Catalogue(), func(claim *verify.Claim) bool { return opts.AsPrinted && !claim.Mended() })
	}
	s := new(sheet)
	if onOption.given(c) {
		if upToOption.given(c) {
			return errors.New("give --on or --up-to, not both")
		}
		if opts.On, err = catalog.Build(c.ctx, onOption.get(c), catalog.Inputs{Stdin: os.Stdin}); err != nil {
			return fmt.Errorf("--on: %w", err)
		}
		s = newSheet(opts.On)
		s.line()
	}
	ctx, cancel := c.limited()
	defer cancel()
	results, err := verify.Run(ctx, claims, opts)
	if err = cmp.Or(ctx.Err(), err); err != nil { // verdicts never depend on time
		return err
	}
	s.key("claims", results)
	s.key("caveat", verify.Caveat)
	s.verdicts(results, opts.On == nil)
	for _, r := range results {
		if len(c.operands) > 0 || r.Verdict == verify.Fails {
			s.claim(r, opts.On == nil)
		}
	}
	s.line()
	s.line(summary(results) + ". " + verify.Caveat)
	if err := c.print(s); err != nil {
		return err
	}
	if ids := withVerdict(results, verify.Fails); ids != nil {
		return failure("refuted: " + strings.Join(ids, ", "))
	}
	if ids := withVerdict(results, verify.Undecided); ids != nil {
		return work.Limitf("undecided: %s", strings.Join(ids, ", "))
	}
	return nil
}

func withVerdict(results []verify.Result, v verify.Verdict) (ids []string) {
	for _, r := range results {
		if r.Verdict == v {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func summary(results []verify.Result) string {
	var counts []string
	for _, v := range []verify.Verdict{verify.Holds, verify.Fails, verify.Undecided, verify.NotApplicable} {
		if n := len(withVerdict(results, v)); n > 0 {
			counts = append(counts, fmt.Sprintf("%s: %d", v, n))
		}
	}
	return phrase.Count(len(results), "claim") + " (" + strings.Join(counts, ", ") + ")"
}

// verdicts adds the table. It names each instance if there are many.
func (s *sheet) verdicts(results []verify.Result, many bool) {
	s.line("claim", "verdict", "tried", "skipped", "n/a", "tightest case, or smallest counterexample")
	for _, r := range results {
		s.line(r.ID, string(r.Verdict), strconv.Itoa(r.Instances), strconv.Itoa(r.Skipped), strconv.Itoa(r.NotApplicable), evidence(r.Outcome, many))
		if r.Verdict == verify.Undecided && r.Unsettled == nil {
			s.note("--max-states raises the cap")
		}
	}
}

// claim adds a statement and each of its comparisons.
func (s *sheet) claim(r verify.Result, many bool) {
	s.line()
	s.line(fmt.Sprintf("%s (%s)", r.ID, r.Source))
	s.line("  " + r.Statement)
	for _, p := range r.Parts {
		s.line("  " + p.Check)
		if p.ForAll != "" {
			s.line("    for every " + p.ForAll)
		}
		verdict := string(p.Verdict)
		switch {
		case many && p.Verdict == verify.Holds:
			verdict += fmt.Sprintf(" on %d", p.Instances)
		case many && p.Verdict == verify.Fails:
			verdict += fmt.Sprintf(" on %d of %d", p.Failed, p.Instances)
		}
		s.line("    " + verdict + ": " + evidence(p.Outcome, many))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Terms)) {
		s.line("  " + name + ": " + r.Terms[name])
	}
	if r.Counterexample != nil {
		s.line("  reproduce with: " + r.Counterexample.Command)
	}
}

// How a relation is shown where it is true, and where it is false.
var relations = map[string][2]string{"<=": {"≤", ">"}, ">=": {"≥", "<"}, "==": {"=", "≠"}, "<": {"<", "≥"}, ">": {">", "≤"}}

// evidence returns both sides of a comparison and where they were found, or the
// reason why there are none.
func evidence(o verify.Outcome, many bool) string {
	w := cmp.Or(o.Tightest, o.Counterexample, o.Unsettled)
	if w == nil {
		return o.Reason
	}
	text := o.Reason
	if o.Tightest != nil {
		text = fmt.Sprintf("%s %s %s", side(w.Left), relations[w.Relation][0], side(w.Right))
	} else if o.Counterexample != nil {
		text = fmt.Sprintf("%s %s %s", side(w.Left), relations[w.Relation][1], side(w.Right))
	}
	if many {
		text += " on " + w.Instance
	}
	if w.Epsilon != "" {
		text += ", ε = " + w.Epsilon
	}
	if w.Where != "" {
		text += ", " + w.Where
	}
	return text
}

// side shows a short fraction as it is, and anything else by its leading digits.
func side(q quantity.Quantity) string {
	if r, exact := q.Rat(); exact && len(r.RatString()) <= 12 {
		return r.RatString()
	}
	return q.Decimal(6)
}

func claimItem(c *verify.Claim) item {
	description := fmt.Sprintf("%s (%s)", c.Statement, c.Source)
	if c.Mended() {
		description = fmt.Sprintf("%s (mended from %s)", c.Statement, c.Source)
	}
	return item{c.ID, description}
}
