package spin

import (
	"math/big"
	"math/bits"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A ferromagnet is the random-cluster form of an Ising model (Fortuin and Kasteleyn 1972).
//
// A set of open edges weighs (B−1)^(its size) times 2^(the clusters that it leaves). These weights
// have the same total as the spins'. If each cluster of such a set is given a spin by a fair coin,
// the spins have the Ising law (Edwards and Sokal 1988).
type ferromagnet struct {
	graph       *graphs.Graph
	interaction *big.Rat // B, at least 1
	turned      []int8   // by vertex: 1 if its spin is turned over to give the Ising model's
}

// ferromagnet returns the model as one, or nil. On a bipartite graph, turning one side over
// exchanges the agreeing edges with the others, and so B with 1/B.
func (c *Ising) ferromagnet() *ferromagnet {
	f := &ferromagnet{c.graph, new(big.Rat).Inv(c.odds), make([]int8, c.graph.N)}
	if c.repels {
		var bipartite bool
		if f.turned, bipartite = graphs.Bipartition(c.graph); !bipartite {
			return nil
		}
	}
	return f
}

// What a sweep does to an edge.
const (
	closes = iota
	opens
	opensIfJoined // if the other open edges join its ends
)

// fates returns their law. Given the other edges, one whose ends they join is open with odds
// B−1, and one that would merge two clusters with half those odds.
func (f *ferromagnet) fates() *chain.Weights {
	one := big.NewRat(1, 1)
	closed := new(big.Rat).Inv(f.interaction)
	open := new(big.Rat).Sub(f.interaction, one)
	open.Quo(open, new(big.Rat).Add(f.interaction, one))
	rest := new(big.Rat).Sub(one, closed)
	return chain.NewLaw([]*big.Rat{closes: closed, opens: open, opensIfJoined: rest.Sub(rest, open)})
}

// clusterBounds is the monotone coupling of the heat-bath chain on the open edges. An edge is the
// more likely to open the more others are open, so the runs from no edges and from all enclose
// every other run. The chain mixes rapidly at every temperature (Guo and Jerrum 2018).
type clusterBounds struct {
	*ferromagnet
	law          *chain.Weights
	lower, upper []bool // by edge: whether it is open
	undecided    int

	fate     []uint8 // by edge, in this sweep
	clusters partition
	pending  []pendingEdge
}

// A pendingEdge is one that a sweep may change. Its ends are clusters of the edges that stay open.
type pendingEdge struct {
	u, v, number int32
	fate         uint8
	open         bool
}

func (f *ferromagnet) newBounds() *clusterBounds {
	edges := len(f.graph.Edges)
	return &clusterBounds{
		ferromagnet: f, law: f.fates(), lower: make([]bool, edges), upper: make([]bool, edges),
		fate: make([]uint8, edges), clusters: partition{link: make([]int32, f.graph.N)},
	}
}

func (b *clusterBounds) Reset() {
	for e := range b.lower {
		b.lower[e], b.upper[e] = false, true
	}
	b.undecided = len(b.lower)
}

// sweepCost is that of a sweep of both bounds.
func (f *ferromagnet) sweepCost() chain.Budget {
	edges := len(f.graph.Edges)
	return chain.Budget(100+4*f.graph.N+8*edges*bits.Len(uint(edges))) * time.Nanosecond
}

func (b *clusterBounds) Sweep(dice *chain.Dice) chain.Budget {
	for e := range b.fate {
		b.fate[e] = uint8(dice.Choose(b.law))
	}
	b.update(b.lower)
	if b.undecided == 0 {
		copy(b.upper, b.lower)
		return b.sweepCost()
	}
	b.update(b.upper)
	b.undecided = 0
	for e, open := range b.upper {
		if open != b.lower[e] {
			b.undecided++
		}
	}
	return b.sweepCost()
}

// update gives each edge its fate, in order.
//
// A search from the ends of an edge can cross most of a critical cluster. But all the fates are
// known beforehand, so the questions of which ends are joined can be answered together, in time
// m·log²m on any graph.
func (b *clusterBounds) update(open []bool) {
	b.clusters.reset()
	for e, edge := range b.graph.Edges {
		if open[e] && b.fate[e] == opens {
			b.clusters.join(edge.U, edge.V)
		}
	}
	b.pending = b.pending[:0]
	for e, edge := range b.graph.Edges {
		fate := b.fate[e]
		if fate == opens && open[e] || fate == closes && !open[e] {
			continue
		}
		if u, v := b.clusters.find(edge.U), b.clusters.find(edge.V); u != v {
			b.pending = append(b.pending, pendingEdge{u, v, int32(e), fate, open[e]})
		} else {
			open[e] = fate != closes
		}
	}
	b.settle(b.pending, nil)
	for _, edge := range b.pending {
		open[edge.number] = edge.open
	}
}

// settle gives the edges their fates in order, given the others, as they now are, and
// those that the clusters hold. It leaves the clusters as it found them.
func (b *clusterBounds) settle(edges, others []pendingEdge) {
	if !slices.ContainsFunc(edges, func(edge pendingEdge) bool { return edge.fate == opensIfJoined }) {
		for i := range edges {
			edges[i].open = edges[i].fate == opens
		}
		return
	}
	before := len(b.clusters.joined)
	for _, edge := range others {
		if edge.open {
			b.clusters.join(edge.u, edge.v)
		}
	}
	if len(edges) == 1 {
		edges[0].open = b.clusters.find(edges[0].u) == b.clusters.find(edges[0].v)
	} else {
		early := edges[:len(edges)/2]
		late := edges[len(edges)/2:]
		b.settle(early, late)
		b.settle(late, early)
	}
	b.clusters.undo(before)
}

func (b *clusterBounds) Undecided() int { return b.undecided }

func (b *clusterBounds) State(dice *chain.Dice, buf chain.State) chain.State {
	b.clusters.reset()
	for e, edge := range b.graph.Edges {
		if b.lower[e] {
			b.clusters.join(edge.U, edge.V)
		}
	}
	spins := make([]uint8, b.graph.N)
	b.clusters.spin(dice, spins)
	for v := range spins {
		spins[v] ^= uint8(b.turned[v])
	}
	return chain.FromValues(spins, buf)
}

// spin gives each class the spin 0 or 1 by a fair coin.
func (p *partition) spin(dice *chain.Dice, spins []uint8) {
	for v, link := range p.link {
		if link < 0 {
			spins[v] = uint8(dice.Pick(2))
		}
	}
	for v := range spins {
		spins[v] = spins[p.find(int32(v))]
	}
}
