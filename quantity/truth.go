package quantity

import "math/big"

// Truth is the outcome of a comparison. The zero value is Undecided.
type Truth int8

// True and False are proved. Undecided is all else.
const (
	False Truth = iota - 1
	Undecided
	True
)

// TruthOf returns True or False.
func TruthOf(b bool) Truth {
	if b {
		return True
	}
	return False
}

// And is False if either is False, and True if both are True.
func (t Truth) And(u Truth) Truth { return min(t, u) }

// Not swaps True and False.
func (t Truth) Not() Truth { return -t }

// String returns "true", "false" or "undecided".
func (t Truth) String() string {
	switch t {
	case True:
		return "true"
	case False:
		return "false"
	default:
		return "undecided"
	}
}

// Less decides q < r. Like every comparison it is Undecided if an operand is
// null, Numerical or Estimated, or has a [Quantity.Doubt]. It is always decided if
// both are Exact.
func Less(q, r Quantity) Truth {
	if !q.status.Proved() || !r.status.Proved() || q.doubtful || r.doubtful {
		return Undecided
	}
	if q.status == Exact && r.status == Exact {
		return TruthOf(compareExact(q, r) < 0)
	}
	// An exact number stands for both of its own ends.
	end := func(q Quantity, x *big.Rat) Quantity {
		if q.status == Exact {
			return q
		}
		return ofRat(x)
	}
	switch {
	case q.hi != nil && r.lo != nil && compareExact(end(q, q.hi), end(r, r.lo)) < 0:
		return True
	case q.lo != nil && r.hi != nil && compareExact(end(q, q.lo), end(r, r.hi)) >= 0:
		return False
	}
	return Undecided
}

// LessEq decides q ≤ r.
func LessEq(q, r Quantity) Truth { return Less(r, q).Not() }

// Equal decides q = r.
func Equal(q, r Quantity) Truth {
	if q.status == Exact && r.status == Exact {
		return TruthOf(compareExact(q, r) == 0)
	}
	return LessEq(q, r).And(LessEq(r, q))
}
