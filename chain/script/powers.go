package script

import (
	"fmt"
	"math/big"
	"strconv"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// pow is pow(base, exponent), for a whole exponent.
func pow(m *meter, base, exponent starlark.Value) (starlark.Value, error) {
	if _, whole := exponent.(starlark.Int); !whole {
		return nil, fmt.Errorf("the exponent must be a whole number, not a %s", exponent.Type())
	}
	k, short := asShortInt(exponent)
	// A factor of b bits adds at least b−1 to a product.
	leastBits := max(k, -k) * max(0, bitLength(base)-1)
	if !short || leastBits > maxBits {
		return nil, errLongNumber
	}
	if v, ok := base.(*variable); ok {
		return m.powerOfVariable(v, k)
	}
	if !isNumber(base) { // it could not be a key
		return nil, errNotExact(base)
	}
	units := 32 + productWork(leastBits/64, leastBits/64)
	return m.remembered(operation{syntax.STARSTAR, base, exponent}, units, func() (starlark.Value, error) {
		r, err := exact(base)
		switch {
		case err != nil:
			return nil, err
		case k >= 0:
			return number(chain.Powers(r)(k)), nil
		case r.Sign() == 0:
			return nil, errDivisionByZero
		}
		return number(chain.Powers(new(big.Rat).Inv(r))(-k)), nil
	})
}

const (
	// maxExponent bounds the size of an argument of exp.
	maxExponent = 100_000
	// maxMultiple bounds the power of a rounded number that stands for a value of exp.
	maxMultiple = 256
)

// exponentials computes exp for one script.
//
// If each value were rounded by itself, exp(a)·exp(b) would not be exp(a+b), and a Metropolis
// chain would not be reversible. So where the arguments are small multiples of one unit, only
// the exponential of the unit is rounded, and the others are its exact powers. The unit is
// found by loading the script once without it.
type exponentials struct {
	unit *big.Rat // nil for none

	// While the script is loaded, these gather the sizes of the arguments other than 0.
	closed bool
	sizes  map[string]*big.Rat
}

// exp is exp(x), rounded to 30 digits. A float stands for the decimal that it prints as, to 15 digits.
func (e *exponentials) exp(m *meter, arg starlark.Value) (starlark.Value, error) {
	if !isNumber(arg) {
		return nil, errNotExact(arg)
	}
	const roundingWork = 1 << 12
	return m.remembered(operation{op: syntax.TILDE, x: arg}, roundingWork, func() (starlark.Value, error) {
		x, err := exact(arg)
		if float, ok := arg.(starlark.Float); ok {
			x, err = quantity.ParseRat(strconv.FormatFloat(float64(float), 'e', 14, 64))
		}
		if err != nil {
			return nil, err
		}
		return e.of(x)
	})
}

func (e *exponentials) of(x *big.Rat) (starlark.Value, error) {
	size := new(big.Rat).Abs(x)
	switch {
	case x.Sign() == 0:
		return starlark.MakeInt(1), nil
	case size.Cmp(big.NewRat(maxExponent, 1)) > 0:
		return nil, work.Limitf("the argument must lie within ±%d", maxExponent)
	}
	if !e.closed && len(e.sizes) <= maxMultiple {
		e.sizes[size.RatString()] = size
	}
	k := 1
	if e.unit != nil {
		if multiple, ok := multipleOf(size, e.unit); ok {
			size, k = e.unit, multiple
		}
	}
	rounded, ok := quantity.Rat(size).Exp().Round()
	if !ok {
		return nil, work.Limitf("its value at %.40s cannot be found to %d digits", x.RatString(), quantity.RoundedDigits)
	}
	value := chain.Powers(rounded)(k)
	if x.Sign() < 0 {
		value = new(big.Rat).Inv(value)
	}
	return number(value), nil
}

// multipleOf returns x/unit if that is whole and at most maxMultiple.
func multipleOf(x, unit *big.Rat) (int, bool) {
	k := new(big.Rat).Quo(x, unit)
	return int(k.Num().Int64()), k.IsInt() && k.Num().Cmp(big.NewInt(maxMultiple)) <= 0
}

// commonUnit returns the greatest common divisor of the arguments so far, or nil if powers of
// it would gain nothing or be too long. Two arguments, neither a multiple of the other, are
// related by no equation a + b = c.
func (e *exponentials) commonUnit() *big.Rat {
	if len(e.sizes) < 2 {
		return nil
	}
	unit := new(big.Rat)
	for _, size := range e.sizes {
		a := new(big.Int).Mul(unit.Num(), size.Denom())
		b := new(big.Int).Mul(size.Num(), unit.Denom())
		unit.SetFrac(new(big.Int).GCD(nil, nil, a, b), new(big.Int).Mul(unit.Denom(), size.Denom()))
	}
	for _, size := range e.sizes {
		if _, ok := multipleOf(size, unit); !ok {
			return nil
		}
	}
	if len(e.sizes) == 2 && e.sizes[unit.RatString()] == nil {
		return nil
	}
	return unit
}
