package mixing

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/internal/kernel"
)

// A propagator takes laws forward in time in one arithmetic: by a series in the sparse
// matrix, or by the dense powers of its table, whichever it expects to cost less.
// The costs are rough, and choose only the method.
type propagator struct {
	*problem
	arithmetic
	powerTable
	values, doubled vector          // P and 2P, by code
	stationary      vector          // π, by code
	threshold       interval        // ε
	workers         []*seriesWorker // by worker

	leastPi     float64 // min π, if the chain is reversible
	chebyshev   bool    // such a series may be used
	balanced    bool    // the powers are, as balance.go explains
	entrywise   bool    // errors are relative to each probability, as laws.go explains
	limitedByPi bool    // the error of π, more than that of a law, has hidden a comparison with ε
	lawsLeft    int     // how many laws are still to be taken as far as these
}

const (
	// maxBytes caps the memory of the powers, and that of the laws.
	maxBytes = 2.5 * (1 << 30)
	// A distance that amplifies errors by more than 2^maxAmplification is measured entrywise from the first.
	maxAmplification = 24
	// fewStates are squared so cheaply that fixed point needs no Chebyshev series.
	fewStates = 64
	// A Chebyshev series errs in proportion to the norm of the law that it starts
	// from. It is content with goodNorm, and refuses more than the other two.
	goodNorm, maxFixedNorm, maxFloatingNorm = 16, 1 << 8, 1 << 20
)

// newPropagator returns a propagator in float64 if that has the precision, in bits.
func (p *problem) newPropagator(precision int) (*propagator, error) {
	prop := &propagator{problem: p, arithmetic: floating, lawsLeft: 1}
	if p.m.Reversible {
		prop.leastPi = slices.Min(p.m.Pi.Floats)
		prop.chebyshev = prop.leastPi > 0x1p-400 // so that underflow is small in its norm too
	}
	if precision > floating.precision() {
		// Chebyshev terms are large, and so need more bits and shorter limbs.
		maxSum := p.n
		prop.chebyshev = prop.chebyshev && p.n > fewStates
		if prop.chebyshev {
			precision -= math.Ilogb(prop.leastPi) / 2
			maxSum = max(maxSum, p.inDegree*maxFixedNorm)
		}
		prop.arithmetic = fixedPoint(precision, 4*maxSum)
		if prop.precision() < precision || prop.lawBytes()*10*kernel.Narrow64 > maxBytes {
			return nil, errMemory
		}
	}
	if prop.arithmetic == floating && p.amplification() > 0 {
		prop.entrywise = p.wantsEntrywise || !prop.chebyshev || p.amplification() > maxAmplification
		prop.chebyshev = prop.chebyshev && !prop.entrywise
	}
	prop.balanced = prop.chebyshev && prop.arithmetic == floating
	prop.values = prop.fromFractions(p.exactValues, p.floatValues)
	if p.pi != nil && p.distance == TotalVariation {
		prop.stationary = prop.fromFractions(p.pi.Dictionary, p.pi.Floats)
	}
	if prop.chebyshev {
		prop.doubled = prop.newVector(len(p.floatValues))
		for i, limb := range prop.values {
			for code, f := range limb {
				prop.doubled[i][code] = 2 * f
			}
		}
		prop.carry(prop.doubled, 0, len(p.floatValues))
	}
	prop.threshold = p.thresholdAt(prop.precision())
	prop.base = prop.firstExponent()
	prop.capacity = int(maxBytes/(prop.lawBytes()*float64(prop.n))) - 2
	return prop, nil
}

// precisionFor returns the bits with which distances at time t err by about 2^-accuracy.
func (p *problem) precisionFor(t *big.Int, accuracy int) int {
	return max(0, t.BitLen()-p.tickBits) + 2*bits.Len(uint(p.n)) + 8 + p.amplification() + accuracy
}

// lawBytes returns the memory of one law.
func (p *propagator) lawBytes() float64 { return 8 * float64(p.n*p.limbs) }

// maxLaws returns the most laws to hold at once.
func (p *propagator) maxLaws() int {
	cols := int(64 << 20 / p.lawBytes())
	if cols < kernel.Wide64 || p.n > manyStates {
		return kernel.Narrow64
	}
	return cols - cols%kernel.Wide64
}

// advance returns the laws in v after the time dt. They may be unusable.
func (p *propagator) advance(ctx context.Context, v *laws, dt *big.Int) (*laws, error) {
	err := p.preparePowers(ctx, dt)
	if err == nil && p.highest != nil && p.highest.unusable() && dt.BitLen() > p.nextExponent() {
		return p.highest, nil
	}
	for rest := new(big.Int).Set(dt); err == nil && rest.Sign() > 0 && !v.unusable(); {
		k := rest.BitLen() - 1
		if !p.prefersPower(v, rest) {
			return p.advanceBySeries(ctx, v, rest)
		}
		v, err = p.multiply(ctx, v, p.powerAt(k))
		rest.SetBit(rest, k, 0)
	}
	return v, err
}

// advanceBySeries is advance by series alone. While a law is so concentrated that a Chebyshev
// series would be inaccurate, it takes plain steps.
func (p *propagator) advanceBySeries(ctx context.Context, v *laws, dt *big.Int) (*laws, error) {
	limit := float64(maxFixedNorm)
	if p.arithmetic == floating {
		limit = maxFloatingNorm
	}
	for steps := 8; ; steps *= 2 {
		s := p.bestSeries(dt)
		if !s.chebyshev {
			return p.sumSeries(ctx, v, dt, s, nil)
		}
		norms := p.norms(v)
		norm := slices.Max(norms)
		if norm <= goodNorm || norm <= limit && float64(16*steps) > s.degree {
			return p.sumSeries(ctx, v, dt, s, norms)
		}
		part := new(big.Int).Lsh(big.NewInt(int64(steps)), uint(p.tickBits))
		if float64(steps) > s.degree || part.Cmp(dt) >= 0 {
			// The law is held in states of tiny weight, and will be again.
			p.chebyshev = false
			return p.advance(ctx, v, dt)
		}
		var err error
		v, err = p.sumSeries(ctx, v, part, p.series(part, false), nil)
		if err != nil || v.unusable() {
			return v, err
		}
		dt = new(big.Int).Sub(dt, part)
	}
}

// series returns one for the time dt, with tails no larger than its rounding.
func (p *propagator) series(dt *big.Int, chebyshev bool) series {
	t, _ := p.floatTime(dt).Float64()
	accuracy := max(20, p.precision()-max(0, dt.BitLen()-p.tickBits))
	if p.entrywise {
		accuracy += p.amplification()
	}
	return newSeries(min(t, 2*maxDegree), p.continuous, chebyshev, accuracy)
}

// bestSeries returns the better series for the time dt.
func (p *propagator) bestSeries(dt *big.Int) series {
	plain := p.series(dt, false)
	if p.chebyshev && plain.t > 16 {
		if s := p.series(dt, true); s.degree < 0.75*plain.degree {
			return s
		}
	}
	return plain
}

// seriesCost returns the cost of summing a series for cols laws.
func (p *propagator) seriesCost(s series, cols int) float64 {
	lanes := p.lanes(cols, kernel.Narrow64, kernel.Wide64)
	step := p.limbProducts() * (20 + float64(len(p.transposed.Links))*linkCost(lanes == kernel.Wide64))
	if p.arithmetic != floating {
		step += (p.limbProducts()/4 + 2*float64(p.limbs)) * float64(p.n*lanes)
	}
	return 2000 + s.degree*step*float64((cols+lanes-1)/lanes)
}

// predictCost returns the cost of taking all the laws that are left on by dt.
func (p *propagator) predictCost(dt *big.Int) float64 {
	return min(p.seriesCost(p.bestSeries(dt), p.lawsLeft), p.costByPowers(dt, p.lawsLeft))
}
