package script

import (
	"fmt"
	"math/big"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func (c *compiler) expressions(list []syntax.Expr) []expression {
	compiled := make([]expression, len(list))
	for i, x := range list {
		compiled[i] = c.expression(x)
	}
	return compiled
}

// optional compiles an expression that is None if it is left out.
func (c *compiler) optional(x syntax.Expr) expression {
	if x == nil {
		return constant(starlark.None)
	}
	return c.expression(x)
}

func (c *compiler) expression(node syntax.Expr) expression {
	defer c.enter()()
	switch x := unparenthesised(node).(type) {
	case *syntax.Ident:
		return c.variable(x)
	case *syntax.Literal:
		return constant(literal(x))
	case *syntax.UnaryExpr:
		return c.unary(x)
	case *syntax.BinaryExpr:
		return c.binary(x)
	case *syntax.CondExpr:
		holds := c.condition(x.Cond)
		then := c.expression(x.True)
		otherwise := c.expression(x.False)
		return func(f *frame) starlark.Value {
			if holds(f) {
				return then(f)
			}
			return otherwise(f)
		}
	case *syntax.IndexExpr:
		collection := c.expression(x.X)
		index := c.expression(x.Y)
		at := c.at(x.Lbrack)
		return func(f *frame) starlark.Value { return at.must(f.item(collection(f), index(f))) }
	case *syntax.SliceExpr:
		sequence := c.expression(x.X)
		at := c.at(x.Lbrack)
		lo := c.optional(x.Lo)
		hi := c.optional(x.Hi)
		step := c.optional(x.Step)
		return func(f *frame) starlark.Value { return at.must(f.counted(slice(sequence(f), lo(f), hi(f), step(f)))) }
	case *syntax.DotExpr:
		return c.attribute(x)
	case *syntax.CallExpr:
		return c.call(x)
	case *syntax.LambdaExpr:
		return c.closure(x.Function.(*resolve.Function))
	case *syntax.ListExpr:
		items := c.expressions(x.List)
		at := c.at(x.Lbrack)
		return func(f *frame) starlark.Value { return at.must(f.newList(f.pop(f.push(items)))) }
	case *syntax.TupleExpr:
		items := c.expressions(x.List)
		at := c.at(syntax.Start(x))
		return func(f *frame) starlark.Value { return at.must(f.newTuple(f.pop(f.push(items)))) }
	case *syntax.DictExpr:
		return c.dict(x)
	case *syntax.Comprehension:
		return c.comprehension(x)
	}
	panic(fmt.Sprintf("the parser gave an expression of type %T", node))
}

// must returns v, or fails at the position.
func (at *position) must(v starlark.Value, err error) starlark.Value {
	at.check(err)
	return v
}

func literal(x *syntax.Literal) starlark.Value {
	switch value := x.Value.(type) {
	case int64:
		return starlark.MakeInt64(value)
	case *big.Int:
		return starlark.MakeBigInt(value)
	case float64:
		return starlark.Float(value)
	}
	if x.Token == syntax.BYTES {
		return starlark.Bytes(x.Value.(string))
	}
	return starlark.String(x.Value.(string))
}

func isComparison(op syntax.Token) bool {
	switch op {
	case syntax.LT, syntax.LE, syntax.GT, syntax.GE, syntax.EQL, syntax.NEQ, syntax.IN, syntax.NOT_IN:
		return true
	}
	return false
}

// condition compiles an expression of which only the truth is wanted.
func (c *compiler) condition(node syntax.Expr) condition {
	defer c.enter()()
	switch x := unparenthesised(node).(type) {
	case *syntax.UnaryExpr:
		if x.Op == syntax.NOT {
			holds := c.condition(x.X)
			return func(f *frame) bool { return !holds(f) }
		}
	case *syntax.BinaryExpr:
		if isComparison(x.Op) {
			op := x.Op
			left := c.expression(x.X)
			right := c.expression(x.Y)
			at := c.at(x.OpPos)
			return func(f *frame) bool {
				holds, err := f.test(op, left(f), right(f))
				at.check(err)
				return holds
			}
		}
	}
	c.nodes--
	value := c.expression(node)
	return func(f *frame) bool { return bool(value(f).Truth()) }
}

// boolean compiles a comparison or a negation.
func (c *compiler) boolean(x syntax.Expr) expression {
	c.nodes--
	holds := c.condition(x)
	return func(f *frame) starlark.Value { return starlark.Bool(holds(f)) }
}

func (c *compiler) unary(x *syntax.UnaryExpr) expression {
	if x.Op == syntax.NOT {
		return c.boolean(x)
	}
	op := x.Op
	operand := c.expression(x.X)
	at := c.at(x.OpPos)
	return func(f *frame) starlark.Value { return at.must(f.counted(starlark.Unary(op, operand(f)))) }
}

func (c *compiler) binary(x *syntax.BinaryExpr) expression {
	if isComparison(x.Op) {
		return c.boolean(x)
	}
	op := x.Op
	left := c.expression(x.X)
	right := c.expression(x.Y)
	at := c.at(x.OpPos)
	if op != syntax.AND && op != syntax.OR {
		return func(f *frame) starlark.Value { return at.must(f.operate(op, left(f), right(f))) }
	}
	decisive := starlark.Bool(op == syntax.OR)
	return func(f *frame) starlark.Value {
		if value := left(f); value.Truth() == decisive {
			return value
		}
		return right(f)
	}
}

// attribute compiles x.name. A field of the graph is looked up once.
func (c *compiler) attribute(x *syntax.DotExpr) expression {
	name, at := x.Name.Name, c.at(x.Dot)
	if builtinName(x.X) == "graph" {
		if field, err := attribute(c.builtins["graph"], name); err == nil {
			return constant(field)
		}
	}
	object := c.expression(x.X)
	return func(f *frame) starlark.Value { return at.must(attribute(object(f), name)) }
}

func (c *compiler) dict(x *syntax.DictExpr) expression {
	var keys, values []expression
	for _, entry := range x.List {
		keys = append(keys, c.expression(entry.(*syntax.DictEntry).Key))
		values = append(values, c.expression(entry.(*syntax.DictEntry).Value))
	}
	at := c.at(x.Lbrace)
	return func(f *frame) starlark.Value {
		dict := new(starlark.Dict)
		at.check(f.count(dict))
		for i := range keys {
			key := keys[i](f)
			at.check(f.setItem(dict, key, values[i](f)))
			if dict.Len() == i {
				at.failf("duplicate key: %.80s", key.String())
			}
		}
		return dict
	}
}

// comprehension compiles one. The items of a list gather on the stack, and a dict waits on top of it.
func (c *compiler) comprehension(x *syntax.Comprehension) expression {
	at := c.at(x.Lbrack)
	clauses := c.clauses(x, 0, at)
	if x.Curly {
		return func(f *frame) starlark.Value {
			dict := new(starlark.Dict)
			at.check(f.count(dict))
			f.stack = append(f.stack, dict)
			clauses(f)
			f.drop(len(f.stack) - 1)
			return dict
		}
	}
	return func(f *frame) starlark.Value {
		base := len(f.stack)
		clauses(f)
		return at.must(f.newList(f.pop(base)))
	}
}

// clauses compiles a comprehension from its i-th clause on.
func (c *compiler) clauses(x *syntax.Comprehension, i int, at *position) statement {
	defer c.enter()()
	if i == len(x.Clauses) {
		return c.comprehensionBody(x.Body, at)
	}
	if clause, ok := x.Clauses[i].(*syntax.IfClause); ok {
		return when(c.condition(clause.Cond), c.clauses(x, i+1, at))
	}
	clause := x.Clauses[i].(*syntax.ForClause)
	begin := c.iterable(clause.X, at)
	assign := c.target(clause.Vars)
	outer := c.nodes
	rest := c.clauses(x, i+1, at)
	instructions := c.nodes - outer
	c.nodes = outer
	return loop(begin, assign, func(f *frame) transfer {
		f.execute(instructions, at)
		return rest(f)
	})
}

func (c *compiler) comprehensionBody(body syntax.Expr, at *position) statement {
	if entry, ok := body.(*syntax.DictEntry); ok {
		key := c.expression(entry.Key)
		value := c.expression(entry.Value)
		return func(f *frame) transfer {
			dict := f.stack[len(f.stack)-1]
			at.check(f.setItem(dict, key(f), value(f)))
			return toNext
		}
	}
	item := c.expression(body)
	return func(f *frame) transfer {
		value := item(f)
		if len(f.stack) == cap(f.stack) {
			at.check(f.reserve(len(f.stack), itemBytes))
		}
		f.stack = append(f.stack, value)
		return toNext
	}
}
