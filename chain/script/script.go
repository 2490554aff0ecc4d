// Package script makes a chain of a program in Starlark, a small dialect of Python.
//
// The program defines step(state), which returns the next state by the exact random choices
// pick, flip and choose, and either states(), which lists the states, or start(), which gives
// one. It may define weight, distance, symmetries and lump. Division is exact: 1/3 is a
// fraction. The file docs/scripts.md describes the language.
//
// A script cannot reach files or the network. Its instructions, work and memory are counted,
// and past a limit it fails with an error that matches [chain.ErrLimit].
package script

import (
	"context"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"
	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

const (
	// MaxSource is the length in bytes of the longest script.
	MaxSource = 1 << 17
	// MaxStates is the most states that a script may list or reach.
	MaxStates = 2_000_000
)

// Inputs are what a script can read and where it can write. Each may be left out.
type Inputs struct {
	// Params replace the defaults in the script's calls of param. A chain must read them all.
	Params map[string]*big.Rat
	// Varying has those of the Params that are functions of one parameter, and Trace is at their values.
	// The chain's dice then keep the functions. With no Trace, reading such a parameter is an error.
	Varying map[string]ratfunc.Func
	Trace   *ratfunc.Trace
	// Graph is the script's graph, with its vertices numbered from 0.
	Graph graph.Undirected
	// Print takes each line that the script prints while it is loaded.
	Print func(string)
	// Unlisted says that the chain will only be run. The states that start() reaches are
	// then not searched for, and the chain cannot list them.
	Unlisted bool
}

// A Script is a chain that a program defines.
type Script struct {
	// Chain's step can fail later, so its walkers are [chain.Fallible].
	Chain chain.Chain
	// Params has the value of each parameter that the script read.
	Params map[string]*big.Rat
	// Reached says that the states were listed by a search from start().
	Reached bool
	// Rounded says that the script calls exp, and so is only near to the chain that it means.
	Rounded bool

	listed *listed // nil if the chain is unlisted
}

// New runs a script's top level, and lists and weighs its states. Errors begin with the name
// and the line. The chain does not keep the context.
func New(ctx context.Context, name string, source []byte, in Inputs) (*Script, error) {
	exp := &exponentials{sizes: map[string]*big.Rat{}}
	s, err := newScript(ctx, name, source, in, exp)
	if err != nil {
		return nil, err
	}
	if unit := exp.commonUnit(); unit != nil {
		in.Print = nil // it has printed once
		return newScript(ctx, name, source, in, &exponentials{unit: unit, closed: true})
	}
	return s, nil
}

// A program is a script whose top level has been run.
type program struct {
	name    string
	meter   *meter // of the loading
	globals starlark.StringDict
	params  *parameters
	rounded bool
}

func newProgram(ctx context.Context, name string, source []byte, in Inputs, exp *exponentials) (*program, error) {
	if len(source) > MaxSource {
		return nil, work.Limitf("%s is longer than the limit of %d bytes", name, MaxSource)
	}
	p := &program{name: name, meter: newMeter(ctx, loadLimits)}
	p.params = &parameters{given: in.Params, read: map[string]*big.Rat{}, varying: in.Varying, trace: in.Trace}
	if in.Print != nil {
		p.meter.thread.Print = func(_ *starlark.Thread, line string) { in.Print(line) }
	}
	builtins := predeclared(p.params, exp, graphValue(in.Graph))
	file, err := parse(name, source, builtins)
	if err != nil {
		return nil, err
	}
	p.rounded = mentions(file, "exp")
	p.globals, err = run(p.meter, file, builtins)
	return p, err
}

// function returns the global function of a name, or nil unless it takes so many arguments.
func (p *program) function(name string, arguments int) *closure {
	fn, ok := p.globals[name].(*closure)
	if !ok || !fn.accepts(arguments) {
		return nil
	}
	return fn
}

func newScript(ctx context.Context, name string, source []byte, in Inputs, exp *exponentials) (*Script, error) {
	p, err := newProgram(ctx, name, source, in, exp)
	if err != nil {
		return nil, err
	}
	s, err := p.script(in)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	p.params.closed, exp.closed = true, true
	p.meter = nil
	return s, p.params.checkAllRead(name)
}

func (p *program) script(in Inputs) (*Script, error) {
	states := p.function("states", 0)
	start := p.function("start", 0)
	step := p.function("step", 1)
	if states == nil && start == nil || step == nil {
		return nil, fmt.Errorf("%s must define step(state), and states() or start()", p.name)
	}
	s := &Script{Params: p.params.read, Rounded: p.rounded}
	c := &listed{program: p, rule: rule{step: step}, graph: in.Graph, index: map[string]int32{}}
	var err error
	switch {
	case states != nil:
		err = c.list(states)
	case in.Unlisted:
		s.Chain, err = newUnlisted(p, step, start)
		return s, err
	default:
		s.Reached = true
		err = c.reach(start)
	}
	if err != nil {
		return nil, err
	}
	s.listed = c
	s.Chain, err = c.complete()
	return s, err
}
