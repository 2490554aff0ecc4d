package mixing

import (
	"math"
	"math/big"
	"math/bits"
)

// An arithmetic is either plain float64, which has one limb, or fixed point.
//
// A fixed-point number is Σ f[i]·2^(-width·i), where each limb f[i] is a float64
// that is a multiple of 2^-width, and |f[i]| ≤ 1/2 for i > 0. The limbs are so
// short that long sums of their products are exact in float64, in any order. So
// the vector kernels multiply numbers of any length, one pair of limbs at a time.
// Products that fall below the last limb are left out, which costs less than
// limbs·unit for each pair of numbers; [arithmetic.carry] costs one unit more.
type arithmetic struct {
	limbs int
	width int
}

// floating is plain float64.
var floating = arithmetic{limbs: 1, width: 53}

// fixedPoint returns an arithmetic of at least the given precision, in which a
// sum of products is exact if their number times their size is at most maxSum.
func fixedPoint(precision, maxSum int) arithmetic {
	for limbs := 2; ; limbs++ {
		width := (52 - bits.Len(uint(maxSum*limbs))) / 2
		if limbs*width >= precision || width <= 4 {
			return arithmetic{limbs, width}
		}
	}
}

// precision returns the number of bits kept: the unit of error is 2^-precision.
func (a arithmetic) precision() int { return a.limbs * a.width }

// limbProducts returns the number of products of limbs in a product of numbers.
func (a arithmetic) limbProducts() float64 { return float64(a.limbs * (a.limbs + 1) / 2) }

// A vector holds numbers limb by limb: v[i][j] is limb i of number j.
// The limbs follow each other in memory.
type vector [][]float64

func (a arithmetic) newVector(n int) vector {
	v := make(vector, a.limbs)
	all := make([]float64, a.limbs*n)
	for i := range v {
		v[i] = all[i*n : (i+1)*n]
	}
	return v
}

// set stores x as number j, with an error of at most one unit.
func (a arithmetic) set(v vector, j int, x *big.Float) {
	if a == floating {
		v[0][j], _ = x.Float64()
		return
	}
	rest, _ := new(big.Float).SetMantExp(x, a.precision()).Int(nil)
	mask := big.NewInt(1<<a.width - 1)
	low := new(big.Int)
	for i := a.limbs - 1; i > 0; i-- {
		v[i][j] = math.Ldexp(float64(low.And(rest, mask).Int64()), -a.width)
		rest.Rsh(rest, uint(a.width))
	}
	v[0][j] = math.Ldexp(float64(rest.Int64()), -a.width)
	a.carry(v, j, j+1)
}

// fromFractions returns the given numbers, each to within two units.
func (a arithmetic) fromFractions(exact func() []*big.Rat, nearest []float64) vector {
	if a == floating {
		return vector{nearest}
	}
	v := a.newVector(len(nearest))
	x := new(big.Float).SetPrec(uint(a.precision() + 8))
	for j, r := range exact() {
		a.set(v, j, x.SetRat(r))
	}
	return v
}

// get returns number j, exactly.
func (a arithmetic) get(v vector, j int) *big.Float {
	x := new(big.Float).SetPrec(uint(a.precision() + 64))
	limb := new(big.Float)
	for i := range v {
		x.Add(x, limb.SetMantExp(limb.SetFloat64(v[i][j]), -a.width*i))
	}
	return x
}

// carry puts the numbers from..to-1, whose limbs are sums of products of limbs,
// back in form. Adding and subtracting a large constant rounds to its last place.
func (a arithmetic) carry(v vector, from, to int) {
	if a == floating {
		return
	}
	const toWhole = 0x1.8p52
	radix := math.Ldexp(1, a.width)
	toLimb := toWhole / radix
	down := 1 / radix
	for i := a.limbs - 1; i >= 0; i-- {
		limb := v[i][from:to]
		if i == a.limbs-1 {
			for j, f := range limb {
				limb[j] = (f + toLimb) - toLimb
			}
			continue
		}
		below := v[i+1][from:to]
		for j, f := range limb {
			short := (f + toLimb) - toLimb
			low := below[j] + (f-short)*radix
			whole := (low + toWhole) - toWhole
			limb[j] = short + whole*down
			below[j] = low - whole
		}
	}
}

// Bounds on errors are big.Floats, since they may lie far below float64's range.

// ldexp returns f·2^exp.
func ldexp(f float64, exp int) *big.Float {
	x := big.NewFloat(f)
	return x.SetMantExp(x, exp)
}

// addUp returns an upper bound on a sum of bounds.
func addUp(terms ...*big.Float) *big.Float {
	sum := new(big.Float).SetPrec(53).SetMode(big.ToPositiveInf)
	for _, term := range terms {
		sum.Add(sum, term)
	}
	return sum
}

// mulUp returns an upper bound on a product of bounds.
func mulUp(a, b *big.Float) *big.Float {
	return new(big.Float).SetPrec(53).SetMode(big.ToPositiveInf).Mul(a, b)
}
