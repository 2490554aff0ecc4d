package spectrum

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// An Eigenvalue is one entry of a list of eigenvalues. If it is not exact, its
// multiplicity counts the eigenvalues in its intervals, which rounding cannot part.
type Eigenvalue struct {
	Real quantity.Quantity
	// Imag is null for a reversible chain.
	Imag         quantity.Quantity
	Multiplicity int
}

// Joined reports whether the entry stands for several eigenvalues that may not be equal.
func (e Eigenvalue) Joined() bool { return e.Multiplicity > 1 && e.Real.Status() != quantity.Exact }

// All returns every eigenvalue, descending, or by real and then imaginary part. It
// takes at most [MaxDenseStates] states, or if the chain is not reversible
// [MaxComplexStates] in each class.
func All(ctx context.Context, m *enumerate.Matrix) ([]Eigenvalue, error) {
	if !m.Reversible {
		return allComplex(ctx, m)
	}
	n := m.Len()
	if n > MaxDenseStates {
		return nil, work.Limitf(
			"listing all eigenvalues takes at most %d states, and the chain has %d; ask for the top few",
			MaxDenseStates, n)
	}
	matrix, err := newSymmetric(ctx, m)
	if err != nil {
		return nil, err
	}
	values, err := denseEigenvalues(ctx, matrix)
	if err != nil {
		return nil, err
	}
	// The classes give the multiplicities of 1 and −1 exactly.
	ones := len(m.Classes)
	minusOnes := 0
	for _, class := range m.Classes {
		if class.Period == 2 {
			minusOnes++
		}
	}
	radius := denseError(n)
	var rest []estimate
	for _, value := range values[ones : n-minusOnes] {
		rest = append(rest, estimate{value, value - radius, value + radius})
	}
	list := groupEstimates(ones, rest)
	if minusOnes > 0 {
		list = append(list, Eigenvalue{Real: quantity.Int(-1), Multiplicity: minusOnes})
	}
	if len(rest) == 0 || rest[0].value < 1-tinyGap && rest[len(rest)-1].value > tinyGap-1 {
		return list, nil
	}
	return sharpenEnds(ctx, m, list)
}

// denseError estimates the error of a dense method in a well-conditioned eigenvalue. It is
// linear in n, since where entries are equal their roundings all go one way. Complete
// bipartite graphs reach 1.2·n·ε.
func denseError(n int) float64 { return epsilon * float64(32+4*n) }

// sharpenEnds replaces λ₂ and λ_min, where they stand alone in a list, by those of [Extremes] if these are
// narrower. That keeps the digits of a tiny gap.
func sharpenEnds(ctx context.Context, m *enumerate.Matrix, list []Eigenvalue) ([]Eigenvalue, error) {
	ends, err := Extremes(ctx, m)
	if err != nil {
		return nil, err
	}
	improve := func(e *Eigenvalue, by quantity.Quantity) {
		if e.Multiplicity == 1 && width(by).Cmp(width(e.Real)) < 0 {
			e.Real = by
		}
	}
	if m.Irreducible() {
		improve(&list[1], ends.SecondLargest())
	}
	improve(&list[len(list)-1], ends.Smallest())
	return list, nil
}

// An estimate is one real eigenvalue and its interval.
type estimate struct{ value, lo, hi float64 }

// groupEstimates lists the eigenvalue 1, with the multiplicity ones, and then the descending estimates.
// Those that overlap become one entry.
func groupEstimates(ones int, rest []estimate) []Eigenvalue {
	list := []Eigenvalue{{Real: quantity.Int(1), Multiplicity: ones}}
	for len(rest) > 0 {
		lo, hi := rest[0].lo, rest[0].hi
		count := 1
		for count < len(rest) && rest[count].hi >= lo {
			lo = min(lo, rest[count].lo)
			hi = max(hi, rest[count].hi)
			count++
		}
		q := quantity.Around(quantity.Numerical, rest[count/2].value, lo, hi)
		if hi >= 1 || lo <= -1 { // the value would be noise, and might be ±1, which it is not
			lower := new(big.Rat).SetFloat64(max(lo, -1))
			upper := new(big.Rat).SetFloat64(min(hi, 1))
			q = quantity.Between(quantity.Numerical, lower, upper)
		}
		list = append(list, Eigenvalue{Real: q, Multiplicity: count})
		rest = rest[count:]
	}
	return list
}

// Limits on the eigenvectors that Top keeps, and on their entries.
const (
	maxLocked        = 1000
	maxLockedEntries = 1 << 28
)

// Top returns the start of the list of [All]: the fewest entries whose multiplicities
// add up to k or more. On a large chain each eigenvalue costs about twice
// as much as [Extremes], and needs a vector's memory.
func Top(ctx context.Context, m *enumerate.Matrix, k int) ([]Eigenvalue, error) {
	if k < 1 {
		return nil, fmt.Errorf("the number of eigenvalues must be at least 1, not %d", k)
	}
	if !m.Reversible {
		return topComplex(ctx, m, k)
	}
	// Each eigenvalue takes some hundreds of steps of Lanczos's method, as a rule. If the dense method could
	// take over, deflation gets only a small part of what that would cost.
	n := m.Len()
	tooLargeForDense := n > MaxDenseStates
	budget := work.Budget(math.MaxInt64)
	if !tooLargeForDense {
		denseCost := work.Budget(n*n) * work.Budget(n) / 50
		budget = denseCost / 8
	}
	usualCost := quickSteps * float64(k) * float64(len(m.Targets)+(k+5)*n)
	if k < n && usualCost < float64(budget) {
		list, err := topByDeflation(ctx, m, k, budget)
		if err == nil || ctx.Err() != nil || tooLargeForDense {
			return list, err
		}
	}
	list, err := All(ctx, m)
	return Leading(list, k), err
}

// Leading returns the fewest entries at the start of a list whose multiplicities add
// up to k or more, or else the whole list.
func Leading(list []Eigenvalue, k int) []Eigenvalue {
	for i, e := range list {
		k -= e.Multiplicity
		if k <= 0 {
			return list[:i+1]
		}
	}
	return list
}

// topByDeflation is [Top] by Lanczos's method. It finds eigenvalues one at a time, each orthogonally to
// the vectors of those before and from a new start, which is how it sees multiplicities. It goes
// on until it has one that is clear of the kth.
func topByDeflation(ctx context.Context, m *enumerate.Matrix, k int, budget work.Budget) ([]Eigenvalue, error) {
	n := m.Len()
	ones := len(m.Classes)
	if k <= ones || ones == n {
		return groupEstimates(ones, nil), nil
	}
	most := min(maxLocked, maxLockedEntries/n)
	tooMany := work.Limitf(
		"on a chain of %d states at most %d eigenvalues can be listed, counted with multiplicity", n, most)
	if k > most {
		return nil, tooMany
	}
	s, err := newSolver(ctx, m, true)
	if err != nil {
		return nil, err
	}
	s.budget = budget
	var found []estimate
	var second quantity.Quantity // λ₂, with the digits of its gap that an estimate would lose
	locked := [][]float64{s.matrix.sqrtPi}
	for {
		work.Report(ctx, "eigenvalues found", len(locked), max(k, len(locked))+1)
		ends, err := s.solve(ctx, locked, top)
		if err != nil {
			return nil, err
		}
		if !ends[top].ritz.converged {
			return nil, work.Limitf("eigenvalue %d lies too close to others to be told from them", len(locked)+1)
		}
		lambda := quantity.Int(1).Sub(ends[top].gap)
		if len(locked) == 1 {
			second = lambda
		}
		lo, hi := lambda.Bounds()
		found = append(found, estimate{lambda.Float64(), lo, hi})
		slices.SortFunc(found, func(a, b estimate) int { return cmp.Compare(b.value, a.value) })

		belowOne := found[min(ones-1, len(found)):]
		list := groupEstimates(ones, belowOne)
		leading := Leading(list, k)
		if len(leading) < len(list) || len(found) == n-1 {
			if ones == 1 && leading[1].Multiplicity == 1 {
				leading[1].Real = second
			}
			return leading, nil
		}
		if len(locked) > most {
			return nil, tooMany
		}
		vectors, err := ritzVectors(ctx, ends[top].ritz)
		if err != nil {
			return nil, err
		}
		orthonormalise(vectors[0], locked)
		locked = append(locked, vectors[0])
	}
}
