package spectrum

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	maxInvolutions = 6   // so that a set of characters fits in a word
	splitStates    = 200 // below which finding symmetries costs more than it saves
)

// A splitting is the action on the states of k commuting symmetries of order 2. An
// element of their group, and a character χ of it, are each a mask of k bits.
//
// S maps the vectors with f(gx) = χ(g)f(x) to themselves. They have a basis with
// one vector for each orbit on whose stabiliser χ is 1. So S falls into 2^k blocks,
// which together cost about 4^−k of the whole.
type splitting struct {
	involutions [][]int32
	orbits      []orbit
	orbitOf     []int32 // by state
	element     []uint8 // by state: one that takes the representative of its orbit to it
}

// An orbit is a set of states that the involutions permute transitively.
type orbit struct {
	representative int // its least state
	size           int
	characters     uint64 // the set of those that are 1 on the stabiliser
}

// newSplitting picks involutions of n states greedily, from powers of the generators and of
// random products of them.
func newSplitting(n int, generators [][]int32) *splitting {
	const randomProducts = 48
	s := &splitting{orbitOf: make([]int32, n), element: make([]uint8, n)}
	s.findOrbits()
	if len(generators) == 0 {
		return s
	}
	random := rand.New(rand.NewPCG(3, 4))
	var g []int32
	for try := 0; try < len(generators)+randomProducts && len(s.involutions) < maxInvolutions; try++ {
		if try < len(generators) {
			g = slices.Clone(generators[try])
		} else {
			next := generators[random.IntN(len(generators))]
			for x, y := range g {
				g[x] = next[y]
			}
		}
		if h := powerOfOrderTwo(g); s.isNewInvolution(h) {
			s.involutions = append(s.involutions, h)
			s.findOrbits()
		}
	}
	return s
}

// powerOfOrderTwo returns the power of the permutation g that has order 2, or the identity if g's order is
// odd. It turns halfway those cycles whose lengths have the most factors of 2.
func powerOfOrderTwo(g []int32) []int32 {
	h := slices.Repeat([]int32{-1}, len(g))
	twos := make([]int, len(g)) // by state: the factors of 2 in the length of its cycle
	mostTwos := 1
	var cycle []int32
	for x := range g {
		cycle = cycle[:0]
		for y := int32(x); h[y] < 0; y = g[y] {
			h[y] = y
			cycle = append(cycle, y)
		}
		for i, y := range cycle {
			h[y] = cycle[(i+len(cycle)/2)%len(cycle)]
			twos[y] = bits.TrailingZeros(uint(len(cycle)))
			mostTwos = max(mostTwos, twos[y])
		}
	}
	for x := range h {
		if twos[x] < mostTwos {
			h[x] = int32(x)
		}
	}
	return h
}

// isNewInvolution reports whether h commutes with the involutions so far, and joins two of their orbits.
func (s *splitting) isNewInvolution(h []int32) bool {
	joins := false
	for x, y := range h {
		for _, g := range s.involutions {
			if g[y] != h[g[x]] {
				return false
			}
		}
		joins = joins || s.orbitOf[x] != s.orbitOf[y]
	}
	return joins
}

// character returns χ(element), which is ±1.
func character(chi int, element uint8) float64 {
	return float64(1 - 2*(bits.OnesCount8(uint8(chi)&element)&1))
}

// findOrbits sets orbits, orbitOf and element from the involutions, by breadth-first search.
func (s *splitting) findOrbits() {
	for x := range s.orbitOf {
		s.orbitOf[x] = -1
	}
	s.orbits = s.orbits[:0]
	var members []int32
	for root := range s.orbitOf {
		if s.orbitOf[root] >= 0 {
			continue
		}
		number := int32(len(s.orbits))
		characters := ^uint64(0)
		s.orbitOf[root] = number
		s.element[root] = 0
		members = append(members[:0], int32(root))
		for i := 0; i < len(members); i++ {
			for bit, g := range s.involutions {
				y := g[members[i]]
				element := s.element[members[i]] ^ 1<<bit
				if s.orbitOf[y] < 0 {
					s.orbitOf[y] = number
					s.element[y] = element
					members = append(members, y)
				} else if element != s.element[y] { // two ways to y differ by an element of the stabiliser
					characters &^= s.negativeCharacters(element ^ s.element[y])
				}
			}
		}
		s.orbits = append(s.orbits, orbit{representative: root, size: len(members), characters: characters})
	}
}

// negativeCharacters returns the set of the characters that are −1 on an element.
func (s *splitting) negativeCharacters(element uint8) (set uint64) {
	for chi := range 1 << len(s.involutions) {
		if character(chi, element) < 0 {
			set |= 1 << chi
		}
	}
	return set
}

// block returns the block of S for a character, and its order.
func (s *splitting) block(matrix *symmetric, chi int) (denseSymmetric, int) {
	index := slices.Repeat([]int{-1}, len(s.orbits)) // of each orbit's basis vector, if it has one
	n := 0
	for i, o := range s.orbits {
		if o.characters>>chi&1 != 0 {
			index[i] = n
			n++
		}
	}
	a := newDenseSymmetric(n)
	for i, o := range s.orbits {
		if index[i] < 0 {
			continue
		}
		matrix.eachEntry(o.representative, func(y int, value float64) {
			if j := s.orbitOf[y]; index[j] >= 0 {
				scale := math.Sqrt(float64(o.size) / float64(s.orbits[j].size))
				a.add(index[i], index[j], value*scale*character(chi, s.element[y]))
			}
		})
	}
	return a, n
}

// splittingOf returns the splitting by a chain's symmetries, which are not sought if it is small.
func splittingOf(ctx context.Context, m *enumerate.Matrix) *splitting {
	var generators [][]int32
	if m.Len() >= splitStates {
		generators = m.Symmetries(ctx).Generators
	}
	return newSplitting(m.Len(), generators)
}

// denseCost estimates the work of [splitting.eigenvalues] on one thread, as if the blocks were equal.
func (s *splitting) denseCost() work.Budget {
	n := work.Budget(len(s.orbitOf))
	order := n >> len(s.involutions)
	return n * order * (order/100 + 10)
}

// denseEigenvalues returns all the eigenvalues of S, descending.
func denseEigenvalues(ctx context.Context, matrix *symmetric) ([]float64, error) {
	return splittingOf(ctx, matrix.m).eigenvalues(ctx, matrix)
}

// eigenvalues returns all those of S, descending, from its blocks.
func (s *splitting) eigenvalues(ctx context.Context, matrix *symmetric) ([]float64, error) {
	parts := make([][]float64, 1<<len(s.involutions))
	inner := work.WithThreads(ctx, (work.Threads(ctx)+len(parts)-1)/len(parts))
	err := work.Each(ctx, len(parts), func(_, chi int) (err error) {
		if a, n := s.block(matrix, chi); n > 0 {
			parts[chi], err = eigenvaluesOf(inner, kernel.Best(), a, n)
		}
		return err
	})
	values := slices.Concat(parts...)
	slices.Sort(values)
	slices.Reverse(values)
	return values, err
}
