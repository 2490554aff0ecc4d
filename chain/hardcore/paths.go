package hardcore

import (
	"errors"
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// NewRouter implements [chain.Routed]. A step is named by its site.
func (c *Local) NewRouter() (chain.Router, error) {
	slides := c.rule.slides()
	errNoSlides := errors.New("its paths slide, and this chain never does")
	switch m := c.model.(type) {
	case *nearPerfect:
		return m.NewRouter()
	case *matchings:
		if !slides && m.graph.MaxDegree() > 1 {
			return nil, errNoSlides
		}
		return newMatchingRouter(m.graph), nil
	case *independentSets:
		if claw, found := graphs.Claw(m.graph); found {
			name := m.graph.Labels.At
			return nil, fmt.Errorf("the graph has a claw: vertex %s is adjacent to %s, %s and %s, "+
				"no two of which are adjacent",
				name(claw[0]), name(claw[1]), name(claw[2]), name(claw[3]))
		}
		if !slides && m.graph.MaxDegree() > 0 {
			return nil, errNoSlides
		}
		return newClawFreeRouter(m.graph), nil
	}
	return nil, errors.New("these states have no canonical paths")
}

// unwinder is what the routers of matchings and of independent sets share. Both
// take the components of I⊕F in turn: they delete the site at one end if it is
// held, and then step at each of F's sites along it, which slides or inserts.
type unwinder struct {
	sites    int
	conflict func(a, b int) bool
	start    chain.State
	// gaps lists the steps of the last path whose codes leave out the site at which
	// a cycle was cut.
	gaps []gap

	steps    []int32
	held     chain.State
	move     chain.Move
	count    []int
	codeword chain.State
}

// A gap is the steps first to end-1 of a path, whose codes leave out a site.
type gap struct {
	first, end int
	site       int32
}

func (u *unwinder) Steps() int { return u.sites }

func (u *unwinder) Move(s chain.State, site int, move chain.Move) chain.Move {
	for _, held := range s {
		if held.Cell == site {
			return append(move, chain.Entry{Cell: site, Value: -1})
		}
		if u.conflict(held.Cell, site) {
			return append(move, chain.Entry{Cell: held.Cell, Value: -1}, chain.Entry{Cell: site, Value: 1})
		}
	}
	return append(move, chain.Entry{Cell: site, Value: 1})
}

// encode yields I⊕F⊕(M∪M′), less a cycle's cut site, for each step M→M′ of the
// last path, which u.steps holds. Counted site by site, that is I + F − (M∪M′).
func (u *unwinder) encode(end chain.State, yield func(chain.State)) {
	u.count = append(u.count[:0], make([]int, u.sites)...)
	chain.Fill(u.count, end)
	u.held = append(u.held[:0], u.start...)
	for i, site := range u.steps {
		u.move = u.Move(u.held, int(site), u.move[:0])
		if u.move[len(u.move)-1].Value > 0 {
			u.count[site]--
		}
		u.codeword = chain.FromValues(u.count, u.codeword)
		for _, g := range u.gaps {
			if g.first <= i && i < g.end {
				u.codeword = slices.DeleteFunc(u.codeword, func(e chain.Entry) bool { return e.Cell == int(g.site) })
			}
		}
		yield(u.codeword)
		if u.move[0].Value < 0 {
			u.count[u.move[0].Cell]++
		}
		u.held = append(u.held, u.move...).Tidy()
	}
}
