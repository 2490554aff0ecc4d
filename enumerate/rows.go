package enumerate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/kernel"
)

// A block is a run of rows, with its probabilities coded in the pool of the
// worker that made it.
type block struct {
	pool    *fraction.Pool
	ends    []int
	targets []int32
	moves   []fraction.Code
	holds   []fraction.Code
	_       cpu.CacheLinePad
}

// A rowMaker computes rows of the matrix on one goroutine.
type rowMaker struct {
	_ cpu.CacheLinePad
	*odometer
	finder
	chain  chain.Chain
	walker chain.Walker
	visit  visitor
	level  kernel.Level

	state   chain.State
	move    chain.Move
	stays   fraction.Tally
	redrawn fraction.Tally

	// Room for [rowMaker.sorted].
	sortKeys, ranks [kernel.MaxRanked]int32
	inOrder         [kernel.MaxRanked]successor

	// Some products of a row's scale and a probability, by the low bits of the latter's code.
	scaled [16]struct{ scale, chance, product fraction.Code }
	_      cpu.CacheLinePad
}

func newRowMaker(c chain.Chain, states *stateTable) *rowMaker {
	r := &rowMaker{
		odometer: newOdometer(), finder: newFinder(states),
		chain: c, walker: c.NewWalker(), level: kernel.Best(), move: make(chain.Move, 0, 16),
	}
	r.visit = r.record
	return r
}

// fill computes the rows lo..hi-1 into b.
func (r *rowMaker) fill(ctx context.Context, b *block, lo, hi int) error {
	*b = block{pool: r.pool, ends: b.ends[:0], targets: b.targets[:0], moves: b.moves[:0], holds: b.holds[:0]}
	for x := lo; x < hi; x++ {
		if err := r.row(ctx, b, x); err != nil {
			return err
		}
	}
	return nil
}

// row replays the rule from x, and appends the row to b. Redrawn steps are conditioned away.
func (r *rowMaker) row(ctx context.Context, b *block, x int) error {
	r.begin(x)
	r.state = r.states.unpack(x, r.state)
	r.walker.Load(r.state)
	rows, cols := r.chain.Sites()
	idle, err := r.replayAll(ctx, r.walker, rows, cols, &r.move, r.visit)
	if err != nil {
		return err
	}
	r.stays.AddMany(fraction.One, idle)
	r.lookUp()
	if fallible, ok := r.walker.(chain.Fallible); ok && fallible.Err() != nil {
		return fallible.Err()
	}
	if r.strayed {
		return fmt.Errorf("a step from %s leaves the listed states", chain.Spell(r.chain.Space(), r.state))
	}
	kept := r.pool.Sub(r.pool.Ratio(rows*cols, 1), r.redrawn.Take(r.pool))
	if kept == fraction.Zero {
		if rows*cols > 0 {
			return fmt.Errorf("every step from %s is drawn again", chain.Spell(r.chain.Space(), r.state))
		}
		kept = fraction.One
		r.stays.Add(kept)
	}
	r.merge(b, x, r.pool.Quo(fraction.One, kept))
	return nil
}

// record takes one outcome of a step.
func (r *rowMaker) record(move chain.Move, p fraction.Code) {
	switch {
	case len(move) > 0:
		r.follow(move, p)
	case move == nil:
		r.redrawn.Add(p)
	default:
		r.stays.Add(p)
	}
}

// sorted returns the row's successors in order of target.
func (r *rowMaker) sorted() []successor {
	if len(r.found) > kernel.MaxRanked || len(r.states.digests) > math.MaxInt32/kernel.MaxRanked {
		slices.SortFunc(r.found, func(a, b successor) int { return int(a.target - b.target) })
		return r.found
	}
	for i, a := range r.found {
		r.sortKeys[i] = a.target*kernel.MaxRanked + int32(i) // so that no two are equal
	}
	r.level.Ranks(&r.ranks, &r.sortKeys, len(r.found))
	for i, a := range r.found {
		r.inOrder[r.ranks[i]] = a
	}
	return r.inOrder[:len(r.found)]
}

// merge adds up the successors with the same target, and appends row x to b.
func (r *rowMaker) merge(b *block, x int, scale fraction.Code) {
	found := r.sorted()
	targets := b.targets
	moves := b.moves
	for i := 0; i < len(found); {
		y, sum := found[i].target, found[i].chance
		for i++; i < len(found) && found[i].target == y; i++ {
			sum = r.pool.Add(sum, found[i].chance)
		}
		if int(y) == x {
			r.stays.Add(sum)
			continue
		}
		known := &r.scaled[int(sum)%len(r.scaled)]
		if known.chance != sum || known.scale != scale {
			known.scale, known.chance, known.product = scale, sum, r.pool.Mul(scale, sum)
		}
		targets = append(targets, y)
		moves = append(moves, known.product)
	}
	b.targets, b.moves = targets, moves
	b.ends = append(b.ends, len(targets))
	b.holds = append(b.holds, r.pool.Mul(scale, r.stays.Take(r.pool)))
}
