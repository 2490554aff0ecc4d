package paths

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A Problem says which pairs of states need a route, and how much each route must
// carry: π(x)·P′(x,y) from x to y, for a second chain P′. It is safe for concurrent use.
type Problem struct {
	m    *enumerate.Matrix
	kind kind
	odd  bool   // every route has odd length
	none string // why no scheme can exist, if that is plain from the structure

	pi      enumerate.Fractions
	weights scaled // of π, by code

	// demands returns the entries of row x of P′, in buf's storage or in shared storage.
	demands func(x int32, buf []demand) []demand
	amounts scaled    // the values of P′, by code
	floats  []float64 // the same, rounded
	whole   bool      // the amounts, but not the floats, are already multiplied by π(x)

	resistances *resistances // of odd walks only
}

// A kind says what the second chain P′ of a problem is.
type kind int

const (
	oddWalks   kind = iota // P′ = I
	allPairs               // P′(x,y) = π(y)
	comparison             // any P′
)

// A demand is an entry of P′: its column, and the code of its value.
type demand struct{ to, code int32 }

// arcs returns the number of arcs. An arc is the number of a transition or, from
// len(m.Targets) on, of a state's loop.
func (p *Problem) arcs() int { return len(p.m.Targets) + p.m.Len() }

// loop returns the arc from x to itself.
func (p *Problem) loop(x int32) int32 { return int32(len(p.m.Targets)) + x }

func (p *Problem) hasLoop(x int32) bool { return p.m.Holds.At(int(x)).Sign() > 0 }

// arc returns the arc from x to y, or -1 if P(x,y) = 0.
func (p *Problem) arc(x, y int) int32 {
	if x == y && p.hasLoop(int32(x)) {
		return p.loop(int32(x))
	}
	return int32(p.m.Transition(x, y))
}

// head returns the state that an arc enters.
func (p *Problem) head(arc int32) int32 {
	if int(arc) < len(p.m.Targets) {
		return p.m.Targets[arc]
	}
	return arc - p.loop(0)
}

// tail returns the state that an arc leaves.
func (p *Problem) tail(arc int32) int {
	if int(arc) < len(p.m.Targets) {
		return p.m.Source(int(arc))
	}
	return int(arc - p.loop(0))
}

// prob returns the probability of an arc.
func (p *Problem) prob(arc int32) *big.Rat {
	if int(arc) < len(p.m.Targets) {
		return p.m.Moves.At(int(arc))
	}
	return p.m.Holds.At(int(arc - p.loop(0)))
}

// needs reports whether a demand from x takes a step: staying put is free, unless
// routes must be odd.
func (p *Problem) needs(x int32, d demand) bool { return p.odd || d.to != x }

// maxDenominatorBits bounds the common denominator of a list of weights.
const maxDenominatorBits = 1 << 18

// exactly puts fractions over their least common denominator, unless that is too long.
func exactly(values []*big.Rat) (scaled, error) {
	s := scale(values, maxDenominatorBits)
	if s.rounded {
		return s, work.Limitf("the weights have a common denominator of more than %d bits", maxDenominatorBits)
	}
	return s, nil
}

func newProblem(ctx context.Context, m *enumerate.Matrix, k kind, odd bool) (*Problem, error) {
	p := &Problem{m: m, kind: k, odd: odd}
	if p.arcs() > math.MaxInt32/2 {
		return nil, work.Limitf("the chain has more than %d transitions, too many to route along", math.MaxInt32/2)
	}
	if m.HasTransientStates() {
		p.none = "the chain has transient states, whose transitions carry no stationary flow"
		return p, nil
	}
	var err error
	if p.pi, err = m.Stationary(ctx); err != nil {
		return nil, err
	}
	p.weights, err = exactly(p.pi.Dictionary())
	return p, err
}

// OddWalks returns the problem of giving each state x a closed walk of odd length,
// which carries π(x). Its congestion is η (Greenhill 2013, §1.1).
func OddWalks(ctx context.Context, m *enumerate.Matrix) (*Problem, error) {
	p, err := newProblem(ctx, m, oddWalks, true)
	if err != nil {
		return nil, err
	}
	p.demands = func(x int32, buf []demand) []demand { return append(buf[:0], demand{to: x}) }
	p.amounts = scaled{numerators: []nat{unit}, denominator: big.NewInt(1), size: 1}
	p.floats = []float64{1}
	if p.none != "" {
		return p, nil
	}
	even := slices.IndexFunc(m.Classes, func(c enumerate.Class) bool { return c.Period%2 == 0 })
	switch {
	case even < 0:
		p.resistances = newResistances(p)
	case m.Irreducible():
		p.none = "the chain is bipartite, so no odd walk exists"
	default:
		p.none = fmt.Sprintf("the class of %s is bipartite, so no odd walk exists from it",
			m.Spell(slices.Index(m.ClassOf, int32(even))))
	}
	return p, nil
}

// AllPairs returns the problem of joining each state x to each other state y by a
// path, which carries π(x)·π(y). Its congestion is ρ (Matthews 2008, Definition 2.23).
func AllPairs(ctx context.Context, m *enumerate.Matrix) (*Problem, error) {
	p, err := newProblem(ctx, m, allPairs, false)
	if err != nil {
		return nil, err
	}
	if !m.Irreducible() {
		p.none = "the chain is reducible, so some pair of states has no path"
		return p, nil
	}
	row := make([]demand, m.Len())
	for y := range row {
		row[y] = demand{int32(y), int32(p.pi.Code(y))}
	}
	p.demands = func(int32, []demand) []demand { return row }
	p.amounts, p.floats = p.weights, p.pi.Floats
	return p, nil
}

// Comparison returns the problem of simulating each transition x→y of other by a
// route in m, which carries π(x)·P′(x,y). Its congestion is A (Matthews 2008,
// Definition 2.27). If odd is set every route has odd length, that of a loop too.
// States are matched by their spellings. It is an error, which names the first
// difference, if the chains differ in their states or their stationary laws.
func Comparison(ctx context.Context, m, other *enumerate.Matrix, odd bool) (*Problem, error) {
	here, there, err := matchStates(ctx, m, other)
	if err != nil {
		return nil, err
	}
	if err := sameLaw(ctx, m, other, there); err != nil {
		return nil, err
	}
	p, err := newProblem(ctx, m, comparison, odd)
	if err != nil {
		return nil, err
	}
	if p.none != "" {
		return p, nil
	}
	// The rows of P′ may have unrelated denominators, which cancel in π(x)P′(x,y).
	probs := slices.Concat(other.Moves.Dictionary(), other.Holds.Dictionary())
	floats := slices.Concat(other.Moves.Floats, other.Holds.Floats)
	var flows []*big.Rat
	codes := map[[2]int]int32{}
	row := func(x int32, buf []demand) []demand {
		z, class := int(there[x]), p.pi.Code(int(x))
		last, code := -1, int32(0)
		add := func(y int32, prob int) {
			if prob != last {
				var known bool
				if code, known = codes[[2]int{class, prob}]; !known {
					code = int32(len(flows))
					codes[[2]int{class, prob}] = code
					flows = append(flows, new(big.Rat).Mul(p.pi.Dictionary()[class], probs[prob]))
					p.floats = append(p.floats, floats[prob])
				}
			}
			last = prob
			buf = append(buf, demand{y, code})
		}
		buf = buf[:0]
		if other.Holds.At(z).Sign() > 0 {
			add(x, len(other.Moves.Floats)+other.Holds.Code(z))
		}
		first, targets := other.Row(z)
		for i, y := range targets {
			add(here[y], other.Moves.Code(first+i))
		}
		return buf
	}
	var buf []demand
	for x := range int32(m.Len()) { // after this, row only reads
		buf = row(x, buf)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	p.demands, p.whole = row, true
	p.amounts, err = exactly(flows)
	return p, err
}

// factor returns what the amounts from a state must be multiplied by, given the code
// of its π, as a numerator over the denominator of π.
func (p *Problem) factor(class int) nat {
	if p.whole {
		return p.weights.denominator.Bits()
	}
	return p.weights.numerators[class]
}

// matchStates returns the number in m of each state of other, and the inverse.
func matchStates(ctx context.Context, m, other *enumerate.Matrix) (here, there []int32, err error) {
	here = make([]int32, other.Len())
	there = slices.Repeat([]int32{-1}, m.Len())
	for z := range here {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		x, err := m.Find(other.Spell(z))
		if err != nil || there[x] >= 0 {
			return nil, nil, fmt.Errorf("the chains have different states: only the second has %s", other.Spell(z))
		}
		here[z], there[x] = int32(x), int32(z)
	}
	if x := slices.Index(there, -1); x >= 0 {
		return nil, nil, fmt.Errorf("the chains have different states: only the first has %s", m.Spell(x))
	}
	return here, there, nil
}

// sameLaw returns an error that names a state at which two stationary laws differ, if there is one.
func sameLaw(ctx context.Context, m, other *enumerate.Matrix, there []int32) error {
	first, err := m.Stationary(ctx)
	if err != nil {
		return err
	}
	second, err := other.Stationary(ctx)
	if err != nil {
		return err
	}
	twin := make([]int, len(first.Dictionary())) // 1 + the code in second of an equal value
	for x, z := range there {
		a, b := first.Code(x), second.Code(int(z))
		if twin[a] != b+1 && first.Dictionary()[a].Cmp(second.Dictionary()[b]) != 0 {
			return fmt.Errorf(
				"the chains have different stationary laws: %s has probability %s in the first and %s in the second",
				m.Spell(x), first.Dictionary()[a].RatString(), second.Dictionary()[b].RatString())
		}
		twin[a] = b + 1
	}
	return nil
}
