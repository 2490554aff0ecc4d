package degree

import (
	"context"
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/margins"
	"github.com/oddwalk/oddwalk/internal/work"
)

// filtered is a quicker chain with the law of [Switch], for a sampler. It chooses two edges and one of
// their two other pairings, and knows which pairs of vertices are joined by one bit each.
//
// In a large sparse graph, pairs share bits by a hash function, so that the bits stay in cache. A switch
// is then made only if the two old edges have their bits to themselves, and the two new ones get bits
// that are free and distinct. So it never repeats an edge, and it is allowed just if its reverse is.
// Each step therefore keeps the uniform law exactly, whatever the hash function. Edges that share a bit
// cannot move, so a new function is drawn at fixed intervals, without regard to the state.
type filtered struct {
	*Chain
	edges  int
	bits   int  // a power of 2, if hashed
	hashed bool // pairs share bits
}

const (
	// filteredEdges is the size from which this chain is offered. Below it, [Switch] is as quick.
	filteredEdges = 512
	// bitsPerEdge is the least number of bits for each edge, so that few edges share one.
	// A small graph gets four times as many.
	bitsPerEdge = 24
	// unhashedBits is a number of bits that stays in cache, however few the edges are.
	unhashedBits = 1 << 20
	// cachedWords is the size of a filter that stays in cache without being warmed.
	cachedWords = 1 << 15
)

func newFiltered(c *Chain) *filtered {
	f := &filtered{Chain: c, edges: c.Entries(), bits: c.space.N * c.space.N}
	few := 1 << bits.Len(uint(max(bitsPerEdge*f.edges, min(4*bitsPerEdge*f.edges, unhashedBits-1))))
	if f.bits > max(few, unhashedBits) {
		f.bits, f.hashed = few, true
	}
	return f
}

// Connected implements [chain.Connector]. Any switch is allowed by some hash function.
func (f *filtered) Connected() (chain.Chain, string, error) { return f, "", nil }

// HasMemory implements [chain.Augmented].
func (f *filtered) HasMemory() bool { return f.hashed }

// List implements [chain.Chain]. No matrix on the graphs alone describes a run that hashes.
func (f *filtered) List(ctx context.Context, yield func(chain.State) bool) error {
	if f.hashed {
		return work.Exceeded(work.Listing, 0, "a chain that hashes its edges has no matrix")
	}
	return f.Chain.List(ctx, yield)
}

// Sites implements [chain.Chain].
func (f *filtered) Sites() (rows, cols int) {
	rows, cols = margins.NewPairs(f.edges).Grid()
	return rows, 2 * cols
}

// NewWalker implements [chain.Chain].
func (f *filtered) NewWalker() chain.Walker {
	w := &filterWalker{
		hash: injective(f.space.N), hashed: f.hashed, words: chain.Padded[uint64]((f.bits + 63) / 64),
		vertices: uint64(f.space.N), pairs: margins.NewPairs(f.edges), edges: chain.Padded[pair](f.edges),
		sorter: newSorter(f.space.N, f.edges),
	}
	if f.hashed { // this function serves until a run draws one
		w.hash = hash{factor: 0x9e3779b97f4a7c15, shift: uint(65 - bits.Len(uint(f.bits)))}
	}
	return w
}

// A pair holds an edge's lesser end in its high half, and its greater end in its low half.
// Its top bit marks an edge that shares its bit of the filter.
type pair uint64

const shared pair = 1 << 63

func pairOf(u, v uint64) pair { return pair(min(u, v)<<32 | max(u, v)) }

func (p pair) ends() (u, v uint64) { return p.turned(0) }

// turned returns the ends, in the other order if turn is 1.
func (p pair) turned(turn int) (u, v uint64) {
	both := bits.RotateLeft64(uint64(p&^shared), 32*turn)
	return both >> 32, uint64(uint32(both))
}

// A hash gives each pair a bit, by multiplying and shifting. With a random odd factor, two pairs
// seldom share one (Dietzfelbinger and others 1997).
type hash struct {
	factor uint64
	shift  uint
}

// injective returns the hash that gives the pair u < v of n vertices the bit v·n + u, for n² ≤ 2³².
func injective(n int) hash { return hash{factor: uint64(n)<<32 + 1, shift: 32} }

func (h hash) bit(p pair) uint64 { return uint64(p) * h.factor >> (h.shift & 63) }

type bitset []uint64

func (b bitset) at(bit uint64) uint64 { return b[bit/64] >> (bit % 64) & 1 }

// flip adds 0 or 1 to a bit, modulo 2.
func (b bitset) flip(bit, by uint64) { b[bit/64] ^= by << (bit % 64) }

type filterWalker struct {
	_ cpu.CacheLinePad
	hash
	hashed   bool
	words    bitset
	vertices uint64
	pairs    margins.Pairs
	edges    []pair
	sorter   *sorter
	lasts    int        // the steps until the next hash function
	collided []uint64   // the bits that edges share, while the filter is filled
	last     chain.Site // of the last step
	batch    [128]proposal
	touched  uint64 // keeps the compiler from dropping the reads that warm the cache
	_        cpu.CacheLinePad
}

func (w *filterWalker) Load(s chain.State) {
	for k, e := range s {
		w.edges[k] = pairOf(uint64(e.Cell)/w.vertices, uint64(e.Cell)%w.vertices)
	}
	w.lasts = 0
	w.fill()
}

func (w *filterWalker) State(buf chain.State) chain.State { return w.sorter.state(w.edges, buf) }

// fill sets the bits of the edges, and marks those that share one.
func (w *filterWalker) fill() {
	clear(w.words)
	w.collided = w.collided[:0]
	for _, e := range w.edges {
		bit := w.bit(e &^ shared)
		if w.words.at(bit) == 1 {
			w.collided = append(w.collided, bit)
		}
		w.words[bit/64] |= 1 << (bit % 64)
	}
	// The shared bits are cleared for a moment, which shows their edges.
	for _, bit := range w.collided {
		w.words[bit/64] &^= 1 << (bit % 64)
	}
	for k, e := range w.edges {
		w.edges[k] = e&^shared | pair(w.words.at(w.bit(e&^shared))^1)<<63
	}
	for _, bit := range w.collided {
		w.words[bit/64] |= 1 << (bit % 64)
	}
}

// Leap implements [chain.Leaper]. A hash function lasts for two steps an edge.
func (w *filterWalker) Leap(sites []chain.Site, dice *chain.Dice) (moves, redrawn int) {
	for w.hashed && len(sites) > w.lasts {
		moves += w.switchAll(sites[:w.lasts])
		sites = sites[w.lasts:]
		w.factor = dice.Bits() | 1
		w.lasts = 2 * len(w.edges)
		w.fill()
	}
	w.lasts -= len(sites)
	return moves + w.switchAll(sites), 0
}

// A proposal is to turn the edges ab and cd, which are at the places x and y, into ad and cb.
type proposal struct {
	x, y           int32
	turn           int // 1 if b is the first end of its edge
	old, next      [2]pair
	ab, cd, ad, cb uint64 // the bits
}

// complete fills in a proposal from its old edges.
func (h hash) complete(p *proposal) {
	a, b := p.old[0].turned(p.turn)
	c, d := p.old[1].ends()
	p.next[0], p.next[1] = pairOf(a, d), pairOf(c, b)
	p.ab = h.bit(p.old[0])
	p.cd = h.bit(p.old[1])
	p.ad = h.bit(p.next[0])
	p.cb = h.bit(p.next[1])
	// Where a new edge is a loop, it is given a bit that is taken. If the edges meet in
	// any other way, a new one is present.
	if a == d || c == b || p.ad == p.cb {
		p.ad = p.ab
	}
}

// allowed returns 1 if the switch may be made, and otherwise 0.
func (p *proposal) allowed(taken bitset) uint64 {
	return 1 ^ (uint64(p.old[0]|p.old[1])>>63 | taken.at(p.ad) | taken.at(p.cb))
}

// switchAll takes the steps of some sites, a batch at a time. It first works out each proposal from the edges
// as they stand, in passes whose reads do not wait for each other. Then it decides them in turn, with no
// branch on the outcome, and works out again the few whose edges have changed meanwhile.
func (w *filterWalker) switchAll(sites []chain.Site) (moves int) {
	h, words, edges := w.hash, w.words, w.edges
	for len(sites) > 0 {
		batch := w.batch[:min(len(sites), len(w.batch))]
		for k := range batch {
			p := &batch[k]
			x, y := w.pairs.At(sites[k].I, sites[k].J>>1)
			p.x = int32(x)
			p.y = int32(y)
			p.turn = sites[k].J & 1
			p.old[0], p.old[1] = edges[x], edges[y]
		}
		for k := range batch {
			h.complete(&batch[k])
		}
		if len(words) > cachedWords {
			var sum uint64
			for k := range batch {
				p := &batch[k]
				sum += words[p.ab/64] + words[p.cd/64] + words[p.ad/64] + words[p.cb/64]
			}
			w.touched = sum
		}
		for k := range batch {
			p := &batch[k]
			first, second := &edges[p.x], &edges[p.y]
			if *first != p.old[0] || *second != p.old[1] {
				p.old[0], p.old[1] = *first, *second
				h.complete(p)
			}
			allowed := p.allowed(words)
			words.flip(p.ad, allowed)
			words.flip(p.cb, allowed)
			words.flip(p.ab, allowed)
			words.flip(p.cd, allowed)
			*first ^= (*first ^ p.next[0]) & -pair(allowed)
			*second ^= (*second ^ p.next[1]) & -pair(allowed)
			moves += int(allowed)
		}
		sites = sites[len(batch):]
	}
	return moves
}

// Step is the rule under the present hash function. Only Leap draws a new one.
func (w *filterWalker) Step(at chain.Site, _ *chain.Dice, move chain.Move) chain.Move {
	w.last = at
	x, y := w.pairs.At(at.I, at.J>>1)
	p := proposal{turn: at.J & 1, old: [2]pair{w.edges[x], w.edges[y]}}
	w.complete(&p)
	if p.allowed(w.words) == 0 {
		return move
	}
	change := func(edge pair, by int) chain.Entry {
		u, v := edge.ends()
		return chain.Entry{Cell: int(u*w.vertices + v), Value: by}
	}
	return append(move, change(p.old[0], -1), change(p.old[1], -1), change(p.next[0], 1), change(p.next[1], 1))
}

func (w *filterWalker) Apply(move chain.Move) {
	if len(move) > 0 {
		w.switchAll([]chain.Site{w.last})
	}
}
