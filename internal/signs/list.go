package signs

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// Below visits every vector of signs that meets the constraint and has F(s) ≤ limit, and perhaps some others.
// It reports whether it got through them all, before visit returned false or the budget ran out, and the
// work that it did. The signs are valid only during the visit.
//
// The method is Fincke and Pohst's. Such a vector has |Rs|² + Σ λ·slack(s) ≤ limit − Bound. R is triangular,
// so if the signs are chosen from the last to the first, each choice settles one more term of that sum. When
// the bound is near the limit, few choices are left open.
func (c *Certificate) Below(
	ctx context.Context, limit float64, budget work.Budget, visit func(signs []float64) bool,
) (complete bool, spent work.Budget) {
	n := len(c.order)
	// The order was of no account for the bound, but here it is, so the matrix is factorised again.
	ordered := c.certify(ctx, c.shift, c.pivotOrder())
	spent = 8 * choleskyCost(n)
	if ordered == nil {
		return false, spent
	}
	s := &listing{Certificate: ordered, ctx: ctx, left: budget, visit: visit}
	s.signs = make([]float64, n)
	s.byIndex = make([]float64, n)
	s.settled = make([][]triangle, n)
	place := make([]int, n)
	for k, i := range s.order {
		place[i] = k
	}
	for _, t := range c.triangles {
		first := min(place[t.index[0]], place[t.index[1]], place[t.index[2]])
		s.settled[first] = append(s.settled[first], t)
	}
	room := limit - ordered.Bound
	complete = s.choose(n-1, room+epsilon*float64(n+1)*math.Abs(room))
	return complete, spent + budget - s.left
}

// A listing is the state of [Certificate.Below].
type listing struct {
	*Certificate
	ctx   context.Context
	left  work.Budget
	visit func(signs []float64) bool

	signs   []float64    // in the order of R
	byIndex []float64    // the same, in the program's order
	settled [][]triangle // by place in the order: those whose last sign to be chosen is there
}

// choose tries both signs at place k, given those after it, and reports whether the listing goes on.
func (s *listing) choose(k int, room float64) bool {
	if k < 0 {
		signs := slices.Clone(s.byIndex)
		floats.Scale(signs[0], signs)
		s.left -= work.Budget(32*len(signs)) * time.Nanosecond
		return s.visit(signs)
	}
	row := s.factor.Row(k)[k:]
	s.left -= work.Budget(20+len(row)/4+4*len(s.settled[k])) * time.Nanosecond
	if s.left < 0 || k%64 == 0 && s.ctx.Err() != nil {
		return false
	}
	rest := floats.Dot(row[1:], s.signs[k+1:])
	likelier := math.Copysign(1, -rest)
	for _, sign := range [2]float64{likelier, -likelier} {
		entry := rest + sign*row[0]
		cost := entry * entry
		if cost > room {
			break
		}
		s.signs[k] = sign
		s.byIndex[s.order[k]] = sign
		for _, t := range s.settled[k] {
			sum := 0.0
			for corner, i := range t.index {
				sum += float64(t.sign[corner]) * s.byIndex[i]
			}
			cost += t.multiplier * (sum*sum - 1) / 2
		}
		if cost <= room && !s.choose(k-1, room-cost) {
			return false
		}
		if k == len(s.signs)-1 {
			break // s and −s are alike
		}
	}
	return true
}

// pivotOrder returns the order in which each pivot of the factorisation is the least that is left. That keeps
// large pivots for the last signs, which are chosen first, so that wrong choices show early.
func (c *Certificate) pivotOrder() []int {
	n := len(c.order)
	rest := make([]float64, n) // the diagonal of the Schur complement
	for i := range rest {
		rest[i] = c.matrix.At(i, i) + c.shift*c.degree[i]
	}
	columns := kernel.NewDense(n, n, nil) // of R, each as a row
	left := slices.Clone(c.order)
	var order []int
	for k := range n {
		best := 0
		for place, i := range left {
			if rest[i] < rest[left[best]] {
				best = place
			}
		}
		pivot := left[best]
		left = slices.Delete(left, best, best+1)
		order = append(order, pivot)
		root := math.Sqrt(max(rest[pivot], 1e-300))
		for _, i := range left {
			entry := (c.matrix.At(pivot, i) - floats.Dot(columns.Row(pivot)[:k], columns.Row(i)[:k])) / root
			columns.Set(i, k, entry)
			rest[i] -= entry * entry
		}
	}
	return order
}
