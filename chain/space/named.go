package space

import (
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
)

// Named is the space of a list of names. Its one cell holds a place in the list.
type Named struct {
	Graph graph.Undirected // set if the names are those of its vertices
	names names
}

// NewNamed returns the space of n states with distinct names. With nil names they
// are spelt by their numbers, from 0.
func NewNamed(n int, names []string) *Named {
	return &Named{names: newNames("state", n, 0, names, "")}
}

// State returns the state at place i in the list, in buf's storage if there is room.
func (*Named) State(i int, buf chain.State) chain.State { return chain.FromValues([]int{i}, buf) }

// Cells implements [chain.Space].
func (n *Named) Cells() (count, top int) { return 1, n.names.n - 1 }

// Append implements [chain.Space]. A name has its line to itself, so it is quoted
// only if a reader of lines would take it for something else.
func (n *Named) Append(text []byte, s chain.State) []byte {
	if n.names.labels == nil {
		return n.names.append(text, s.At(0))
	}
	name := n.names.label(s.At(0))
	if name == "" || name != strings.TrimSpace(name) || name[0] == '"' || name[0] == '#' || strings.ContainsFunc(name, unprintable) {
		return strconv.AppendQuote(text, name)
	}
	return append(text, name...)
}

// Parse implements [chain.Space].
func (n *Named) Parse(text string) (chain.State, error) {
	name := strings.TrimSpace(text)
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		name = unquoted
	}
	i, err := n.names.find(name)
	return n.State(i, nil), err
}
