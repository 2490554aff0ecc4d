package script

import (
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxBits bounds the length of a number, so that no one operation on it takes long.
const maxBits = 1 << 20

var (
	errLongNumber     = work.Limitf("the script would make a number of more than %d bits", maxBits)
	errDivisionByZero = errors.New("division by zero")
)

// A fraction is an exact number that is not whole. Whole results become ints, so
// that ==, hashing and indexing work as expected.
type fraction struct{ *big.Rat }

func (f fraction) String() string       { return f.RatString() }
func (f fraction) Type() string         { return "fraction" }
func (f fraction) Freeze()              {}
func (f fraction) Truth() starlark.Bool { return true }

func (f fraction) Hash() (uint32, error) {
	const multiplier = 2654435761 // Knuth's, near 2³²/φ
	return (uint32(f.Num().Bits()[0])*multiplier + uint32(f.Denom().Bits()[0])) * multiplier >> 8, nil
}

// Cmp implements starlark.TotallyOrdered.
func (f fraction) Cmp(other starlark.Value, _ int) (int, error) {
	return f.Rat.Cmp(other.(fraction).Rat), nil
}

// Unary implements starlark.HasUnary, for which nil means that there is no such operation.
func (f fraction) Unary(op syntax.Token) (starlark.Value, error) {
	switch op {
	case syntax.PLUS:
		return f, nil
	case syntax.MINUS:
		return fraction{new(big.Rat).Neg(f.Rat)}, nil
	}
	return nil, nil
}

// truncated returns the fraction rounded towards 0.
func (f fraction) truncated() starlark.Int {
	return starlark.MakeBigInt(new(big.Int).Quo(f.Num(), f.Denom()))
}

// float returns the nearest float.
func (f fraction) float() starlark.Float {
	nearest, _ := f.Float64()
	return starlark.Float(nearest)
}

func isFraction(v starlark.Value) bool {
	_, ok := v.(fraction)
	return ok
}

// isNumber reports whether v is an int, a fraction or a float.
func isNumber(v starlark.Value) bool {
	switch v.(type) {
	case starlark.Int, fraction, starlark.Float:
		return true
	}
	return false
}

// number returns r as an int or a fraction.
func number(r *big.Rat) starlark.Value {
	if r.IsInt() {
		return starlark.MakeBigInt(r.Num())
	}
	return fraction{r}
}

// exact returns the value of an int or a fraction. It must not be modified.
func exact(v starlark.Value) (*big.Rat, error) {
	switch v := v.(type) {
	case fraction:
		return v.Rat, nil
	case starlark.Int:
		if n, fits := v.Int64(); fits {
			return new(big.Rat).SetInt64(n), nil
		}
		return new(big.Rat).SetInt(v.BigInt()), nil
	case starlark.Float:
		return nil, fmt.Errorf("%v is a float, which is not exact; write a fraction such as 1/3", v)
	}
	return nil, fmt.Errorf("want a whole number or a fraction, not a %s", v.Type())
}

// exactPair is exact for the two operands of an operator.
func exactPair(x, y starlark.Value) (a, b *big.Rat, err error) {
	if a, err = exact(x); err != nil {
		return nil, nil, err
	}
	b, err = exact(y)
	return a, b, err
}

// A shortRatio is a number whose parts are below 2³¹ in size, so that a sum of two
// products of them fits in an int64. Nearly all of a script's numbers are such.
type shortRatio struct{ num, den int64 }

func asShortRatio(v starlark.Value) (r shortRatio, ok bool) {
	const most = 1<<31 - 1
	switch v := v.(type) {
	case starlark.Int:
		r.num, ok = v.Int64()
		r.den = 1
	case fraction:
		ok = v.Num().IsInt64() && v.Denom().IsInt64()
		r = shortRatio{v.Num().Int64(), v.Denom().Int64()}
	}
	return r, ok && -most <= r.num && r.num <= most && r.den <= most
}

// reduced returns num/den as an int or a fraction. The denominator is not 0.
func reduced(num, den int64) starlark.Value {
	if den < 0 {
		num, den = -num, -den
	}
	common := int64(ints.GCD(uint64(max(num, -num)), uint64(den)))
	if common == den {
		return starlark.MakeInt64(num / den)
	}
	r := new(big.Rat).SetInt64(num / common)
	r.Denom().SetInt64(den / common)
	return fraction{r}
}

// operateExactly applies +, -, *, /, // or % to two numbers, of which neither may be a float.
func (m *meter) operateExactly(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	const shortWork = 16
	a, shortA := asShortRatio(x)
	b, shortB := asShortRatio(y)
	if shortA && shortB && b.num != 0 {
		if err := m.spend(shortWork); err != nil {
			return nil, err
		}
		switch op {
		case syntax.PLUS:
			return m.counted(reduced(a.num*b.den+b.num*a.den, a.den*b.den), nil)
		case syntax.MINUS:
			return m.counted(reduced(a.num*b.den-b.num*a.den, a.den*b.den), nil)
		case syntax.STAR:
			return m.counted(reduced(a.num*b.num, a.den*b.den), nil)
		case syntax.SLASH:
			return m.counted(reduced(a.num*b.den, a.den*b.num), nil)
		}
	}
	// Most of the work is the gcd that reduces the result.
	n := words(x) + words(y)
	if err := m.spend(2*shortWork*n + productWork(n, n)); err != nil {
		return nil, err
	}
	return m.countedNumber(operateOnRats(op, x, y))
}

func operateOnRats(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	a, b, err := exactPair(x, y)
	if err != nil {
		return nil, err
	}
	r := new(big.Rat)
	switch op {
	case syntax.PLUS:
		return number(r.Add(a, b)), nil
	case syntax.MINUS:
		return number(r.Sub(a, b)), nil
	case syntax.STAR:
		return number(r.Mul(a, b)), nil
	}
	if b.Sign() == 0 {
		return nil, errDivisionByZero
	}
	r.Quo(a, b)
	if op == syntax.SLASH {
		return number(r), nil
	}
	floor := new(big.Int).Div(r.Num(), r.Denom()) // Euclidean, and the denominator is positive
	if op == syntax.SLASHSLASH {
		return starlark.MakeBigInt(floor), nil
	}
	r.Mul(r.SetInt(floor), b)
	return number(r.Sub(a, r)), nil
}

// countedNumber is counted for a number, which it refuses if it is too long.
func (m *meter) countedNumber(v starlark.Value, err error) (starlark.Value, error) {
	if err == nil && bitLength(v) > maxBits {
		return nil, errLongNumber
	}
	return m.counted(v, err)
}
