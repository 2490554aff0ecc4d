package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// An Instance is a chain, with what it was made from.
type Instance struct {
	Spec     Spec
	Chain    chain.Chain
	Readings []string            // how each file was read, in a few words
	Notes    []string            // what reading the files assumed or dropped
	Graph    *graphs.Graph       // nil if the chain has none
	Numbers  map[string]*big.Rat // the numeric parameters by name, with their defaults

	// Varying has those of the Numbers that depend on a parameter that was given as an interval, as
	// functions of it. Numbers then has their values at [Inputs].Trace, and Chain's dice keep the functions.
	Varying map[string]ratfunc.Func

	// Rounded says that an irrational number in the rule was replaced by a fraction of
	// [quantity.RoundedDigits] digits. Chain is then next to the chain that was meant, so
	// whatever depends on its probabilities is at best numerical, and proves no check.
	Rounded        bool
	roundedNumbers []string // the names in Numbers that were rounded

	// The margins of a table, or a digraph's out-degrees and in-degrees; a graph's
	// degrees; and a knapsack's weights. Each is nil unless the chain is made from it.
	Rows, Cols []int
	Degrees    []int
	Weights    []*big.Rat

	Restrictions *permutation.Restrictions // nil unless the states are permutations

	// WalkScript and PathScript, unless nil, give the routes of the scheme [GivenScheme].
	WalkScript, PathScript *RouteScript

	// Rate is nil unless time is continuous. Then the instance is the process with the generator
	// Q = Rate·(P − I), where P is the matrix of Chain: its steps come at the jumps of a Poisson
	// process with this rate. So an expected number of steps, divided by Rate, is a time in the units of Q.
	Rate *big.Rat
}

// Inputs are what a spec may refer to besides files.
type Inputs struct {
	Stdin io.Reader     // for a file named "-"
	Graph *graphs.Graph // if set, the graph that --graph names, already read
	// Unlisted says that the chain will only be run, so that a script need not find its states.
	Unlisted bool
	// Trace, if set, lets a parameter be an interval, and gives the value in it at which to build.
	Trace *ratfunc.Trace
}

var (
	lazy = Param{Name: "lazy", Usage: "stay put half the time: the same as --hold 1/2"}
	hold = Param{
		Name: "hold", Value: "H", Number: true, Default: "0",
		Usage: "stay put with probability H, giving H·I + (1−H)·P",
	}
)

// Build makes the instance that a spec names.
func Build(ctx context.Context, spec Spec, inputs Inputs) (*Instance, error) {
	in, err := Attempt(ctx, spec, inputs)
	if err != nil {
		return nil, err
	}
	return in, nil
}

// Attempt is [Build], except that if no chain can be made of what was read, it
// returns the instance with no Chain beside the error.
func Attempt(ctx context.Context, spec Spec, inputs Inputs) (*Instance, error) {
	kind, err := Lookup(spec.Chain)
	if err != nil {
		return nil, err
	}
	b := &builder{ctx: ctx, inputs: inputs, Instance: &Instance{Spec: spec, Numbers: map[string]*big.Rat{}}}
	b.Spec.Chain = kind.Name
	if err := b.readNumbers(kind); err != nil {
		return b.Instance, err
	}
	plain, err := kind.build(b)
	if err != nil {
		return b.Instance, err
	}
	if err := b.checkFileFlags(); err != nil {
		return nil, err
	}
	if err := b.readRouteScripts(); err != nil {
		return nil, err
	}
	if err := b.readHold(); err != nil {
		return b.Instance, err
	}
	if err := b.vary(kind, plain); err != nil {
		return nil, err
	}
	if b.Chain, err = chain.Hold(plain, b.number(hold)); err != nil {
		return nil, err
	}
	return b.Instance, nil
}

// Parse is [ParseSpec] and then [Build].
func Parse(ctx context.Context, text string, inputs Inputs) (*Instance, error) {
	spec, err := ParseSpec(text)
	if err != nil {
		return nil, err
	}
	return Build(ctx, spec, inputs)
}

// A FlagError says that flags are missing or clash, whatever their values.
type FlagError string

func (e FlagError) Error() string { return string(e) }

func flagErrorf(format string, args ...any) error { return FlagError(fmt.Sprintf(format, args...)) }

// A builder reads a spec's parameters for a [Kind], and records them in the instance.
type builder struct {
	ctx    context.Context
	inputs Inputs
	*Instance

	fileFormat string // of the file that was read, if any
	fromTable  bool   // that file was a table
}

func (b *builder) has(p Param) bool {
	_, ok := b.Spec.Flags[p.Name]
	return ok
}

// text returns a parameter that must be given or have a default.
func (b *builder) text(p Param) (string, error) {
	text := b.Spec.Flags[p.Name]
	if text == "" && (b.has(p) || p.Default == "") {
		return "", flagErrorf("%s needs --%s %s", b.Spec.Chain, p.Name, p.Value)
	}
	return cmp.Or(text, p.Default), nil
}

// number returns a numeric parameter, or nil if it is absent and has no default.
func (b *builder) number(p Param) *big.Rat { return b.Numbers[p.Name] }

// integer returns a numeric parameter that must be a whole number.
func (b *builder) integer(p Param) (int, error) {
	text, err := b.text(p)
	if err != nil {
		return 0, err
	}
	if b.wasInterval(p) {
		return 0, flagErrorf("--%s takes whole numbers, not an interval; write a list such as 3..5", p.Name)
	}
	n := b.number(p)
	if !n.IsInt() || slices.Contains(b.roundedNumbers, p.Name) || n.Sign() < 0 ||
		n.Num().Cmp(big.NewInt(math.MaxInt32)) > 0 {
		return 0, fmt.Errorf("--%s must be a whole number from 0 to %d, not %s", p.Name, math.MaxInt32, text)
	}
	return int(n.Num().Int64()), nil
}
