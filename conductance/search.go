package conductance

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A search is branch and bound that can be put down and taken up again.
//
// It goes in rounds. Each takes some open nodes and explores them side by side,
// against the same φ and each with its own budget; then it gathers what is left of
// them in order. So nothing depends on threads or timing.
type search struct {
	target    *target
	order     []int32
	group     [][]int32
	open      []node
	branchers []*brancher
	work      int64
}

// The sizes of a round grow with the work done, so that easy instances stay on one goroutine.
const (
	soloWork       = 1 << 19
	maxBatch       = 256
	minTaskWork    = 1 << 16
	maxTaskWork    = 1 << 20
	maxPendingPins = 1 << 20
)

func newSearch(z *integers, ratio *big.Rat) *search {
	s := &search{target: newTarget(z, ratio), order: make([]int32, z.Len())}
	for v := range s.order {
		s.order[v] = int32(v)
	}
	degree := s.target.degree
	arcs := func(v int32) int { return z.Offsets[v+1] - z.Offsets[v] }
	slices.SortFunc(s.order, func(u, v int32) int {
		return cmp.Or(z.mass[v].Cmp(z.mass[u]), cmp.Compare(degree[v], degree[u]), cmp.Compare(arcs(v), arcs(u)), cmp.Compare(u, v))
	})
	// A set and its complement are the same cut, so one vertex may be put inside.
	s.open = []node{{pins: []pin{{s.order[0], flow.Inside, firstBranch}}, slope: -1}}
	return s
}

// aim sets the ratio to beat, which must not rise.
func (s *search) aim(ratio *big.Rat) { s.target = newTarget(s.target.integers, ratio) }

// round returns the sets that it found to beat φ, and the work that it did.
func (s *search) round(ctx context.Context, budget int64) (better [][]flow.Side, done int64) {
	count := int64(1)
	if s.work >= soloWork {
		count = min(max(budget/minTaskWork, 1), maxBatch)
	}
	batch := s.take(int(count))
	each := min(max(s.work/maxBatch/16, minTaskWork), maxTaskWork, budget/int64(len(batch)))
	for len(s.branchers) < min(work.Threads(ctx), len(batch)) {
		s.branchers = append(s.branchers, &brancher{network: flow.NewNetwork(s.target.Graph), order: s.order})
	}
	outcomes := make([]outcome, len(batch))
	for i := range batch {
		outcomes[i].open = batch[i : i+1]
	}
	_ = work.Each(ctx, len(batch), func(worker, i int) error { // nodes that are not reached stay open
		b := s.branchers[worker]
		b.ctx = ctx
		b.target = s.target
		b.group = s.group
		b.budget = each
		outcomes[i] = b.explore(batch[i])
		return nil
	})
	for _, o := range outcomes {
		s.open = append(s.open, o.open...)
		done += o.work
		if o.better != nil {
			better = append(better, o.better)
		}
	}
	s.work += done
	return better, done
}

// take removes up to count open nodes. It takes those with the lowest floors, to
// raise the lower bound, until memory runs short; and then the deepest, to close them.
func (s *search) take(count int) []node {
	pins := 0
	for _, n := range s.open {
		pins += len(n.pins)
	}
	slices.SortStableFunc(s.open, func(a, b node) int {
		if pins > maxPendingPins {
			return cmp.Compare(len(a.pins), len(b.pins))
		}
		return cmp.Or(cmp.Compare(b.floor, a.floor), cmp.Compare(len(b.pins), len(a.pins)))
	})
	rest := max(0, len(s.open)-count)
	batch := slices.Clone(s.open[rest:])
	s.open = s.open[:rest]
	return batch
}

// floor returns a number between 0 and 1 such that Φ ≥ floor·φ. Floors that were
// found against an earlier, greater φ still hold.
func (s *search) floor() *big.Rat {
	floor := 1.0
	for _, n := range s.open {
		floor = min(floor, n.floor)
	}
	return new(big.Rat).SetFloat64(floor)
}
