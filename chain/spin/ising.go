package spin

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"sync/atomic"

	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// Ising is the heat-bath chain on two spins a vertex (Matthews 2008, §2.3.3).
//
// Let r be the smaller of B and 1/B. A vertex whose neighbours have a majority of
// k takes the less likely spin with probability r^k/(1+r^k). That fraction is huge
// at a hub, so for k > gated it is split into a coin for r^gated and, in the rare
// case that this is true, a coin for the rest. Each is made when first needed.
type Ising struct {
	model
	power    func(int) *big.Rat // of B
	repels   bool               // B < 1
	odds     *big.Rat           // r
	gate     *chain.Coin
	unlikely []atomic.Pointer[chain.Coin] // by k

	// The coins are made from r as a function of a parameter, which is constant unless there is a trace.
	trace *ratfunc.Trace
	ratio ratfunc.Func
}

const gated = 256

// NewIsing returns the chain whose states weigh B^(edges whose ends agree), for any
// positive interaction B.
func NewIsing(g graph.Undirected, interaction *big.Rat) (*Ising, error) {
	if interaction.Sign() <= 0 {
		return nil, fmt.Errorf("the interaction must be positive, not %s", interaction.RatString())
	}
	own := graphs.From(g)
	return model{own, space.NewLabelling(own, 2, []string{"+", "-"})}.ising(interaction), nil
}

func (m model) ising(interaction *big.Rat) *Ising {
	c := &Ising{model: m, power: chain.Powers(interaction)}
	c.setInteraction(nil, ratfunc.Const(interaction))
	return c
}

// Vary makes the coins functions of a parameter, given the interaction as one. It must be called
// before the chain is used, and the chain's own interaction must be the value at the trace.
func (c *Ising) Vary(t *ratfunc.Trace, interaction ratfunc.Func) error {
	if t.Sign(interaction) <= 0 {
		return errors.New("the interaction must be positive")
	}
	c.setInteraction(t, interaction)
	return nil
}

func (c *Ising) setInteraction(t *ratfunc.Trace, interaction ratfunc.Func) {
	c.trace, c.ratio = t, interaction
	c.repels = t.Compare(interaction, ratfunc.Int(1)) < 0
	if !c.repels {
		c.ratio = interaction.Inv()
	}
	c.odds = t.Fraction(c.ratio)
	c.unlikely = make([]atomic.Pointer[chain.Coin], c.graph.MaxDegree()+1)
	if c.graph.MaxDegree() > gated {
		c.gate = chain.VaryingCoin(t, c.ratio.Pow(gated))
	}
}

func (c *Ising) makeCoin(majority int32) *chain.Coin {
	p := c.ratio.Pow(int(majority))
	total := p.Add(ratfunc.Int(1))
	if majority > gated {
		p = c.ratio.Pow(int(majority - gated))
	}
	c.unlikely[majority].CompareAndSwap(nil, chain.VaryingCoin(c.trace, p.Quo(total)))
	return c.unlikely[majority].Load()
}

// List implements [chain.Chain], in lexicographic order with + before -.
func (c *Ising) List(_ context.Context, yield func(chain.State) bool) error {
	var s chain.State
	for yield(s) {
		v := c.graph.N - 1
		for ; len(s) > 0 && s[len(s)-1].Cell == v; v-- {
			s = s[:len(s)-1]
		}
		if v < 0 {
			break
		}
		s = append(s, chain.Entry{Cell: v, Value: 1})
	}
	return nil
}

// Weight implements [chain.Weighted].
func (c *Ising) Weight(s chain.State) *big.Rat { return c.power(c.agreeing(s)) }

// agreeing returns the number of edges whose ends agree.
func (c *Ising) agreeing(s chain.State) int {
	var small [1]uint64
	minus := append(small[:], make([]uint64, c.graph.N/64)...)
	agree := len(c.graph.Edges)
	for _, e := range s { // turn the spins over one by one
		for _, u := range c.graph.Neighbours(e.Cell) {
			agree += 2*int(minus[u>>6]>>(u&63)&1) - 1
		}
		minus[e.Cell>>6] |= 1 << (e.Cell & 63)
	}
	return agree
}

// Start implements [chain.Starter]. Of every four starts, the first two are all +
// and all -, or for B < 1 a state with many disagreements and its opposite: the two
// phases, if the graph is bipartite. The other two are random.
func (c *Ising) Start(_ context.Context, k int, rng *rand.Rand) (chain.State, error) {
	spins := make([]uint8, c.graph.N)
	switch {
	case k%4 > 1:
		for v := range spins {
			spins[v] = uint8(rng.IntN(2))
		}
	case c.repels:
		c.disagree(spins)
	}
	for v := range spins {
		spins[v] ^= uint8(k % 2)
	}
	return chain.FromValues(spins, nil), nil
}

// disagree gives the sides of a bipartite graph their own spins, and otherwise gives
// each vertex the spin that is rarer among its earlier neighbours.
func (c *Ising) disagree(spins []uint8) {
	side, bipartite := graphs.Bipartition(c.graph)
	for v := range spins {
		plus := 0
		for _, u := range c.graph.Neighbours(v) {
			if int(u) < v {
				plus += 1 - 2*int(spins[u])
			}
		}
		if bipartite && side[v] != 0 || !bipartite && plus > 0 {
			spins[v] = 1
		}
	}
}

// Check implements [chain.Starter]. Every labelling is a state.
func (*Ising) Check(chain.State) error { return nil }

type isingWalker struct {
	_ cpu.CacheLinePad
	*Ising
	// local holds each vertex's cell in its last bit, and above that its - neighbours
	// less its + ones. So only a step that moves reads the graph.
	local   []int32
	prefer  int32 // 1 if a vertex prefers the spin of the minority
	touched int32
	_       cpu.CacheLinePad
}

// NewWalker implements [chain.Chain].
func (c *Ising) NewWalker() chain.Walker {
	w := &isingWalker{Ising: c, local: chain.Padded[int32](c.graph.N)}
	if c.repels {
		w.prefer = 1
	}
	return w
}

func (w *isingWalker) Load(s chain.State) {
	for v := range w.local {
		w.local[v] = -2 * int32(w.graph.Degree(v))
	}
	w.Apply(chain.Move(s))
}

func (w *isingWalker) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	spin, field := w.local[at.I]&1, w.local[at.I]>>1
	majority := max(field, -field)
	next := -field>>31&1 ^ w.prefer
	if majority <= gated || dice.Flip(w.gate) {
		coin := w.unlikely[majority].Load()
		if coin == nil {
			coin = w.makeCoin(majority)
		}
		if dice.Flip(coin) {
			next ^= 1
		}
	}
	if next == spin {
		return move
	}
	return append(move, chain.Entry{Cell: at.I, Value: int(next - spin)})
}

func (w *isingWalker) Apply(move chain.Move) {
	local := w.local
	for _, change := range move {
		local[change.Cell] ^= 1
		for _, u := range w.graph.Neighbours(change.Cell) {
			local[u] += 4 * int32(change.Value)
		}
	}
}

func (w *isingWalker) State(buf chain.State) chain.State {
	buf = buf[:0]
	for v, local := range w.local {
		if local&1 != 0 {
			buf = append(buf, chain.Entry{Cell: v, Value: 1})
		}
	}
	return buf
}

func (w *isingWalker) Warm(sites []chain.Site) { w.touched = warm(w.graph, w.local, sites) }
