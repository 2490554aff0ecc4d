package modular

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// montgomery reduces sums of products without division. One factor of each product is "lifted": it
// is stored times 2^64, which the reduction divides out.
type montgomery struct {
	Field
	inverse uint64 // of P modulo 2^64
}

func newMontgomery(f Field) montgomery {
	inverse := f.P // which is right to 3 bits, and each of Newton's steps doubles them
	for range 5 {
		inverse *= 2 - f.P*inverse
	}
	return montgomery{f, inverse}
}

// lift returns a·2^64.
func (f montgomery) lift(a uint64) uint64 {
	_, r := bits.Div64(a, 0, f.P)
	return r
}

// reduce returns s/2^64.
func (f montgomery) reduce(s accumulator) uint64 {
	if s.hi >= f.P {
		s.hi %= f.P
	}
	excess, _ := bits.Mul64(s.lo*f.inverse, f.P)
	return f.Sub(s.hi, excess)
}

// subtractTwo subtracts a·x + b·y from w.
func (f montgomery) subtractTwo(w []uint64, a uint64, x []uint64, b uint64, y []uint64) {
	a, b = f.lift(f.Sub(0, a)), f.lift(f.Sub(0, b))
	x, y = x[:len(w)], y[:len(w)]
	for i, c := range w {
		w[i] = f.Add(c, f.reduce(accumulator{}.plus(a, x[i]).plus(b, y[i])))
	}
}

// SubtractTwo subtracts a·x + b·y from w. Neither x nor y may be shorter than w.
func (f Field) SubtractTwo(w []uint64, a uint64, x []uint64, b uint64, y []uint64) {
	newMontgomery(f).subtractTwo(w, a, x, b, y)
}

// maxSmallNorm is the greatest sum of the moduli in a row whose product with residues fits a signed word.
const maxSmallNorm = 1 << (63 - Bits)

// A residueMatrix is diag(scales)·a modulo a prime, by compressed rows. They are in order of length, so
// that the processor predicts where each ends.
type residueMatrix struct {
	rows    []int // the number of each
	ends    []int
	columns []int32
	values  []uint64 // scaled and lifted

	// If no row is above maxSmallNorm, small has the entries of a itself, and scales the lifted factor of each row.
	small  []int8
	scales []uint64
}

// residues returns diag(scales)·a, or a itself if scales is nil.
func (f montgomery) residues(a Matrix, scales []uint64) *residueMatrix {
	m := &residueMatrix{rows: ints.UpTo[int](len(a))}
	slices.SortStableFunc(m.rows, func(x, y int) int { return len(a[x].Columns) - len(a[y].Columns) })
	isSmall := a.Norm().Cmp(big.NewInt(maxSmallNorm)) < 0
	scale := f.lift(1)
	for _, x := range m.rows {
		if scales != nil {
			scale = f.lift(scales[x])
		}
		for _, v := range a[x].Values {
			m.values = append(m.values, f.Mul(f.Reduce(v), scale))
			if isSmall {
				m.small = append(m.small, int8(v.Int64()))
			}
		}
		m.columns = append(m.columns, a[x].Columns...)
		m.ends = append(m.ends, len(m.values))
		m.scales = append(m.scales, scale)
	}
	return m
}

// times sets w to m·v.
func (f montgomery) times(w []uint64, m *residueMatrix, v []uint64) {
	from := 0
	for i, to := range m.ends {
		if m.small != nil {
			sum := smallDot(m.small[from:to], m.columns[from:to], v) + maxSmallNorm*f.P // which is not negative
			w[m.rows[i]] = f.reduce(accumulator{}.plus(sum, m.scales[i]))
		} else {
			w[m.rows[i]] = f.reduce(sparseDot(m.values[from:to], m.columns[from:to], v))
		}
		from = to
	}
}

// smallDot returns Σ values[i]·x[at[i]] modulo 2^64. Inlined, its loop would not have enough registers.
//
//go:noinline
func smallDot(values []int8, at []int32, x []uint64) (sum uint64) {
	at = at[:len(values)]
	i := 0
	for ; i < len(values)-1; i += 2 {
		sum += uint64(values[i])*x[at[i]] + uint64(values[i+1])*x[at[i+1]]
	}
	if i < len(values) {
		sum += uint64(values[i]) * x[at[i]]
	}
	return sum
}

// transposeTimes sets w to mᵀ·v, and overwrites sums.
func (f montgomery) transposeTimes(w []uint64, m *residueMatrix, v []uint64, sums []accumulator) {
	clear(sums)
	from := 0
	for k, to := range m.ends {
		values, factor := m.values[from:to], v[m.rows[k]]
		for i, y := range m.columns[from:to] {
			sums[y] = sums[y].plus(values[i], factor)
		}
		from = to
	}
	for y, sum := range sums {
		w[y] = f.reduce(sum)
	}
}
