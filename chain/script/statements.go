package script

import (
	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// block compiles statements that run in order. All their nodes are counted as it begins.
func (c *compiler) block(list []syntax.Stmt, at *position) statement {
	defer c.enter()()
	outer := c.nodes
	c.nodes = 1
	statements := make([]statement, len(list))
	for i, s := range list {
		statements[i] = c.statement(s)
	}
	instructions := c.nodes
	c.nodes = outer
	return func(f *frame) transfer {
		f.execute(instructions, at)
		for _, s := range statements {
			if to := s(f); to != toNext {
				return to
			}
		}
		return toNext
	}
}

func (c *compiler) statement(node syntax.Stmt) statement {
	defer c.enter()()
	switch s := node.(type) {
	case *syntax.ExprStmt:
		return assignment(func(*frame, starlark.Value) {}, c.expression(s.X))
	case *syntax.AssignStmt:
		return c.assignment(s)
	case *syntax.DefStmt:
		return assignment(c.variableTarget(s.Name), c.closure(s.Function.(*resolve.Function)))
	case *syntax.IfStmt:
		return c.ifStatement(s)
	case *syntax.ForStmt:
		return loop(c.iterable(s.X, c.at(s.For)), c.target(s.Vars), c.block(s.Body, c.at(s.For)))
	case *syntax.WhileStmt:
		return c.whileStatement(s)
	case *syntax.ReturnStmt:
		result := c.optional(s.Result)
		line := int(s.Return.Line)
		return func(f *frame) transfer {
			f.result = result(f)
			f.line = line
			return toReturn
		}
	case *syntax.BranchStmt:
		to := map[syntax.Token]transfer{syntax.PASS: toNext, syntax.BREAK: toBreak, syntax.CONTINUE: toContinue}[s.Token]
		return func(*frame) transfer { return to }
	}
	load := node.(*syntax.LoadStmt)
	return func(*frame) transfer {
		c.at(load.Load).failf("cannot load %s: %w", load.ModuleName(), errLoad)
		return toNext
	}
}

func (c *compiler) ifStatement(s *syntax.IfStmt) statement {
	holds := c.condition(s.Cond)
	then := c.block(s.True, c.at(s.If))
	if len(s.False) == 0 {
		return when(holds, then)
	}
	otherwise := c.block(s.False, c.at(s.If))
	return func(f *frame) transfer {
		if holds(f) {
			return then(f)
		}
		return otherwise(f)
	}
}

func when(holds condition, then statement) statement {
	return func(f *frame) transfer {
		if holds(f) {
			return then(f)
		}
		return toNext
	}
}

func (c *compiler) whileStatement(s *syntax.WhileStmt) statement {
	before := c.nodes
	holds := c.condition(s.Cond)
	at := c.at(s.While)
	instructions := c.nodes - before
	body := c.block(s.Body, at)
	return func(f *frame) transfer {
		for holds(f) {
			f.execute(instructions, at)
			switch body(f) {
			case toBreak:
				return toNext
			case toReturn:
				return toReturn
			}
		}
		return toNext
	}
}

// loop returns a for statement, or a for clause of a comprehension.
func loop(begin func(*frame) iterator, assign target, body statement) statement {
	return func(f *frame) transfer {
		items := begin(f)
		to := toNext
		for to != toBreak && to != toReturn {
			item := items.next()
			if item == nil {
				break
			}
			assign(f, item)
			to = body(f)
		}
		items.done()
		if to == toReturn {
			return toReturn
		}
		return toNext
	}
}

// iterable compiles what a loop goes through. A plain range(n) needs no value.
func (c *compiler) iterable(x syntax.Expr, at *position) func(*frame) iterator {
	begin := func(v starlark.Value) iterator {
		items, err := iterate(v)
		at.check(err)
		return items
	}
	call, ok := x.(*syntax.CallExpr)
	if !ok || builtinName(call.Fn) != "range" || len(call.Args) != 1 || !isPositional(call.Args[0]) {
		collection := c.expression(x)
		return func(f *frame) iterator { return begin(collection(f)) }
	}
	end := c.expression(call.Args[0])
	makeRange := c.builtins["range"]
	return func(f *frame) iterator {
		value := end(f)
		if n, ok := asShortInt(value); ok {
			return iterator{end: n}
		}
		numbers, err := f.invoke(makeRange, starlark.Tuple{value}, nil)
		at.check(err)
		return begin(numbers)
	}
}

func assignment(assign target, value expression) statement {
	return func(f *frame) transfer {
		assign(f, value(f))
		return toNext
	}
}

func (c *compiler) assignment(s *syntax.AssignStmt) statement {
	if s.Op != syntax.EQ {
		return c.augmented(s)
	}
	left, leftTuple := unparenthesised(s.LHS).(*syntax.TupleExpr)
	right, rightTuple := unparenthesised(s.RHS).(*syntax.TupleExpr)
	if !leftTuple || !rightTuple || len(left.List) != 2 || len(right.List) != 2 {
		return assignment(c.target(s.LHS), c.expression(s.RHS))
	}
	// For two values, as in a swap, no tuple need be made.
	assignFirst := c.target(left.List[0])
	assignSecond := c.target(left.List[1])
	first := c.expression(right.List[0])
	second := c.expression(right.List[1])
	return func(f *frame) transfer {
		a, b := first(f), second(f)
		assignFirst(f, a)
		assignSecond(f, b)
		return toNext
	}
}

// augmented compiles x op= y, which evaluates the parts of x once.
func (c *compiler) augmented(s *syntax.AssignStmt) statement {
	op := s.Op - syntax.PLUS_EQ + syntax.PLUS
	at := c.at(s.OpPos)
	right := c.expression(s.RHS)
	update := func(f *frame, old starlark.Value) starlark.Value {
		value, err := f.operateInPlace(op, old, right(f))
		at.check(err)
		return value
	}
	item, ok := unparenthesised(s.LHS).(*syntax.IndexExpr)
	if !ok {
		left := c.expression(s.LHS)
		return assignment(c.target(s.LHS), func(f *frame) starlark.Value { return update(f, left(f)) })
	}
	collection := c.expression(item.X)
	index := c.expression(item.Y)
	return func(f *frame) transfer {
		x, key := collection(f), index(f)
		old, err := f.item(x, key)
		at.check(err)
		at.check(f.setItem(x, key, update(f, old)))
		return toNext
	}
}

func unparenthesised(x syntax.Expr) syntax.Expr {
	if inner, ok := x.(*syntax.ParenExpr); ok {
		return unparenthesised(inner.X)
	}
	return x
}

func (c *compiler) targets(list []syntax.Expr) []target {
	targets := make([]target, len(list))
	for i, x := range list {
		targets[i] = c.target(x)
	}
	return targets
}

func (c *compiler) target(node syntax.Expr) target {
	defer c.enter()()
	at := c.at(syntax.Start(node))
	switch x := unparenthesised(node).(type) {
	case *syntax.Ident:
		return c.variableTarget(x)
	case *syntax.IndexExpr:
		collection := c.expression(x.X)
		index := c.expression(x.Y)
		return func(f *frame, v starlark.Value) { at.check(f.setItem(collection(f), index(f), v)) }
	case *syntax.TupleExpr:
		return unpacking(c.targets(x.List), at)
	case *syntax.ListExpr:
		return unpacking(c.targets(x.List), at)
	}
	return func(*frame, starlark.Value) { at.failf("a field cannot be assigned") }
}

func unpacking(targets []target, at *position) target {
	return func(f *frame, v starlark.Value) {
		items, ok := v.(starlark.Tuple)
		if !ok {
			var err error
			items, err = f.elements(v)
			at.check(err)
		}
		if len(items) != len(targets) {
			at.failf("cannot unpack %d values into %d", len(items), len(targets))
		}
		for i, assign := range targets {
			assign(f, items[i])
		}
	}
}
