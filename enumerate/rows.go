package enumerate

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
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

// batchWords is how many words of next states wait to be looked up together,
// so that their cache misses overlap.
const batchWords = 512

// Listings are mostly lexicographic, so a move that led from x to y mostly leads
// from x+1 to y+1. Trying that first reads memory in order, where the hash table
// would miss the cache twice. The guesses are kept by a hash of the move.
const guessBits = 10

// An outcome waits for its next state to be looked up.
type outcome struct {
	chance fraction.Code
	guess  uint32
	home   int
}

// A rowMaker computes rows of the matrix on one goroutine.
type rowMaker struct {
	_ cpu.CacheLinePad
	*odometer
	chain  chain.Chain
	states *stateTable
	walker chain.Walker
	visit  func(chain.Move, fraction.Code)

	from    []uint64
	state   chain.State
	move    chain.Move
	keys    []uint64 // next states that wait to be looked up
	waiting []outcome
	guesses [1 << guessBits]int32
	found   []uint64 // target<<32 | probability
	dealt   [64]uint64
	stays   fraction.Tally
	redrawn fraction.Tally
	touched uint64 // keeps the compiler from dropping the reads that warm the cache
	strayed bool   // some step left the listing
	_       cpu.CacheLinePad
}

func newRowMaker(c chain.Chain, states *stateTable) *rowMaker {
	r := &rowMaker{odometer: newOdometer(), chain: c, states: states, walker: c.NewWalker(), move: make(chain.Move, 0, 16)}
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
	r.from = r.states.key(x)
	r.state = r.states.unpack(x, r.state)
	r.found = r.found[:0]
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

// record takes one outcome of a step, and finds its next state or queues that for [rowMaker.lookUp].
func (r *rowMaker) record(move chain.Move, p fraction.Code) {
	switch {
	case move == nil:
		r.redrawn.Add(p)
	case len(move) == 0:
		r.stays.Add(p)
	case r.states.cached():
		y := r.states.afterWord(r.from[0], move)
		r.strayed = r.strayed || y < 0
		r.found = append(r.found, uint64(y)<<32|uint64(p))
	default:
		start := len(r.keys)
		r.keys = append(r.keys, r.from[0])
		if len(r.from) > 1 { // for one word a call of memmove is dear
			r.keys = append(r.keys, r.from[1:]...)
		}
		if !r.states.add(r.keys[start:], move) {
			r.strayed = true
		}
		var hash uint32
		for _, change := range move {
			hash = (hash + uint32(change.Cell<<8+change.Value)) * 0x9e3779b1
		}
		guess := hash >> (32 - guessBits)
		if y := r.guesses[guess]; r.states.matches(int(y), r.keys[start:]) {
			r.guesses[guess] = y + 1
			r.keys = r.keys[:start]
			r.found = append(r.found, uint64(y)<<32|uint64(p))
			return
		}
		r.waiting = append(r.waiting, outcome{p, guess, r.states.home(r.keys[start:])})
		if len(r.keys) >= batchWords {
			r.lookUp()
		}
	}
}

// lookUp finds the next states of the outcomes that are waiting.
func (r *rowMaker) lookUp() {
	t := r.states
	for _, o := range r.waiting {
		r.touched += t.words[max(0, int(t.slots[o.home])-1)*t.width]
	}
	for i, o := range r.waiting {
		y, _ := t.probe(r.keys[i*t.width:(i+1)*t.width], o.home)
		r.strayed = r.strayed || y < 0
		r.guesses[o.guess] = int32(y + 1)
		r.found = append(r.found, uint64(y)<<32|uint64(o.chance))
	}
	r.keys, r.waiting = r.keys[:0], r.waiting[:0]
}

// sorted returns the outcomes from x in order of target.
//
// In a lexicographic listing, a move at an earlier site leads farther from x. So
// dealing the outcomes from the two ends inwards all but sorts them, and leaves an
// insertion sort few branches to mispredict.
func (r *rowMaker) sorted(x int) []uint64 {
	if len(r.found) > len(r.dealt) {
		slices.Sort(r.found)
		return r.found
	}
	dealt := r.dealt[:len(r.found)]
	front, back := 0, len(dealt)-1
	for _, found := range r.found {
		before := int((found>>32 - uint64(x)) >> 63)
		dealt[front], dealt[back] = found, found
		front, back = front+before, back+before-1
	}
	for i := 1; i < len(dealt); i++ {
		next, j := dealt[i], i
		for ; j > 0 && dealt[j-1] > next; j-- {
			dealt[j] = dealt[j-1]
		}
		dealt[j] = next
	}
	return dealt
}

// merge adds up the outcomes with the same target, and appends row x to b.
func (r *rowMaker) merge(b *block, x int, scale fraction.Code) {
	found := r.sorted(x)
	targets := b.targets
	moves := b.moves
	var last, scaled fraction.Code
	for i := 0; i < len(found); {
		y := int32(found[i] >> 32)
		sum := fraction.Code(found[i])
		for i++; i < len(found) && int32(found[i]>>32) == y; i++ {
			sum = r.pool.Add(sum, fraction.Code(found[i]))
		}
		if int(y) == x {
			r.stays.Add(sum)
			continue
		}
		if sum != last {
			last, scaled = sum, r.pool.Mul(scale, sum)
		}
		targets = append(targets, y)
		moves = append(moves, scaled)
	}
	b.targets, b.moves = targets, moves
	b.ends = append(b.ends, len(targets))
	b.holds = append(b.holds, r.pool.Mul(scale, r.stays.Take(r.pool)))
}
