package mmatrix

import (
	"math"

	"github.com/oddwalk/oddwalk/internal/extended"
)

// A doubleDouble is a compensated sum (Ogita, Rump and Oishi, 2005). After k terms, hi + lo is wrong
// by at most about k²·2⁻¹⁰⁶ times the sum of their moduli.
type doubleDouble struct{ hi, lo float64 }

func (s *doubleDouble) add(x float64) {
	sum := s.hi + x
	part := sum - s.hi
	s.lo += (s.hi - (sum - part)) + (x - part)
	s.hi = sum
}

// addProduct adds a·(hi + lo), where lo is below the last place of hi.
func (s *doubleDouble) addProduct(a, hi, lo float64) {
	product := float64(a * hi) // the conversion forbids fusing it with an addition
	s.add(product)
	s.lo += math.FMA(a, hi, -product) + a*lo
}

func (s *doubleDouble) float() float64 { return s.hi + s.lo }

// Sum adds up n terms that are not negative. Its error is that of one rounding, but for a part
// that is negligible below 10⁶ terms, and at most that of one more below 10⁸.
func Sum(n int, term func(i int) extended.Float) extended.Float {
	top := math.MinInt
	for i := range n {
		if t := term(i); t.Mant != 0 {
			top = max(top, t.Exp)
		}
	}
	var sum doubleDouble
	for i := range n {
		if t := term(i); t.Mant != 0 {
			sum.add(extended.Float{Mant: t.Mant, Exp: t.Exp - top}.Float64())
		}
	}
	return extended.Float{Mant: sum.float(), Exp: top}.Normalised()
}
