package permtest

import (
	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Statistic is a rank correlation. Each is an integer score over a scale that no
// permutation changes, so scores are compared, and ties between them are exact.
type Statistic int

// The statistics, which are those of Matthews 2008, Definition 6.1 when no values tie.
const (
	Kendall  Statistic = iota // τ-b: concordant less discordant pairs, scaled by the pairs that do not tie
	Spearman                  // ρ: the correlation of the ranks, where equal values share their mean rank
)

// Statistics returns the names of the statistics, in the order of their values.
func Statistics() []string { return []string{"kendall", "spearman"} }

func (s Statistic) String() string { return Statistics()[s] }

// Label returns the statistic's name in print.
func (s Statistic) Label() string { return []string{"Kendall's τ-b", "Spearman's ρ"}[s] }

// A scorer scores permutations, for one goroutine.
type scorer func(chain.State) int

func (s Statistic) newScorer(d *ranked) scorer {
	if s == Spearman {
		return spearman(d)
	}
	return kendall(d)
}

// scale returns what a score is divided by, to give the correlation.
func (s Statistic) scale(d *ranked) quantity.Quantity {
	squared := func(ties []int) quantity.Quantity {
		n, sum := ties[len(ties)-1], 0
		for g, end := range ties[1:] {
			if size := end - ties[g]; s == Spearman {
				sum += size * (ties[g] + end - n) * (ties[g] + end - n)
			} else {
				sum += size * ties[g]
			}
		}
		return quantity.Int(sum)
	}
	return squared(d.xTies).Mul(squared(d.yTies)).Sqrt()
}

// spread returns, for each place, a function of its run of equal values.
func spread(ties []int, of func(run int) int) []int32 {
	values := make([]int32, ties[len(ties)-1])
	for run, end := range ties[1:] {
		for i := ties[run]; i < end; i++ {
			values[i] = int32(of(run))
		}
	}
	return values
}

// spearman sums the products of the ranks, centred and doubled to make them whole.
func spearman(d *ranked) scorer {
	centred := func(ties []int) []int32 {
		return spread(ties, func(run int) int { return ties[run] + ties[run+1] - len(d.observed) })
	}
	x, y := centred(d.xTies), centred(d.yTies)
	return func(s chain.State) int {
		// A state leaves out the row of column 0. Since x sums to zero, y may be shifted to make that no loss.
		score := 0
		for _, e := range s {
			score += int(x[e.Cell]) * int(y[e.Value]-y[0])
		}
		return score
	}
}

// kendall takes the rows in order of x, and finds in a Fenwick tree how many of those
// with a smaller x have a smaller y. That costs n log n.
func kendall(d *ranked) scorer {
	level := spread(d.yTies, func(run int) int { return run })
	levels := len(d.yTies) - 1
	cols := chain.Padded[int32](len(level))
	tree := chain.Padded[int32](levels + 1)
	equal := chain.Padded[int32](levels)
	return func(s chain.State) int {
		chain.Fill(cols, s)
		clear(tree)
		clear(equal)
		score := 0
		for run, end := range d.xTies[1:] {
			earlier := d.xTies[run]
			for _, col := range cols[earlier:end] {
				smaller := 0
				for i := level[col]; i > 0; i &= i - 1 {
					smaller += int(tree[i])
				}
				score += 2*smaller + int(equal[level[col]]) - earlier
			}
			for _, col := range cols[earlier:end] {
				equal[level[col]]++
				for i := int(level[col]) + 1; i < len(tree); i += i & -i {
					tree[i]++
				}
			}
		}
		return score
	}
}
