package workbench

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
)

// Lazy returns the analysis of the lazy chain (I+P)/2, with the same options. Every flow is
// halved in it and every eigenvalue moved half way to 1, so it takes its cut and any complex
// eigenvalues from this analysis, and does not search again.
func (a *Analysis) Lazy(ctx context.Context) (*Analysis, error) {
	shared, err := a.known.lazy.Get(func() (*Analysis, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return nil, err
		}
		held, err := m.Held(big.NewRat(1, 2))
		if err != nil {
			return nil, err
		}
		in := *a.Instance
		in.Chain = held.Chain
		lazy := For(&in, a.Options)
		lazy.known.plain = a
		_, err = lazy.known.matrix.Get(func() (*enumerate.Matrix, error) { return held, nil })
		return lazy, err
	})
	if err != nil {
		return nil, err
	}
	return shared.withOptions(a.Options), nil
}

// LazyMatrix returns the matrix of (I+P)/2.
func (a *Analysis) LazyMatrix(ctx context.Context) (*enumerate.Matrix, error) {
	lazy, err := a.Lazy(ctx)
	if err != nil {
		return nil, err
	}
	return lazy.Matrix(ctx)
}
