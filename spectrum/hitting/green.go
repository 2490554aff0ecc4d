package hitting

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/mmatrix"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// targetsAtOnce is the number of columns that are solved for together.
const targetsAtOnce = 64

// targetsFromOneFactorisation is the fast method for many targets. It stops the chain at one root r.
// If h are the times to r, and g(x) the expected visits from x to y before then, over π(y), then
//
//	E_x τ_y = h(x) − h(y) + g(y) − g(x).
//
// This subtracts, but little is lost: g(y) is the time from r to y and back, so no term is more than
// twice the greatest hitting time. The root is the likeliest state, which keeps the terms' means under
// π within a factor of the number of states of Kemeny's constant.
func (p *pairProblem) targetsFromOneFactorisation(ctx context.Context, budget chain.Budget) ([]targetSummary, error) {
	n, leaders := p.m.Len(), p.group.Leaders
	g := green{pairProblem: p, pi: make([]float64, n)}
	for x := range n {
		g.pi[x] = p.law.Float(x)
	}
	if float64(n)*float64(len(leaders))*summaryCost > float64(budget) || slices.Min(g.pi) < 1/mmatrix.MaxFloatTime {
		return nil, chain.ErrBudget
	}
	root := slices.Index(g.pi, slices.Max(g.pi))
	factors, err := system(p.m, allBut(n, root)).Factorise(ctx, budget)
	if err != nil {
		return nil, err
	}
	floats := factors.Floats()
	h := enumerate.CertifiedVector(factors.Solve(mmatrix.Right, ones(n)))
	g.h = h.Floats
	if slices.Max(g.h) > mmatrix.MaxFloatTime || floats.ColumnCost() > budget/chain.Budget(len(leaders)) {
		return nil, chain.ErrBudget
	}
	// That of a term, of π in it and in a mean, and of the sums.
	g.error = mmatrix.Compound(h.Error, p.law.Error, p.law.Error, mmatrix.Roundings(n+16))

	targets := make([]targetSummary, len(leaders))
	batches := slices.Collect(slices.Chunk(leaders, targetsAtOnce))
	err = work.Each(ctx, len(batches), func(_, task int) error {
		work.Report(ctx, "hitting times", task, len(batches))
		columns := kernel.NewDense(n, len(batches[task]), nil)
		for j, y := range batches[task] {
			if int(y) != root {
				columns.Set(int(y), j, 1/g.pi[y])
			}
		}
		if err := floats.Solve(work.WithThreads(ctx, 1), columns); err != nil {
			return err
		}
		for j, y := range batches[task] {
			// The times from the root may be far greater than those to it. This is the column's greatest entry.
			if commute := columns.At(int(y), j); !(commute <= mmatrix.MaxFloatTime) {
				return chain.ErrBudget
			}
		}
		g.summarise(batches[task], columns, targets[task*targetsAtOnce:])
		return nil
	})
	if err != nil {
		return nil, err
	}
	return targets, nil
}

// summaryCost is the least work for one pair of states.
const summaryCost = 10

// green has what the formula for E_x τ_y needs besides g.
type green struct {
	*pairProblem
	pi, h []float64
	error float64 // relative to the sum of the terms
}

// summarise sets the summary of each target, from its column g.
func (g *green) summarise(targets []int32, columns kernel.Dense, summaries []targetSummary) {
	// Of h(x) − g(x), for each target: the greatest value, and the mean under π.
	greatest, mean := make([]float64, len(targets)), make([]float64, len(targets))
	from := slices.Repeat([]int{-1}, len(targets))
	meanH := 0.0
	for x, h := range g.h {
		meanH += g.pi[x] * h
		counts := g.counts(x)
		for j, visits := range columns.Row(x) {
			mean[j] += g.pi[x] * (h - visits)
			if counts && (from[j] < 0 || h-visits > greatest[j]) {
				greatest[j], from[j] = h-visits, x
			}
		}
	}
	greatestH := slices.Max(g.h)
	for j, y := range targets {
		commute := columns.At(int(y), j) // no entry of g is greater
		enclose := func(part, h float64) quantity.Quantity {
			value := part + commute - g.h[y]
			margin := g.error * (h + g.h[y] + 2*commute)
			return quantity.Around(quantity.Certified, value, value-margin, value+margin)
		}
		summaries[j] = targetSummary{enclose(greatest[j], greatestH), from[j], enclose(mean[j], meanH)}
	}
}
