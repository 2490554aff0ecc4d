package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/expr"
)

// A judge decides one claim, on any number of instances at once.
type judge struct {
	*Claim
	conditions map[string]*expr.Expr // by their text
	maxStates  int
	epsilons   []*big.Rat
}

var isLazy = given("the lazy chain, or the plain one to make it from", "hold == 1/2")

func newJudge(c *Claim, maxStates int, epsilons []*big.Rat) (*judge, error) {
	j := &judge{c, map[string]*expr.Expr{}, maxStates, epsilons}
	for _, p := range c.parts {
		var locals []string
		for _, t := range c.terms {
			locals = append(locals, t.name)
		}
		if p.forAll != nil {
			locals = append(locals, p.forAll.names...)
		}
		texts := []string{p.check}
		for _, h := range c.hypotheses(p) {
			texts = append(texts, h.condition)
		}
		for _, text := range texts {
			var err error
			if j.conditions[text], err = expr.ParseCondition(text, locals...); err != nil {
				return nil, fmt.Errorf("claim %s: %w", c.ID, err)
			}
		}
	}
	return j, nil
}

// hypotheses returns all that a part assumes.
func (c *Claim) hypotheses(p part) []hypothesis {
	if c.lazy {
		return slices.Concat([]hypothesis{isLazy}, c.given, p.given)
	}
	return slices.Concat(c.given, p.given)
}

func (c *Claim) term(name string) *term {
	if i := slices.IndexFunc(c.terms, func(t *term) bool { return t.name == name }); i >= 0 {
		return c.terms[i]
	}
	return nil
}

// findings returns what each part of the claim comes to on one instance.
func (j *judge) findings(ctx context.Context, t *trial) ([]finding, error) {
	found := make([]finding, len(j.parts))
	if j.chains != nil && !slices.Contains(j.chains, t.Spec.Chain) {
		for i := range found {
			found[i] = finding{standing: unmet, reason: "needs the chain " + phrase.List(j.chains, "or")}
		}
		return found, nil
	}
	if j.lazy {
		var err error
		if t, err = t.lazy(); err != nil {
			return nil, err
		}
	}
	for i, p := range j.parts {
		f, err := j.find(ctx, t, p)
		if errors.Is(err, work.ErrLimit) {
			f = finding{standing: open, reason: err.Error()}
		} else if err != nil {
			return nil, fmt.Errorf("%s on %s: %w", j.ID, t.Spec, err)
		}
		found[i] = f
		found[i].spec = t.Spec
	}
	return found, ctx.Err()
}

// find decides one part. Hypotheses about the instance come before the cap, so
// that a large instance which the claim is not about is not called skipped.
func (j *judge) find(ctx context.Context, t *trial, p part) (finding, error) {
	if f, err := j.assume(ctx, t, p, false); err != nil || f.standing != met {
		return f, err
	}
	states := 0
	if !p.anySize {
		m, err := t.Matrix(ctx)
		if errors.Is(err, work.ErrLimit) || err == nil && m.Len() > j.maxStates {
			return finding{standing: over, reason: fmt.Sprintf("over the cap of %d states", j.maxStates)}, nil
		} else if err != nil {
			return finding{}, err
		}
		states = m.Len()
	}
	if f, err := j.assume(ctx, t, p, true); err != nil || f.standing != met {
		return f, err
	}
	epsilons := []*big.Rat{nil}
	if j.timed(p) {
		epsilons = j.epsilons
	}
	var worst finding
	for _, epsilon := range epsilons {
		f, err := j.conclude(ctx, t.at(cmp.Or(epsilon, t.Epsilon)), p)
		if err != nil {
			return finding{}, err
		}
		f.epsilon, f.states = epsilon, states
		worst = worst.or(f)
	}
	return worst, nil
}

// timed reports whether a part depends on ε.
func (j *judge) timed(p part) bool {
	return slices.ContainsFunc(j.conditions[p.check].Names(), func(name string) bool {
		return name == "epsilon" || strings.HasSuffix(name, "mixing_time")
	})
}

// assume decides the hypotheses about the instance, or those about its matrix.
func (j *judge) assume(ctx context.Context, t *trial, p part, ofMatrix bool) (finding, error) {
	for _, h := range j.hypotheses(p) {
		if h.ofMatrix != ofMatrix {
			continue
		}
		v, err := once(t, h.condition, func() (expr.Verdict, error) { return j.conditions[h.condition].Decide(ctx, j.env(t, nil)) })
		switch {
		case err != nil:
			return finding{}, err
		case v.Truth == quantity.False || v.Missing != "":
			return finding{standing: unmet, reason: "needs " + h.words}, nil
		case v.Truth == quantity.Undecided:
			return finding{standing: open, reason: "needs " + h.words + ", which could not be decided"}, nil
		}
	}
	return finding{standing: met}, nil
}

// conclude decides the comparison, under every binding if it has a quantifier.
func (j *judge) conclude(ctx context.Context, t *trial, p part) (worst finding, err error) {
	bindings := []binding{{}}
	if p.forAll != nil {
		if bindings, err = p.forAll.bindings(ctx, t); err != nil {
			return finding{}, err
		}
		worst = finding{standing: unmet, reason: "needs " + p.forAll.needs}
	}
	for _, b := range bindings {
		locals := map[string]quantity.Quantity{}
		for i, value := range b.values {
			locals[p.forAll.names[i]] = value
		}
		v, err := j.conditions[p.check].Decide(ctx, j.env(t, locals))
		if err != nil {
			return finding{}, err
		}
		f := finding{standing: met, verdict: v, where: b.where}
		switch v.Truth {
		case quantity.False:
			f.standing = refuted
		case quantity.Undecided:
			f.standing, f.reason = open, cmp.Or(v.Missing, "the two sides could not be told apart")
		}
		worst = worst.or(f)
	}
	return worst, nil
}

func (j *judge) env(t *trial, locals map[string]quantity.Quantity) expr.Env {
	return expr.Env{Analysis: t.Analysis, Locals: locals, Compute: func(ctx context.Context, name string, effort workbench.Effort) (quantity.Quantity, error) {
		return t.value(ctx, j.term(name), effort)
	}}
}
