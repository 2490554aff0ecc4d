package script

import (
	"errors"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A hook is a place at which a rewritten script hands a value to its meter.
//
// A call would allocate, and take several times as long as most of the operations that it
// guards. So a hook is spelt as an operator, with the meter on its left: meter HOOK value.
// An operation on two values, a OP b, is spelt (meter HOOK a) OP b. No hook is +, since
// the compiler regroups sums.
type hook = syntax.Token

// The hooks that take two values.
const (
	arithmeticHook = syntax.MINUS      // a OP b
	inPlaceHook    = syntax.STAR       // the new value of a in a OP= b
	comparisonHook = syntax.SLASH      // a comparison, which OP stands for: see comparisons
	returnHook     = syntax.SLASHSLASH // b, which step returns on line a
)

// The hooks that take one value.
const (
	newHook       = syntax.PERCENT    // a value that has just been made
	attributeHook = syntax.AMP        // the value of x.name
	indexHook     = syntax.PIPE       // the x of x[key]
	keyHook       = syntax.CIRCUMFLEX // a key of a dict that is being made
	spreadHook    = syntax.LTLT       // the x of f(*x) or f(**x)
	loopHook      = syntax.GTGT       // the condition of a while, which otherwise records no line
)

// comparisons lists the comparisons. Starlark does not let a value define them between
// different types, so the i-th is spelt as the i-th operator from +.
var comparisons = [...]syntax.Token{syntax.LT, syntax.LE, syntax.GT, syntax.GE, syntax.EQL, syntax.NEQ, syntax.IN}

// hookInstructions is what a hook adds to a script. It does not count towards the limit.
const hookInstructions = 2

// hidden gives the methods of starlark.Value to a type that no script can get hold of.
type hidden struct{}

func (hidden) String() string        { return "hidden" }
func (hidden) Type() string          { return "hidden" }
func (hidden) Freeze()               {}
func (hidden) Truth() starlark.Bool  { return true }
func (hidden) Hash() (uint32, error) { return 0, errors.New("unhashable") }

// hooks is a meter as the left operand of a hook.
type hooks struct {
	hidden
	*meter
}

// pending is a meter as the value of a hook that awaits its second value.
type pending struct {
	hidden
	*meter
}

// An operand is the first value of a hook that takes two.
type operand struct {
	value starlark.Value
	hook  hook
}

// enter returns the thread's hooks. Each function of a script begins by calling it.
func enter(thread *starlark.Thread, _ *starlark.Builtin, _ starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	if thread.CallStackDepth() > maxCalls {
		return nil, work.Limitf("the script's calls are nested more than %d deep; is there an endless recursion?", maxCalls)
	}
	thread.Steps -= hookInstructions
	return &meterOf(thread).hooks, nil
}

// Binary implements starlark.HasBinary.
func (h *hooks) Binary(at hook, v starlark.Value, _ starlark.Side) (starlark.Value, error) {
	m := h.meter
	m.thread.Steps -= hookInstructions
	switch at {
	case arithmeticHook, inPlaceHook, comparisonHook, returnHook:
		m.operands = append(m.operands, operand{v, at})
		return &m.pending, nil
	case newHook:
		if dict, ok := v.(*starlark.Dict); ok {
			m.openKeys = max(0, m.openKeys-dict.Len())
		}
		return v, m.count(v)
	case attributeHook:
		return meterMethod(v), nil
	case indexHook:
		if dict, ok := v.(*starlark.Dict); ok {
			return meteredDict{dict, m}, nil
		}
	case keyHook:
		return v, m.countKey(v)
	case spreadHook:
		if err := m.reserve(length(v), itemBytes); err != nil {
			return nil, err
		}
		return v, m.allocate(nil, length(v)*itemBytes)
	}
	return v, nil
}

// Binary implements starlark.HasBinary.
func (p *pending) Binary(op syntax.Token, right starlark.Value, _ starlark.Side) (starlark.Value, error) {
	m := p.meter
	last := len(m.operands) - 1
	left := m.operands[last]
	m.operands[last].value = nil
	m.operands = m.operands[:last]
	switch left.hook {
	case arithmeticHook:
		return m.operate(op, left.value, right)
	case inPlaceHook:
		return m.operateInPlace(op, left.value, right)
	case comparisonHook:
		holds, err := m.test(comparisons[op-syntax.PLUS], left.value, right)
		return starlark.Bool(holds), err
	}
	var err error
	m.line, err = starlark.AsInt32(left.value)
	return right, err
}

// countKey counts a key of a dict that is still being made. The dict is counted when it is
// whole, and until then its keys bound its size.
func (m *meter) countKey(key starlark.Value) error {
	if err := m.spendOnKey(key, 0); err != nil {
		return err
	}
	m.openKeys++
	return m.reserve(m.openKeys, entryBytes)
}

// A meteredDict is a dict for the length of one d[key] or d[key] = value.
type meteredDict struct {
	*starlark.Dict
	meter *meter
}

// Get implements starlark.Mapping.
func (d meteredDict) Get(key starlark.Value) (starlark.Value, bool, error) {
	if err := d.meter.spendOnKey(key, 0); err != nil {
		return nil, false, err
	}
	return d.Dict.Get(key)
}

// SetKey implements starlark.HasSetKey.
func (d meteredDict) SetKey(key, value starlark.Value) error {
	if err := d.meter.spendOnKey(key, 0); err != nil {
		return err
	}
	before := sizeOf(d.Dict)
	if err := d.Dict.SetKey(key, value); err != nil {
		return err
	}
	return d.meter.allocate(d.Dict, sizeOf(d.Dict)-before)
}
