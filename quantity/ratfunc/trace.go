package ratfunc

import (
	"math/big"
	"slices"
	"sync"

	"github.com/oddwalk/oddwalk/internal/poly"
	"github.com/oddwalk/oddwalk/quantity"
)

// An Opaque error says that something cannot be followed as a rational function of the
// parameter. Nothing is wrong with the input, but nothing is proved.
type Opaque string

func (e Opaque) Error() string { return string(e) }

// A Trace gives signs at one value of the parameter, and records what it was asked about.
// It is safe for concurrent use. A nil trace will do for constants.
type Trace struct {
	at     quantity.Quantity
	alone  bool // the result is wanted at this value only
	mu     sync.Mutex
	narrow []quantity.Quantity // at, to 128·2^i bits
	asked  map[string]question
	lost   error
}

// A question is a polynomial, with its sign at the value.
type question struct {
	poly.Poly
	sign int
}

// At returns a trace for a computation at one exact value alone.
func At(x quantity.Quantity) *Trace { return &Trace{at: x, alone: true, asked: map[string]question{}} }

// Value returns the value of the parameter at which signs are taken.
func (t *Trace) Value() quantity.Quantity { return t.at }

// Parameter returns the parameter. That is a constant if the trace is for one fraction alone.
func (t *Trace) Parameter() Func {
	if x, ok := t.at.Rat(); ok && t.alone {
		return Const(x)
	}
	return Parameter()
}

// Sign returns the sign of f, which must have no pole at the value.
func (t *Trace) Sign(f Func) int {
	if f.num == nil {
		return f.factor().Sign()
	}
	return f.scale.Sign() * t.PolynomialSign(f.num) * t.PolynomialSign(f.den)
}

// Compare returns the sign of f − g.
func (t *Trace) Compare(f, g Func) int { return t.Sign(f.Sub(g)) }

// PolynomialSign is [Trace.Sign] for a polynomial.
func (t *Trace) PolynomialSign(p poly.Poly) int {
	if p.Degree() < 1 {
		return t.Peek(p)
	}
	key := p.String()
	t.mu.Lock()
	q, known := t.asked[key]
	t.mu.Unlock()
	if known {
		return q.sign
	}
	q = question{p, t.Peek(p)}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.asked[key] = q
	return q.sign
}

// Lose records that the computation used the parameter in a way that signs do not capture.
// [Cover] then fails with this reason.
func (t *Trace) Lose(reason Opaque) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lost == nil || reason.Error() < t.lost.Error() { // so that the order of calls does not matter
		t.lost = reason
	}
}

// Fraction returns the value of f if the parameter is a fraction. Otherwise it returns a
// fraction near that value, with the same sign. It must not be modified.
func (t *Trace) Fraction(f Func) *big.Rat {
	if f.num == nil {
		return f.factor()
	}
	if x, ok := t.at.Rat(); ok {
		return f.At(x)
	}
	sign := t.Sign(f)
	if sign == 0 {
		return new(big.Rat)
	}
	for level := 0; ; level++ {
		if near := f.At(t.narrowed(level).Lower()); near != nil && near.Sign() == sign {
			return near
		}
	}
}

// Peek returns the sign of a polynomial, and does not record it. The caller must have its own
// proof that its result stays the same where that sign changes.
//
// At an irrational value it encloses the polynomial ever more tightly. That would not end if the
// value were a root, which shows as a change of sign of the gcd with the value's own polynomial.
func (t *Trace) Peek(p poly.Poly) int {
	switch p.Degree() {
	case -1:
		return 0
	case 0:
		return p[0].Sign()
	}
	for level := 0; ; level++ {
		at := t.narrowed(level)
		if x, ok := at.Rat(); ok {
			return p.Sign(x)
		}
		if sign := signThroughout(p, at.Lower(), at.Upper(), 192<<level); sign != 0 {
			return sign
		}
		if level == 0 {
			common := poly.GCD(p.Primitive(), at.Polynomial())
			if common.Sign(at.Lower()) != common.Sign(at.Upper()) {
				return 0
			}
		}
	}
}

func (t *Trace) narrowed(level int) quantity.Quantity {
	t.mu.Lock()
	defer t.mu.Unlock()
	for last := t.at; len(t.narrow) <= level; {
		if len(t.narrow) > 0 {
			last = t.narrow[len(t.narrow)-1]
		}
		t.narrow = append(t.narrow, last.Narrow(128<<len(t.narrow)))
	}
	return t.narrow[level]
}

// signThroughout returns the sign that p has on all of [lo, hi], or 0 if it cannot show one. The
// interval must not have 0 inside. The positive terms, and the negative ones, each grow with |x|.
func signThroughout(p poly.Poly, lo, hi *big.Rat, precision uint) int {
	near, far, mirrored := lo, hi, lo.Sign() < 0
	if mirrored {
		near = new(big.Rat).Neg(hi)
		far = new(big.Rat).Neg(lo)
	}
	// terms adds up the sizes of the terms that have the given sign.
	terms := func(sign int, at *big.Rat, mode big.RoundingMode) *big.Float {
		number := func() *big.Float { return new(big.Float).SetPrec(precision).SetMode(mode) }
		x := number().SetRat(at)
		sum := number()
		term := number()
		var size big.Int
		for i, c := range slices.Backward(p) {
			sum.Mul(sum, x)
			if flipped := mirrored && i%2 == 1; c.Sign() != 0 && (c.Sign() == sign) != flipped {
				sum.Add(sum, term.SetInt(size.Abs(c)))
			}
		}
		return sum
	}
	for _, sign := range []int{1, -1} {
		if terms(sign, near, big.ToZero).Cmp(terms(-sign, far, big.AwayFromZero)) > 0 {
			return sign
		}
	}
	return 0
}
