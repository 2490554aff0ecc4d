package margins

import (
	"context"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// Count implements [chain.Counter]. It fills in a row at a time. Columns that lack the
// same amount are alike, so it keeps only how many lack each amount.
func (m *Model) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	budget += budget / 3 // forecasts run high where the sums are uneven
	c := &census{meter: frontier.NewMeter(ctx, budget, "the margins or degrees are"), known: map[[2]int]*big.Int{}}
	var r *frontier.Recurrence
	switch rows, cols := m.spec.Rows, m.spec.Cols; m.spec.Shape {
	case Counts:
		r = c.tables(descending(rows), descending(cols))
	case Binary:
		r = c.matrices(descending(rows), descending(cols))
	case Graph:
		r = c.graphs(descending(rows))
	case Digraph:
		r = c.digraphs(rows, cols)
	}
	total, err := r.Total()
	return chain.Total{Weight: new(big.Rat).SetInt(total), How: "by a recurrence on the sums that remain"}, err
}

// descending returns the sums that are not zero, or one zero if all are.
func descending(sums []int) []int {
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(sums)), func(sum int) bool { return sum == 0 })
	slices.Reverse(sorted)
	if len(sorted) == 0 {
		return []int{0}
	}
	return sorted
}

// A census makes the recurrences that count the states, and remembers their binomial coefficients.
type census struct {
	meter *frontier.Meter
	known map[[2]int]*big.Int
}

// expect tells the meter of a stage for each line that is to be filled in, which places pace times its sum.
// The nodes are polynomial in what has been placed, or in what is lacking if that is less.
func (c *census) expect(sums []int, pace float64) {
	total := float64(ints.Sum(sums))
	stages := make([]frontier.Stage, len(sums))
	placed := 0.0
	for i, sum := range sums {
		spread := max(0, min(placed+float64(sum), total-placed))
		stages[i] = frontier.Stage{Width: math.Log2(1 + spread), Length: float64(max(1, sum))}
		placed += pace * float64(sum)
	}
	c.meter.Expect(stages)
}

func (c *census) binomial(n, k int) *big.Int {
	key := [2]int{n, min(k, n-k)}
	value, ok := c.known[key]
	if !ok {
		value = new(big.Int)
		if c.meter.Charge(200 + key[1]*(50+key[1]/4)) {
			value.Binomial(int64(n), int64(k))
		}
		if len(c.known) > 1<<18 {
			clear(c.known)
		}
		c.known[key] = value
	}
	return value
}

// A node for entries of 0 and 1 begins with what the current row still needs. Then come
// one or more groups of columns, each a count for each amount that they may lack, from 0.
// Columns that lack nothing are forgotten where they can be.
const (
	need   = 0
	groups = 1
)

// spend lets the current row take columns from each class of the cells groups..end−1, which
// moves them to the class below. The classes ascend, so none is taken twice.
func (c *census) spend(r *frontier.Recurrence, end, classes int) {
	for cell := groups + 1; cell < end && r.Err() == nil; cell++ {
		if (cell-groups)%classes == 0 {
			continue
		}
		for node := range r.Nodes() {
			later := 0
			for i := cell + 1; i < end; i++ {
				later += node[i] * min(1, (i-groups)%classes)
			}
			needed := node[need]
			have := node[cell]
			below := node[cell-1]
			for taken := max(0, needed-later); taken <= min(needed, have); taken++ {
				node[need] = needed - taken
				node[cell], node[cell-1] = have-taken, below+taken
				node[groups] = 0
				r.Choice = taken
				if !r.Add(node, c.binomial(have, taken)) {
					break
				}
			}
		}
	}
}

// histogram returns the first node of one group.
func histogram(sums []int) []int {
	node := make([]int, groups+sums[0]+1)
	for _, sum := range sums {
		node[groups+sum]++
	}
	return node
}

// fewerHistograms compares two descending lists of sums.
func fewerHistograms(rows, cols []int) bool {
	histograms := func(sums []int) float64 {
		return math.Abs(combin.LogGeneralizedBinomial(float64(len(sums)+sums[0]), float64(sums[0])))
	}
	return histograms(rows) < histograms(cols)
}

// matrices counts those of 0 and 1, taking as the columns the side that has fewer histograms.
func (c *census) matrices(rows, cols []int) *frontier.Recurrence {
	if fewerHistograms(rows, cols) {
		rows, cols = cols, rows
	}
	r := frontier.NewRecurrence(c.meter, histogram(cols))
	c.expect(rows, 1)
	for i := 0; i < len(rows) && r.Err() == nil; i++ {
		for node := range r.Nodes() {
			node[need] = rows[i]
			if completable(rows[i:], node[groups:]) {
				r.Add(node, nil)
			}
		}
		c.spend(r, groups+cols[0]+1, cols[0]+1)
		r.EndStage()
	}
	return r
}

// completable is the test of Gale and Ryser: no k rows may need more than the columns can give to k rows.
func completable(rows, lacking []int) bool {
	open, spare := 0, 0
	for _, count := range lacking[1:] {
		open += count
	}
	for k := 1; k < len(lacking) && k <= len(rows); k++ {
		spare += open - rows[k-1]
		if spare < 0 {
			return false
		}
		open -= lacking[k]
	}
	return open == 0
}

// graphs joins a vertex that lacks most to the others, until none lacks any.
func (c *census) graphs(degrees []int) *frontier.Recurrence {
	r := frontier.NewRecurrence(c.meter, histogram(degrees))
	const pace = 1.3 // a vertex also meets the needs of its later neighbours
	c.expect(degrees, pace)
	for i := 0; i < len(degrees) && r.Err() == nil; i++ {
		for node := range r.Nodes() {
			open, most := 0, 0
			for lack := 1; lack <= degrees[0]; lack++ {
				if node[groups+lack] > 0 {
					open, most = open+node[groups+lack], lack
				}
			}
			node[need] = most
			if most > 0 {
				node[groups+most]--
			}
			if most == 0 || most < open {
				r.Add(node, nil)
			}
		}
		c.spend(r, groups+degrees[0]+1, degrees[0]+1)
		r.EndStage()
	}
	return r
}

// digraphs groups the vertices by the arcs that they have yet to send, so that the first
// group has sent its own. While a vertex sends, it waits in a last cell, since it may not
// take itself. No vertex is left lacking, since the arcs sent are as many as are lacked.
func (c *census) digraphs(out, in []int) *frontier.Recurrence {
	sends := slices.Compact(slices.Sorted(slices.Values(append([]int{0}, out...))))
	classes := max(1, slices.Max(in)) + 1
	end := groups + len(sends)*classes
	if end > 1<<16 {
		c.meter.Refuse()
		return frontier.NewRecurrence(c.meter, nil)
	}
	start, senders := make([]int, end+1), 0
	for v := range out {
		group, _ := slices.BinarySearch(sends, out[v])
		start[groups+group*classes+in[v]]++
		senders += min(1, group)
	}
	r := frontier.NewRecurrence(c.meter, start)
	c.expect(descending(out), 1)
	for ; senders > 0 && r.Err() == nil; senders-- {
		for node := range r.Nodes() {
			cell := end - 1
			for node[cell] == 0 {
				cell--
			}
			node[cell]--
			node[need], node[end] = sends[(cell-groups)/classes], (cell-groups)%classes
			r.Add(node, nil)
		}
		c.spend(r, end, classes)
		for node := range r.Nodes() {
			node[groups+node[end]]++
			node[groups], node[end] = 0, 0
			r.Add(node, nil)
		}
		r.EndStage()
	}
	return r
}
