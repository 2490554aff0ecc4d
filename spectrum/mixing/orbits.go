package mixing

import (
	"context"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/kernel"
)

const (
	// A chain that states no symmetries is searched for them only if it has so many states, and so
	// many states times transitions, that a search in vain costs little beside stepping every start.
	minSearchedStates, minSearchedProduct = 1 << 12, 1 << 31
	// maxSearchedTransitions limits the memory of that search.
	maxSearchedTransitions = 1 << 23
	// searchCost is the work of that search for each state and transition.
	searchCost = 400
	// leastSaving is the factor by which symmetries must be able to cut the starts.
	leastSaving = 8
)

// representatives returns the starts to try, and for each one asked for, the start of
// its orbit that is tried. Symmetries are not worth finding for a block or two of starts.
func (p *problem) representatives(ctx context.Context) (tried, representative []int) {
	switch {
	case len(p.from) > 0:
		return p.from, p.from
	case p.n <= 2*kernel.Wide32:
		all := ints.UpTo[int](p.n)
		return all, all
	}
	group := p.m.Symmetries(ctx)
	leaders := group.Orbit
	transitions := float64(len(p.m.Targets))
	sizeSuits := p.n >= minSearchedStates && float64(p.n)*transitions >= minSearchedProduct &&
		transitions <= maxSearchedTransitions
	if len(group.Generators) == 0 && sizeSuits && ctx.Err() == nil && p.mayHaveLargeOrbits() {
		if p.charge(searchCost*(float64(p.n)+transitions)) == nil {
			leaders = p.searchForOrbits(ctx)
		}
	}
	representative = make([]int, p.n)
	for x, leader := range leaders {
		representative[x] = int(leader)
		if representative[x] == x {
			tried = append(tried, x)
		}
	}
	return tried, representative
}

// mayHaveLargeOrbits reports whether few states can be told apart by the paths of three steps
// from them. It costs a few steps of one law, and rules out nearly any chain without symmetry.
func (p *problem) mayHaveLargeOrbits() bool {
	digests := make([]uint64, p.n)
	next := make([]uint64, p.n)
	for range 3 {
		for x := range next {
			sum := math.Float64bits(p.m.Holds.Float(x))
			first, targets := p.m.Row(x)
			for i, y := range targets {
				term := (digests[y] + uint64(p.m.Moves.Code(first+i)) + 1) * 0x9e3779b97f4a7c15
				sum += term ^ term>>29
			}
			next[x] = sum
		}
		digests, next = next, digests
	}
	slices.Sort(digests)
	return len(slices.Compact(digests))*leastSaving <= p.n
}

// searchForOrbits returns the least state of each state's orbit, under some group of permutations that
// keep P. That is how one start stands for all the orders of a deck of cards.
//
// They are the automorphisms of a coloured graph. Each state is a path of three vertices: its tail, a
// middle and its head. A transition joins a tail to a head, through a vertex in the colour of its
// probability unless that is the commonest.
func (p *problem) searchForOrbits(ctx context.Context) []int32 {
	const tail, middle, head, firstProbability = 0, 1, 2, 3
	n := int32(p.n)
	colours := slices.Concat(
		slices.Repeat([]int{tail}, p.n), slices.Repeat([]int{middle}, p.n), slices.Repeat([]int{head}, p.n))
	counts := p.m.Moves.Counts()
	commonest := slices.Index(counts, slices.Max(counts))
	var edges []graphs.Edge
	for x := range n {
		edges = append(edges, graphs.Edge{U: x, V: middle*n + x}, graphs.Edge{U: middle*n + x, V: head*n + x})
		first, targets := p.m.Row(int(x))
		for i, y := range targets {
			from := x
			if code := p.m.Moves.Code(first + i); code != commonest {
				from = int32(len(colours))
				colours = append(colours, firstProbability+code)
				edges = append(edges, graphs.Edge{U: x, V: from})
			}
			edges = append(edges, graphs.Edge{U: from, V: head*n + y})
		}
	}
	var images []graphs.Edge
	for _, image := range graphs.Automorphisms(ctx, graphs.New(len(colours), edges), colours) {
		for x, y := range image[:n] {
			images = append(images, graphs.Edge{U: int32(x), V: y})
		}
	}
	orbits, _ := graphs.Components(graphs.New(p.n, images))
	var least []int32 // by orbit
	for x, orbit := range orbits {
		if int(orbit) == len(least) {
			least = append(least, int32(x))
		}
		orbits[x] = least[orbit]
	}
	return orbits
}
