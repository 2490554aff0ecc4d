package hardcore

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"

	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// independentSets is the model whose sites are vertices, which block their neighbours.
type independentSets struct {
	gas
	space *space.Vertices
}

func newIndependentSets(g graph.Undirected, fugacity *big.Rat) *independentSets {
	gas := newGas(g, fugacity)
	return &independentSets{gas, space.NewVertices(gas.graph)}
}

func (m *independentSets) Space() chain.Space { return m.space }

func (m *independentSets) List(_ context.Context, yield func(chain.State) bool) error {
	held := newIndependentSet(m.graph)
	var s chain.State
	var extend func(from int) bool
	extend = func(from int) bool {
		if !yield(s) {
			return false
		}
		for v := from; v < m.graph.N; v++ {
			if held.blocker(v) != unblocked {
				continue
			}
			s = append(s, chain.Entry{Cell: v, Value: 1})
			held.change(v, 1)
			if !extend(v + 1) {
				return false
			}
			s = s[:len(s)-1]
			held.change(v, -1)
		}
		return true
	}
	extend(0)
	return nil
}

func (m *independentSets) Symmetries(ctx context.Context) []chain.Symmetry {
	return m.symmetries(ctx, func(image []int32, v int) int { return int(image[v]) })
}

// Start fills a bipartite graph one side first, as its two phases do. In any other graph
// one side is a greedy independent set, so that the first two starts differ wherever they can.
// The random starts take the greatest or the least degrees first, since a large set can hide
// among a few vertices of either kind.
func (m *independentSets) Start(_ context.Context, k int, rng *rand.Rand) (chain.State, error) {
	side, bipartite := graphs.Bipartition(m.graph)
	if !bipartite {
		side = make([]int8, m.graph.N)
		for v := range side {
			if slices.ContainsFunc(m.graph.Neighbours(v), func(u int32) bool { return int(u) < v && side[u] == 0 }) {
				side[v] = 1
			}
		}
	}
	var first, second []int
	for v := range m.graph.N {
		if side[v] != 0 {
			second = append(second, v)
		} else {
			first = append(first, v)
		}
	}
	held := newIndependentSet(m.graph)
	order := startOrder(append(first, second...), k, rng)
	if k%4 == 3 {
		sign := 2*(k/4%2) - 1
		slices.SortStableFunc(order, func(u, v int) int { return sign * (m.graph.Degree(u) - m.graph.Degree(v)) })
	}
	for _, v := range order {
		if held.blocker(v) == unblocked {
			held.change(v, 1)
		}
	}
	return held.State(nil), nil
}

func (m *independentSets) Check(s chain.State) error {
	for _, held := range s {
		for _, v := range m.graph.Neighbours(held.Cell) {
			if s.At(int(v)) != 0 {
				return fmt.Errorf("vertices %s and %s are adjacent",
					m.graph.Labels.At(held.Cell), m.graph.Labels.At(int(v)))
			}
		}
	}
	return nil
}

// An independentSet is a state, indexed by vertex: all of a walker but its rule.
type independentSet struct {
	_       cpu.CacheLinePad
	graph   *graphs.Graph
	near    []nearby
	touched int32 // keeps the compiler from dropping the reads of Warm
	_       cpu.CacheLinePad
}

// nearby sums up the held vertices among a vertex and its neighbours.
type nearby struct{ count, xor int32 }

func newIndependentSet(g *graphs.Graph) independentSet {
	return independentSet{graph: g, near: chain.Padded[nearby](g.N)}
}

func (h *independentSet) Load(s chain.State) {
	clear(h.near)
	h.Apply(chain.Move(s))
}

func (h *independentSet) Apply(move chain.Move) {
	for _, change := range move {
		h.change(change.Cell, int32(change.Value))
	}
}

func (h *independentSet) change(v int, by int32) {
	near := h.near
	near[v] = nearby{near[v].count + by, near[v].xor ^ int32(v)}
	for _, u := range h.graph.Neighbours(v) {
		near[u] = nearby{near[u].count + by, near[u].xor ^ int32(v)}
	}
}

func (h *independentSet) State(buf chain.State) chain.State {
	buf = buf[:0]
	for v := range h.near {
		if h.blocker(v) == v {
			buf = append(buf, chain.Entry{Cell: v, Value: 1})
		}
	}
	return buf
}

func (h *independentSet) blocker(v int) int {
	near := h.near[v]
	blocker := int(near.xor)
	if near.count == 0 {
		blocker = unblocked
	}
	if near.count > 1 {
		blocker = crowded
	}
	return blocker
}

type independentWalker struct {
	rule rule
	independentSet
}

func (m *independentSets) localWalker(r rule) chain.Walker {
	return &independentWalker{r, newIndependentSet(m.graph)}
}

func (w *independentWalker) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	// A held site makes the size at least 1, which is all that the rule asks.
	return w.rule.step(at.I, w.blocker(at.I), 1, dice, move)
}

func (w *independentWalker) Warm(sites []chain.Site) {
	if len(w.near) < cached {
		return
	}
	var sum int32
	for _, at := range sites {
		sum += w.near[at.I].count + int32(w.graph.Degree(at.I))
	}
	for _, at := range sites {
		if neighbours := w.graph.Neighbours(at.I); len(neighbours) > 0 {
			sum += neighbours[0]
		}
	}
	for _, at := range sites {
		for _, u := range w.graph.Neighbours(at.I) {
			sum += w.near[u].count
		}
	}
	w.touched = sum
}
