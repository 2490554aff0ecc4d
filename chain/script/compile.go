package script

import (
	"errors"
	"fmt"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Starlark's library parses a script and provides its values. The script is run by a tree of
// Go closures, one for each node of its syntax. Unlike the library's interpreter, that lets
// every operator go through the meter, and calls a function without allocating. The
// library's interpreter is the model against which the tests check it.
type (
	expression func(*frame) starlark.Value
	condition  func(*frame) bool
	target     func(*frame, starlark.Value) // of an assignment
	statement  func(*frame) transfer
)

// A transfer says where control goes after a statement.
type transfer int

const (
	toNext transfer = iota
	toBreak
	toContinue
	toReturn
)

// A frame holds the variables of one call.
type frame struct {
	*meter
	locals   []starlark.Value // nil until assigned; a *cell if an inner function shares it
	captured []*cell          // the variables of enclosing functions
	result   starlark.Value
}

// A cell holds a variable that several functions share.
type cell struct{ starlark.Value }

// A position is a line of a script.
type position struct {
	file string
	line int
}

// A failure is an error at a position. It passes from a closure to [meter.guard] as a panic.
type failure struct {
	position
	err error
}

func (f *failure) Error() string { return fmt.Sprintf("%s:%d: %v", f.file, f.line, f.err) }
func (f *failure) Unwrap() error { return f.err }

// check fails at the position unless err is nil.
func (at *position) check(err error) {
	if err != nil {
		panic(&failure{*at, err})
	}
}

func (at *position) failf(format string, args ...any) { at.check(fmt.Errorf(format, args...)) }

// guard runs compiled code from outside any call, and returns its failure.
func (m *meter) guard(run func()) (err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case *failure:
			err = caught
			m.frames, m.stack = nil, nil
			m.calls, m.nesting = 0, 0
		default:
			panic(caught)
		}
	}()
	run()
	return nil
}

// A compiler turns one file into closures.
type compiler struct {
	builtins starlark.StringDict
	globals  []starlark.Value
	nodes    int // those of the current block so far, which it counts as instructions
	depth    int // of the current node within its function
	deepest  int // the greatest depth in the current function
}

func (c *compiler) at(p syntax.Position) *position { return &position{p.Filename(), int(p.Line)} }

// enter counts a node, and returns the function that leaves it.
func (c *compiler) enter() (leave func()) {
	c.nodes++
	c.depth++
	c.deepest = max(c.deepest, c.depth)
	return func() { c.depth-- }
}

// dialect allows all of Starlark's optional features.
var dialect = syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// parse parses a script, and binds its names.
func parse(name string, source []byte, builtins starlark.StringDict) (*syntax.File, error) {
	file, err := dialect.Parse(name, source, 0)
	if err != nil {
		return nil, err
	}
	return file, resolve.File(file, builtins.Has, func(string) bool { return false })
}

// mentions reports whether a script names a built-in function.
func mentions(file *syntax.File, builtin string) bool {
	found := false
	syntax.Walk(file, func(node syntax.Node) bool {
		name, ok := node.(*syntax.Ident)
		found = found || ok && builtinName(name) == builtin
		return !found
	})
	return found
}

// run runs the top level of a script, and returns its globals. They are frozen, so that a
// step has no memory and walkers can share them.
func run(m *meter, file *syntax.File, builtins starlark.StringDict) (starlark.StringDict, error) {
	name := file.Path
	module := file.Module.(*resolve.Module)
	c := &compiler{builtins: builtins, globals: make([]starlark.Value, len(module.Globals))}
	top := c.function(&resolve.Function{Pos: syntax.MakePosition(&name, 1, 1), Body: file.Stmts, Locals: module.Locals})
	if _, err := m.apply(&closure{code: top}); err != nil {
		return nil, err
	}
	globals := starlark.StringDict{}
	seen := map[starlark.Value]bool{}
	for i, value := range c.globals {
		global := module.Globals[i].First.Name
		if value == nil {
			continue
		}
		if err := m.spendOnFreezing(value, seen, 0); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, global, err)
		}
		value.Freeze()
		globals[global] = value
	}
	return globals, nil
}

// variable compiles the reading of a name.
func (c *compiler) variable(name *syntax.Ident) expression {
	binding := name.Binding.(*resolve.Binding)
	i, at := binding.Index, c.at(name.NamePos)
	unassigned := fmt.Errorf("the variable %s is used before it is assigned", name.Name)
	assigned := func(v starlark.Value) starlark.Value {
		if v == nil {
			at.check(unassigned)
		}
		return v
	}
	switch binding.Scope {
	case resolve.Local:
		return func(f *frame) starlark.Value { return assigned(f.locals[i]) }
	case resolve.Cell:
		return func(f *frame) starlark.Value { return assigned(f.locals[i].(*cell).Value) }
	case resolve.Free:
		return func(f *frame) starlark.Value { return assigned(f.captured[i].Value) }
	case resolve.Global:
		global := &c.globals[i]
		return func(*frame) starlark.Value { return assigned(*global) }
	}
	return constant(c.builtins[name.Name])
}

func constant(v starlark.Value) expression { return func(*frame) starlark.Value { return v } }

// variableTarget compiles the assigning of a name.
func (c *compiler) variableTarget(name *syntax.Ident) target {
	binding := name.Binding.(*resolve.Binding)
	i := binding.Index
	switch binding.Scope {
	case resolve.Local:
		return func(f *frame, v starlark.Value) { f.locals[i] = v }
	case resolve.Cell:
		return func(f *frame, v starlark.Value) { f.locals[i].(*cell).Value = v }
	}
	global := &c.globals[i]
	return func(_ *frame, v starlark.Value) { *global = v }
}

// builtinName returns the name of the built-in function that x is, or "".
func builtinName(x syntax.Expr) string {
	if name, ok := x.(*syntax.Ident); ok {
		if binding, ok := name.Binding.(*resolve.Binding); ok && binding.Scope == resolve.Predeclared {
			return name.Name
		}
	}
	return ""
}

var errLoad = errors.New("a script cannot reach other files")

// push evaluates expressions onto the stack, and returns the height at which they begin.
func (f *frame) push(list []expression) (base int) {
	base = len(f.stack)
	for _, x := range list {
		value := x(f)
		f.stack = append(f.stack, value)
	}
	return base
}

// drop lowers the stack to a height. It leaves nothing behind that would count as memory in use.
func (m *meter) drop(base int) {
	for i := len(m.stack) - 1; i >= base; i-- {
		m.stack[i] = nil
	}
	m.stack = m.stack[:base]
}

// pop lowers the stack to a height, and returns what was above it in a new slice.
func (m *meter) pop(base int) []starlark.Value {
	items := m.arena.joined(m.stack[base:], nil)
	m.drop(base)
	return items
}
