package quantity

import (
	"math/big"
	"slices"
)

// withGuess gives a result the best guess that op makes of its operands' guesses.
func (q Quantity) withGuess(a, b Quantity, op func(z, x, y *big.Rat) *big.Rat) Quantity {
	if a.value == nil && b.value == nil {
		return q
	}
	x, y := a.point(), b.point()
	if x == nil || y == nil {
		return q
	}
	return q.WithValue(shorten(op(new(big.Rat), x, y), q.lo, up))
}

// Add returns q + r.
func (q Quantity) Add(r Quantity) Quantity {
	if null, ok := firstNull(q, r); ok {
		return null
	}
	if q.isFraction() && r.isFraction() {
		return ofRat(new(big.Rat).Add(q.lo, r.lo))
	}
	if q.isFraction() {
		q, r = r, q
	}
	sum := func(x, y *big.Rat) *big.Rat {
		if x == nil || y == nil {
			return nil
		}
		return new(big.Rat).Add(x, y)
	}
	lo, hi := sum(q.lo, r.lo), sum(q.hi, r.hi)
	if q.poly != nil && r.isFraction() {
		return algebraic(q.poly.Shift(r.lo), lo, hi)
	}
	return rounded(max(q.status, r.status), lo, hi).withGuess(q, r, (*big.Rat).Add).withDoubtsOf(q, r)
}

// Sub returns q − r.
func (q Quantity) Sub(r Quantity) Quantity { return q.Add(r.Neg()) }

// Neg returns −q.
func (q Quantity) Neg() Quantity {
	neg := func(x *big.Rat) *big.Rat {
		if x == nil {
			return nil
		}
		return new(big.Rat).Neg(x)
	}
	q.lo, q.hi, q.value = neg(q.hi), neg(q.lo), neg(q.value)
	if q.poly != nil {
		q.poly = q.poly.Scale(big.NewRat(-1, 1))
	}
	return q
}

// Abs returns |q|.
func (q Quantity) Abs() Quantity {
	switch {
	case q.IsNull() || q.lowerSign() >= 0:
		return q
	case q.upperSign() <= 0:
		return q.Neg()
	}
	abs := interval(q.status, new(big.Rat), outer(q.hi, q.Neg().hi, up))
	if q.value != nil {
		abs.value = new(big.Rat).Abs(q.value)
	}
	return abs.withDoubtsOf(q)
}

// outer returns whichever of two ends lies further in the given direction.
func outer(x, y *big.Rat, dir direction) *big.Rat {
	if x == nil || y != nil && x.Cmp(y) == int(dir) {
		return x
	}
	return y
}

// inner returns the end that outer does not.
func inner(x, y *big.Rat, dir direction) *big.Rat {
	if outer(x, y, dir) == x {
		return y
	}
	return x
}

// Mul returns q·r.
func (q Quantity) Mul(r Quantity) Quantity {
	if null, ok := firstNull(q, r); ok {
		return null
	}
	if q.isFraction() && r.isFraction() {
		return ofRat(new(big.Rat).Mul(q.lo, r.lo))
	}
	if q.isFraction() {
		q, r = r, q
	}
	lo, hi := product(q, r)
	if q.poly != nil && r.isFraction() && r.lo.Sign() != 0 {
		return algebraic(q.poly.Scale(r.lo), lo, hi)
	}
	return rounded(max(q.status, r.status), lo, hi).withGuess(q, r, (*big.Rat).Mul).withDoubtsOf(q, r)
}

// product returns the least and the greatest product of an end of q and one of r.
func product(q, r Quantity) (lo, hi *big.Rat) {
	if q.lo != nil && q.hi != nil && r.lo != nil && r.hi != nil && q.lo.Sign() >= 0 && r.lo.Sign() >= 0 {
		return new(big.Rat).Mul(q.lo, r.lo), new(big.Rat).Mul(q.hi, r.hi)
	}
	qSigns := [2]int{q.lowerSign(), q.upperSign()}
	rSigns := [2]int{r.lowerSign(), r.upperSign()}
	var finite []*big.Rat
	var unboundedBelow, unboundedAbove bool
	for i, x := range [2]*big.Rat{q.lo, q.hi} {
		for j, y := range [2]*big.Rat{r.lo, r.hi} {
			switch sign := qSigns[i] * rSigns[j]; {
			case sign == 0:
				finite = append(finite, new(big.Rat))
			case x != nil && y != nil:
				finite = append(finite, new(big.Rat).Mul(x, y))
			case sign < 0:
				unboundedBelow = true
			default:
				unboundedAbove = true
			}
		}
	}
	if !unboundedBelow {
		lo = slices.MinFunc(finite, (*big.Rat).Cmp)
	}
	if !unboundedAbove {
		hi = slices.MaxFunc(finite, (*big.Rat).Cmp)
	}
	return lo, hi
}

// Div returns q/r.
func (q Quantity) Div(r Quantity) Quantity { return q.Mul(r.Inv()) }

// Inv returns 1/q. It is null for zero. For an interval that holds zero it is
// unbounded, and has a [Quantity.Doubt].
func (q Quantity) Inv() Quantity {
	if q.IsNull() {
		return q
	}
	negative := q.lowerSign() < 0
	positive := q.upperSign() > 0
	inv := func(x *big.Rat) *big.Rat {
		switch {
		case negative && positive || x != nil && x.Sign() == 0:
			return nil
		case x == nil:
			return new(big.Rat)
		}
		return new(big.Rat).Inv(x)
	}
	switch {
	case !negative && !positive:
		return outsideDomain(q.status, "division by zero")
	case q.poly != nil:
		return algebraic(q.poly.Reverse(), inv(q.hi), inv(q.lo))
	}
	r := interval(q.status, inv(q.hi), inv(q.lo)).withDoubtsOf(q)
	if q.value != nil {
		r = r.WithValue(inv(q.value))
	}
	if q.lowerSign() <= 0 && q.upperSign() >= 0 {
		return r.withDoubt("a divisor may be zero")
	}
	return r
}

// Floor returns the greatest integer at most q. It is exact if q is exact, or if
// a certified interval decides it.
func (q Quantity) Floor() Quantity { return q.integer(down) }

// Ceil returns the least integer at least q, and is exact when Floor would be.
func (q Quantity) Ceil() Quantity { return q.integer(up) }

// integer rounds q to an integer in the given direction.
func (q Quantity) integer(dir direction) Quantity {
	if q.poly != nil {
		// The interval is narrowed to hold at most one integer, and then cut at it.
		q = q.Narrow(exponent(q.hi) + 4)
		q = q.cutAt(new(big.Rat).SetInt(fixed(q.lo, 0, up)))
		return BigInt(fixed(q.point(), 0, dir))
	}
	return q.increasing(func(x *big.Rat, _ direction) *big.Rat {
		return new(big.Rat).SetInt(fixed(x, 0, dir))
	})
}

// increasing applies a function that never decreases, given as bounds on it from
// either side. It may return nil for no bound.
func (q Quantity) increasing(f func(*big.Rat, direction) *big.Rat) Quantity {
	if q.IsNull() {
		return q
	}
	at := func(x *big.Rat, dir direction) *big.Rat {
		if x == nil {
			return nil
		}
		return f(x, dir)
	}
	return interval(q.status, at(q.lo, down), at(q.hi, up)).WithValue(at(q.value, down)).withDoubtsOf(q)
}

// Max returns the greatest of its arguments, or null if there are none.
func Max(qs ...Quantity) Quantity { return extreme(qs, up) }

// Min returns the least of its arguments, or null if there are none.
func Min(qs ...Quantity) Quantity { return extreme(qs, down) }

// extreme returns the argument that lies furthest in the given direction.
func extreme(qs []Quantity, dir direction) Quantity {
	if len(qs) == 0 {
		return Null("there is nothing to compare")
	}
	best := qs[0]
	for _, q := range qs[1:] {
		if null, ok := firstNull(best, q); ok {
			return null
		}
		best = further(best, q, dir).withDoubtsOf(best, q)
	}
	return best
}

// further returns whichever of two numbers lies further in the given direction, or
// an interval that holds it.
func further(q, r Quantity, dir direction) Quantity {
	order := LessEq
	if dir == down {
		order = func(a, b Quantity) Truth { return LessEq(b, a) }
	}
	switch {
	case order(r, q) == True:
		return q
	case order(q, r) == True:
		return r
	}
	lo := inner(q.lo, r.lo, down)
	hi := outer(q.hi, r.hi, up)
	if dir == down {
		lo, hi = outer(q.lo, r.lo, down), inner(q.hi, r.hi, up)
	}
	pick := func(_, x, y *big.Rat) *big.Rat { return outer(x, y, dir) }
	return interval(max(q.status, r.status), lo, hi).withGuess(q, r, pick)
}

// Intersect combines two accounts of the same number. An exact one is returned
// as it is. Otherwise the result has the tighter end on each side and the weaker
// status. If the two contradict each other, the one with the stronger status
// wins, and the result is null if neither has it or if both claim a proof.
func Intersect(q, r Quantity) Quantity {
	if null, ok := firstNull(q, r); ok {
		return null
	}
	if r.status < q.status {
		q, r = r, q
	}
	lo := inner(q.lo, r.lo, down)
	hi := inner(q.hi, r.hi, up)
	apart := lo != nil && hi != nil && lo.Cmp(hi) > 0
	switch {
	case Equal(q, r) == False || apart && q.status == r.status:
		return Unknown("two bounds on it contradict each other")
	case apart || q.status == Exact || r.status > q.status && lo == q.lo && hi == q.hi:
		return q
	}
	both := interval(r.status, lo, hi).WithValue(r.value).WithValue(q.value)
	if q.doubtful && r.doubtful {
		return both.withDoubtsOf(q)
	}
	return both
}
