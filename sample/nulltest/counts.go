package nulltest

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/factorial"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/quantity"
)

// This file has the statistics of any table.

// maxExactTotal is the largest total of a table whose probability is given as a fraction.
const maxExactTotal = 1000

// probability is ∏ row! ∏ column! / (N! ∏ cell!), whose score is ln ∏ cell!.
func probability(of shape) *measure {
	sums := slices.Concat(of.rows, of.cols)
	logSums := within(factorial.LogProduct(sums), factorial.LogError+sumSlack(len(sums)))
	m := &measure{
		label: "probability under independence", cost: chain.Budget(5 * of.entries()),
		slack: factorial.LogError + sumSlack(of.entries()), compare: compareFactorials,
		logarithmic: true, logScale: logSums.Sub(within(factorial.Log(of.total), factorial.LogError)),
	}
	if of.binary {
		m.constant = "0/1 tables with the same sums all have the same probability"
	}
	m.newScore = func() func(chain.State) float64 {
		return func(s chain.State) (score float64) {
			for _, e := range s {
				score += factorial.Log(e.Value)
			}
			return score
		}
	}
	if of.total > maxExactTotal {
		return m
	}
	m.cost += chain.Budget(of.total * (20 + of.total/50))
	m.exact = func(s chain.State) *big.Rat {
		product := big.NewInt(1)
		for _, e := range s {
			product.Mul(product, factorial.Of(e.Value))
		}
		return new(big.Rat).SetFrac(big.NewInt(1), product)
	}
	scale := quantity.Rat(factorial.Ratio(sums, []int{of.total}))
	m.value = scale.Mul
	return m
}

// compareFactorials compares the products of the factorials of two tables' cells. It pairs the cells
// in order of size, and reckons only with the factors in which the pairs differ: first by their
// logarithms, and then exactly.
func compareFactorials(a, b chain.State) int {
	var cells [2][]int
	for k, s := range []chain.State{a, b} {
		cells[k] = make([]int, max(len(a), len(b)))
		for i, e := range s {
			cells[k][i] = e.Value
		}
		slices.Sort(cells[k])
	}
	var log, slack float64
	for i, x := range cells[0] {
		if y := cells[1][i]; x != y {
			log += factorial.LogRatio(x, y)
			slack += factorial.LogRatioSlack(x-y) + math.Abs(log)*0x1p-52
		}
	}
	if math.Abs(log) > slack {
		return cmp.Compare(log, 0)
	}
	ofA, ofB := big.NewInt(1), big.NewInt(1)
	for i, x := range cells[0] {
		if y := cells[1][i]; x > y {
			ofA.Mul(ofA, new(big.Int).MulRange(int64(y+1), int64(x)))
		} else if y > x {
			ofB.Mul(ofB, new(big.Int).MulRange(int64(x+1), int64(y)))
		}
	}
	return ofA.Cmp(ofB)
}

// chiSquare has the score N·Σ cell²/(row·column), which is N more than the statistic.
func chiSquare(of shape) *measure {
	width := len(of.cols)
	total := quantity.Int(of.total)
	m := &measure{label: "chi-square", cost: chain.Budget(100 * of.entries()), slack: sumSlack(of.entries())}
	m.newScore = func() func(chain.State) float64 {
		return func(s chain.State) (sum float64) {
			for _, e := range s {
				cell := float64(e.Value)
				sum += cell * cell / (float64(of.rows[e.Cell/width]) * float64(of.cols[e.Cell%width]))
			}
			return float64(of.total) * sum
		}
	}
	m.exact = func(s chain.State) *big.Rat {
		var sum fraction.Sum
		for _, e := range s {
			ofRow := big.NewRat(int64(e.Value), int64(of.rows[e.Cell/width]))
			ofCol := big.NewRat(int64(e.Value), int64(of.cols[e.Cell%width]))
			sum.Add(fraction.Mul(ofRow, ofCol))
		}
		return fraction.Mul(sum.Rat(), big.NewRat(int64(of.total), 1))
	}
	m.value = func(score quantity.Quantity) quantity.Quantity { return score.Sub(total) }
	return m
}
