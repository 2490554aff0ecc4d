package flow

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/oddwalk/oddwalk/internal/work"
)

// weights returns the share of a commodity that takes its route of each round.
func weights(b *Balancer, commodity int) []float64 {
	i := slices.IndexFunc(b.blocks, func(k block) bool { return slices.Contains(k.commodities, commodity) })
	shares, rest := slices.Clone(b.blocks[i].steps), 1.0
	for round, step := range slices.Backward(shares) {
		shares[round], rest = step*rest, rest*(1-step)
	}
	return shares
}

// Units that may each take any of some parallel links congest them by their number
// over the total capacity, at best.
func TestBalancerOnParallelLinks(t *testing.T) {
	const commodities = 70
	capacity := []float64{1, 2, 0.001, 7, 30}
	optimum := commodities / floats.Sum(capacity)
	var congestions []float64
	for _, threads := range []int{1, 3} {
		ctx := work.WithThreads(t.Context(), threads)
		routes := make([][]int, commodities)
		b := NewBalancer(capacity, commodities, func(_, c int, price, load []float64) {
			routes[c] = append(routes[c], floats.MinIdx(price))
			load[floats.MinIdx(price)]++
		})
		for range 30 {
			if err := b.Round(ctx); err != nil {
				t.Fatal(err)
			}
		}
		load := make([]float64, len(capacity))
		for c, links := range routes {
			for round, weight := range weights(b, c) {
				load[links[round]] += weight
			}
		}
		if total := floats.Sum(load); math.Abs(total-commodities) > 1e-9 {
			t.Errorf("the weights route %v units", total)
		}
		if floats.Div(load, capacity); math.Abs(floats.Max(load)-b.Congestion()) > 1e-9 {
			t.Errorf("the weights give congestion %v, not %v", floats.Max(load), b.Congestion())
		}
		if got := b.Congestion(); got < optimum*(1-1e-12) || got > 1.05*optimum {
			t.Errorf("congestion %v, where the least is %v", got, optimum)
		}
		congestions = append(congestions, b.Congestion())
	}
	if congestions[0] != congestions[1] {
		t.Errorf("threads change the congestion: %v", congestions)
	}
}

func TestTreeAgainstGonum(t *testing.T) {
	var tree Tree
	for seed := range uint64(20) {
		g, capacity := randomGraph(rand.New(rand.NewPCG(seed, 0)), 60, 3)
		peer := simple.NewWeightedDirectedGraph(0, math.Inf(1))
		peer.AddNode(simple.Node(0))
		price := make([]float64, len(capacity))
		for a, to := range g.Targets {
			price[g.Reverse[a]] = float64(capacity[a] + int64(a%3))
			peer.SetWeightedEdge(peer.NewWeightedEdge(simple.Node(g.Targets[g.Reverse[a]]), simple.Node(to),
				price[g.Reverse[a]]))
		}
		tree.Grow(g.Offsets, g.Targets, g.Reverse, price, 0)
		distance := map[int32]float64{0: 0}
		for _, v := range tree.Order[1:] {
			distance[v] = distance[tree.Parent[v]] + price[g.Reverse[tree.Arc[v]]]
		}
		shortest := path.DijkstraFrom(simple.Node(0), peer)
		for v := range int32(g.Len()) {
			got, reached := distance[v]
			if want := shortest.WeightTo(int64(v)); reached == math.IsInf(want, 1) || reached && got != want {
				t.Fatalf("seed %d: vertex %d at %v, want %v", seed, v, got, want)
			}
		}
	}
}
