package hardcore

import (
	"context"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/cftp"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// fromThePast returns a sampler that couples from the past, or nil if the bounds are slow to meet.
func (m *independentSets) fromThePast(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	insert := chain.NewCoin(new(big.Rat).Quo(m.fugacity, new(big.Rat).Add(one(), m.fugacity)))
	return cftp.Source(ctx, "by coupling from the past", budget, func() cftp.Bounds {
		return &setBounds{graph: m.graph, insert: insert, known: chain.Padded[uint8](m.graph.N)}
	})
}

// What the bounds know of a vertex. Having neither bit, it is surely not held.
const (
	surelyHeld   = 1
	possiblyHeld = 2
)

// setBounds is the bounding chain for independent sets (Häggström and Nelander 1998).
//
// A sweep visits the vertices in order. Each is held with probability λ/(1+λ) if no neighbour is.
// So it may be held if no neighbour surely is, and is surely held if no neighbour may be. On a
// bipartite graph the bounds are attained, by the states that set out from the two full sides:
// there this is the monotone coupling, and loses nothing.
type setBounds struct {
	graph     *graphs.Graph
	insert    *chain.Coin
	known     []uint8 // by vertex
	undecided int
}

func (b *setBounds) Reset() {
	for v := range b.known {
		b.known[v] = possiblyHeld
	}
	b.undecided = len(b.known)
}

func (b *setBounds) Sweep(dice *chain.Dice) chain.Budget {
	// This gives a vertex that is to be inserted from the union of its neighbours' bits.
	inserted := [4]uint8{0: surelyHeld | possiblyHeld, possiblyHeld: possiblyHeld}
	known, undecided := b.known, 0
	for v := range known {
		// The neighbours are read whatever the coin says, which is quicker than a branch on it.
		var around, keep uint8
		for _, u := range b.graph.Neighbours(v) {
			around |= known[u]
		}
		if dice.Flip(b.insert) {
			keep = surelyHeld | possiblyHeld
		}
		now := inserted[around&3] & keep
		known[v] = now
		undecided += int(now>>1 ^ now&1)
	}
	b.undecided = undecided
	return chain.Budget(20+6*len(known)+2*len(b.graph.Edges)) * time.Nanosecond
}

func (b *setBounds) Undecided() int { return b.undecided }

func (b *setBounds) State(_ *chain.Dice, buf chain.State) chain.State {
	buf = buf[:0]
	for v, known := range b.known {
		if known != 0 {
			buf = append(buf, chain.Entry{Cell: v, Value: 1})
		}
	}
	return buf
}
