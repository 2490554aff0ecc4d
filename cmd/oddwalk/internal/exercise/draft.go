package exercise

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// errDeclined asks for another instance.
var errDeclined = errors.New("the instance would not make a good problem")

// A draft is a problem while it is written.
type draft struct {
	Problem
	*rand.Rand
	ctx context.Context

	used        map[string]bool // the fingerprints of the topic's earlier problems
	fingerprint string
	err         error // the first failure of a method that returns none
}

// A model is an instance with its matrix.
type model struct {
	*enumerate.Matrix
	analysis *workbench.Analysis
	spec     string     // as it is typed
	names    []string   // of the states, as a formula has them
	legend   block      // what the names stand for, if they are not the chain's own
	pi       []*big.Rat // the stationary law of a chain that is reversible, or is given and irreducible
}

// load builds an instance. The first that a draft loads is its subject, and is
// declined if it looks like that of an earlier problem.
func (d *draft) load(spec string) (*model, error) {
	in, err := catalog.Parse(d.ctx, spec, catalog.Inputs{})
	if err != nil {
		return nil, err
	}
	m := &model{analysis: workbench.For(in, workbench.Options{Lean: true}), spec: spec}
	m.Matrix, err = m.analysis.Matrix(d.ctx)
	if err != nil {
		return nil, err
	}
	m.names = each(m.states(), m.Spell)
	if m.Reversible {
		m.pi = each(m.states(), m.Pi.At)
	}
	if d.fingerprint == "" {
		d.fingerprint = m.fingerprint()
		if d.used[d.fingerprint] {
			return nil, errDeclined
		}
	}
	return m, nil
}

// fingerprint is the same for two chains that differ only in the names of their states.
func (m *model) fingerprint() string {
	rows := each(m.states(), func(x int) string {
		entries := each(m.row(x), (*big.Rat).RatString)
		slices.Sort(entries)
		return fmt.Sprint(m.Prob(x, x), entries)
	})
	slices.Sort(rows)
	return fmt.Sprint(rows)
}

func (m *model) states() []int { return ints.UpTo[int](m.Len()) }

func (m *model) row(x int) []*big.Rat {
	return each(m.states(), func(y int) *big.Rat { return m.Prob(x, y) })
}

func (m *model) rows() [][]*big.Rat { return each(m.states(), m.row) }

// name returns a state as a formula has it.
func (m *model) name(x int) string { return m.names[x] }

// flow returns Q(x,y) = π(x)P(x,y).
func (m *model) flow(x, y int) *big.Rat { return mul(m.pi[x], m.Prob(x, y)) }

// next returns the states other than x that a step from x can reach.
func (m *model) next(x int) []int {
	_, targets := m.Row(x)
	return each(targets, func(y int32) int { return int(y) })
}

// set spells a set of states.
func (m *model) set(states []int) string { return "{" + join(states, m.name, ", ") + "}" }

// route spells a walk.
func (m *model) route(states []int) string { return join(states, m.name, " → ") }

// at returns the model with another ε.
func (m *model) at(epsilon *big.Rat) *model {
	other := *m
	other.analysis = m.analysis.AtEpsilon(epsilon)
	return &other
}

// command returns the command line that runs a command of oddwalk on the model.
func (m *model) command(name string, options ...string) string {
	return strings.Join(append([]string{"oddwalk", name, m.spec}, options...), " ")
}

// fail keeps the first error.
func (d *draft) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// quantity asks the library for a quantity by its name.
func (d *draft) quantity(m *model, name string) quantity.Quantity {
	q, err := m.analysis.Compute(d.ctx, name, "", workbench.Exact)
	d.fail(err)
	return q
}

// rational returns a quantity as a fraction. If it is none the draft is declined,
// and any number that is safe to work with will do.
func (d *draft) rational(q quantity.Quantity) *big.Rat {
	r, ok := q.Rat()
	if !ok {
		d.fail(errDeclined)
		return frac(1, 2)
	}
	return r
}

// exact returns a named quantity as a fraction.
func (d *draft) exact(m *model, name string) *big.Rat {
	return d.rational(d.quantity(m, name))
}

// truth spells an eigenvalue or a gap for comparison with a bound, with its "=" or "≈".
func (d *draft) truth(m *model, name string) string {
	return equalTo(d.quantity(m, name))
}

// state adds blocks to the statement.
func (d *draft) state(blocks ...block) { d.statement = append(d.statement, blocks...) }

// recall adds definitions and theorems, which stand between the statement and the parts.
func (d *draft) recall(theory ...paragraph) { d.theory = append(d.theory, theory...) }

// ask adds a part, with its solution.
func (d *draft) ask(question paragraph, solution ...block) {
	d.parts = append(d.parts, part{string(question), solution})
}

// answer records a result, and the command that prints it.
func (d *draft) answer(name, value, command string) {
	d.Answers = append(d.Answers, Answer{name, value, wrap(command)})
}

// pick returns one of some choices.
func pick[T any](d *draft, choices ...T) T { return choices[d.IntN(len(choices))] }

// each returns the image of each thing under f.
func each[S, T any](things []S, f func(S) T) []T {
	images := make([]T, len(things))
	for i, thing := range things {
		images[i] = f(thing)
	}
	return images
}

// where returns the things that pass a test.
func where[T any](things []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(things), func(thing T) bool { return !keep(thing) })
}

// join spells each thing, with a separator between them.
func join[T any](things []T, f func(T) string, between string) string {
	return strings.Join(each(things, f), between)
}
