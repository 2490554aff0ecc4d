// Package script makes a chain of a program in Starlark, a small dialect of Python.
//
// The program defines states(), which lists the states, and step(state), which returns the
// next one by the exact random choices pick, flip and choose. It may define weight(state),
// the stationary law up to a factor. Division is exact: 1/3 is a fraction. The file
// docs/scripts.md describes the language.
//
// A script cannot reach files or the network. Its instructions, work and memory are counted,
// and past a limit it fails with an error that matches [chain.ErrLimit].
package script

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	// MaxSource is the length in bytes of the longest script.
	MaxSource = 1 << 17
	// MaxStates is the most states that a script may list.
	MaxStates = 2_000_000
)

// Inputs are what a script can read and where it can write. Each may be nil.
type Inputs struct {
	// Params replace the defaults in the script's calls of param. It must read them all.
	Params map[string]*big.Rat
	// Graph is the script's graph, with its vertices numbered from 0.
	Graph graph.Undirected
	// Print takes each line that the script prints outside step.
	Print func(string)
}

// New runs a script's top level and its states and weight functions, and returns the chain
// and the value of each parameter that it read. Errors begin with the name and the line.
//
// A step can fail later, so the chain's walkers are [chain.Fallible].
func New(ctx context.Context, name string, source []byte, in Inputs) (chain.Chain, map[string]*big.Rat, error) {
	if len(source) > MaxSource {
		return nil, nil, work.Limitf("%s is longer than the limit of %d bytes", name, MaxSource)
	}
	m := newMeter(ctx, loadLimits)
	m.thread.Load = refuseLoad
	if in.Print != nil {
		m.thread.Print = func(_ *starlark.Thread, line string) { in.Print(line) }
	}
	stop := context.AfterFunc(ctx, func() { m.thread.Cancel("stopped") })
	defer stop()

	params := &parameters{given: in.Params, read: map[string]*big.Rat{}}
	c, err := load(m, name, source, predeclared(params, graphValue(in.Graph)))
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	if err != nil {
		return nil, nil, m.located(err)
	}
	if err := params.checkAllRead(name); err != nil {
		return nil, nil, err
	}
	return c, params.read, nil
}

func refuseLoad(*starlark.Thread, string) (starlark.StringDict, error) {
	return nil, errors.New("a script cannot reach other files")
}

// dialect allows all of Starlark's optional features.
var dialect = syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// run runs the top level of a script, and returns its globals. They are frozen, so that a
// step has no memory and walkers can share them.
func run(m *meter, name string, source []byte, builtins starlark.StringDict) (starlark.StringDict, error) {
	file, err := dialect.Parse(name, source, 0)
	if err != nil {
		return nil, err
	}
	rewrite(file)
	program, err := starlark.FileProgram(file, builtins.Has)
	if err != nil {
		return nil, err
	}
	globals, err := program.Init(&m.thread, builtins)
	if err != nil {
		return nil, err
	}
	seen := map[starlark.Value]bool{}
	for _, global := range globals.Keys() {
		if err := m.spendOnFreezing(globals[global], seen, 0); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, global, err)
		}
		globals[global].Freeze()
	}
	return globals, nil
}

func load(m *meter, name string, source []byte, builtins starlark.StringDict) (chain.Chain, error) {
	globals, err := run(m, name, source, builtins)
	if err != nil {
		return nil, err
	}
	states, _ := globals["states"].(*starlark.Function)
	step, _ := globals["step"].(*starlark.Function)
	if states == nil || step == nil {
		return nil, fmt.Errorf("%s must define states() and step(state)", name)
	}
	listed, err := starlark.Call(&m.thread, states, nil, nil)
	if err != nil {
		return nil, err
	}
	c := &scripted{step: step}
	if err := c.setStates(m, listed); err != nil {
		return nil, inResult(states, err)
	}
	if weight, ok := globals["weight"].(*starlark.Function); ok {
		return c.weigh(m, weight)
	}
	return c, nil
}

// located puts the script's line before the message of a failed call.
func (m *meter) located(err error) error {
	failed, ok := errors.AsType[*starlark.EvalError](err)
	if !ok {
		return err
	}
	if m.overran {
		err = m.errInstructions()
	}
	for _, frame := range slices.Backward(failed.CallStack) {
		if frame.Pos.Line > 0 {
			return fmt.Errorf("%s:%d: %w", frame.Pos.Filename(), frame.Pos.Line, err)
		}
	}
	return err
}

// inResult puts the line of a function before an error in what it returned.
func inResult(f *starlark.Function, err error) error {
	return fmt.Errorf("%s:%d: %s: %w", f.Position().Filename(), f.Position().Line, f.Name(), err)
}

// setStates takes in what states() returned.
func (c *scripted) setStates(m *meter, listed starlark.Value) error {
	iterable, ok := listed.(starlark.Iterable)
	n := length(listed)
	switch {
	case !ok:
		return fmt.Errorf("it must return a list, not a %s", listed.Type())
	case n == 0:
		return errors.New("it lists none")
	case n > MaxStates:
		return work.Limitf("a script may list at most %d states", MaxStates)
	}
	c.states = collect(iterable)
	c.index = make(map[string]int, n)
	names := make([]string, n)
	var text []byte
	for x, state := range c.states {
		var err error
		if text, err = spell(text[:0], state, 0); err != nil {
			return err
		}
		if err := m.spend(2 * len(text)); err != nil {
			return err
		}
		if err := m.allocate(nil, len(text)); err != nil {
			return err
		}
		names[x] = string(text)
		if _, twice := c.index[names[x]]; twice {
			return fmt.Errorf("the state %.200s is listed twice", text)
		}
		c.index[names[x]] = x
		state.Freeze()
	}
	c.space = space.NewNamed(n, names)
	return nil
}

func (c *scripted) weigh(m *meter, weight *starlark.Function) (chain.Chain, error) {
	weights := make([]*big.Rat, len(c.states))
	for x, state := range c.states {
		before := m.fixedBytes
		value, err := starlark.Call(&m.thread, weight, c.states[x:x+1], nil)
		if err != nil {
			return nil, err
		}
		m.fixedBytes = before // all else is frozen, so only its result outlives the call
		if weights[x], err = exact(value); err != nil {
			return nil, inResult(weight, err)
		}
		if weights[x].Sign() <= 0 {
			return nil, inResult(weight, fmt.Errorf("the state %.200v weighs %.40v, which is not positive", state, value))
		}
		if !isFraction(value) { // then the weight is a copy
			if err := m.count(fraction{weights[x]}); err != nil {
				return nil, inResult(weight, err)
			}
		}
	}
	return weighted{c, weights}, nil
}
