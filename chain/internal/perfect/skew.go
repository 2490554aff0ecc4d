package perfect

import (
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/internal/modular"
)

// A field is arithmetic modulo a prime, with what Montgomery's reduction needs.
type field struct {
	modular.Field
	inverse uint64 // of P, modulo 2⁶⁴
}

func newField(f modular.Field) field {
	inverse := f.P // right in its last three bits, and each of Newton's steps doubles that
	for range 5 {
		inverse *= 2 - f.P*inverse
	}
	return field{f, inverse}
}

func (f field) negative(a uint64) uint64 { return f.Sub(0, a) }

// addProducts adds a·x + b·y to the vector sum. Nearly all the time of a count is spent here.
func (f field) addProducts(sum []uint64, a uint64, x []uint64, b uint64, y []uint64) {
	if a == 0 || b == 0 { // as always for a bipartite graph
		f.addProduct(sum, a, x)
		f.addProduct(sum, b, y)
		return
	}
	// The reduction divides by 2⁶⁴, so multiply by that first.
	_, a = bits.Div64(a, 0, f.P)
	_, b = bits.Div64(b, 0, f.P)
	x, y = x[:len(sum)], y[:len(sum)]
	for i := range sum {
		high, low := bits.Mul64(a, x[i])
		high2, low2 := bits.Mul64(b, y[i])
		low, carry := bits.Add64(low, low2, 0)
		high, _ = bits.Add64(high, high2, carry)
		excess, _ := bits.Mul64(low*f.inverse, f.P)
		sum[i] = f.Sub(f.Add(sum[i], high), excess)
	}
}

// addProduct adds a·x to the vector sum. For a bipartite graph half of x is zero, and in long runs.
func (f field) addProduct(sum []uint64, a uint64, x []uint64) {
	if a == 0 {
		return
	}
	_, a = bits.Div64(a, 0, f.P)
	for i, value := range x[:len(sum)] {
		if value != 0 {
			high, low := bits.Mul64(a, value)
			excess, _ := bits.Mul64(low*f.inverse, f.P)
			sum[i] = f.Sub(f.Add(sum[i], high), excess)
		}
	}
}

// A skew is a skew-symmetric matrix over a field. It stores the entries above the diagonal, row by row.
type skew struct {
	field
	order   int
	entries []uint64
}

func triangle(order int) int { return order * (order - 1) / 2 }

// reset makes m a matrix of zeros, in the storage that it has if there is room.
func (m *skew) reset(f field, order int) {
	m.field, m.order = f, order
	m.entries = slices.Grow(m.entries[:0], triangle(order))[:triangle(order)]
	clear(m.entries)
}

// index returns the place of entry (i,j), for i < j.
func (m *skew) index(i, j int) int { return i*(2*m.order-i-3)>>1 + j - 1 }

// row returns the entries of row i to the right of the diagonal.
func (m *skew) row(i int) []uint64 { return m.entries[m.index(i, i+1):][:m.order-1-i] }

// corner returns a view of the last rows and columns, so many of each.
func (m *skew) corner(order int) skew {
	return skew{m.field, order, m.entries[len(m.entries)-triangle(order):]}
}

func (m *skew) at(i, j int) uint64 {
	switch {
	case i < j:
		return m.entries[m.index(i, j)]
	case i > j:
		return m.negative(m.entries[m.index(j, i)])
	}
	return 0
}

// add adds a value to entry (i,j), and so takes it from entry (j,i).
func (m *skew) add(i, j int, value uint64) {
	if i > j {
		i, j, value = j, i, m.negative(value)
	}
	entry := &m.entries[m.index(i, j)]
	*entry = m.Add(*entry, value)
}

// addAll adds entry (i,j) of part to entry (places[i], places[j]), unless either place is absent.
func (m *skew) addAll(part *skew, places []int32) {
	for i, to := range places {
		if to == absent {
			continue
		}
		later := places[i+1:]
		for j, value := range part.row(i) {
			if value != 0 && later[j] != absent {
				m.add(int(to), int(later[j]), value)
			}
		}
	}
}

// exchange swaps the rows i < j and the columns i and j, from the given row and column on.
func (m *skew) exchange(from, i, j int) {
	e := m.entries
	for k := from; k < i; k++ {
		a, b := m.index(k, i), m.index(k, j)
		e[a], e[b] = e[b], e[a]
	}
	for k := i + 1; k < j; k++ {
		a, b := m.index(i, k), m.index(k, j)
		e[a], e[b] = m.negative(e[b]), m.negative(e[a])
	}
	upper, lower := m.row(i)[j-i:], m.row(j)
	for k := range lower {
		upper[k], lower[k] = lower[k], upper[k]
	}
	e[m.index(i, j)] = m.negative(e[m.index(i, j)])
}

// eliminate removes pairs of rows and columns from among the first candidates, for as long as two
// of those meet in an entry that is not zero. It moves them to the front, and returns how many they
// are. The corner that is left holds their Schur complement, whose Pfaffian times the factor is that
// of m. If there are labels for the rows, they are moved too.
func (m *skew) eliminate(candidates int, labels []int32) (done int, factor uint64) {
	factor = 1
	move := func(from, to int) {
		if from == to {
			return
		}
		m.exchange(done, min(from, to), max(from, to))
		factor = m.negative(factor)
		if labels != nil {
			labels[from], labels[to] = labels[to], labels[from]
		}
	}
	for done+1 < candidates {
		partner := slices.IndexFunc(m.row(done)[:candidates-done-1], func(entry uint64) bool { return entry != 0 })
		if partner < 0 { // and no later pivot will change that
			candidates--
			move(done, candidates)
			continue
		}
		move(done+1+partner, done+1)
		pivot := m.row(done)[0]
		first := m.row(done)[1:]
		second := m.row(done + 1)
		factor = m.Mul(factor, pivot)
		inverse := m.Inv(pivot)
		done += 2
		for i := range len(second) - 1 {
			a := m.Mul(second[i], inverse)
			b := m.Mul(m.negative(first[i]), inverse)
			m.addProducts(m.row(done+i), a, first[i+1:], b, second[i+1:])
		}
	}
	return done, factor
}

// pfaffian returns the Pfaffian of the first rows and columns, so many of each, and eliminates them.
func (m *skew) pfaffian(order int) uint64 {
	done, factor := m.eliminate(order, nil)
	if done < order {
		return 0
	}
	return factor
}

// times sets product to m·x.
func (m *skew) times(product, x []uint64) {
	clear(product)
	for i := range m.order {
		row := m.row(i)
		product[i] = m.Add(product[i], m.Dot(row, x[i+1:]))
		m.addProduct(product[i+1:], m.negative(x[i]), row)
	}
}
