package enumerate

import (
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/ints"
)

const (
	guessBits  = 11  // the guesses are kept by so many bits of a hash of the move
	guessReach = 4   // how many states a guess stands for
	batchSize  = 128 // the most moves that wait to be looked up
)

// A successor is a next state, or -1 if that is not listed, and its probability.
type successor struct {
	target int32
	chance fraction.Code
}

// A query is a next state that waits to be looked up.
type query struct {
	digest uint64
	guess  uint32 // its place in the guesses
	chance fraction.Code
}

// A finder finds the states that the moves from one state lead to.
//
// Listings are mostly lexicographic, so a move that led to y from an earlier state mostly leads to one just after
// y. Trying those first reads memory in order, where the hash table would miss the cache. The moves are looked up
// in batches, by loops with few branches, so that the misses that remain overlap.
type finder struct {
	states  *stateTable
	found   []successor
	strayed bool // some move left the listing

	from    []uint64
	waiting int
	queries [batchSize]query
	keys    []uint64               // of the queries, if a key has several words
	open    [batchSize]uint8       // the places of the queries that have no answer yet
	guesses *[1 << guessBits]int32 // nil if the states are so few that they stay in the cache
}

func newFinder(states *stateTable) finder {
	f := finder{states: states}
	if states.len() >= cachedStates {
		f.guesses = new([1 << guessBits]int32)
	}
	return f
}

// begin starts on the moves from state x.
func (f *finder) begin(x int) {
	f.from = f.states.key(x)
	f.found = f.found[:0]
}

// follow takes a move. Its successor is in found after the next [finder.lookUp].
func (f *finder) follow(move chain.Move, chance fraction.Code) {
	t := f.states
	var digest, change uint64
	if len(f.from) == 1 { // so the key can stay in a register
		digest = f.from[0]
		for _, e := range move {
			bit := uint(e.Cell) << (t.shift & 63) & 63
			if uint(e.Cell) >= uint(t.cells) || uint(int(digest>>bit&t.mask)+e.Value) > uint(t.top) {
				f.strayed = true
			}
			digest += uint64(e.Value) << bit
		}
		change = digest - f.from[0]
	} else {
		digest, change = f.appendKey(move)
	}
	f.queries[f.waiting] = query{digest, uint32(scramble(change) >> (64 - guessBits)), chance}
	f.waiting++
	if f.waiting == batchSize {
		f.lookUp()
	}
}

// appendKey appends the key that a move leads to. It returns its digest, and a hash of the move.
func (f *finder) appendKey(move chain.Move) (digest, change uint64) {
	start := len(f.keys)
	f.keys = append(f.keys, f.from...)
	key := f.keys[start:]
	if !f.states.add(key, move) {
		f.strayed = true
	}
	for i, word := range key {
		change = change*0x9e3779b97f4a7c15 + word - f.from[i]
	}
	return digestOf(key), change
}

// lookUp finds the next states that are waiting.
func (f *finder) lookUp() {
	start := len(f.found)
	f.found = slices.Grow(f.found, f.waiting)[:start+f.waiting]
	found := f.found[start:]
	open := f.tryGuesses(found)
	for distance := 0; len(open) > 0; distance++ {
		open = f.trySlots(found, open, distance)
	}
	if width := f.states.width; width > 1 { // so a digest may have misled
		for i := range found {
			key := f.keys[i*width:][:width]
			if y := found[i].target; y >= 0 && !f.states.matches(int(y), key) {
				found[i].target = int32(f.states.lookup(key, nil))
				f.strayed = f.strayed || found[i].target < 0
			}
		}
	}
	f.keys, f.waiting = f.keys[:0], 0
}

// tryGuesses gives every query a successor near its guess, and returns the places of those that are wrong.
// Without guesses it leaves them all open.
func (f *finder) tryGuesses(found []successor) (open []uint8) {
	digests := f.states.digests
	last := len(digests) - guessReach
	if f.guesses == nil {
		for i, q := range f.queries[:len(found)] {
			found[i].chance, f.open[i] = q.chance, uint8(i)
		}
		return f.open[:len(found)]
	}
	count := 0
	for i, q := range f.queries[:len(found)] {
		guess := &f.guesses[q.guess%(1<<guessBits)]
		y := min(int(*guess), last)
		near := (*[guessReach]uint64)(digests[y : y+guessReach])
		offset := ints.Indicator(near[1] == q.digest) |
			2*ints.Indicator(near[2] == q.digest) |
			3*ints.Indicator(near[3] == q.digest)
		*guess = int32(y + offset)
		found[i] = successor{int32(y + offset), q.chance}
		f.open[count%batchSize] = uint8(i)
		count += ints.Indicator(near[offset%guessReach] != q.digest)
	}
	return f.open[:count]
}

// trySlots gives each open query the state that the hash table has at some distance from its home, and returns
// the places of those that are still wrong.
func (f *finder) trySlots(found []successor, open []uint8, distance int) []uint8 {
	t := f.states
	for _, i := range open {
		found[i].target = t.slots[(t.home(f.queries[i].digest)+distance)&(len(t.slots)-1)] - 1
	}
	count := 0
	for _, i := range open {
		y := found[i].target
		if y < 0 {
			f.strayed = true
			continue
		}
		q := &f.queries[i]
		if f.guesses != nil {
			f.guesses[q.guess] = y
		}
		open[count] = i
		count += ints.Indicator(t.digests[y] != q.digest)
	}
	return open[:count]
}
