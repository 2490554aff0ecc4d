package script

import (
	"context"
	"fmt"
	"strconv"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
)

// Routes are a script's odd walks or paths through the states of any chain.
type Routes struct {
	route  *closure
	closed bool             // the function is odd_walk, which takes one state
	states []starlark.Value // frozen
	index  map[string]int   // by spelling
}

// States are those of an enumerated chain.
type States struct {
	Chain chain.Chain
	Count int
	// State returns state x, in buf's storage if there is room.
	State func(x int, buf chain.State) chain.State
}

// NewRoutes runs the top level of a script that defines odd_walk(x), if closed is set, or else
// path(x, y). It need not read all the parameters.
func NewRoutes(ctx context.Context, name string, source []byte, in Inputs, closed bool, states States) (*Routes, error) {
	p, err := newProgram(ctx, name, source, in, &exponentials{closed: true})
	if err != nil {
		return nil, err
	}
	p.params.closed = true
	r := &Routes{route: p.function("path", 2), closed: closed, index: make(map[string]int, states.Count)}
	wanted := "path(x, y)"
	if closed {
		r.route = p.function("odd_walk", 1)
		wanted = "odd_walk(x)"
	}
	if r.route == nil {
		return nil, fmt.Errorf("%s must define %s", name, wanted)
	}
	var s chain.State
	var text []byte
	for x := range states.Count {
		s = states.State(x, s)
		state := valueOf(states.Chain, s)
		if text, err = spell(text[:0], state, 0); err != nil {
			return nil, err
		}
		if err := p.meter.allocate(nil, entryBytes+itemBytes*len(text)); err != nil {
			return nil, err
		}
		state.Freeze()
		r.states = append(r.states, state)
		r.index[string(text)] = x
	}
	return r, nil
}

// NewRouter returns, for one goroutine, the function that gives the numbers of the states on a route.
func (r *Routes) NewRouter() func(from, to int) ([]int, error) {
	m := newMeter(context.Background(), callLimits) // a call is short by its limits
	var text []byte
	return func(from, to int) ([]int, error) {
		ends := []starlark.Value{r.states[from], r.states[to]}
		if r.closed {
			ends = ends[:1]
		}
		list, err := m.applyAlone(r.route, ends...)
		if err != nil {
			return nil, err
		}
		states, err := m.elements(list)
		if err != nil {
			return nil, r.route.inResult(err)
		}
		numbers := make([]int, len(states))
		for i, state := range states {
			if text, err = spell(text[:0], state, 0); err != nil {
				return nil, r.route.inResult(err)
			}
			x, ok := r.index[string(text)]
			if !ok {
				return nil, r.route.inResult(fmt.Errorf("%.200s is not a state", text))
			}
			numbers[i] = x
		}
		return numbers, nil
	}
}

// valueOf returns a state of any chain as a script sees it. Vertices are numbers, as in a
// script's graph, and all else is as the chain spells it.
func valueOf(c chain.Chain, s chain.State) starlark.Value {
	if own, ok := chain.As[interface{ stateAt(int) starlark.Value }](c); ok {
		return own.stateAt(s.At(0))
	}
	switch kind := c.Space().(type) {
	case *space.Named:
		if kind.Graph != nil {
			return starlark.MakeInt(s.At(0))
		}
	case *space.Vertices:
		return setOfCells(s, func(cell int) starlark.Value { return starlark.MakeInt(cell) })
	case *space.Edges:
		return setOfPairs(s, kind.Ends)
	case *space.Pairs:
		return setOfPairs(s, kind.Ends)
	case *space.Table:
		rows := make(starlark.Tuple, kind.Rows)
		for i := range rows {
			rows[i] = tupleOf(kind.Cols, func(j int) starlark.Value { return starlark.MakeInt(s.At(i*kind.Cols + j)) })
		}
		return rows
	case interface{ Label(value int) string }:
		cells, _ := c.Space().Cells()
		return tupleOf(cells, func(cell int) starlark.Value { return wordValue(kind.Label(s.At(cell))) })
	}
	spelling := chain.Spell(c.Space(), s)
	if unquoted, err := strconv.Unquote(spelling); err == nil && spelling[0] == '"' {
		return starlark.String(unquoted)
	}
	return wordValue(spelling)
}

func (c *listed) stateAt(x int) starlark.Value { return c.states[x] }

func tupleOf(n int, item func(i int) starlark.Value) starlark.Tuple {
	tuple := make(starlark.Tuple, n)
	for i := range tuple {
		tuple[i] = item(i)
	}
	return tuple
}

func setOfCells(s chain.State, member func(cell int) starlark.Value) *set {
	return setOf(tupleOf(len(s), func(i int) starlark.Value { return member(s[i].Cell) }))
}

func setOfPairs(s chain.State, ends func(cell int) (u, v int)) *set {
	return setOfCells(s, func(cell int) starlark.Value {
		u, v := ends(cell)
		return vertexTuple(int32(u), int32(v))
	})
}
