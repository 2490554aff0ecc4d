package perfect

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// twinClasses are the classes of the vertices of a connected graph that have the same neighbours, apart from each
// other. All that a partial matching means to the rest is how many vertices of each class it leaves.
type twinClasses struct {
	g       *graphs.Graph
	members [][]int32
	later   [][]int // by class: the classes, from itself on, in which its vertices have neighbours
}

// newTwinClasses returns nil unless the classes are at most half as many as the vertices.
func newTwinClasses(g *graphs.Graph) *twinClasses {
	members := graphs.Twins(g, nil)
	if members == nil || 2*len(members) > g.N {
		return nil
	}
	// In order of distance from a far end, few classes are partly matched at once.
	search := graphs.NewSearch(g)
	search.Ball(int(search.Ball(0, g.N)[g.N-1]), g.N)
	slices.SortStableFunc(members, func(a, b []int32) int {
		return search.Distance(int(a[0])) - search.Distance(int(b[0]))
	})
	class := make([]int, g.N)
	for c, vertices := range members {
		for _, v := range vertices {
			class[v] = c
		}
	}
	later := make([][]int, len(members))
	for c, vertices := range members {
		for _, u := range g.Neighbours(int(vertices[0])) {
			if class[u] >= c {
				later[c] = append(later[c], class[u])
			}
		}
		slices.Sort(later[c])
		later[c] = slices.Compact(later[c])
	}
	return &twinClasses{g, members, later}
}

// recur matches a vertex of the first class that has any left, again and again. The choice is its mate's class.
func (t *twinClasses) recur(meter *frontier.Meter) *frontier.Recurrence {
	sizes := make([]int, len(t.members))
	for c, vertices := range t.members {
		sizes[c] = len(vertices)
	}
	r := frontier.NewRecurrence(meter, sizes)
	r.Expect(slices.Repeat([]frontier.Stage{{Length: 1}}, t.g.N/2))
	mates := new(big.Int)
	for range t.g.N / 2 {
		for left := range r.Nodes() {
			first := slices.IndexFunc(left, func(count int) bool { return count > 0 })
			left[first]--
			for _, c := range t.later[first] {
				if left[c] > 0 {
					mates.SetInt64(int64(left[c]))
					r.Choice = c
					left[c]--
					r.Add(left, mates)
					left[c]++
				}
			}
		}
		if r.Err() != nil {
			break
		}
		r.EndStage()
	}
	return r
}

func countByTwins(ctx context.Context, g *graphs.Graph, budget chain.Budget) (chain.Total, error) {
	t := newTwinClasses(g)
	if t == nil {
		return chain.Total{}, ErrOutOfReach
	}
	count, err := t.recur(frontier.NewMeter(ctx, budget, "the classes of twins are")).Total()
	return total(count, byTwins, err)
}

// twinSource returns an exact sampler, or nil if the twins are too few for the budget.
func twinSource(ctx context.Context, g *graphs.Graph, budget chain.Budget) (*chain.Source, error) {
	t := newTwinClasses(g)
	if t == nil {
		return nil, nil
	}
	source, err := frontier.Retrace(ctx, budget, t.recur, t.newMatching)
	if source != nil {
		source.How = byTwins
	}
	return source, err
}

// newMatching returns a function that picks each mate from the class that was chosen for it.
func (t *twinClasses) newMatching() func(choices []int, dice *chain.Dice, buf chain.State) chain.State {
	left := make([][]int32, len(t.members))
	take := func(c, place int) int {
		v, last := left[c][place], len(left[c])-1
		left[c][place] = left[c][last]
		left[c] = left[c][:last]
		return int(v)
	}
	return func(choices []int, dice *chain.Dice, buf chain.State) chain.State {
		for c, vertices := range t.members {
			left[c] = append(left[c][:0], vertices...)
		}
		buf = buf[:0]
		first := 0
		for _, c := range choices {
			for len(left[first]) == 0 {
				first++
			}
			v := take(first, 0)
			mate := take(c, dice.Pick(len(left[c])))
			buf = append(buf, Edge(t.g.EdgeNumber(v, mate)))
		}
		return buf.Tidy()
	}
}
