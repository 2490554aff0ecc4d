package spin

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/chain/internal/cftp"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

const fromThePast = "by coupling from the past"

// Exact implements [chain.Drawable], for a forest, a narrow graph, or one on which the bounds meet.
func (c *Colouring) Exact(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	if forest := graphs.Rooted(c.graph); forest != nil {
		return downwards(forest, c.colours, chain.NewCoin(new(big.Rat))), nil
	}
	source, err := frontier.Labellings(ctx, c.graph, c.colours, new(big.Rat), budget)
	if source != nil || err != nil {
		return source, err
	}
	return cftp.Source(ctx, fromThePast, budget, c.newColourBounds)
}

// Exact implements [chain.Drawable], for a forest, a narrow graph, a ferromagnet, or an instance on
// which the bounds meet.
func (c *Ising) Exact(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	interaction := c.power(1)
	if forest := graphs.Rooted(c.graph); forest != nil {
		agree := new(big.Rat).Add(interaction, big.NewRat(1, 1))
		return downwards(forest, 2, chain.NewCoin(agree.Quo(interaction, agree))), nil
	}
	source, err := frontier.Labellings(ctx, c.graph, 2, interaction, budget)
	if source != nil || err != nil {
		return source, err
	}
	f := c.ferromagnet()
	if f == nil {
		return cftp.Source(ctx, fromThePast, budget, c.newSpinBounds)
	}
	// The clusters meet in some tens of sweeps, so the spins are worth a try only at less than that.
	const fewSweeps, manySweeps = 16, 4096
	source, err = cftp.Source(ctx, fromThePast, fewSweeps*f.sweepCost(), c.newSpinBounds)
	if source != nil || err != nil {
		return source, err
	}
	return cftp.Source(ctx, fromThePast+", in the random-cluster form", max(budget, manySweeps*f.sweepCost()),
		func() cftp.Bounds { return f.newBounds() })
}

// downwards returns a sampler for a forest. A root takes any label. Any other vertex takes its
// parent's if the coin says so, and otherwise any of the rest.
func downwards(forest *graphs.Forest, labels int, agree *chain.Coin) *chain.Source {
	return &chain.Source{How: "from the roots of the forest to its leaves", NewDraw: func() chain.Draw {
		label := make([]int, len(forest.Order))
		return func(_ context.Context, dice *chain.Dice, buf chain.State) (chain.State, error) {
			for _, v := range forest.Order {
				switch parent := forest.Parent[v]; {
				case parent < 0:
					label[v] = dice.Pick(labels)
				case dice.Flip(agree):
					label[v] = label[parent]
				default:
					label[v] = (label[parent] + 1 + dice.Pick(labels-1)) % labels
				}
			}
			return chain.FromValues(label, buf), nil
		}
	}}
}

// Count implements [chain.Counter], for a forest or a narrow graph, and any number of colours.
func (c *Colouring) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	return c.count(ctx, c.colours, new(big.Rat), budget)
}

// Count implements [chain.Counter], for a forest or a narrow graph.
func (c *Ising) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	return c.count(ctx, 2, c.power(1), budget)
}

// count sums over the labellings, each of which weighs interaction^(edges whose ends agree).
func (m *model) count(ctx context.Context, labels int, interaction *big.Rat, budget chain.Budget) (chain.Total, error) {
	perRoot := big.NewRat(int64(labels), 1)
	if interaction.Cmp(big.NewRat(1, 1)) == 0 {
		return chain.Total{Weight: chain.Powers(perRoot)(m.graph.N), How: "by the product formula for free spins"}, nil
	}
	if graphs.Rooted(m.graph) == nil {
		weight, err := frontier.Potts(ctx, m.graph, labels, interaction, budget)
		return chain.Total{Weight: weight, How: frontier.Sweeping}, err
	}
	edges := len(m.graph.Edges)
	perChild := new(big.Rat).Add(interaction, big.NewRat(int64(labels-1), 1))
	top := new(big.Int).Mul(chain.Powers(perRoot)(m.graph.N-edges).Num(), chain.Powers(perChild)(edges).Num())
	weight := fraction.OverPower(top, perChild.Denom(), edges)
	return chain.Total{Weight: weight, How: "by the product formula for a forest"}, nil
}
