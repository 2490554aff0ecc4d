package enumerate

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
)

// Diameter returns the most steps that a state needs to reach one that it can
// reach. It searches breadth first from one state of each orbit, 64 at a time, as
// the bits of a word.
func (m *Matrix) Diameter(ctx context.Context) (int, error) {
	starts := slices.Collect(slices.Chunk(m.Symmetries(ctx).Leaders, 64))
	farthest := make([]int, len(starts))
	err := work.Each(ctx, len(starts), func(_, task int) error {
		work.Report(ctx, "diameter", task, len(starts))
		seen := make([]uint64, m.Len())
		fresh := make([]uint64, m.Len())
		next := make([]uint64, m.Len())
		frontier := slices.Clone(starts[task])
		for i, x := range frontier {
			seen[x], fresh[x] = 1<<i, 1<<i
		}
		for reached := []int32(nil); ctx.Err() == nil; farthest[task]++ {
			for _, x := range frontier {
				_, targets := m.Row(int(x))
				for _, y := range targets {
					if arrivals := fresh[x] &^ seen[y]; arrivals != 0 {
						if next[y] == 0 {
							reached = append(reached, y)
						}
						seen[y], next[y] = seen[y]|arrivals, next[y]|arrivals
					}
				}
				fresh[x] = 0
			}
			if len(reached) == 0 {
				break
			}
			frontier, reached, fresh, next = reached, frontier[:0], next, fresh
		}
		return ctx.Err()
	})
	return slices.Max(farthest), err
}
