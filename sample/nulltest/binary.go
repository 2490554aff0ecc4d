package nulltest

import (
	"cmp"
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/quantity"
)

// This file has the statistics of 0/1 tables. A line is a row or a column, and a side is all the
// rows or all the columns.

// lists holds a 0/1 table twice: for each line of each side, the lines of the other that it meets.
type lists [2][][]int32

func newLists(of shape) lists {
	var l lists
	for side, sums := range [2][]int{of.rows, of.cols} {
		storage := make([]int32, of.total)
		for _, sum := range sums {
			l[side] = append(l[side], storage[:0:sum])
			storage = storage[sum:]
		}
	}
	return l
}

// load fills each list in ascending order.
func (l lists) load(s chain.State) {
	for _, lines := range l {
		for k := range lines {
			lines[k] = lines[k][:0]
		}
	}
	rows, cols := l[0], l[1]
	for _, e := range s {
		i, j := e.Cell/len(cols), e.Cell%len(cols)
		rows[i] = append(rows[i], int32(j))
		cols[j] = append(cols[j], int32(i))
	}
}

// checkerboards is Σ (r − s)(r′ − s) over the pairs of rows, where r and r′ are their sums and s is
// their overlap, the number of columns in which both have a one. Multiplied out, that is
// Σ r·r′ − Σ s·(r + r′) + Σ s². The same holds of the columns, so the quicker side is taken.
func checkerboards(of shape) *measure {
	sums := [2][]int{of.rows, of.cols}
	var listCost, bitCost [2]int
	for side := range sums {
		listCost[side] = sumOfSquares(sums[1-side])
		// The product is formed in floating point, since it may not fit in a word.
		lines := float64(len(sums[side]))
		words := float64(1 + len(sums[1-side])/64)
		bitCost[side] = int(min(lines*lines*(words+2)/2, 1<<60))
	}
	side := ints.Indicator(min(listCost[1], bitCost[1]) < min(listCost[0], bitCost[0]))
	own, others := sums[side], sums[1-side]
	products := (of.total*of.total - sumOfSquares(own)) / 2
	m := &measure{label: "checkerboards", cost: chain.Budget(10*of.total + min(listCost[side], bitCost[side]))}
	return counting(m, func() func(chain.State) int {
		l := newLists(of)
		squares := overlapsByLists(l[side], l[1-side])
		if bitCost[side] < listCost[side] {
			squares = overlapsByBits(l[side], len(others))
		}
		return func(s chain.State) int {
			l.load(s)
			// Each one of a line is shared with each other line that crosses there.
			shared := 0
			for k, line := range l[side] {
				for _, crossing := range line {
					shared += own[k] * (others[crossing] - 1)
				}
			}
			return products - shared + squares()
		}
	})
}

func sumOfSquares(numbers []int) (sum int) {
	for _, n := range numbers {
		sum += n * n
	}
	return sum
}

// overlapsByLists returns a function that sums the squared overlaps of the pairs of lines, as they
// then are. It meets each earlier line once for each one that they share.
func overlapsByLists(lines, crossings [][]int32) func() int {
	overlap := make([]int32, len(lines))
	var met []int32
	return func() (squares int) {
		for k, line := range lines {
			for _, crossing := range line {
				for _, earlier := range crossings[crossing] {
					if int(earlier) == k {
						break
					}
					if overlap[earlier] == 0 {
						met = append(met, earlier)
					}
					overlap[earlier]++
				}
			}
			for _, earlier := range met {
				squares += int(overlap[earlier]) * int(overlap[earlier])
				overlap[earlier] = 0
			}
			met = met[:0]
		}
		return squares
	}
}

// overlapsByBits is [overlapsByLists] for a dense table, whose lines have the given length.
func overlapsByBits(lines [][]int32, length int) func() int {
	words := 1 + length/64
	table := make([]uint64, len(lines)*words)
	return func() (squares int) {
		clear(table)
		for k, line := range lines {
			own := table[k*words:][:words]
			for _, crossing := range line {
				own[crossing/64] |= 1 << (crossing % 64)
			}
			for earlier := range k {
				overlap := 0
				for w, word := range table[earlier*words:][:words] {
					overlap += bits.OnesCount64(word & own[w])
				}
				squares += overlap * overlap
			}
		}
		return squares
	}
}

// nestedness is the mean, over the pairs of rows and the pairs of columns, of the percentage of the
// emptier line's ones that the fuller line shares. A pair counts as 0 if its sums are equal or one is 0.
// The score is the sum of those shares.
func nestedness(of shape) *measure {
	sums := [2][]int{of.rows, of.cols}
	var fullestFirst [2][]int32
	for side, own := range sums {
		fullestFirst[side] = ints.UpTo[int32](len(own))
		slices.SortFunc(fullestFirst[side], func(a, b int32) int { return cmp.Compare(own[b], own[a]) })
	}
	// A visitor passes on, for each sum, the ones that lines with that sum share with fuller lines.
	newVisitor := func() func(chain.State, func(shared, sum int)) {
		l := newLists(of)
		fuller := make([]int, max(len(of.rows), len(of.cols)))
		return func(s chain.State, visit func(shared, sum int)) {
			l.load(s)
			for side, order := range fullestFirst {
				clear(fuller)
				visitShares(l[side], order, fuller, visit)
			}
		}
	}
	lines := len(of.rows) + len(of.cols)
	m := &measure{label: "nestedness (NODF)", cost: chain.Budget(20*of.total + 50*lines), slack: sumSlack(lines)}
	m.newScore = func() func(chain.State) float64 {
		each := newVisitor()
		return func(s chain.State) (score float64) {
			each(s, func(shared, sum int) { score += float64(shared) / float64(sum) })
			return score
		}
	}
	m.exact = func(s chain.State) *big.Rat {
		var score fraction.Sum
		newVisitor()(s, func(shared, sum int) { score.Add(big.NewRat(int64(shared), int64(sum))) })
		return score.Rat()
	}
	pairs := (len(of.rows)*(len(of.rows)-1) + len(of.cols)*(len(of.cols)-1)) / 2
	if pairs == 0 {
		m.constant = "a table of one cell has no pairs of rows or columns"
		m.value = func(quantity.Quantity) quantity.Quantity { return quantity.Null(m.constant) }
		return m
	}
	m.value = quantity.Frac(100, pairs).Mul
	return m
}

// visitShares takes the lines in groups of equal sum, fullest first, and counts in fuller how many
// of the earlier groups' lines have a one at each crossing.
func visitShares(lines [][]int32, fullestFirst []int32, fuller []int, visit func(shared, sum int)) {
	for rest := fullestFirst; len(rest) > 0 && len(lines[rest[0]]) > 0; {
		sum := len(lines[rest[0]])
		size := 0
		shared := 0
		for ; size < len(rest) && len(lines[rest[size]]) == sum; size++ {
			for _, crossing := range lines[rest[size]] {
				shared += fuller[crossing]
			}
		}
		visit(shared, sum)
		for _, k := range rest[:size] {
			for _, crossing := range lines[k] {
				fuller[crossing]++
			}
		}
		rest = rest[size:]
	}
}
