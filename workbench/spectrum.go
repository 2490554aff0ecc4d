package workbench

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
)

var (
	secondLargestQuantity = ofRealEnds("second_largest", "λ₂, the second largest eigenvalue, counted with multiplicity",
		(*spectrum.Ends).SecondLargest, spectrum.CompareSecond)
	smallestQuantity    = ofRealEnds("smallest", "λ_min, the smallest eigenvalue", (*spectrum.Ends).Smallest, spectrum.CompareSmallest)
	gapQuantity         = ofRealEnds("gap", "1 − λ₂", (*spectrum.Ends).Gap, compareGap)
	smallestGapQuantity = ofRealEnds("smallest_gap", "1 + λ_min", (*spectrum.Ends).SmallestGap, compareSmallestGap)
	absoluteGapQuantity = ofEnds("absolute_gap", "1 − max(λ₂, |λ_min|), or by moduli if the chain is not reversible",
		(*spectrum.Ends).AbsoluteGap, compareAbsoluteGap)
	relaxationTimeQuantity = ofEnds("relaxation_time", "1/absolute_gap", (*spectrum.Ends).RelaxationTime, compareRelaxationTime)
)

// A comparison proves the sign of a quantity less r, as [spectrum.CompareSecond] does.
type comparison func(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget time.Duration) (int, error)

// ofEnds defines a quantity by how to read it, and how to prove the sign of it less r.
func ofEnds(name, meaning string, get func(*spectrum.Ends) quantity.Quantity, compare comparison) Definition {
	return Definition{
		Name: name, Meaning: meaning,
		compute: func(ctx context.Context, a *Analysis, _ string, effort Effort) (quantity.Quantity, error) {
			ends, err := a.Ends(ctx, effort)
			if err != nil {
				return quantity.Quantity{}, err
			}
			return get(ends), nil
		},
		versus: func(ctx context.Context, a *Analysis, r *big.Rat) (int, error) {
			return remember(a, name+" versus "+r.String(), func() (int, error) {
				m, err := a.Matrix(ctx)
				if err != nil {
					return 0, err
				} else if !m.Reversible || m.Len() == 1 {
					return 0, work.Limitf("%s is compared exactly only for a reversible chain with more than one state", name)
				}
				return compare(ctx, m, r, a.exactBudget())
			})
		},
	}
}

// ofRealEnds is [ofEnds] for a quantity that only a reversible chain has. Any other
// chain is spared its complex eigenvalues, which are far dearer.
func ofRealEnds(name, meaning string, get func(*spectrum.Ends) quantity.Quantity, compare comparison) Definition {
	d := ofEnds(name, meaning, get, compare)
	compute := d.compute
	d.compute = func(ctx context.Context, a *Analysis, scheme string, effort Effort) (quantity.Quantity, error) {
		if m, err := a.Matrix(ctx); err == nil && !m.Reversible {
			return quantity.Null(spectrum.WhyIrreversible), nil
		}
		return compute(ctx, a, scheme, effort)
	}
	return d
}

func compareGap(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget time.Duration) (int, error) {
	sign, err := spectrum.CompareSecond(ctx, m, new(big.Rat).Sub(big.NewRat(1, 1), r), budget)
	return -sign, err
}

func compareSmallestGap(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget time.Duration) (int, error) {
	return spectrum.CompareSmallest(ctx, m, new(big.Rat).Sub(r, big.NewRat(1, 1)), budget)
}

func compareAbsoluteGap(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget time.Duration) (int, error) {
	top, err := compareGap(ctx, m, r, budget)
	if err != nil || top < 0 {
		return top, err
	}
	bottom, err := compareSmallestGap(ctx, m, r, budget)
	return min(top, bottom), err
}

// compareRelaxationTime takes a chain that never relaxes to need more than any r.
func compareRelaxationTime(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget time.Duration) (int, error) {
	if r.Sign() <= 0 {
		return 1, nil
	}
	sign, err := compareAbsoluteGap(ctx, m, new(big.Rat).Inv(r), budget)
	return -sign, err
}

// How much predicted time exact eigenvalues may take when they were not asked for.
const (
	instant = 10 * time.Millisecond
	// toPart is for a list in which rounding has joined eigenvalues. They are nearly
	// always equal, unless the chain has extreme rates: then it is toPartExtreme.
	toPart        = time.Second
	toPartExtreme = 20 * time.Second
)

// exactBudget returns the predicted time for exact work that is asked for, or 0 for no limit.
func (a *Analysis) exactBudget() time.Duration {
	if a.Budget == 0 {
		return 0
	}
	return max(instant, a.Budget)
}

// wantsExact reports whether to try for exact eigenvalues.
func (a *Analysis) wantsExact(m *enumerate.Matrix, effort Effort) bool {
	if effort == Exact {
		return a.Budget == 0 || spectrum.ExactCost(m) <= a.exactBudget()
	}
	return !a.Lean && spectrum.ExactCost(m) <= instant
}

// Ends returns the extreme eigenvalues. If a limit refuses the effort, or ctx ends,
// they are as a lower effort gives them.
func (a *Analysis) Ends(ctx context.Context, effort Effort) (*spectrum.Ends, error) {
	quick, err := a.quickEnds(ctx)
	if err != nil {
		return nil, err
	}
	final := func(err error) bool { return !errors.Is(err, work.ErrLimit) && !work.Stopped(err) }
	m, _ := a.Matrix(ctx) // which quickEnds has built
	if _, known := a.known["exact ends"]; known || a.wantsExact(m, effort) {
		ends, err := remember(a, "exact ends", func() (*spectrum.Ends, error) {
			known, _ := a.known["algebraic"].value.(*spectrum.Algebraic)
			return quick.Exact(ctx, known)
		})
		if final(err) {
			return ends, err
		}
	}
	if effort > Quick {
		if ends, err := a.certifiedEnds(ctx); final(err) {
			return ends, err
		}
	}
	return quick, nil
}

func (a *Analysis) quickEnds(ctx context.Context) (*spectrum.Ends, error) {
	return rememberWhole(a, "ends", func() (*spectrum.Ends, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return nil, err
		}
		return spectrum.Extremes(ctx, m)
	}, func(ends *spectrum.Ends) error { return ends.Ended })
}

// certifiedEnds returns proved enclosures of the extreme eigenvalues, or a refusal.
func (a *Analysis) certifiedEnds(ctx context.Context) (*spectrum.Ends, error) {
	return remember(a, "certified ends", func() (*spectrum.Ends, error) {
		ends, err := a.quickEnds(ctx)
		if err != nil {
			return nil, err
		}
		return ends.Certify(ctx)
	})
}

// Eigenvectors returns those of [spectrum.Ends.Vectors], for λ₂ and λ_min.
func (a *Analysis) Eigenvectors(ctx context.Context) (second, smallest []float64, err error) {
	both, err := remember(a, "eigenvectors", func() (both [2][]float64, err error) {
		ends, err := a.quickEnds(ctx)
		if err == nil {
			both[0], both[1], err = ends.Vectors(ctx)
		}
		return both, err
	})
	return both[0], both[1], err
}

// Algebraic returns the exact spectrum, or a refusal.
func (a *Analysis) Algebraic(ctx context.Context) (*spectrum.Algebraic, error) {
	return remember(a, "algebraic", func() (*spectrum.Algebraic, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return nil, err
		}
		return spectrum.Exact(ctx, m)
	})
}

// Eigenvalues returns the list of [spectrum.Top], or that of [spectrum.All] if k is 0.
// It is exact if that is asked for and can be done, if it is instant, or if it is
// affordable and a multiplicity is in doubt.
func (a *Analysis) Eigenvalues(ctx context.Context, k int, effort Effort) ([]spectrum.Eigenvalue, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	if k == 0 {
		k = m.Len()
	}
	exactly := func() ([]spectrum.Eigenvalue, error) {
		exact, err := a.Algebraic(ctx)
		if err != nil {
			return nil, err
		}
		list, err := exact.Eigenvalues(ctx, m)
		return spectrum.Leading(list, k), err
	}
	return remember(a, fmt.Sprint("eigenvalues ", k, effort), func() ([]spectrum.Eigenvalue, error) {
		if a.wantsExact(m, effort) {
			if list, err := exactly(); !errors.Is(err, work.ErrLimit) {
				return list, err
			}
		}
		list, err := spectrum.Top(ctx, m, k)
		if err == nil && !a.Lean && worthParting(m, list) {
			if parted, err := exactly(); err == nil {
				return parted, nil
			}
		}
		return list, err
	})
}

func worthParting(m *enumerate.Matrix, list []spectrum.Eigenvalue) bool {
	if !slices.ContainsFunc(list, spectrum.Eigenvalue.Joined) {
		return false
	}
	extreme := !m.Reversible || slices.Min(m.Pi.Floats)*slices.Min(m.Moves.Floats) < 1e-9
	cost := spectrum.ExactCost(m)
	return cost <= toPart || extreme && cost <= toPartExtreme
}
