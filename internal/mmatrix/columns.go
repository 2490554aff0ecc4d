package mmatrix

import (
	"context"

	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// FloatFactors are [Factors] in plain float64, which solve for many right-hand sides at once.
//
// Their entries and results may underflow. Let H be the greatest expected time until the chain
// stops. A term that is lost changes a solution by at most 2⁻¹⁰⁷⁴·H times the greater of 1 and its
// largest entry, which is negligible beside that if H is at most [MaxFloatTime].
type FloatFactors struct {
	order  []int32
	fronts []floatFactor
	cost   work.Budget
}

// MaxFloatTime is the greatest expected time for which [FloatFactors] are accurate.
const MaxFloatTime = 0x1p800

type floatFactor struct {
	places       []int32
	upper, lower kernel.Dense
}

// Floats returns a copy of the factors in float64.
func (f *Factors) Floats() *FloatFactors {
	out := &FloatFactors{order: f.order}
	unscale := extended.From(1 / rateScale)
	for _, fr := range f.fronts {
		size := len(fr.places)
		upper := kernel.NewDense(fr.pivots, size, nil)
		lower := kernel.NewDense(size-fr.pivots, fr.pivots, nil)
		for i := range upper.Rows {
			for j := range upper.Cols {
				entry := fr.upper.at(i, j)
				if j <= i { // a rate, where the others are probabilities
					entry = entry.Mul(unscale)
				}
				upper.Set(i, j, entry.Float64())
			}
		}
		for i := range lower.Rows {
			for j := range lower.Cols {
				lower.Set(i, j, fr.lower.at(i, j).Mul(unscale).Float64())
			}
		}
		out.fronts = append(out.fronts, floatFactor{fr.places, upper, lower})
		out.cost += work.Budget(len(upper.Data)+len(lower.Data))/4 + 4*work.Budget(size)
	}
	return out
}

// ColumnCost is the work of solving for one column, where there are many.
func (f *FloatFactors) ColumnCost() work.Budget { return f.cost }

// Solve replaces each column b of a matrix, which has a row for each state, by the solution of Au = b.
// For b ≥ 0 the error is that of [Factors.Solve], apart from underflow.
func (f *FloatFactors) Solve(ctx context.Context, b kernel.Dense) error {
	var scratch []float64
	// inFront does some work on a copy of the rows of a front. That of the ground is 0.
	inFront := func(fr *floatFactor, do func(context.Context, kernel.Dense)) {
		scratch = append(scratch[:0], make([]float64, len(fr.places)*b.Cols)...)
		u := kernel.NewDense(len(fr.places), b.Cols, scratch)
		places := fr.places
		if int(places[len(places)-1]) == len(f.order) {
			places = places[:len(places)-1]
		}
		for i, place := range places {
			copy(u.Row(i), b.Row(int(f.order[place])))
		}
		do(ctx, u)
		for i, place := range places {
			copy(b.Row(int(f.order[place])), u.Row(i))
		}
	}
	for i := range f.fronts {
		inFront(&f.fronts[i], f.fronts[i].forward)
	}
	for i := len(f.fronts) - 1; i >= 0; i-- {
		inFront(&f.fronts[i], f.fronts[i].backward)
	}
	return ctx.Err()
}

func rows(u kernel.Dense, lo, hi int) kernel.Dense { return u.Block(lo, 0, hi-lo, u.Cols) }

func (f *floatFactor) forward(ctx context.Context, u kernel.Dense) {
	pivots := f.upper.Rows
	for lo := 0; lo < pivots; lo += panelWidth {
		hi := min(lo+panelWidth, pivots)
		addProduct(ctx, rows(u, lo, hi), f.upper.Block(lo, 0, hi-lo, lo), rows(u, 0, lo))
		for k := lo; k < hi; k++ {
			row := u.Row(k)
			for j := lo; j < k; j++ {
				addMultiple(row, f.upper.At(k, j), u.Row(j))
			}
			for column := range row {
				row[column] /= f.upper.At(k, k)
			}
		}
	}
	addProduct(ctx, rows(u, pivots, u.Rows), f.lower, rows(u, 0, pivots))
}

func (f *floatFactor) backward(ctx context.Context, u kernel.Dense) {
	for hi := f.upper.Rows; hi > 0; hi -= panelWidth {
		lo := max(hi-panelWidth, 0)
		addProduct(ctx, rows(u, lo, hi), f.upper.Block(lo, hi, hi-lo, u.Rows-hi), rows(u, hi, u.Rows))
		for k := hi - 1; k >= lo; k-- {
			for j := k + 1; j < hi; j++ {
				addMultiple(u.Row(k), f.upper.At(k, j), u.Row(j))
			}
		}
	}
}
