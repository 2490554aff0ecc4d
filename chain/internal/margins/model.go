// Package margins has what the chains on tables, graphs and digraphs share. Each
// state is a matrix with given row and column sums, in which cell i·columns+j is
// the entry in row i and column j.
package margins

import (
	"fmt"
	"slices"
	"sync"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// The largest instances: what an [End] can hold, and what fits in a few gigabytes.
const (
	maxLines = 1 << 24 // rows, columns or vertices
	maxOnes  = 1 << 26 // entries that are not zero; an edge is two
	maxSum   = 1 << 38 // of one line, so that no total overflows
)

// A Shape says which matrices are states.
type Shape int

// The shapes.
const (
	Counts  Shape = iota // any entries from 0 up
	Binary               // entries 0 and 1
	Digraph              // square, with entries 0 and 1 and none on the diagonal
	Graph                // a symmetric Digraph, whose state holds the upper triangle
)

// Spec describes the states of a chain.
type Spec struct {
	Shape              Shape
	Rows, Cols         []int
	RowNames, ColNames graphs.Labels
	Given              chain.State // start 0, or nil
	// Transposable says that the chain's rule treats rows and columns alike.
	Transposable bool
}

// A Model is a set of states that is not empty. It has all of a chain but the rule.
type Model struct {
	chain.Uniform
	spec   Spec
	total  int
	layout func() *Layout
}

// New returns the model, or says which condition for it to have a state fails.
func New(spec Spec) (*Model, error) {
	spec.Rows = slices.Clone(spec.Rows)
	spec.Cols = slices.Clone(spec.Cols)
	spec.Given = slices.Clone(spec.Given)
	m := &Model{spec: spec, layout: sync.OnceValue(func() *Layout { return newLayout(spec.Rows) })}
	if err := m.checkSums(); err != nil {
		return nil, err
	}
	if spec.Given != nil {
		if err := m.Check(spec.Given); err != nil {
			return nil, err
		}
	}
	if spec.Shape != Counts {
		if err := m.checkDominance(); err != nil {
			return nil, err
		}
	}
	if ones := Support(m); ones > maxOnes {
		return nil, work.Limitf(
			"a state can have %d entries that are not zero, and the limit is %d (an edge counts twice)", ones, maxOnes)
	}
	return m, nil
}

// Support returns a bound on the entries of a matrix that are not zero.
func Support(m *Model) int { return min(m.total, len(m.spec.Rows)*len(m.spec.Cols)) }

// Margins returns the sums of the rows and of the columns, which must not be
// modified. Those of a graph are its degrees, and a digraph's rows are its out-degrees.
func (m *Model) Margins() (rows, cols []int) { return m.spec.Rows, m.spec.Cols }

// A side is the rows or the columns, with the words that messages use for them.
type side struct {
	sums       []int
	names      graphs.Labels
	first      int // the number of the first, if they have no names
	line, noun string
}

func (m *Model) sides() [2]side {
	s := m.spec
	switch s.Shape {
	case Graph:
		return [2]side{{s.Rows, s.RowNames, 0, "vertex", "degree"}, {s.Cols, s.ColNames, 0, "vertex", "degree"}}
	case Digraph:
		return [2]side{{s.Rows, s.RowNames, 0, "vertex", "out-degree"}, {s.Cols, s.ColNames, 0, "vertex", "in-degree"}}
	default:
		return [2]side{{s.Rows, s.RowNames, 1, "row", "row sum"}, {s.Cols, s.ColNames, 1, "column", "column sum"}}
	}
}

func (s side) name(i int) string {
	if s.names == nil {
		return fmt.Sprintf("%s %d", s.line, s.first+i)
	}
	return fmt.Sprintf("%s %q", s.line, s.names[i])
}

// Check implements [chain.Starter].
func (m *Model) Check(s chain.State) error {
	sides, width := m.sides(), len(m.spec.Cols)
	sums := [2][]int{make([]int, len(m.spec.Rows)), make([]int, width)}
	if m.spec.Shape == Graph {
		sums[1] = sums[0]
	}
	for k, e := range s {
		i, j := e.Cell/width, e.Cell%width
		switch {
		case e.Cell < 0 || i >= len(sums[0]) || e.Value == 0 || k > 0 && e.Cell <= s[k-1].Cell,
			m.spec.Shape == Digraph && i == j, m.spec.Shape == Graph && i >= j:
			return fmt.Errorf("entry %d of the state is out of place", k)
		case e.Value < 0:
			return fmt.Errorf("%s, %s holds the negative count %d", sides[0].name(i), sides[1].name(j), e.Value)
		case e.Value > 1 && m.spec.Shape != Counts:
			return fmt.Errorf("%s, %s holds %d, but this chain is on matrices of 0 and 1; `contingency` takes counts",
				sides[0].name(i), sides[1].name(j), e.Value)
		}
		sums[0][i] += e.Value
		sums[1][j] += e.Value
	}
	for k, side := range sides {
		for i, want := range side.sums {
			if sums[k][i] != want {
				return fmt.Errorf("the %s of %s is %d, not %d", side.noun, side.name(i), sums[k][i], want)
			}
		}
	}
	return nil
}

// Of returns the row and column sums of a matrix. It passes over cells that are
// out of range, which [New] then refuses.
func Of(height, width int, s chain.State) (rows, cols []int) {
	rows = make([]int, height)
	cols = make([]int, width)
	for _, e := range s {
		if e.Cell >= 0 && e.Cell < height*width {
			rows[e.Cell/width] += e.Value
			cols[e.Cell%width] += e.Value
		}
	}
	return rows, cols
}
