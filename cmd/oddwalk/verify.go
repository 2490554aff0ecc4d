package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/verify"
)

var (
	onOption   = newOption("on", "'CHAIN flags'", "try the claims on this instance alone", catalog.ParseSpec)
	upToOption = newOption("up-to", "N",
		"try every graph, family of intervals, sequence of degrees and pair of margins up to size N",
		whole(1, 12)).or(strconv.Itoa(verify.DefaultSize))
	asPrintedOption = newSwitch("as-printed", "take the published form of the claims that had to be mended")
	verifyEpsilon   = newOption(epsilonOption.Name, "ε",
		"take mixing times at ε (default: both 1/4 and 1/100)", probability)
	capOption = newOption(maxStatesOption.Name, "N",
		"skip instances with more than N states (default: each claim's own cap)", whole(1, math.MaxInt32))
)

var verifyCommand = command{
	name:    "verify",
	summary: "check published theorems on small instances, rigorously",
	description: "Tries claims from Matthews 2008, Greenhill 2013 and the textbooks: all of them, or those named.\n" +
		"`oddwalk list claims` has the names. " + verify.Caveat + "\n" +
		"The exit code is 1 if a claim fails, and otherwise 3 if one stays undecided.",
	example:  "oddwalk verify cheeger odd-walk --on 'walk --graph petersen'",
	operands: "[CLAIM…]",
	options: []flag{
		onOption, upToOption, asPrintedOption, verifyEpsilon, capOption,
		jsonOption, outputOption, threadsOption, deadlineOption,
	},
	run: runVerify,
}

func runVerify(c *call) error {
	opts := verify.Options{
		UpTo:      upToOption.get(c),
		AsPrinted: asPrintedOption.get(c),
		Epsilon:   verifyEpsilon.get(c),
		MaxStates: capOption.get(c),
	}
	claims, err := chosenClaims(c.operands, opts.AsPrinted)
	if err != nil {
		return err
	}
	var on *catalog.Instance
	many := !onOption.given(c)
	if !many {
		if upToOption.given(c) {
			return errors.New("give --on or --up-to, not both")
		}
		on, err = c.instanceOf(onOption)
		if err != nil {
			return err
		}
		opts.On = []*catalog.Instance{on}
	}
	ctx, cancel := c.limited()
	defer cancel()
	results, err := verify.Run(ctx, claims, opts)
	if err = cmp.Or(ctx.Err(), err); err != nil { // verdicts never depend on time
		return err
	}
	for _, r := range results {
		addCommands(r)
	}
	s := sheetOf(verify.NewReport(on, results))
	if !many {
		s.line()
	}
	s.verdicts(results, many)
	for _, r := range results {
		if len(c.operands) > 0 || r.Verdict == verify.Fails {
			s.claim(r, many)
		}
	}
	s.everyFugacity(results)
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

// chosenClaims returns the named claims or, if there are none, all those that the run is about.
func chosenClaims(ids []string, asPrinted bool) ([]*verify.Claim, error) {
	switch {
	case len(ids) > 0:
		return verify.Select(ids...)
	case asPrinted:
		return slices.DeleteFunc(verify.Catalogue(), func(c *verify.Claim) bool { return !c.Mended() }), nil
	}
	return verify.Catalogue(), nil
}

// addCommands gives each witness of a result the command that repeats it.
func addCommands(r verify.Result) {
	outcomes := []verify.Outcome{r.Outcome}
	for _, p := range r.Parts {
		outcomes = append(outcomes, p.Outcome)
	}
	for _, o := range outcomes {
		w := witnessOf(o)
		if w == nil {
			continue
		}
		w.Command = "oddwalk verify " + r.ID
		if r.AsPrinted {
			w.Command += " --as-printed"
		}
		if len(w.Spec.Flags) > 0 { // otherwise the instance is the claim's own, and --on cannot name it
			w.Command += " --on " + phrase.ShellWord(w.Spec.String())
		}
		if w.Epsilon != nil {
			w.Command += " --epsilon " + w.Epsilon.RatString()
		}
	}
}

// witnessOf returns the one witness of an outcome, or nil.
func witnessOf(o verify.Outcome) *verify.Witness {
	return cmp.Or(o.Tightest, o.Counterexample, o.Unsettled)
}

func withVerdict(results []verify.Result, v verify.Verdict) (ids []string) {
	for _, r := range results {
		if r.Verdict == v {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

// summary counts the claims with each verdict, and names those that have only trivial cases for it.
func summary(results []verify.Result) string {
	var counts []string
	for _, v := range []verify.Verdict{verify.Holds, verify.Fails, verify.Undecided, verify.NotApplicable} {
		if n := len(withVerdict(results, v)); n > 0 {
			counts = append(counts, fmt.Sprintf("%s: %d", v, n))
		}
	}
	text := phrase.Count(len(results), "claim") + " (" + strings.Join(counts, ", ") + ")"
	var trivial []string
	for _, r := range results {
		if onlyTrivially(r.Outcome) {
			trivial = append(trivial, r.ID)
		}
	}
	if trivial != nil {
		text += ". Only trivial cases, which are no evidence, were found for " + phrase.List(trivial, "and")
	}
	return text
}

func onlyTrivially(o verify.Outcome) bool { return o.Verdict == verify.Holds && o.Nontrivial == 0 }

// verdicts adds the table. It names each instance if there are many.
func (s *sheet) verdicts(results []verify.Result, many bool) {
	s.line("claim", "verdict", "tried", "nontrivial", "skipped", "n/a", "tightest case, or smallest counterexample")
	for _, r := range results {
		s.line(r.ID, string(r.Verdict), strconv.Itoa(r.Instances), strconv.Itoa(r.Nontrivial),
			strconv.Itoa(r.Skipped), strconv.Itoa(r.NotApplicable), evidence(r.Outcome, many))
		if r.Verdict == verify.Undecided && r.Unsettled == nil {
			s.report.Head().Notes.Add("--max-states raises the cap")
		}
	}
}

// everyFugacity adds the comparisons that were proved for all values of the fugacity, if there are any.
func (s *sheet) everyFugacity(results []verify.Result) {
	if !slices.ContainsFunc(results, func(r verify.Result) bool { return r.EveryFugacity > 0 }) {
		return
	}
	s.line()
	s.line("Proved for every fugacity λ > 0, on the smaller instances:")
	for _, r := range results {
		for _, p := range r.Parts {
			if p.EveryFugacity > 0 {
				s.line("  "+r.ID, "on "+strconv.Itoa(p.EveryFugacity), p.Check)
			}
		}
	}
}

// claim adds a statement and each of its comparisons.
func (s *sheet) claim(r verify.Result, many bool) {
	s.line()
	s.line(fmt.Sprintf("%s (%s)", r.ID, r.Source))
	s.line("  " + r.Statement)
	if r.Ambiguity != "" {
		s.line("  ambiguity: " + r.Ambiguity)
	}
	if r.Note != "" {
		s.line("  note: " + r.Note)
	}
	for _, p := range r.Parts {
		s.line("  " + p.Check)
		if p.ForAll != "" {
			s.line("    for every " + p.ForAll)
		}
		verdict := string(p.Verdict)
		switch {
		case many && p.Verdict == verify.Holds:
			verdict += fmt.Sprintf(" on %d (%d nontrivial)", p.Instances, p.Nontrivial)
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

// relations has the sign of each relation where it is true, and where it is false.
var relations = map[string]struct{ holds, fails string }{
	"<=": {"≤", ">"}, ">=": {"≥", "<"}, "==": {"=", "≠"}, "<": {"<", "≥"}, ">": {">", "≤"},
}

// relationOf returns the sign that is proved between the sides of an outcome's witness, or "".
func relationOf(o verify.Outcome) string {
	switch {
	case o.Tightest != nil:
		return relations[o.Tightest.Relation].holds
	case o.Counterexample != nil:
		return relations[o.Counterexample.Relation].fails
	}
	return ""
}

// evidence returns both sides of a comparison and where they were found, or the
// reason why there are none.
func evidence(o verify.Outcome, many bool) string {
	w := witnessOf(o)
	if w == nil {
		return o.Reason
	}
	text := o.Reason
	if relation := relationOf(o); relation != "" {
		text = fmt.Sprintf("%s %s %s", w.Left.Brief(6), relation, w.Right.Brief(6))
	}
	return text + circumstances(o, many)
}

// circumstances says where the witness of an outcome was found.
func circumstances(o verify.Outcome, many bool) (text string) {
	w := witnessOf(o)
	if many {
		text += " on " + w.Instance
	}
	if w.Epsilon != nil {
		text += ", ε = " + w.Epsilon.RatString()
	}
	if w.Where != "" {
		text += ", " + w.Where
	}
	if onlyTrivially(o) {
		text += " (trivial: " + o.Reason + ")"
	}
	return text
}

func claimItem(c *verify.Claim) item {
	description := fmt.Sprintf("%s (%s)", c.Statement, c.Source)
	if c.Mended() {
		description = fmt.Sprintf("%s (mended from %s)", c.Statement, c.Source)
	}
	return item{c.ID, description}
}
