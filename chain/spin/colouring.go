package spin

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"

	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Colouring is the heat-bath chain on proper colourings (Matthews 2008, Definition 3.5).
type Colouring struct {
	model
	colours int
	order   []int32 // in which the vertices are coloured
	first   []int32 // one colouring
	weight  *big.Rat
}

// NewColouring returns the chain that gives a vertex a colour that no neighbour has.
// If there are too few colours the error says why. With Δ colours or fewer, the
// search for a first colouring may instead end at a limit.
func NewColouring(ctx context.Context, g graph.Undirected, colours int) (*Colouring, error) {
	if colours < 1 || colours > math.MaxInt32 {
		return nil, fmt.Errorf("the number of colours must be from 1 to %d, not %d", math.MaxInt32, colours)
	}
	own := graphs.From(g)
	c := &Colouring{
		model: model{own, space.NewLabelling(own, colours, nil)}, colours: colours, weight: big.NewRat(1, 1),
	}
	if err := c.findFirst(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// Colours returns the number of colours.
func (c *Colouring) Colours() int { return c.colours }

// Weight implements [chain.Weighted].
func (c *Colouring) Weight(chain.State) *big.Rat { return c.weight }

// uncoloured marks a vertex during a search.
const uncoloured = -1

// List implements [chain.Chain]. The order is lexicographic if every vertex has fewer
// earlier neighbours than there are colours, as it has with Δ+1 of them. Otherwise
// it is lexicographic for an order of the vertices that meets fewer dead ends: that
// in which the first colouring was found, the most constrained vertex first.
func (c *Colouring) List(ctx context.Context, yield func(chain.State) bool) error {
	search := chain.NewSearch(ctx, yield)
	colour := slices.Repeat([]int32{uncoloured}, c.graph.N)
	var s chain.State
	for depth := 0; depth >= 0; {
		if depth == len(c.order) {
			s = chain.FromValues(colour, s)
			if !search.Yield(s) {
				break
			}
			depth--
			continue
		}
		v := c.order[depth]
		next := colour[v] + 1
		hasNext := func(u int32) bool { return colour[u] == next }
		for int(next) < c.colours && slices.ContainsFunc(c.graph.Neighbours(int(v)), hasNext) {
			next++
			if next%8 == 0 && !search.Visit() {
				return search.Err()
			}
		}
		if int(next) < c.colours {
			colour[v], depth = next, depth+1
			continue
		}
		colour[v], depth = uncoloured, depth-1
		if !search.Visit() {
			break
		}
	}
	return search.Err()
}

// Start implements [chain.Starter]. Start k turns the colours of the first round by
// k, so that no vertex keeps its own. From the third on, each vertex is then redrawn.
func (c *Colouring) Start(_ context.Context, k int, rng *rand.Rand) (chain.State, error) {
	w := c.newWalker()
	for v, colour := range c.first {
		w.colour[v] = int32((int(colour) + k) % c.colours)
	}
	if k > 1 {
		dice := chain.NewDice(rng)
		move := make(chain.Move, 0, 1)
		for v := range c.first {
			w.Apply(w.Step(chain.Site{I: v}, dice, move))
		}
	}
	return w.State(nil), nil
}

// Check implements [chain.Starter].
func (c *Colouring) Check(s chain.State) error {
	colour := make([]int32, c.graph.N)
	chain.Fill(colour, s)
	for _, e := range c.graph.Edges {
		if colour[e.U] == colour[e.V] {
			return fmt.Errorf("the adjacent vertices %s and %s both have colour %d",
				c.graph.Labels.At(int(e.U)), c.graph.Labels.At(int(e.V)), colour[e.U])
		}
	}
	return nil
}

type colouringWalker struct {
	_       cpu.CacheLinePad
	graph   *graphs.Graph
	colours int
	colour  []int32
	taken   []int32 // room for the colours of one vertex's neighbours
	touched int32
	_       cpu.CacheLinePad
}

// NewWalker implements [chain.Chain].
func (c *Colouring) NewWalker() chain.Walker { return c.newWalker() }

func (c *Colouring) newWalker() *colouringWalker {
	return &colouringWalker{
		graph: c.graph, colours: c.colours,
		colour: chain.Padded[int32](c.graph.N), taken: chain.Padded[int32](c.graph.MaxDegree()),
	}
}

func (w *colouringWalker) Load(s chain.State) { chain.Fill(w.colour, s) }

// Step draws a rank among the free colours, which becomes the colour itself on
// being moved up past each taken one that is not above it.
func (w *colouringWalker) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	taken := w.takenAt(at.I)
	next := int32(dice.Pick(w.colours - len(taken)))
	for _, colour := range taken {
		next += 1 + (next-colour)>>31
	}
	if next == w.colour[at.I] {
		return move
	}
	return append(move, chain.Entry{Cell: at.I, Value: int(next - w.colour[at.I])})
}

// takenAt returns the colours of v's neighbours, ascending and each once, until the
// next call. When they fit in a word, that does the sorting.
func (w *colouringWalker) takenAt(v int) []int32 {
	taken := w.taken[:0]
	if w.colours > 64 {
		for _, u := range w.graph.Neighbours(v) {
			taken = append(taken, w.colour[u])
		}
		slices.Sort(taken)
		return slices.Compact(taken)
	}
	var set uint64
	for _, u := range w.graph.Neighbours(v) {
		set |= 1 << (w.colour[u] & 63)
	}
	for ; set != 0; set &= set - 1 {
		taken = append(taken, int32(bits.TrailingZeros64(set)))
	}
	return taken
}

func (w *colouringWalker) Apply(move chain.Move) {
	for _, change := range move {
		w.colour[change.Cell] += int32(change.Value)
	}
}

func (w *colouringWalker) State(buf chain.State) chain.State { return chain.FromValues(w.colour, buf) }

func (w *colouringWalker) Warm(sites []chain.Site) { w.touched = warm(w.graph, w.colour, sites) }
