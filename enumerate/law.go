package enumerate

import (
	"context"
	"errors"
	"time"

	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/mmatrix"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Law is a stationary law, and how well it is known.
type Law struct{ Vector }

// Least returns the least probability.
func (l *Law) Least() quantity.Quantity { return l.Enclose(l.Min(), 1) }

const (
	// quickExactBudget is the multiplications of words that a law gets in which to be exact.
	quickExactBudget = 1e8
	// lawBudget is the work that each method in floating point may take.
	lawBudget work.Budget = 30 * time.Second
)

// StationaryLaw returns the law that [Matrix.Stationary] defines. It is exact if that takes little
// work. Otherwise it is certified, as a rule to eight digits or more in every entry, however small.
//
// The error matches [chain.ErrLimit] if the chain both mixes too slowly for iteration and is too
// large and well connected for elimination.
func (m *Matrix) StationaryLaw(ctx context.Context) (*Law, error) {
	return m.later.law.get(ctx, func() (*Law, error) {
		pi, err := m.exactLaw(ctx, func(share float64) float64 { return share * quickExactBudget })
		if errors.Is(err, work.ErrLimit) {
			return m.certifiedLaw(ctx)
		}
		if err != nil {
			return nil, err
		}
		return &Law{Vector{Fractions: pi, Status: quantity.Exact}}, nil
	})
}

func (m *Matrix) certifiedLaw(ctx context.Context) (*Law, error) {
	classes, recurrent := m.closedMembers()
	law, err := mmatrix.Stationary(ctx, m.Rates(), classes, lawBudget)
	if errors.Is(err, work.ErrBudget) {
		return nil, work.Limitf("the stationary law of %d states is out of reach: no iteration could be proved "+
			"to have converged, and elimination would take too long", recurrent)
	}
	if err != nil {
		return nil, err
	}
	if len(classes) > 1 {
		for _, states := range classes {
			share := extended.From(float64(len(states)) / float64(recurrent))
			for _, x := range states {
				law.Values[x] = law.Values[x].Mul(share)
			}
		}
		law.Error = mmatrix.Compound(law.Error, mmatrix.Roundings(2))
	}
	return &Law{CertifiedVector(law)}, nil
}

// Rates returns the transitions as the solvers in floating point take them.
func (m *Matrix) Rates() *mmatrix.Rates {
	floats := m.Moves.Floats
	if m.Moves.lazy == nil { // in a lazy matrix each transition is its own code
		floats = make([]float64, len(m.Targets))
		for e := range floats {
			floats[e] = m.Moves.Float(e)
		}
	}
	rate := func(e int) extended.Float { return m.Moves.Extended(m.Moves.Code(e)) }
	return &mmatrix.Rates{Offsets: m.Offsets, Targets: m.Targets, Floats: floats, Extended: rate}
}
