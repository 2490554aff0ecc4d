package poly

import (
	"context"
	"iter"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

// Interval is an open interval that holds one root.
type Interval struct{ Lo, Hi *big.Rat }

// Variations counts the changes of sign among the coefficients. By Descartes'
// rule it is the number of positive roots if all the roots are real.
func (p Poly) Variations() int {
	count, last := 0, 0
	for _, c := range p {
		if s := c.Sign(); s != 0 {
			if s == -last {
				count++
			}
			last = s
		}
	}
	return count
}

// rootBits returns a k ≥ 0 such that every root is below 2^k in modulus (Fujiwara).
func (p Poly) rootBits() int {
	k := 0
	for i, c := range p[:p.Degree()] {
		if gap := p.Degree() - i; c.Sign() != 0 {
			k = max(k, (c.BitLen()-p.Lead().BitLen()+gap)/gap+1)
		}
	}
	return k
}

// PositiveRoots yields isolating intervals, ascending or descending, for the
// positive roots of a square-free polynomial that has no rational root. It stops
// early if ctx ends.
//
// This is Descartes' method in the Bernstein basis. The changes of sign among the
// coefficients on an interval bound its roots, and are exact when there are 0 or
// 1; any other interval is halved. Roots 1e-400 apart would take a thousand
// halvings, so where halving parts nothing, a Newton step for a multiple root
// guesses a much smaller interval. The counts of disjoint parts add up to at most
// that of the whole, so a part that keeps the whole count has all the roots.
func (p Poly) PositiveRoots(ctx context.Context, descending bool) iter.Seq[Interval] {
	return func(yield func(Interval) bool) {
		if p.Degree() < 1 {
			return
		}
		for stack := []segment{p.bernstein()}; len(stack) > 0 && ctx.Err() == nil; {
			s := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			switch count := s.b.Variations(); {
			case count == 1 && !yield(s.Interval):
				return
			case count > 1:
				parts := s.divide(count)
				if !descending {
					slices.Reverse(parts)
				}
				stack = append(stack, parts...)
			}
		}
	}
}

// segment is a polynomial on an interval, by a positive multiple of its Bernstein
// coefficients.
type segment struct {
	Interval
	b          Poly
	newtonBits uint // bits for the next Newton step to gain; it is tried from 4 up
}

func (p Poly) bernstein() segment {
	n := p.Degree()
	bound := new(big.Int).Lsh(big.NewInt(1), uint(p.rootBits()))
	// On (0, 1) the coefficient of x^(n−i) in (1+x)^n·q(1/(1+x)) is C(n,i)·b_i.
	b := p.stretch(big.NewInt(1), bound)
	slices.Reverse(b)
	b.taylorShift(big.NewInt(1))
	slices.Reverse(b)
	binomials := []*big.Int{big.NewInt(1)}
	common := big.NewInt(1)
	for i := range int64(n) {
		next := new(big.Int).Mul(binomials[i], big.NewInt(int64(n)-i))
		binomials = append(binomials, next.Quo(next, big.NewInt(i+1)))
		fraction.LCM(common, next)
	}
	for i, c := range b {
		c.Mul(c, binomials[i].Quo(common, binomials[i]))
	}
	return segment{Interval: Interval{new(big.Rat), new(big.Rat).SetInt(bound)}, b: b}
}

// divide returns smaller segments, ascending, that hold all the roots of s.
func (s segment) divide(count int) []segment {
	if s.newtonBits >= 4 {
		if part, ok := s.newton(count); ok {
			part.newtonBits = 2 * s.newtonBits
			return []segment{part}
		}
		s.newtonBits = s.newtonBits/2 - 1
	}
	left, right := s.cut(big.NewInt(1), big.NewInt(2))
	for _, half := range [...]*segment{&left, &right} {
		if half.b.Variations() == count {
			half.newtonBits = s.newtonBits + 1
		}
	}
	return []segment{left, right}
}

// newton guesses where a cluster of so many roots lies, and checks the guess.
func (s segment) newton(count int) (segment, bool) {
	n := s.b.Degree()
	one := big.NewInt(1)
	cells := new(big.Int).Lsh(one, s.newtonBits)
	// The step is taken from the end that is further from the cluster.
	end, next := s.b[0], s.b[1]
	fromRight := s.b[n].CmpAbs(end) > 0
	if fromRight {
		end = s.b[n]
		next = s.b[n-1]
	}
	slope := new(big.Int).Sub(end, next)
	if slope.Sign() != end.Sign() {
		return s, false
	}
	at := new(big.Int).Mul(end, big.NewInt(int64(count)))
	at.Lsh(at, s.newtonBits).Quo(at, slope.Mul(slope, big.NewInt(int64(n))))
	if at.Cmp(cells) > 0 {
		at.Set(cells)
	}
	if fromRight {
		at.Sub(cells, at)
	}
	if from := new(big.Int).Sub(at, big.NewInt(2)); from.Sign() > 0 {
		_, s = s.cut(from, cells)
		at.Sub(at, from)
		cells.Sub(cells, from)
	}
	// The share that is kept is rounded up to a power of two, to keep the ends short.
	if shift := cells.BitLen() - 1 - at.Add(at, one).BitLen(); shift > 0 {
		s, _ = s.cut(one, cells.Lsh(one, uint(shift)))
	}
	return s, s.b.Variations() == count
}

// cut divides s at the share t/whole of its length, for a power of two whole, by de
// Casteljau's algorithm.
func (s segment) cut(t, whole *big.Int) (left, right segment) {
	n := s.b.Degree()
	shift := whole.TrailingZeroBits()
	at := new(big.Rat).Sub(s.Hi, s.Lo)
	at.Mul(at, new(big.Rat).SetFrac(t, whole)).Add(at, s.Lo)
	left = segment{Interval: Interval{s.Lo, at}, b: make(Poly, n+1)}
	right = segment{Interval: Interval{at, s.Hi}, b: s.b.Clone()}
	var step, scaled big.Int
	for round, b := 0, right.b; round <= n; round++ {
		left.b[round] = new(big.Int).Lsh(b[0], shift*uint(n-round))
		for i, c := range b[:n-round] {
			if shift == 1 {
				c.Add(c, b[i+1])
			} else {
				scaled.Mul(step.Sub(b[i+1], c), t)
				c.Lsh(c, shift).Add(c, &scaled)
			}
		}
		b[n-round].Lsh(b[n-round], shift*uint(n-round))
	}
	return left, right
}
