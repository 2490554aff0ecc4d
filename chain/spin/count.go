package spin

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
)

// Count implements [chain.Counter], for a narrow graph and any number of colours.
func (c *Colouring) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	weight, err := frontier.Potts(ctx, c.graph, c.colours, new(big.Rat), budget)
	return chain.Total{Weight: weight, How: frontier.Sweeping}, err
}

// Count implements [chain.Counter], for a narrow graph.
func (c *Ising) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	weight, err := frontier.Potts(ctx, c.graph, 2, c.power(1), budget)
	return chain.Total{Weight: weight, How: frontier.Sweeping}, err
}
