package hardcore

import (
	"context"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// nearPerfect is the model of the matchings that are perfect or have two holes.
type nearPerfect struct {
	*matchings
	perfect chain.State
}

func newNearPerfect(g *graphs.Graph) (*nearPerfect, error) {
	if g.N%2 != 0 {
		return nil, chain.Undefinedf("the graph has no perfect matching: it has an odd number of vertices, %d", g.N)
	}
	m := &nearPerfect{matchings: newMatchings(g, one())}
	var err error
	if m.perfect, err = m.largest(context.Background(), nil); err != nil {
		return nil, err
	}
	if 2*len(m.perfect) < g.N {
		return nil, chain.Undefinedf("the graph has no perfect matching: the largest covers %d of its %d vertices",
			2*len(m.perfect), g.N)
	}
	return m, nil
}

// largest returns a maximum matching, found in a random order unless rng is nil.
func (m *nearPerfect) largest(ctx context.Context, rng *rand.Rand) (chain.State, error) {
	mates, err := graphs.MaximumMatching(ctx, m.graph, rng)
	var s chain.State
	for u, v := range mates {
		if u < int(v) {
			s = append(s, chain.Entry{Cell: m.graph.EdgeNumber(u, int(v)), Value: 1})
		}
	}
	return s, err
}

func (m *nearPerfect) Start(ctx context.Context, k int, rng *rand.Rand) (chain.State, error) {
	if k == 0 {
		return slices.Clone(m.perfect), nil
	}
	return m.largest(ctx, rng)
}

func (m *nearPerfect) Check(s chain.State) error {
	if holes := m.graph.N - 2*len(s); holes > 2 {
		return fmt.Errorf("it leaves %d vertices unmatched, not 0 or 2", holes)
	}
	return m.matchings.Check(s)
}

// List implements [chain.Chain].
func (m *nearPerfect) List(ctx context.Context, yield func(chain.State) bool) error {
	return m.list(ctx, 2, yield)
}

// list yields the matchings with at most so many holes.
// It settles next the open vertex with the fewest open neighbours, the least
// such: it is matched to each of them in turn, and then left as a hole. Taking the
// vertices in their own order would meet dead ends far more often.
func (m *nearPerfect) list(ctx context.Context, holes int, yield func(chain.State) bool) error {
	l := &holeSearch{
		Search: chain.NewSearch(ctx, yield), graph: m.graph,
		choices: make([]int32, m.graph.N), open: newBitset(m.graph.N), held: newBitset(len(m.graph.Edges)),
	}
	for v := range m.graph.N {
		l.choices[v] = int32(m.graph.Degree(v))
		l.open.flip(v)
	}
	l.extend(holes)
	return l.Err()
}

type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (b bitset) flip(i int)     { b[i/64] ^= 1 << (i % 64) }
func (b bitset) has(i int) bool { return b[i/64]>>(i%64)&1 != 0 }

func (b bitset) all(yield func(int) bool) {
	for i, word := range b {
		for ; word != 0; word &= word - 1 {
			if !yield(64*i + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// A holeSearch is the state of [nearPerfect.list].
type holeSearch struct {
	*chain.Search
	graph   *graphs.Graph
	choices []int32 // the open neighbours of each vertex
	open    bitset  // vertices that are neither matched nor holes yet
	held    bitset  // edges
	state   chain.State
}

// toggle closes v, with by = -1, or opens it again.
func (l *holeSearch) toggle(v int, by int32) {
	l.open.flip(v)
	for _, u := range l.graph.Neighbours(v) {
		l.choices[u] += by
	}
}

// tightest returns the open vertex with the fewest choices, or -1. On a huge graph
// it looks only at the first few hundred.
func (l *holeSearch) tightest() int {
	const mostSeen = 256
	best, seen := -1, 0
	for v := range l.open.all {
		if best < 0 || l.choices[v] < l.choices[best] {
			best = v
		}
		seen++
		if l.choices[best] == 0 || seen == mostSeen {
			break
		}
	}
	return best
}

// extend settles the open vertices in every way that leaves at most so many holes. It reports whether to go on.
func (l *holeSearch) extend(holes int) bool {
	u := l.tightest()
	if u < 0 {
		l.state = l.state[:0]
		for e := range l.held.all {
			l.state = append(l.state, chain.Entry{Cell: e, Value: 1})
		}
		return l.Yield(l.state)
	}
	if !l.Visit() {
		return false
	}
	l.toggle(u, -1)
	for i, v := range l.graph.Neighbours(u) {
		if !l.open.has(int(v)) {
			continue
		}
		e := int(l.graph.Incident(u)[i])
		l.toggle(int(v), -1)
		l.held.flip(e)
		if !l.extend(holes) {
			return false
		}
		l.held.flip(e)
		l.toggle(int(v), 1)
	}
	if holes > 0 && !l.extend(holes-1) {
		return false
	}
	l.toggle(u, 1)
	return true
}
