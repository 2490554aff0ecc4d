package spin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// findFirst sets the order of the vertices and the first colouring. Only the core
// needs a search: the other vertices come after it, each with a colour to spare.
func (c *Colouring) findFirst(ctx context.Context) error {
	core, rest := peel(c.graph, c.colours)
	c.first = slices.Repeat([]int32{uncoloured}, c.graph.N)
	if len(core) > 0 {
		order, colour, err := colourCore(ctx, graphs.Induced(c.graph, core), c.colours)
		if err != nil {
			return err
		}
		for _, i := range order {
			c.order = append(c.order, core[i])
			c.first[core[i]] = colour[i]
		}
	}
	c.order = append(c.order, rest...)
	takenFor := make([]int32, c.graph.MaxDegree()+2) // by colour+1: the last vertex, from 1, to see it
	for _, v := range rest {
		for _, u := range c.graph.Neighbours(int(v)) {
			takenFor[c.first[u]+1] = v + 1
		}
		c.first[v] = int32(slices.IndexFunc(takenFor[1:], func(last int32) bool { return last != v+1 }))
	}
	return nil
}

// peel returns the largest subgraph in which every degree is at least q, and the
// other vertices in an order in which each has fewer than q neighbours in that core
// or before it: their own order, if that will do.
func peel(g *graphs.Graph, q int) (core, rest []int32) {
	degree, natural := make([]int, g.N), true
	for v := range g.N {
		degree[v] = g.Degree(v)
		rest = append(rest, int32(v))
		natural = natural && (degree[v] < q || int(g.Neighbours(v)[q-1]) > v)
	}
	if natural {
		return nil, rest
	}
	rest = slices.DeleteFunc(rest, func(v int32) bool { return degree[v] >= q })
	for i := 0; i < len(rest); i++ {
		for _, u := range g.Neighbours(int(rest[i])) {
			degree[u]--
			if degree[u] == q-1 {
				rest = append(rest, u)
			}
		}
	}
	for v, d := range degree {
		if d >= q {
			core = append(core, int32(v))
		}
	}
	slices.Reverse(rest)
	return core, rest
}

// colourCore tries the complete search, and if that runs out of work, repair.
func colourCore(ctx context.Context, g *graphs.Graph, q int) (order, colour []int32, err error) {
	tooFew := func(why string) error { return chain.Undefinedf("too few colours, %d: %s", q, why) }
	if clique := findClique(g, q+1); clique != nil {
		return nil, nil, tooFew(fmt.Sprintf("the %d vertices %.200s are all adjacent", q+1, strings.Join(clique, ", ")))
	}
	if _, bipartite := graphs.Bipartition(g); q == 2 && !bipartite {
		return nil, nil, tooFew("the graph has an odd cycle")
	}
	p := newPartial(g, q)
	order, err = p.backtrack(ctx)
	if errors.Is(err, work.ErrLimit) {
		order, err = p.repair(ctx, order)
	}
	if err == nil && order == nil {
		err = tooFew("a complete search found no proper colouring")
	}
	return order, p.colour, err
}

// findClique grows a clique greedily from each vertex, and returns the labels of the
// first to reach the size. It is only for a quick and plain message, so it may miss one.
func findClique(g *graphs.Graph, size int) []string {
	var clique []int32
	for v, budget := 0, 1<<22; v < g.N && budget > 0; v++ {
		clique = append(clique[:0], int32(v))
		for _, u := range g.Neighbours(v) {
			budget -= len(clique)
			if !slices.ContainsFunc(clique, func(w int32) bool { return g.EdgeNumber(int(u), int(w)) < 0 }) {
				clique = append(clique, u)
			}
			if len(clique) == size {
				return graphs.Induced(g, clique).Labels
			}
		}
	}
	return nil
}
