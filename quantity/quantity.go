package quantity

import (
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/poly"
)

// Status says how well a quantity is known. A greater status is a weaker one.
type Status uint8

// The statuses, strongest first. That of a null quantity is zero.
const (
	Exact     Status = iota + 1 // a fraction, or an isolated root of a polynomial
	Certified                   // proved to lie in the interval, rounding included
	Numerical                   // floating point, with an estimate of the error
	Estimated                   // Monte Carlo, with a 95% interval
)

// String returns the status as JSON and text output spell it.
func (s Status) String() string {
	if s > Estimated {
		s = 0
	}
	return [...]string{"null", "exact", "certified", "numerical", "estimated"}[s]
}

// Proved reports whether the status is Exact or Certified.
func (s Status) Proved() bool { return s == Exact || s == Certified }

// Quantity is an immutable number with a status. The zero value is null.
// Constructors copy their arguments and accessors return copies.
type Quantity struct {
	status   Status
	doubtful bool      // it is not known whether the number exists
	lo, hi   *big.Rat  // nil is unbounded; equal for a fraction
	value    *big.Rat  // the best guess within an interval; nil is the middle
	poly     poly.Poly // of an algebraic number: its only root in (lo, hi) is simple
	why      string    // the reason that it is null or doubtful
}

// Rat returns r as an exact quantity, or null if r is nil.
func Rat(r *big.Rat) Quantity {
	if r == nil {
		return Quantity{}
	}
	return ofRat(clone(r))
}

// Int returns n as an exact quantity.
func Int(n int) Quantity { return ofRat(new(big.Rat).SetInt64(int64(n))) }

// BigInt returns n as an exact quantity.
func BigInt(n *big.Int) Quantity { return ofRat(new(big.Rat).SetInt(n)) }

// Frac returns num/den as an exact quantity, or null if den is zero.
func Frac(num, den int) Quantity { return Int(num).Div(Int(den)) }

// ofRat is [Rat] without the copy.
func ofRat(r *big.Rat) Quantity { return Quantity{status: Exact, lo: r, hi: r} }

// Between returns a quantity in [lo, hi], where a nil end is unbounded. A proved
// interval is Exact if its ends meet and Certified if not. Ends in the wrong
// order give null, and so does the status of a null.
func Between(status Status, lo, hi *big.Rat) Quantity {
	if status == 0 {
		return Quantity{}
	}
	if lo != nil && hi != nil && lo.Cmp(hi) > 0 {
		return Null("the lower bound exceeds the upper bound")
	}
	return interval(status, clone(lo), clone(hi))
}

// interval is Between for ends that are in order and that it may keep.
func interval(status Status, lo, hi *big.Rat) Quantity {
	if status <= Certified {
		if lo != nil && hi != nil && fraction.Same(lo, hi) {
			return ofRat(lo)
		}
		status = Certified
	}
	return Quantity{status: status, lo: lo, hi: hi}
}

// Around returns a quantity in [lo, hi] whose best guess is value. An end that is
// infinite or NaN is unbounded.
func Around(status Status, value, lo, hi float64) Quantity {
	if math.IsNaN(value) {
		return Unknown("the computation gave no number")
	}
	if status > Certified && lo <= value && value <= hi { // floats compare far faster than fractions
		return Quantity{status: status, lo: exactly(lo), hi: exactly(hi), value: exactly(value)}
	}
	return Between(status, exactly(lo), exactly(hi)).WithValue(exactly(value))
}

// WithValue sets the best guess within an interval, moving it to the nearer end
// if it lies outside. It leaves exact and null quantities as they are.
func (q Quantity) WithValue(value *big.Rat) Quantity {
	switch {
	case q.status <= Exact || value == nil:
	case q.lo != nil && value.Cmp(q.lo) < 0:
		q.value = q.lo
	case q.hi != nil && value.Cmp(q.hi) > 0:
		q.value = q.hi
	default:
		q.value = clone(value)
	}
	return q
}

// Status returns how well the quantity is known.
func (q Quantity) Status() Status { return q.status }

// Rat returns the quantity if it is an exact fraction.
func (q Quantity) Rat() (*big.Rat, bool) {
	if !q.isFraction() {
		return nil, false
	}
	return clone(q.lo), true
}

func (q Quantity) isFraction() bool { return q.status == Exact && q.poly == nil }

// Lower returns the lower end, or nil if there is none.
func (q Quantity) Lower() *big.Rat { return clone(q.lo) }

// Upper returns the upper end, or nil if there is none.
func (q Quantity) Upper() *big.Rat { return clone(q.hi) }

// Value returns the best guess: the one that was set, or else the middle of the
// interval, or else its only end. It is nil if there is none.
func (q Quantity) Value() *big.Rat { return clone(q.point()) }

// point is [Quantity.Value] without the copy.
func (q Quantity) point() *big.Rat {
	switch {
	case q.value != nil:
		return q.value
	case q.lo == nil:
		return q.hi
	case q.hi == nil || q.isFraction():
		return q.lo
	}
	sum := new(big.Rat).Add(q.lo, q.hi)
	return sum.Mul(sum, big.NewRat(1, 2))
}

// Float64 returns the float nearest to Value, or NaN if there is none.
func (q Quantity) Float64() float64 {
	v := q.point()
	if v == nil {
		return math.NaN()
	}
	f, _ := nearest(v)
	return f
}

// Bounds returns the ends as floats, rounded outwards. A missing end is infinite.
func (q Quantity) Bounds() (lo, hi float64) { return toFloat(q.lo, down), toFloat(q.hi, up) }

func clone(r *big.Rat) *big.Rat {
	if r == nil {
		return nil
	}
	return new(big.Rat).Set(r)
}
