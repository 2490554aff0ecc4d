package permutation

import (
	"errors"
	"fmt"
	"iter"
	"sort"
	"strconv"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Restrictions say which of n columns each of n rows may take. They are kept as
// runs of columns, so a row that is an interval costs the same however long it is.
// They need not allow any permutation.
type Restrictions struct {
	// RowNames and ColumnNames are the user's, or nil.
	RowNames, ColumnNames []string

	runs  []run
	first []int // row r has the runs first[r] to first[r+1]-1, ascending
}

// A run is the columns lo..hi.
type run struct{ lo, hi int32 }

var errNoRows = errors.New("there are no rows")

// FromIntervals returns the restrictions in which each row may take an interval
// of columns, counted from 1.
func FromIntervals(rows []chain.Interval) (*Restrictions, error) {
	n := len(rows)
	if n == 0 {
		return nil, errNoRows
	}
	r := &Restrictions{runs: make([]run, n), first: make([]int, n+1)}
	for i, row := range rows {
		if row.Lo < 1 || row.Hi < row.Lo || row.Hi > n {
			return nil, fmt.Errorf("row %d is %s, which is not an interval of the columns 1-%d: "+
				"there are as many columns as rows", i+1, row, n)
		}
		r.runs[i] = run{int32(row.Lo - 1), int32(row.Hi - 1)}
		r.first[i+1] = i + 1
	}
	return r, nil
}

// FromTable returns the restrictions in which a row may take the columns where a
// square 0/1 table has a 1.
func FromTable(table [][]int) (*Restrictions, error) {
	allowed := make([][]int, len(table))
	for i, row := range table {
		if len(row) != len(table) {
			return nil, fmt.Errorf("a permutation needs a square table, but this has %d rows, and %d columns in row %d",
				len(table), len(row), i+1)
		}
		for j, entry := range row {
			if entry != 0 && entry != 1 {
				return nil, fmt.Errorf("row %d, column %d holds %d, but restrictions are a table of 0s and 1s",
					i+1, j+1, entry)
			}
			if entry == 1 {
				allowed[i] = append(allowed[i], j)
			}
		}
	}
	return FromColumns(allowed)
}

// FromColumns is [FromTable] for a sparse table. It takes the columns that each row may
// take, counted from 0 and ascending.
func FromColumns(allowed [][]int) (*Restrictions, error) {
	if len(allowed) == 0 {
		return nil, errNoRows
	}
	r := &Restrictions{first: []int{0}}
	for i, row := range allowed {
		last := -1
		for _, j := range row {
			if j <= last || j >= len(allowed) {
				return nil, fmt.Errorf("the columns of row %d must ascend, from 0 to at most %d", i+1, len(allowed)-1)
			}
			r.allow(int32(j))
			last = j
		}
		r.first = append(r.first, len(r.runs))
	}
	return r, nil
}

// FromGraph returns the restrictions whose permutations are the perfect matchings
// of a bipartite graph. In each component the side of the least vertex gives the
// rows. Rows and columns keep the order and the labels of their vertices.
func FromGraph(bipartite graph.Undirected) (*Restrictions, error) {
	g := graphs.From(bipartite)
	side, ok := graphs.Bipartition(g)
	if !ok {
		return nil, chain.Undefinedf("the graph has an odd cycle, so its vertices do not split into rows and columns")
	}
	if err := checkSides(g, side); err != nil {
		return nil, err
	}
	r := &Restrictions{first: []int{0}}
	column := make([]int32, g.N)
	for v := range g.N {
		if side[v] != 0 {
			column[v] = int32(len(r.ColumnNames))
			r.ColumnNames = append(r.ColumnNames, g.Labels.At(v))
		}
	}
	for v := range g.N {
		if side[v] == 0 {
			for _, u := range g.Neighbours(v) {
				r.allow(column[u])
			}
			r.first = append(r.first, len(r.runs))
			r.RowNames = append(r.RowNames, g.Labels.At(v))
		}
	}
	return r, nil
}

// checkSides refuses a graph in which some component has sides of different sizes.
func checkSides(g *graphs.Graph, side []int8) error {
	if g.N == 0 {
		return errNoRows
	}
	component, count := graphs.Components(g)
	sizes := make([][2]int, count)
	for v, c := range component {
		sizes[c][side[v]]++
	}
	for v, c := range component {
		if size := sizes[c]; size[0] != size[1] {
			return chain.Undefinedf("the graph has no perfect matching: "+
				"the component of vertex %s has sides of %d and %d vertices", g.Labels.At(v), size[0], size[1])
		}
	}
	return nil
}

// allow adds a column, right of the others, to the row that is being built.
func (r *Restrictions) allow(col int32) {
	last, firstOfRow := len(r.runs)-1, r.first[len(r.first)-1]
	if last >= firstOfRow && r.runs[last].hi == col-1 {
		r.runs[last].hi = col
		return
	}
	r.runs = append(r.runs, run{col, col})
}

// Len returns the number of rows, and of columns.
func (r *Restrictions) Len() int { return len(r.first) - 1 }

// row returns the runs of a row, ascending.
func (r *Restrictions) row(row int) []run { return r.runs[r.first[row]:r.first[row+1]] }

// Allows reports whether a row may take a column.
func (r *Restrictions) Allows(row, col int) bool {
	runs := r.row(row)
	i := sort.Search(len(runs), func(i int) bool { return int(runs[i].hi) >= col })
	return i < len(runs) && int(runs[i].lo) <= col
}

// Span returns the first and last columns that a row may take, or 0, -1 if there are none.
func (r *Restrictions) Span(row int) (lo, hi int) {
	runs := r.row(row)
	if len(runs) == 0 {
		return 0, -1
	}
	return int(runs[0].lo), int(runs[len(runs)-1].hi)
}

// Columns yields the columns that a row may take, ascending.
func (r *Restrictions) Columns(row int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, run := range r.row(row) {
			for col := run.lo; col <= run.hi; col++ {
				if !yield(int(col)) {
					return
				}
			}
		}
	}
}

// Ones returns the number of pairs of a row and a column that it may take.
func (r *Restrictions) Ones() int {
	ones := 0
	for _, run := range r.runs {
		ones += int(run.hi-run.lo) + 1
	}
	return ones
}

// edges returns the allowed pairs, with row i as vertex i and column j as vertex n+j.
func (r *Restrictions) edges() []graphs.Edge {
	edges := make([]graphs.Edge, 0, r.Ones())
	for row := range r.Len() {
		for col := range r.Columns(row) {
			edges = append(edges, graphs.Edge{U: int32(row), V: int32(r.Len() + col)})
		}
	}
	return edges
}

// graph returns the graph of [Restrictions.edges].
func (r *Restrictions) graph() *graphs.Graph { return graphs.New(2*r.Len(), r.edges()) }

// name spells row or column i: by the user's name, or else by its number from 1.
func name(names []string, i int) string {
	if names == nil {
		return strconv.Itoa(i + 1)
	}
	return names[i]
}
