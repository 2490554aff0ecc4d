package mixing

import (
	"math/big"

	"github.com/oddwalk/oddwalk/quantity"
)

// A clock counts time in whole ticks: steps, or in continuous time a binary
// fraction of the unit so small that one search serves both kinds of time.
type clock struct {
	continuous bool
	tickBits   int // a unit of time is 2^tickBits ticks
}

// continuousTickBits is the tickBits of continuous time.
const continuousTickBits = 96

// A real time is sought to soughtBits, and given more precision only if rounding
// leaves it fewer than acceptedBits. The exact π is asked for only if an approximate one
// leaves it fewer than approximatePiBits.
const (
	approximatePiBits = 20
	soughtBits        = 46
	acceptedBits      = 31
)

// floatTime returns a number of ticks in units of time, exactly.
func (c clock) floatTime(ticks *big.Int) *big.Float {
	t := new(big.Float).SetInt(ticks)
	return t.SetMantExp(t, -c.tickBits)
}

// ratTime returns a number of ticks in units of time, and nil for nil.
func (c clock) ratTime(ticks *big.Int) *big.Rat {
	if ticks == nil {
		return nil
	}
	return new(big.Rat).SetFrac(ticks, powerOfTwo(c.tickBits))
}

// ticks returns the whole ticks in the time t, and whether nothing is left over.
func (c clock) ticks(t *big.Rat) (ticks *big.Int, whole bool) {
	ticks, rest := new(big.Int).QuoRem(new(big.Int).Lsh(t.Num(), uint(c.tickBits)), t.Denom(), new(big.Int))
	return ticks, rest.Sign() == 0
}

// mixingTimeWithin returns the mixing time, given that the first tick at which the chain
// is mixed lies from lo to hi.
func (c clock) mixingTimeWithin(lo, hi *big.Int) quantity.Quantity {
	switch {
	case c.continuous && lo.Sign() > 0:
		lo = new(big.Int).Sub(lo, one)
	case hi != nil && lo.Cmp(hi) == 0:
		return quantity.BigInt(lo)
	}
	return quantity.Between(quantity.Certified, c.ratTime(lo), c.ratTime(hi))
}

// powerOfTwo returns 2^k.
func powerOfTwo(k int) *big.Int { return new(big.Int).Lsh(one, uint(k)) }
