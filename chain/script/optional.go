package script

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// This file holds the functions that a script may define: symmetries, distance and lump.

// callLimits bound one call of any of them.
var callLimits = limits{"in one call", stepLimits.instructions, stepLimits.work, stepLimits.bytes}

// applyAlone calls a function, with limits that are counted from 0.
func (m *meter) applyAlone(fn *closure, args ...starlark.Value) (starlark.Value, error) {
	if err := m.ctx.Err(); err != nil {
		return nil, err
	}
	m.reset()
	return m.apply(fn, args...)
}

// trySymmetries calls symmetries(), and each of its functions once, so that their errors are told.
func (c *listed) trySymmetries() error {
	symmetries := c.function("symmetries", 0)
	if symmetries == nil {
		return nil
	}
	result, err := c.meter.apply(symmetries)
	if err != nil {
		return err
	}
	errForm := symmetries.inResult(errors.New("it must return a list of the script's functions from state to state"))
	if !isSequence(result) {
		return errForm
	}
	if err := c.meter.spendOnFreezing(result, map[starlark.Value]bool{}, 0); err != nil {
		return symmetries.inResult(err)
	}
	result.Freeze()
	for _, item := range parts(result) {
		fn, ok := item.(*closure)
		if !ok {
			return errForm
		}
		if _, err := c.meter.apply(fn, c.states[0]); err != nil {
			return err
		}
		c.symmetries = append(c.symmetries, fn)
	}
	return nil
}

// Symmetries implements [chain.Symmetric]. A function that fails, or leaves the states, gives
// a state outside the space, and so does not pass the check.
func (c *listed) Symmetries(ctx context.Context) []chain.Symmetry {
	all := make([]chain.Symmetry, len(c.symmetries))
	for i, fn := range c.symmetries {
		m := newMeter(ctx, callLimits)
		var text []byte
		all[i] = func(s, buf chain.State) chain.State {
			image, err := m.applyAlone(fn, c.states[s.At(0)])
			if err == nil {
				if y, err := c.find(image, &text); err == nil {
					return c.space.State(int(y), buf)
				}
			}
			return c.space.State(len(c.states), buf)
		}
	}
	return all
}

// maxMeasured is the most states whose distances are checked, which takes a time that is cubic in their number.
const maxMeasured = 2048

// OwnMetric returns the function that makes the metric of distance(x, y), or nil if the script has none.
func (c *listed) OwnMetric() func(context.Context) (chain.Metric, error) {
	distance := c.function("distance", 2)
	if distance == nil {
		return nil
	}
	return func(ctx context.Context) (chain.Metric, error) {
		if len(c.states) > maxMeasured {
			return chain.Metric{}, work.Limitf("distance(x, y) can be checked on at most %d states", maxMeasured)
		}
		table, unit, err := c.distances(ctx, distance)
		if err != nil {
			return chain.Metric{}, err
		}
		if err := c.checkMetric(ctx, distance, table); err != nil {
			return chain.Metric{}, err
		}
		return chain.Metric{Unit: unit, Distance: func(a, b chain.State) int64 { return table[a.At(0)][b.At(0)] }}, nil
	}
}

// distances returns all the distances, times their common denominator, which it also returns.
func (c *listed) distances(ctx context.Context, distance *closure) (table [][]int64, unit int64, err error) {
	const most = 1 << 30 // so that the product of two fits in an int64
	errFine := distance.inResult(work.Limitf(
		"the common denominator of the distances, and their numerators over it, must be at most 2^30"))
	m := newMeter(ctx, callLimits)
	unit = 1
	ratios := make([][]shortRatio, len(c.states))
	for x, from := range c.states {
		ratios[x] = make([]shortRatio, len(c.states))
		for y, to := range c.states {
			value, err := m.applyAlone(distance, from, to)
			if err != nil {
				return nil, 0, err
			}
			r, short := asShortRatio(value)
			if !short {
				if _, err := exact(value); err != nil {
					return nil, 0, distance.inResult(err)
				}
				return nil, 0, errFine
			}
			if unit%r.den != 0 {
				unit *= big.NewRat(unit, r.den).Denom().Int64()
			}
			if unit > most {
				return nil, 0, errFine
			}
			ratios[x][y] = r
		}
	}
	table = make([][]int64, len(ratios))
	for x, row := range ratios {
		table[x] = make([]int64, len(row))
		for y, r := range row {
			table[x][y] = r.num * (unit / r.den)
			if table[x][y] > most {
				return nil, 0, errFine
			}
		}
	}
	return table, unit, nil
}

// checkMetric checks the axioms, on which every bound from a coupling rests.
func (c *listed) checkMetric(ctx context.Context, distance *closure, table [][]int64) error {
	fails := func(format string, args ...any) error {
		return distance.inResult(fmt.Errorf("it is not a metric: "+format, args...))
	}
	for x, row := range table {
		for y, d := range row[:x+1] {
			switch {
			case x == y && d != 0:
				return fails("%.200s is not at distance 0 from itself", c.names[x])
			case x != y && d <= 0:
				return fails("the distance between %.200s and %.200s is not positive", c.names[y], c.names[x])
			case d != table[y][x]:
				return fails("the distance between %.200s and %.200s depends on their order", c.names[y], c.names[x])
			}
		}
	}
	for x, row := range table {
		for y, d := range row[:x] {
			for z, rest := range table[y] {
				if row[z]+rest < d {
					return fails("from %.200s to %.200s it is shorter by way of %.200s",
						c.names[y], c.names[x], c.names[z])
				}
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// Lumps returns the spellings of the values of lump(x), in the order in which they first occur,
// and the place among them of each state's value.
func (s *Script) Lumps(ctx context.Context) (names []string, lumpOf []int, err error) {
	c := s.listed
	if c == nil {
		return nil, nil, errors.New("the states of the script were not listed")
	}
	lump := c.function("lump", 1)
	if lump == nil {
		return nil, nil, fmt.Errorf("%s does not define lump(state)", c.name)
	}
	m := newMeter(ctx, callLimits)
	places := map[string]int{}
	var text []byte
	for _, state := range c.states {
		value, err := m.applyAlone(lump, state)
		if err != nil {
			return nil, nil, err
		}
		if text, err = spell(text[:0], value, 0); err != nil {
			return nil, nil, lump.inResult(err)
		}
		place, known := places[string(text)]
		if !known {
			place = len(names)
			places[string(text)] = place
			names = append(names, string(text))
		}
		lumpOf = append(lumpOf, place)
	}
	return names, lumpOf, nil
}
