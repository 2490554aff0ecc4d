package exercise

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// A system has an equation f(x) = constant(x) + ∑ coefficient(x,y)·f(y) for each unknown state x,
// where y runs over the unknown states. No number in it is negative, and the powers of the
// coefficients tend to 0, as they do for a chain that is sure to leave those states. So
// elimination needs no pivoting and never divides by 0.
type system struct {
	model       *model
	function    string // the letter f
	unknown     []int
	constant    func(x int) *big.Rat
	coefficient func(x, y int) *big.Rat
}

// An equation gives f(state) as a constant plus multiples of the values of f.
type equation struct {
	state        int
	constant     *big.Rat
	coefficients []*big.Rat // by state
}

func (s system) equations() []equation {
	return each(s.unknown, func(x int) equation {
		coefficients := slices.Repeat([]*big.Rat{frac(0, 1)}, s.model.Len())
		for _, y := range s.unknown {
			coefficients[y] = s.coefficient(x, y)
		}
		return equation{x, s.constant(x), coefficients}
	})
}

// at spells f(x).
func (s system) at(x int) string { return fmt.Sprintf("%s(%s)", s.function, s.model.name(x)) }

// rightSide spells the terms of an equation that are not 0, with the given spelling of f.
func rightSide(e equation, value func(y int) string) string {
	var terms []string
	if e.constant.Sign() != 0 {
		terms = append(terms, spell(e.constant))
	}
	for y, c := range e.coefficients {
		switch {
		case c.Cmp(frac(1, 1)) == 0:
			terms = append(terms, value(y))
		case c.Sign() != 0:
			terms = append(terms, spell(c)+"·"+value(y))
		}
	}
	if terms == nil {
		return "0"
	}
	return strings.Join(terms, " + ")
}

// shown returns the equations, each on a line.
func (s system) shown() []block {
	return each(s.equations(), func(e equation) block { return show("%v = %v", s.at(e.state), rightSide(e, s.at)) })
}

// substitute puts the right side of another equation in the place of its unknown.
func (e *equation) substitute(other equation) {
	multiple := e.coefficients[other.state]
	e.coefficients[other.state] = frac(0, 1)
	e.constant = add(e.constant, mul(multiple, other.constant))
	for y, c := range other.coefficients {
		e.coefficients[y] = add(e.coefficients[y], mul(multiple, c))
	}
}

// isolate takes the equation's own unknown off its right side.
func (e *equation) isolate() {
	rest := sub(frac(1, 1), e.coefficients[e.state])
	e.coefficients[e.state] = frac(0, 1)
	e.constant = div(e.constant, rest)
	e.coefficients = each(e.coefficients, func(c *big.Rat) *big.Rat { return div(c, rest) })
}

// solve returns f by state, with 0 for those that are not unknown, and the working of Gaussian elimination.
func (s system) solve() (values []*big.Rat, working []block) {
	equations := s.equations()
	if len(equations) == 1 {
		working = append(working, say("There is one unknown, so"))
	} else {
		working = append(working, say("Take the equations in turn. Into each put the results before it, and "+
			"solve it for its own unknown:"))
	}
	for i := range equations {
		e := &equations[i]
		for _, earlier := range equations[:i] {
			e.substitute(earlier)
		}
		e.isolate()
		working = append(working, show("%v = %v", s.at(e.state), rightSide(*e, s.at)))
	}
	if len(equations) > 1 {
		working = append(working, say("The last of these is a number. Going back up the list gives the others:"))
	}
	values = slices.Repeat([]*big.Rat{frac(0, 1)}, s.model.Len())
	for i, e := range slices.Backward(equations) {
		value := e.constant
		for y, c := range e.coefficients {
			value = add(value, mul(c, values[y]))
		}
		values[e.state] = value
		if i == len(equations)-1 {
			continue
		}
		sides := []string{s.at(e.state), rightSide(e, func(y int) string { return spell(values[y]) }), spell(value)}
		working = append(working, formula(strings.Join(slices.Compact(sides), " = ")))
	}
	return values, working
}
