package mixing

import (
	"context"
	"math"
	"math/big"
)

// This file encloses the distance of a law v from π, given computed values v̂ and π̂. Three
// errors enter: π is π̂ to a relative η ≤ 1/64, and v̂ = v·(1+θ) + a, where |θ| ≤ ρ ≤ 1/8 at
// every state and a has 1-norm δ. Only an entrywise propagator has a ρ to speak of.
//
// Total variation moves by at most ρ + δ + η.
//
// With r = v/π and r̂ = v̂/π̂ we have r = (r̂ − a/π̂)/((1+θ)(1±η)). So, for κ = 1.2(ρ+η),
//
//	|r − r̂| ≤ κ|r̂| + 1.2|a|/π̂.
//
// Let D̂ be the computed distance. For separation and ℓ∞, |r̂| ≤ 1 + D̂ where it matters, and the
// last term is at most 1.2δ/π_min. For ℓ² take norms with the weights π̂: that of r̂ is at most
// 1.01 + D̂, that of the last term at most 1.2δ/√π_min, and the weights π change a norm by less
// than a relative η. In each case the distance moves by at most 3(ρ+η)(1+D̂) + 2δ·2^amplification.
//
// For entropy let Δ = ρ + δ. Then Σ v ln v moves by at most Δ·ln(n/Δ) (Cover and Thomas 2006,
// Theorem 17.3.3), with 2Δ more since v̂ may exceed 1. And Σ v ln π moves by Δ·ln(1/π_min) + 1.1η.

const (
	// leastNormal is a float64 that is safely clear of underflow.
	leastNormal = 0x1p-1000
	// maxFloatPiBits limits the π_min = 2^-bits by which float64 may divide.
	maxFloatPiBits = 800
	// guardBits make the rounding of a sum of long floats smaller than one unit of their precision.
	guardBits = 64
)

// distanceError bounds the error of a computed distance, given ρ and δ.
func (p *problem) distanceError(computed, relative, absolute *big.Float) *big.Float {
	piError := big.NewFloat(p.pi.Error)
	switch p.distance {
	case TotalVariation:
		return addUp(relative, absolute, piError)
	case Entropy:
		total := addUp(relative, absolute)
		logarithms := math.Log(float64(p.n)) + math.Ln2*float64(p.piBits+1-total.MantExp(nil)) + 4
		return addUp(mulUp(total, big.NewFloat(logarithms)), piError, piError)
	}
	size := addUp(big.NewFloat(1), computed)
	proportion := mulUp(big.NewFloat(3), addUp(relative, piError))
	return addUp(mulUp(proportion, size), mulUp(absolute, ldexp(2, p.amplification())))
}

// errorParts returns ρ and δ for a law with the given error.
func (p *propagator) errorParts(err *big.Float) (relative, absolute *big.Float) {
	if p.entrywise {
		return err, mulUp(err, ldexp(1, -p.amplification()))
	}
	return new(big.Float), err
}

// amplified returns roughly what the error of a law does to a distance of size 1.
func (p *propagator) amplified(err *big.Float) *big.Float {
	_, absolute := p.errorParts(err)
	if p.distance == Entropy {
		return mulUp(err, big.NewFloat(float64(p.piBits+64)))
	}
	return mulUp(absolute, ldexp(1, p.amplification()))
}

// distances encloses the distance of each law from the stationary law, where that is finite. The
// laws must be usable. Sums are taken in float64 first, and again in the propagator's own
// precision if that is higher and the enclosure does not suffice.
func (p *propagator) distances(ctx context.Context, v *laws, suffices func(interval) bool) ([]interval, error) {
	if p.distance == TotalVariation {
		return p.totalVariations(v), nil
	}
	if err := p.charge(float64(p.n*v.cols) * p.floatEntryCost()); err != nil {
		return nil, err
	}
	enclosures := p.floatDistances(v)
	for c := range enclosures {
		if p.arithmetic == floating || suffices(enclosures[c]) {
			continue
		}
		if err := p.charge(float64(p.n) * p.longEntryCost()); err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		law := func(y int) *big.Float { return p.get(v.mass, y*v.cols+c) }
		enclosures[c] = p.longDistance(law, v.errs[c], p.precision())
	}
	return enclosures, nil
}

// floatEntryCost is the work for one state of one law in floatDistances.
func (p *propagator) floatEntryCost() float64 {
	if p.distance == Entropy {
		return 8 + float64(p.limbs)
	}
	return float64(p.limbs)
}

// longEntryCost is the work for one state in longDistance.
func (p *propagator) longEntryCost() float64 {
	words := float64(p.precision()+guardBits) / 64
	cost := 500 + 100*float64(p.limbs) + 5*words*words
	if p.distance == Entropy {
		cost += 13 * words * (60 + words*words)
	}
	return cost
}

// totalVariations is distances for total variation, which fixed point sums exactly.
func (p *propagator) totalVariations(v *laws) []interval {
	sums := p.newVector(v.cols)
	gap := p.newVector(v.cols)
	for y := range p.n {
		code := p.pi.Code(y)
		if p.arithmetic == floating {
			sum := sums[0]
			pi := p.stationary[0][code]
			for c, f := range v.mass[0][y*v.cols:][:len(sum)] {
				sum[c] += math.Abs(f - pi)
			}
			continue
		}
		for i, limb := range gap {
			for c := range limb {
				limb[c] = v.mass[i][y*v.cols+c] - p.stationary[i][code]
			}
		}
		p.carry(gap, 0, v.cols)
		for c := range v.cols {
			sign := 0.0 // of the first limb that is not 0, which outweighs the rest
			for i, limb := range gap {
				if sign == 0 && limb[c] != 0 {
					sign = math.Copysign(1, limb[c])
				}
				sums[i][c] += sign * limb[c]
			}
		}
	}
	enclosures := make([]interval, v.cols)
	piError := big.NewFloat(1.1 * p.pi.Error)
	for c := range enclosures {
		// Fixed point rounds only π. Floating point rounds the sum too.
		rounding := ldexp(2*float64(p.n), -p.precision())
		if p.arithmetic == floating {
			rounding = ldexp(1+float64(p.n+1)*sums[0][c], -52)
		}
		sum := p.get(sums, c)
		radius := addUp(v.errs[c], rounding, piError)
		enclosures[c] = TotalVariation.around(sum.SetMantExp(sum, -1), radius.SetMantExp(radius, -1))
	}
	return enclosures
}

// floatDistances encloses any distance but total variation, to an absolute 10⁻¹⁴ or so at best.
//
// The rounding of each term is that of a relative error of some units in v̂(y), and 32 cover it. A
// sum is taken by chunks, so it has few roundings, and its terms have sizes that sum to less than
// 1 + D̂ (for ℓ², to D̂²). Underflow costs far less than either.
func (p *propagator) floatDistances(v *laws) []interval {
	enclosures := make([]interval, v.cols)
	if p.distance != Entropy && p.piBits > maxFloatPiBits {
		for c := range enclosures {
			enclosures[c] = p.distance.anyValue()
		}
		return enclosures
	}
	totals := make([]float64, v.cols)
	partial := make([]float64, v.cols)
	row := make([]float64, v.cols)
	isSum := p.distance == L2 || p.distance == Entropy
	for y := range p.n {
		if p.recurrent(y) {
			p.addTerms(partial, p.floatRow(v, y, row), y)
		}
		if y == p.n-1 || isSum && y%chunkStates == chunkStates-1 {
			for c := range totals {
				totals[c] += partial[c]
			}
			clear(partial)
		}
	}
	summing := 0.0
	if isSum {
		summing = 1.1 * roundoff * float64(min(p.n, chunkStates)+p.chunks()+2)
	}
	for c, total := range totals {
		if p.distance == L2 {
			total = math.Sqrt(total)
		}
		computed := big.NewFloat(max(0, total))
		relative, absolute := p.errorParts(v.errs[c])
		radius := p.distanceError(computed, addUp(relative, big.NewFloat(32*roundoff)), absolute)
		enclosures[c] = p.distance.around(computed, addUp(radius, big.NewFloat(summing*(1+math.Abs(total)))))
	}
	return enclosures
}

// addTerms takes the probabilities that some laws give to the state y into their distances.
func (p *problem) addTerms(distances, row []float64, y int) {
	pi := p.pi.Float(y)
	inverse := 1 / pi
	switch p.distance {
	case Separation:
		for c, f := range row {
			distances[c] = max(distances[c], (pi-f)*inverse)
		}
	case LInfinity:
		for c, f := range row {
			distances[c] = max(distances[c], math.Abs(pi-f)*inverse)
		}
	case L2:
		for c, f := range row {
			distances[c] += (pi - f) * inverse * (pi - f)
		}
	default:
		logPi := math.Log(pi)
		if pi < leastNormal {
			mantissa := new(big.Float).SetRat(p.pi.At(y))
			exponent := mantissa.MantExp(mantissa)
			pi, _ = mantissa.Float64()
			logPi = math.Log(pi) + math.Ln2*float64(exponent)
		}
		for c, f := range row {
			if f >= leastNormal {
				distances[c] += f * (math.Log(f) - logPi)
			}
		}
	}
}
