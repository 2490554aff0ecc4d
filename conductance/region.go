package conductance

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/signs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A region is the family of sets that agree with some pins, and whose mass lies in a range.
//
// As a program, a set is a sign for each free vertex, which agrees with sign 0 if the vertex is inside. The
// function is F = capacity/φ − mass, with a total mass of 1. It is negative just if the set beats φ.
type region struct {
	graph              *graph
	lightest, heaviest *big.Int // whole masses, at most half
	pins               []flow.Side
	floor              float64 // no set of the family has a ratio below floor·φ

	relaxation *signs.Relaxation
	steps      int
	value      float64 // the estimate of the least F after the last step
}

// A regionOutcome is what came of a step on a region.
type regionOutcome struct {
	open       []*region // what is left of it
	candidates [][]flow.Side
	work       work.Budget
}

// roundingSlack exceeds the error in the mass of a set, and in F, that comes of rounding the program.
const roundingSlack = 0x1p-36

// maxSpareMass bounds the room that a program adds to its range of masses. That room lowers the bound by an amount
// that no splitting of the range wins back.
const maxSpareMass = 1.0 / 800

// The iterations of a step. A region that is about to be closed needs a better bound than one that is about to be split.
const (
	roughIterations = 120
	fineIterations  = 300
)

// maxSteps is the most steps on a region before it is split, which makes sure that the search ends.
const maxSteps = 12

// step improves the region's bound. It then closes the region, splits it, or leaves it for another step.
// The group holds some of the chain's symmetries.
func (r *region) step(ctx context.Context, t *target, group [][]int32) (out regionOutcome) {
	program, free := r.program(t)
	if len(free) == 0 { // the region has at most one set, which the solver scores exactly
		return regionOutcome{candidates: [][]flow.Side{r.pins}, work: stepCost * work.Budget(len(t.Targets))}
	}
	limit := r.limit(t)
	// A listing can bridge a gap of about what it costs to move one vertex across the cut.
	reach := 0.0
	for v, weight := range t.weight {
		reach += weight * float64(t.degree[v]) / t.scale / 2
	}
	iterations := roughIterations
	if limit-r.value < reach/2 {
		iterations = fineIterations
	}
	r.relaxation.Work = 0
	progress := r.relaxation.Improve(ctx, program, iterations)
	gain := progress.Value - r.value
	r.value = progress.Value
	r.steps++
	certificate := r.relaxation.Certify(ctx, program)
	out.work = r.relaxation.Work
	out.candidates = r.rounded(free)
	if certificate != nil && r.close(ctx, t, certificate, free, reach, &out) {
		return out
	}

	// The region is split once further steps would gain little, on whatever promises more.
	shortfall := limit - r.value
	stalled := shortfall > 0 && gain < shortfall/4 || r.steps >= maxSteps
	width := fraction.Quotient(new(big.Int).Sub(r.heaviest, r.lightest), t.total)
	wide := width > program.Radius/4 // or else the room at its ends is most of the radius
	switch {
	case stalled && wide && progress.Force*width > min(shortfall, reach)/3:
		out.open = r.splitMass()
	case stalled && r.steps > 1:
		out.open = r.splitVertex(t, free, group)
	default:
		out.open = []*region{r}
	}
	return out
}

// close reports whether a certificate shows that no set of the region beats φ. If not, it raises the floor, and
// may add a set that beats φ to the outcome.
func (r *region) close(
	ctx context.Context, t *target, certificate *signs.Certificate, free []int32, reach float64, out *regionOutcome,
) bool {
	limit := r.limit(t)
	if certificate.Bound > limit {
		return true
	}
	floor := 1 + min(0, certificate.Bound-roundingSlack)/fraction.Quotient(r.lightest, t.total)
	r.floor = max(r.floor, floor-roundingSlack)
	if limit-certificate.Bound > reach && len(free) > fewFree {
		return false
	}
	sides := slices.Clone(r.pins)
	listed := 0
	complete, spent := certificate.Below(ctx, limit, out.work/2, func(signs []float64) bool {
		for i, v := range free {
			sides[v] = flow.Side(signs[1+i])
		}
		beats := t.beats(t.measure(sides, flow.Outside))
		if beats {
			out.candidates = append(out.candidates, sides)
		}
		listed++
		return !beats && listed < maxListed
	})
	words := len(t.total.Bits())
	out.work += spent + stepCost*work.Budget(listed*(len(t.Targets)+words*(t.Len()+words)))
	return complete
}

const (
	// fewFree is a number of free vertices so small that a listing is always worth trying.
	fewFree = 16
	// maxListed bounds the sets of a listing, each of which is scored in whole numbers.
	maxListed = 1 << 10
)

// program returns the region's program, and the vertex of each sign from 1 on. Its F is never too high by more
// than roundingSlack, since the target's capacities are rounded down.
func (r *region) program(t *target) (p *signs.Program, free []int32) {
	index := make([]int32, t.Len())
	value := make([]float64, t.Len()) // a vertex is inside if its value times its sign is +1
	for v, pin := range r.pins {
		value[v] = float64(pin)
		if pin == flow.Free {
			free = append(free, int32(v))
			index[v] = int32(len(free))
			value[v] = 1
		}
	}
	// The mass is (1 + Σ weight·sign)/2, so it is in the range just if Σ weight·sign − (lo + hi − 1) is
	// at most hi − lo in size. Up to half a vertex more at each end makes the relaxation far easier to solve.
	lo, hi := fraction.Quotient(r.lightest, t.total), fraction.Quotient(r.heaviest, t.total)
	p = &signs.Program{Normal: make([]float64, 1+len(free)), Radius: hi - lo + min(1/float64(t.Len()), maxSpareMass)}
	p.Normal[0] = 1 - lo - hi
	// The constant's share of the capacities may be far above 1 and have millions of terms. Its rounding in floats
	// could pass roundingSlack, so it is added up in whole halves, and rounded down once.
	var halves int64
	for v, weight := range t.weight {
		p.Normal[index[v]] += weight * value[v]
		if index[v] == 0 {
			p.Constant -= weight * (1 + value[v]) / 2
		} else {
			p.Constant -= weight / 2
			p.Terms = append(p.Terms, signs.Term{J: index[v], Weight: -weight / 2})
		}
		for a := t.Offsets[v]; a < t.Offsets[v+1]; a++ {
			switch u := t.Targets[a]; {
			case int(u) < v:
			case index[v] != index[u]:
				halves += t.rounded[a]
				capacity := float64(t.rounded[a]) / t.scale
				p.Terms = append(p.Terms, signs.Term{I: index[v], J: index[u], Weight: -capacity * value[v] * value[u] / 2})
			case value[v] != value[u]: // both are pinned
				halves += 2 * t.rounded[a]
			}
		}
	}
	p.Constant += float64(halves) / t.scale / 2 * (1 - 0x1p-51)
	return p, free
}

// limit returns a number that F does not exceed on a set of the region that beats φ. It comes from the least
// [target.residue] of the region's masses, which is taken to be 1 if they are many.
func (r *region) limit(t *target) float64 {
	one := big.NewInt(1)
	least := one
	if new(big.Int).Sub(r.heaviest, r.lightest).Cmp(big.NewInt(lattice)) < 0 {
		least = t.phi.Denom()
		for k := new(big.Int).Set(r.lightest); k.Cmp(r.heaviest) <= 0; k.Add(k, one) {
			if residue := t.residue(k); residue.Cmp(least) < 0 {
				least = residue
			}
		}
	}
	return roundingSlack - fraction.Quotient(least, new(big.Int).Mul(t.phi.Num(), t.total))
}

// rounded returns cuts that the vectors suggest: each takes the vertices in order of their products with one vector.
func (r *region) rounded(free []int32) (cuts [][]flow.Side) {
	values := make([]float64, len(r.pins))
	for _, anchor := range []int{0, (r.steps * 7919) % (len(free) + 1)} {
		products := r.relaxation.Products(anchor)
		for v, pin := range r.pins {
			values[v] = float64(pin) * products[0]
		}
		for i, v := range free {
			values[v] = products[1+i]
		}
		cuts = append(cuts, r.graph.sweep(ascending(values)))
	}
	return cuts
}

// child returns a region with the same sets and the same floor, to be narrowed.
func (r *region) child(relaxation *signs.Relaxation) *region {
	return &region{
		graph: r.graph, lightest: r.lightest, heaviest: r.heaviest, pins: r.pins,
		floor: r.floor, value: r.value, relaxation: relaxation,
	}
}

// splitMass halves the range of masses.
func (r *region) splitMass() []*region {
	light, heavy := r.child(r.relaxation.Clone()), r.child(r.relaxation)
	light.heaviest = new(big.Int).Add(r.lightest, r.heaviest)
	light.heaviest.Rsh(light.heaviest, 1)
	heavy.lightest = new(big.Int).Add(light.heaviest, big.NewInt(1))
	return []*region{light, heavy}
}

// splitVertex branches on the vertex that has most capacity and mass left undecided by the vectors.
//
// Take the symmetries that keep the pins. If a set has any image of the vertex on one side, it has a twin in the
// region with the vertex itself on that side. So in the other branch all the images go on the other side. The
// twin comes of one symmetry, so the list need not be a whole group.
func (r *region) splitVertex(t *target, free []int32, group [][]int32) []*region {
	products := r.relaxation.Products(0)
	best, top := 0, -1.0
	for i, v := range free {
		undecided := 1.001 - math.Abs(products[1+i])
		if score := undecided * (float64(t.degree[v])/t.scale + t.weight[v]); score > top {
			best, top = i, score
		}
	}
	orbit := []int32{free[best]}
	for _, image := range group {
		if r.keptBy(image) {
			orbit = append(orbit, image[free[best]])
		}
	}
	side := flow.Inside // the side that the vectors favour less, so that the branch of one pin moves them most
	if products[1+best] > 0 {
		side = flow.Outside
	}
	return []*region{r.pinned(free, orbit[:1], side), r.pinned(free, orbit, -side)}
}

// keptBy reports whether a permutation of the vertices keeps the pins.
func (r *region) keptBy(image []int32) bool {
	for v, pin := range r.pins {
		if r.pins[image[v]] != pin {
			return false
		}
	}
	return true
}

// pinned returns the part of the region in which some free vertices are on one side.
func (r *region) pinned(free, vertices []int32, side flow.Side) *region {
	child := r.child(r.relaxation)
	child.pins = slices.Clone(r.pins)
	for i, v := range slices.Backward(free) {
		if slices.Contains(vertices, v) {
			child.pins[v] = side
			child.relaxation = child.relaxation.Fixed(1+i, side)
		}
	}
	return child
}
