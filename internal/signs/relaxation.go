package signs

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A Relaxation is an approximate solution of a program's relaxation, with its multipliers. It is a good
// start for any similar program on the same signs.
type Relaxation struct {
	// Work counts all that has been done with it.
	Work work.Budget

	vectors   vectors
	improved  bool // the vectors are no longer random
	triangles []triangle
	force     float64 // the multiplier of the constraint |Normal·s| ≤ Radius
	shift     float64 // that made the last certificate's matrix definite, as a share of the degrees
}

// lanes is the number of entries in a panel of a vector.
const lanes = kernel.Wide64

// maxPanels bounds the entries of a vector. They start with one panel, and gain more as they need them.
const maxPanels = 8

// vectors holds n vectors, cut into panels: first the leading lanes of them all, then the next, and so on.
type vectors struct {
	n    int
	data []float64
}

func (v vectors) panels() int { return len(v.data) / (lanes * v.n) }

func (v vectors) panel(p int) []float64 { return v.data[p*lanes*v.n : (p+1)*lanes*v.n] }

// part returns panel p of vector i.
func (v vectors) part(p, i int) *[lanes]float64 { return (*[lanes]float64)(v.data[(p*v.n+i)*lanes:]) }

// dot returns the product of vector i with vector j of other.
func (v vectors) dot(i int, other vectors, j int) float64 {
	sum := 0.0
	for p := range v.panels() {
		sum += floats.Dot(v.part(p, i)[:], other.part(p, j)[:])
	}
	return sum
}

// fillSpace reports whether the vectors use nearly all their dimensions, so that more might lower F.
func (v vectors) fillSpace() bool {
	rank := lanes * v.panels()
	gram := kernel.NewDense(rank, rank, nil)
	for p := range v.panels() {
		for q := p; q < v.panels(); q++ {
			left := kernel.NewDense(v.n, lanes, v.panel(p))
			right := kernel.NewDense(v.n, lanes, v.panel(q))
			kernel.Best().MultiplySerial(gram.Block(p*lanes, q*lanes, lanes, lanes), 1, left.T(), right)
		}
	}
	var eigen mat.EigenSym
	const spare = 3 // dimensions that should be all but empty
	return eigen.Factorize(mat.NewSymDense(rank, gram.Data), false) && eigen.Values(nil)[spare-1] > 1e-4*float64(v.n)
}

// scale multiplies vector i by a factor.
func (v vectors) scale(i int, factor float64) {
	for p := range v.panels() {
		floats.Scale(factor, v.part(p, i)[:])
	}
}

func (v vectors) clone() vectors { return vectors{v.n, slices.Clone(v.data)} }

// NewRelaxation returns a random start for programs on n signs.
func NewRelaxation(n int) *Relaxation {
	r := &Relaxation{vectors: vectors{n, make([]float64, lanes*n)}, shift: 1e-2}
	r.perturb(1)
	return r
}

// perturb moves each vector about so far at random. Vectors that have fallen into a subspace could never
// leave it otherwise.
func (r *Relaxation) perturb(distance float64) {
	random := rand.New(rand.NewPCG(uint64(len(r.triangles)), 1))
	v := r.vectors
	deviation := distance / math.Sqrt(float64(lanes*v.panels()))
	for k := range v.data {
		v.data[k] += deviation * random.NormFloat64()
	}
	for i := range v.n {
		v.scale(i, 1/math.Sqrt(v.dot(i, v, i)))
	}
}

// Clone returns a copy that has done no work.
func (r *Relaxation) Clone() *Relaxation {
	return &Relaxation{vectors: r.vectors.clone(), triangles: slices.Clone(r.triangles), force: r.force, shift: r.shift, improved: true}
}

// Bytes returns about how much memory the relaxation holds.
func (r *Relaxation) Bytes() int { return 8*cap(r.vectors.data) + 24*cap(r.triangles) }

// Products returns vᵢ·vⱼ for each j.
func (r *Relaxation) Products(i int) []float64 {
	products := make([]float64, r.vectors.n)
	for j := range products {
		products[j] = r.vectors.dot(i, r.vectors, j)
	}
	return products
}

// Fixed returns a start for the program in which sign i > 0 has been given a value and taken out, so that
// the later signs have moved down one place.
func (r *Relaxation) Fixed(i int, value int8) *Relaxation {
	fixed := &Relaxation{vectors: vectors{n: r.vectors.n - 1}, force: r.force, shift: r.shift, improved: true}
	for p := range r.vectors.panels() {
		panel := r.vectors.panel(p)
		fixed.vectors.data = slices.Concat(fixed.vectors.data, panel[:i*lanes], panel[(i+1)*lanes:])
	}
	for _, t := range r.triangles {
		for k, j := range t.index {
			switch {
			case int(j) == i:
				t.index[k] = 0
				t.sign[k] *= value
			case int(j) > i:
				t.index[k]--
			}
		}
		t = t.canonical()
		if t.index[1] > 0 { // otherwise two of its signs have become one
			fixed.triangles = append(fixed.triangles, t)
		}
	}
	return fixed
}

// Progress says where a step of [Relaxation.Improve] ended. None of it is proved.
type Progress struct {
	// Value is the Lagrangian at the vectors. It estimates the bound that the multipliers give.
	Value float64
	// Force is about how fast the value would rise if Radius fell.
	Force float64
}

// Improve takes one step of the method of multipliers. It adds triangles that the vectors violate, moves the
// vectors for some iterations to lower the augmented Lagrangian, and then updates the multipliers. If ctx ends
// it stops short.
func (r *Relaxation) Improve(ctx context.Context, p *Program, iterations int) Progress {
	r.separate(p)
	if r.improved && r.vectors.panels() < maxPanels && r.vectors.fillSpace() {
		r.vectors.data = append(r.vectors.data, make([]float64, lanes*r.vectors.n)...)
	}
	r.improved = true
	r.perturb(0.05)
	l := newLagrangian(p, r)
	evaluations := minimise(ctx, l, r.vectors, iterations)
	r.Work += work.Budget(evaluations) * l.cost()

	l.evaluate(r.vectors)
	r.force = l.force
	for k := range r.triangles {
		r.triangles[k].multiplier = l.multipliers[k]
	}
	r.triangles = slices.DeleteFunc(r.triangles, func(t triangle) bool { return t.multiplier == 0 })
	return Progress{Value: l.plain, Force: r.force}
}
