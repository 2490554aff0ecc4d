package spectrum

import (
	"context"
	"math/big"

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
	return allReversible(ctx, m, splittingOf(ctx, m))
}

// allReversible is [All] for a reversible chain within the limit.
func allReversible(ctx context.Context, m *enumerate.Matrix, split *splitting) ([]Eigenvalue, error) {
	n := m.Len()
	matrix, err := newSymmetric(ctx, m)
	if err != nil {
		return nil, err
	}
	values, err := split.eigenvalues(ctx, matrix)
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
