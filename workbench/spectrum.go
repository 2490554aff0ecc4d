package workbench

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/memo"
	"github.com/oddwalk/oddwalk/spectrum"
)

type spectrumResults struct {
	quick, certified, exact memo.Value[*spectrum.Ends]
	algebraic               memo.Value[*spectrum.Algebraic]
	vectors                 memo.Value[[2][]float64]
	lists                   memo.Map[listKey, []spectrum.Eigenvalue]
	signs                   memo.Map[signKey, int]
}

// A listKey names a list of the largest eigenvalues.
type listKey struct {
	length      int
	exact, lean bool
}

// A signKey names the comparison of a quantity with a fraction.
type signKey struct {
	name, fraction string
	budget         chain.Budget
}

// How much work exact eigenvalues may take when they were not asked for.
const (
	instantBudget = 10 * time.Millisecond
	// doubtBudget is for what floating point leaves in doubt: whether eigenvalues that
	// rounding has joined are equal, or whether a spectrum is real.
	doubtBudget = time.Second
	// extremeDoubtBudget takes its place if the chain has extreme rates, since joined
	// eigenvalues are then often distinct.
	extremeDoubtBudget = 20 * time.Second
	// repeatsAllowance is added to either once the work has begun, for what repeated eigenvalues add to it.
	repeatsAllowance = time.Second
)

// exactBudget returns the budget for exact work that is asked for, or 0 for no limit.
func (a *Analysis) exactBudget() chain.Budget {
	if a.Budget == 0 {
		return 0
	}
	return max(instantBudget, a.Budget)
}

// wantsExact reports whether to try for exact eigenvalues.
func (a *Analysis) wantsExact(m *enumerate.Matrix, effort Effort) bool {
	if effort == Exact {
		return a.Budget == 0 || spectrum.ExactCost(m) <= a.exactBudget()
	}
	return !a.Lean && spectrum.ExactCost(m) <= instantBudget
}

// mayProveReal reports whether an exact spectrum is affordable for a chain that is not
// reversible. Only that can show its eigenvalues to be real, and so give λ₂ and λ_min.
func (a *Analysis) mayProveReal(m *enumerate.Matrix, effort Effort) bool {
	return a.wantsExact(m, effort) || spectrum.ExactCost(m) <= doubtBudget
}

// Ends returns the extreme eigenvalues. If a limit refuses the effort, or ctx ends,
// they are as a lower effort gives them.
func (a *Analysis) Ends(ctx context.Context, effort Effort) (*spectrum.Ends, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	quick, err := a.quickEnds(ctx)
	if err != nil {
		return nil, err
	}
	worthProvingReal := !m.Reversible && a.mayProveReal(m, effort) && quick.MayBeReal()
	if a.wantsExact(m, effort) || worthProvingReal {
		ends, err := a.known.spectrum.exact.Get(func() (*spectrum.Ends, error) {
			return quick.Exact(ctx, a.known.spectrum.algebraic.Known()) // which only saves time, if it is known
		})
		if !refusedOrStopped(err) {
			return ends, err
		}
	}
	if effort > Quick {
		if ends, err := a.certifiedEnds(ctx); !refusedOrStopped(err) {
			return ends, err
		}
	}
	return quick, nil
}

// quickEnds returns the extreme eigenvalues as floating point finds them.
func (a *Analysis) quickEnds(ctx context.Context) (*spectrum.Ends, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	find := func() (*spectrum.Ends, error) {
		if plain := a.known.plain; plain != nil && !m.Reversible {
			if ends, err := plain.quickEnds(ctx); err == nil && ends.Listed() != nil {
				return ends.Lazy(m), nil
			}
		}
		return spectrum.Extremes(ctx, m)
	}
	return a.known.spectrum.quick.GetWhole(find, func(ends *spectrum.Ends) error { return ends.Ended })
}

// certifiedEnds returns proved enclosures of the extreme eigenvalues, or a refusal.
func (a *Analysis) certifiedEnds(ctx context.Context) (*spectrum.Ends, error) {
	return a.known.spectrum.certified.Get(func() (*spectrum.Ends, error) {
		ends, err := a.quickEnds(ctx)
		if err != nil {
			return nil, err
		}
		return ends.Certify(ctx)
	})
}

// Eigenvectors returns those of [spectrum.Ends.Vectors], for λ₂ and λ_min.
func (a *Analysis) Eigenvectors(ctx context.Context) (second, smallest []float64, err error) {
	both, err := a.known.spectrum.vectors.Get(func() ([2][]float64, error) {
		ends, err := a.quickEnds(ctx)
		if err != nil {
			return [2][]float64{}, err
		}
		second, smallest, err := ends.Vectors(ctx)
		return [2][]float64{second, smallest}, err
	})
	return both[0], both[1], err
}

// Algebraic returns the exact spectrum, or a refusal.
func (a *Analysis) Algebraic(ctx context.Context) (*spectrum.Algebraic, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	return a.known.spectrum.algebraic.Get(func() (*spectrum.Algebraic, error) { return spectrum.Exact(ctx, m) })
}

// Eigenvalues returns the list of [spectrum.Top], or that of [spectrum.All] if k is 0.
// It is exact if that is asked for and can be done, if it is instant, or if it is
// affordable and a multiplicity is in doubt.
func (a *Analysis) Eigenvalues(ctx context.Context, k int, effort Effort) ([]spectrum.Eigenvalue, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	key := listKey{length: cmp.Or(k, m.Len()), exact: a.wantsExact(m, effort), lean: a.Lean}
	listOf := func(exact *spectrum.Algebraic, err error) ([]spectrum.Eigenvalue, error) {
		if err != nil {
			return nil, err
		}
		list, err := exact.Eigenvalues(ctx, m)
		return spectrum.Leading(list, key.length), err
	}
	return a.known.spectrum.lists.At(key).Get(func() ([]spectrum.Eigenvalue, error) {
		if key.exact {
			if list, err := listOf(a.Algebraic(ctx)); !errors.Is(err, chain.ErrLimit) {
				return list, err
			}
		}
		list, err := spectrum.Top(ctx, m, key.length)
		if err != nil || key.lean || !slices.ContainsFunc(list, spectrum.Eigenvalue.Joined) {
			return list, err
		}
		// Only an exact spectrum can tell whether the eigenvalues that rounding has joined are equal.
		if budget := separationBudget(m); spectrum.ExactCost(m) <= budget {
			if separated, err := listOf(spectrum.ExactWithin(ctx, m, budget+repeatsAllowance)); err == nil {
				return separated, nil
			}
		}
		return list, nil
	})
}

// separationBudget returns the work that it is worth to tell joined eigenvalues apart.
func separationBudget(m *enumerate.Matrix) chain.Budget {
	if !m.Reversible || slices.Min(m.Pi.Floats)*slices.Min(m.Moves.Floats) < 1e-9 {
		return extremeDoubtBudget
	}
	return doubtBudget
}
