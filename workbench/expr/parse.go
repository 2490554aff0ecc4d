// Package expr reads expressions over an instance's quantities, evaluates them,
// and decides comparisons rigorously.
//
// The grammar, loosest first:
//
//	or, ||      and, &&      not, !
//	<  <=  >  >=  ==  !=     which chain: a <= b <= c
//	+  -        *  /         unary -
//	^ or **                  which binds to the right
//	number   name   name(scheme)   function(arguments)   (expression)
//
// It has a parser of its own because Go's and Starlark's give ^ the precedence of
// exclusive or, which would silently misread 1/n^2.
package expr

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// maxLength bounds the text, and so its nesting.
const maxLength = 4096

// The kinds of leaf. Any other node has an operator or a function's name as its op.
const (
	opNumber   = "number"
	opQuantity = "quantity"
	opLocal    = "local"
)

// An Expr is an expression whose names and types have been checked. It is immutable.
type Expr struct {
	text      string
	op        string // an operator, a function, or a kind of leaf
	condition bool   // its value is true or false
	args      []*Expr

	number       quantity.Quantity // of an opNumber
	name, scheme string            // of an opQuantity or an opLocal
}

// String returns the expression as it was written.
func (e *Expr) String() string { return e.text }

// IsCondition reports whether the value is true or false, and not a number.
func (e *Expr) IsCondition() bool { return e.condition }

// Names returns the quantities and locals that the expression uses, with repeats.
func (e *Expr) Names() []string {
	var names []string
	for _, leaf := range e.Leaves() {
		names = append(names, leaf.name)
	}
	return names
}

// Leaves returns the names in the expression, with their schemes and with repeats.
func (e *Expr) Leaves() []*Expr {
	if e.name != "" {
		return []*Expr{e}
	}
	var leaves []*Expr
	for _, arg := range e.args {
		leaves = append(leaves, arg.Leaves()...)
	}
	return leaves
}

// Parse reads one expression. Besides the quantities it may use the given local
// names, which are numbers and hide quantities of the same name.
func Parse(text string, locals ...string) (*Expr, error) {
	list, err := ParseList(text, locals...)
	if err != nil {
		return nil, err
	}
	if len(list) > 1 {
		return nil, fmt.Errorf("%q is a list; join conditions with and", text)
	}
	return list[0], nil
}

// ParseCondition is [Parse] for an expression that must be true or false.
func ParseCondition(text string, locals ...string) (*Expr, error) {
	e, err := Parse(text, locals...)
	if err == nil && !e.condition {
		return nil, fmt.Errorf("%s is a number, not a condition such as %[1]s > 0", e)
	}
	return e, err
}

// ParseList reads expressions with commas between them.
func ParseList(text string, locals ...string) ([]*Expr, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("the expression is longer than the limit of %d bytes", maxLength)
	}
	p := &parser{text: text, locals: locals, spans: tokenPattern().FindAllStringIndex(text, -1)}
	list := p.list()
	if p.peek() != "" {
		p.unexpected()
	}
	if p.err != nil {
		return nil, fmt.Errorf("in %q: %w", text, p.err)
	}
	return list, nil
}

// tokenPattern matches a number, a name, an operator of two characters, or any other character.
var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[\pL_][\pL\d_]*|[<>=!]=|\*\*|&&|\|\||\S`)
})

// synonyms gives the usual spelling of a token that has several.
var synonyms = map[string]string{
	"**": "^", "&&": "and", "||": "or", "!": "not", "ln": "log",
	"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*",
}

// A parser reads by recursive descent, with a method for each level of the grammar.
// It keeps its first error, and sees no more tokens after it.
type parser struct {
	text   string
	locals []string
	spans  [][]int // of the tokens
	at     int     // the index of the next token
	err    error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// peek returns the next token, or "" at the end.
func (p *parser) peek() string {
	if p.err != nil || p.at == len(p.spans) {
		return ""
	}
	token := p.text[p.spans[p.at][0]:p.spans[p.at][1]]
	if synonym, ok := synonyms[token]; ok {
		return synonym
	}
	return token
}

// take consumes the next token if it is one of the given ones, and returns it.
func (p *parser) take(tokens ...string) string {
	token := p.peek()
	if !slices.Contains(tokens, token) {
		return ""
	}
	p.at++
	return token
}

// unexpected fails on the next token.
func (p *parser) unexpected() {
	switch token := p.peek(); token {
	case "":
		p.fail(errors.New("the expression ends too soon"))
	case "=":
		p.fail(errors.New("write == to compare"))
	default:
		p.fail(fmt.Errorf("unexpected %q", token))
	}
}

func (p *parser) closeBracket() {
	if p.take(")") == "" {
		p.unexpected()
	}
}

// node makes the expression that began at the given token, and checks its types.
func (p *parser) node(start int, op string, args ...*Expr) *Expr {
	logical := op == "and" || op == "or" || op == "not"
	e := &Expr{op: op, args: args, condition: logical || comparisons[op] != nil}
	if p.err != nil {
		return e
	}
	e.text = p.text[p.spans[start][0]:p.spans[p.at-1][1]]
	for _, arg := range args {
		if logical && !arg.condition {
			p.fail(fmt.Errorf("%s is a number, but %s needs a condition", arg, op))
		} else if !logical && arg.condition {
			p.fail(fmt.Errorf("%s is true or false, but %s needs a number", arg, op))
		}
	}
	return e
}

func (p *parser) list() []*Expr {
	list := []*Expr{p.or()}
	for p.take(",") != "" {
		list = append(list, p.or())
	}
	return list
}

// infix reads operands joined by operators that bind to the left.
func (p *parser) infix(operand func() *Expr, operators ...string) *Expr {
	start := p.at
	e := operand()
	for op := p.take(operators...); op != ""; op = p.take(operators...) {
		e = p.node(start, op, e, operand())
	}
	return e
}

func (p *parser) or() *Expr      { return p.infix(p.and, "or") }
func (p *parser) and() *Expr     { return p.infix(p.not, "and") }
func (p *parser) sum() *Expr     { return p.infix(p.product, "+", "-") }
func (p *parser) product() *Expr { return p.infix(p.signed, "*", "/") }

func (p *parser) not() *Expr {
	start := p.at
	if p.take("not") != "" {
		return p.node(start, "not", p.not())
	}
	return p.comparison()
}

// comparison reads a <= b <= c as a <= b and b <= c.
func (p *parser) comparison() *Expr {
	start, leftStart := p.at, p.at
	left := p.sum()
	whole := left
	for comparisons[p.peek()] != nil {
		op := p.take(p.peek())
		rightStart := p.at
		right := p.sum()
		link := p.node(leftStart, op, left, right)
		if leftStart == start {
			whole = link
		} else {
			whole = p.node(start, "and", whole, link)
		}
		left, leftStart = right, rightStart
	}
	return whole
}

// signed reads a power with any minus signs before it, and takes −x as 0 − x.
func (p *parser) signed() *Expr {
	start := p.at
	if p.take("-") != "" {
		return p.node(start, "-", &Expr{op: opNumber, number: quantity.Int(0)}, p.signed())
	}
	e := p.atom()
	if p.take("^") != "" {
		return p.node(start, "^", e, p.signed())
	}
	return e
}

// atom reads an expression in brackets, a number, a call or a name.
func (p *parser) atom() *Expr {
	start, token := p.at, p.peek()
	switch {
	case p.take("(") != "":
		e := p.or()
		p.closeBracket()
		return e
	case token != "" && strings.ContainsAny(token[:1], "0123456789."):
		p.at++
		e := p.node(start, opNumber)
		if r, err := quantity.ParseRat(token); err != nil {
			p.fail(err)
		} else {
			e.number = quantity.Rat(r)
		}
		return e
	case token == "" || strings.ContainsAny(token[:1], "()+-*/^<>=!,&|"):
		p.unexpected()
		return new(Expr)
	}
	p.at++
	if f, ok := functions[token]; ok {
		return p.call(start, token, f)
	}
	return p.name(start, token)
}

// call reads the arguments that follow a function's name.
func (p *parser) call(start int, name string, f function) *Expr {
	if p.take("(") == "" {
		p.fail(fmt.Errorf("%s is a function: write %[1]s(…)", name))
	}
	args := p.list()
	p.closeBracket()
	if f.arity != 0 && len(args) != f.arity {
		p.fail(fmt.Errorf("%s cannot take %d arguments", name, len(args)))
	}
	return p.node(start, name, args...)
}

// name resolves a name as a local, as e, or as a quantity, whose scheme it then reads.
func (p *parser) name(start int, name string) *Expr {
	if slices.Contains(p.locals, name) {
		e := p.node(start, opLocal)
		e.name = name
		return e
	}
	if name == "e" {
		e := p.node(start, opNumber)
		e.number = quantity.E()
		return e
	}
	d, err := workbench.Lookup(name)
	if err != nil {
		near, ok := suggest.Nearest(name, slices.Concat(p.locals, slices.Sorted(maps.Keys(functions))))
		if ok && p.peek() == "(" {
			err = suggest.Unknown("function", name, []string{near})
		}
		p.fail(err)
	}
	scheme := ""
	if p.take("(") != "" {
		for p.peek() != "" && p.peek() != ")" { // a scheme's name may have hyphens, and be quoted
			scheme += strings.Trim(p.take(p.peek()), `"'`)
		}
		p.closeBracket()
		if _, err := d.Scheme(scheme); err != nil {
			p.fail(err)
		}
	}
	e := p.node(start, opQuantity)
	e.name, e.scheme = name, scheme
	e.condition = d.Condition
	return e
}
