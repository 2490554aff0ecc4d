package margins

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain/frontier"
)

// fewRows is the most rows for which a pair of columns is counted by its formula.
const fewRows = 6

// tables counts those with any entries, column by column. A node is what each row
// lacks, in ascending order. A table of few rows has its first two columns and its last
// two each filled at once, so that one of 4 × 4 is a single sum.
func (c *census) tables(rows, cols []int) *frontier.Recurrence {
	if len(rows) > len(cols) {
		rows, cols = cols, rows
	}
	slices.Reverse(rows)
	slices.Reverse(cols)
	r := frontier.NewRecurrence(c.meter, rows)
	last := 1
	if len(rows) == 1 {
		return r
	}
	if len(rows) <= fewRows {
		last = 2
	}
	if last == 2 && len(cols) >= 4 {
		c.firstPair(r, cols[0], cols[1])
		cols = cols[2:]
	}
	c.expect(cols[:len(cols)-last], 1)
	for ; len(cols) > last && r.Err() == nil; cols = cols[1:] {
		fillColumn(r, len(rows), cols[0])
		r.EndStage()
	}
	if last == 2 {
		ways := new(big.Int)
		for lacking := range r.Nodes() {
			r.Add(nil, c.splits(ways, lacking, cols[0]))
		}
	}
	return r
}

// fillColumn settles a cell at a time. Meanwhile a node ends with what the column still
// needs, and the rows that are settled are kept in order among themselves.
func fillColumn(r *frontier.Recurrence, rows, sum int) {
	var next []int
	for row := 0; row < rows && r.Err() == nil; row++ {
		for node := range r.Nodes() {
			needed, later := sum, 0
			if row > 0 {
				needed = node[rows]
			}
			for _, lack := range node[row+1 : rows] {
				later += lack
			}
			for entry := max(0, needed-later); entry <= min(needed, node[row]); entry++ {
				next = append(next[:0], node[:rows]...)
				if row+1 < rows {
					next = append(next, needed-entry)
				}
				next[row] -= entry
				slices.Sort(next[:row+1])
				if !r.Add(next, nil) {
					break
				}
			}
		}
	}
}

// firstPair fills two columns of the one node, by every share that the rows may have in them together.
func (c *census) firstPair(r *frontier.Recurrence, first, second int) {
	for lacking := range r.Nodes() {
		shares := make([]int, len(lacking))
		next := make([]int, len(lacking))
		ways := new(big.Int)
		// The deals cost much the same, and their number is known.
		const stages = 64
		c.meter.Expect(slices.Repeat([]frontier.Stage{{Length: 1}}, stages))
		deals, _ := c.splits(ways, lacking, first+second).Float64()
		dealt, perStage := 0, int(min(deals/stages, 1<<30))+1
		var deal func(row, left int)
		deal = func(row, left int) {
			if row == len(shares) {
				for i := range next {
					next[i] = lacking[i] - shares[i]
				}
				slices.Sort(next)
				r.Add(next, c.splits(ways, shares, first))
				if dealt++; dealt%perStage == 0 {
					r.EndStage()
				}
				return
			}
			later := 0
			for _, lack := range lacking[row+1:] {
				later += lack
			}
			most := min(left, lacking[row])
			for shares[row] = max(0, left-later); shares[row] <= most && r.Err() == nil; shares[row]++ {
				deal(row+1, left-shares[row])
			}
		}
		deal(0, first+second)
	}
}

// splits sets ways to the number of columns with the given sum whose entries are at most
// the shares, by inclusion and exclusion over the entries that exceed them.
func (c *census) splits(ways *big.Int, shares []int, sum int) *big.Int {
	c.exceed(ways.SetInt64(0), shares, sum, len(shares)-1, true)
	return ways
}

func (c *census) exceed(ways *big.Int, shares []int, sum, bars int, even bool) {
	c.meter.Charge(50)
	if even {
		ways.Add(ways, c.binomial(sum+bars, bars))
	} else {
		ways.Sub(ways, c.binomial(sum+bars, bars))
	}
	for i, share := range shares {
		if share < sum {
			c.exceed(ways, shares[i+1:], sum-share-1, bars, !even)
		}
	}
}
