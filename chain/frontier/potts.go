package frontier

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Potts returns the sum, over the ways to give each vertex one of q labels, of
// interaction^(edges whose ends agree). An interaction of 0 counts proper colourings.
//
// The labels are alike, so a node only says which of the open vertices, those that are
// labelled and have a neighbour that is not, share one. With k labels in use there, the
// next vertex joins one of them or takes one of the q−k others. With an interaction
// of a/b, an edge weighs a if its ends agree and b if not.
func Potts(ctx context.Context, g *graphs.Graph, q int, interaction *big.Rat, budget chain.Budget) (*big.Rat, error) {
	meter := NewMeter(ctx, budget, "the graph's width is")
	return OverComponents(ctx, g, func(g *graphs.Graph) (*big.Rat, error) {
		total, err := labelAll(meter, g, q, interaction, func([]int32) {}).Total()
		return new(big.Rat).SetFrac(total, chain.Powers(interaction)(len(g.Edges)).Denom()), err
	})
}

// labelAll runs the recurrence of [Potts]. It shows meet the open vertices of each layer, which end
// with the one that is being labelled.
func labelAll(meter *Meter, g *graphs.Graph, q int, interaction *big.Rat, meet func(open []int32)) *Recurrence {
	agree := chain.Powers(new(big.Rat).SetInt(interaction.Num()))
	differ := chain.Powers(new(big.Rat).SetInt(interaction.Denom()))
	r := NewRecurrence(meter, nil)
	waiting := make([]int, g.N)
	var open []int32
	var near, kept, next, meets, renamed []int
	fresh := new(big.Int)
	// The frontier of an order is the open vertices of its reverse.
	order := narrowOrder(g)
	slices.Reverse(order)
	layers := layersOf(g, order)
	if q > 1 && interaction.Sign() > 0 && !affordFree(meter, layers) {
		return r
	}
	meter.Expect(layers)
	for _, v := range order {
		near = near[:0]
		kept = kept[:0]
		waiting[v] = g.Degree(int(v))
		open = append(open, v)
		meet(open)
		for i, u := range open {
			if g.EdgeNumber(int(v), int(u)) >= 0 {
				near, waiting[u], waiting[v] = append(near, i), waiting[u]-1, waiting[v]-1
			}
			if waiting[u] > 0 {
				kept = append(kept, i)
			}
		}
		weights := make([]*big.Int, len(near)+1) // by the number of edges that agree
		for k := range weights {
			weights[k] = new(big.Int).Mul(agree(k).Num(), differ(len(near)-k).Num())
		}
		meets = slices.Grow(meets[:0], len(open))[:len(open)]
		renamed = slices.Grow(renamed[:0], len(open))[:len(open)]
		for labels := range r.Nodes() {
			used := 0
			for _, label := range labels {
				used = max(used, label+1)
			}
			clear(meets)
			for _, i := range near {
				meets[labels[i]]++
			}
			for label := range min(q, used+1) {
				times := weights[meets[label]]
				if times.Sign() == 0 {
					continue
				}
				if label == used {
					times = fresh.Mul(fresh.SetInt64(int64(q-used)), times)
				}
				next = inOrderOfUse(next[:0], labels, label, kept, renamed)
				r.Choice = label
				r.Add(next, times)
			}
		}
		meter.EndStage()
		open = slices.DeleteFunc(open, func(u int32) bool { return waiting[u] == 0 })
		if r.Err() != nil {
			break
		}
	}
	return r
}

// affordFree refuses layers that cannot fit if no labelling is forbidden, and reports whether to go on.
// A layer then has a node for each way to split in two the vertices that were open before it, and each node
// leads on in two ways or more.
func affordFree(meter *Meter, layers []Stage) bool {
	cost := 0.0
	for _, layer := range layers {
		nodes := math.Ldexp(1, int(layer.Width)-2)
		if nodes*nodeBytes > MaxBytes {
			meter.Refuse()
		}
		cost += 2 * nodes * nodeCost
	}
	return meter.require(cost)
}

// layersOf returns a stage for each vertex, whose width is the number of open vertices.
func layersOf(g *graphs.Graph, order []int32) []Stage {
	layers := make([]Stage, 0, g.N)
	waiting := make([]int, g.N)
	labelled := make([]bool, g.N)
	open := 0
	for _, v := range order {
		open++
		layers = append(layers, Stage{Width: float64(open), Length: 1})
		labelled[v] = true
		for _, u := range g.Neighbours(int(v)) {
			if !labelled[u] {
				waiting[v]++
				continue
			}
			waiting[u]--
			if waiting[u] == 0 {
				open--
			}
		}
		if waiting[v] == 0 {
			open--
		}
	}
	return layers
}

// inOrderOfUse appends the kept places of labels followed by last, renamed 0, 1, 2, … as they first appear.
func inOrderOfUse(next, labels []int, last int, kept, renamed []int) []int {
	clear(renamed)
	used := 0
	for _, i := range kept {
		label := last
		if i < len(labels) {
			label = labels[i]
		}
		if renamed[label] == 0 {
			used++
			renamed[label] = used
		}
		next = append(next, renamed[label]-1)
	}
	return next
}
