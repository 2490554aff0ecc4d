// Package script makes a chain of a user's Starlark program, which lists its
// states and takes one step with exact random choices.
package script

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/internal/work"
)

// MaxSource is the length in bytes of the longest script.
const MaxSource = 1 << 17

// The limits that end a script which would not end by itself.
const (
	maxStates    = 2_000_000
	maxSetUpWork = 100_000_000 // Starlark instructions, to list and weigh the states
	maxStepWork  = 5_000_000   // the same, for one step
	maxRolls     = 1000        // random choices in one step
)

// Inputs are what the command line passes to a script.
type Inputs struct {
	Params map[string]*big.Rat
	Graph  *graphs.Graph // may be nil
	Print  func(string)  // takes what the script prints while it lists its states
}

// New runs a script's top level and its states and weight functions, and returns
// the chain and the value of each parameter that it read. Errors give the line.
func New(ctx context.Context, name string, source []byte, in Inputs) (chain.Chain, map[string]*big.Rat, error) {
	if len(source) > MaxSource {
		return nil, nil, work.Limitf("%s is longer than the limit of %d bytes", name, MaxSource)
	}
	thread := &starlark.Thread{Load: refuseLoad, Print: func(_ *starlark.Thread, text string) {
		if in.Print != nil {
			in.Print(text)
		}
	}}
	thread.SetMaxExecutionSteps(maxSetUpWork)
	thread.OnMaxSteps = endless
	defer context.AfterFunc(ctx, func() { thread.Cancel("stopped") })()
	params := &parameters{given: in.Params, read: map[string]*big.Rat{}}
	c, err := load(ctx, thread, name, source, predeclared(params, in.Graph))
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	if err != nil {
		return nil, nil, located(err)
	}
	for _, given := range slices.Sorted(maps.Keys(in.Params)) {
		if params.read[given] == nil && len(params.read) == 0 {
			return nil, nil, fmt.Errorf("%s has no parameters, but was given %s", name, given)
		} else if params.read[given] == nil {
			return nil, nil, suggest.Unknown("parameter of "+name, given, slices.Sorted(maps.Keys(params.read)))
		}
	}
	return c, params.read, nil
}

func endless(thread *starlark.Thread) { thread.Cancel("it ran too long; is there an endless loop?") }

func load(ctx context.Context, thread *starlark.Thread, name string, source []byte, builtins starlark.StringDict) (chain.Chain, error) {
	options := syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
	file, err := options.Parse(name, source, 0)
	if err != nil {
		return nil, err
	}
	makeExact(file)
	program, err := starlark.FileProgram(file, builtins.Has)
	if err != nil {
		return nil, err
	}
	globals, err := program.Init(thread, builtins)
	if err != nil {
		return nil, err
	}
	globals.Freeze() // so that a step has no memory, and walkers can share them
	states, _ := globals["states"].(*starlark.Function)
	step, _ := globals["step"].(*starlark.Function)
	if states == nil || step == nil {
		return nil, fmt.Errorf("%s must define states() and step(state)", name)
	}
	c := &scripted{step: step, index: map[string]int{}}
	if err := c.list(ctx, thread, states); err != nil {
		return nil, err
	}
	if weight, ok := globals["weight"].(*starlark.Function); ok {
		return c.weigh(thread, weight)
	}
	return c, nil
}

// located puts the script's line before the message of a failed call.
func located(err error) error {
	failed, ok := errors.AsType[*starlark.EvalError](err)
	if !ok {
		return err
	}
	for _, frame := range slices.Backward(failed.CallStack) {
		if frame.Pos.Line > 0 {
			return fmt.Errorf("%s:%d: %w", frame.Pos.Filename(), frame.Pos.Line, err)
		}
	}
	return err
}

// in puts the line of a function before an error in what it returned.
func in(f *starlark.Function, err error) error {
	return fmt.Errorf("%s:%d: %s: %w", f.Position().Filename(), f.Position().Line, f.Name(), err)
}

func (c *scripted) list(ctx context.Context, thread *starlark.Thread, states *starlark.Function) error {
	listed, err := starlark.Call(thread, states, nil, nil)
	if err != nil {
		return err
	}
	iterable, ok := listed.(starlark.Iterable)
	if !ok {
		return in(states, fmt.Errorf("it must return a list, not a %s", listed.Type()))
	}
	if starlark.Len(listed) > maxStates {
		return in(states, work.Limitf("a script may list at most %d states", maxStates))
	}
	var names []string
	for state := range starlark.Elements(iterable) {
		text, err := spell(nil, state, 0)
		if err != nil || ctx.Err() != nil {
			return in(states, errors.Join(err, ctx.Err()))
		}
		name := string(text)
		if _, twice := c.index[name]; twice {
			return in(states, fmt.Errorf("the state %s is listed twice", name))
		}
		state.Freeze()
		c.index[name], c.states, names = len(names), append(c.states, state), append(names, name)
	}
	if len(names) == 0 {
		return in(states, errors.New("it lists none"))
	}
	c.space = space.NewNamed(len(names), names)
	return nil
}

func (c *scripted) weigh(thread *starlark.Thread, weight *starlark.Function) (chain.Chain, error) {
	weights := make([]*big.Rat, len(c.states))
	for x, state := range c.states {
		value, err := starlark.Call(thread, weight, starlark.Tuple{state}, nil)
		if err != nil {
			return nil, err
		}
		if weights[x], err = exact(value); err == nil && weights[x].Sign() <= 0 {
			err = fmt.Errorf("the state %v weighs %v, which is not positive", state, value)
		}
		if err != nil {
			return nil, in(weight, err)
		}
	}
	return weighted{c, weights}, nil
}

func refuseLoad(*starlark.Thread, string) (starlark.StringDict, error) {
	return nil, errors.New("a script cannot reach other files")
}
