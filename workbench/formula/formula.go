// Package formula reads arithmetic and conditions into a tree, and evaluates the arithmetic
// with proved enclosures. The caller says what the names mean: package catalog for a
// chain's parameters, and package expr for its quantities.
//
// The grammar, loosest first:
//
//	or, ||      and, &&      not, !
//	<  <=  >  >=  ==  !=     which chain: a <= b <= c
//	+  -        *  /         unary -
//	^ or **                  which binds to the right
//	number   name   name(scheme)   name(index)   function(arguments)   (expression)
//
// It has a parser of its own because Go's and Starlark's give ^ the precedence of
// exclusive or, which would silently misread 1/n^2.
package formula

import "github.com/oddwalk/oddwalk/quantity"

// The kinds of [Node] that are not an operator or a function.
const (
	OpNumber = "number"
	OpPi     = "pi"
	OpName   = "name"
)

// A Node is a formula, or a part of one. It must not be modified.
type Node struct {
	Text string // as it was written
	// Op is one of the kinds above, a function's name, or an operator in its usual spelling:
	// + - * / ^ < <= > >= == != and or not. The formula −x is 0 − x.
	Op        string
	Args      []*Node // the operands, the arguments, or the index of a name
	Condition bool    // its value is true or false

	Number       quantity.Quantity // of an OpNumber
	Name, Scheme string            // of an OpName
	Local        bool              // as the name's [Symbol] has it
}

// String returns the formula as it was written.
func (e *Node) String() string { return e.Text }

// Named returns the parts that are names, from left to right and with repeats.
func (e *Node) Named() []*Node {
	var named []*Node
	if e.Op == OpName {
		named = append(named, e)
	}
	for _, arg := range e.Args {
		named = append(named, arg.Named()...)
	}
	return named
}

// A Resolver says what a name is, or why it is unknown. Its names hide e and pi.
type Resolver func(name string) (Symbol, error)

// A Symbol says how a name is used.
type Symbol struct {
	Condition bool // its value is true or false
	Indexed   bool // a number must follow it in brackets
	Local     bool // the caller defines it, and it hides any other meaning
	// CheckScheme, if set, lets a word follow in brackets, and refuses a wrong one.
	CheckScheme func(scheme string) error
}

// SplitList splits a list at the commas that are outside brackets.
func SplitList(list string) []string {
	var items []string
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ',' && depth <= 0:
			items = append(items, list[start:i])
			start = i + 1
		}
	}
	return append(items, list[start:])
}
