package sweep

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"os"
	"slices"

	"github.com/kballard/go-shellquote"
	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

// Parse returns a sweep of the instances that a text names as the command does, such
// as "jerrum-sinclair --graphs connected:3..6 --fugacity 1/2,1,2". The text is quoted
// as for a shell. It may have the flags of [Params], and repeat any that takes a value.
func Parse(instances string, opts Options) (*Sweep, error) {
	kind, flags, err := catalog.ParseFlags(instances, Params)
	if err != nil {
		return nil, err
	}
	return New(kind, flags, &parts.Inputs{Stdin: os.Stdin}, opts)
}

// New is [Parse] for flags that are already apart: it takes the values of each of
// [Params] by its name. It adds the files that they name to inputs.
func New(kind catalog.Kind, flags map[string][]string, inputs *parts.Inputs, opts Options) (*Sweep, error) {
	s := &Sweep{opts: opts, chain: kind.Name, inputs: inputs}
	s.name = func(comb combination) string { return comb.spec.String() }
	s.build = func(ctx context.Context, comb combination) (*catalog.Instance, error) {
		return catalog.Attempt(ctx, comb.spec, s.inputsOf(comb))
	}
	if err := s.readAxes(Params(kind), flags); err != nil {
		return nil, err
	}
	return s.withQuestion(s.defaultSize())
}

// OverGraphs returns a sweep of a chain of your own on many graphs. They are spelt as
// for the command's --graphs, such as "connected:3..6" or the name of a file of graph6.
// Expressions can use n, m and the other facts about each graph.
//
// build is called from several goroutines at once. If it returns an error, the row has
// a [Trouble]: that is [Undefined] if the error is [chain.ErrUndefined].
func OverGraphs(name, graphs string, build func(graph.Undirected) (chain.Chain, error), opts Options) (*Sweep, error) {
	s := &Sweep{opts: opts, chain: name, inputs: &parts.Inputs{Stdin: os.Stdin}}
	s.name = func(comb combination) string {
		return name + " " + shellquote.Join("--"+graphFlag, comb.spec.Flags[graphFlag])
	}
	s.build = func(ctx context.Context, comb combination) (*catalog.Instance, error) {
		in := catalog.Of(name, nil)
		in.Spec, in.Graph = comb.spec, comb.graph
		if in.Graph == nil {
			reading, err := catalog.Inspect(ctx, comb.spec.Flags, s.inputsOf(comb))
			if err != nil {
				return nil, err
			}
			if reading.Graph == nil {
				return nil, errors.New("it is not one undirected graph")
			}
			in.Graph, in.Notes = reading.Graph, reading.Notes
		}
		c, err := build(in.Graph)
		if err == nil {
			in.Chain = c
		}
		return in, err
	}
	if err := s.addGraphs(graphs, nil); err != nil {
		return nil, err
	}
	return s.withQuestion("n")
}

// Over returns a sweep of any instances, such as [catalog.Of] makes. The sequence is
// read on a goroutine of its own, a little ahead of the rows, and may be of any length.
//
// The parameters are names in each instance's Numbers. Each has a column, expressions
// can use it, and the first is the default of [Options].By.
func Over(instances iter.Seq[*catalog.Instance], opts Options, parameters ...string) (*Sweep, error) {
	parameters = slices.Clone(parameters)
	s := &Sweep{opts: opts, inputs: new(parts.Inputs), locals: parameters, parameters: parameters, varying: parameters}
	s.name = func(comb combination) string { return nameOf(comb.instance) }
	s.build = func(_ context.Context, comb combination) (*catalog.Instance, error) { return comb.instance, nil }
	s.axis("", "").add(func(yield func(choice) bool) {
		for in := range instances {
			c := choice{err: errors.New("an instance of the sweep is nil")}
			if in != nil {
				c = choice{text: nameOf(in), instance: in}
			}
			if !yield(c) {
				return
			}
		}
	}, "", true)
	if len(parameters) == 0 {
		return s.withQuestion("n")
	}
	return s.withQuestion(parameters[0])
}

// nameOf spells an instance. A name that is no spec needs no quotes.
func nameOf(in *catalog.Instance) string {
	if len(in.Spec.Flags) == 0 {
		return in.Spec.Chain
	}
	return in.Spec.String()
}

// defaultSize names what grows along the axes: the instance, or else a number.
func (s *Sweep) defaultSize() string {
	i := slices.IndexFunc(s.axes, func(a *axis) bool { return a.varies })
	switch {
	case i < 0:
		return "n"
	case s.axes[i].flag == marginsFlag:
		return "m"
	}
	return cmp.Or(s.axes[i].name, "n")
}

// inputsOf returns what the spec of a combination may refer to besides files.
func (s *Sweep) inputsOf(comb combination) catalog.Inputs {
	return catalog.Inputs{Stdin: s.inputs.Kept(), Graph: comb.graph}
}
