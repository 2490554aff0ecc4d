package enumerate

import (
	"context"
	"math/big"
	"math/bits"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/modular"
)

// findBalance decides whether the chain is reversible, and if so sets its law:
// the stated weights if they are in detailed balance, and otherwise the only
// candidate that there is.
func (m *Matrix) findBalance(ctx context.Context, stated Fractions) {
	if m.Moves.lazy != nil { // and so known not to be reversible
		m.stated = stated
		return
	}
	m.Balanced = stated.Len() > 0 && m.inBalance(ctx, &stated)
	if !m.Balanced {
		m.stated = stated
	}
	weights := stated
	m.Reversible = m.Balanced
	if !m.Reversible && m.balancesModuloPrime(ctx) {
		weights = m.treeWeights(ctx)
		m.Reversible = weights.Len() > 0 && m.inBalance(ctx, &weights)
	}
	if m.Reversible {
		m.Pi = weights.normalised()
	}
}

// inBalance reports whether w(x)P(x,y) = w(y)P(y,x) for all x and y.
func (m *Matrix) inBalance(ctx context.Context, weights *Fractions) bool {
	var forward, backward product
	const hashBits = 10
	type equation struct{ wx, wy, pxy, pyx uint32 }
	// The codes of some equations that held, by their hash.
	balanced := make([]equation, min(1<<hashBits, 1<<bits.Len(uint(m.Len()))))
	symmetric := len(weights.Floats) == 1 && len(m.Moves.Floats) == 1
	return m.reversals(ctx, func(batch []reversal) bool {
		if symmetric {
			return true
		}
		for _, r := range batch {
			x, y := int(r.from), int(r.to)
			wx, wy := uint32(weights.Code(x)), uint32(weights.Code(y))
			pxy, pyx := uint32(m.Moves.Code(r.there)), uint32(m.Moves.Code(r.back))
			hash := (wx*0x9e3779b1 + wy*0x85ebca6b + pxy*0xc2b2ae35 + pyx*0x27d4eb2f) >> (32 - hashBits)
			known := &balanced[int(hash)&(len(balanced)-1)]
			codes := equation{wx, wy, pxy, pyx}
			if *known == codes || wx == wy && pxy == pyx {
				*known = codes
				continue
			}
			a, b, c, d := weights.At(x), m.Moves.At(r.there), weights.At(y), m.Moves.At(r.back)
			flow := forward.of(a.Num(), b.Num(), c.Denom(), d.Denom())
			if flow.Cmp(backward.of(c.Num(), d.Num(), a.Denom(), b.Denom())) != 0 {
				return false
			}
			*known = codes
		}
		return true
	})
}

// A product multiplies in storage that it keeps. To compare fractions so needs no gcd.
type product struct{ left, right, whole big.Int }

func (p *product) of(a, b, c, d *big.Int) *big.Int {
	return p.whole.Mul(p.left.Mul(a, b), p.right.Mul(c, d))
}

// balancesModuloPrime is true of every reversible chain, and of hardly any other. It spares those the exact
// weights of [Matrix.treeWeights], which on a long cycle with a drift have as many digits as it has states.
//
// A weight is kept as the residues of a numerator and a denominator that are never cancelled. Detailed
// balance is then an equation between products of integers, which must hold modulo any prime.
func (m *Matrix) balancesModuloPrime(ctx context.Context) bool {
	var f modular.Field
	for f = range modular.Fields() {
		break
	}
	type quotient struct{ num, den uint64 }
	var moves []quotient // by code
	for _, p := range m.Moves.Dictionary() {
		moves = append(moves, quotient{f.Reduce(p.Num()), f.Reduce(p.Denom())})
	}
	weights := make([]quotient, m.Len())
	// forced returns the weight that balance asks of the other end of a transition from x.
	forced := func(x, there, back int) quotient {
		p, q := moves[m.Moves.Code(there)], moves[m.Moves.Code(back)]
		return quotient{f.Mul(weights[x].num, f.Mul(p.num, q.den)), f.Mul(weights[x].den, f.Mul(p.den, q.num))}
	}
	reached := make([]bool, m.Len())
	var tree []int32
	for root := range weights {
		if reached[root] {
			continue
		}
		weights[root], reached[root] = quotient{1, 1}, true
		tree = append(tree[:0], int32(root))
		for i := 0; i < len(tree); i++ {
			x := int(tree[i])
			first, targets := m.Row(x)
			for k, y := range targets {
				if reached[y] {
					continue
				}
				back := m.Transition(int(y), x)
				if back < 0 {
					return false
				}
				weights[y], reached[y] = forced(x, first+k, back), true
				tree = append(tree, y)
			}
		}
	}
	return m.EachReversal(ctx, func(x, there, back int) bool {
		want, have := forced(x, there, back), weights[m.Targets[there]]
		return f.Mul(want.num, have.den) == f.Mul(want.den, have.num)
	})
}

// treeWeights returns the weights that detailed balance forces along a spanning
// forest, with each class weighing as much as it has states. Every transition
// must have a way back. It returns none if ctx ends.
func (m *Matrix) treeWeights(ctx context.Context) Fractions {
	pool := fraction.NewPool()
	known := make([]fraction.Code, len(m.Moves.Floats)) // few of the probabilities may lie on the forest
	p := func(e int) fraction.Code {
		code := &known[m.Moves.Code(e)]
		if *code == fraction.Zero {
			*code = pool.Intern(m.Moves.At(e))
		}
		return *code
	}
	w := make([]fraction.Code, m.Len())
	var tree []int32
	var tally fraction.Tally
	for root := range w {
		if w[root] != fraction.Zero {
			continue
		}
		w[root] = fraction.One
		tree = append(tree[:0], int32(root))
		for i := 0; i < len(tree); i++ {
			x := int(tree[i])
			tally.Add(w[x])
			first, targets := m.Row(x)
			for k, y := range targets {
				if w[y] != fraction.Zero {
					continue
				}
				if ctx.Err() != nil {
					return Fractions{}
				}
				back := m.Transition(int(y), x)
				w[y] = pool.Mul(w[x], pool.Quo(p(first+k), p(back)))
				tree = append(tree, y)
			}
		}
		scale := pool.Quo(pool.Ratio(len(tree), 1), tally.Take(pool))
		for _, x := range tree {
			w[x] = pool.Mul(scale, w[x])
		}
	}
	return fromPool(pool, w)
}

// WeightsAreStationary reports whether the chain states weights w, and wP = w exactly.
// That is so if they are in detailed balance, but a systematic scan has it without.
func (m *Matrix) WeightsAreStationary(ctx context.Context) (bool, error) {
	if m.Balanced || m.stated.Len() == 0 {
		return m.Balanced, nil
	}
	return m.later.statedStationary.get(ctx, func() (bool, error) { return m.preservesStated(ctx) })
}

func (m *Matrix) preservesStated(ctx context.Context) (bool, error) {
	inflow := make([][]*big.Rat, m.Len())
	products := map[[2]*big.Rat]*big.Rat{} // few weights and probabilities are distinct
	var entries []Entry
	for x := range m.Len() {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		entries = m.Entries(x, entries[:0])
		for _, entry := range entries {
			factors := [2]*big.Rat{m.stated.At(x), entry.Prob}
			if products[factors] == nil {
				products[factors] = fraction.Mul(factors[0], factors[1])
			}
			inflow[entry.To] = append(inflow[entry.To], products[factors])
		}
	}
	for y, terms := range inflow {
		if fraction.Total(terms).Cmp(m.stated.At(y)) != 0 {
			return false, nil
		}
	}
	return true, nil
}
