package conductance

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/fraction"
)

// Past these sizes there is no hope in the search or in routing all pairs, and the
// integers are not built.
const (
	maxArcs = 1 << 22
	maxBits = 1 << 31 // in all the distinct integers together
)

// integers is a graph with its masses and capacities in lowest whole terms.
type integers struct {
	*flow.Graph
	mass        []*big.Int
	total, half *big.Int // of the mass; half is rounded down
	unit        *big.Rat // a cut's ratio is unit·capacity/mass

	capacities []*big.Int // one for each kind of arc
	kinds      []int32    // by arc
	weight     []float64  // mass/total
}

// newIntegers returns nil if the graph is too large, or if ctx ends.
func newIntegers(ctx context.Context, g *graph) *integers {
	if len(g.targets) > maxArcs {
		return nil
	}
	z := &integers{
		Graph: flow.NewGraph(g.offsets, g.targets), total: new(big.Int),
		mass: make([]*big.Int, g.len()), weight: make([]float64, g.len()),
		kinds: make([]int32, len(g.targets)),
	}
	var flows []*big.Rat
	known := map[kind]int32{}
	for v := range g.len() {
		if ctx.Err() != nil {
			return nil
		}
		for a := g.offsets[v]; a < g.offsets[v+1]; a++ {
			if int(g.targets[a]) < v {
				continue
			}
			k := kind{int32(g.pi.Code(v)), int32(g.rates.Code(a))}
			code, ok := known[k]
			if !ok {
				code = int32(len(flows))
				known[k] = code
				flows = append(flows, new(big.Rat).Mul(g.pi.At(v), g.rates.At(a)))
			}
			z.kinds[a], z.kinds[z.Reverse[a]] = code, code
		}
	}
	masses, massUnit := lowestTerms(ctx, g.pi.Dictionary())
	z.capacities, z.unit = lowestTerms(ctx, flows)
	if masses == nil || z.capacities == nil {
		return nil
	}
	z.unit.Quo(z.unit, massUnit)
	z.total = massUnit.Denom() // the masses sum to 1, so their unit is 1/total
	z.half = new(big.Int).Rsh(z.total, 1)
	for v := range z.mass {
		z.mass[v], z.weight[v] = masses[g.pi.Code(v)], g.pi.Float(v)
	}
	return z
}

// lowestTerms returns positive fractions as multiples of their greatest common
// divisor, and that divisor. It returns nil if they are too long, or if ctx ends.
func lowestTerms(ctx context.Context, values []*big.Rat) ([]*big.Int, *big.Rat) {
	divisor := new(big.Int)
	multiple := big.NewInt(1)
	scratch := new(big.Int)
	for _, value := range values {
		divisor.GCD(nil, nil, divisor, value.Num())
		fraction.LCM(multiple, value.Denom())
		if int64(multiple.BitLen())*int64(len(values)) > maxBits || ctx.Err() != nil {
			return nil, nil
		}
	}
	whole := make([]*big.Int, len(values))
	for i, value := range values {
		if ctx.Err() != nil {
			return nil, nil
		}
		whole[i] = new(big.Int).Quo(multiple, value.Denom())
		whole[i].Mul(whole[i], scratch.Quo(value.Num(), divisor))
	}
	return whole, new(big.Rat).SetFrac(divisor, multiple)
}

// An exactPoint is the mass of a set and the capacity of its cut.
type exactPoint struct{ mass, capacity *big.Int }

// measure returns the point of the vertices that are Inside, with the free ones
// taken to be on the side rest.
func (z *integers) measure(sides []flow.Side, rest flow.Side) exactPoint {
	inside := func(v int32) bool { return sides[v] == flow.Inside || sides[v] == flow.Free && rest == flow.Inside }
	p := exactPoint{new(big.Int), new(big.Int)}
	crossings := make([]int64, len(z.capacities))
	for v := range int32(len(sides)) {
		if !inside(v) {
			continue
		}
		p.mass.Add(p.mass, z.mass[v])
		for a := z.Offsets[v]; a < z.Offsets[v+1]; a++ {
			if !inside(z.Targets[a]) {
				crossings[z.kinds[a]]++
			}
		}
	}
	var term, factor big.Int
	for code, count := range crossings {
		if count > 0 {
			p.capacity.Add(p.capacity, term.Mul(z.capacities[code], factor.SetInt64(count)))
		}
	}
	return p
}

// lattice is how many masses, from half downwards, are treated one by one in
// arguments that use the fact that capacities are whole.
const lattice = 64

// leastRatio returns a lower bound on Φ, given that Q(S,Sᶜ) ≥ γ·π(S)·π(Sᶜ) for all
// S. That alone gives γ/2. But a set of mass k has a whole capacity of at least
// γ′·k·(total−k), and rounding that up often closes the last gap.
func (z *integers) leastRatio(gamma *big.Rat) *big.Rat {
	scaled := new(big.Rat).Quo(gamma, z.unit)
	scaled.Quo(scaled, new(big.Rat).SetInt(z.total))
	var least *big.Rat
	one := big.NewInt(1)
	for k, step := new(big.Int).Set(z.half), 0; k.Sign() > 0; k, step = k.Sub(k, one), step+1 {
		ratio := new(big.Rat).SetInt(new(big.Int).Sub(z.total, k))
		ratio.Mul(ratio, scaled) // holds for every mass up to k
		if least != nil && ratio.Cmp(least) >= 0 {
			break
		}
		if step == lattice || !z.total.IsInt64() {
			least = ratio
			break
		}
		capacity := new(big.Int).Mul(ratio.Num(), k)
		capacity.Neg(capacity).Div(capacity, ratio.Denom()).Neg(capacity)
		ratio.SetFrac(capacity, k)
		if least == nil || ratio.Cmp(least) < 0 {
			least = ratio
		}
	}
	return least.Mul(least, z.unit)
}

// noRatioBetween reports that no cut can have a ratio from lower up to just below
// upper: fractions with denominators q and k that differ do so by at least 1/(qk).
func (z *integers) noRatioBetween(lower, upper *big.Rat) bool {
	q := new(big.Rat).Quo(upper, z.unit).Denom()
	width := new(big.Rat).Sub(upper, lower)
	return width.Mul(width, new(big.Rat).SetInt(new(big.Int).Mul(q, z.half))).Cmp(z.unit) < 0
}
