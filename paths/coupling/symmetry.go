package coupling

import (
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/ints"
)

const (
	// fewStates is the size up to which trying every pair is quicker than finding symmetries.
	fewStates = 12
	// maxSignatureBytes bounds what is held to check a symmetry.
	maxSignatureBytes = 1 << 27
)

// symmetries returns the symmetries of the matrix that are proved to keep the metric and
// the coupling. One that fails, or is dear to check, is only left unused.
func (p *Problem) symmetries(ctx context.Context) *enumerate.Group {
	if p.group != nil {
		return p.group
	}
	if p.m.Len() <= fewStates || p.custom != nil {
		p.group = &enumerate.Group{Orbit: ints.UpTo[int32](p.m.Len()), Leaders: ints.UpTo[int32](p.m.Len())}
		return p.group
	}
	group := p.m.Symmetries(ctx)
	if len(group.Generators) > 0 && p.metric.kind != Graph {
		group = group.Keeping(p.keepsMetric(ctx))
	}
	if len(group.Generators) > 0 && p.Coupling == Shared {
		group = group.Keeping(p.keepsSites(ctx))
	}
	if ctx.Err() == nil {
		p.group = group
	}
	return group
}

func never([]int32) bool { return false }

func (p *Problem) keepsMetric(ctx context.Context) func(image []int32) bool {
	d := p.metric
	switch {
	case p.pathMetric(ctx): // then the lengths of the transitions decide
		return func(image []int32) bool {
			for x, gx := range image {
				for _, y := range d.adjacent(int32(x)) {
					if int32(x) < y && d.distance(int32(x), y) != d.distance(gx, image[y]) {
						return false
					}
				}
				if x%256 == 0 && ctx.Err() != nil {
					return false
				}
			}
			return true
		}
	case d.kind == Hamming:
		return p.keepsCells(ctx)
	}
	return never
}

// keepsCells tests whether a symmetry permutes the sets of the states that have a given
// value in a given cell. Hamming distance is the cells less the sets that hold both states.
func (p *Problem) keepsCells(ctx context.Context) func(image []int32) bool {
	n := p.m.Len()
	size := (n + 7) / 8
	sets := map[chain.Entry][]byte{}
	var s chain.State
	for x := range n {
		s = p.metric.places.state(x, s)
		for _, e := range s {
			// Value 0 stands for all other values at first, and is complemented below.
			for _, key := range [2]chain.Entry{e, {Cell: e.Cell}} {
				if sets[key] == nil {
					sets[key] = make([]byte, size)
				}
				sets[key][x/8] |= 1 << (x % 8)
			}
		}
		if x%256 == 0 && (ctx.Err() != nil || len(sets)*size > maxSignatureBytes) {
			return never
		}
	}
	var all [][]byte
	for key, set := range sets {
		for x := 0; key.Value == 0 && x < n; x++ {
			set[x/8] ^= 1 << (x % 8)
		}
		all = append(all, set)
	}
	return permuting(ctx, n, len(all), func(i int, image []int32) []byte {
		mapped := make([]byte, size)
		for at, b := range all[i] {
			for ; b != 0; b &= b - 1 {
				y := image[8*at+bits.TrailingZeros8(b)]
				mapped[y/8] |= 1 << (y % 8)
			}
		}
		return mapped
	})
}

// keepsSites tests whether a symmetry permutes the sites, each with its law from every state.
func (p *Problem) keepsSites(ctx context.Context) func(image []int32) bool {
	n := p.m.Len()
	s := p.solvers(ctx, nil, false)(0)
	laws, size := make([]*law, n), 0
	for x := range laws {
		l, err := s.law(ctx, int32(x))
		if err != nil || ctx.Err() != nil {
			return never
		}
		laws[x], size = l, size+32*len(l.steps)
		if size > maxSignatureBytes {
			return never
		}
	}
	inverse := make([]int32, n)
	part := []outcome(nil)
	return permuting(ctx, n, len(laws[0].ends), func(site int, image []int32) (text []byte) {
		for x, gx := range image {
			inverse[gx] = int32(x)
		}
		for _, x := range inverse {
			part = part[:0]
			for _, o := range laws[x].part(site) {
				part = append(part, outcome{image[o.to], o.mass})
			}
			text = appendPart(text, merged(part), laws[x].total)
		}
		return text
	})
}

// appendMass spells a positive mass so that no spelling begins another.
func appendMass(text []byte, mass flow.Mass) []byte {
	if word, fits := mass.Uint64(); fits {
		return binary.AppendUvarint(text, word)
	}
	return append(mass.Int().Append(append(text, 0), 16), 0)
}

// permuting returns the test of whether a permutation of n states permutes some things,
// given the signature of each thing's image.
func permuting(
	ctx context.Context, n, things int, signature func(thing int, image []int32) []byte,
) func(image []int32) bool {
	count := map[string]int{}
	same := ints.UpTo[int32](n)
	for i := 0; i < things && ctx.Err() == nil; i++ {
		count[string(signature(i, same))]++
	}
	return func(image []int32) bool {
		seen := map[string]int{}
		for i := range things {
			key := string(signature(i, image))
			seen[key]++
			if seen[key] > count[key] || ctx.Err() != nil {
				return false
			}
		}
		return true
	}
}
