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
func (e *propagator) errorParts(err *big.Float) (relative, absolute *big.Float) {
	if e.entrywise {
		return err, mulUp(err, ldexp(1, -e.amplification()))
	}
	return new(big.Float), err
}

// amplified returns roughly what the error of a law does to a distance of size 1.
func (e *propagator) amplified(err *big.Float) *big.Float {
	_, absolute := e.errorParts(err)
	if e.distance == Entropy {
		return mulUp(err, big.NewFloat(float64(e.piBits+64)))
	}
	return mulUp(absolute, ldexp(1, e.amplification()))
}

// distances encloses the distance of each law from the stationary law, where that is finite. The
// laws must be usable. Sums are taken in float64 first, and again in the propagator's own
// precision if that is higher and the enclosure does not suffice.
func (e *propagator) distances(ctx context.Context, v *laws, suffices func(interval) bool) ([]interval, error) {
	if e.distance == TotalVariation {
		return e.totalVariations(v), nil
	}
	if err := e.charge(float64(e.n*v.cols) * e.floatEntryCost()); err != nil {
		return nil, err
	}
	spans := e.floatDistances(v)
	for c := range spans {
		if e.arithmetic == floating || suffices(spans[c]) {
			continue
		}
		if err := e.charge(float64(e.n) * e.longEntryCost()); err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		law := func(y int) *big.Float { return e.get(v.p, y*v.cols+c) }
		spans[c] = e.longDistance(law, v.errs[c], e.precision())
	}
	return spans, nil
}

func (e *propagator) floatEntryCost() float64 {
	if e.distance == Entropy {
		return 8 + float64(e.limbs)
	}
	return float64(e.limbs)
}

func (e *propagator) longEntryCost() float64 {
	words := float64(e.precision()+guardBits) / 64
	cost := 500 + 100*float64(e.limbs) + 5*words*words
	if e.distance == Entropy {
		cost += 13 * words * (60 + words*words)
	}
	return cost
}

// totalVariations is distances for total variation, which fixed point sums exactly.
func (e *propagator) totalVariations(v *laws) []interval {
	sums := e.newVector(v.cols)
	gap := e.newVector(v.cols)
	for y := range e.n {
		code := e.pi.Code(y)
		if e.arithmetic == floating {
			sum := sums[0]
			pi := e.stationary[0][code]
			for c, f := range v.p[0][y*v.cols:][:len(sum)] {
				sum[c] += math.Abs(f - pi)
			}
			continue
		}
		for i, limb := range gap {
			for c := range limb {
				limb[c] = v.p[i][y*v.cols+c] - e.stationary[i][code]
			}
		}
		e.carry(gap, 0, v.cols)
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
	spans := make([]interval, v.cols)
	piError := big.NewFloat(1.1 * e.pi.Error)
	for c := range spans {
		// Fixed point rounds only π. Floating point rounds the sum too.
		rounding := ldexp(2*float64(e.n), -e.precision())
		if e.arithmetic == floating {
			rounding = ldexp(1+float64(e.n+1)*sums[0][c], -52)
		}
		sum := e.get(sums, c)
		radius := addUp(v.errs[c], rounding, piError)
		spans[c] = TotalVariation.around(sum.SetMantExp(sum, -1), radius.SetMantExp(radius, -1))
	}
	return spans
}

// floatDistances encloses any distance but total variation, to an absolute 10⁻¹⁴ or so at best.
//
// The rounding of each term is that of a relative error of some units in v̂(y), and 32 cover it. A
// sum is taken by chunks, so it has few roundings, and its terms have sizes that sum to less than
// 1 + D̂ (for ℓ², to D̂²). Underflow costs far less than either.
func (e *propagator) floatDistances(v *laws) []interval {
	spans := make([]interval, v.cols)
	if e.distance != Entropy && e.piBits > maxFloatPiBits {
		for c := range spans {
			spans[c] = e.distance.anyValue()
		}
		return spans
	}
	totals := make([]float64, v.cols)
	partial := make([]float64, v.cols)
	row := make([]float64, v.cols)
	sums := e.distance == L2 || e.distance == Entropy
	for y := range e.n {
		if e.recurrent(y) {
			e.addTerms(partial, e.floatRow(v, y, row), y)
		}
		if y == e.n-1 || sums && y%chunkStates == chunkStates-1 {
			for c := range totals {
				totals[c] += partial[c]
			}
			clear(partial)
		}
	}
	summing := 0.0
	if sums {
		summing = 1.1 * roundoff * float64(min(e.n, chunkStates)+e.chunks()+2)
	}
	for c, total := range totals {
		if e.distance == L2 {
			total = math.Sqrt(total)
		}
		computed := big.NewFloat(max(0, total))
		relative, absolute := e.errorParts(v.errs[c])
		radius := e.distanceError(computed, addUp(relative, big.NewFloat(32*roundoff)), absolute)
		spans[c] = e.distance.around(computed, addUp(radius, big.NewFloat(summing*(1+math.Abs(total)))))
	}
	return spans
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
			fraction := new(big.Float).SetRat(p.pi.At(y))
			exponent := fraction.MantExp(fraction)
			pi, _ = fraction.Float64()
			logPi = math.Log(pi) + math.Ln2*float64(exponent)
		}
		for c, f := range row {
			if f >= leastNormal {
				distances[c] += f * (math.Log(f) - logPi)
			}
		}
	}
}
