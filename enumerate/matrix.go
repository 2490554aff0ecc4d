package enumerate

import (
	"context"
	"math/big"
	"slices"
	"sync"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
)

// Matrix is the exact transition matrix P of a chain, with its states numbered in
// the order of the chain's listing. It is safe for concurrent use, and neither
// its slices nor the fractions that it returns may be modified.
//
// A transition is an ordered pair x ≠ y with P(x,y) > 0. Those from x have the
// numbers Offsets[x] to Offsets[x+1]-1, in ascending order of target.
type Matrix struct {
	Chain   chain.Chain
	Offsets []int
	Targets []int32   // by transition
	Moves   Fractions // P(x,y), by transition
	Holds   Fractions // P(x,x), by state
	Structure

	// Pi is the stationary law, by state, of a reversible chain, and is empty for
	// any other: see [Matrix.StationaryLaw].
	Pi Fractions
	// Total is the sum of the stated weights, the partition function, or nil.
	Total *big.Rat

	stated Fractions // the stated weights, kept only if they are not in detailed balance

	states *stateTable
	later  *later
}

// later holds what is computed on demand. Holding changes none of it.
type later struct {
	stationary       once[Fractions]
	law              once[*Law]
	statedStationary once[bool]
	group            once[*Group]
}

// once keeps the first result, or refusal, that the end of a context did not cut short.
type once[T any] struct {
	mutex sync.Mutex
	value T
	err   error
	known bool
}

func (o *once[T]) get(ctx context.Context, compute func() (T, error)) (T, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !o.known {
		o.value, o.err = compute()
		o.known = ctx.Err() == nil
	}
	return o.value, o.err
}

// Structure is what the transition graph and exact arithmetic say of a chain.
type Structure struct {
	// Classes lists the communicating classes in order of their least states.
	Classes []Class
	// ClassOf gives each state's place in Classes.
	ClassOf []int32
	// Reversible reports whether a law with no zeros is in detailed balance.
	Reversible bool
	// Balanced reports whether the chain's stated weights are such a law.
	Balanced bool
}

// A Class is a largest set of states that can all reach each other.
type Class struct {
	Size   int
	Closed bool // no transition leaves it
	Period int  // 0 for a single state that is left at once
}

// Irreducible reports whether every state can reach every other.
func (s Structure) Irreducible() bool { return len(s.Classes) == 1 }

// ClosedClasses returns the number of closed classes, which is the multiplicity of the eigenvalue 1.
func (s Structure) ClosedClasses() (count int) {
	for _, class := range s.Classes {
		if class.Closed {
			count++
		}
	}
	return count
}

// HasTransientStates reports whether some class is not closed.
func (s Structure) HasTransientStates() bool { return s.ClosedClasses() < len(s.Classes) }

// Ergodic reports whether the chain is irreducible and aperiodic.
func (s Structure) Ergodic() bool { return s.Irreducible() && s.Classes[0].Period == 1 }

// Len returns the number of states.
func (m *Matrix) Len() int { return len(m.Offsets) - 1 }

// Row returns the number of the first transition from x, and all their targets.
func (m *Matrix) Row(x int) (first int, targets []int32) {
	return m.Offsets[x], m.Targets[m.Offsets[x]:m.Offsets[x+1]]
}

// Transition returns the number of the transition from x to y, or -1.
func (m *Matrix) Transition(x, y int) int {
	first, targets := m.Row(x)
	if i, ok := slices.BinarySearch(targets, int32(y)); ok {
		return first + i
	}
	return -1
}

// Source returns the state that transition e leaves.
func (m *Matrix) Source(e int) int {
	x, _ := slices.BinarySearch(m.Offsets, e+1)
	return x - 1
}

// Prob returns P(x,y).
func (m *Matrix) Prob(x, y int) *big.Rat {
	if x == y {
		return m.Holds.At(x)
	}
	if e := m.Transition(x, y); e >= 0 {
		return m.Moves.At(e)
	}
	return new(big.Rat)
}

// State returns state x, in buf's storage if there is room.
func (m *Matrix) State(x int, buf chain.State) chain.State { return m.states.unpack(x, buf) }

// Spell returns the spelling of state x.
func (m *Matrix) Spell(x int) string { return chain.Spell(m.Chain.Space(), m.State(x, nil)) }

// Held returns the matrix of h·I + (1−h)·P, for 0 ≤ h < 1. It shares the storage of m.
func (m *Matrix) Held(h *big.Rat) (*Matrix, error) {
	c, err := chain.Hold(m.Chain, h)
	if err != nil || h.Sign() == 0 {
		return m, err
	}
	held := *m
	rest := new(big.Rat).Sub(big.NewRat(1, 1), h)
	scale := func(p *big.Rat) *big.Rat { return fraction.Mul(p, rest) }
	held.Chain = c
	held.Moves = m.Moves.mapped(scale)
	held.Holds = m.Holds.mapped(func(p *big.Rat) *big.Rat { return new(big.Rat).Add(scale(p), h) })
	held.Classes = slices.Clone(m.Classes)
	for i := range held.Classes {
		held.Classes[i].Period = 1
	}
	return &held, nil
}
