package frontier

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A Diagram holds every node of a plan, so that each configuration is one path from
// the root to an end. It is immutable.
//
// Its methods speak of sites by their places in Sites, and ban them by a slice of
// flags, one for each place.
type Diagram struct {
	Sites []int32 // in the order in which they are settled

	forks []fork   // by node; node 0 leads nowhere, and the ends have none
	first []int32  // by place, the first node that decides it; then the first end, and the number of nodes
	few   []uint64 // see listFew
}

const root = 1

// Diagram returns the plan's diagram, unless it has more than maxNodes nodes.
func (p *Plan) Diagram(ctx context.Context, maxNodes int) (*Diagram, error) {
	d := &Diagram{forks: make([]fork, root), first: []int32{root, root + 1}}
	for _, s := range p.steps {
		d.Sites = append(d.Sites, s.site)
	}
	maxNodes = min(maxNodes, 1<<30)
	spent := 0
	allow := func(nodes int) error {
		words := nodes * p.words()
		spent += words
		if spent > maxNodes || words > maxLayerWords {
			return work.Limitf("the graph is too wide to sum over in %d partial configurations", min(spent-1, maxNodes))
		}
		return ctx.Err()
	}
	err := p.sweep(allow, func(forks []fork, after int) {
		before := d.first[len(d.first)-1] - 1
		for _, f := range forks {
			d.forks = append(d.forks, fork{f.skip + min(f.skip, 1)*before, f.take + min(f.take, 1)*before})
		}
		d.first = append(d.first, before+1+int32(after))
	})
	if err != nil {
		return nil, err
	}
	if !p.limit {
		d.few = d.listFew()
	}
	return d, nil
}

// Nodes returns the number of nodes, which the cost of each method follows.
func (d *Diagram) Nodes() int { return int(d.first[len(d.first)-1]) }

// Words returns about how much memory the diagram takes.
func (d *Diagram) Words() int { return len(d.forks) + len(d.Sites) + len(d.few) + 16 }

// sums returns, for each node, the sum over the ways on from it of a^taken·b^skipped.
// It reuses the storage of buf, which is nil or an earlier result.
func (d *Diagram) sums(a, b *big.Int, banned []bool, buf []big.Int) []big.Int {
	if buf == nil {
		buf = make([]big.Int, d.Nodes())
	}
	for end := len(d.forks); end < len(buf); end++ {
		buf[end].SetInt64(1)
	}
	term := new(big.Int)
	for place := len(d.Sites) - 1; place >= 0; place-- {
		for node := d.first[place]; node < d.first[place+1]; node++ {
			f := d.forks[node]
			addProduct(buf[node].SetInt64(0), b, &buf[f.skip], term)
			if f.take != 0 && !banned[place] {
				addProduct(&buf[node], a, &buf[f.take], term)
			}
		}
	}
	return buf
}

// A Census counts a diagram's configurations, again and again in the same storage.
type Census struct {
	diagram    *Diagram
	to, onward []big.Int
}

// NewCensus returns a census for one goroutine.
func (d *Diagram) NewCensus() *Census { return &Census{diagram: d, to: make([]big.Int, d.Nodes())} }

// Take returns the number of configurations with no banned site, and how many of
// them hold the site in each place: the paths to a node times those on from it.
func (c *Census) Take(banned []bool) (total *big.Int, holding []big.Int) {
	d := c.diagram
	one := big.NewInt(1)
	term := new(big.Int)
	c.onward = d.sums(one, one, banned, c.onward)
	holding = make([]big.Int, len(d.Sites))
	c.to[root].SetInt64(1)
	for place := range d.Sites {
		for node := d.first[place]; node < d.first[place+1]; node++ {
			f, paths := d.forks[node], &c.to[node]
			if paths.Sign() != 0 && c.onward[node].Sign() != 0 {
				c.to[f.skip].Add(&c.to[f.skip], paths)
				if f.take != 0 && !banned[place] {
					c.to[f.take].Add(&c.to[f.take], paths)
					addProduct(&holding[place], &c.onward[f.take], paths, term)
				}
			}
			paths.SetInt64(0)
		}
	}
	return new(big.Int).Set(&c.onward[root]), holding
}
