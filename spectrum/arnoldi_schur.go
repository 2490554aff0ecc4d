package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"
)

// A schurForm is the real Schur form of a small matrix, in descending order of some key of the eigenvalues.
// The first j vectors span the invariant subspace of the first j values, unless j parts two conjugates.
type schurForm struct {
	values  []complex128
	vectors *mat.Dense // in its columns
}

// newSchurForm returns the sorted form of a, or nil if LAPACK's routines do not converge.
func newSchurForm(a mat.Matrix, key func(complex128) float64) *schurForm {
	var impl gonum.Implementation
	n, _ := a.Dims()
	t := mat.DenseCopyOf(a).RawMatrix().Data
	tau := make([]float64, n-1)
	scratch := make([]float64, 64*n)
	impl.Dgehrd(n, 0, n-1, t, n, tau, scratch, len(scratch))
	z := slices.Clone(t)
	impl.Dorghr(n, 0, n-1, z, n, tau, scratch, len(scratch))
	re, im := make([]float64, n), make([]float64, n)
	unconverged := impl.Dhseqr(
		lapack.EigenvaluesAndSchur, lapack.SchurOrig, n, 0, n-1, t, n, re, im, z, n, scratch, len(scratch))
	if unconverged > 0 {
		return nil
	}
	// blockAt returns the eigenvalues of the diagonal block that begins in row i.
	blockAt := func(i int) []complex128 {
		if i+1 == n || t[(i+1)*n+i] == 0 {
			return []complex128{complex(t[i*n+i], 0)}
		}
		height := math.Sqrt(math.Abs(t[(i+1)*n+i])) * math.Sqrt(math.Abs(t[i*n+i+1]))
		return []complex128{complex(t[i*n+i], height), complex(t[i*n+i], -height)}
	}
	form := &schurForm{vectors: mat.NewDense(n, n, z)}
	for len(form.values) < n {
		place := len(form.values)
		best := place
		for i := place; i < n; i += len(blockAt(i)) {
			if key(blockAt(i)[0]) > key(blockAt(best)[0]) {
				best = i
			}
		}
		// A swap is refused only between blocks that rounding cannot tell apart, whose order does not matter.
		impl.Dtrexc(lapack.UpdateSchur, n, t, n, z, n, best, place, scratch)
		form.values = append(form.values, blockAt(place)...)
	}
	return form
}

// lift returns the vectors from lo to hi−1, taken as coordinates in a basis.
func (s *schurForm) lift(basis [][]float64, lo, hi int) [][]float64 {
	vectors := make([][]float64, hi-lo)
	for j := range vectors {
		vectors[j] = combination(basis, mat.Col(nil, lo+j, s.vectors))
	}
	return vectors
}

// combination returns the vector with the given coordinates in a basis, or in its first vectors.
func combination(basis [][]float64, coordinates []float64) []float64 {
	sum := make([]float64, len(basis[0]))
	for i, c := range coordinates {
		floats.AddScaled(sum, c, basis[i])
	}
	return sum
}
