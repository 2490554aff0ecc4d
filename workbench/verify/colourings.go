package verify

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

// colouringClaims are those of Matthews 2008, §3.4, on 2Δ colours.
func colouringClaims() []*Claim {
	twiceDegree := []Condition{
		instanceHas("Δ ≥ 1", "max_degree >= 1"),
		instanceHas("2Δ colours", "colours == 2*max_degree"),
	}
	return []*Claim{{
		ID:     "colouring-boundary",
		Source: "Matthews 2008, Theorem 3.6 and §3.4",
		Statement: "With 2Δ colours the heat-bath chain has β ≤ 1. On the 4×4 torus, the colouring " +
			"0123/5476/2301/7654 and its XOR with 1 cannot come closer by a step at one vertex.",
		chains: []string{"colouring"},
		Given:  twiceDegree,
		Terms:  []*Term{graphNamed("torus", "torus:4x4"), nearestColourings},
		Parts: []Part{{
			Check: "contraction(shared) <= 1",
		}, {
			Check:   "nearest == 16",
			Given:   []Condition{instanceHas("the graph torus:4x4", "torus == 1 and n == 16")},
			anySize: true,
		}},
		families: []*family{colourings, frozenTorus},
		cap:      stateCap{5_000, 20_000},
	}, {
		ID:     "colouring-continuous",
		Source: "Matthews 2008, §3.4 and the proof of Theorem 3.6",
		Statement: "With 2Δ colours, let coupled copies run in continuous time for n·ln 2. From distance d they have " +
			"(E|change|)² ≥ αd/n for some α > 0, and the continuous chain has τ ≤ n·ln 2·⌈8e·n²/α⌉⌈ln(1/ε)⌉.",
		Note:   "α is computed on each instance. The proof's own lower bound on α, which grows with n, is not checked.",
		chains: []string{"colouring"},
		Given:  append([]Condition{plain, degreeTwo}, twiceDegree...),
		Terms:  []*Term{continuousAlpha, singleStepAlpha},
		Parts: []Part{{
			Check:   "continuous_alpha > 0",
			Trivial: trivialIf("a single step can change the distance of every pair", "step_alpha > 0"),
		}, {
			Check: "continuous_mixing_time <= n*log(2) * ceil(8*e * n^2/continuous_alpha) * ceil(log(1/epsilon))",
		}},
		families: []*family{colourings},
		cap:      stateCap{100, 400},
	}}
}

var (
	nearestColourings = intTerm("nearest",
		"the least Hamming distance between the two colourings after each takes a step at the same vertex",
		func(ctx context.Context, t *trial) (int, error) {
			first := []int{0, 1, 2, 3, 5, 4, 7, 6, 2, 3, 0, 1, 7, 6, 5, 4}
			second := slices.Clone(first)
			for v := range second {
				second[v] ^= 1
			}
			step, err := coupling.SharedStep(ctx, t.Chain, chain.FromValues(first, nil), chain.FromValues(second, nil))
			return step.Nearest, err
		})

	singleStepAlpha = newTerm("step_alpha", "α of Lemma 3.7 for one step of the shared coupling",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			changes, err := t.Coupled(coupling.Shared, coupling.Hamming).Changes(ctx)
			return changes.Absolute, err
		})

	continuousAlpha = newTerm("continuous_alpha",
		"the least (E|change|)²·n/d over all pairs, after the shared coupling has run at rate 1 for time n·ln 2",
		alphaInContinuousTime)
)

// alphaInContinuousTime encloses α of Matthews 2008, Lemma 3.7 for the chain M* of §3.4, with D = n.
// A lower bound on the mean of |change| is one end, and a lower bound on that of n − |change| gives the other.
func alphaInContinuousTime(ctx context.Context, t *trial) (quantity.Quantity, error) {
	pairs, err := newPairSteps(ctx, t)
	if err != nil {
		return quantity.Quantity{}, err
	}
	n := t.Graph.N
	weights := poissonWeights(n)
	var alphas []quantity.Quantity
	for d := 1; d <= n && ctx.Err() == nil; d++ {
		change := func(after int) int { return max(after-d, d-after) }
		lower := pairs.lowerMeans(weights, change)
		complement := pairs.lowerMeans(weights, func(after int) int { return n - change(after) })
		all := int64(n) << valueBits
		lo, hi := all, all // enclose the least mean of |change| from distance d
		for pair, distance := range pairs.distance {
			if distance == d {
				lo = min(lo, lower[pair])
				hi = min(hi, all-complement[pair])
			}
		}
		if slices.Contains(pairs.distance, d) {
			mean := quantity.Between(quantity.Certified, big.NewRat(lo, 1<<valueBits), big.NewRat(hi, 1<<valueBits))
			alphas = append(alphas, mean.Mul(mean).Mul(quantity.Frac(n, d)))
		}
	}
	if ctx.Err() != nil {
		return quantity.Quantity{}, ctx.Err()
	}
	return quantity.Min(alphas...), nil
}

// Probabilities and distances are in fixed point, with these many bits after the point, and are always
// rounded down. A graph whose colourings can be listed has under 2⁸ vertices, so a product fits in an int64.
const (
	probabilityBits = 30
	valueBits       = 24
)

// fixedProbability returns a probability in fixed point.
func fixedProbability(p *big.Rat) int64 {
	scaled := new(big.Int).Lsh(p.Num(), probabilityBits)
	return scaled.Quo(scaled, p.Denom()).Int64()
}

// poissonWeights returns, in fixed point, the probability of k steps in time n·ln 2, for k from 0 to
// where the rest are negligible. Leaving those out can only lower a mean.
func poissonWeights(n int) []int64 {
	mean := quantity.Int(n).Mul(quantity.Int(2).Log())
	p := mean.Neg().Exp()
	weights := make([]int64, 2*n+12)
	for k := range weights {
		weights[k] = fixedProbability(p.Lower())
		p = p.Mul(mean).Div(quantity.Int(k + 1))
	}
	return weights
}

// pairSteps is the shared coupling as a chain on unordered pairs of states. Pair 0 stands for all
// those that have met.
type pairSteps struct {
	distance []int        // by pair
	steps    [][]pairStep // by pair
}

type pairStep struct {
	to          int
	probability int64 // in fixed point
}

// pairNumber returns the number of the pair of states x and y.
func pairNumber(x, y int) int {
	if x == y {
		return 0
	}
	later := max(x, y)
	return 1 + later*(later-1)/2 + min(x, y)
}

func newPairSteps(ctx context.Context, t *trial) (*pairSteps, error) {
	m, err := t.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	if m.Len() > maxCoupledStates {
		return nil, work.Limitf("the coupling in continuous time is for at most %d states", maxCoupledStates)
	}
	problem, err := t.Coupled(coupling.Shared, coupling.Hamming).Problem(ctx)
	if err != nil {
		return nil, err
	}
	met := []pairStep{{to: 0, probability: 1 << probabilityBits}}
	pairs := &pairSteps{distance: []int{0}, steps: [][]pairStep{met}}
	for y := range m.Len() {
		for x := range y { // in the order of pairNumber
			legs, err := problem.Step(ctx, x, y)
			if err != nil {
				return nil, err
			}
			steps := make([]pairStep, len(legs))
			for i, leg := range legs {
				steps[i] = pairStep{pairNumber(leg.X, leg.Y), fixedProbability(leg.P)}
			}
			pairs.distance = append(pairs.distance, m.Hamming(x, y))
			pairs.steps = append(pairs.steps, steps)
		}
	}
	return pairs, ctx.Err()
}

// maxCoupledStates keeps the steps of all pairs within some hundred megabytes.
const maxCoupledStates = 1_500

// lowerMeans returns, in fixed point and from each pair, a lower bound on the mean of f(distance)
// after a random number of steps, which is k with probability weights[k]. No value of f is negative.
func (p *pairSteps) lowerMeans(weights []int64, f func(distance int) int) []int64 {
	means := make([]int64, len(p.distance))
	afterK := make([]int64, len(p.distance)) // the mean after k steps
	next := make([]int64, len(p.distance))
	for pair, distance := range p.distance {
		afterK[pair] = int64(f(distance)) << valueBits
	}
	for _, weight := range weights {
		for pair, steps := range p.steps {
			means[pair] += weight * afterK[pair] >> probabilityBits
			var sum int64
			for _, step := range steps {
				sum += step.probability * afterK[step.to]
			}
			next[pair] = sum >> probabilityBits
		}
		afterK, next = next, afterK
	}
	return means
}
