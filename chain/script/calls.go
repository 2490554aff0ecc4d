package script

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/internal/work"
)

// maxNestedNodes bounds the nodes that are being evaluated at one time, and so Go's stack.
const maxNestedNodes = 1 << 19

// code is the compiled form of a def or a lambda.
type code struct {
	name string
	at   *position
	// The locals begin with the named parameters, of which the first can be given by
	// position. Then come *args and **kwargs, if the function has them.
	parameters      []string
	positional      int
	varargs, kwargs bool
	locals          int
	cells           []int // the locals that inner functions share
	depth           int   // of its deepest node
	body            statement
}

// A closure is a function that a script defined.
type closure struct {
	*code
	defaults []starlark.Value // by parameter, with nil for none
	captured []*cell
	frozen   bool
}

func (fn *closure) String() string        { return "<function " + fn.name + ">" }
func (fn *closure) Type() string          { return "function" }
func (fn *closure) Truth() starlark.Bool  { return true }
func (fn *closure) Hash() (uint32, error) { return crc32.ChecksumIEEE([]byte(fn.name)), nil }

func (fn *closure) Freeze() {
	if !fn.frozen {
		fn.frozen = true
		starlark.Tuple(fn.held()).Freeze()
	}
}

// held returns the values that a closure keeps.
func (fn *closure) held() []starlark.Value {
	values := slices.Clone(fn.defaults)
	for _, shared := range fn.captured {
		values = append(values, shared.Value)
	}
	return slices.DeleteFunc(values, func(v starlark.Value) bool { return v == nil })
}

// accepts reports whether the function can be called with so many unnamed arguments.
func (fn *closure) accepts(arguments int) bool {
	left := fn.defaults[min(arguments, fn.positional):]
	return (arguments <= fn.positional || fn.varargs) && !slices.Contains(left, nil)
}

// inResult puts the line of a function before an error in what it returned.
func (fn *closure) inResult(err error) error {
	return &failure{*fn.at, fmt.Errorf("%s: %w", fn.name, err)}
}

func (c *compiler) function(def *resolve.Function) *code {
	fn := &code{name: def.Name, at: c.at(def.Pos), locals: len(def.Locals)}
	fn.varargs, fn.kwargs = def.HasVarargs, def.HasKwargs
	for _, param := range def.Params {
		if _, starred := param.(*syntax.UnaryExpr); !starred {
			fn.parameters = append(fn.parameters, def.Locals[len(fn.parameters)].First.Name)
		}
	}
	fn.positional = len(fn.parameters) - def.NumKwonlyParams
	for i, local := range def.Locals {
		if local.Scope == resolve.Cell {
			fn.cells = append(fn.cells, i)
		}
	}
	inner := &compiler{builtins: c.builtins, globals: c.globals}
	fn.body = inner.block(def.Body, fn.at)
	fn.depth = inner.deepest
	return fn
}

// closure compiles the making of a function's value.
func (c *compiler) closure(def *resolve.Function) expression {
	compiled := c.function(def)
	var defaults []expression
	for _, param := range def.Params {
		switch param := param.(type) {
		case *syntax.Ident:
			defaults = append(defaults, constant(nil))
		case *syntax.BinaryExpr:
			defaults = append(defaults, c.expression(param.Y))
		}
	}
	c.nodes += len(defaults) + len(def.FreeVars)
	return func(f *frame) starlark.Value {
		fn := &closure{code: compiled, defaults: f.pop(f.push(defaults))}
		for _, free := range def.FreeVars {
			if free.Scope == resolve.Free {
				fn.captured = append(fn.captured, f.captured[free.Index])
			} else {
				fn.captured = append(fn.captured, f.locals[free.Index].(*cell))
			}
		}
		return compiled.at.must(f.counted(fn, nil))
	}
}

// apply calls a script's function from outside the script.
func (m *meter) apply(fn *closure, args ...starlark.Value) (result starlark.Value, err error) {
	err = m.guard(func() { result = fn.at.must(m.enter(fn, args, nil)) })
	return result, err
}

// invoke calls any function. The callee does not keep the slice of arguments.
func (m *meter) invoke(callee starlark.Value, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	switch fn := callee.(type) {
	case *closure:
		return m.enter(fn, args, named)
	case *native:
		return fn.call(m, args, named)
	case metered:
		return m.call(fn.Builtin, args, named)
	}
	return nil, fmt.Errorf("a %s cannot be called", callee.Type())
}

// enter runs a script's function. Each depth of calls uses one frame again and again.
func (m *meter) enter(fn *closure, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	m.nesting += fn.depth + fn.locals
	if m.nesting > maxNestedNodes {
		return nil, work.Limitf("calls are nested more than %d deep; is there an endless recursion?", m.calls)
	}
	if m.calls == len(m.frames) {
		m.frames = append(m.frames, &frame{meter: m})
	}
	f := m.frames[m.calls]
	m.calls++
	f.locals = slices.Grow(f.locals[:0], fn.locals)[:fn.locals]
	f.captured = fn.captured
	if len(args) == fn.positional && len(named) == 0 && len(args) == len(fn.parameters) && !fn.varargs && !fn.kwargs {
		copy(f.locals, args)
	} else if err := f.bind(fn, args, named); err != nil {
		return nil, fmt.Errorf("%s %w", fn.name, err)
	}
	for _, i := range fn.cells {
		f.locals[i] = &cell{f.locals[i]}
	}
	var result starlark.Value = starlark.None
	if fn.body(f) == toReturn {
		result = f.result
	} else {
		m.line = fn.at.line
	}
	clear(f.locals)
	f.result = nil
	m.calls--
	m.nesting -= fn.depth + fn.locals
	return result, nil
}

// bind gives each parameter its argument or its default.
func (f *frame) bind(fn *closure, args starlark.Tuple, named []starlark.Tuple) error {
	next := len(fn.parameters)
	given := copy(f.locals[:fn.positional], args)
	if fn.varargs {
		rest, err := f.newTuple(slices.Clone(args[given:]))
		if err != nil {
			return err
		}
		f.locals[next] = rest
		next++
	} else if given < len(args) {
		return fmt.Errorf("takes at most %d unnamed arguments, not %d", fn.positional, len(args))
	}
	var others *starlark.Dict
	if fn.kwargs {
		others = new(starlark.Dict)
		f.locals[next] = others
	}
	for _, pair := range named {
		name := pair[0].(starlark.String)
		i := slices.Index(fn.parameters, string(name))
		switch {
		case i >= 0 && f.locals[i] == nil:
			f.locals[i] = pair[1]
		case i < 0 && others == nil:
			return fmt.Errorf("has no parameter %s", name)
		case i >= 0 || !addNew(others, name, pair[1]):
			return fmt.Errorf("was given %s twice", name)
		}
	}
	for i, name := range fn.parameters {
		if f.locals[i] == nil {
			f.locals[i] = fn.defaults[i]
		}
		if f.locals[i] == nil {
			return fmt.Errorf("needs the argument %s", name)
		}
	}
	if others != nil {
		return f.count(others)
	}
	return nil
}

// addNew sets a key of a dict, and reports whether the key was new.
func addNew(dict *starlark.Dict, key starlark.String, value starlark.Value) bool {
	before := dict.Len()
	return dict.SetKey(key, value) == nil && dict.Len() > before
}

func isPositional(argument syntax.Expr) bool {
	switch x := argument.(type) {
	case *syntax.BinaryExpr:
		return x.Op != syntax.EQ
	case *syntax.UnaryExpr:
		return x.Op != syntax.STAR && x.Op != syntax.STARSTAR
	}
	return true
}

func (c *compiler) call(x *syntax.CallExpr) expression {
	at := c.at(x.Lparen)
	if slices.ContainsFunc(x.Args, func(arg syntax.Expr) bool { return !isPositional(arg) }) {
		return c.generalCall(x, at)
	}
	if len(x.Args) == 1 {
		if method, ok := x.Fn.(*syntax.DotExpr); ok {
			object := c.expression(method.X)
			name := method.Name.Name
			arg := c.expression(x.Args[0])
			return func(f *frame) starlark.Value { return at.must(f.callMethod(object(f), name, arg(f))) }
		}
		if fn, ok := c.builtins[builtinName(x.Fn)].(*native); ok && fn.ofOne != nil {
			arg := c.expression(x.Args[0])
			return func(f *frame) starlark.Value { return at.must(fn.ofOne(f.meter, arg(f))) }
		}
	}
	callee := c.expression(x.Fn)
	args := c.expressions(x.Args)
	return func(f *frame) starlark.Value {
		fn := callee(f)
		base := f.push(args)
		result := at.must(f.invoke(fn, f.stack[base:], nil))
		f.drop(base)
		return result
	}
}

// generalCall compiles a call with names, * or ** among its arguments.
func (c *compiler) generalCall(x *syntax.CallExpr, at *position) expression {
	callee := c.expression(x.Fn)
	adders := make([]func(*frame, *arguments), len(x.Args))
	for i, arg := range x.Args {
		adders[i] = c.argument(arg, at)
	}
	return func(f *frame) starlark.Value {
		fn := callee(f)
		var all arguments
		for _, add := range adders {
			add(f, &all)
		}
		return at.must(f.invoke(fn, all.positional, all.named))
	}
}

type arguments struct {
	positional starlark.Tuple
	named      []starlark.Tuple
}

func (c *compiler) argument(arg syntax.Expr, at *position) func(*frame, *arguments) {
	if isPositional(arg) {
		value := c.expression(arg)
		return func(f *frame, all *arguments) { all.positional = append(all.positional, value(f)) }
	}
	if pair, ok := arg.(*syntax.BinaryExpr); ok {
		name := starlark.String(pair.X.(*syntax.Ident).Name)
		value := c.expression(pair.Y)
		return func(f *frame, all *arguments) { all.named = append(all.named, starlark.Tuple{name, value(f)}) }
	}
	spread := arg.(*syntax.UnaryExpr)
	collection := c.expression(spread.X)
	if spread.Op == syntax.STAR {
		return func(f *frame, all *arguments) {
			items, err := f.elements(collection(f))
			at.check(err)
			all.positional = append(all.positional, items...)
		}
	}
	return func(f *frame, all *arguments) {
		dict, ok := collection(f).(*starlark.Dict)
		if !ok {
			at.check(errKeywords)
		}
		at.check(f.spend(8 * dict.Len()))
		for _, pair := range dict.Items() {
			if _, ok := pair[0].(starlark.String); !ok {
				at.check(errKeywords)
			}
			all.named = append(all.named, pair)
		}
	}
}

var errKeywords = errors.New("** needs a dict whose keys are strings")
