package enumerate

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// maxEagerValues is the most distinct entries of a table that are made into fractions unasked.
const maxEagerValues = 4096

// tableOf returns the table of a chain, or nil if it has none.
func tableOf(c chain.Chain) *chain.Table {
	if tabulated, ok := c.(chain.Tabulated); ok {
		return tabulated.Table()
	}
	return nil
}

// copyRows takes the rows from a table. They stay lazy if they have many values and are
// plainly not in detailed balance.
func (m *Matrix) copyRows(ctx context.Context, t *chain.Table, maxTransitions int) error {
	n := m.states.len()
	if len(t.Targets) > maxTransitions+n {
		return tooManyTransitions(maxTransitions)
	}
	m.Offsets = pages.Make[int](n + 1)
	m.Targets = pages.Make[int32](len(t.Targets))[:0]
	moves := pages.Make[float64](len(t.Targets))[:0]
	// The holding probabilities have a code each, apart from the zeros, which share one.
	const absent = -1
	var holds []float64
	var holders []int32 // the state that has each code
	holdCodes := pages.Make[uint32](n)
	zeroCode := absent
	for x := range n {
		code := absent
		for e := t.Offsets[x]; e < t.Offsets[x+1]; e++ {
			if int(t.Targets[e]) == x {
				code = len(holds)
				holds = append(holds, t.Floats[e])
				holders = append(holders, int32(x))
				continue
			}
			m.Targets = append(m.Targets, t.Targets[e])
			moves = append(moves, t.Floats[e])
		}
		if code == absent {
			if zeroCode == absent {
				zeroCode = len(holds)
				holds = append(holds, 0)
				holders = append(holders, int32(x))
			}
			code = zeroCode
		}
		holdCodes[x] = uint32(code)
		m.Offsets[x+1] = len(m.Targets)
	}

	zero := new(big.Rat)
	exact := func(x, y int32) *big.Rat {
		k, found := slices.BinarySearch(t.Targets[t.Offsets[x]:t.Offsets[x+1]], y)
		if !found {
			return zero
		}
		return t.Exact(int(x), t.Offsets[x]+k)
	}
	m.Moves = lazyFractions(nil, moves, func(e int) *big.Rat { return exact(int32(m.Source(e)), m.Targets[e]) })
	m.Holds = lazyFractions(holdCodes, holds, func(code int) *big.Rat { return exact(holders[code], holders[code]) })
	if hasFewValues(moves) || m.nearlyReversible(ctx) {
		m.Moves = m.Moves.interned()
		m.Holds = m.Holds.interned()
	}
	return ctx.Err()
}

func hasFewValues(floats []float64) bool {
	seen := map[float64]bool{}
	for _, x := range floats {
		seen[x] = true
		if len(seen) > maxEagerValues {
			return false
		}
	}
	return true
}

// nearlyReversible tests detailed balance in floating point, with the weights that it forces
// along a spanning forest. It is true of every reversible chain: a weight is rounded four times
// for each transition from the root, and the tolerance allows twice that.
func (m *Matrix) nearlyReversible(ctx context.Context) bool {
	tolerance := 16 * 0x1p-53 * float64(m.Len()+1)
	weights := make([]extended.Float, m.Len())
	var tree []int32
	for root := range weights {
		if weights[root].Mant != 0 {
			continue
		}
		weights[root] = extended.From(1)
		tree = append(tree[:0], int32(root))
		for i := 0; i < len(tree) && ctx.Err() == nil; i++ {
			x := int(tree[i])
			first, targets := m.Row(x)
			for k, y := range targets {
				back := m.Transition(int(y), x)
				if back < 0 {
					return false
				}
				ratio := m.Moves.Extended(m.Moves.Code(first + k)).Div(m.Moves.Extended(m.Moves.Code(back)))
				forced := weights[x].Mul(ratio)
				if weights[y].Mant == 0 {
					weights[y] = forced
					tree = append(tree, y)
				} else if math.Abs(forced.Div(weights[y]).Float64()-1) > tolerance {
					return false
				}
			}
		}
	}
	return ctx.Err() == nil
}
