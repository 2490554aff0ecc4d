package mmatrix

import (
	"context"

	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/pages"
	"github.com/oddwalk/oddwalk/internal/work"
)

// Factors are the LU factors of a [System]. They are safe for concurrent use.
type Factors struct {
	order  []int32
	fronts []factoredFront
	// roundings bounds the error of a solution, in units of roundoff: see [Factors.count].
	roundings int
}

// A factoredFront has the pivots' rows of an eliminated front, and the rest of their columns.
type factoredFront struct {
	places       []int32
	pivots       int
	upper, lower block
}

// at returns an entry in the row or column of a pivot.
func (f *factoredFront) at(i, j int) extended.Float {
	if i < f.pivots {
		return f.upper.at(i, j)
	}
	return f.lower.at(i-f.pivots, j)
}

// rateScale multiplies every rate in a front. No rate is above 1, so this uses the upper half of
// the range of float64, and a product underflows only below 2⁻²⁰²⁰.
const rateScale = 0x1p1000

// extendedCost is the work of one multiplication and addition of extended floats.
const extendedCost = 6

// Factorise fails with [work.ErrBudget] if the elimination would take too much work or memory.
func (s *System) Factorise(ctx context.Context, budget work.Budget) (*Factors, error) {
	p, err := newPlan(ctx, s, budget)
	if err != nil {
		return nil, err
	}
	return p.factorise(ctx, budget)
}

// factorise eliminates each front in float64, or in extended floats if something would underflow.
func (p *plan) factorise(ctx context.Context, budget work.Budget) (*Factors, error) {
	factors := &Factors{order: p.order, fronts: make([]factoredFront, len(p.fronts))}
	a := &assembler{plan: p, borders: make([]block, len(p.fronts)), index: make([]int32, len(p.order)+1)}
	spent := p.cost
	for done, i := range p.postorder() {
		f := &p.fronts[i]
		size := len(f.places)
		border := len(f.border())
		for k, place := range f.places {
			a.index[place] = int32(k)
		}
		b, ok := a.assembleFloats(f)
		if !ok || !b.eliminateFloats(ctx, f.pivots) {
			spent += work.Budget(extendedCost * multiplications(f.pivots, size))
			if spent > budget {
				return nil, work.ErrBudget
			}
			b = a.assembleExtended(f)
			b.eliminateExtended(ctx, f.pivots)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		a.keepBorder(i, b)
		factors.fronts[i] = factoredFront{
			places: f.places, pivots: f.pivots,
			upper: b.part(0, 0, f.pivots, size), lower: b.part(f.pivots, 0, border, f.pivots),
		}
		factors.count(f)
		if done%1024 == 0 {
			work.Report(ctx, "eliminating states", done, len(p.fronts))
		}
	}
	return factors, nil
}

// count adds a front's share to the bound on the error.
//
// Each pivot leaves a smaller system of the same kind, which differs from the exact one by some
// roundings in each row that it touches. By the matrix-tree theorem, each rounding in a row counts
// twice in the solution. A pivot costs a row five: the sum d, which is compensated; the division; the
// product; the addition; and that of a finished block of products. Assembly costs one for each
// addition, and the rates come rounded once. Substitution adds positive terms, so it costs one
// rounding for each term of a pivot's sum in either direction, and a few more.
func (f *Factors) count(fr *front) {
	size := len(fr.places)
	touched := fr.pivots*size - fr.pivots*(fr.pivots+1)/2 // over all pivots, the rows after each
	inRows := 5*touched + len(fr.border()) + fr.pivots
	ground := int32(len(f.order))
	for i, a := range fr.arcs {
		if i > 0 && a.to == ground && a.from == fr.arcs[i-1].from { // only such arcs can share an entry
			inRows++
		}
	}
	f.roundings += 2*inRows + 2*touched + 5*fr.pivots
}

// An assembler adds up the matrix of each front.
type assembler struct {
	*plan
	borders []block   // what each front has left, until its parent takes it
	stack   []float64 // holds those borders, of which a front's children are the last
	index   []int32   // of each place in the current front
	scratch []float64
	columns []int32
}

func (a *assembler) zeros(size int) []float64 {
	if cap(a.scratch) < size*size {
		a.scratch = make([]float64, size*size, size*size*3/2)
	}
	zeros := a.scratch[:size*size]
	clear(zeros)
	return zeros
}

// keepBorder puts what an eliminated front leaves in the place of what its children left.
func (a *assembler) keepBorder(i int32, b block) {
	f := &a.fronts[i]
	for _, child := range f.children {
		a.stack = a.stack[:len(a.stack)-len(a.borders[child].mant)]
		a.borders[child] = block{}
	}
	first, size := len(a.stack), len(f.border())
	a.stack = pages.Grow(a.stack, size*size)
	for row := f.pivots; row < b.cols; row++ {
		a.stack = append(a.stack, b.mant[row*b.cols+f.pivots:][:size]...)
	}
	a.borders[i] = block{size, a.stack[first:], copyPart(b.exp, b.cols, f.pivots, f.pivots, size, size)}
}

// assembleFloats fails if a term is not a float64.
func (a *assembler) assembleFloats(f *front) (b block, ok bool) {
	size := len(f.places)
	b = block{cols: size, mant: a.zeros(size)}
	for _, arc := range f.arcs {
		rate := a.rates.Floats[arc.entry]
		if rate < smallestSafe {
			return b, false
		}
		b.mant[int(a.index[arc.from])*size+int(a.index[arc.to])] += rate * rateScale
	}
	for _, child := range f.children {
		border := a.borders[child]
		if border.exp != nil {
			return b, false
		}
		columns := a.indices(child)
		for i, to := range columns {
			row := b.mant[int(to)*size:][:size]
			for j, rate := range border.mant[i*border.cols:][:len(columns)] {
				row[columns[j]] += rate
			}
		}
	}
	return b, true
}

func (a *assembler) assembleExtended(f *front) block {
	size := len(f.places)
	b := block{cols: size, mant: a.zeros(size), exp: make([]int32, size*size)}
	add := func(i, j int32, rate extended.Float) { b.set(int(i), int(j), b.at(int(i), int(j)).Add(rate)) }
	for _, arc := range f.arcs {
		add(a.index[arc.from], a.index[arc.to], a.rates.Extended(arc.entry).Mul(extended.From(rateScale)))
	}
	for _, child := range f.children {
		columns := a.indices(child)
		for i, from := range columns {
			for j, to := range columns {
				add(from, to, a.borders[child].at(i, j))
			}
		}
	}
	return b
}

// indices returns where the border of a child lies in the current front.
func (a *assembler) indices(child int32) []int32 {
	a.columns = a.columns[:0]
	for _, place := range a.fronts[child].border() {
		a.columns = append(a.columns, a.index[place])
	}
	return a.columns
}

// SolveCost returns the work of [Factors.Solve].
func (f *Factors) SolveCost() work.Budget {
	entries := 0
	for _, front := range f.fronts {
		entries += len(front.upper.mant) + len(front.lower.mant)
	}
	return work.Budget(extendedCost * (entries + 8*len(f.order)))
}

// Solve returns the solution for b, whose entries have been rounded at most once. Its error holds if b ≥ 0.
func (f *Factors) Solve(side Side, b []extended.Float) Solution {
	u := make([]extended.Float, len(f.order)+1) // by place
	for place, x := range f.order {
		u[place] = b[x].Mul(extended.From(rateScale))
	}
	for i := range f.fronts {
		f.fronts[i].forward(side, u)
	}
	u[len(f.order)] = extended.Float{}
	for i := len(f.fronts) - 1; i >= 0; i-- {
		f.fronts[i].backward(side, u)
	}
	values := make([]extended.Float, len(b))
	for place, x := range f.order {
		values[x] = u[place]
	}
	return Solution{values, Roundings(f.roundings + 1)}
}

// forward passes the right-hand side of each pivot on to the later places.
func (f *factoredFront) forward(side Side, u []extended.Float) {
	for k, pivot := range f.places[:f.pivots] {
		value := u[pivot].Normalised()
		if side == Right {
			value = value.Div(f.at(k, k))
		}
		u[pivot] = value
		for j := k + 1; j < len(f.places) && value.Mant != 0; j++ {
			var entry extended.Float
			if side == Right {
				entry = f.at(j, k)
			} else {
				entry = f.at(k, j)
			}
			sum := &u[f.places[j]]
			*sum = sum.Add(value.Mul(entry))
		}
	}
}

// backward finds the unknown of each pivot from those of the later places.
func (f *factoredFront) backward(side Side, u []extended.Float) {
	for k := f.pivots - 1; k >= 0; k-- {
		sum := u[f.places[k]]
		for j := k + 1; j < len(f.places); j++ {
			var entry extended.Float
			if side == Right {
				entry = f.at(k, j)
			} else {
				entry = f.at(j, k)
			}
			sum.AddProduct(u[f.places[j]], entry)
		}
		sum = sum.Normalised()
		if side == Left {
			sum = sum.Div(f.at(k, k))
		}
		u[f.places[k]] = sum
	}
}
