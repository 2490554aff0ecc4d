package hardcore

import (
	"context"
	"encoding/binary"
	"math/big"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// Block is a chain that chooses a block and redraws the sites of its interior from
// the stationary law, given all the others. There is one block for each vertex, and
// a step's [chain.Site] is its number.
//
// The redrawing is exact, and lists only small blocks. Blocks of one shape share a diagram of
// their configurations, in which a site is banned if a held site outside the block conflicts with it.
type Block struct {
	model
	fugacity   *big.Rat
	places     []place // by block
	patterns   []pattern
	rim        func(block int) []int
	symmetries func(context.Context) []chain.Symmetry
	newHeld    func() held

	trace   *ratfunc.Trace // nil unless the fugacity varies
	varying ratfunc.Func
}

// A place is a pattern, moved along the numbers of the sites.
type place struct{ pattern, base int32 }

// A pattern gives the sites of a diagram as offsets. On a lattice there are few.
type pattern struct {
	diagram *frontier.Diagram
	offsets []int32
}

// held is a walker's state, with the index that its model needs.
type held interface {
	Load(s chain.State)
	Apply(move chain.Move)
	State(buf chain.State) chain.State
	blocker(site int) int
}

// maxBlockNodes bounds the diagram of one block, which a step may have to sum over.
const maxBlockNodes = 1 << 22

// patternIndex finds the patterns that a chain already has.
type patternIndex struct {
	known map[*frontier.Diagram]map[string]int32
	key   []byte
	sites int // in all the patterns
}

// add appends the block with these sites, in the order of the diagram's.
func (x *patternIndex) add(c *Block, d *frontier.Diagram, sites []int32) {
	var base int32
	if len(sites) > 0 {
		base = sites[0]
	}
	x.key = x.key[:0]
	for i := range sites {
		sites[i] -= base
		x.key = binary.AppendVarint(x.key, int64(sites[i]))
	}
	i, ok := x.known[d][string(x.key)]
	if !ok {
		i = int32(len(c.patterns))
		c.patterns = append(c.patterns, pattern{d, slices.Clone(sites)})
		x.sites += len(sites)
		// A graph with this many patterns is no lattice, and would not use them again.
		if len(c.patterns) < 1<<16 {
			if x.known[d] == nil {
				x.known[d] = map[string]int32{}
			}
			x.known[d][string(x.key)] = i
		}
	}
	c.places = append(c.places, place{i, base})
}

func newPatternIndex() *patternIndex {
	return &patternIndex{known: map[*frontier.Diagram]map[string]int32{}}
}

// Interior returns the sites that a block redraws, ascending: the edges with both
// ends in a square, or a ball less its rim.
func (c *Block) Interior(block int) []int {
	at := c.places[block]
	var sites []int
	for _, offset := range c.patterns[at.pattern].offsets {
		sites = append(sites, int(at.base+offset))
	}
	slices.Sort(sites)
	return sites
}

// Rim returns the sites that bound a block, ascending: the edges with one end in a
// square, or the vertices of a ball that have a neighbour outside it.
func (c *Block) Rim(block int) []int { return slices.Sorted(slices.Values(c.rim(block))) }

// Vary is as [Local.Vary].
func (c *Block) Vary(t *ratfunc.Trace, fugacity ratfunc.Func) error {
	if t.Sign(fugacity) <= 0 {
		return checkFugacity(t.Fraction(fugacity))
	}
	c.trace, c.varying = t, fugacity
	return nil
}

func (c *Block) newDrawer() *frontier.Drawer {
	if c.trace != nil {
		return frontier.NewVaryingDrawer(c.trace, c.varying)
	}
	return frontier.NewDrawer(c.fugacity)
}

// Sites implements [chain.Chain].
func (c *Block) Sites() (rows, cols int) { return len(c.places), 1 }

// Symmetries implements [chain.Symmetric], with the automorphisms that keep the blocks.
func (c *Block) Symmetries(ctx context.Context) []chain.Symmetry { return c.symmetries(ctx) }

type blockWalker struct {
	_ cpu.CacheLinePad
	held
	places   []place
	patterns []pattern
	drawer   *frontier.Drawer

	// What is known of the block of the last step, which the enumerator replays.
	block   int     // -1 if the state has changed since
	old     []int32 // its held sites, by their places in the pattern
	drawn   []int32
	banned  []bool
	lifted  chain.Move
	touched int32 // keeps the compiler from dropping the reads of Warm
	_       cpu.CacheLinePad
}

// NewWalker implements [chain.Chain].
func (c *Block) NewWalker() chain.Walker {
	most := 0
	for _, p := range c.patterns {
		most = max(most, len(p.offsets))
	}
	return &blockWalker{
		held: c.newHeld(), places: c.places, patterns: c.patterns, drawer: c.newDrawer(), block: -1,
		old: chain.Padded[int32](most), drawn: chain.Padded[int32](most),
		banned: chain.Padded[bool](most), lifted: chain.Padded[chain.Entry](most),
	}
}

func (w *blockWalker) Load(s chain.State) {
	w.block = -1
	w.held.Load(s)
}

func (w *blockWalker) Apply(move chain.Move) {
	w.block = -1
	w.held.Apply(move)
}

func (w *blockWalker) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	base := w.places[at.I].base
	p := &w.patterns[w.places[at.I].pattern]
	if w.block != at.I {
		w.block = at.I
		w.findBanned(base, p)
	}
	w.drawn = w.drawer.Draw(dice, w.drawn[:0])
	// change adds the sites that are in from and not in less, both of which ascend.
	change := func(from, less []int32, by int) {
		for _, i := range from {
			for len(less) > 0 && less[0] < i {
				less = less[1:]
			}
			if len(less) == 0 || less[0] != i {
				move = append(move, chain.Entry{Cell: int(base + p.offsets[i]), Value: by})
			}
		}
	}
	change(w.old, w.drawn, -1)
	change(w.drawn, w.old, 1)
	return move
}

// findBanned removes a block's held sites for a moment, to see which of its sites conflict with those outside.
func (w *blockWalker) findBanned(base int32, p *pattern) {
	old := w.old[:0]
	lifted := w.lifted[:0]
	banned := w.banned[:len(p.offsets)]
	for i, offset := range p.offsets {
		if site := int(base + offset); w.blocker(site) == site {
			old = append(old, int32(i))
			lifted = append(lifted, chain.Entry{Cell: site, Value: -1})
		}
	}
	w.held.Apply(lifted)
	for i, offset := range p.offsets {
		banned[i] = w.blocker(int(base+offset)) != unblocked
	}
	for i := range lifted {
		lifted[i].Value = 1
	}
	w.held.Apply(lifted)
	w.old = old
	w.drawer.Choose(p.diagram, banned)
}

// Warm fetches a few sites of each block. A large one spends its time elsewhere.
func (w *blockWalker) Warm(sites []chain.Site) {
	const few = 8
	if len(w.places) < cached {
		return
	}
	for _, at := range sites {
		w.touched += w.places[at.I].base
	}
	for _, at := range sites {
		place := w.places[at.I]
		offsets := w.patterns[place.pattern].offsets
		for i := 0; i < len(offsets); i += 1 + len(offsets)/few {
			w.touched += int32(w.blocker(int(place.base + offsets[i])))
		}
	}
}
