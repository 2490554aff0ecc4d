package paths

import (
	"errors"
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
)

// Contingency returns the odd walks of a [chain.OddWalker]: those of 3 and 5 steps
// on contingency tables (Greenhill 2013, Lemma 2.1).
func Contingency() Scheme {
	const name = "contingency"
	return Scheme{name, func(p *Problem) (plan, error) {
		walker, ok := chain.As[chain.OddWalker](p.m.Chain)
		if !ok || p.kind != oddWalks {
			return plan{}, unfit(name, errors.New("it gives odd walks for the contingency chain only"))
		}
		if _, err := walker.OddWalks(); err != nil {
			return plan{}, unfit(name, err)
		}
		return plan{newRouter: func() router {
			walk, _ := walker.OddWalks() // it has just been seen to fit
			var s chain.State
			var states []int
			var arcs []int32
			return func(x, _ int32, visit func([]int32, nat)) error {
				s = p.m.State(int(x), s)
				states = append(states[:0], int(x))
				moves, err := walk(s)
				if err != nil {
					return unfit(name, fmt.Errorf("%s has no walk: %w", p.m.Spell(int(x)), err))
				}
				for i := 0; i < len(moves) && states[i] >= 0; i++ {
					states = append(states, p.m.After(states[i], moves[i]))
				}
				if arcs, err = p.follow(states, arcs[:0]); err != nil {
					return p.faulty(x, x, err)
				}
				if states[len(states)-1] != int(x) {
					return p.faulty(x, x, errors.New("it does not come back"))
				}
				visit(arcs, unit)
				return nil
			}
		}}, nil
	}}
}

const canonicalName = "canonical"

// Canonical returns the paths of a [chain.Routed] chain: those of the papers.
// Every step is checked against the matrix. Where routes must be odd, a path of
// even length is preceded by the shortest odd walk of its first state.
func Canonical() Scheme {
	return Scheme{canonicalName, func(p *Problem) (plan, error) {
		if _, err := p.newFollower(); err != nil {
			return plan{}, err
		}
		if p.odd && !p.m.Reversible {
			return plan{}, unfit(canonicalName, errors.New("its paths are made odd only in a reversible chain"))
		}
		walks := p.foldedWalks()
		return plan{newRouter: func() router {
			f, _ := p.newFollower() // it has just been seen to fit
			oddWalk := walks.newRouter()
			var joined []int32
			return func(x, y int32, visit func([]int32, nat)) error {
				if err := f.follow(x, y); err != nil {
					return p.faulty(x, y, err)
				}
				if !p.odd || len(f.arcs)%2 == 1 {
					visit(f.arcs, unit)
					return nil
				}
				err := oddWalk(x, x,
					func(walk []int32, _ nat) { joined = append(append(joined[:0], walk...), f.arcs...) })
				if err != nil {
					return p.noRoute(x, y)
				}
				visit(joined, unit)
				return nil
			}
		}}, nil
	}}
}

// A follower takes a family's paths through the matrix.
type follower struct {
	p      *Problem
	router chain.Router
	names  int           // of steps
	known  []hop         // by state and step; nil if that would be too many
	states []chain.State // unpacked, where each is the end of many paths
	from   int32
	to, at chain.State
	steps  []int32
	move   chain.Move
	arcs   []int32 // of the last path
}

// A hop is where a step leads, and by what arc. Its zero value is not known yet.
type hop struct{ arcPlusOne, state int32 }

const maxHops = 1 << 23

func (p *Problem) newFollower() (*follower, error) {
	routed, ok := chain.As[chain.Routed](p.m.Chain)
	if !ok || p.kind == oddWalks {
		return nil, unfit(canonicalName,
			errors.New("the papers give paths only for chains that insert, delete and slide, and for transpositions"))
	}
	router, err := routed.NewRouter()
	if err != nil {
		return nil, unfit(canonicalName, err)
	}
	return &follower{p: p, router: router, names: router.Steps(), from: -1}, nil
}

func (f *follower) prepare() {
	m := f.p.m
	if hops := int64(m.Len()) * int64(f.names); hops <= maxHops {
		f.known = make([]hop, hops)
	}
	if f.p.kind == allPairs && m.Len() <= maxPairedStates {
		f.states = make([]chain.State, m.Len())
		for x := range f.states {
			f.at = m.State(x, f.at)
			f.states[x] = slices.Clone(f.at)
		}
	}
}

// follow sets f.arcs to the path from x to y.
func (f *follower) follow(x, y int32) error {
	m := f.p.m
	if f.from != x {
		if f.from < 0 {
			f.prepare()
		}
		f.from, f.at = x, m.State(int(x), f.at)
		f.router.From(f.at)
	}
	if f.states != nil {
		f.to = f.states[y]
	} else {
		f.to = m.State(int(y), f.to)
	}
	f.steps = f.router.To(f.to, f.steps[:0])
	arcs := f.arcs[:0]
	for i, step := range f.steps {
		if uint(step) >= uint(f.names) {
			return fmt.Errorf("step %d has no name", i+1)
		}
		var h hop
		place := int(x)*f.names + int(step)
		if place < len(f.known) {
			h = f.known[place]
		}
		if h.arcPlusOne == 0 {
			h = f.hop(x, step)
			if h.arcPlusOne == 0 {
				return fmt.Errorf("step %d, from %s, is not a transition of the chain", i+1, m.Spell(int(x)))
			}
			if place < len(f.known) {
				f.known[place] = h
			}
		}
		x = h.state
		arcs = append(arcs, h.arcPlusOne-1)
	}
	f.arcs = arcs
	if x != y {
		return fmt.Errorf("it ends at %s", m.Spell(int(x)))
	}
	return nil
}

func (f *follower) hop(x, step int32) hop {
	f.at = f.p.m.State(int(x), f.at)
	f.move = f.router.Move(f.at, int(step), f.move[:0])
	y := f.p.m.After(int(x), f.move)
	if y < 0 {
		return hop{}
	}
	return hop{f.p.arc(int(x), y) + 1, int32(y)}
}
