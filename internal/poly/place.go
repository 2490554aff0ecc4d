package poly

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	pointBits = 128 // after the binary point of an argument
	guardBits = 256 // and of a value
	// placedBits is how far [Poly.Place] narrows an interval, as a share of the greatest guess.
	placedBits = 86
)

// Place returns narrow isolating intervals, ascending, for all the roots of p, or nil if it cannot. It can if
// each root is positive and within the radius of one of the ascending guesses, and no run of guesses that
// overlap has two roots. There may be other guesses too. None is trusted: as many disjoint intervals with
// a change of sign as the degree are the proof.
func (p Poly) Place(ctx context.Context, guesses []float64, radius float64) ([]Interval, error) {
	if len(guesses) == 0 {
		return nil, nil
	}
	top := guesses[len(guesses)-1] + radius
	if !(top > 0 && top < 0x1p64) {
		return nil, nil
	}
	_, exponent := math.Frexp(top)
	f := newFixedPoint(p, uint(max(exponent, 0)))
	var brackets [][2]sample
	for i := 0; i < len(guesses); i++ {
		lo := guesses[i] - radius
		for i+1 < len(guesses) && guesses[i+1]-radius <= guesses[i]+radius {
			i++
		}
		brackets = append(brackets, [2]sample{{at: f.point(lo)}, {at: f.point(guesses[i] + radius)}})
	}
	err := work.Each(ctx, len(brackets), func(_, i int) error {
		b := &brackets[i]
		b[0], b[1] = f.sample(b[0].at), f.sample(b[1].at)
		if changesSign(*b) {
			f.narrow(b)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	brackets = slices.DeleteFunc(brackets, func(b [2]sample) bool { return !changesSign(b) })
	if len(brackets) != p.Degree() {
		return nil, nil
	}
	intervals := make([]Interval, len(brackets))
	for i, b := range brackets {
		intervals[i] = Interval{f.fraction(b[0].at), f.fraction(b[1].at)}
	}
	return intervals, nil
}

// A fixedPoint evaluates p(2^exponent·t) for 0 ≤ t ≤ 1 by Horner's rule, rounding down at each step. As t
// magnifies no error, the result is less than one unit too low for each step. An exact value would grow by the
// length of t at each.
type fixedPoint struct {
	coefficients Poly // of the powers of t, times 2^guardBits
	exponent     uint
}

func newFixedPoint(p Poly, exponent uint) fixedPoint {
	f := fixedPoint{make(Poly, len(p)), exponent}
	for i, c := range p {
		f.coefficients[i] = new(big.Int).Lsh(c, guardBits+exponent*uint(i))
	}
	return f
}

// point returns t·2^pointBits for the argument x, or for 0 if x is negative. It keeps the order of arguments,
// and rounds t to one word.
func (f fixedPoint) point(x float64) *big.Int {
	t, _ := big.NewFloat(math.Ldexp(max(x, 0), 64-int(f.exponent))).Int(nil)
	return t.Lsh(t, pointBits-64)
}

// fraction returns the argument that a point stands for.
func (f fixedPoint) fraction(point *big.Int) *big.Rat {
	return new(big.Rat).SetFrac(point, new(big.Int).Lsh(big.NewInt(1), pointBits-f.exponent))
}

// A sample is a point and the value there, which is 0 unless its sign is certain.
type sample struct{ at, value *big.Int }

func changesSign(b [2]sample) bool { return b[0].value.Sign()*b[1].value.Sign() < 0 }

func (f fixedPoint) sample(at *big.Int) sample {
	t, shift := at, uint(pointBits)
	if at.TrailingZeroBits() >= 64 {
		t, shift = new(big.Int).Rsh(at, 64), pointBits-64
	}
	sum, product := new(big.Int), new(big.Int)
	for _, c := range slices.Backward(f.coefficients) {
		sum.Add(product.Rsh(product.Mul(sum, t), shift), c)
	}
	if sum.CmpAbs(big.NewInt(int64(len(f.coefficients)))) <= 0 {
		sum.SetInt64(0)
	}
	return sample{at, sum}
}

// narrow shrinks a bracket by the method of false position. Each point is pushed a little towards the
// further end, so that once the secant is good enough it falls beyond the root and moves that end.
func (f fixedPoint) narrow(b *[2]sample) {
	const maxSteps = 12
	push := new(big.Int).Lsh(big.NewInt(1), pointBits-placedBits-2)
	for range maxSteps {
		width := new(big.Int).Sub(b[1].at, b[0].at)
		if width.BitLen() <= pointBits-placedBits {
			return
		}
		at := new(big.Int).Mul(width, b[0].value)
		at.Quo(at, new(big.Int).Sub(b[0].value, b[1].value)).Add(at, b[0].at)
		if b[0].value.CmpAbs(b[1].value) < 0 {
			at.Add(at, push)
		} else {
			at.Sub(at, push)
		}
		switch next := f.sample(at); next.value.Sign() {
		case b[0].value.Sign():
			b[0] = next
		case b[1].value.Sign():
			b[1] = next
		default:
			return
		}
	}
}
