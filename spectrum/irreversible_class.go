package spectrum

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A classMatrix is B = WPW⁻¹ on the states of one class, for a positive diagonal matrix W. Ordered by
// classes P is block triangular, so its eigenvalues are those of these matrices.
type classMatrix struct {
	kernel.SparseRows // each row begins with its diagonal entry
	// unit is the diagonal of W scaled to length 1, which is the eigenvector for 1. It is nil
	// if the class is not closed.
	unit []float64
}

// newClassMatrix returns B for a class, whose states are given in ascending order.
//
// W is chosen to make the eigenvalues less sensitive. Of I, the weights of [treeScales] and √π, it gives the
// least sum of squares of entries, and so the least departure from normality in Henrici's sense.
func newClassMatrix(ctx context.Context, m *enumerate.Matrix, states []int) (*classMatrix, error) {
	candidates := [][]extended.Float{slices.Repeat([]extended.Float{extended.From(1)}, len(states))}
	b, entries := restricted(m, states)
	candidates = append(candidates, b.treeScales(entries))
	closed := m.Classes[m.ClassOf[states[0]]].Closed
	if closed {
		law, err := m.StationaryLaw(ctx)
		if err == nil {
			candidates = append(candidates, sqrtLaw(&law.Fractions, states))
		} else if !errors.Is(err, work.ErrLimit) {
			return nil, err
		}
	}
	var best []extended.Float
	for _, scales := range candidates {
		values := b.scaled(entries, scales)
		if best == nil || floats.Dot(values, values) < floats.Dot(b.Values, b.Values) {
			best, b.Values = scales, values
		}
	}
	if closed {
		b.unit = unitVector(best)
	}
	return b, ctx.Err()
}

// restricted returns the pattern of P on some ascending states, with no values, and its entries.
func restricted(m *enumerate.Matrix, states []int) (*classMatrix, []extended.Float) {
	b := &classMatrix{SparseRows: kernel.SparseRows{Offsets: make([]int, 1, len(states)+1)}}
	var entries []extended.Float
	for i, x := range states {
		b.Targets = append(b.Targets, int32(i))
		entries = append(entries, m.Holds.Extended(m.Holds.Code(x)))
		first, targets := m.Row(x)
		for k, y := range targets {
			j, inside := int(y), true
			if len(states) < m.Len() {
				j, inside = slices.BinarySearch(states, j)
			}
			if inside {
				b.Targets = append(b.Targets, int32(j))
				entries = append(entries, m.Moves.Extended(m.Moves.Code(first+k)))
			}
		}
		b.Offsets = append(b.Offsets, len(entries))
	}
	return b, entries
}

// sqrtLaw returns √π at some states.
func sqrtLaw(law *enumerate.Fractions, states []int) []extended.Float {
	roots := make([]extended.Float, len(states))
	for i, x := range states {
		roots[i] = law.Extended(law.Code(x)).Sqrt()
	}
	return roots
}

// unitVector returns a positive vector scaled to length 1.
func unitVector(v []extended.Float) []float64 {
	var peak extended.Float
	for _, entry := range v {
		peak = peak.Max(entry)
	}
	unit := make([]float64, len(v))
	for i, entry := range v {
		unit[i] = entry.Div(peak).Float64()
	}
	normalise(unit)
	return unit
}

// treeScales returns a W that makes B symmetric along a breadth-first tree, wherever a transition has a way
// back. If the class is a reversible chain that leaks, such as a gambler's ruin, all of B is then symmetric.
func (b *classMatrix) treeScales(entries []extended.Float) []extended.Float {
	scales := make([]extended.Float, b.order())
	scales[0] = extended.From(1)
	queue := []int32{0}
	for i := 0; i < len(queue); i++ {
		x := queue[i]
		for e := b.Offsets[x] + 1; e < b.Offsets[x+1]; e++ {
			y := b.Targets[e]
			if scales[y].Mant != 0 {
				continue
			}
			scales[y] = scales[x]
			first := b.Offsets[y] + 1
			if back, ok := slices.BinarySearch(b.Targets[first:b.Offsets[y+1]], x); ok {
				scales[y] = scales[x].Mul(entries[e].Div(entries[first+back]).Sqrt())
			}
			queue = append(queue, y)
		}
	}
	return scales
}

// scaled returns the entries of WPW⁻¹, given those of P and the diagonal of W.
func (b *classMatrix) scaled(entries, scales []extended.Float) []float64 {
	values := make([]float64, len(entries))
	for x, scale := range scales {
		for e := b.Offsets[x]; e < b.Offsets[x+1]; e++ {
			values[e] = entries[e].Mul(scale.Div(scales[b.Targets[e]])).Float64()
		}
	}
	return values
}

func (b *classMatrix) order() int { return len(b.Offsets) - 1 }

// times sets w to Bv.
func (b *classMatrix) times(w, v []float64) { kernel.Best().RowsTimes(w, &b.SparseRows, 0, v) }

// cost returns the work of a product with a vector, and of a pass or two over the result.
func (b *classMatrix) cost() work.Budget { return work.Budget(len(b.Targets)/2 + 2*b.order()) }

// transposed returns Bᵀ, in which the diagonal entries have no special place. It keeps the unit vector:
// Bᵀ maps the vectors orthogonal to that to themselves, and has the other eigenvalues there.
func (b *classMatrix) transposed() *classMatrix {
	n := b.order()
	t := &classMatrix{unit: b.unit, SparseRows: kernel.SparseRows{
		Offsets: make([]int, n+1), Targets: make([]int32, len(b.Targets)), Values: make([]float64, len(b.Values)),
	}}
	for _, y := range b.Targets {
		t.Offsets[y+1]++
	}
	for y := range n {
		t.Offsets[y+1] += t.Offsets[y]
	}
	next := slices.Clone(t.Offsets)
	for x := range n {
		for e := b.Offsets[x]; e < b.Offsets[x+1]; e++ {
			y := b.Targets[e]
			t.Targets[next[y]], t.Values[next[y]] = int32(x), b.Values[e]
			next[y]++
		}
	}
	return t
}

// dense returns B with its zeros.
func (b *classMatrix) dense() *mat.Dense {
	a := mat.NewDense(b.order(), b.order(), nil)
	for x := range b.order() {
		for e := b.Offsets[x]; e < b.Offsets[x+1]; e++ {
			a.Set(x, int(b.Targets[e]), b.Values[e])
		}
	}
	return a
}

// known returns the eigenvectors that are known beforehand: the unit vector, if there is one.
func (b *classMatrix) known() [][]float64 {
	if b.unit == nil {
		return nil
	}
	return [][]float64{b.unit}
}
