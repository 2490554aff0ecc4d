package chain

import (
	"math/bits"
	"math/rand/v2"
)

// Dice make a rule's random choices, each with exactly the stated probability.
type Dice struct {
	rng    rand.PCG
	fate   Fate
	redraw bool
}

// A Fate decides how dice fall, in place of chance.
type Fate interface {
	Pick(n int) int
	Odds(a, b int) bool
	Choose(w *Weights) int
}

// NewDice returns dice that are rolled with a generator seeded from rng.
func NewDice(rng *rand.Rand) *Dice { return &Dice{rng: *rand.NewPCG(rng.Uint64(), rng.Uint64())} }

// Fated returns dice that fall as f decides. Choices with one outcome are not put to it.
func Fated(f Fate) *Dice { return &Dice{fate: f} }

// Fork returns dice of their own, seeded from d, which must not be fated. Copies of the result
// fall alike, and compare the same uniform number with whatever coins they are asked to flip.
func (d *Dice) Fork() Dice { return Dice{rng: *rand.NewPCG(d.rng.Uint64(), d.rng.Uint64())} }

// Pick returns one of 0..n-1, uniformly.
func (d *Dice) Pick(n int) int {
	switch {
	case n == 1:
		return 0
	case d.fate != nil:
		return d.fate.Pick(n)
	}
	return d.below(uint64(n))
}

// below is Lemire's multiply-and-reject method, which has no bias.
func (d *Dice) below(n uint64) int {
	for {
		if hi, lo := bits.Mul64(d.rng.Uint64(), n); lo >= n || lo >= -n%n {
			return int(hi)
		}
	}
}

// Odds is true with probability a/b. To the enumerator it has two outcomes,
// where Pick(b) < a would have b.
func (d *Dice) Odds(a, b int) bool {
	switch {
	case a <= 0 || a >= b:
		return a > 0
	case d.fate != nil:
		return d.fate.Odds(a, b)
	}
	return d.below(uint64(b)) < a
}

// Flip is true with the coin's probability.
func (d *Dice) Flip(c *Coin) bool {
	if c.sides == nil {
		return c.always
	}
	return d.flip(c.sides)
}

func (d *Dice) flip(sides *Weights) bool {
	if d.fate != nil {
		return d.fate.Choose(sides) == 0
	}
	u, cut := d.rng.Uint64(), sides.cuts[0]
	if u == cut {
		return sides.settle(u, &d.rng) == 0
	}
	return u < cut
}

// Choose returns i with the probability that w gives it.
func (d *Dice) Choose(w *Weights) int {
	if d.fate != nil {
		return d.fate.Choose(w)
	}
	return w.outcome(d.rng.Uint64(), &d.rng)
}

// ChooseBy is Choose(law()) for a law that is dear to make, and from which draw can draw exactly
// by other means. It makes the law only if the dice are fated.
func (d *Dice) ChooseBy(law func() *Weights, draw func() int) int {
	if d.fate != nil {
		return d.fate.Choose(law())
	}
	return draw()
}

// Bits returns 64 random bits. It is not for [Walker.Step], whose dice may be fated.
func (d *Dice) Bits() uint64 { return d.rng.Uint64() }

// Redraw throws the step away, site included, so that it is drawn again and not
// counted: the law of a step is conditioned on this not happening. From every
// state some outcome must be kept.
func (d *Dice) Redraw() { d.redraw = true }

// Redrawn reports whether Redraw was called since it last reported so.
func (d *Dice) Redrawn() bool {
	if !d.redraw { // as nearly always, so that a step stores nothing here
		return false
	}
	d.redraw = false
	return true
}

// FlipNear is Flip(coin()) for a coin that is dear to make, and whose probability is
// known to lie within slack of p. It makes the coin only if the dice are fated or
// fall too near p to tell, so the result has exactly the coin's law. A p that is not
// a number tells nothing.
func (d *Dice) FlipNear(p, slack float64, coin func() *Coin) bool {
	if d.fate != nil {
		return d.Flip(coin())
	}
	// These are the first bits of a uniform real. Less than 2⁻⁵³ is lost in cutting it
	// short, and no more than that in each sum.
	u := d.rng.Uint64()
	if gap := float64(int64(u>>11))*0x1p-53 - p; max(gap, -gap) > slack+0x1p-50 {
		return gap < 0
	}
	c := coin()
	if c.sides == nil {
		return c.always
	}
	return c.sides.outcome(u, &d.rng) == 0
}
