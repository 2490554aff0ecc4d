package script

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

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
	}
	return nil, errNotExact(v)
}

func errNotExact(v starlark.Value) error {
	if _, ok := v.(starlark.Float); ok {
		return fmt.Errorf("%v is a float, which is not exact; write a fraction such as 1/3", v)
	}
	return fmt.Errorf("want a whole number or a fraction, not a %s", v.Type())
}

// exactPair is exact for the two operands of an operator.
func exactPair(x, y starlark.Value) (a, b *big.Rat, err error) {
	if a, err = exact(x); err != nil {
		return nil, nil, err
	}
	b, err = exact(y)
	return a, b, err
}

// asShortInt returns a whole number that is below 2³¹ in size.
func asShortInt(v starlark.Value) (int, bool) {
	whole, ok := v.(starlark.Int)
	if !ok {
		return 0, false
	}
	n, ok := whole.Int64()
	return int(n), ok && n == int64(int32(n))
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

// results remembers operations on numbers, since a step does the same few again and again.
// A number is known by its address, and a remembered result keeps its own.
type results map[operation]starlark.Value

// An operation has an operator, or else STARSTAR for pow or TILDE for exp.
type operation struct {
	op   syntax.Token
	x, y starlark.Value
}

// remembered returns the result of an operation on ints and fractions, and counts its work
// whether or not it must be done.
func (m *meter) remembered(key operation, units int, do func() (starlark.Value, error)) (starlark.Value, error) {
	const mostResults, longestResult = 1 << 12, 256 // the second in words
	if err := m.spend(units); err != nil {
		return nil, err
	}
	if result := m.results[key]; result != nil {
		return result, nil
	}
	result, err := m.countedNumber(do())
	if err != nil || words(result)+words(key.x)+words(key.y) > longestResult {
		return result, err
	}
	if m.results == nil || len(m.results) == mostResults {
		m.results = results{}
	}
	m.results[key] = result
	return result, nil
}

// operateExactly applies +, -, *, /, // or % to two numbers, of which neither may be a float.
func (m *meter) operateExactly(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	// Most of the work is the gcd that reduces the result.
	n := words(x) + words(y)
	do := func() (starlark.Value, error) { return operateOnRats(op, x, y) }
	return m.remembered(operation{op, x, y}, 16*n+productWork(n, n), do)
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

// compareNumbers refuses to compare a fraction with a float, since 1/10 is not 0.1.
func (m *meter) compareNumbers(op syntax.Token, x, y starlark.Value) (bool, error) {
	a, shortA := asShortRatio(x)
	b, shortB := asShortRatio(y)
	if shortA && shortB {
		return holds(op, cmp.Compare(a.num*b.den, b.num*a.den)), nil
	}
	if err := m.spend(productWork(words(x), words(y))); err != nil {
		return false, err
	}
	if !isFraction(x) && !isFraction(y) {
		return starlark.Compare(op, x, y)
	}
	p, q, err := exactPair(x, y)
	if err != nil {
		return false, err
	}
	return holds(op, p.Cmp(q)), nil
}

// appendKey appends bytes that tell an int or a fraction from all others, and show where they end.
func appendKey(key []byte, v starlark.Value) ([]byte, error) {
	if r, short := asShortRatio(v); short {
		return binary.AppendVarint(binary.AppendVarint(key, r.den), r.num), nil
	}
	r, err := exact(v)
	if err != nil {
		return nil, err
	}
	key = binary.AppendVarint(key, int64(r.Sign()-1)) // which is no denominator
	for _, part := range [2][]big.Word{r.Num().Bits(), r.Denom().Bits()} {
		key = binary.AppendUvarint(key, uint64(len(part)))
		for _, word := range part {
			key = binary.LittleEndian.AppendUint64(key, uint64(word))
		}
	}
	return key, nil
}
