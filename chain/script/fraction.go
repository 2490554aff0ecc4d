package script

import (
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// maxBits bounds the size of a fraction, which repeated squaring could make endless.
const maxBits = 1 << 20

// A fraction is an exact number that is not whole. Whole results become ints, so
// that == and indexing work as expected.
type fraction struct{ *big.Rat }

func number(r *big.Rat) starlark.Value {
	if r.IsInt() {
		return starlark.MakeBigInt(r.Num())
	}
	return fraction{r}
}

// exact returns the value of an int or a fraction.
func exact(v starlark.Value) (*big.Rat, error) {
	switch v := v.(type) {
	case fraction:
		return v.Rat, nil
	case starlark.Int:
		return new(big.Rat).SetInt(v.BigInt()), nil
	case starlark.Float:
		return nil, fmt.Errorf("%v is a float, which is not exact; write a fraction such as 1/3", v)
	}
	return nil, fmt.Errorf("want a whole number or a fraction, not a %s", v.Type())
}

func (f fraction) String() string        { return f.RatString() }
func (f fraction) Type() string          { return "fraction" }
func (f fraction) Freeze()               {}
func (f fraction) Truth() starlark.Bool  { return f.Sign() != 0 }
func (f fraction) Hash() (uint32, error) { return starlark.String(f.String()).Hash() }

// Cmp implements starlark.TotallyOrdered.
func (f fraction) Cmp(other starlark.Value, _ int) (int, error) {
	return f.Rat.Cmp(other.(fraction).Rat), nil
}

// Unary implements starlark.HasUnary.
func (f fraction) Unary(op syntax.Token) (starlark.Value, error) {
	return f.Binary(op, starlark.MakeInt(0), starlark.Right)
}

// Binary implements starlark.HasBinary, for which nil means that there is no such operation.
func (f fraction) Binary(op syntax.Token, other starlark.Value, side starlark.Side) (starlark.Value, error) {
	a, r := f.Rat, new(big.Rat)
	b, err := exact(other)
	if err != nil {
		return nil, err
	}
	if side == starlark.Right {
		a, b = b, a
	}
	switch op {
	case syntax.PLUS:
		r.Add(a, b)
	case syntax.MINUS:
		r.Sub(a, b)
	case syntax.STAR:
		r.Mul(a, b)
	case syntax.SLASH:
		if b.Sign() == 0 {
			return nil, errors.New("division by zero")
		}
		r.Quo(a, b)
	default:
		return nil, nil
	}
	if bitLen(r) > maxBits {
		return nil, errTooLong
	}
	return number(r), nil
}

var errTooLong = fmt.Errorf("a number has more than %d bits", maxBits)

func bitLen(r *big.Rat) int { return r.Num().BitLen() + r.Denom().BitLen() }

// order compares two values, of which one may be an int and the other a fraction.
func order(a, b starlark.Value) (int, error) {
	_, first := a.(fraction)
	if _, second := b.(fraction); first || second {
		x, errX := exact(a)
		y, errY := exact(b)
		if err := errors.Join(errX, errY); err != nil {
			return 0, err
		}
		return x.Cmp(y), nil
	}
	if less, err := starlark.Compare(syntax.LT, a, b); less || err != nil {
		return -1, err
	}
	if same, err := starlark.Equal(a, b); same || err != nil {
		return 0, err
	}
	return 1, nil
}

// The functions that makeExact calls. No script can spell their names.
const (
	divisorName  = "/"
	orderName    = "<"
	returnedName = "return"
	loopName     = "while"
)

// makeExact rewrites a script where Starlark would round or refuse: a/b of two
// ints gives a fraction, and < compares ints with fractions. It also puts a call
// in each loop and each return from step, since only a call records its line.
func makeExact(file *syntax.File) {
	call := func(name string, at syntax.Position, args ...syntax.Expr) syntax.Expr {
		return &syntax.CallExpr{Fn: &syntax.Ident{NamePos: at, Name: name}, Lparen: at, Args: args, Rparen: at}
	}
	integer := func(at syntax.Position, n int32) syntax.Expr {
		return &syntax.Literal{Token: syntax.INT, TokenPos: at, Value: int64(n)}
	}
	for _, statement := range file.Stmts {
		def, _ := statement.(*syntax.DefStmt)
		syntax.Walk(statement, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.AssignStmt:
				if node.Op == syntax.SLASH_EQ {
					node.RHS = call(divisorName, node.OpPos, node.RHS)
				}
			case *syntax.BinaryExpr:
				switch node.Op {
				case syntax.SLASH:
					node.Y = call(divisorName, node.OpPos, node.Y)
				case syntax.LT, syntax.LE, syntax.GT, syntax.GE:
					node.X, node.Y = call(orderName, node.OpPos, node.X, node.Y), integer(node.OpPos, 0)
				}
			case *syntax.WhileStmt:
				node.Cond = call(loopName, node.While, node.Cond)
			case *syntax.ReturnStmt:
				if def != nil && def.Name.Name == "step" && node.Result != nil {
					node.Result = call(returnedName, node.Return, node.Result, integer(node.Return, node.Return.Line))
				}
			}
			return true
		})
	}
}
