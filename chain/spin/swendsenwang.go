package spin

import (
	"context"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/ladder"
)

// Telescope implements [chain.Telescoper] for a ferromagnet, through its random-cluster form.
//
// Let wₖ be the weight of the sets of k open edges, so w₀ = 2ⁿ. Each set of k+1 arises in k+1 ways
// by opening one more edge, which multiplies the weight by B−1, and halves it if two clusters
// merge. So wₖ₊₁/wₖ is the mean of (B−1)·(closed edges − merging ones/2)/(k+1) over the sets of k.
func (c *Ising) Telescope(context.Context) (*chain.Telescope, error) {
	f := c.ferromagnet()
	if f == nil {
		return nil, nil
	}
	one := big.NewRat(1, 1)
	edges := float64(len(c.graph.Edges))
	top := new(big.Rat).Sub(f.interaction, one)
	t := &chain.Telescope{How: "from each number of open edges to the next, in the random-cluster form", Sum: true}
	if top.Sign() == 0 || edges == 0 {
		return t, nil
	}
	t.LogFirst = float64(c.graph.N) * math.Ln2
	t.LogScale = ladder.Log(top)
	if c.repels {
		t.LogFirst += edges * ladder.Log(c.odds)
	}
	rungs, err := ladder.Rungs(top, func(odds float64) float64 { return edges * min(odds, 1/odds, 0.5) })
	if err != nil {
		return nil, err
	}
	for _, odds := range rungs {
		interaction := new(big.Rat).Add(odds, one)
		spins := c.ising(interaction)
		bond := chain.NewCoin(new(big.Rat).Quo(odds, interaction))
		t.Stages = append(t.Stages, chain.Stage{Chain: &swendsenWang{spins, spins, spins, bond}, Read: readBonds})
	}
	return t, nil
}

// readBonds reads the open edges of a walker's last step, which have the random-cluster law.
func readBonds(walker chain.Walker) (open int, ratio float64) {
	w := walker.(*clusterWalker)
	merging := 0
	for _, edge := range w.graph.Edges {
		if w.clusters.find(edge.U) != w.clusters.find(edge.V) {
			merging++
		}
	}
	closed := len(w.graph.Edges) - w.open
	return w.open, (float64(closed) - float64(merging)/2) / float64(w.open+1)
}

// swendsenWang is the chain of Swendsen and Wang (1987) on the states of a ferromagnet. A step opens
// each edge whose ends agree with probability 1−1/B, and gives each cluster a new spin.
type swendsenWang struct {
	chain.Starter
	chain.Balanced
	spins *Ising
	bond  *chain.Coin
}

func (c *swendsenWang) Space() chain.Space { return c.spins.space }

func (c *swendsenWang) List(ctx context.Context, yield func(chain.State) bool) error {
	return c.spins.List(ctx, yield)
}

func (*swendsenWang) Sites() (rows, cols int) { return 1, 1 }

func (c *swendsenWang) Connected() (chain.Chain, string, error) { return c, "", nil }

func (*swendsenWang) Mixing() chain.Mixing {
	return chain.Mixing{Theorem: "Guo and Jerrum 2018, for the Swendsen–Wang chain of a ferromagnet at any temperature"}
}

func (c *swendsenWang) Hints() chain.Hints {
	g := c.spins.graph
	return chain.Hints{StepCost: g.N + 3*len(g.Edges)/2, Entries: g.N, Observables: c.spins.observables}
}

type clusterWalker struct {
	*model
	bond       *chain.Coin
	spin, next []uint8
	clusters   partition // of the last step
	open       int       // its open edges
}

func (c *swendsenWang) NewWalker() chain.Walker {
	n := c.spins.graph.N
	return &clusterWalker{
		model: &c.spins.model, bond: c.bond, spin: chain.Padded[uint8](n), next: chain.Padded[uint8](n),
		clusters: partition{link: chain.Padded[int32](n)},
	}
}

func (w *clusterWalker) Load(s chain.State) { chain.Fill(w.spin, s) }

func (w *clusterWalker) Step(_ chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	w.clusters.reset()
	w.open = 0
	for _, edge := range w.graph.Edges {
		if w.spin[edge.U] == w.spin[edge.V] && dice.Flip(w.bond) {
			w.clusters.join(edge.U, edge.V)
			w.open++
		}
	}
	w.clusters.spin(dice, w.next)
	for v, next := range w.next {
		if next != w.spin[v] {
			move = append(move, chain.Entry{Cell: v, Value: int(next) - int(w.spin[v])})
		}
	}
	return move
}

func (w *clusterWalker) Apply(move chain.Move) {
	for _, change := range move {
		w.spin[change.Cell] ^= 1
	}
}

func (w *clusterWalker) State(buf chain.State) chain.State { return chain.FromValues(w.spin, buf) }
