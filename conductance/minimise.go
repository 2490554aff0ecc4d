package conductance

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// Options give [Minimise] a limit, and what is known of the spectrum. All are optional.
type Options struct {
	// Budget limits the work; 0 means no limit.
	Budget chain.Budget
	// Gap is 1 − λ₂ of a reversible chain. It counts only if it is exact or certified.
	Gap quantity.Quantity
	// Vector has a number for each state, best a right eigenvector of λ₂. The sets on
	// which it is below a threshold are tried as cuts.
	Vector []float64
	// Earlier is a result for the same matrix, whose cut and lower bound are kept
	// unless better ones are found.
	Earlier *Result
}

// Result is what [Minimise] proved.
type Result struct {
	// Conductance is exact, or certified with the ratio of Cut as its value and
	// upper end. It is null, and there is no cut, if only one state is recurrent.
	Conductance quantity.Quantity
	Cut         Cut
	Proof       Proof
	// Ended is nil if the search finished, and otherwise says what stopped it.
	Ended error
}

// A Proof names the argument that gave the lower bound.
type Proof string

// The arguments for a lower bound.
const (
	ByClasses      Proof = "closed classes"
	ByEdge         Proof = "the narrowest transition"
	ByCheeger      Proof = "Cheeger's inequality"
	ByFlow         Proof = "multicommodity flow"
	BySemidefinite Proof = "semidefinite programming"
	BySearch       Proof = "branch and bound"
)

// Minimise returns the conductance of a chain and a cut that attains it, using all
// cores. If ctx or the budget ends first it returns a proved interval, with no
// error. Unless ctx ends, the result does not depend on threads or timing.
//
// The stationary law of a chain that is not reversible is solved for first, outside
// the budget. If ctx ends during that, there is no bound and its error is returned.
// If that law is only certified, so is the conductance.
func Minimise(ctx context.Context, m *enumerate.Matrix, opts Options) (Result, error) {
	if opts.Vector != nil && len(opts.Vector) != m.Len() {
		return Result{}, fmt.Errorf("the vector has %d entries for %d states", len(opts.Vector), m.Len())
	}
	if e := opts.Earlier; e != nil && slices.ContainsFunc(e.Cut.States, func(x int) bool { return x < 0 || x >= m.Len() }) {
		return Result{}, errors.New("the earlier result is for another matrix")
	}
	pi, law, err := stationary(ctx, m)
	if err != nil {
		return Result{}, err
	}
	closed := slices.DeleteFunc(slices.Clone(m.Classes), func(c enumerate.Class) bool { return !c.Closed })
	switch {
	case len(closed) > 1:
		cut := lightestClass(m, &pi)
		cut.Law = law
		return Result{quantity.Int(0), cut, ByClasses, nil}, nil
	case m.Len() == 1:
		return Result{Conductance: quantity.Null("a single state has no cut")}, nil
	case closed[0].Size == 1:
		return Result{Conductance: quantity.Null("one absorbing state has all the stationary mass, so there is no cut")}, nil
	}
	s := &solver{matrix: m, pi: pi, graph: newGraph(m, pi), opts: opts}
	ended := s.run(ctx)
	s.best.Complemented = false
	s.best.Law = law
	// Under a certified law, every cut's ratio is as near to the true one as the best cut's is.
	phi := quantity.Between(quantity.Certified, s.best.Enclose(s.lower).Lower(), s.best.Enclose(s.upper).Upper())
	return Result{phi.WithValue(s.upper), s.best, s.proof, ended}, nil
}

// lightestClass returns the first closed class of least mass, of at least two.
func lightestClass(m *enumerate.Matrix, pi *enumerate.Fractions) Cut {
	cut := Cut{Flow: new(big.Rat)}
	for c, states := range m.Members() {
		if !m.Classes[c].Closed {
			continue
		}
		counts := map[*big.Rat]int64{}
		for _, x := range states {
			counts[pi.At(x)]++
		}
		mass := new(big.Rat)
		for value, count := range counts {
			mass.Add(mass, new(big.Rat).Mul(value, big.NewRat(count, 1)))
		}
		if cut.Mass == nil || mass.Cmp(cut.Mass) < 0 {
			cut.States, cut.Mass = states, mass
		}
	}
	return cut
}
