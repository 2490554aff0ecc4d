package space

import (
	"fmt"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Vertices is the space of sets of vertices. Cell v holds 1 if v is in the set.
type Vertices struct {
	Graph graph.Undirected // nil for items
	names names
}

// NewVertices returns the space of sets of the graph's vertices.
func NewVertices(g graph.Undirected) *Vertices {
	own := graphs.From(g)
	return &Vertices{own, newNames("vertex", own.N, 0, own.Labels, listMarks)}
}

// NewItems returns the space of sets of n items, numbered from 0.
func NewItems(n int) *Vertices { return &Vertices{nil, newNames("item", n, 0, nil, listMarks)} }

// Cells implements [chain.Space].
func (v *Vertices) Cells() (count, top int) { return v.names.n, 1 }

// Append implements [chain.Space].
func (v *Vertices) Append(text []byte, s chain.State) []byte {
	return appendList(text, "{}", len(s), func(text []byte, i int) []byte { return v.names.append(text, s[i].Cell) })
}

// Parse implements [chain.Space].
func (v *Vertices) Parse(text string) (chain.State, error) {
	cells, err := v.names.parseList(text, "{0 2 5}")
	if err != nil {
		return nil, err
	}
	return setOf(cells, text)
}

func setOf(cells []int, text string) (chain.State, error) {
	s := make(chain.State, len(cells))
	for i, cell := range cells {
		s[i] = chain.Entry{Cell: cell, Value: 1}
	}
	s = s.Tidy()
	if len(s) < len(cells) {
		return nil, fmt.Errorf("the set %.80s has a member twice", text)
	}
	return s, nil
}

// Graphs is a space whose states are graphs, with an edge for each cell that is not 0.
type Graphs interface {
	// AllGraphs returns the space of all graphs on the same vertices.
	AllGraphs() *Pairs
	Ends(cell int) (u, v int)
}

// AllGraphs implements [Graphs].
func (p *Pairs) AllGraphs() *Pairs { return p }

// AllGraphs implements [Graphs].
func (e *Edges) AllGraphs() *Pairs { return e.pairs }

// Pairs is the space of graphs on given vertices. Cell u·N+v holds 1 if there is
// an arc from u to v, or an edge between u < v.
type Pairs struct {
	N        int
	Directed bool
	names    names
}

// NewPairs returns the space of graphs on n vertices. With nil labels they are numbered from 0.
func NewPairs(n int, labels []string, directed bool) *Pairs {
	return &Pairs{n, directed, newNames("vertex", n, 0, labels, pairMarks)}
}

// Labels returns the labels that the space was made with.
func (p *Pairs) Labels() []string { return p.names.labels }

// Cell returns the cell of the pair u, v.
func (p *Pairs) Cell(u, v int) int {
	if p.Directed {
		return u*p.N + v
	}
	return min(u, v)*p.N + max(u, v)
}

// Ends is the inverse of [Pairs.Cell].
func (p *Pairs) Ends(cell int) (u, v int) { return cell / p.N, cell % p.N }

// Cells implements [chain.Space].
func (p *Pairs) Cells() (count, top int) { return p.N * p.N, 1 }

// Append implements [chain.Space].
func (p *Pairs) Append(text []byte, s chain.State) []byte { return p.append(text, s, p.Ends) }

// Parse implements [chain.Space].
func (p *Pairs) Parse(text string) (chain.State, error) { return p.parse(text, p.Cell) }

func (p *Pairs) joiner() (mark byte, example string) {
	if p.Directed {
		return '>', "{0>1 1>2}"
	}
	return '-', "{0-1 2-3}"
}

func (p *Pairs) append(text []byte, s chain.State, ends func(cell int) (u, v int)) []byte {
	mark, _ := p.joiner()
	return appendList(text, "{}", len(s), func(text []byte, i int) []byte {
		u, v := ends(s[i].Cell)
		return p.names.append(append(p.names.append(text, u), mark), v)
	})
}

// parse reads a set of pairs. The cell of a pair that is not allowed is negative.
func (p *Pairs) parse(text string, cellOf func(u, v int) int) (chain.State, error) {
	mark, example := p.joiner()
	tokens, err := scan(text, pairMarks, example)
	if err != nil {
		return nil, err
	}
	var cells []int
	for ; len(tokens) > 0; tokens = tokens[3:] {
		if len(tokens) < 3 || tokens[0].mark != 0 || tokens[1].mark != mark || tokens[2].mark != 0 {
			return nil, misspelt(text, example)
		}
		u, err := p.names.find(tokens[0].label)
		if err != nil {
			return nil, err
		}
		v, err := p.names.find(tokens[2].label)
		if err != nil {
			return nil, err
		}
		if u == v || cellOf(u, v) < 0 {
			return nil, fmt.Errorf("there is no edge from %q to %q", tokens[0].label, tokens[2].label)
		}
		cells = append(cells, cellOf(u, v))
	}
	return setOf(cells, text)
}

// Edges is the space of sets of a graph's edges. These are numbered in ascending
// order of their ends, and cell e holds 1 if edge e is in the set.
type Edges struct {
	Graph graph.Undirected
	own   *graphs.Graph
	pairs *Pairs
}

// NewEdges returns the space of sets of the graph's edges.
func NewEdges(g graph.Undirected) *Edges {
	own := graphs.From(g)
	return &Edges{own, own, NewPairs(own.N, own.Labels, false)}
}

// Ends returns the ends of the edge in a cell.
func (e *Edges) Ends(cell int) (u, v int) {
	return int(e.own.Edges[cell].U), int(e.own.Edges[cell].V)
}

// Cells implements [chain.Space].
func (e *Edges) Cells() (count, top int) { return len(e.own.Edges), 1 }

// Append implements [chain.Space].
func (e *Edges) Append(text []byte, s chain.State) []byte { return e.pairs.append(text, s, e.Ends) }

// Parse implements [chain.Space].
func (e *Edges) Parse(text string) (chain.State, error) { return e.pairs.parse(text, e.own.EdgeNumber) }
