package coupling

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// An Effect is the most that one change of a boundary does to a site at some distance.
type Effect struct {
	Distance int
	// Variation is the total variation distance between the site's two laws. It is nil if no
	// two boundaries at this distance differ at just one site.
	Variation *big.Rat
	// Site and Changed name the site that is watched and the one that changes.
	Site, Changed string
}

// maxInfluenceWork bounds the states times the square of the number of sites.
const maxInfluenceWork = 1 << 32

// Influence returns how the effect of one change of a boundary decays with distance, under the
// stationary law of a chain on the vertices or edges of a graph (Matthews 2008, Definition 2.19).
// For each site and each r ≥ 1 the region is the ball of radius r round the site, and the boundary
// is fixed on all the sites at distance r. Two edges are at distance 1 if they touch.
func Influence(ctx context.Context, m *enumerate.Matrix) ([]Effect, error) {
	kind, state := statesOnGraph(m)
	g, name := siteGraph(kind)
	if g == nil {
		return nil, fmt.Errorf("the influence of a boundary %w: the states are not on the vertices or edges of a graph",
			ErrUnfit)
	}
	if !m.Reversible {
		return nil, errors.New("the influence of a boundary needs a reversible chain")
	}
	_, top := kind.Cells()
	if top > 255 || float64(m.Len())*float64(g.N)*float64(g.N) > maxInfluenceWork {
		return nil, work.Limitf("%d states on %d sites with %d values are too many to find the influence",
			m.Len(), g.N, top+1)
	}
	f := newField(m, state, g.N, top)
	found := make([][]change, g.N)
	err := work.Each(ctx, g.N, func(_, site int) error {
		work.Report(ctx, "influence", site, g.N)
		far := graphs.Distances(g, site)
		for r := int32(1); r <= slices.Max(far) && ctx.Err() == nil; r++ {
			var boundary []int
			for other, distance := range far {
				if distance == r {
					boundary = append(boundary, other)
				}
			}
			found[site] = append(found[site], f.largestChange(ctx, site, boundary))
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	var effects []Effect
	for site, changes := range found {
		for r, c := range changes {
			if r == len(effects) {
				effects = append(effects, Effect{Distance: r + 1})
			}
			e := &effects[r]
			if !c.variation.unset() && (e.Variation == nil || c.variation.rat().Cmp(e.Variation) > 0) {
				e.Variation = c.variation.rat()
				e.Site = name(site)
				e.Changed = name(c.site)
			}
		}
	}
	return effects, nil
}

// Located is a chain whose space is a list of names, but whose states may lie on a graph, as a script's do.
type Located interface {
	// OnGraph returns a space whose cells are the vertices or edges of a graph, and the states
	// in it in the order of their names. Both are nil if there is no such space.
	OnGraph() (chain.Space, []chain.State)
}

// statesOnGraph returns the space and the states of a matrix, as they are or as a [Located] chain gives them.
func statesOnGraph(m *enumerate.Matrix) (chain.Space, func(x int, buf chain.State) chain.State) {
	located, ok := chain.As[Located](m.Chain)
	if !ok {
		return m.Chain.Space(), m.State
	}
	kind, byName := located.OnGraph()
	return kind, func(x int, buf chain.State) chain.State { return append(buf[:0], byName[m.State(x, buf).At(0)]...) }
}

// siteGraph returns the graph whose vertices are the cells of a space, and their names.
func siteGraph(kind chain.Space) (*graphs.Graph, func(site int) string) {
	var g *graphs.Graph
	switch s := kind.(type) {
	case *space.Edges:
		g = graphs.From(s.Graph)
		return graphs.Line(g), func(site int) string {
			return g.Labels.At(int(g.Edges[site].U)) + "-" + g.Labels.At(int(g.Edges[site].V))
		}
	case *space.Labelling:
		g = graphs.From(s.Graph)
	case *space.Vertices:
		if s.Graph != nil {
			g = graphs.From(s.Graph)
		}
	}
	return g, func(site int) string { return g.Labels.At(site) }
}

// A field is a stationary law in whole numbers, with the value of each site in each state.
type field struct {
	m       *enumerate.Matrix
	weights []flow.Mass // by the code of π
	sites   int
	values  []uint8
	top     int
}

func newField(m *enumerate.Matrix, state func(x int, buf chain.State) chain.State, sites, top int) *field {
	f := &field{m: m, sites: sites, top: top, values: make([]uint8, m.Len()*sites)}
	common := denominator(m.Pi.Dictionary())
	for _, p := range m.Pi.Dictionary() {
		f.weights = append(f.weights, numerator(p, common))
	}
	var s chain.State
	for x := range m.Len() {
		s = state(x, s)
		chain.Fill(f.values[x*sites:][:sites], s)
	}
	return f
}

// A change is that of one site of a boundary, and what it does.
type change struct {
	variation ratio
	site      int
}

// largestChange conditions a site's law on each state of the boundary that occurs, and
// compares those that differ at one place.
func (f *field) largestChange(ctx context.Context, site int, boundary []int) (largest change) {
	laws := map[string][]flow.Mass{}
	key := make([]byte, len(boundary))
	var keys []string
	for x := 0; x < f.m.Len() && (x%4096 > 0 || ctx.Err() == nil); x++ {
		values := f.values[x*f.sites:]
		for i, other := range boundary {
			key[i] = values[other]
		}
		law := laws[string(key)]
		if law == nil {
			law, keys = make([]flow.Mass, f.top+2), append(keys, string(key)) // the total comes last
			laws[keys[len(keys)-1]] = law
		}
		weight := f.weights[f.m.Pi.Code(x)]
		law[values[site]], law[f.top+1] = law[values[site]].Add(weight), law[f.top+1].Add(weight)
	}
	for _, first := range keys {
		if ctx.Err() != nil {
			break
		}
		copy(key, first)
		for i, other := range boundary {
			for key[i] = 0; key[i] < first[i]; key[i]++ {
				if law := laws[string(key)]; law != nil {
					if v := variation(law, laws[first]); largest.variation.unset() || v.cmp(largest.variation) > 0 {
						largest = change{v, other}
					}
				}
			}
		}
	}
	return largest
}

// variation takes two laws that each end with their total.
func variation(a, b []flow.Mass) ratio {
	last := len(a) - 1
	r := ratio{den: a[last].Mul(b[last])}
	for value := range last {
		p := a[value].Mul(b[last])
		q := b[value].Mul(a[last])
		r.num = r.num.Add(p.Sub(p.Min(q)))
	}
	return r
}
