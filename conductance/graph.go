package conductance

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/fraction"
)

// A graph is a chain's one closed class as an undirected graph. Vertex v has mass
// π(v), and the arc a from v has capacity π(v)·rates(a), the same as its opposite.
// For a reversible chain it shares the storage of the matrix.
type graph struct {
	offsets   []int
	targets   []int32
	pi, rates enumerate.Fractions
	states    []int // of each vertex, or nil if they have the same numbers

	// For the heuristics: the rates by code, over the greatest of them.
	relative []float64
}

func newGraph(m *enumerate.Matrix, pi enumerate.Fractions) *graph {
	g := &graph{offsets: m.Offsets, targets: m.Targets, pi: pi, rates: m.Moves}
	if !m.Reversible {
		g = symmetrised(m, &pi)
	}
	greatest := slices.MaxFunc(g.rates.Dictionary(), (*big.Rat).Cmp)
	for _, rate := range g.rates.Dictionary() {
		g.relative = append(g.relative, fraction.Quotient(
			new(big.Int).Mul(rate.Num(), greatest.Denom()), new(big.Int).Mul(rate.Denom(), greatest.Num())))
	}
	return g
}

// symmetrised gives each edge the mean of Q(x,y) and Q(y,x), which changes no cut.
func symmetrised(m *enumerate.Matrix, pi *enumerate.Fractions) *graph {
	g := &graph{offsets: []int{0}}
	vertex := make([]int32, m.Len())
	var masses, rates []*big.Rat
	var rows []map[int32]bool
	for x := range vertex {
		if pi.At(x).Sign() > 0 {
			vertex[x] = int32(len(g.states))
			g.states = append(g.states, x)
			masses = append(masses, pi.At(x))
			rows = append(rows, map[int32]bool{})
		}
	}
	for v, x := range g.states {
		_, targets := m.Row(x)
		for _, y := range targets {
			rows[v][vertex[y]], rows[vertex[y]][int32(v)] = true, true
		}
	}
	half := big.NewRat(1, 2)
	for v, x := range g.states {
		for _, u := range slices.Sorted(maps.Keys(rows[v])) {
			rate := new(big.Rat).Mul(masses[u], m.Prob(g.states[u], x))
			rate.Quo(rate, masses[v]).Add(rate, m.Prob(x, g.states[u])).Mul(rate, half)
			g.targets = append(g.targets, u)
			rates = append(rates, rate)
		}
		g.offsets = append(g.offsets, len(g.targets))
	}
	g.pi = enumerate.NewFractions(masses)
	g.rates = enumerate.NewFractions(rates)
	return g
}

func (g *graph) len() int { return len(g.offsets) - 1 }

func (g *graph) state(v int) int {
	if g.states == nil {
		return v
	}
	return g.states[v]
}

// rate returns the relative rate of arc a.
func (g *graph) rate(a int) float64 { return g.relative[g.rates.Code(a)] }

// generators returns the generators of a group as permutations of the vertices.
func (g *graph) generators(group *enumerate.Group) [][]int32 {
	if g.states == nil {
		return group.Generators
	}
	var images [][]int32
	for _, generator := range group.Generators {
		image := make([]int32, g.len())
		for v, x := range g.states {
			u, _ := slices.BinarySearch(g.states, int(generator[x]))
			image[v] = int32(u)
		}
		images = append(images, image)
	}
	return images
}

// estimate returns a set's ratio in relative rates, to better than one part in 10⁶
// since nothing is subtracted, or NaN if underflow could spoil that.
func (g *graph) estimate(sides []flow.Side) float64 {
	var inside, outside, capacity float64
	for v, side := range sides {
		if side != flow.Inside {
			outside += g.pi.Float(v)
			continue
		}
		leaving := 0.0
		for a := g.offsets[v]; a < g.offsets[v+1]; a++ {
			if sides[g.targets[a]] != flow.Inside {
				leaving += g.rate(a)
			}
		}
		inside += g.pi.Float(v)
		capacity += g.pi.Float(v) * leaving
	}
	if min(inside, outside, capacity) < 1e-200 {
		return math.NaN()
	}
	return capacity / min(inside, outside)
}
