package hardcore

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/perfect"
)

// Perfect is Broder's chain, watched only while its matching is perfect. It is for sampling and
// counting: a step has too many outcomes for a matrix.
//
// A step runs Broder's chain until the matching is perfect again. That may take exponentially long.
// So, except on a large dense graph, a step that has not returned after n·m moves, for n vertices and
// m edges, is undone. A run and its reverse are equally likely, so the law is uniform either way.
type Perfect struct {
	*nearPerfect
	broder   *Local
	patience int
}

// leastUnlisted is an order from which a dense graph has too many perfect matchings to list. Below it a sampler
// may try to list the outcomes of a step, which must then be finite.
const leastUnlisted = 24

// BroderPerfect returns the uniform chain on the perfect matchings of g, which must have one.
func BroderPerfect(g graph.Undirected) (*Perfect, error) {
	broder, err := Broder(g)
	if err != nil {
		return nil, err
	}
	c := &Perfect{nearPerfect: broder.model.(*nearPerfect), broder: broder, patience: math.MaxInt}
	if c.theorem().Theorem == "" || c.graph.N < leastUnlisted {
		c.patience = c.graph.N * len(c.graph.Edges)
	}
	return c, nil
}

// List implements [chain.Chain].
func (c *Perfect) List(ctx context.Context, yield func(chain.State) bool) error {
	return c.list(ctx, 0, yield)
}

// Check implements [chain.Starter].
func (c *Perfect) Check(s chain.State) error {
	if holes := c.graph.N - 2*len(s); holes > 0 {
		return fmt.Errorf("it leaves %d vertices unmatched", holes)
	}
	return c.matchings.Check(s)
}

// Count implements [chain.Counter].
func (c *Perfect) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	return perfect.Count(ctx, c.graph, budget)
}

// Rejection implements [chain.Rejector], for a bipartite graph.
func (c *Perfect) Rejection(context.Context) (*chain.Rejection, error) {
	return perfect.Rejection(c.graph), nil
}

// Exact implements [chain.Drawable].
func (c *Perfect) Exact(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	return perfect.Source(ctx, c.graph, budget, perfect.Edge)
}

// Connected implements [chain.Connector]: one step can unwind any alternating cycle.
func (c *Perfect) Connected() (chain.Chain, string, error) { return c, "", nil }

// Mixing implements [chain.Mixer]. To watch a reversible chain on a subset never narrows its spectral gap.
func (c *Perfect) Mixing() chain.Mixing {
	mixing := c.theorem()
	if mixing.Theorem != "" && c.patience < math.MaxInt {
		return chain.Mixing{Doubt: "the steps are cut short on so small a graph, which is sampled exactly instead"}
	}
	return mixing
}

// Hints implements [chain.Hinter].
func (c *Perfect) Hints() chain.Hints {
	hints := c.nearPerfect.Hints()
	hints.StepCost = c.graph.N
	return hints
}

// Sites implements [chain.Chain]. A site is the edge that Broder's chain chooses first.
func (c *Perfect) Sites() (rows, cols int) { return c.broder.Sites() }

// NewWalker implements [chain.Chain].
func (c *Perfect) NewWalker() chain.Walker {
	return &perfectWalker{broder: c.broder.NewWalker(), edges: len(c.graph.Edges), patience: c.patience}
}

type perfectWalker struct {
	broder          chain.Walker // at the state, between steps
	edges, patience int
	state, end      chain.State
	move            chain.Move
}

func (w *perfectWalker) Load(s chain.State) {
	w.state = append(w.state[:0], s...)
	w.broder.Load(w.state)
}

func (w *perfectWalker) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	missing := w.advance(at, dice)
	if missing == 0 {
		return move
	}
	for moves := 1; missing > 0 && moves < w.patience; moves++ {
		missing += w.advance(chain.Site{I: dice.Pick(w.edges)}, dice)
	}
	if missing == 0 {
		w.end = w.broder.State(w.end)
		for _, held := range w.state {
			w.end = append(w.end, chain.Entry{Cell: held.Cell, Value: -1})
		}
		move = append(move, w.end.Tidy()...)
	}
	w.broder.Load(w.state)
	return move
}

// advance makes one step of Broder's chain, and returns how many edges that loses.
func (w *perfectWalker) advance(at chain.Site, dice *chain.Dice) (lost int) {
	w.move = w.broder.Step(at, dice, w.move[:0])
	if len(w.move) > 0 {
		w.broder.Apply(w.move)
	}
	for _, change := range w.move {
		lost -= change.Value
	}
	return lost
}

func (w *perfectWalker) Apply(move chain.Move) { w.Load(append(w.state, move...).Tidy()) }

func (w *perfectWalker) State(buf chain.State) chain.State { return append(buf[:0], w.state...) }
