package fraction

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/work"
)

// Over returns the fractions with the given positive numerators, in lowest terms. Whatever a
// numerator shares with the denominator, so does the product of many, and so one
// long gcd does for them all.
func Over(ctx context.Context, numerators []*big.Int, denominator *big.Int) ([]*big.Rat, error) {
	const batch = 64
	fractions := make([]*big.Rat, len(numerators))
	return fractions, work.Each(ctx, (len(numerators)+batch-1)/batch, func(_, task int) error {
		first := task * batch
		some := numerators[first:min(first+batch, len(numerators))]
		shared, g := big.NewInt(1), new(big.Int)
		for _, n := range some {
			shared.Mod(g.Mul(shared, n), denominator)
		}
		shared.GCD(nil, nil, shared, denominator)
		for i, n := range some {
			g.GCD(nil, nil, n, shared)
			r := new(big.Rat).SetInt64(1)
			r.Num().Quo(n, g)
			r.Denom().Quo(denominator, g)
			fractions[first+i] = r
		}
		return nil
	})
}
