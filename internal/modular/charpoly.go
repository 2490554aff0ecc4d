package modular

import (
	"context"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/work"
)

// CharPolyBits bounds the size of the coefficients of CharPoly(a, d). None exceeds
// the greatest value on the unit circle, to which Hadamard's inequality applies.
func CharPolyBits(a Matrix, d []*big.Int) float64 {
	var total float64
	for x, row := range a {
		var sum, t big.Int
		diagonal := new(big.Int).Set(d[x])
		for i, v := range row.Values {
			if int(row.Columns[i]) == x {
				diagonal.Add(diagonal, t.Abs(v))
			} else {
				sum.Add(&sum, t.Mul(v, v))
			}
		}
		total += log2(sum.Add(&sum, t.Mul(diagonal, diagonal))) / 2
	}
	return total
}

// CharPoly returns the coefficients of det(x·diag(d) − a), constant first, for
// positive d. It uses enough primes for the result to be certain.
func CharPoly(ctx context.Context, a Matrix, d []*big.Int) ([]*big.Int, error) {
	var fields []Field
	need := CharPolyBits(a, d) + 2
	for f := range Fields() {
		if !slices.Contains(f.reduceAll(d), 0) {
			fields = append(fields, f)
		}
		if float64(len(fields)*(Bits-1)) > need {
			break
		}
	}
	if len(a) < 32 && len(fields) < 16 {
		ctx = work.WithThreads(ctx, 1) // starting a thread would take longer
	}
	images := make([][]uint64, len(fields))
	var done atomic.Int64
	err := work.Each(ctx, len(fields), func(_, i int) (err error) {
		images[i], err = fields[i].charPoly(ctx, a, d)
		work.Report(ctx, "characteristic polynomial", int(done.Add(1)), len(fields))
		return err
	})
	var c Remainders
	for i := 0; i < len(fields) && err == nil; i++ {
		c.Add(fields[i], images[i])
		err = ctx.Err()
	}
	return c.Values, err
}

// charPoly runs Hessenberg's process on M = diag(d)⁻¹·a.
//
// It builds a basis v₀, v₁, … in echelon form in which M is upper Hessenberg:
// M·v_k less its parts along v₀…v_k is a multiple of v_(k+1), or else is zero and
// a unit vector starts the next diagonal block. M is used only through sparse
// products, and the remaining n³/2 multiplications all fall in dot products.
func (f Field) charPoly(ctx context.Context, a Matrix, d []*big.Int) ([]uint64, error) {
	n := len(a)
	values := make([][]uint64, n)
	scale := uint64(1)
	var last, inverse uint64
	for x, row := range a {
		if r := f.Reduce(d[x]); r != last {
			last = r
			inverse = f.Inv(r)
		}
		scale = f.Mul(scale, last)
		values[x] = f.reduceAll(row.Values)
		for i, v := range values[x] {
			values[x][i] = f.Mul(v, inverse)
		}
	}
	basis := make([]uint64, n*n) // v_k is column k, with a 1 in row pivots[k]
	pivots := ints.UpTo[int](n)
	v, w, h := make([]uint64, n), make([]uint64, n), make([]uint64, n)
	minors := newMinors(f, n, scale)
	below := uint64(0) // the entry to the left of the diagonal in row k
	for k := range n {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if below == 0 {
			clear(v)
			v[pivots[k]] = 1
		}
		for x, row := range a {
			basis[x*n+k] = v[x]
			w[x] = f.residue(sparseDot(values[x], row.Columns, v))
		}
		next := -1
		for i, x := range pivots {
			w[x] = f.Sub(w[x], f.Dot(h[:min(i, k+1)], basis[x*n:]))
			if i <= k {
				h[i] = w[x]
				w[x] = 0
			} else if w[x] != 0 && next < 0 {
				next = i
			}
		}
		minors.extend(h[:k+1], below)
		below = 0
		if next >= 0 {
			pivots[k+1], pivots[next] = pivots[next], pivots[k+1]
			below = w[pivots[k+1]]
			inverse := f.Inv(below)
			for x := range v {
				v[x] = f.Mul(w[x], inverse)
			}
		}
	}
	return minors.last(), nil
}

// minors holds the characteristic polynomials p₀, p₁, … of the leading blocks of a
// Hessenberg matrix, times a constant. Expanding along the last column gives
// p_(k+1) = x·p_k − Σ_j h(j,k)·h(j+1,j)⋯h(k,k−1)·p_j.
type minors struct {
	f            Field
	coefficients [][]uint64 // [i][j] is that of x^i in p_j
	subdiagonal  []uint64   // [j] is h(j,j−1)
	weights      []uint64
}

func newMinors(f Field, n int, constant uint64) *minors {
	m := &minors{f: f, weights: make([]uint64, n)}
	m.coefficients = slices.Collect(slices.Chunk(make([]uint64, (n+1)*(n+1)), n+1))
	m.coefficients[0][0] = constant
	return m
}

func (m *minors) extend(column []uint64, below uint64) {
	m.subdiagonal = append(m.subdiagonal, below)
	k := len(column) - 1
	first := k + 1
	for product := uint64(1); product != 0; product = m.f.Mul(product, m.subdiagonal[first]) {
		first--
		m.weights[first] = m.f.Mul(column[first], product)
	}
	var shifted uint64
	for i, row := range m.coefficients[:k+2] {
		from := max(i, first)
		row[k+1] = m.f.Sub(shifted, m.f.Dot(m.weights[from:k+1], row[from:]))
		shifted = row[k]
	}
}

func (m *minors) last() []uint64 {
	p := make([]uint64, len(m.coefficients))
	for i, row := range m.coefficients {
		p[i] = row[len(row)-1]
	}
	return p
}
