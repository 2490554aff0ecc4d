// Package ladder spaces the stages of an estimate that climbs from each size to the next.
//
// Let a state of size k weigh λ^k times something that does not depend on λ. The law of the
// states of one size is then the same for every λ, so the ratio from size k to k+1 can be read
// at whichever λ makes that size common.
package ladder

import (
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
)

const maxRungs = 1 << 10

// Rungs returns ascending values of λ that end with top, and are so close that the sizes at each
// overlap those at the next. At the first, the size is often 0. The function gives a rough bound
// on the variance of the size at λ, which near 0 must also bound its mean.
func Rungs(top *big.Rat, variance func(lambda float64) float64) ([]*big.Rat, error) {
	rungs := []*big.Rat{top}
	for lambda := top; ; rungs = append(rungs, lambda) {
		rounded, _ := lambda.Float64()
		spread := variance(min(rounded, 1e100))
		if rounded <= 1 && spread <= 1 {
			break
		}
		if len(rungs) == maxRungs {
			return nil, work.Limitf("an estimate would need more than %d stages", maxRungs)
		}
		// A step of δ in ln λ moves the mean size by δ times its variance. This one is of two deviations.
		const scale = 1 << 10
		shrink := big.NewRat(scale, int64(math.Ceil((1+min(2, 2/math.Sqrt(spread)))*scale)))
		lambda, _ = new(big.Float).SetPrec(24).SetRat(shrink.Mul(shrink, lambda)).Rat(nil)
	}
	slices.Reverse(rungs)
	return rungs, nil
}

// Log returns ln x for a positive x, which may lie outside the range of a float64.
func Log(x *big.Rat) float64 {
	mantissa := new(big.Float)
	exponent := new(big.Float).SetRat(x).MantExp(mantissa)
	fraction, _ := mantissa.Float64()
	return math.Log(fraction) + float64(exponent)*math.Ln2
}
