package enumerate

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxStepBits caps the common denominator of the matrix's entries.
const maxStepBits = 1 << 15

// Powers steps through one row of P, P², P³ and so on, exactly. The entries share
// a denominator, so a step needs no division. It is for one goroutine.
type Powers struct {
	m            *Matrix
	scale        big.Int   // the least common denominator of P
	moves, holds []big.Int // P times scale, by code
	law, next    []big.Int
	denominator  big.Int
}

// NewPowers returns a stepper, to be started before use. It refuses a matrix whose
// entries have no common denominator of a useful size.
func (m *Matrix) NewPowers() (*Powers, error) {
	p := &Powers{m: m}
	p.scale.SetInt64(1)
	for _, value := range slices.Concat(m.Moves.Dictionary(), m.Holds.Dictionary()) {
		if fraction.LCM(&p.scale, value.Denom()).BitLen() > maxStepBits {
			return nil, work.Limitf("exact powers need a common denominator of at most %d bits", maxStepBits)
		}
	}
	return p, nil
}

// Bits returns a bound on the size of the denominator after t steps.
func (p *Powers) Bits(t float64) float64 { return t * float64(p.scale.BitLen()) }

// Cost returns the work for t steps, in rough nanoseconds.
func (p *Powers) Cost(t float64) float64 {
	words := float64(len(p.scale.Bits()))
	return t * float64(len(p.m.Targets)+p.m.Len()) * (30 + p.Bits(t)/64*words)
}

// Start goes to row x of the identity.
func (p *Powers) Start(x int) {
	if p.law == nil {
		p.law = make([]big.Int, p.m.Len())
		p.next = make([]big.Int, p.m.Len())
		p.moves, p.holds = p.scaled(p.m.Moves.Dictionary()), p.scaled(p.m.Holds.Dictionary())
	}
	for y := range p.law {
		p.law[y].SetInt64(0)
	}
	p.law[x].SetInt64(1)
	p.denominator.SetInt64(1)
}

func (p *Powers) scaled(values []*big.Rat) []big.Int {
	out := make([]big.Int, len(values))
	for code, value := range values {
		out[code].Mul(out[code].Quo(&p.scale, value.Denom()), value.Num())
	}
	return out
}

// Step multiplies the row by P. It fails only when ctx ends, and then changes nothing.
func (p *Powers) Step(ctx context.Context) error {
	for y := range p.next {
		p.next[y].SetInt64(0)
	}
	term := new(big.Int)
	for x := range p.law {
		mass := &p.law[x]
		if mass.Sign() == 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		p.next[x].Add(&p.next[x], term.Mul(mass, &p.holds[p.m.Holds.Code(x)]))
		first, targets := p.m.Row(x)
		for i, y := range targets {
			p.next[y].Add(&p.next[y], term.Mul(mass, &p.moves[p.m.Moves.Code(first+i)]))
		}
	}
	p.law, p.next = p.next, p.law
	p.denominator.Mul(&p.denominator, &p.scale)
	return nil
}

// Law returns the row, not in lowest terms. It is valid until the next call of
// Start or Step, and must not be modified.
func (p *Powers) Law() (numerators []big.Int, denominator *big.Int) { return p.law, &p.denominator }
