package quantity

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// The digits are those of Abramowitz and Stegun's tables, and of the OEIS (A000796, A049470, A049469, A073744).
func TestRoundGivesPublishedDigits(t *testing.T) {
	for want, q := range map[string]Quantity{
		"3.14159265358979323846264338328":  Pi(),
		"0.540302305868139717400936607443": Int(1).Cos(),
		"0.841470984807896506652502321630": Int(1).Sin(),
		"0.761594155955764888119458282605": Int(1).Tanh(),
		"0.707106781186547524400844362105": CosPi(big.NewRat(1, 4)),
	} {
		r, _ := ParseRat(want)
		if got, ok := q.Round(); !ok || got.Cmp(r) != 0 {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	for _, q := range []Quantity{Pi().Sin(), Around(Numerical, 1.5, 1.4, 1.6), Null("none")} {
		if r, ok := q.Round(); ok {
			t.Errorf("%v was rounded to %v", q, r)
		}
	}
}

func TestTrigonometryEncloses(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		lo := 100 * rng.NormFloat64()
		hi := lo + 3*math.Pow(rng.Float64(), 4)
		x := lo + (hi-lo)*rng.Float64()
		q := Around(Certified, lo, lo, hi)
		values := map[float64]Quantity{math.Cos(x): q.Cos(), math.Sin(x): q.Sin(), math.Tanh(x): q.Tanh()}
		for want, got := range values {
			if least, most := got.Bounds(); want < least-1e-13 || want > most+1e-13 || !got.Status().Proved() {
				t.Errorf("on [%v, %v], %v does not hold %v", lo, hi, got, want)
			}
		}
	}
}

func TestCosPiIsExact(t *testing.T) {
	for den := int64(1); den <= 12; den++ {
		for num := -2 * den; num <= 3*den; num++ {
			got := CosPi(big.NewRat(num, den))
			if want := math.Cos(math.Pi * float64(num) / float64(den)); got.Status() != Exact ||
				math.Abs(got.Float64()-want) > 1e-14 {
				t.Errorf("cos(%dπ/%d) is %v, want %v", num, den, got, want)
			}
		}
	}
	// cos(π/5) = (1 + √5)/4 is a root of 4x² − 2x − 1.
	golden := Root([]*big.Int{big.NewInt(-1), big.NewInt(-2), big.NewInt(4)}, new(big.Rat), big.NewRat(1, 1))
	if Equal(CosPi(big.NewRat(1, 5)), golden) != True || Equal(CosPi(big.NewRat(3, 5)), golden) != False {
		t.Error("cos(π/5) is not told from its conjugate")
	}
}

func TestFactorialAndBinomial(t *testing.T) {
	for want, q := range map[int]Quantity{
		1: Int(0).Factorial(), 3628800: Int(10).Factorial(), 2598960: Binomial(Int(52), Int(5)),
		52: Binomial(Int(52), Int(51)), 0: Binomial(Int(3), Int(4)),
	} {
		if Equal(q, Int(want)) != True {
			t.Errorf("got %v, want %d", q, want)
		}
	}
	for _, q := range []Quantity{Int(-1).Factorial(), Frac(1, 2).Factorial(), Binomial(Int(4), Pi())} {
		if !q.IsNull() || q.Doubt() != "" {
			t.Errorf("got %v, want no value", q)
		}
	}
	for _, q := range []Quantity{Int(1 << 30).Factorial(), Around(Certified, 3, 2.9, 3.1).Factorial()} {
		if !q.IsNull() || q.Doubt() == "" {
			t.Errorf("got %v, want an unknown value", q)
		}
	}
}
