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
// reversible, for any of its eigenvalues.
const MaxComplexStates = 2000

// A disc holds count eigenvalues.
type disc struct {
	centre complex128
	radius float64
	count  int
	exact  *big.Rat // the eigenvalue of a class with one state
}

// discs returns every eigenvalue but the 1 of each closed class. Ordered by classes,
// P is block triangular, so each class has its own.
func discs(ctx context.Context, m *enumerate.Matrix) (all []disc, ones int, err error) {
	for _, class := range m.Classes {
		if class.Size > MaxComplexStates {
			return nil, 0, work.Limitf("the eigenvalues of a chain that is not reversible are found for at most %d states in a class, and this one has %d",
				MaxComplexStates, class.Size)
		}
	}
	holds := make([]int, len(m.Holds.Values))
	for c, states := range m.Members() {
		closed := m.Classes[c].Closed
		if closed {
			ones++
		}
		if len(states) == 1 {
			if !closed {
				holds[m.Holds.Code(states[0])]++
			}
			continue
		}
		found, err := classDiscs(ctx, m, states)
		if err != nil {
			return nil, 0, err
		}
		if closed {
			one := nearest(found, 1)
			found = slices.Delete(found, one, one+1)
		}
		all = append(all, found...)
	}
	all = joinDiscs(all)
	for code, count := range holds {
		if count > 0 {
			all = append(all, disc{centre: complex(m.Holds.Floats[code], 0), count: count, exact: m.Holds.Values[code]})
		}
	}
	return all, ones, nil
}

// classDiscs returns a disc for each eigenvalue of one class.
//
// Rounding moves an eigenvalue in a Jordan block of size k by the kth root of the
// error, which condition numbers misjudge. So the matrix is solved again after a
// random change far greater than rounding makes, and each radius is a multiple of how
// far that moved the eigenvalue.
func classDiscs(ctx context.Context, m *enumerate.Matrix, states []int) ([]disc, error) {
	const change, safety = 256 * epsilon, 4
	n := len(states)
	plain := mat.NewDense(n, n, nil)
	for i, x := range states {
		plain.Set(i, i, m.Holds.Float(x))
		first, targets := m.Row(x)
		for k, y := range targets {
			if j, ok := slices.BinarySearch(states, int(y)); ok {
				plain.Set(i, j, m.Moves.Float(first+k))
			}
		}
	}
	gonum.Implementation{}.Dgebal(lapack.Scale, n, plain.RawMatrix().Data, n, make([]float64, n))
	changed, random := new(mat.Dense), rand.New(rand.NewPCG(1, 2))
	changed.Apply(func(_, _ int, p float64) float64 { return p + change*random.NormFloat64() }, plain)

	values, err := abandonable(ctx, func() (values [2][]complex128, err error) {
		err = work.Each(ctx, 2, func(_, i int) error {
			var eigen mat.Eigen
			if !eigen.Factorize([2]*mat.Dense{plain, changed}[i], mat.EigenNone) {
				return errNoConvergence
			}
			values[i] = eigen.Values(nil)
			return nil
		})
		return values, err
	})
	if err != nil {
		return nil, err
	}
	found, moved := make([]disc, n), make([]disc, n)
	for i := range n {
		found[i], moved[i] = disc{centre: values[0][i], count: 1}, disc{centre: values[1][i]}
	}
	cover := func(d *disc, z complex128) {
		d.radius = max(d.radius, safety*cmplx.Abs(z-d.centre)+denseError(n))
	}
	for i := range n {
		cover(&found[i], moved[nearest(moved, found[i].centre)].centre)
		cover(&found[nearest(found, moved[i].centre)], moved[i].centre)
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

func nearest(discs []disc, z complex128) int {
	best, least := 0, math.Inf(1)
	for i, d := range discs {
		if x, y := real(d.centre-z), imag(d.centre-z); x*x+y*y < least {
			best, least = i, x*x+y*y
		}
	}
	return best
}

// joinDiscs replaces each connected set of discs by one that covers them. Its centre
// is their mean, which is accurate even where a Jordan block has scattered them.
func joinDiscs(rest []disc) []disc {
	slices.SortFunc(rest, func(a, b disc) int { return cmp.Compare(real(a.centre)-a.radius, real(b.centre)-b.radius) })
	var joined []disc
	for len(rest) > 0 {
		size, reach := 1, real(rest[0].centre)+rest[0].radius
		var sum complex128
		for i := 0; i < size; i++ {
			sum += rest[i].centre
			// Discs are in order of their left ends, and moving one forward keeps the others so.
			for j := size; j < len(rest) && real(rest[j].centre)-rest[j].radius <= reach; j++ {
				if d := rest[j]; cmplx.Abs(d.centre-rest[i].centre) <= d.radius+rest[i].radius {
					copy(rest[size+1:j+1], rest[size:j])
					rest[size], reach = d, max(reach, real(d.centre)+d.radius)
					size++
				}
			}
		}
		all := disc{centre: sum / complex(float64(size), 0), count: size}
		if slices.ContainsFunc(rest[:size], func(d disc) bool { return math.Abs(imag(d.centre)) <= d.radius }) {
			all.centre = complex(real(all.centre), 0) // the set is its own conjugate
		}
		for _, d := range rest[:size] {
			all.radius = max(all.radius, cmplx.Abs(d.centre-all.centre)+d.radius)
		}
		joined, rest = append(joined, all), rest[size:]
	}
	return joined
}

// complexList is [All] for a chain that is not reversible.
func complexList(ctx context.Context, m *enumerate.Matrix) ([]Eigenvalue, error) {
	all, ones, err := discs(ctx, m)
	if err != nil {
		return nil, err
	}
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
			e.Real, e.Imag = part(real(d.centre)), part(imag(d.centre))
		}
		list = append(list, e)
	}
	return list, nil
}

// modulusGap returns the absolute gap of a chain that is not reversible, and its
// eigenvalues if it needed them.
func modulusGap(ctx context.Context, m *enumerate.Matrix) (quantity.Quantity, []Eigenvalue, error) {
	onCircle := 0 // a closed class of period d has the dth roots of unity
	for _, class := range m.Classes {
		if class.Closed {
			onCircle += class.Period
		}
	}
	if onCircle > 1 {
		return quantity.Int(0), nil, nil
	}
	list, err := complexList(ctx, m)
	if err != nil {
		return quantity.Quantity{}, nil, err
	}
	return leastGap(list[1:]), list, nil
}

// leastGap returns 1 less the greatest modulus in a list of complex eigenvalues.
func leastGap(list []Eigenvalue) quantity.Quantity {
	gaps := make([]quantity.Quantity, len(list))
	for i, e := range list {
		if e.Real.Status() == quantity.Exact {
			gaps[i] = quantity.Int(1).Sub(e.Real.Abs())
			continue
		}
		centre := complex(e.Real.Float64(), e.Imag.Float64())
		lo, hi := e.Real.Bounds()
		gap, radius := 1-cmplx.Abs(centre), max(hi-real(centre), real(centre)-lo)
		gaps[i] = quantity.Around(quantity.Numerical, gap, max(gap-radius, 0), min(max(gap, 0)+radius, 1))
		if gap < radius/16 { // the value would be noise
			gaps[i] = quantity.Between(quantity.Numerical, gaps[i].Lower(), gaps[i].Upper())
		}
	}
	return quantity.Min(gaps...)
}

var errNoConvergence = errors.New("the QR iteration for the eigenvalues did not converge")

// abandonable runs a library routine that takes no context, and leaves it to finish
// unheeded if ctx ends first.
func abandonable[T any](ctx context.Context, run func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = run()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
