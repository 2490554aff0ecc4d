package script

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// maxDegree bounds the degree of a variable.
const maxDegree = 500

var errHighDegree = work.Limitf("the script would make a function of the parameter of degree above %d", maxDegree)

// A variable is a number that is a rational function of a parameter, and not a constant one.
//
// A script can do arithmetic with it, compare it and use it as a probability or a weight, and all
// that it learns so goes through the trace. To anything else it is a value of an unknown type, which
// Starlark can only name, print or hash. Each of those tells the trace that the proof is lost.
type variable struct {
	function ratfunc.Func
	trace    *ratfunc.Trace
}

func (v *variable) lose() {
	v.trace.Lose("the script uses the parameter other than by + - * /, pow, abs, comparisons, flip, choose and weight")
}

func (v *variable) String() string {
	v.lose()
	return v.value()
}

func (v *variable) Type() string {
	v.lose()
	return "fraction"
}

func (v *variable) Hash() (uint32, error) {
	v.lose()
	return 0, errors.New("a number that varies cannot be a key")
}

func (v *variable) Freeze()              {}
func (v *variable) Truth() starlark.Bool { return v.trace.Sign(v.function) != 0 }

// value spells the value at the trace, for a message.
func (v *variable) value() string { return v.trace.Fraction(v.function).RatString() }

// Cmp implements starlark.TotallyOrdered.
func (v *variable) Cmp(other starlark.Value, _ int) (int, error) {
	return v.trace.Compare(v.function, other.(*variable).function), nil
}

// Unary implements starlark.HasUnary.
func (v *variable) Unary(op syntax.Token) (starlark.Value, error) {
	switch op {
	case syntax.PLUS:
		return v, nil
	case syntax.MINUS:
		return &variable{v.function.Neg(), v.trace}, nil
	}
	return nil, nil
}

func (v *variable) abs() starlark.Value {
	if v.trace.Sign(v.function) < 0 {
		return &variable{v.function.Neg(), v.trace}
	}
	return v
}

// traceOf returns the trace of the first variable among some values, or nil if there is none.
func traceOf(values ...starlark.Value) *ratfunc.Trace {
	for _, value := range values {
		if v, ok := value.(*variable); ok {
			return v.trace
		}
	}
	return nil
}

// functionsOf returns ints, fractions and variables as functions, and counts the work of one operation on them.
func (m *meter) functionsOf(values ...starlark.Value) ([]ratfunc.Func, error) {
	functions := make([]ratfunc.Func, len(values))
	for i, value := range values {
		if v, ok := value.(*variable); ok {
			functions[i] = v.function
		} else if r, err := exact(value); err == nil {
			functions[i] = ratfunc.Const(r)
		} else {
			return nil, err
		}
		n := 1 + functions[i].Degree() + functions[i].Bits()/64
		if err := m.spend(64*n + productWork(n, n)); err != nil {
			return nil, err
		}
	}
	return functions, nil
}

// ofFunction returns a function as an int, a fraction or a variable.
func (m *meter) ofFunction(t *ratfunc.Trace, f ratfunc.Func) (starlark.Value, error) {
	if r, constant := f.Constant(); constant {
		return m.countedNumber(number(r), nil)
	}
	switch {
	case f.Degree() > maxDegree:
		return nil, errHighDegree
	case f.Bits() > maxBits:
		return nil, errLongNumber
	}
	return &variable{f, t}, m.allocate(nil, (f.Degree()+2)*2*headerBytes+f.Bits()/8)
}

// operateOnVariable applies +, -, * or / to two numbers, of which one is a variable.
func (m *meter) operateOnVariable(t *ratfunc.Trace, op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	operands, err := m.functionsOf(x, y)
	if errors.Is(err, work.ErrLimit) {
		return nil, err
	}
	if err != nil {
		return starlark.Binary(op, x, y) // which loses the trace
	}
	f, g := operands[0], operands[1]
	switch op {
	case syntax.PLUS:
		return m.ofFunction(t, f.Add(g))
	case syntax.MINUS:
		return m.ofFunction(t, f.Sub(g))
	case syntax.STAR:
		return m.ofFunction(t, f.Mul(g))
	case syntax.SLASH:
		if t.Sign(g) == 0 {
			return nil, errDivisionByZero
		}
		return m.ofFunction(t, f.Quo(g))
	}
	return starlark.Binary(op, x, y)
}

// compareVariable is compare for two values, of which one is a variable.
func (m *meter) compareVariable(t *ratfunc.Trace, op syntax.Token, x, y starlark.Value) (bool, error) {
	numeric := func(v starlark.Value) bool { return isNumber(v) || traceOf(v) != nil }
	if isEquality(op) && (!numeric(x) || !numeric(y)) {
		return op == syntax.NEQ, nil
	}
	operands, err := m.functionsOf(x, y)
	if err != nil {
		return false, err
	}
	return holds(op, t.Compare(operands[0], operands[1])), nil
}

// powerOfVariable is pow for a base that is a variable.
func (m *meter) powerOfVariable(v *variable, k int) (starlark.Value, error) {
	size := max(k, -k)
	switch {
	case size*v.function.Degree() > maxDegree:
		return nil, errHighDegree
	case size*size*v.function.Bits() > 64*maxBits:
		return nil, errLongNumber
	case k < 0 && v.trace.Sign(v.function) == 0:
		return nil, errDivisionByZero
	}
	if err := m.spend(64 + size*size*v.function.Degree()); err != nil {
		return nil, err
	}
	return m.ofFunction(v.trace, v.function.Pow(k))
}

// flipVariable is flip for a probability that is a variable.
func (m *meter) flipVariable(v *variable) (starlark.Value, error) {
	rest := ratfunc.Int(1).Sub(v.function)
	if v.trace.Sign(v.function) < 0 || v.trace.Sign(rest) < 0 {
		return nil, fmt.Errorf("the probability %.40s is not from 0 to 1", v.value())
	}
	law, err := m.varyingLaw(v.trace, []starlark.Value{v, &variable{rest, v.trace}})
	if err != nil {
		return nil, err
	}
	return starlark.Bool(m.chance.dice.Choose(law) == 0), nil
}

// varyingLaw is lawOf for weights of which some are variables.
func (m *meter) varyingLaw(t *ratfunc.Trace, items []starlark.Value) (*chain.Weights, error) {
	weights, err := m.functionsOf(items...)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprint(weights)
	if law := m.chance.varyingLaws[key]; law != nil {
		return law, nil
	}
	for _, weight := range weights {
		if t.Sign(weight) < 0 {
			return nil, fmt.Errorf("the weight %.40s is negative", t.Fraction(weight).RatString())
		}
	}
	if !slices.ContainsFunc(weights, func(weight ratfunc.Func) bool { return t.Sign(weight) > 0 }) {
		return nil, errors.New("no weight is positive")
	}
	const mostLaws = 1 << 10
	if m.chance.varyingLaws == nil || len(m.chance.varyingLaws) == mostLaws {
		m.chance.varyingLaws = map[string]*chain.Weights{}
	}
	m.chance.varyingLaws[key] = chain.VaryingWeights(t, weights)
	return m.chance.varyingLaws[key], nil
}
