package catalog

import (
	"context"
	"fmt"

	"github.com/oddwalk/oddwalk/chain/space"
)

// A StateKind says what a chain's states are, so that another program can read their spellings.
type StateKind string

// The kinds of state.
const (
	NameStates        StateKind = "name"        // rainy
	SetStates         StateKind = "set"         // {0 2 5}: vertices or items
	EdgeStates        StateKind = "edges"       // {0-1 2-3}: some edges of a given graph
	GraphStates       StateKind = "graph"       // {0-1 2-3}: any graph on given vertices
	DigraphStates     StateKind = "digraph"     // {0>1 1>2}
	LabellingStates   StateKind = "labelling"   // [2 1 3]: a colour for each vertex
	SpinStates        StateKind = "spins"       // [+ - +]: a sign for each vertex
	PermutationStates StateKind = "permutation" // [2 1 3]: a column for each row
	TableStates       StateKind = "table"       // [1 0; 0 1]
	ValueStates       StateKind = "value"       // [1/2 {a b}]: a script's numbers, strings, sequences and sets
)

// StateKind returns the kind of the chain's states, which is that of its example.
func (k Kind) StateKind(ctx context.Context) (StateKind, error) {
	if k.Name == scriptChain.Name {
		return ValueStates, nil // its space is a list of names, which are the spellings of these
	}
	example, err := Parse(ctx, k.Name+" "+k.Example, Inputs{})
	if err != nil {
		return "", err
	}
	switch s := example.Chain.Space().(type) {
	case *space.Named:
		return NameStates, nil
	case *space.Vertices:
		return SetStates, nil
	case *space.Edges:
		return EdgeStates, nil
	case *space.Pairs:
		if s.Directed {
			return DigraphStates, nil
		}
		return GraphStates, nil
	case *space.Labelling:
		if s.Label(0) == "-" || s.Label(0) == "+" {
			return SpinStates, nil
		}
		return LabellingStates, nil
	case *space.Permutation:
		return PermutationStates, nil
	case *space.Table:
		return TableStates, nil
	}
	return "", fmt.Errorf("the states of %s are of no known kind", k.Name)
}
