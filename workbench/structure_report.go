package workbench

import (
	"context"
	"errors"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/mmatrix"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Structure is the size of a chain, and what its transition graph says.
type Structure struct {
	States      int  `json:"states"`
	Transitions int  `json:"transitions"` // ordered pairs x ≠ y with P(x,y) > 0
	Irreducible bool `json:"irreducible"`
	Period      *int `json:"period"` // nil if the chain is reducible, or in continuous time
	Reversible  bool `json:"reversible"`
	// WeightsStationary says whether πP = π for the weights that the chain states. It is
	// nil if they are in detailed balance, which implies that, or if there are none.
	WeightsStationary *bool `json:"weights_stationary,omitempty"`
	ClassCount        int   `json:"-"` // of communicating classes
}

// A MatrixReport begins every report that rests on the matrix.
type MatrixReport struct {
	Header
	Structure
}

// Describe builds the matrix, and returns its size and structure.
func (a *Analysis) Describe(ctx context.Context) (MatrixReport, *enumerate.Matrix, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return MatrixReport{}, nil, err
	}
	r := MatrixReport{NewHeader(a.Instance), Structure{
		States: m.Len(), Transitions: len(m.Targets), ClassCount: len(m.Classes),
		Irreducible: m.Irreducible(), Reversible: m.Reversible,
	}}
	if r.Irreducible {
		r.Period = a.periodOf(m.Classes[0])
	} else if a.Rate == nil {
		r.Notes.add(Note{Text: "the chain is reducible, so it has no one period", Minor: true})
	}
	if m.Total == nil || m.Balanced {
		return r, m, nil
	}
	stationary, err := m.WeightsAreStationary(ctx)
	r.WeightsStationary = &stationary
	if stationary {
		r.Notes.Add("the stated weights are stationary (πP = π), though they are not in detailed balance")
	} else {
		r.Notes.Add("the stated weights are not stationary (πP ≠ π), so the stationary law was solved for")
	}
	return r, m, err
}

// periodOf returns nil in continuous time, which has no periods.
func (a *Analysis) periodOf(class enumerate.Class) *int {
	if a.Rate != nil {
		return nil
	}
	return &class.Period
}

// A Class is a communicating class.
type Class struct {
	Size   int  `json:"size"`
	Closed bool `json:"closed"`
	Period *int `json:"period"` // nil in continuous time
	// States is empty if the chain is too large to list them.
	States []string `json:"states,omitempty"`
	// Stationary is the law of a closed class, by state, as fractions or, if it is not exact, as decimals.
	Stationary map[string]string `json:"stationary,omitempty"`
	// StationaryError is 0 if the law is exact. Otherwise it is a proved bound on the relative error of each decimal.
	StationaryError float64 `json:"stationary_error,omitempty"`
	// Law is the same law, in the order of States.
	Law []quantity.Quantity `json:"-"`
}

// The most states that are listed by class: if the chain's law is just its stated weights, and otherwise.
const (
	maxObviousLawStates = 1000
	maxLawStates        = 100_000
)

// classes returns each communicating class and, if it is closed, its law.
func (a *Analysis) classes(ctx context.Context, m *enumerate.Matrix, notes *Notes) ([]Class, error) {
	if m.Irreducible() && m.Balanced && m.Len() > maxObviousLawStates {
		return []Class{{Size: m.Len(), Closed: true, Period: a.periodOf(m.Classes[0])}}, nil
	}
	law, err := m.StationaryLaw(ctx)
	switch {
	case errors.Is(err, chain.ErrLimit):
		notes.Add(err.Error())
	case errors.Is(err, context.DeadlineExceeded):
		notes.Add("the time limit left out the stationary law")
	case err != nil:
		return nil, err
	}
	solved := err == nil
	if solved {
		notes.Add(accuracyOf(law))
	}
	recurrent := 0
	for _, class := range m.Classes {
		recurrent += class.Size * ints.Indicator(class.Closed)
	}
	list := make([]Class, len(m.Classes))
	for i, members := range m.Members() {
		class := &list[i]
		*class = Class{Size: m.Classes[i].Size, Closed: m.Classes[i].Closed, Period: a.periodOf(m.Classes[i])}
		if m.Len() > maxLawStates {
			continue
		}
		for _, x := range members {
			class.States = append(class.States, m.Spell(x))
		}
		if class.Closed && solved {
			class.setLaw(law, members, recurrent)
		}
	}
	return list, nil
}

// setLaw conditions the chain's law on a closed class, whose states are some of so many recurrent ones.
func (c *Class) setLaw(law *enumerate.Law, members []int, recurrent int) {
	c.Stationary = make(map[string]string, len(members))
	if law.Status == quantity.Exact {
		for k, p := range law.Conditioned(members) {
			c.Law = append(c.Law, quantity.Rat(p))
			c.Stationary[c.States[k]] = p.RatString()
		}
		return
	}
	// The chain is not reversible, so the class has a share in proportion to its size.
	scale := extended.From(float64(recurrent) / float64(len(members)))
	values := make([]extended.Float, len(members))
	for k, x := range members {
		values[k] = law.Extended(law.Code(x)).Mul(scale)
	}
	// Scaling rounds twice, and printing once more.
	c.StationaryError = mmatrix.Compound(law.Error, mmatrix.Roundings(3))
	conditioned := enumerate.CertifiedVector(mmatrix.Solution{Values: values, Error: c.StationaryError})
	for k, state := range c.States {
		c.Law = append(c.Law, conditioned.Quantity(k))
		c.Stationary[state] = string(appendDecimal(nil, &conditioned, k))
	}
}
