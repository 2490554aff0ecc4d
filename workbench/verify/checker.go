package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/expr"
)

// A checker is a claim with its conditions parsed. It may try several instances at the same time.
type checker struct {
	*Claim
	conditions map[string]parsedCondition // by their text
	maxStates  int
	epsilons   []*big.Rat
}

type parsedCondition struct {
	*expr.Expr
	usesEpsilon bool
	usesTerms   bool
}

func newChecker(claim *Claim, maxStates int, epsilons []*big.Rat) (*checker, error) {
	if len(claim.Parts) == 0 {
		return nil, errors.New("it has no parts")
	}
	var termNames []string
	for _, t := range claim.Terms {
		switch {
		case t == nil:
			return nil, errors.New("a term is nil")
		case t.Compute == nil && t.compute == nil:
			return nil, fmt.Errorf("the term %s has no Compute", t.Name)
		case slices.Contains(termNames, t.Name):
			return nil, fmt.Errorf("two terms are called %s", t.Name)
		}
		termNames = append(termNames, t.Name)
	}
	c := &checker{claim, map[string]parsedCondition{}, maxStates, epsilons}
	for _, p := range claim.Parts {
		locals := termNames
		if p.forAll != nil {
			locals = slices.Concat(termNames, p.forAll.names)
		}
		for _, text := range c.texts(p) {
			if err := c.parse(text, locals); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

// texts returns every expression of a part: its comparison, hypotheses and trivial cases.
func (c *checker) texts(p Part) []string {
	texts := []string{p.Check}
	for _, condition := range slices.Concat(c.hypotheses(p), p.Trivial) {
		texts = append(texts, condition.Check)
	}
	return texts
}

// parse adds a condition to c.conditions.
func (c *checker) parse(text string, locals []string) error {
	e, err := expr.ParseCondition(text, locals...)
	if err != nil {
		return err
	}
	parsed := parsedCondition{Expr: e}
	for _, name := range e.Names() {
		if t := c.term(name); t != nil {
			parsed.usesTerms = true
			parsed.usesEpsilon = parsed.usesEpsilon || t.UsesEpsilon
		} else if definition, err := workbench.Lookup(name); err == nil && definition.UsesEpsilon {
			parsed.usesEpsilon = true
		}
	}
	c.conditions[text] = parsed
	return nil
}

// try returns the finding of each part on one instance.
func (c *checker) try(ctx context.Context, t *trial) ([]finding, error) {
	if c.chains != nil && !t.isOneOf(c.chains) {
		wrongChain := finding{status: inapplicable, reason: "needs the chain " + phrase.List(c.chains, "or")}
		return slices.Repeat([]finding{wrongChain}, len(c.Parts)), nil
	}
	if c.lazy {
		var err error
		if t, err = t.lazy(); err != nil {
			return nil, err
		}
	}
	findings := make([]finding, len(c.Parts))
	for i, p := range c.Parts {
		for _, epsilon := range c.epsilonsOf(p) {
			f, err := c.tryPart(ctx, t.at(epsilon), p)
			if errors.Is(err, work.ErrLimit) {
				f = finding{status: unsettled, reason: err.Error()}
			} else if err != nil {
				return nil, fmt.Errorf("%s on %s: %w", c.ID, t.Spec, err)
			}
			f.spec = t.Spec
			f.epsilon = epsilon
			findings[i] = prevailing(findings[i], f)
		}
	}
	return findings, ctx.Err()
}

// epsilonsOf returns the values of ε at which a part is tried, or a single nil if it does not depend on ε.
func (c *checker) epsilonsOf(p Part) []*big.Rat {
	for _, text := range c.texts(p) {
		if c.conditions[text].usesEpsilon {
			return c.epsilons
		}
	}
	return []*big.Rat{nil}
}

// tryPart decides one part. Hypotheses that need no states come before the cap, so that a
// large instance which the claim is not about is not called skipped.
func (c *checker) tryPart(ctx context.Context, t *trial, p Part) (finding, error) {
	if f, err := c.tryHypotheses(ctx, t, p, true); err != nil || f.status != proved {
		return f, err
	}
	states := 0
	if !p.anySize {
		m, err := t.Matrix(ctx)
		if err != nil && !errors.Is(err, work.ErrLimit) {
			return finding{}, err
		}
		if err != nil || m.Len() > c.maxStates {
			return finding{status: overCap, reason: fmt.Sprintf("over the cap of %d states", c.maxStates)}, nil
		}
		states = m.Len()
	}
	if f, err := c.tryHypotheses(ctx, t, p, false); err != nil || f.status != proved {
		return f, err
	}
	f, err := c.tryBindings(ctx, t, p)
	f.states = states
	if f.status == proved && states == 1 {
		f.status = trivial
		f.reason = "a chain with one state"
	}
	return f, err
}

// hypothesisKey is that under which a trial remembers a hypothesis, which claims may share.
type hypothesisKey struct {
	text    string
	claim   *Claim   // nil unless the text names a term of that claim
	epsilon *big.Rat // nil unless it depends on ε
}

// tryHypotheses decides the hypotheses that come before the states are listed, or the others.
// The status is proved if all are true.
func (c *checker) tryHypotheses(ctx context.Context, t *trial, p Part, beforeListing bool) (finding, error) {
	for _, h := range c.hypotheses(p) {
		if h.beforeListing != beforeListing {
			continue
		}
		parsed := c.conditions[h.Check]
		key := hypothesisKey{text: h.Check}
		if parsed.usesTerms {
			key.claim = c.Claim
		}
		if parsed.usesEpsilon {
			key.epsilon = t.Epsilon
		}
		v, err := once(t, key, func() (expr.Verdict, error) { return parsed.Decide(ctx, c.env(t, nil)) })
		words := cmp.Or(h.Words, h.Check)
		switch {
		case err != nil:
			return finding{}, err
		case v.Truth == quantity.False || v.Missing != "":
			return finding{status: inapplicable, reason: "needs " + words}, nil
		case v.Truth == quantity.Undecided:
			return finding{status: unsettled, reason: "needs " + words + ", which could not be decided"}, nil
		}
	}
	return finding{status: proved}, nil
}

// tryBindings decides a part's comparison, under every binding if it has a quantifier.
func (c *checker) tryBindings(ctx context.Context, t *trial, p Part) (finding, error) {
	if p.forAll == nil {
		return c.compare(ctx, p, c.env(t, nil))
	}
	bindings, err := p.forAll.bindings(ctx, t)
	if err != nil {
		return finding{}, err
	}
	result := finding{status: inapplicable, reason: "needs " + p.forAll.needs}
	for _, b := range bindings {
		locals := map[string]quantity.Quantity{}
		for i, value := range b.values {
			locals[p.forAll.names[i]] = value
		}
		f, err := c.compare(ctx, p, c.env(t, locals))
		if err != nil {
			return finding{}, err
		}
		f.where = b.where
		result = prevailing(result, f)
	}
	return result, nil
}

// compare decides a part's comparison and, if it is true, whether it is so trivially.
func (c *checker) compare(ctx context.Context, p Part, env expr.Env) (finding, error) {
	v, err := c.conditions[p.Check].Decide(ctx, env)
	switch {
	case err != nil:
		return finding{}, err
	case v.Truth == quantity.False:
		return finding{status: refuted, verdict: v}, nil
	case v.Truth == quantity.Undecided:
		reason := cmp.Or(v.Missing, "the two sides could not be told apart")
		return finding{status: unsettled, reason: reason, verdict: v}, nil
	}
	for _, condition := range p.Trivial {
		isTrivial, err := c.conditions[condition.Check].Decide(ctx, env)
		if err != nil {
			return finding{}, err
		}
		if isTrivial.Truth != quantity.False {
			return finding{status: trivial, reason: cmp.Or(condition.Words, condition.Check), verdict: v}, nil
		}
	}
	return finding{status: proved, verdict: v}, nil
}

// env gives values to the instance's quantities, the claim's terms and a quantifier's names.
func (c *checker) env(t *trial, locals map[string]quantity.Quantity) expr.Env {
	compute := func(ctx context.Context, name string, effort workbench.Effort) (quantity.Quantity, error) {
		return t.value(ctx, c.term(name), effort)
	}
	return expr.Env{Analysis: t.Analysis, Locals: locals, Compute: compute}
}
