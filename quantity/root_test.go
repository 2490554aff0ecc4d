package quantity

import (
	"math/big"
	"testing"

	"github.com/oddwalk/oddwalk/internal/poly"
)

func TestRootsStayExact(t *testing.T) {
	sqrt2 := Root(poly.New(-2, 0, 1), rat("0"), rat("5"))
	for want, q := range map[string]Quantity{
		"1.41421356237 x^2 - 2":             sqrt2.Neg().Abs(),
		"-1.41421356237 x^2 - 2":            Root(poly.New(-2, 0, 1), rat("-2"), rat("0")),
		"0.707106781187 2*x^2 - 1":          sqrt2.Inv(),
		"-0.414213562373 x^2 - 2*x - 1":     Int(1).Sub(sqrt2),
		"-0.138071187458 9*x^2 - 6*x - 1":   sqrt2.Sub(Int(1)).Div(Int(-3)),
		"1.91421356237 4*x^2 - 4*x - 7":     Max(Frac(1, 2).Add(sqrt2), sqrt2),
		"0 ":                                sqrt2.Mul(Int(0)),
		"14142135623730950488016887242097 ": sqrt2.Mul(exact("1e31")).Ceil(),
		"-2 ":                               sqrt2.Neg().Floor(),
	} {
		if got := q.String() + " " + q.PolynomialString(); got != want || q.Status() != Exact {
			t.Errorf("got %s (%v), want %s", got, q.Status(), want)
		}
	}
	if q := sqrt2.Mul(sqrt2); q.Status() != Certified || !holds(q, rat("2")) {
		t.Errorf("√2·√2 = %v", q)
	}
	if got := sqrt2.Decimal(50); got != "1.4142135623730950488016887242096980785696718753769" {
		t.Error(got)
	}
	if got := sqrt2.Mul(exact("1e-400")).Sub(Int(1)).String(); got != "-1 + 1.41421356237e-400" {
		t.Error(got)
	}
}

// The map x ↦ 3(x − 1) takes ±√2 to the roots of x² + 6x − 9, and √3 to one of x² + 6x − 18.
func TestAListIsMovedAndSpeltRootByRoot(t *testing.T) {
	pair := Roots(poly.New(-2, 0, 1), [][2]*big.Rat{{rat("1"), rat("2")}, {rat("-2"), rat("-1")}})
	list := []Quantity{pair[0], Root(poly.New(-3, 0, 1), rat("1"), rat("2")), Frac(1, 2), pair[1]}
	moved := Affine(list, rat("-1"), rat("3"))
	records := Records(moved)
	for i, want := range []string{
		"1.24264068712 x^2 + 6*x - 9", "2.19615242271 x^2 + 6*x - 18", "-3/2 ", "-7.24264068712 x^2 + 6*x - 9",
	} {
		if got := moved[i].String() + " " + records[i].Polynomial; got != want || moved[i].Status() != Exact {
			t.Errorf("got %s (%v), want %s", got, moved[i].Status(), want)
		}
	}
}

func TestRootsCompareExactly(t *testing.T) {
	square := poly.New(-2, 0, 1)
	sqrt2 := Root(square, rat("1"), rat("2"))
	again := Root(square.Mul(poly.New(-7, 0, 0, 1)), rat("1"), rat("3/2"))
	hidden := Root(square.Mul(poly.New(-1, 3)), rat("0"), rat("1"))
	// This shares a factor with again, but not the root.
	near := Root(square.Shift(rat("1e-300")).Mul(poly.New(-7, 0, 0, 1)), rat("1"), rat("3/2"))
	below := rat("1.41421356237309504880168872420969807856967187537694")
	for i, truth := range []Truth{
		Equal(sqrt2, again), Equal(sqrt2.Inv(), again.Div(Int(2))), Less(sqrt2, again).Not(),
		Equal(hidden, Frac(1, 3)), Equal(hidden.Mul(Int(6)).Ceil(), Int(2)), Equal(hidden.Mul(Int(6)).Floor(), Int(2)),
		Less(again, near), Equal(near, again).Not(), Less(Rat(below), sqrt2),
		Less(Between(Certified, nil, below), sqrt2),
		Less(sqrt2, Rat(below).Add(exact("1e-50"))),
	} {
		if truth != True {
			t.Errorf("case %d is %v", i, truth)
		}
	}
}

func TestRootChecksItsArguments(t *testing.T) {
	for i, q := range []Quantity{
		Root(poly.New(-2, 0, 1), rat("2"), rat("3")), Root(poly.New(5), rat("0"), rat("1")),
		Root([]*big.Int{}, rat("0"), rat("1")), Root(poly.New(-2, 0, 1), nil, rat("3")), Root(nil, rat("0"), rat("2")),
	} {
		if !q.IsNull() {
			t.Errorf("case %d: %v", i, q)
		}
	}
	if q := Root(poly.New(-4, 0, 1), rat("2"), rat("3")); q.String() != "2" {
		t.Errorf("a root at an end: %v", q)
	}
}
