package verify

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/expr"
	"github.com/oddwalk/oddwalk/workbench/symbolic"
)

// This file proves comparisons for every fugacity at once, on the instances that have one.

const (
	fugacityFlag  = "fugacity"
	everyFugacity = "(0,inf)"
)

// The most states on which congestions are followed, and eigenvalues at [DefaultSize].
// The second doubles with each further size, up to the first.
const (
	followedStates   = 400
	polynomialStates = 16
)

// A rangeJob is an instance with the fugacity left free, and the claims that are tried on it.
type rangeJob struct {
	spec       catalog.Spec // at any one fugacity
	claims     []*claimRun
	eigenvalue int // the cap on states for comparisons of eigenvalues

	trial    *trial
	families map[string]*symbolic.Family // by their specs
	findings [][]finding                 // by claim and part: proved, refuted or untried
}

// tryEveryFugacity tries each claim that is not yet refuted, on each instance of its families.
func tryEveryFugacity(ctx context.Context, claims []*claimRun, size int) error {
	claims = slices.DeleteFunc(slices.Clone(claims), func(c *claimRun) bool {
		return c.whole.counts[refuted] > 0 || !slices.ContainsFunc(c.Parts, c.follows)
	})
	var jobs []*rangeJob
	bySpec := map[string]*rangeJob{}
	for j := range familyJobs(claims, size) {
		kind, _ := catalog.Lookup(j.spec.Chain) // an unknown chain has no fugacity
		if _, err := kind.Param(fugacityFlag); err != nil || j.family.build != nil {
			continue
		}
		key := j.spec.With(fugacityFlag, "").String()
		if bySpec[key] == nil {
			bySpec[key] = &rangeJob{spec: j.spec, eigenvalue: polynomialStates << min(max(size-DefaultSize, 0), 4)}
			jobs = append(jobs, bySpec[key])
		}
		for _, c := range j.claims {
			if !slices.Contains(bySpec[key].claims, c) {
				bySpec[key].claims = append(bySpec[key].claims, c)
			}
		}
	}
	oneThread := work.WithProgress(work.WithThreads(ctx, 1), nil)
	err := work.Each(ctx, len(jobs), func(_, i int) error {
		work.Report(ctx, "trying every fugacity", i, len(jobs))
		return jobs[i].try(oneThread)
	})
	if err != nil {
		return err
	}
	for _, j := range jobs {
		for i, findings := range j.findings {
			j.claims[i].addEveryFugacity(findings)
		}
	}
	return nil
}

// addEveryFugacity takes the finding of each part on one instance at all fugacities.
func (c *claimRun) addEveryFugacity(findings []finding) {
	if slices.ContainsFunc(findings, func(f finding) bool { return f.status == refuted }) {
		c.add(findings)
		return
	}
	if slices.ContainsFunc(findings, func(f finding) bool { return f.status == proved }) {
		c.whole.everyFugacity++
	}
	for i, f := range findings {
		if f.status == proved {
			c.byPart[i].everyFugacity++
		}
	}
}

// follows reports whether a part is about eigenvalues or congestions, and names nothing that
// cannot be followed as the fugacity varies.
func (c *checker) follows(p Part) bool {
	check := c.conditions[p.Check]
	if p.forAll != nil || symbolic.OfSupport(check.Expr) && c.simulator(p) == "" {
		return false
	}
	for _, name := range check.Names() {
		if t := c.term(name); t != nil && !t.ofGraph && t.simulator == "" {
			return false
		}
	}
	return symbolic.Follows(check.Expr) && !slices.ContainsFunc(c.hypotheses(p), func(h Condition) bool {
		given := c.conditions[h.Check]
		ofGraph := !slices.ContainsFunc(given.Names(), func(name string) bool {
			return name == fugacityFlag || c.term(name) != nil && !c.term(name).ofGraph
		})
		if given.usesTerms || c.simulator(p) != "" {
			return !ofGraph || !symbolic.OfSupport(given.Expr)
		}
		return !symbolic.Follows(given.Expr)
	})
}

// simulator returns the chain that simulates the instance in a part, or "".
func (c *checker) simulator(p Part) string {
	for _, name := range c.conditions[p.Check].Names() {
		if t := c.term(name); t != nil && t.simulator != "" {
			return t.simulator
		}
	}
	return ""
}

func (j *rangeJob) try(ctx context.Context) error {
	in, err := catalog.Build(ctx, j.spec, catalog.Inputs{})
	if err != nil {
		return err
	}
	j.trial = newTrial(in, workbench.Options{MaxStates: followedStates, Budget: familyBudget, Lean: true})
	j.families = map[string]*symbolic.Family{}
	defer func() { j.trial, j.families = nil, nil }() // only the findings are kept
	m, err := j.trial.Matrix(ctx)
	if err != nil || m.Len() == 1 {
		return unlessUnproved(err)
	}
	for _, c := range j.claims {
		findings := make([]finding, len(c.Parts))
		for i, p := range c.Parts {
			costly := symbolic.UsesEigenvalues(c.conditions[p.Check].Expr)
			tooLarge := m.Len() > c.maxStates || costly && m.Len() > j.eigenvalue
			if tooLarge || !c.follows(p) || c.chains != nil && !j.trial.isOneOf(c.chains) {
				continue
			}
			findings[i], err = j.tryPart(ctx, c.checker, p)
			if err = unlessUnproved(err); err != nil {
				return fmt.Errorf("%s on %s, for every fugacity: %w", c.ID, j.spec, err)
			}
			findings[i].states = m.Len()
		}
		j.findings = append(j.findings, findings)
	}
	return nil
}

// unlessUnproved drops an error that only says that there is no proof for every fugacity.
func unlessUnproved(err error) error {
	if errors.Is(err, work.ErrLimit) || errors.As(err, new(ratfunc.Opaque)) {
		return nil
	}
	return err
}

// tryPart decides a part that [checker.follows].
func (j *rangeJob) tryPart(ctx context.Context, c *checker, p Part) (finding, error) {
	spec := j.spec.With(fugacityFlag, everyFugacity)
	with := catalog.Spec{}
	if c.lazy {
		spec = spec.With("lazy", catalog.On)
	}
	simulator := c.simulator(p)
	var given []*expr.Expr
	for _, h := range c.hypotheses(p) {
		parsed := c.conditions[h.Check]
		if !parsed.usesTerms && simulator == "" {
			given = append(given, parsed.Expr)
			continue
		}
		// It is the same at every fugacity.
		if v, err := parsed.Decide(ctx, c.env(j.trial, nil)); err != nil || v.Truth != quantity.True {
			return finding{}, err
		}
	}
	if simulator != "" {
		with = spec.With("graph", "").With(fugacityFlag, "")
		flags := map[string]string{"graph": spec.Flags["graph"], fugacityFlag: everyFugacity, "lazy": catalog.On}
		spec = catalog.Spec{Chain: simulator, Flags: flags}
	}
	check, err := j.withoutTerms(ctx, c, p)
	if err != nil {
		return finding{}, err
	}
	if j.families[spec.String()] == nil {
		opts := symbolic.Options{Analysis: j.trial.Options, With: with}
		opts.Analysis.MixingBudget = chosenBudget
		if j.families[spec.String()], err = symbolic.New(spec, opts); err != nil {
			return finding{}, err
		}
	}
	d, err := j.families[spec.String()].Decide(ctx, check, given...)
	switch {
	case err != nil:
		return finding{}, err
	case d.Fails != nil:
		return j.counterexample(ctx, c, p, d.Fails[0])
	case d.Holds != nil && d.Missing == nil:
		return finding{status: proved}, nil
	}
	return finding{}, nil
}

var namePattern = regexp.MustCompile(`[A-Za-z_]\w*`)

// withoutTerms returns a part's comparison with each term, and each fixed parameter, replaced by what it stands for.
func (j *rangeJob) withoutTerms(ctx context.Context, c *checker, p Part) (*expr.Expr, error) {
	var failure error
	text := namePattern.ReplaceAllStringFunc(p.Check, func(name string) string {
		t := c.term(name)
		switch {
		case t == nil && name != fugacityFlag && j.spec.Flags[name] != "":
			return "(" + j.spec.Flags[name] + ")"
		case t == nil:
			return name
		case t.simulator != "":
			return workbench.ComparisonCongestion + "(canonical)"
		}
		q, err := j.trial.value(ctx, t, workbench.Exact)
		failure = errors.Join(failure, err)
		return "(" + q.String() + ")"
	})
	if failure != nil {
		return nil, failure
	}
	return expr.ParseCondition(text)
}

// counterexample returns the finding of a part that fails on a range, with its two sides at a value in it.
func (j *rangeJob) counterexample(ctx context.Context, c *checker, p Part, r ratfunc.Range) (finding, error) {
	f := finding{status: refuted, spec: j.spec.With(fugacityFlag, everyFugacity), where: "for λ in " + r.String()}
	f.verdict.Part = p.Check
	f.verdict.Op = c.conditions[p.Check].Tree().Op
	value := r.Inside()
	if value == nil {
		return f, nil
	}
	f.spec = j.spec.With(fugacityFlag, value.RatString())
	in, err := catalog.Build(ctx, f.spec, catalog.Inputs{})
	if err != nil {
		return f, err
	}
	t := newTrial(in, j.trial.Options)
	if c.lazy {
		if t, err = t.lazy(); err != nil {
			return f, err
		}
	}
	f.verdict, err = c.conditions[p.Check].Decide(ctx, c.env(t, nil))
	return f, err
}
