package exercise

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// connectedGraph draws a connected graph with n vertices and m edges.
func (d *draft) connectedGraph(n, m int) *graphs.Graph {
	var pairs []graphs.Edge
	for v := range int32(n) {
		for u := range v {
			pairs = append(pairs, graphs.Edge{U: u, V: v})
		}
	}
	for {
		g := graphs.New(n, each(d.Perm(len(pairs))[:m], func(i int) graphs.Edge { return pairs[i] }))
		if graphs.Connected(g) {
			return g
		}
	}
}

func graphFlag(g *graphs.Graph) string { return "--graph 'g6:" + format.Graph6(g) + "'" }

func spellEdge(e graphs.Edge) string { return fmt.Sprintf("%d-%d", e.U, e.V) }

// stateGraph introduces a graph as G, in words and as a picture.
func (d *draft) stateGraph(g *graphs.Graph, more paragraph) {
	edges := phrase.List(each(g.Edges, func(e graphs.Edge) string { return formulaOf(spellEdge(e)) }), "and")
	d.state(say("The graph $G$ has vertices $%v$ and edges %v. %v", join(ints.UpTo[int](g.N), strconv.Itoa, ", "),
		edges, more), picture{g})
}

// loadWalk builds the random walk on a graph, and introduces it.
func (d *draft) loadWalk(g *graphs.Graph) (*model, error) {
	d.stateGraph(g, "The random walk on $G$ moves at each step to a neighbour chosen uniformly.")
	return d.load("walk " + graphFlag(g))
}

// walkLaw is the first step of every solution on a random walk.
func walkLaw(g *graphs.Graph) paragraph {
	degrees := each(ints.UpTo[int](g.N), func(v int) *big.Rat { return frac(g.Degree(v), 1) })
	return say("The degrees are $%v$, with sum $%[2]v$, so $π(x) = deg(x)/%[2]v$. Every transition has the same "+
		"flow, $Q(x,y) = π(x)/deg(x) = 1/%[2]v$.",
		vector(degrees), 2*len(g.Edges))
}

// weights holds whole numbers, in proportion to each row of a transition matrix.
// If it is symmetric the chain is reversible, with π in proportion to the row sums.
type weights [][]int

func newWeights(n int) weights {
	return each(ints.UpTo[int](n), func(int) []int { return make([]int, n) })
}

// link gives a pair of states the same weight both ways.
func (w weights) link(x, y, weight int) { w[x][y], w[y][x] = weight, weight }

// scatter adds units at random to some places of a row, until its sum is total.
func (d *draft) scatter(row []int, total int, places ...int) {
	for range total - ints.Sum(row) {
		row[pick(d, places...)]++
	}
}

// birthAndDeath draws a chain on 0..n-1 that moves by at most 1, with
// probabilities that are multiples of 1/total.
func (d *draft) birthAndDeath(n, total int) weights {
	w := newWeights(n)
	for x := 1; x < n; x++ {
		w.link(x-1, x, 1)
	}
	for x := range n {
		d.scatter(w[x], total, ints.UpTo[int](n)[max(x-1, 0):min(x+2, n)]...)
	}
	return w
}

// loadMatrix builds the chain with the given weights. It declines one that has a
// row whose common denominator is above limit.
func (d *draft) loadMatrix(w weights, limit int) (*model, error) {
	var rows [][]*big.Rat
	for _, row := range w {
		total := ints.Sum(row)
		if total == 0 {
			return nil, errDeclined
		}
		rows = append(rows, each(row, func(n int) *big.Rat { return frac(n, total) }))
		if denominator(rows[len(rows)-1]...) > limit {
			return nil, errDeclined
		}
	}
	return d.load("matrix --matrix '" + literal(rows...) + "'")
}

// stateMatrix introduces a chain by its matrix.
func (d *draft) stateMatrix(m *model) {
	if m.legend != nil {
		d.state(say("A Markov chain has these %v states, for which we write $s₁, …, %v$.", m.Len(),
			m.name(m.Len()-1)), m.legend)
		d.state(say("Its transition matrix is below."), m.table("P", m.rows()))
		return
	}
	d.state(say("A Markov chain on $%v$ has the transition matrix below.", m.set(m.states())), m.table("P", m.rows()))
}

// table sets out a matrix whose rows and columns are the states.
func (m *model) table(name string, rows [][]*big.Rat) table {
	t := table{matrix: true, head: m.header(name)}
	for x, row := range rows {
		t.rows = append(t.rows, labelled(m.name(x), row))
	}
	return t
}

// header spells the first row of a table whose columns are the states.
func (m *model) header(corner string) []string {
	return each(append([]string{corner}, each(m.states(), m.name)...), formulaOf)
}

// labelled spells a row of a table: its label, and then some numbers.
func labelled(label string, row []*big.Rat) []string {
	return each(append([]string{label}, each(row, spell)...), formulaOf)
}

// lawAlongPath finds π from detailed balance between each state and the next.
func (m *model) lawAlongPath() []block {
	ratios := each(m.pi, func(p *big.Rat) *big.Rat { return div(p, m.Pi.At(0)) })
	steps := each(m.states()[1:], func(x int) string {
		return string(say("π(%v)·%v = π(%v)·%v", x-1, m.Prob(x-1, x), x, m.Prob(x, x-1)))
	})
	return []block{
		say("Detailed balance between each state and the next says that"),
		show("%v.", strings.Join(steps, ",  ")),
		say("So $π$ is in proportion to $%v$. These numbers add up to $%v$, which gives $π = %v$.", vector(ratios),
			add(ratios...), vector(m.pi)),
	}
}

// answerLaw records the stationary law.
func (d *draft) answerLaw(m *model, law []*big.Rat) {
	d.answer("stationary", literal(law), m.command("export", "--stationary"))
}
