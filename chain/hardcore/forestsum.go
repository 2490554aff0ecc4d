package hardcore

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/fraction"
)

// A split is the weight of the configurations of a subtree, times the denominator of λ for each
// of its sites. It is split by whether its top vertex is used: held, or matched.
type split struct{ unused, used *big.Int }

// A linear is a linear map of splits, given by its images of (1,0) and (0,1).
type linear [2]split

// A forestSum sums over the subtrees of a forest exactly.
//
// To join a child's subtree to its parent's is linear in each. So the joins at a vertex of high
// degree, and those down a long path, are products of 2×2 matrices. Multiplied as balanced trees
// they take nearly linear time, where one join after another would take quadratic time.
type forestSum struct {
	*forest
	meter    *frontier.Meter
	children [][]int32 // by vertex, in the forest's order
	size     []int32   // of each subtree
}

func (f *forest) newSum(ctx context.Context, budget chain.Budget) *forestSum {
	s := &forestSum{
		forest: f, meter: frontier.NewMeter(ctx, budget, "the forest is"),
		children: make([][]int32, len(f.Order)), size: make([]int32, len(f.Order)),
	}
	for _, v := range f.Order {
		if parent := f.Parent[v]; parent >= 0 {
			s.children[parent] = append(s.children[parent], v)
		}
	}
	for _, v := range slices.Backward(f.Order) {
		s.size[v]++
		if parent := f.Parent[v]; parent >= 0 {
			s.size[parent] += s.size[v]
		}
	}
	return s
}

// times returns x·y, or anything once the meter has run out.
func (s *forestSum) times(x, y *big.Int) *big.Int {
	short := min(len(x.Bits()), len(y.Bits()))
	long := max(len(x.Bits()), len(y.Bits()))
	const karatsuba = 0.585 // the exponent of the cost for each word
	if short == 0 || !s.meter.Charge(60+long*min(short, int(4*math.Pow(float64(short), karatsuba)))) {
		return new(big.Int)
	}
	return new(big.Int).Mul(x, y)
}

func plus(x, y *big.Int) *big.Int { return new(big.Int).Add(x, y) }

func (s *forestSum) apply(m linear, x split) split {
	return split{
		plus(s.times(m[0].unused, x.unused), s.times(m[1].unused, x.used)),
		plus(s.times(m[0].used, x.unused), s.times(m[1].used, x.used)),
	}
}

// compose returns the map that applies the last of the maps first. There must be one.
func (s *forestSum) compose(maps []linear) linear {
	if len(maps) == 1 {
		return maps[0]
	}
	outer := s.compose(maps[:len(maps)/2])
	inner := s.compose(maps[len(maps)/2:])
	return linear{s.apply(outer, inner[0]), s.apply(outer, inner[1])}
}

// applyAll applies the maps to x, the last one first.
func (s *forestSum) applyAll(maps []linear, x split) split {
	if len(maps) == 0 {
		return x
	}
	return s.apply(s.compose(maps), x)
}

var identity = linear{{big.NewInt(1), new(big.Int)}, {new(big.Int), big.NewInt(1)}}

// join returns the split of a parent's subtree once a child's is added to it.
func (s *forestSum) join(parent, child split) split {
	all := plus(child.unused, child.used)
	if !s.matchings {
		return split{s.times(parent.unused, all), s.times(parent.used, child.unused)}
	}
	skipped := s.times(all, s.fugacity.Denom())
	return split{s.times(parent.unused, skipped), plus(s.times(parent.used, skipped), s.matched(parent, child))}
}

// matched returns the weight that the edge between a parent and a child adds.
func (s *forestSum) matched(parent, child split) *big.Int {
	return s.times(s.times(parent.unused, s.fugacity.Num()), child.unused)
}

// withChildren returns the split of a vertex to which just these children's subtrees are joined.
func (s *forestSum) withChildren(children []int32) split {
	alone := identity[0]
	if !s.matchings {
		alone = split{s.fugacity.Denom(), s.fugacity.Num()}
	}
	var joins []linear
	for _, v := range children {
		child := s.subtree(v)
		joins = append(joins, linear{s.join(identity[0], child), s.join(identity[1], child)})
	}
	return s.applyAll(joins, alone)
}

// subtree returns the split of all that lies below and at v. It follows the largest children down,
// so that it calls itself only on subtrees of at most half the size.
func (s *forestSum) subtree(v int32) split {
	var path []linear
	for len(s.children[v]) > 0 {
		largest := slices.MaxFunc(s.children[v], func(a, b int32) int { return int(s.size[a] - s.size[b]) })
		others := slices.DeleteFunc(slices.Clone(s.children[v]), func(u int32) bool { return u == largest })
		rest := s.withChildren(others)
		path = append(path, linear{s.join(rest, identity[0]), s.join(rest, identity[1])})
		v = largest
	}
	return s.applyAll(path, s.withChildren(nil))
}

func (f *forest) count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	s := f.newSum(ctx, budget)
	var trees []*big.Int
	for _, v := range f.Order {
		if f.Parent[v] < 0 {
			tree := s.subtree(v)
			trees = append(trees, plus(tree.unused, tree.used))
		}
	}
	if err := s.meter.Err(); err != nil {
		return chain.Total{}, err
	}
	sites := f.graph.N
	if f.matchings {
		sites = len(f.graph.Edges)
	}
	weight := fraction.OverPower(frontier.Product(trees), f.fugacity.Denom(), sites)
	return chain.Total{Weight: weight, How: "from the leaves of the forest to its roots"}, nil
}

// exactCoin returns the coin of the site that v stands for. It is dear, and is needed only when a
// uniform number falls within the rounding error of the coin's chance.
func (f *forest) exactCoin(v int32) *chain.Coin {
	s := f.newSum(context.Background(), math.MaxInt64)
	own := s.subtree(v)
	taken := own.used
	total := plus(own.unused, own.used)
	if f.matchings {
		// The edges to the earlier children have been passed over.
		siblings := s.children[f.Parent[v]]
		parent := s.withChildren(siblings[slices.Index(siblings, v)+1:])
		joined := s.join(parent, own)
		taken, total = s.matched(parent, own), plus(joined.unused, joined.used)
	}
	return chain.NewCoin(new(big.Rat).SetFrac(taken, total))
}
