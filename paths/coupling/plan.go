package coupling

import (
	"context"
	"fmt"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A plan is the law of a coupled step, in whole numbers. A pair may have several legs.
type plan struct {
	legs  []leg
	total flow.Mass
}

type leg struct {
	x, y     int32
	distance int64
	mass     flow.Mass
}

// mean returns the expected distance after the step.
func (p *plan) mean() ratio {
	var sum flow.Mass
	for _, l := range p.legs {
		sum = sum.Add(l.mass.Times(l.distance))
	}
	return ratio{sum, p.total}
}

// A ratio is a fraction that is not reduced. With a zero denominator it is not yet set.
type ratio struct{ num, den flow.Mass }

func (r ratio) unset() bool        { return r.den.IsZero() }
func (r ratio) cmp(s ratio) int    { return r.num.Mul(s.den).Cmp(s.num.Mul(r.den)) }
func (r ratio) over(n int64) ratio { return ratio{r.num, r.den.Times(n)} }
func (r ratio) rat() *big.Rat      { return r.num.Over(r.den) }

// lower sets r to the lesser of itself and s.
func (r *ratio) lower(s ratio) {
	if r.unset() || s.cmp(*r) < 0 {
		*r = s
	}
}

// maxRoutes bounds the sources times the sinks of one transport problem.
const maxRoutes = 1 << 24

// A coupler couples two laws optimally, part by part.
type coupler struct {
	distance func(x, y int32) int64
	widest   bool // ties go to the largest E(change²)

	plan      plan
	transport flow.Transport
	sides     [2]side
	spare     [2][]outcome
	cost      []int64
}

// A side is the sources or the sinks of a transport problem.
type side struct {
	states []int32
	masses []flow.Mass
}

func (s *side) reset() { s.states, s.masses = s.states[:0], s.masses[:0] }

func (s *side) add(state int32, mass flow.Mass) {
	if !mass.IsZero() {
		s.states = append(s.states, state)
		s.masses = append(s.masses, mass)
	}
}

func (c *coupler) couple(ctx context.Context, a, b *law) (*plan, error) {
	c.plan = plan{c.plan.legs[:0], a.total.LCM(b.total)}
	if a.redrawn || b.redrawn {
		return &c.plan, c.coupleUneven(ctx, a, b)
	}
	scaleA := c.plan.total.Quo(a.total)
	scaleB := c.plan.total.Quo(b.total)
	for i := range a.ends {
		if err := c.couplePart(ctx, a.part(i), b.part(i), scaleA, scaleB); err != nil {
			return nil, err
		}
	}
	return &c.plan, nil
}

// coupleUneven couples laws whose parts differ in weight. Of each part the copies share
// as much as the lighter has, and what is left of all the parts is coupled as one.
func (c *coupler) coupleUneven(ctx context.Context, a, b *law) error {
	laws, finer := [2]*law{a, b}, flow.Word(1)
	for _, l := range laws {
		for i := range l.ends {
			if w := weight(l.part(i)); !w.IsZero() {
				finer = finer.LCM(w)
			}
		}
	}
	c.plan.total = c.plan.total.Mul(finer)
	full := [2]flow.Mass{c.plan.total.Quo(a.total), c.plan.total.Quo(b.total)}
	c.spare[0], c.spare[1] = c.spare[0][:0], c.spare[1][:0]
	for i := range a.ends {
		common := weight(a.part(i)).Mul(full[0]).Min(weight(b.part(i)).Mul(full[1]))
		var scale [2]flow.Mass
		for k, l := range laws {
			if !common.IsZero() {
				scale[k] = common.Quo(weight(l.part(i)))
			}
			for _, o := range l.part(i) {
				c.spare[k] = append(c.spare[k], outcome{o.to, o.mass.Mul(full[k].Sub(scale[k]))})
			}
		}
		if err := c.couplePart(ctx, a.part(i), b.part(i), scale[0], scale[1]); err != nil {
			return err
		}
	}
	return c.couplePart(ctx, merged(c.spare[0]), merged(c.spare[1]), flow.Word(1), flow.Word(1))
}

// couplePart adds the legs for two parts that weigh the same once they are scaled.
//
// What both put on one state stays there. If a plan sent u to z and z to v, then sending
// u to v and z to z would be no longer, and where it ties its squares are larger.
func (c *coupler) couplePart(ctx context.Context, a, b []outcome, scaleA, scaleB flow.Mass) error {
	from, to := &c.sides[0], &c.sides[1]
	from.reset()
	to.reset()
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].to < b[0].to:
			from.add(a[0].to, a[0].mass.Mul(scaleA))
			a = a[1:]
		case len(a) == 0 || b[0].to < a[0].to:
			to.add(b[0].to, b[0].mass.Mul(scaleB))
			b = b[1:]
		default:
			z := a[0].to
			p := a[0].mass.Mul(scaleA)
			q := b[0].mass.Mul(scaleB)
			both := p.Min(q)
			from.add(z, p.Sub(both))
			to.add(z, q.Sub(both))
			if !both.IsZero() {
				c.plan.legs = append(c.plan.legs, leg{z, z, 0, both})
			}
			a, b = a[1:], b[1:]
		}
	}
	if len(from.states) > 1 && len(to.states) > 1 {
		return c.ship(ctx)
	}
	for i, x := range from.states { // with one source or one sink there is no choice
		for j, y := range to.states {
			c.plan.legs = append(c.plan.legs, leg{x, y, c.distance(x, y), from.masses[i].Min(to.masses[j])})
		}
	}
	return nil
}

// measure sets the costs to the distances between the sides.
func (c *coupler) measure(ctx context.Context) error {
	from, to := c.sides[0].states, c.sides[1].states
	if len(from)*len(to) > maxRoutes {
		return work.Limitf("coupling one step would match %d outcomes with %d, more than %d pairs of them",
			len(from), len(to), maxRoutes)
	}
	c.cost = c.cost[:0]
	for _, x := range from {
		for _, y := range to {
			c.cost = append(c.cost, c.distance(x, y))
		}
		if len(to) > 64 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// ship adds the legs of a cheapest plan between the sides.
func (c *coupler) ship(ctx context.Context) error {
	if err := c.measure(ctx); err != nil {
		return err
	}
	from := &c.sides[0]
	to := &c.sides[1]
	solve := c.transport.Solve
	if c.widest {
		solve = c.transport.SolveWidest
	}
	shipments, err := solve(ctx, from.masses, to.masses, c.cost)
	for _, s := range shipments {
		c.plan.legs = append(c.plan.legs, leg{
			from.states[s.From], to.states[s.To], c.cost[int(s.From)*len(to.states)+int(s.To)], s.Mass,
		})
	}
	return err
}

// checked returns the step of a coupling that is given as a function, once it has seen
// that each copy has the law that the matrix gives it.
func (s *solver) checked(x, y int32, a, b *law) (*plan, error) {
	fail := func(format string, args ...any) (*plan, error) {
		return nil, fmt.Errorf("%w: from %s and %s, %s",
			ErrUnfaithful, s.m.Spell(int(x)), s.m.Spell(int(y)), fmt.Sprintf(format, args...))
	}
	joints := s.custom(s.m.State(int(x), nil), s.m.State(int(y), nil))
	probs := make([]*big.Rat, len(joints))
	for i, joint := range joints {
		probs[i] = joint.P
		if joint.P == nil || joint.P.Sign() < 0 {
			return fail("a probability is missing or negative")
		}
	}
	stays, moves := holding(s.m.Chain)
	common := denominator(probs)
	p, listed := &s.plan, flow.Mass{}
	p.legs = p.legs[:0]
	p.total = common.Mul(stays.Add(moves))
	add := func(x, y int32, mass flow.Mass) {
		listed = listed.Add(mass)
		if !mass.IsZero() {
			p.legs = append(p.legs, leg{x, y, s.distance(x, y), mass})
		}
	}
	for _, joint := range joints {
		nextX := s.m.Index(joint.X)
		nextY := s.m.Index(joint.Y)
		if nextX < 0 || nextY < 0 {
			return fail("a copy goes to something that is not a state")
		}
		add(int32(nextX), int32(nextY), numerator(joint.P, common).Mul(moves))
	}
	if listed.Cmp(common.Mul(moves)) > 0 {
		return fail("the probabilities add up to %s", listed.Over(common.Mul(moves)).RatString())
	}
	add(x, y, p.total.Sub(listed))
	for k, l := range [2]*law{a, b} {
		marginal := s.spare[k][:0]
		for _, leg := range p.legs {
			marginal = append(marginal, outcome{[2]int32{leg.x, leg.y}[k], leg.mass})
		}
		s.spare[k] = merged(marginal)
		if z, mass, differ := excess(s.spare[k], p.total, l); differ {
			return fail("the %s copy goes to %s with probability %s, not %s", [2]string{"first", "second"}[k],
				s.m.Spell(int(z)), mass.Over(p.total).RatString(), s.m.Prob(int([2]int32{x, y}[k]), int(z)).RatString())
		}
	}
	return p, nil
}

// excess finds a state to which a marginal gives another probability than a law does.
// Both add up to 1, so they are equal if there is none.
func excess(marginal []outcome, total flow.Mass, l *law) (state int32, mass flow.Mass, found bool) {
	steps := l.steps
	for _, o := range marginal {
		for len(steps) > 0 && steps[0].to < o.to {
			steps = steps[1:]
		}
		if len(steps) == 0 || steps[0].to != o.to || (ratio{o.mass, total}).cmp(ratio{steps[0].mass, l.total}) != 0 {
			return o.to, o.mass, true
		}
	}
	return 0, flow.Mass{}, false
}
