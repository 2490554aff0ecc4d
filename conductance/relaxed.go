package conductance

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/signs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxRelaxedStates bounds the chains for the semidefinite bound, whose proofs take cubic time.
const maxRelaxedStates = 3000

// relaxedBatch is the number of regions that a round works on. It does not depend on the threads, and so
// neither does the result.
const relaxedBatch = 2

// maxRelaxedBytes bounds the memory of the open regions, but for those that one round adds.
const maxRelaxedBytes = 1 << 28

// relaxedRoundCost returns the rough work of a round on a graph of n vertices.
func relaxedRoundCost(n int) work.Budget {
	return work.Budget(n)*100*time.Microsecond + work.Budget(n*n*n/16)*time.Nanosecond
}

// A relaxedSearch is branch and bound in which the bounds are semidefinite. It branches on the mass of the set
// first, since the bound is loose on a wide range of masses, and on single states last.
type relaxedSearch struct {
	open     []*region
	maxBytes int
}

func newRelaxedSearch(g *graph, z *integers) *relaxedSearch {
	root := &region{
		graph:      g,
		lightest:   slices.MinFunc(z.mass, (*big.Int).Cmp),
		heaviest:   z.half,
		value:      -1,
		pins:       make([]flow.Side, z.Len()),
		relaxation: signs.NewRelaxation(z.Len() + 1),
	}
	return &relaxedSearch{open: []*region{root}, maxBytes: maxRelaxedBytes}
}

// bytes returns about how much memory the open regions hold.
func (s *relaxedSearch) bytes() (total int) {
	for _, r := range s.open {
		total += len(r.pins) + r.relaxation.Bytes()
	}
	return total
}

// take removes the regions for a round. It takes those with the lowest floors, to raise the lower bound, until
// half its memory is used; and then the newest, to close them. With all of it used it takes none, so the search
// ends with the floor that it has.
func (s *relaxedSearch) take() []*region {
	bytes := s.bytes()
	if bytes > s.maxBytes {
		return nil
	}
	if bytes <= s.maxBytes/2 {
		slices.SortStableFunc(s.open, func(a, b *region) int { return cmp.Compare(b.floor, a.floor) })
	}
	rest := max(0, len(s.open)-relaxedBatch)
	batch := slices.Clone(s.open[rest:])
	s.open = slices.Delete(s.open, rest, len(s.open))
	return batch
}

// round takes a step on some regions. It returns sets that may beat φ, and the work that it did.
func (s *relaxedSearch) round(
	ctx context.Context, t *target, group [][]int32,
) (candidates [][]flow.Side, done work.Budget) {
	batch := s.take()
	outcomes := make([]regionOutcome, len(batch))
	for i := range batch {
		outcomes[i].open = batch[i : i+1]
	}
	_ = work.Each(ctx, len(batch), func(_, i int) error { // regions that are not reached stay open
		outcomes[i] = batch[i].step(ctx, t, group)
		return nil
	})
	for _, o := range outcomes {
		s.open = append(s.open, o.open...)
		candidates = append(candidates, o.candidates...)
		done += o.work
	}
	return candidates, done
}

// floor returns a number between 0 and 1 such that Φ ≥ floor·φ. Floors that were found against an earlier,
// greater φ still hold.
func (s *relaxedSearch) floor() *big.Rat {
	floor := 1.0
	for _, r := range s.open {
		floor = min(floor, r.floor)
	}
	return new(big.Rat).SetFloat64(floor)
}
