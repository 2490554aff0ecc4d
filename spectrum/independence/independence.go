// Package independence finds the spectral independence of a law on sets, or on sites with two
// spins (Anari, Liu and Oveis Gharan 2020).
//
// A pinning fixes some sites, in a way that has a positive probability. A site is free if it
// can then still take both values. The influence of one free site on another is
// Ψ(u,v) = P(v | u) − P(v | not u), so that Ψ(u,u) = 1. The spectral independence is the largest
// eigenvalue of Ψ over all pinnings. Authors who put 0 on the diagonal have a number 1 less.
package independence

import (
	"context"
	"errors"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

const (
	// A state agrees with 2^sites pinnings, so states·2^sites bounds the work. It is at most 2^maxWorkBits.
	maxWorkBits = 26
	// No product of four probabilities underflows, if each is at least this.
	leastProbability = 1e-75
	unitRoundoff     = 0x1p-53
)

// An atom is a state, as a bit for each site, with its probability.
type atom struct {
	sites       uint32
	probability float64
}

// Spectral returns the spectral independence of a chain's stationary law, as a proved
// enclosure. The sites are the cells of the states. It is null if a cell has more than two
// values, or if no site is free. Too many sites get an error that matches [chain.ErrLimit].
func Spectral(ctx context.Context, m *enumerate.Matrix) (quantity.Quantity, error) {
	states, sites, err := asBits(m)
	if errors.Is(err, errManyValues) {
		return quantity.Null(err.Error()), nil
	}
	if err != nil {
		return quantity.Quantity{}, err
	}
	if !m.Reversible && !m.Irreducible() {
		return quantity.Null("spectral independence needs a chain that is reversible or irreducible"), nil
	}
	pi, err := m.Stationary(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	var law []atom
	for x, state := range states {
		if !pi.Positive(x) {
			continue
		}
		p := pi.Float(x)
		if p < leastProbability {
			return quantity.Quantity{}, work.Limitf("spectral independence needs every π(x) ≥ %g", leastProbability)
		}
		law = append(law, atom{state, p})
	}
	if len(law) < 2 {
		return quantity.Null("a law on one state has no free site, and so no spectral independence"), nil
	}
	s := &search{entries: make([]float64, sites*sites), shifted: make([]float64, sites*sites)}
	if err := s.pin(ctx, law, 0); err != nil {
		return quantity.Quantity{}, err
	}
	radius := roundingError(len(law), sites)
	return quantity.Around(quantity.Certified, s.lower, s.lower-radius, s.upper+radius), nil
}

var errManyValues = errors.New("spectral independence is defined here for sets, and for sites with two values")

// asBits spells each state with a bit for each cell that is ever occupied, and counts those cells.
func asBits(m *enumerate.Matrix) (states []uint32, sites int, err error) {
	// A script's states are a list of names, and its sites are the places of its sets or sequences.
	var places []chain.State
	if placed, ok := chain.As[interface{ Places() []chain.State }](m.Chain); ok {
		places = placed.Places()
	}
	if _, top := m.Chain.Space().Cells(); top > 1 && places == nil {
		return nil, 0, errManyValues
	}
	bitOf := map[int]int{}
	var state chain.State
	for x := range m.Len() {
		state = m.State(x, state)
		if places != nil {
			state = append(state[:0], places[state.At(0)]...)
		}
		var word uint32
		for _, entry := range state {
			if entry.Value > 1 {
				return nil, 0, errManyValues
			}
			if _, seen := bitOf[entry.Cell]; !seen {
				bitOf[entry.Cell] = len(bitOf)
			}
			if len(bitOf) > maxWorkBits || m.Len() > 1<<(maxWorkBits-len(bitOf)) {
				return nil, 0, work.Limitf(
					"spectral independence tries every pinning, and needs states·2^sites ≤ 2^%d", maxWorkBits)
			}
			word |= 1 << bitOf[entry.Cell]
		}
		states = append(states, word)
	}
	return states, len(bitOf), nil
}

// roundingError bounds how far a search's bounds can be from ones on the true matrices.
//
// With u the unit roundoff, each mass in [correlation] is a sum of positive numbers, with a
// relative error below (states+1)u. Both products above the line are at most the root below
// it, so an entry is off by less than 8(states+4)u, and an eigenvalue by sites times that.
// A Cholesky factorisation that succeeds is exact for a matrix within 2(sites+1)u·trace
// (Demmel 1989), and the trace is below sites·(sites+1). A Rayleigh quotient errs by less.
func roundingError(states, sites int) float64 {
	n, k := float64(states), float64(sites)
	return (8*k*(n+4) + 4*(k+1)*(k+1)*(k+1)) * unitRoundoff
}

// A search bounds the largest eigenvalue over the pinnings that it has seen.
type search struct {
	lower, upper     float64
	entries, shifted []float64 // room for two matrices
}

// pin visits each conditional law that comes of pinning more sites, except those in kept.
// It reorders the law.
func (s *search) pin(ctx context.Context, law []atom, kept uint32) error {
	some, every := uint32(0), ^uint32(0)
	for _, a := range law {
		some |= a.sites
		every &= a.sites
	}
	free := some &^ every
	if free == 0 || kept&^free != 0 { // in the second case, pinning that site gives the same laws
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.include(law, free); err != nil {
		return err
	}
	for open := free &^ kept; open != 0; open &= open - 1 {
		site := open & -open
		occupied := 0
		for i, a := range law {
			if a.sites&site != 0 {
				law[i], law[occupied] = law[occupied], a
				occupied++
			}
		}
		for _, part := range [][]atom{law[:occupied], law[occupied:]} {
			if err := s.pin(ctx, part, kept); err != nil {
				return err
			}
		}
		kept |= site
	}
	return nil
}

// include widens the bounds to hold for one more law. Ψ is the covariance matrix with each row
// divided by its variance, so it has the eigenvalues of the correlation matrix.
func (s *search) include(law []atom, free uint32) error {
	k := bits.OnesCount32(free)
	if float64(k) <= s.lower { // no eigenvalue exceeds the trace
		return nil
	}
	var sites []int
	for rest := free; rest != 0; rest &= rest - 1 {
		sites = append(sites, bits.TrailingZeros32(rest))
	}
	matrix := mat.NewSymDense(k, s.entries[:k*k])
	for i, u := range sites {
		matrix.SetSym(i, i, 1)
		for j, v := range sites[:i] {
			matrix.SetSym(j, i, correlation(law, u, v))
		}
	}
	if s.isBelow(k, s.upper) {
		return nil
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(matrix, true) {
		return errors.New("the eigenvalues of an influence matrix did not converge")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	top := vectors.ColView(k - 1)
	s.lower = max(s.lower, mat.Inner(top, matrix, top)/mat.Dot(top, top))
	for margin := 16 * unitRoundoff; !s.isBelow(k, s.upper); margin *= 2 {
		s.upper = max(s.upper, s.lower+margin)
	}
	return nil
}

// isBelow reports whether bound·I less the current matrix, of order k, has a Cholesky factorisation.
func (s *search) isBelow(k int, bound float64) bool {
	for i, entry := range s.entries[:k*k] {
		s.shifted[i] = -entry
	}
	for i := range k {
		s.shifted[i*k+i] += bound
	}
	_, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: k, Stride: k, Data: s.shifted[:k*k]})
	return ok
}

// correlation returns that of two free sites. It is written so that rare values lose no accuracy.
func correlation(law []atom, u, v int) float64 {
	var mass [2][2]float64
	for _, a := range law {
		mass[a.sites>>u&1][a.sites>>v&1] += a.probability
	}
	varianceU := (mass[0][0] + mass[0][1]) * (mass[1][0] + mass[1][1])
	varianceV := (mass[0][0] + mass[1][0]) * (mass[0][1] + mass[1][1])
	return (mass[0][0]*mass[1][1] - mass[0][1]*mass[1][0]) / math.Sqrt(varianceU*varianceV)
}
