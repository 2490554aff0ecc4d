package nulltest

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// list scores every state, unless there are too many.
func (t *tester) list(ctx context.Context) (Comparison, error) {
	tooMany := work.Exceeded(work.States, float64(t.MaxListed),
		"there are more than %d %s to list", t.MaxListed, t.Noun)
	if t.TooMany {
		return Comparison{}, tooMany
	}
	weighted, _ := chain.As[chain.Weighted](t.Chain)
	score, listed := t.NewScorer(), newTally()
	between := 1 + min(1<<10, 1<<16/max(1, t.Size)) // the states between looks at the context
	var (
		states  int
		moment  fraction.Sum
		stopped error
	)
	err := t.Chain.List(ctx, func(s chain.State) bool {
		states++
		if states > t.MaxListed {
			stopped = tooMany
			return false
		}
		weight := weighted.Weight(s)
		listed.add(score(s), weight)
		if t.Exact != nil {
			moment.Add(fraction.Mul(weight, t.Exact(s)))
		}
		if states%between == 0 || !weight.IsInt() {
			work.Report(ctx, "listing "+t.Noun, states, 0)
			stopped = ctx.Err()
		}
		return stopped == nil
	})
	if err = cmp.Or(stopped, err); err != nil {
		return Comparison{}, err
	}
	total := listed.weight(-1, 1)
	extreme, sides := listed.tail(t.Alternative)
	p := atMostOne(fraction.Mul(big.NewRat(sides, 1), fraction.Quo(extreme, total)))
	c := Comparison{PValue: quantity.Rat(p), Basis: Listing, States: states, Null: listed.bins()}
	if t.Exact != nil {
		c.ExactMean = fraction.Quo(moment.Rat(), total)
	}
	return c, nil
}

// A tally adds up weighted states: exactly by their order, and roughly by their score.
type tally struct {
	byOrder [3]fraction.Sum // the weight below the observed score, at it and above it
	byScore map[Score]*mass
}

// A mass is some states. Those of weight 1, as most are, need only be counted.
type mass struct {
	count, units int
	others       big.Float // a weight may be far beyond the range of a float64
}

func newTally() *tally { return &tally{byScore: map[Score]*mass{}} }

func (t *tally) add(score Score, weight *big.Rat) {
	t.byOrder[score.Order+1].Add(weight)
	m := t.byScore[score]
	if m == nil {
		m = new(mass)
		t.byScore[score] = m
	}
	m.count++
	if fraction.Same(weight, one) {
		m.units++
	} else {
		m.others.Add(&m.others, rounded(weight))
	}
}

func rounded(r *big.Rat) *big.Float { return new(big.Float).SetPrec(64).SetRat(r) }

// weight returns that of the states whose order is in a closed range.
func (t *tally) weight(lowest, highest int) *big.Rat {
	var sum fraction.Sum
	for order := lowest; order <= highest; order++ {
		sum.Add(t.byOrder[order+1].Rat())
	}
	return sum.Rat()
}

// tail returns the weight of the extreme states, and the number by which its share is multiplied.
func (t *tally) tail(alternative Alternative) (extreme *big.Rat, sides int64) {
	switch alternative {
	case Less:
		return t.weight(-1, 0), 1
	case Greater:
		return t.weight(0, 1), 1
	default:
		return slices.MinFunc([]*big.Rat{t.weight(-1, 0), t.weight(0, 1)}, (*big.Rat).Cmp), 2
	}
}

func (t *tally) bins() []Bin {
	total := rounded(t.weight(-1, 1))
	bins := make([]Bin, 0, len(t.byScore))
	for score, m := range t.byScore {
		weight := new(big.Float).SetInt64(int64(m.units))
		share, _ := weight.Quo(weight.Add(weight, &m.others), total).Float64()
		bins = append(bins, Bin{score, m.count, share})
	}
	slices.SortFunc(bins, func(a, b Bin) int { return cmp.Or(cmp.Compare(a.Value, b.Value), a.Order-b.Order) })
	return bins
}
