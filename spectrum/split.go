package spectrum

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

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
	orbitOf     []int32
	element     []uint8 // that takes the orbit's leader to the state
}

type orbit struct {
	leader, size int
	characters   uint64 // the set of those that are 1 on the stabiliser
}

// newSplitting picks involutions greedily, from powers of the generators and of
// random products of them.
func newSplitting(n int, generators [][]int32) *splitting {
	s := &splitting{orbitOf: make([]int32, n), element: make([]uint8, n)}
	s.findOrbits()
	random := rand.New(rand.NewPCG(3, 4))
	var g []int32
	for try := 0; len(generators) > 0 && try < len(generators)+48 && len(s.involutions) < maxInvolutions; try++ {
		if try < len(generators) {
			g = slices.Clone(generators[try])
		} else {
			next := generators[random.IntN(len(generators))]
			for x, y := range g {
				g[x] = next[y]
			}
		}
		if h := halfTurn(g); s.gains(h) {
			s.involutions = append(s.involutions, h)
			s.findOrbits()
		}
	}
	return s
}

// halfTurn returns the power of g that has order 2, or the identity if g's order is
// odd. It turns halfway those cycles whose lengths have the most factors of 2.
func halfTurn(g []int32) []int32 {
	h, twos, most := slices.Repeat([]int32{-1}, len(g)), make([]int, len(g)), 1
	var cycle []int32
	for x := range g {
		cycle = cycle[:0]
		for y := int32(x); h[y] < 0; y = g[y] {
			h[y], cycle = y, append(cycle, y)
		}
		for i, y := range cycle {
			h[y], twos[y] = cycle[(i+len(cycle)/2)%len(cycle)], bits.TrailingZeros(uint(len(cycle)))
			most = max(most, twos[y])
		}
	}
	for x := range h {
		if twos[x] < most {
			h[x] = int32(x)
		}
	}
	return h
}

// gains reports whether h commutes with the involutions so far, and joins two of their orbits.
func (s *splitting) gains(h []int32) bool {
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

func character(chi int, element uint8) float64 {
	return float64(1 - 2*(bits.OnesCount8(uint8(chi)&element)&1))
}

func (s *splitting) findOrbits() {
	for x := range s.orbitOf {
		s.orbitOf[x] = -1
	}
	s.orbits = s.orbits[:0]
	var members []int32
	for leader := range s.orbitOf {
		if s.orbitOf[leader] >= 0 {
			continue
		}
		number, characters := int32(len(s.orbits)), ^uint64(0)
		s.orbitOf[leader], s.element[leader], members = number, 0, append(members[:0], int32(leader))
		for i := 0; i < len(members); i++ {
			for bit, g := range s.involutions {
				y, element := g[members[i]], s.element[members[i]]^1<<bit
				if s.orbitOf[y] < 0 {
					s.orbitOf[y], s.element[y], members = number, element, append(members, y)
				}
				for chi := 0; element != s.element[y] && chi < 1<<len(s.involutions); chi++ {
					if character(chi, element^s.element[y]) < 0 {
						characters &^= 1 << chi
					}
				}
			}
		}
		s.orbits = append(s.orbits, orbit{leader, len(members), characters})
	}
}

// block returns the block of S for a character, and its order.
func (s *splitting) block(matrix *symmetric, chi int) (dense, int) {
	place, n := make([]int, len(s.orbits)), 0
	for i, o := range s.orbits {
		if place[i] = -1; o.characters>>chi&1 != 0 {
			place[i] = n
			n++
		}
	}
	a := newDense(n)
	for i, o := range s.orbits {
		if place[i] < 0 {
			continue
		}
		matrix.entries(o.leader, func(y int, value float64) {
			if j := s.orbitOf[y]; place[j] >= 0 {
				scale := math.Sqrt(float64(o.size) / float64(s.orbits[j].size))
				a.add(place[i], place[j], value*scale*character(chi, s.element[y]))
			}
		})
	}
	return a, n
}

// denseValues returns all the eigenvalues of S, descending.
func denseValues(ctx context.Context, matrix *symmetric) ([]float64, error) {
	var generators [][]int32
	if matrix.m.Len() >= splitStates {
		generators = matrix.m.Symmetries(ctx).Generators
	}
	s := newSplitting(matrix.m.Len(), generators)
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
