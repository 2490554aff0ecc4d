package hardcore

import (
	"context"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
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

// subtree holds the weight of the configurations of a vertex and of the children's subtrees that
// have been joined to it, times the denominator of λ for each of their sites.
type subtree struct {
	without big.Int // those in which the vertex is not held, or not matched
	with    big.Int // the others
}

// sum returns the total weight exactly, unless the meter runs out. It shows each site's odds, as
// taken to untaken, and stops with no result if visit returns false.
func (f *forest) sum(meter *frontier.Meter, visit func(v int32, taken, untaken *big.Int) bool) *big.Rat {
	top, bottom := f.fugacity.Num(), f.fugacity.Denom()
	subtrees := make([]*subtree, len(f.Order))
	at := func(v int32) *subtree {
		if subtrees[v] == nil {
			s := new(subtree)
			s.without.SetInt64(1)
			if !f.matchings {
				s.without.Set(bottom)
				s.with.Set(top)
			}
			subtrees[v] = s
		}
		return subtrees[v]
	}
	var trees []*big.Int
	var all, taken, untaken big.Int
	for _, v := range slices.Backward(f.Order) {
		child := at(v)
		subtrees[v] = nil
		all.Add(&child.without, &child.with)
		if !f.matchings && !visit(v, &child.with, &child.without) {
			return nil
		}
		if f.Parent[v] < 0 {
			trees = append(trees, new(big.Int).Set(&all))
			continue
		}
		parent := at(f.Parent[v])
		if !meter.Charge(200 + 4*productCost(&all, &parent.without)) {
			return nil
		}
		if !f.matchings {
			parent.without.Mul(&parent.without, &all)
			parent.with.Mul(&parent.with, &child.without)
			continue
		}
		taken.Mul(&parent.without, &child.without).Mul(&taken, top)
		all.Mul(&all, bottom)
		parent.without.Mul(&parent.without, &all)
		parent.with.Mul(&parent.with, &all)
		if !visit(v, &taken, untaken.Add(&parent.without, &parent.with)) {
			return nil
		}
		parent.with.Add(&parent.with, &taken)
	}
	sites := f.graph.N
	if f.matchings {
		sites = len(f.graph.Edges)
	}
	return new(big.Rat).SetFrac(frontier.Product(trees), new(big.Int).Exp(bottom, big.NewInt(int64(sites)), nil))
}

// productCost is roughly the nanoseconds of a product, by Karatsuba's method where that pays.
func productCost(x, y *big.Int) int {
	short := min(len(x.Bits()), len(y.Bits()))
	long := max(len(x.Bits()), len(y.Bits()))
	return long * min(short, int(6*math.Sqrt(float64(short))))
}

func (f *forest) count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	meter := frontier.NewMeter(ctx, budget, "the forest is")
	weight := f.sum(meter, func(int32, *big.Int, *big.Int) bool { return true })
	return chain.Total{Weight: weight, How: "from the leaves of the forest to its roots"}, meter.Err()
}

// exactCoin returns the coin of one site. It is dear, and is needed about once in 10¹⁴ flips.
func (f *forest) exactCoin(site int32) *chain.Coin {
	var chance big.Rat
	unlimited := frontier.NewMeter(context.Background(), math.MaxInt64*time.Nanosecond, "")
	f.sum(unlimited, func(v int32, taken, untaken *big.Int) bool {
		if v == site {
			chance.SetFrac(taken, new(big.Int).Add(taken, untaken))
		}
		return v != site
	})
	return chain.NewCoin(&chance)
}

// An interval encloses a number that is not negative.
type interval struct{ lo, hi float64 }

// outward widens the rounded result of one operation, so that it encloses the true one.
func outward(lo, hi float64) interval {
	return interval{math.Nextafter(lo, 0), math.Nextafter(hi, math.Inf(1))}
}

func (x interval) plus(y interval) interval { return outward(x.lo+y.lo, x.hi+y.hi) }
func (x interval) over(y interval) interval { return outward(x.lo/y.hi, x.hi/y.lo) }

// chances encloses the probability of each site's coin. It is [forest.sum] on ratios, which stay
// in the range of a float64.
func (f *forest) chances() []interval {
	fugacity, _ := f.fugacity.Float64()
	one, lambda := interval{1, 1}, outward(fugacity, fugacity)
	ratio := make([]interval, len(f.Order)) // a subtree's with over its without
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
		lo, hi := interval{odds.lo, odds.lo}, interval{odds.hi, odds.hi}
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
