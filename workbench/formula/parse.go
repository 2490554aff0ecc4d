package formula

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
)

// maxLength bounds the text, and so its nesting.
const maxLength = 4096

var comparisons = []string{"<", "<=", ">", ">=", "==", "!="}

// Parse reads formulas with commas between them, and checks their names and types.
func Parse(text string, resolve Resolver) ([]*Node, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("the expression is longer than the limit of %d bytes", maxLength)
	}
	p := &parser{text: text, resolve: resolve, spans: tokenPattern().FindAllStringIndex(text, -1)}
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
	const number, word = `(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`, `[\pL_][\pL\d_]*`
	return regexp.MustCompile(number + `|` + word + `(?:\.` + word + `)?|[<>=!]=|\*\*|&&|\|\||\S`)
})

// synonyms gives the usual spelling of a token that has several.
var synonyms = map[string]string{
	"**": "^", "&&": "and", "||": "or", "!": "not", "ln": "log", "π": "pi",
	"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*",
}

// A parser reads by recursive descent, with a method for each level of the grammar.
// It keeps its first error, and sees no more tokens after it.
type parser struct {
	text    string
	resolve Resolver
	spans   [][]int // of the tokens
	at      int     // the index of the next token
	err     error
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
func (p *parser) node(start int, op string, args ...*Node) *Node {
	logical := op == "and" || op == "or" || op == "not"
	e := &Node{Op: op, Args: args, Condition: logical || slices.Contains(comparisons, op)}
	if p.err != nil {
		return e
	}
	e.Text = p.text[p.spans[start][0]:p.spans[p.at-1][1]]
	for _, arg := range args {
		if logical && !arg.Condition {
			p.fail(fmt.Errorf("%s is a number, but %s needs a condition", arg, op))
		} else if !logical && arg.Condition {
			p.fail(fmt.Errorf("%s is true or false, but %s needs a number", arg, op))
		}
	}
	return e
}

func (p *parser) list() []*Node {
	list := []*Node{p.or()}
	for p.take(",") != "" {
		list = append(list, p.or())
	}
	return list
}

// infix reads operands joined by operators that bind to the left.
func (p *parser) infix(operand func() *Node, operators ...string) *Node {
	start := p.at
	e := operand()
	for op := p.take(operators...); op != ""; op = p.take(operators...) {
		e = p.node(start, op, e, operand())
	}
	return e
}

func (p *parser) or() *Node      { return p.infix(p.and, "or") }
func (p *parser) and() *Node     { return p.infix(p.not, "and") }
func (p *parser) sum() *Node     { return p.infix(p.product, "+", "-") }
func (p *parser) product() *Node { return p.infix(p.signed, "*", "/") }

func (p *parser) not() *Node {
	start := p.at
	if p.take("not") != "" {
		return p.node(start, "not", p.not())
	}
	return p.comparison()
}

// comparison reads a <= b <= c as a <= b and b <= c.
func (p *parser) comparison() *Node {
	start, leftStart := p.at, p.at
	left := p.sum()
	whole := left
	for slices.Contains(comparisons, p.peek()) {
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
func (p *parser) signed() *Node {
	start := p.at
	if p.take("-") != "" {
		return p.node(start, "-", &Node{Op: OpNumber, Number: quantity.Int(0)}, p.signed())
	}
	e := p.atom()
	if p.take("^") != "" {
		return p.node(start, "^", e, p.signed())
	}
	return e
}

// atom reads an expression in brackets, a number, a call or a name.
func (p *parser) atom() *Node {
	start, token := p.at, p.peek()
	switch {
	case p.take("(") != "":
		e := p.or()
		p.closeBracket()
		return e
	case token != "" && strings.ContainsAny(token[:1], "0123456789."):
		p.at++
		e := p.node(start, OpNumber)
		if r, err := quantity.ParseRat(token); err != nil {
			p.fail(err)
		} else {
			e.Number = quantity.Rat(r)
		}
		return e
	case token == "" || strings.ContainsAny(token[:1], "()+-*/^<>=!,&|"):
		p.unexpected()
		return new(Node)
	}
	p.at++
	if f, ok := functions[token]; ok && p.peek() == "(" {
		return p.call(start, token, f.arity)
	}
	return p.name(start, token)
}

// call reads the arguments that follow a function's name.
func (p *parser) call(start int, name string, arity int) *Node {
	if p.take("(") == "" {
		p.fail(needsBrackets(name))
	}
	args := p.list()
	p.closeBracket()
	if arity != 0 && len(args) != arity {
		p.fail(fmt.Errorf("%s cannot take %d arguments", name, len(args)))
	}
	return p.node(start, name, args...)
}

func needsBrackets(name string) error { return fmt.Errorf("%s is a function: write %[1]s(…)", name) }

// name reads what follows a name: its index or its scheme.
func (p *parser) name(start int, name string) *Node {
	symbol, err := p.resolve(name)
	if err != nil {
		return p.constant(start, name, err)
	}
	var e *Node
	if symbol.Indexed {
		e = p.call(start, name, 1)
	} else {
		scheme := p.scheme(symbol)
		e = p.node(start, OpName)
		e.Scheme = scheme
	}
	e.Op, e.Name = OpName, name
	e.Condition, e.Local = symbol.Condition, symbol.Local
	return e
}

// scheme reads a scheme in brackets, if one follows. Its name may have hyphens, and be quoted.
func (p *parser) scheme(symbol Symbol) string {
	if symbol.CheckScheme == nil || p.take("(") == "" {
		return ""
	}
	scheme := ""
	for p.peek() != "" && p.peek() != ")" {
		scheme += strings.Trim(p.take(p.peek()), `"'`)
	}
	p.closeBracket()
	if err := symbol.CheckScheme(scheme); err != nil {
		p.fail(err)
	}
	return scheme
}

// constant reads a name that the resolver does not know, for the given reason.
func (p *parser) constant(start int, name string, unknown error) *Node {
	e := p.node(start, OpNumber)
	_, isFunction := functions[name]
	switch {
	case name == "e":
		e.Number = quantity.E()
	case name == "pi":
		e.Op = OpPi
	case isFunction:
		p.fail(needsBrackets(name))
	case p.peek() == "(" && !suggest.IsNear(unknown):
		p.fail(suggest.Unknown("function", name, functionNames()))
	default:
		p.fail(unknown)
	}
	return e
}

// functionNames lists the functions that are not operators.
func functionNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(functions)), func(name string) bool { return len(name) == 1 })
}
