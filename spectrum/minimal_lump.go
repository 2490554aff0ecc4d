package spectrum

import (
	"context"
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A lumper finds partitions of the states in which one state stands alone, and all the states of a cell
// have the same rates into each cell. P then maps the functions that are constant on the cells to
// themselves, and a matrix on the cells says how. The cells are no more than the orbits of that state's stabiliser.
type lumper struct {
	m      *enumerate.Matrix
	rates  []*big.Int // by code
	budget float64    // for each partition, in nanoseconds

	cell    []int32 // by state
	leaders []int   // the first state of each cell
}

func newLumper(m *enumerate.Matrix, rates []*big.Int, budget float64) *lumper {
	return &lumper{m: m, rates: rates, budget: budget, cell: make([]int32, m.Len())}
}

// lump returns (I − P)/unit on the cells, of which the first is the given state. Its columns are
// numbered from the offset.
func (l *lumper) lump(ctx context.Context, alone, offset int) (modular.Matrix, error) {
	if err := l.refine(ctx, alone); err != nil {
		return nil, err
	}
	return l.quotient(offset)
}

// refine proposes the partition, by colour refinement: it colours each state by a hash of its own colour
// and those of its targets, until that parts no more states.
func (l *lumper) refine(ctx context.Context, alone int) error {
	m := l.m
	colours, next := make([]uint64, m.Len()), make([]uint64, m.Len())
	colours[alone] = 1
	budget := l.budget
	for cells := 0; ; cells = len(l.leaders) {
		budget -= float64(4*len(m.Targets) + 30*m.Len())
		if budget < 0 || cells > modular.MaxTerms {
			return work.ErrBudget
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		for x := range next {
			first, targets := m.Row(x)
			var sum uint64
			for i, y := range targets {
				sum += scramble(colours[y] + uint64(m.Moves.Code(first+i)))
			}
			next[x] = scramble(sum + scramble(^colours[x]))
		}
		colours, next = next, colours
		l.number(colours, alone)
		if len(l.leaders) == cells {
			return nil
		}
	}
}

// scramble is a hash function on words.
func scramble(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0x9e3779b97f4a7c15, x^0xd1b54a32d192ed03)
	return hi ^ lo
}

// number makes cell 0 of the given state, and a cell of each colour among the others.
func (l *lumper) number(colours []uint64, alone int) {
	cellOf := make(map[uint64]int32, len(l.leaders))
	l.leaders = append(l.leaders[:0], alone)
	l.cell[alone] = 0
	for x, colour := range colours {
		if x == alone {
			continue
		}
		cell, ok := cellOf[colour]
		if !ok {
			cell = int32(len(l.leaders))
			cellOf[colour] = cell
			l.leaders = append(l.leaders, x)
		}
		l.cell[x] = cell
	}
}

// exits returns the cell and the code of each transition from x to another cell, as the halves of a word, ascending.
func (l *lumper) exits(x int, buf []uint64) []uint64 {
	first, targets := l.m.Row(x)
	for i, y := range targets {
		if l.cell[y] != l.cell[x] {
			buf = append(buf, uint64(l.cell[y])<<32|uint64(l.m.Moves.Code(first+i)))
		}
	}
	slices.Sort(buf)
	return buf
}

// quotient returns the matrix of [lumper.lump], having checked every state against the first of its cell. So a
// collision of hashes can only make it give up.
func (l *lumper) quotient(offset int) (modular.Matrix, error) {
	exits := make([][]uint64, len(l.leaders))
	for cell, x := range l.leaders {
		exits[cell] = l.exits(x, nil)
	}
	var buf []uint64
	for x, cell := range l.cell {
		buf = l.exits(x, buf[:0])
		if !slices.Equal(buf, exits[cell]) {
			return nil, work.ErrBudget
		}
	}
	a := make(modular.Matrix, len(l.leaders))
	for cell := range a {
		diagonal := new(big.Int)
		a[cell].Append(offset+cell, diagonal)
		entry := diagonal
		for i, exit := range exits[cell] {
			if i == 0 || exit>>32 != exits[cell][i-1]>>32 {
				entry = new(big.Int)
				a[cell].Append(offset+int(exit>>32), entry)
			}
			rate := l.rates[uint32(exit)]
			entry.Sub(entry, rate)
			diagonal.Add(diagonal, rate)
		}
	}
	return a, nil
}
