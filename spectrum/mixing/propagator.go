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
// The costs are rough nanoseconds, and choose only the method.
type propagator struct {
	*problem
	arithmetic
	powerTable
	values, doubled vector          // P and 2P, by code
	stationary      vector          // π, by code
	threshold       interval        // ε
	workers         []*seriesWorker // by worker

	leastPi     float64
	chebyshev   bool // such a series may be used
	balanced    bool // the powers are, as balance.go explains
	entrywise   bool // errors are relative to each probability, as laws.go explains
	limitedByPi bool // the error of π, more than that of a law, has hidden a comparison with ε
	lawsLeft    int  // how many laws are still to be taken as far as these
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
	e := &propagator{problem: p, arithmetic: floating, lawsLeft: 1}
	if p.m.Reversible {
		e.leastPi = slices.Min(p.m.Pi.Floats)
		e.chebyshev = e.leastPi > 0x1p-400 // so that underflow is small in its norm too
	}
	if precision > floating.precision() {
		// Chebyshev terms are large, and so need more bits and shorter limbs.
		load := p.n
		e.chebyshev = e.chebyshev && p.n > fewStates
		if e.chebyshev {
			precision -= math.Ilogb(e.leastPi) / 2
			load = max(load, p.inDegree*maxFixedNorm)
		}
		e.arithmetic = fixedPoint(precision, 4*load)
		if e.precision() < precision || e.lawBytes()*10*kernel.Narrow64 > maxBytes {
			return nil, errMemory
		}
	}
	if e.arithmetic == floating && p.amplification() > 0 {
		e.entrywise = p.wantsEntrywise || !e.chebyshev || p.amplification() > maxAmplification
		e.chebyshev = e.chebyshev && !e.entrywise
	}
	e.balanced = e.chebyshev && e.arithmetic == floating
	e.values = e.fromFractions(p.exactValues, p.floatValues)
	if p.pi != nil && p.distance == TotalVariation {
		e.stationary = e.fromFractions(p.pi.Dictionary, p.pi.Floats)
	}
	if e.chebyshev {
		e.doubled = e.newVector(len(p.floatValues))
		for i, limb := range e.values {
			for code, f := range limb {
				e.doubled[i][code] = 2 * f
			}
		}
		e.carry(e.doubled, 0, len(p.floatValues))
	}
	e.threshold = p.thresholdAt(e.precision())
	e.base = e.firstExponent()
	e.capacity = int(maxBytes/(e.lawBytes()*float64(e.n))) - 2
	return e, nil
}

// precisionFor returns the bits with which distances at time t err by about 2^-accuracy.
func (p *problem) precisionFor(t *big.Int, accuracy int) int {
	return max(0, t.BitLen()-p.shift) + 2*bits.Len(uint(p.n)) + 8 + p.amplification() + accuracy
}

func (e *propagator) lawBytes() float64 { return 8 * float64(e.n*e.limbs) }

// maxLaws returns the most laws to hold at once.
func (e *propagator) maxLaws() int {
	cols := int(64 << 20 / e.lawBytes())
	if cols < kernel.Wide64 || e.n > manyStates {
		return kernel.Narrow64
	}
	return cols - cols%kernel.Wide64
}

// advance returns the laws in v after the time dt. They may be unusable.
func (e *propagator) advance(ctx context.Context, v *laws, dt *big.Int) (*laws, error) {
	err := e.preparePowers(ctx, dt)
	if err == nil && e.highest != nil && e.highest.unusable() && dt.BitLen() > e.nextExponent() {
		return e.highest, nil
	}
	for rest := new(big.Int).Set(dt); err == nil && rest.Sign() > 0 && !v.unusable(); {
		k := rest.BitLen() - 1
		if !e.prefersPower(v, rest) {
			return e.advanceBySeries(ctx, v, rest)
		}
		v, err = e.multiply(ctx, v, e.powerAt(k))
		rest.SetBit(rest, k, 0)
	}
	return v, err
}

// advanceBySeries is advance by series alone. While a law is so concentrated that a Chebyshev
// series would be inaccurate, it takes plain steps.
func (e *propagator) advanceBySeries(ctx context.Context, v *laws, dt *big.Int) (*laws, error) {
	limit := float64(maxFixedNorm)
	if e.arithmetic == floating {
		limit = maxFloatingNorm
	}
	for steps := 8; ; steps *= 2 {
		s := e.bestSeries(dt)
		if !s.chebyshev {
			return e.sumSeries(ctx, v, dt, s, nil)
		}
		norms := e.norms(v)
		norm := slices.Max(norms)
		if norm <= goodNorm || norm <= limit && float64(16*steps) > s.degree {
			return e.sumSeries(ctx, v, dt, s, norms)
		}
		part := new(big.Int).Lsh(big.NewInt(int64(steps)), uint(e.shift))
		if float64(steps) > s.degree || part.Cmp(dt) >= 0 {
			// The law is held in states of tiny weight, and will be again.
			e.chebyshev = false
			return e.advance(ctx, v, dt)
		}
		var err error
		v, err = e.sumSeries(ctx, v, part, e.series(part, false), nil)
		if err != nil || v.unusable() {
			return v, err
		}
		dt = new(big.Int).Sub(dt, part)
	}
}

// series returns one for the time dt, with tails no larger than its rounding.
func (e *propagator) series(dt *big.Int, chebyshev bool) series {
	t, _ := e.float(dt).Float64()
	accuracy := max(20, e.precision()-max(0, dt.BitLen()-e.shift))
	if e.entrywise {
		accuracy += e.amplification()
	}
	return newSeries(min(t, 2*maxDegree), e.continuous, chebyshev, accuracy)
}

// bestSeries returns the better series for the time dt.
func (e *propagator) bestSeries(dt *big.Int) series {
	plain := e.series(dt, false)
	if e.chebyshev && plain.t > 16 {
		if s := e.series(dt, true); s.degree < 0.75*plain.degree {
			return s
		}
	}
	return plain
}

func (e *propagator) seriesCost(s series, cols int) float64 {
	lanes := e.lanes(cols, kernel.Narrow64, kernel.Wide64)
	step := e.pairs() * (20 + float64(len(e.transposed.Links))*linkCost(lanes == kernel.Wide64))
	if e.arithmetic != floating {
		step += (e.pairs()/4 + 2*float64(e.limbs)) * float64(e.n*lanes)
	}
	return 2000 + s.degree*step*float64((cols+lanes-1)/lanes)
}

// predictCost returns the cost of taking all the laws in demand on by dt.
func (e *propagator) predictCost(dt *big.Int) float64 {
	return min(e.seriesCost(e.bestSeries(dt), e.lawsLeft), e.costByPowers(dt, e.lawsLeft))
}
