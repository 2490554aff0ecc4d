package hardcore

import (
	"context"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A forest sums over and draws the independent sets or the matchings of a graph with no cycle.
//
// Each vertex stands for a site: itself, or the edge to its parent. The sums go from the leaves
// up, and find the odds that each site is taken, given that the sites before it leave it free.
// A draw goes from the roots down, and flips a coin with those odds at each free site.
type forest struct {
	*graphs.Forest
	*gas
	matchings bool
}

// asForest returns nil if the graph has a cycle.
func (g *gas) asForest(matchings bool) *forest {
	rooted := graphs.Rooted(g.graph)
	if rooted == nil {
		return nil
	}
	return &forest{rooted, g, matchings}
}

// An interval encloses a number that is not negative.
type interval struct{ lo, hi float64 }

// outward widens the rounded result of one operation, so that it encloses the true one.
func outward(lo, hi float64) interval {
	return interval{math.Nextafter(lo, 0), math.Nextafter(hi, math.Inf(1))}
}

func (x interval) plus(y interval) interval { return outward(x.lo+y.lo, x.hi+y.hi) }
func (x interval) over(y interval) interval { return outward(x.lo/y.hi, x.hi/y.lo) }

// chances encloses the probability of each site's coin. It is a [forestSum] of ratios, which stay
// in the range of a float64.
func (f *forest) chances() []interval {
	fugacity, _ := f.fugacity.Float64()
	one := interval{1, 1}
	lambda := outward(fugacity, fugacity)
	ratio := make([]interval, len(f.Order)) // a split's used part over its unused one
	if !f.matchings {
		ratio = slices.Repeat([]interval{lambda}, len(f.Order))
	}
	chances := make([]interval, len(f.Order))
	for _, v := range slices.Backward(f.Order) {
		odds := ratio[v]
		switch parent := f.Parent[v]; {
		case parent < 0:
		case f.matchings:
			gain := lambda.over(one.plus(ratio[v]))
			odds = gain.over(one.plus(ratio[parent]))
			ratio[parent] = ratio[parent].plus(gain)
		default:
			ratio[parent] = ratio[parent].over(one.plus(ratio[v]))
		}
		// The chance rises with the odds, so each end comes from one end of them.
		lo := interval{odds.lo, odds.lo}
		hi := interval{odds.hi, odds.hi}
		chances[v] = interval{lo.over(one.plus(lo)).lo, hi.over(one.plus(hi)).hi}
	}
	return chances
}

// inRange reports whether λ is small enough for the ratios not to overflow.
func (f *forest) inRange() bool {
	fugacity, _ := f.fugacity.Float64()
	return fugacity < 1e290
}

// source returns an exact sampler, whose draws take linear time.
func (f *forest) source() *chain.Source {
	chances := f.chances()
	newDraw := func() chain.Draw {
		used := make([]bool, len(f.Order)) // by vertex: held, or matched
		return func(_ context.Context, dice *chain.Dice, buf chain.State) (chain.State, error) {
			clear(used)
			buf = buf[:0]
			for _, v := range f.Order {
				parent, chance := f.Parent[v], chances[v]
				if parent < 0 && f.matchings || parent >= 0 && used[parent] {
					continue
				}
				used[v] = dice.FlipNear(chance.lo, chance.hi-chance.lo, func() *chain.Coin { return f.exactCoin(v) })
				if !used[v] {
					continue
				}
				site := int(v)
				if f.matchings {
					used[parent] = true
					site = f.graph.EdgeNumber(int(parent), int(v))
				}
				buf = append(buf, chain.Entry{Cell: site, Value: 1})
			}
			return buf.Tidy(), nil
		}
	}
	return &chain.Source{How: "from the roots of the forest to its leaves", NewDraw: newDraw}
}
