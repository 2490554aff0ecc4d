package workbench

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
)

// Lazy returns the analysis of (I+P)/2. Every flow is halved in it, so it takes over
// the cut that is known by now and does not search again, and so too any complex eigenvalues.
func (a *Analysis) Lazy(ctx context.Context) (*Analysis, error) {
	m, err := a.LazyMatrix(ctx)
	if err != nil {
		return nil, err
	}
	in := *a.Instance
	in.Chain = m.Chain
	lazy := For(&in, a.Options)
	lazy.known["matrix"] = outcome{value: m}
	if ends, ok := a.known["ends"].value.(*spectrum.Ends); ok && ends != nil && ends.Listed() != nil {
		lazy.known["ends"] = outcome{value: ends.Lazy(m)}
	}
	if result, ok := a.known["conductance"].value.(conductance.Result); ok && !result.Conductance.IsNull() {
		result.Conductance = result.Conductance.Div(quantity.Int(2))
		result.Cut.Flow = new(big.Rat).Mul(result.Cut.Flow, big.NewRat(1, 2))
		lazy.known["conductance"] = outcome{value: result}
	}
	return lazy, nil
}
