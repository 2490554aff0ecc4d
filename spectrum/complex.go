package spectrum

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// MaxComplexStates is the most states in one class of a chain that is not
// reversible, for a list of all its eigenvalues.
const MaxComplexStates = 2000

// A disc is a part of the complex plane that is estimated to hold count eigenvalues.
type disc struct {
	centre complex128
	radius float64
	count  int
	exact  *big.Rat // the eigenvalue of a class with one state
}

// A classSolver returns discs for some eigenvalues of a class with two states or more, but not for
// the 1 of a closed class.
type classSolver func(b *classMatrix) ([]disc, error)

// complexList lists 1, and the eigenvalues that solve gives, by real and then imaginary part. A class
// of one state has its holding probability.
func complexList(ctx context.Context, m *enumerate.Matrix, solve classSolver) ([]Eigenvalue, error) {
	var all []disc
	singletons := make([]int, len(m.Holds.Floats)) // transient classes of one state, by holding probability
	for c, states := range m.Members() {
		if len(states) == 1 {
			if !m.Classes[c].Closed {
				singletons[m.Holds.Code(states[0])]++
			}
			continue
		}
		b, err := newClassMatrix(ctx, m, states)
		if err != nil {
			return nil, err
		}
		found, err := solve(b)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	all = joinDiscs(all)
	for code, count := range singletons {
		if count > 0 {
			all = append(all, disc{centre: complex(m.Holds.Floats[code], 0), count: count, exact: m.Holds.Dictionary()[code]})
		}
	}
	return listDiscs(m.ClosedClasses(), all), nil
}

// allComplex is [All] for a chain that is not reversible.
func allComplex(ctx context.Context, m *enumerate.Matrix) ([]Eigenvalue, error) {
	if size := largestClass(m); size > MaxComplexStates {
		return nil, work.Limitf("listing all eigenvalues of a chain that is not reversible takes at most "+
			"%d states in a class, and this one has %d; ask for the top few", MaxComplexStates, size)
	}
	return complexList(ctx, m, func(b *classMatrix) ([]disc, error) { return b.allDiscs(ctx) })
}

// largestClass returns the most states in one class.
func largestClass(m *enumerate.Matrix) int {
	return slices.MaxFunc(m.Classes, func(a, b enumerate.Class) int { return cmp.Compare(a.Size, b.Size) }).Size
}

// allDiscs is the [classSolver] that finds every eigenvalue, by dense QR iteration.
func (b *classMatrix) allDiscs(ctx context.Context) ([]disc, error) {
	n := b.order()
	block := b.dense()
	gonum.Implementation{}.Dgebal(lapack.Scale, n, block.RawMatrix().Data, n, make([]float64, n))
	found, err := perturbedDiscs(ctx, block, 256*epsilon, denseError(n))
	if err != nil || b.unit == nil {
		return found, err
	}
	one := nearestDisc(found, 1)
	return slices.Delete(found, one, one+1), nil
}

// perturbedDiscs returns a disc for each eigenvalue of a matrix, with at least the given radius.
//
// An error moves an eigenvalue in a Jordan block of size k by its kth root, which condition numbers
// misjudge. So the matrix is solved again after a random perturbation, which must be far greater
// than its error, and each radius is a multiple of how far that moved the eigenvalue.
func perturbedDiscs(ctx context.Context, block *mat.Dense, perturbation, leastRadius float64) ([]disc, error) {
	const safety = 4
	n, _ := block.Dims()
	random := rand.New(rand.NewPCG(1, 2))
	perturbed := new(mat.Dense)
	perturbed.Apply(func(_, _ int, p float64) float64 { return p + perturbation*random.NormFloat64() }, block)
	values, err := qrEigenvalues(ctx, block, perturbed)
	if err != nil {
		return nil, err
	}
	found := make([]disc, n)
	moved := make([]disc, n)
	for i := range n {
		found[i] = disc{centre: values[0][i], count: 1}
		moved[i] = disc{centre: values[1][i]}
	}
	cover := func(d *disc, z complex128) {
		d.radius = max(d.radius, safety*cmplx.Abs(z-d.centre)+leastRadius)
	}
	for i := range n {
		cover(&found[i], moved[nearestDisc(moved, found[i].centre)].centre)
		cover(&found[nearestDisc(found, moved[i].centre)], moved[i].centre)
	}
	// Conjugates are adjacent, and must be treated alike.
	for i := range found {
		if imag(found[i].centre) > 0 {
			found[i].radius = max(found[i].radius, found[i+1].radius)
			found[i+1].radius = found[i].radius
		}
	}
	return found, nil
}

// qrEigenvalues returns the eigenvalues of each matrix, by gonum's QR iteration. That takes no context, so if
// ctx ends first it is left to finish unheeded.
func qrEigenvalues(ctx context.Context, matrices ...*mat.Dense) ([][]complex128, error) {
	values := make([][]complex128, len(matrices))
	done := make(chan error, 1)
	go func() {
		done <- work.Each(ctx, len(matrices), func(_, i int) error {
			var eigen mat.Eigen
			if !eigen.Factorize(matrices[i], mat.EigenNone) {
				return errors.New("the QR iteration for the eigenvalues did not converge")
			}
			values[i] = eigen.Values(nil)
			return nil
		})
	}()
	select {
	case err := <-done:
		return values, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// nearestDisc returns the index of the first disc whose centre is nearest to z.
func nearestDisc(discs []disc, z complex128) int {
	best := 0
	least := math.Inf(1)
	for i, d := range discs {
		if x, y := real(d.centre-z), imag(d.centre-z); x*x+y*y < least {
			best = i
			least = x*x + y*y
		}
	}
	return best
}

// joinDiscs replaces each connected set of discs by one that covers them. It reorders its argument.
func joinDiscs(rest []disc) []disc {
	slices.SortFunc(rest, func(a, b disc) int { return cmp.Compare(a.left(), b.left()) })
	var joined []disc
	for len(rest) > 0 {
		// Move the discs that are connected to the first up behind it, breadth first. The
		// others stay in order of their left ends, so the scan can stop at the right end so far.
		size := 1
		right := rest[0].right()
		for i := 0; i < size; i++ {
			for j := size; j < len(rest) && rest[j].left() <= right; j++ {
				if d := rest[j]; cmplx.Abs(d.centre-rest[i].centre) <= d.radius+rest[i].radius {
					copy(rest[size+1:j+1], rest[size:j])
					rest[size] = d
					right = max(right, d.right())
					size++
				}
			}
		}
		joined = append(joined, coveringDisc(rest[:size]))
		rest = rest[size:]
	}
	return joined
}

func (d disc) left() float64 { return real(d.centre) - d.radius }

func (d disc) right() float64 { return real(d.centre) + d.radius }

// coveringDisc returns a disc that covers a connected set of discs, each of one eigenvalue. Its centre
// is their mean, which is accurate even where a Jordan block has scattered them.
func coveringDisc(set []disc) disc {
	var sum complex128
	for _, d := range set {
		sum += d.centre
	}
	cover := disc{centre: sum / complex(float64(len(set)), 0), count: len(set)}
	if slices.ContainsFunc(set, func(d disc) bool { return math.Abs(imag(d.centre)) <= d.radius }) {
		cover.centre = complex(real(cover.centre), 0) // the set is its own conjugate
	}
	for _, d := range set {
		cover.radius = max(cover.radius, cmplx.Abs(d.centre-cover.centre)+d.radius)
	}
	return cover
}

// listDiscs lists 1, with the multiplicity ones, and then the discs, which it sorts.
func listDiscs(ones int, all []disc) []Eigenvalue {
	slices.SortStableFunc(all, func(a, b disc) int {
		return cmp.Or(cmp.Compare(real(b.centre), real(a.centre)), cmp.Compare(imag(b.centre), imag(a.centre)))
	})
	list := []Eigenvalue{{Real: quantity.Int(1), Imag: quantity.Int(0), Multiplicity: ones}}
	for _, d := range all {
		part := func(x float64) quantity.Quantity {
			return quantity.Around(quantity.Numerical, x, max(x-d.radius, -1), min(x+d.radius, 1))
		}
		e := Eigenvalue{Real: quantity.Rat(d.exact), Imag: quantity.Int(0), Multiplicity: d.count}
		if d.exact == nil {
			e.Real = part(real(d.centre))
			e.Imag = part(imag(d.centre))
		}
		list = append(list, e)
	}
	return list
}

// gapByModulus returns 1 less the greatest modulus in a list of complex eigenvalues.
func gapByModulus(list []Eigenvalue) quantity.Quantity {
	gaps := make([]quantity.Quantity, len(list))
	for i, e := range list {
		if e.Real.Status() == quantity.Exact { // so the eigenvalue is real
			gaps[i] = quantity.Int(1).Sub(e.Real.Abs())
			continue
		}
		centre := complex(e.Real.Float64(), e.Imag.Float64())
		lo, hi := e.Real.Bounds()
		radius := max(hi-real(centre), real(centre)-lo)
		gap := 1 - cmplx.Abs(centre)
		gaps[i] = quantity.Around(quantity.Numerical, gap, max(gap-radius, 0), min(max(gap, 0)+radius, 1))
		if gap < radius/16 { // the value would be noise
			gaps[i] = quantity.Between(quantity.Numerical, gaps[i].Lower(), gaps[i].Upper())
		}
	}
	return quantity.Min(gaps...)
}
