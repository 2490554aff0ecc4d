package script

import (
	"slices"

	"go.starlark.net/syntax"
)

// The names that a rewritten script uses. No script can spell them.
const (
	enterName  = "<enter>"
	hooksName  = "<hooks>"
	objectName = "<object>"
	indexName  = "<index>"
)

// A rewriter puts hooks into a script wherever Starlark would round a quotient, refuse a
// fraction, or do more than a bounded amount of work in one instruction.
type rewriter struct {
	// dicts says that the script can make a dict. If not, indexing needs no hook.
	dicts bool
	// inFunction says that a local variable holds the hooks. A lambda has no statement to
	// set one, and may run on another thread than the function around it.
	inFunction bool
	inStep     bool
}

func rewrite(file *syntax.File) {
	r := rewriter{dicts: makesDicts(file)}
	file.Stmts = r.statements(file.Stmts)
}

func makesDicts(file *syntax.File) bool {
	found := false
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DictExpr, *syntax.DictEntry:
			found = true
		case *syntax.Ident:
			found = found || node.Name == "dict"
		case *syntax.UnaryExpr:
			found = found || node.Op == syntax.STARSTAR
		}
		return !found
	})
	return found
}

func identifier(name string, at syntax.Position) *syntax.Ident {
	return &syntax.Ident{NamePos: at, Name: name}
}

func assignment(target, value syntax.Expr, at syntax.Position) syntax.Stmt {
	return &syntax.AssignStmt{OpPos: at, Op: syntax.EQ, LHS: target, RHS: value}
}

func callEnter(at syntax.Position) syntax.Expr {
	return &syntax.CallExpr{Fn: identifier(enterName, at), Lparen: at, Rparen: at}
}

// hooked returns meter HOOK x.
func (r rewriter) hooked(h hook, x syntax.Expr, at syntax.Position) syntax.Expr {
	var meter syntax.Expr = identifier(hooksName, at)
	if !r.inFunction {
		meter = callEnter(at)
	}
	return &syntax.BinaryExpr{X: meter, OpPos: at, Op: h, Y: x}
}

// hookedPair returns (meter HOOK x) op y.
func (r rewriter) hookedPair(h hook, x syntax.Expr, op syntax.Token, y syntax.Expr, at syntax.Position) syntax.Expr {
	return &syntax.BinaryExpr{X: r.hooked(h, x, at), OpPos: at, Op: op, Y: y}
}

func (r rewriter) statements(list []syntax.Stmt) []syntax.Stmt {
	var all []syntax.Stmt
	for _, statement := range list {
		switch s := statement.(type) {
		case *syntax.AssignStmt:
			if s.Op != syntax.EQ {
				all = append(all, r.augmented(s)...)
				continue
			}
			r.target(s.LHS)
			s.RHS = r.expression(s.RHS)
		case *syntax.DefStmt:
			r.defaults(s.Params)
			body := rewriter{dicts: r.dicts, inFunction: true, inStep: !r.inFunction && s.Name.Name == "step"}
			setHooks := assignment(identifier(hooksName, s.Def), callEnter(s.Def), s.Def)
			s.Body = slices.Insert(body.statements(s.Body), 0, setHooks)
		case *syntax.ExprStmt:
			s.X = r.expression(s.X)
		case *syntax.IfStmt:
			s.Cond = r.expression(s.Cond)
			s.True, s.False = r.statements(s.True), r.statements(s.False)
		case *syntax.ForStmt:
			r.target(s.Vars)
			s.X = r.expression(s.X)
			s.Body = r.statements(s.Body)
		case *syntax.WhileStmt:
			s.Cond = r.hooked(loopHook, r.expression(s.Cond), s.While)
			s.Body = r.statements(s.Body)
		case *syntax.ReturnStmt:
			s.Result = r.expression(s.Result)
			if r.inStep && s.Result != nil {
				line := &syntax.Literal{Token: syntax.INT, TokenPos: s.Return, Value: int64(s.Return.Line)}
				s.Result = r.hookedPair(returnHook, line, syntax.MINUS, s.Result, s.Return)
			}
		}
		all = append(all, statement)
	}
	return all
}

// augmented turns x op= y into plain assignments, which evaluate the parts of x once.
func (r rewriter) augmented(s *syntax.AssignStmt) []syntax.Stmt {
	at := s.OpPos
	var all []syntax.Stmt
	save := func(name string, x syntax.Expr) {
		all = append(all, assignment(identifier(name, at), r.expression(x), at))
	}
	var target func() syntax.Expr // the resolver needs a node for each use
	switch x := unparenthesised(s.LHS).(type) {
	case *syntax.Ident:
		target = func() syntax.Expr { return identifier(x.Name, x.NamePos) }
	case *syntax.IndexExpr:
		save(objectName, x.X)
		save(indexName, x.Y)
		target = func() syntax.Expr {
			object := r.indexed(identifier(objectName, at), x.Lbrack)
			return &syntax.IndexExpr{X: object, Lbrack: x.Lbrack, Y: identifier(indexName, at), Rbrack: x.Rbrack}
		}
	case *syntax.DotExpr:
		save(objectName, x.X)
		target = func() syntax.Expr {
			return &syntax.DotExpr{X: identifier(objectName, at), Dot: x.Dot, NamePos: x.NamePos, Name: x.Name}
		}
	default:
		return []syntax.Stmt{s} // for the resolver to refuse
	}
	op := s.Op - syntax.PLUS_EQ + syntax.PLUS
	return append(all, assignment(target(), r.hookedPair(inPlaceHook, target(), op, r.expression(s.RHS), at), at))
}

func unparenthesised(x syntax.Expr) syntax.Expr {
	if inner, ok := x.(*syntax.ParenExpr); ok {
		return unparenthesised(inner.X)
	}
	return x
}

// target rewrites the expressions inside the target of an assignment.
func (r rewriter) target(target syntax.Expr) {
	var list []syntax.Expr
	switch x := unparenthesised(target).(type) {
	case *syntax.IndexExpr:
		r.expression(x)
	case *syntax.DotExpr:
		x.X = r.expression(x.X)
	case *syntax.TupleExpr:
		list = x.List
	case *syntax.ListExpr:
		list = x.List
	}
	for _, item := range list {
		r.target(item)
	}
}

// defaults rewrites the default values of parameters.
func (r rewriter) defaults(params []syntax.Expr) {
	for _, param := range params {
		if optional, ok := param.(*syntax.BinaryExpr); ok {
			optional.Y = r.expression(optional.Y)
		}
	}
}

func (r rewriter) indexed(x syntax.Expr, at syntax.Position) syntax.Expr {
	if !r.dicts {
		return x
	}
	return r.hooked(indexHook, x, at)
}

func (r rewriter) expressions(list []syntax.Expr) {
	for i := range list {
		list[i] = r.expression(list[i])
	}
}

// expression rewrites the parts of an expression in place, and returns what is to stand
// for the whole. It passes nil on.
func (r rewriter) expression(expression syntax.Expr) syntax.Expr {
	switch x := expression.(type) {
	case *syntax.BinaryExpr:
		return r.binary(x)
	case *syntax.UnaryExpr:
		return r.unary(x)
	case *syntax.ParenExpr:
		x.X = r.expression(x.X)
	case *syntax.CondExpr:
		x.Cond, x.True, x.False = r.expression(x.Cond), r.expression(x.True), r.expression(x.False)
	case *syntax.CallExpr:
		x.Fn = r.expression(x.Fn)
		r.expressions(x.Args)
	case *syntax.IndexExpr:
		x.X = r.indexed(r.expression(x.X), x.Lbrack)
		x.Y = r.expression(x.Y)
	case *syntax.DotExpr:
		x.X = r.expression(x.X)
		if !slices.Contains(graphAttributes, x.Name.Name) {
			return r.hooked(attributeHook, x, x.Dot)
		}
	case *syntax.SliceExpr:
		x.X = r.expression(x.X)
		x.Lo, x.Hi, x.Step = r.expression(x.Lo), r.expression(x.Hi), r.expression(x.Step)
		return r.hooked(newHook, x, x.Lbrack)
	case *syntax.ListExpr:
		r.expressions(x.List)
		return r.hooked(newHook, x, x.Lbrack)
	case *syntax.TupleExpr:
		at := syntax.Start(x)
		r.expressions(x.List)
		return r.hooked(newHook, x, at)
	case *syntax.DictExpr:
		r.expressions(x.List)
		return r.hooked(newHook, x, x.Lbrace)
	case *syntax.DictEntry:
		x.Key = r.hooked(keyHook, r.expression(x.Key), x.Colon)
		x.Value = r.expression(x.Value)
	case *syntax.Comprehension:
		r.comprehension(x)
		return r.hooked(newHook, x, x.Lbrack)
	case *syntax.LambdaExpr:
		r.defaults(x.Params)
		x.Body = rewriter{dicts: r.dicts}.expression(x.Body)
		return r.hooked(newHook, x, x.Lambda)
	}
	return expression
}

func (r rewriter) comprehension(x *syntax.Comprehension) {
	x.Body = r.expression(x.Body)
	for _, clause := range x.Clauses {
		switch clause := clause.(type) {
		case *syntax.ForClause:
			r.target(clause.Vars)
			clause.X = r.expression(clause.X)
		case *syntax.IfClause:
			clause.Cond = r.expression(clause.Cond)
		}
	}
}

func (r rewriter) unary(x *syntax.UnaryExpr) syntax.Expr {
	x.X = r.expression(x.X)
	switch {
	case x.Op == syntax.STAR || x.Op == syntax.STARSTAR:
		x.X = r.hooked(spreadHook, x.X, x.OpPos)
	case x.Op != syntax.NOT && !isShortLiteral(x.X):
		return r.hooked(newHook, x, x.OpPos)
	}
	return x
}

func (r rewriter) binary(x *syntax.BinaryExpr) syntax.Expr {
	x.X, x.Y = r.expression(x.X), r.expression(x.Y)
	switch x.Op {
	case syntax.AND, syntax.OR, syntax.EQ: // the last names an argument
		return x
	case syntax.EQL, syntax.NEQ:
		if isShortLiteral(x.X) || isShortLiteral(x.Y) {
			return x
		}
	case syntax.NOT_IN:
		return &syntax.UnaryExpr{OpPos: x.OpPos, Op: syntax.NOT, X: r.comparison(syntax.IN, x)}
	}
	if slices.Contains(comparisons[:], x.Op) {
		return r.comparison(x.Op, x)
	}
	return r.hookedPair(arithmeticHook, x.X, x.Op, x.Y, x.OpPos)
}

func (r rewriter) comparison(op syntax.Token, x *syntax.BinaryExpr) syntax.Expr {
	spelling := syntax.PLUS + syntax.Token(slices.Index(comparisons[:], op))
	return r.hookedPair(comparisonHook, x.X, spelling, x.Y, x.OpPos)
}

// isShortLiteral reports whether x is an int or a string that takes no time to compare.
func isShortLiteral(x syntax.Expr) bool {
	literal, ok := x.(*syntax.Literal)
	return ok && literal.Token != syntax.FLOAT && len(literal.Raw) <= 64
}
