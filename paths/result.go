package paths

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/quantity"
)

// A Result is what a scheme achieves on a problem.
type Result struct {
	Scheme string
	// Congestion is η, ρ or A. It is null, with the reason, if no scheme exists.
	Congestion quantity.Quantity
	// From and To give the first transition that attains it, loops coming last.
	// They are -1 if no route has a step.
	From, To int
	// Weighted is ι, the congestion of odd walks whose steps are as long as their
	// resistances 1/Q (Diaconis and Stroock 1991, Proposition 2). A walk that
	// repeats a transition counts on it each time. It is null for other problems.
	Weighted quantity.Quantity
	// Floor is a number that no scheme's congestion is below. Only [Problem.Best] proves one.
	Floor quantity.Quantity
	// Longest is the number of steps of the longest route.
	Longest int
	// Ended says why the work ended early, if it did.
	Ended error

	p     *Problem
	loads sums
	plan  plan
}

// A Route is a walk or a path, with both its ends, and its share of their weight.
type Route struct {
	States []int
	Share  *big.Rat
}

func (p *Problem) impossible(scheme, why string) *Result {
	none := quantity.Null(why)
	return &Result{Scheme: scheme, Congestion: none, Weighted: none, Floor: none, From: -1, To: -1, p: p}
}

// read returns the result that the loads of all the routes give.
func (p *Problem) read(scheme string, b *loadSums, pl plan) *Result {
	r := &Result{
		Scheme: scheme, Congestion: quantity.Int(0), From: -1, To: -1, Longest: b.longest, p: p, loads: b.loads,
		plan: pl,
	}
	if arc := p.busiest(&b.loads); arc >= 0 {
		r.From, r.To = p.tail(arc), int(p.head(arc))
		r.Congestion = quantity.Rat(r.Load(r.From, r.To))
	}
	if res := p.resistances; res != nil && res.equal {
		r.Weighted = r.Congestion
	} else if res != nil {
		top := new(big.Int)
		for _, arc := range b.weighted.used {
			if sum := (big.Int{}); sum.SetBits(b.weighted.at(arc)).Cmp(top) > 0 {
				top.Set(&sum)
			}
		}
		upper := new(big.Rat).SetFrac(top,
			product(p.weights.denominator, pl.denominator(), res.states.denominator, res.arcs.denominator))
		r.Weighted = quantity.Rat(upper)
		if res.states.rounded || res.arcs.rounded {
			// Both factors of a resistance are at least 1, so the error is a relative one.
			slack := new(big.Rat).Mul(upper, new(big.Rat).SetFloat64(math.Ldexp(1, 1-roundedBits)))
			r.Weighted = quantity.Between(quantity.Certified, slack.Sub(upper, slack), upper)
		}
	}
	return r
}

func product(factors ...*big.Int) *big.Int {
	z := big.NewInt(1)
	for _, factor := range factors {
		z.Mul(z, factor)
	}
	return z
}

// busiest returns the first arc with the most load for its Q, or -1. Logarithms
// settle all but the close comparisons.
func (p *Problem) busiest(loads *sums) int32 {
	const margin = 1e-6
	// An arc's congestion is load/(weight·prob), up to a factor that all share.
	type ratio struct {
		load, weight nat
		prob         *big.Rat
	}
	cross := func(a, b ratio) *big.Int {
		return product(asInt(a.load), a.prob.Denom(), asInt(b.weight), b.prob.Num())
	}
	var best ratio
	bestArc := int32(-1)
	bestLog := math.Inf(-1)
	x := 0
	for i, slot := range loads.slot {
		if slot == 0 {
			continue
		}
		arc := int32(i)
		if arc >= p.loop(0) {
			x = p.tail(arc)
		}
		for arc < p.loop(0) && p.m.Offsets[x+1] <= i {
			x++
		}
		this := ratio{loads.at(arc), p.weights.numerators[p.pi.Code(x)], p.prob(arc)}
		if this.prob == best.prob && slices.Equal(this.load, best.load) && slices.Equal(this.weight, best.weight) {
			continue
		}
		log := log2(this.load) - log2(this.weight) - log2(this.prob.Num().Bits()) + log2(this.prob.Denom().Bits())
		if log > bestLog+margin || log > bestLog-margin && cross(this, best).Cmp(cross(best, this)) > 0 {
			best, bestArc, bestLog = this, arc, log
		}
	}
	return bestArc
}

// Load returns the congestion of the step from state x to state y, which may be a
// loop: what the routes put on it, over Q(x,y). It is 0 if there is no such step.
func (r *Result) Load(x, y int) *big.Rat {
	p := r.p
	if r.Congestion.IsNull() || min(x, y) < 0 || max(x, y) >= p.m.Len() || p.arc(x, y) < 0 {
		return new(big.Rat)
	}
	arc := p.arc(x, y)
	return new(big.Rat).SetFrac(
		product(asInt(r.loads.at(arc)), p.prob(arc).Denom()),
		product(asInt(p.weights.numerators[p.pi.Code(x)]), p.amounts.denominator, r.plan.denominator(),
			p.prob(arc).Num()))
}

// Routes returns the routes from state x to state y, the heaviest first. The odd
// walks of x are those from x to x.
func (r *Result) Routes(x, y int) ([]Route, error) {
	if r.Congestion.IsNull() {
		return nil, errors.New(r.Congestion.Why())
	}
	p := r.p
	if min(x, y) < 0 || max(x, y) >= p.m.Len() {
		return nil, fmt.Errorf("states are numbered from 0 to %d", p.m.Len()-1)
	}
	if !p.needs(int32(x), demand{to: int32(y)}) {
		return []Route{{[]int{x}, big.NewRat(1, 1)}}, nil
	}
	if !p.demanded(int32(x), int32(y)) {
		return nil, fmt.Errorf("nothing is routed from %s to %s", p.m.Spell(x), p.m.Spell(y))
	}
	return p.collect(r.plan.newRouter(), r.plan.denominator(), int32(x), int32(y))
}

func (p *Problem) demanded(x, y int32) bool {
	return p.kind == allPairs || slices.ContainsFunc(p.demands(x, nil), func(d demand) bool { return d.to == y })
}

func (p *Problem) collect(route router, shares *big.Int, x, y int32) (routes []Route, err error) {
	err = route(x, y, func(arcs []int32, share nat) {
		states := append(make([]int, 0, len(arcs)+1), int(x))
		for _, arc := range arcs {
			states = append(states, int(p.head(arc)))
		}
		routes = append(routes, Route{states, new(big.Rat).SetFrac(asInt(share), shares)})
	})
	slices.SortFunc(routes, func(a, b Route) int {
		return cmp.Or(b.Share.Cmp(a.Share), slices.Compare(a.States, b.States))
	})
	return routes, err
}

// Each calls do with every route, in order of their first states, until do fails.
func (r *Result) Each(ctx context.Context, do func(Route) error) error {
	if r.Congestion.IsNull() {
		return errors.New(r.Congestion.Why())
	}
	route := r.plan.newRouter()
	for x := range int32(r.p.m.Len()) {
		for _, d := range r.p.demands(x, nil) {
			if !r.p.needs(x, d) {
				continue
			}
			routes, err := r.p.collect(route, r.plan.denominator(), x, d.to)
			for i := 0; err == nil && i < len(routes); i++ {
				err = do(routes[i])
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}
