package workbench

import (
	"context"
	"strings"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/quantity"
)

// ofMatrix defines a quantity that is read straight from the matrix.
func ofMatrix(
	name, meaning string, read func(context.Context, *enumerate.Matrix) (quantity.Quantity, error),
) Definition {
	compute := func(ctx context.Context, a *Analysis) (quantity.Quantity, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		return read(ctx, m)
	}
	return Definition{
		Name: name, Meaning: meaning, Label: strings.ReplaceAll(name, "_", " "), compute: remembered(name, compute),
	}
}

var statesQuantity = ofMatrix("states", "the number of states",
	func(_ context.Context, m *enumerate.Matrix) (quantity.Quantity, error) {
		return quantity.Int(m.Len()), nil
	})

var transitionsQuantity = ofMatrix("transitions", "the number of ordered pairs x ≠ y with P(x,y) > 0",
	func(_ context.Context, m *enumerate.Matrix) (quantity.Quantity, error) {
		return quantity.Int(len(m.Targets)), nil
	})

func ofStructure(name, meaning string, test func(enumerate.Structure) bool) Definition {
	return condition(ofMatrix(name, meaning, func(_ context.Context, m *enumerate.Matrix) (quantity.Quantity, error) {
		return quantity.Int(ints.Indicator(test(m.Structure))), nil
	}))
}

var (
	irreducibleQuantity = ofStructure("irreducible", "whether every state can reach every other",
		enumerate.Structure.Irreducible)
	ergodicQuantity = ofStructure("ergodic", "whether the chain is irreducible and aperiodic",
		enumerate.Structure.Ergodic)
	reversibleQuantity = ofStructure("reversible", "whether the chain is in detailed balance",
		func(s enumerate.Structure) bool { return s.Reversible })
)

var periodQuantity = ofMatrix("period", "the period of an irreducible chain",
	func(_ context.Context, m *enumerate.Matrix) (quantity.Quantity, error) {
		if !m.Irreducible() {
			return quantity.Null("the chain is reducible, so each class has its own period"), nil
		}
		return quantity.Int(m.Classes[0].Period), nil
	})

var piMinQuantity = Definition{
	Name: "pi_min", Meaning: "the least stationary probability", Label: "pi min",
	compute: func(ctx context.Context, a *Analysis, _ string, effort Effort) (quantity.Quantity, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		law, err := stationaryLaw(ctx, m, effort)
		if err != nil {
			return quantity.Quantity{}, err
		}
		return law.Least(), nil
	},
}

var minHoldingQuantity = ofMatrix("min_holding", "min P(x,x)",
	func(_ context.Context, m *enumerate.Matrix) (quantity.Quantity, error) {
		return quantity.Rat(m.Holds.Min()), nil
	})

var diameterQuantity = ofMatrix("diameter", "the most steps that one state needs to reach another",
	func(ctx context.Context, m *enumerate.Matrix) (quantity.Quantity, error) {
		if !m.Irreducible() {
			return quantity.Null("the chain is reducible, so some state never reaches another"), nil
		}
		diameter, err := m.Diameter(ctx)
		return quantity.Int(diameter), err
	})
