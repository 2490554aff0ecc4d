package permtest

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// listedRows bounds the permutations that are listed by default, times their rows. It admits all 10! of ten rows.
const listedRows = 40_000_000

// list scores every permutation, unless there are too many.
func (t *tester) list(ctx context.Context) error {
	most := cmp.Or(t.MaxStates, listedRows/len(t.data.observed))
	tooMany := work.Exceeded(work.States, float64(most), "there are more than %d permutations to list", most)
	if t.leastPermutations() > float64(most) {
		return tooMany
	}
	listed := 0
	score := t.Statistic.newScorer(t.data)
	scores := map[int]int{}
	var stopped error
	err := t.chain.List(ctx, func(s chain.State) bool {
		listed++
		if listed > most {
			stopped = tooMany
			return false
		}
		scores[score(s)]++
		if listed%(1+1<<16/len(t.data.observed)) == 0 {
			work.Report(ctx, "listing permutations", listed, 0)
			stopped = ctx.Err()
		}
		return stopped == nil
	})
	if err = cmp.Or(stopped, err); err == nil {
		t.scores = scores
	}
	return err
}

// leastPermutations is a lower bound, which spares most listings that would fail. It splits
// the observed columns into blocks, within each of which the holders may take any column.
func (t *tester) leastPermutations() float64 {
	n := len(t.data.observed)
	holder := make([]int, n)
	for row, col := range t.data.observed {
		holder[col] = row
	}
	least, first, reach := 1.0, 1, n
	for col := 1; col <= n; col++ {
		interval := t.data.intervals[holder[col-1]]
		if interval.Lo > first || col > reach {
			first, reach = col, n
		}
		least = least * float64(col-first+1)
		reach = min(reach, interval.Hi)
	}
	return least
}

// split returns a generator that is unrelated to the others of the test.
func (t *tester) split() *rand.Rand { return rand.New(rand.NewPCG(t.seeds.Uint64(), t.seeds.Uint64())) }

// draw scores independent permutations, in blocks that each have their own dice.
func (t *tester) draw(ctx context.Context, source *chain.Source) error {
	const blocks = 64
	dice := make([]*rand.Rand, blocks)
	scores := make([]int, t.Samples)
	for b := range dice {
		dice[b] = t.split()
	}
	err := work.Each(ctx, blocks, func(_, b int) error {
		work.Report(ctx, "drawing permutations", b, blocks)
		draw := source.NewDraw()
		score := t.Statistic.newScorer(t.data)
		own := chain.NewDice(dice[b])
		var s chain.State
		for i := b * t.Samples / blocks; i < (b+1)*t.Samples/blocks && ctx.Err() == nil; i++ {
			var err error
			if s, err = draw(ctx, own, s); err != nil {
				return err
			}
			scores[i] = score(s)
		}
		return ctx.Err()
	})
	for _, score := range scores {
		t.scores[score]++
	}
	return err
}
