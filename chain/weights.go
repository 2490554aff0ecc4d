package chain

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// Weights is a law on 0..n-1, compiled once so that a draw costs one random word.
//
// A draw compares a uniform real number with the cumulative probabilities. Its
// first 64 bits decide unless they equal those of a cut, and then more bits are
// drawn. So a probability such as 1e-30 is met exactly.
type Weights struct {
	probs []*big.Rat
	once  sync.Once // the enumerator never draws, so the cuts wait for the first draw
	cuts  []uint64  // the first 64 bits of each cumulative probability but the last

	functions []ratfunc.Func // nil unless the probabilities depend on a parameter
}

// NewWeights returns the law proportional to the weights, which must not be
// negative or all zero.
func NewWeights(weights []*big.Rat) *Weights {
	total := fraction.Total(weights)
	probs := make([]*big.Rat, len(weights))
	for i, weight := range weights {
		probs[i] = fraction.Quo(weight, total)
	}
	return NewLaw(probs)
}

// NewLaw is [NewWeights] for probabilities that sum to exactly 1. It keeps the slice.
func NewLaw(probs []*big.Rat) *Weights { return &Weights{probs: probs} }

func (w *Weights) compile() {
	var sum fraction.Sum
	w.cuts = make([]uint64, len(w.probs)-1)
	for i := range w.cuts {
		sum.Add(w.probs[i])
		w.cuts[i] = sum.Leading()
	}
}

// Probabilities returns the law, which must not be modified.
func (w *Weights) Probabilities() []*big.Rat { return w.probs }

func (w *Weights) outcome(u uint64, more rand.Source) int {
	w.once.Do(w.compile)
	i, tie := slices.BinarySearch(w.cuts, u)
	if tie {
		return w.settle(u, more)
	}
	return i
}

// settle extends the number that begins with the bits u until the interval that
// it is known to lie in holds no cut.
func (w *Weights) settle(u uint64, more rand.Source) int {
	one := big.NewInt(1)
	known := new(big.Int).SetUint64(u)
	scale := new(big.Int).Lsh(one, 64)
	for {
		lo := new(big.Rat).SetFrac(known, scale)
		hi := new(big.Rat).SetFrac(new(big.Int).Add(known, one), scale)
		i, sum := 0, new(big.Rat).Set(w.probs[0])
		for sum.Cmp(lo) <= 0 {
			i++
			sum.Add(sum, w.probs[i])
		}
		if hi.Cmp(sum) <= 0 {
			return i
		}
		known.Or(known.Lsh(known, 64), new(big.Int).SetUint64(more.Uint64()))
		scale.Lsh(scale, 64)
	}
}

// A Coin is a probability compiled for [Dice.Flip].
type Coin struct {
	sides  *Weights // nil when the result is certain
	always bool
}

// NewCoin returns a coin that is true with probability min(1, p), as a
// Metropolis filter needs.
func NewCoin(p *big.Rat) *Coin {
	rest := new(big.Rat).Sub(big.NewRat(1, 1), p)
	if p.Sign() <= 0 || rest.Sign() <= 0 {
		return &Coin{always: p.Sign() > 0}
	}
	sides := NewLaw([]*big.Rat{p, rest})
	sides.once.Do(sides.compile) // so that a flip need not ask
	return &Coin{sides: sides}
}

// Chance returns the coin's probability, rounded.
func (c *Coin) Chance() float64 {
	switch {
	case c.sides != nil:
		p, _ := c.sides.probs[0].Float64()
		return p
	case c.always:
		return 1
	}
	return 0
}

// Powers returns a function for base^k, k ≥ 0, that computes each power once and
// is safe for concurrent use.
func Powers(base *big.Rat) func(k int) *big.Rat {
	if base.Cmp(big.NewRat(1, 1)) == 0 {
		return func(int) *big.Rat { return base }
	}
	var known sync.Map
	return func(k int) *big.Rat {
		power, ok := known.Load(k)
		if !ok {
			// Powers of coprime numbers are coprime, so no gcd is needed.
			r := new(big.Rat).Set(base)
			exponent := big.NewInt(int64(k))
			r.Num().Exp(base.Num(), exponent, nil)
			r.Denom().Exp(base.Denom(), exponent, nil)
			power, _ = known.LoadOrStore(k, r)
		}
		return power.(*big.Rat)
	}
}
