package workbench

import (
	"context"
	"errors"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
)

// A Structure is the size of a chain, and what its transition graph says.
type Structure struct {
	States      int  `json:"states"`
	Transitions int  `json:"transitions"` // ordered pairs x ≠ y with P(x,y) > 0
	Irreducible bool `json:"irreducible"`
	Period      *int `json:"period"` // nil if the chain is reducible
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
		r.Period = new(m.Classes[0].Period)
	} else {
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

// A Class is a communicating class.
type Class struct {
	Size   int  `json:"size"`
	Closed bool `json:"closed"`
	Period int  `json:"period"`
	// States is empty if the chain is too large to list them.
	States []string `json:"states,omitempty"`
	// Stationary is the law of a closed class, by state, as fractions.
	Stationary map[string]string `json:"stationary,omitempty"`
	// Law is the same law, in the order of States.
	Law []*big.Rat `json:"-"`
}

// The most states that are listed by class: if the chain's law is just its stated weights, and otherwise.
const (
	maxObviousLawStates = 1000
	maxLawStates        = 100_000
)

// classes returns each communicating class and, if it is closed, its exact law.
func classes(ctx context.Context, m *enumerate.Matrix, notes *Notes) ([]Class, error) {
	if m.Irreducible() && m.Balanced && m.Len() > maxObviousLawStates {
		return []Class{{Size: m.Len(), Closed: true, Period: m.Classes[0].Period}}, nil
	}
	pi, err := m.Stationary(ctx)
	switch {
	case errors.Is(err, chain.ErrLimit):
		notes.Add(err.Error())
	case errors.Is(err, context.DeadlineExceeded):
		notes.Add("the time limit left out the stationary law")
	case err != nil:
		return nil, err
	}
	solved := err == nil
	list := make([]Class, len(m.Classes))
	for i, members := range m.Members() {
		class := &list[i]
		*class = Class{Size: m.Classes[i].Size, Closed: m.Classes[i].Closed, Period: m.Classes[i].Period}
		if m.Len() > maxLawStates {
			continue
		}
		for _, x := range members {
			class.States = append(class.States, m.Spell(x))
		}
		if class.Closed && solved {
			class.Law = pi.Conditioned(members)
			class.Stationary = map[string]string{}
			for k, state := range class.States {
				class.Stationary[state] = class.Law[k].RatString()
			}
		}
	}
	return list, nil
}
