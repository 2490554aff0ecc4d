package format

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// formatNames has the words for each format in a reading.
var formatNames = map[string]string{
	"edgelist": "edge list", "adjlist": "adjacency lists", "adjacency": "adjacency matrix",
	"mtx": "adjacency matrix in Matrix Market", "dimacs": "DIMACS", "graphml": "GraphML", "gml": "GML", "dot": "DOT",
	"json": "node-link JSON", "pajek": "Pajek", "metis": "METIS", "lgl": "LGL",
}

// finish makes what the options ask for out of the vertices and edges that were collected.
func (b *builder) finish(format string) (*GraphFile, error) {
	if b.n == 0 {
		return nil, errors.New("the graph has no vertices")
	}
	if b.n > MaxVertices {
		return nil, errTooManyVertices
	}
	if err := ownNames(b.labels); err != nil {
		return nil, err
	}
	if b.opts.TwoSided && b.sides == nil && (format == "edgelist" || b.sawArcs) {
		for _, e := range b.edges {
			b.setSide(e.U, 0)
			b.setSide(e.V, 1)
		}
		if slices.ContainsFunc(b.edges, func(e Edge) bool { return b.sides[e.U] > b.sides[e.V] }) {
			b.sides = nil // some label is in both columns
		}
	}
	b.sortVertices()
	f := &GraphFile{Format: format, Sides: b.twoSides()}
	f.Loops = count(b.edges, func(e Edge) bool { return e.U == e.V })
	var size string
	switch {
	case slices.Contains(b.oneWay, true):
		size = b.makeArcs(f)
	case b.opts.Directed && !b.opts.FollowArcs:
		f.Digraph = graphs.NewDigraph(b.n, b.simpleEdges(false))
		f.Digraph.Labels = b.labels
		b.noteDropped(f.Loops, len(f.Digraph.Arcs), false)
		size = phrase.Count(len(f.Digraph.Arcs), "arc")
	default:
		size = b.makeGraph(f)
	}
	vertices := phrase.Count(b.n, "vertex")
	if f.Sides != nil {
		columns := count(f.Sides, func(side int8) bool { return side == 1 })
		vertices = fmt.Sprintf("%d + %d vertices", b.n-columns, columns)
	}
	f.Reading = strings.Join([]string{cmp.Or(b.reading, formatNames[format], format), vertices, size}, ", ")
	f.Notes = b.notes
	return f, nil
}

// twoSides returns the side of each vertex, or nil unless each has one and every edge joins the two.
func (b *builder) twoSides() []int8 {
	if len(b.sides) < b.n || slices.Contains(b.sides, 0) ||
		!slices.Contains(b.sides, 1) || !slices.Contains(b.sides, 2) ||
		slices.ContainsFunc(b.edges, func(e Edge) bool { return b.sides[e.U] == b.sides[e.V] }) {
		return nil
	}
	sides := make([]int8, b.n)
	for v, side := range b.sides {
		sides[v] = side - 1
	}
	return sides
}

var unitWeight = big.NewRat(1, 1)

// weightOf returns the weight of the i-th edge that was added, which is 1 if it has none.
func (b *builder) weightOf(i int) *big.Rat {
	if i < len(b.weights) && b.weights[i] != nil {
		return b.weights[i]
	}
	return unitWeight
}

// simpleEdges returns a copy of the edges, less loops and, if they are weighted, those that weigh 0.
func (b *builder) simpleEdges(weighted bool) []Edge {
	edges := make([]Edge, 0, len(b.edges))
	for i, e := range b.edges {
		if e.U != e.V && (!weighted || b.weightOf(i).Sign() != 0) {
			edges = append(edges, e)
		}
	}
	return edges
}

// makeGraph sets the file's Graph, and returns its size in words.
func (b *builder) makeGraph(f *GraphFile) string {
	edges := b.simpleEdges(b.opts.Weights)
	listed := len(edges)
	f.Graph = graphs.New(b.n, edges)
	f.Graph.Labels = b.labels
	b.noteDropped(f.Loops, len(f.Graph.Edges), b.opts.Weights)
	if b.opts.Weights && (b.sawWeights || listed > len(f.Graph.Edges)) {
		b.weigh(f.Graph)
	}
	if f.Graph.Weights != nil {
		return phrase.Count(len(f.Graph.Edges), "weighted edge")
	}
	return phrase.Count(len(f.Graph.Edges), "edge")
}

// noteDropped makes one note of all that a graph or digraph with so many edges leaves out.
func (b *builder) noteDropped(loops, kept int, weighted bool) {
	var dropped []string
	drop := func(n int, thing string) {
		if n > 0 {
			dropped = append(dropped, phrase.Count(n, thing))
		}
	}
	if b.sawWeights && !weighted {
		dropped = append(dropped, "the weights")
	}
	if b.sawArcs && !b.opts.Directed {
		dropped = append(dropped, "the directions")
	}
	drop(loops, "loop")
	if weighted {
		isZero := func(weight *big.Rat) bool { return weight != nil && weight.Sign() == 0 }
		drop(count(b.weights, isZero), "weightless edge")
	} else {
		drop(len(b.edges)-loops-kept, "repeated edge")
	}
	if len(dropped) > 0 {
		b.notef("dropped %s", strings.Join(dropped, ", "))
	}
	if b.opts.Directed && b.sawEdges && !b.opts.FollowArcs {
		b.notef("each undirected edge became two arcs")
	}
}

// weigh gives the graph its weights. Lines in the same direction add up. If the two directions agree
// wherever both are given, the file lists edges from both ends and each counts once; otherwise they add up too.
func (b *builder) weigh(g *Graph) {
	ways := make([][2]*big.Rat, len(g.Edges)) // the weight from the lesser end, and from the greater
	repeats := 0
	for i, e := range b.edges {
		if e.U == e.V || b.weightOf(i).Sign() == 0 {
			continue
		}
		way := &ways[g.EdgeNumber(int(e.U), int(e.V))][ints.Indicator(e.U > e.V)]
		if *way != nil {
			repeats++
		}
		*way = plus(*way, b.weightOf(i))
	}
	differ := slices.ContainsFunc(ways, func(w [2]*big.Rat) bool {
		return w[0] != nil && w[1] != nil && !fraction.Same(w[0], w[1])
	})
	if b.sawWeights || repeats > 0 {
		g.Weights = make([]*big.Rat, len(ways))
		for k, w := range ways {
			g.Weights[k] = cmp.Or(w[0], w[1])
			if differ {
				g.Weights[k] = plus(w[0], w[1])
			}
		}
	}
	if differ {
		b.notef("some edge has another weight in each direction, so the two directions were added up")
	} else if n := count(ways, func(w [2]*big.Rat) bool { return w[0] != nil && w[1] != nil }); n > 0 && !b.sawArcs {
		b.notef("%s listed from both ends counted once", phrase.Count(n, "edge"))
	}
	b.noteWeights(repeats)
}

// plus adds two weights, of which one may be nil. It changes neither.
func plus(x, y *big.Rat) *big.Rat {
	if x == nil || y == nil {
		return cmp.Or(x, y)
	}
	return new(big.Rat).Add(x, y)
}

func (b *builder) noteWeights(repeats int) {
	if repeats > 0 {
		b.notef("added up the weights of %s", phrase.Count(repeats, "repeated edge"))
	}
	missing := len(b.edges) - count(b.weights, func(weight *big.Rat) bool { return weight != nil })
	if missing > 0 && b.sawWeights {
		b.notef("%s with no weight got the weight 1", phrase.Count(missing, "edge"))
	}
}

// makeArcs sets the file's Arcs, or its Graph if that says as much, and returns the size in words.
// An undirected edge among arcs leads both ways.
func (b *builder) makeArcs(f *GraphFile) string {
	t := &Table{Rows: make([][]Cell, b.n), Cols: b.n, RowNames: b.labels, ColNames: b.labels}
	for i, e := range b.edges {
		if weight := b.weightOf(i); weight.Sign() != 0 {
			t.Rows[e.U] = append(t.Rows[e.U], Cell{e.V, weight})
			if !b.oneWay[i] && e.U != e.V {
				t.Rows[e.V] = append(t.Rows[e.V], Cell{e.U, weight})
			}
		}
	}
	arcs, repeats, loops := 0, 0, false
	for u, row := range t.Rows {
		slices.SortFunc(row, byColumn)
		merged := row[:0]
		for _, c := range row {
			if last := len(merged) - 1; last >= 0 && merged[last].Col == c.Col {
				merged[last].Value = plus(merged[last].Value, c.Value)
			} else {
				merged = append(merged, c)
			}
			loops = loops || int(c.Col) == u
		}
		t.Rows[u] = merged
		arcs += len(merged)
		repeats += len(row) - len(merged)
	}
	b.noteWeights(repeats)
	if loops || !t.isSymmetric() {
		f.Arcs, f.Loops = t, 0
		return phrase.Count(arcs, "arc")
	}
	f.Graph = graphs.New(b.n, b.simpleEdges(true))
	f.Graph.Labels = b.labels
	if b.sawWeights || repeats > 0 {
		for _, e := range f.Graph.Edges {
			f.Graph.Weights = append(f.Graph.Weights, t.At(int(e.U), int(e.V)))
		}
	}
	return phrase.Count(arcs, "arc") + " in opposite pairs"
}

// isSymmetric says whether a square table is its own transpose.
func (t *Table) isSymmetric() bool {
	for i, row := range t.Rows {
		for _, c := range row {
			if !fraction.Same(c.Value, t.At(int(c.Col), i)) {
				return false
			}
		}
	}
	return true
}
