package symbolic

import (
	"fmt"
	"testing"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/expr"
)

func spectrumOf(t *testing.T, instance string) *SpectrumReport {
	t.Helper()
	family, err := Open(instance)
	if err != nil {
		t.Fatal(err)
	}
	r, err := family.Spectrum(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// Both sides have degree 5 in x, and once cleared at most 5 in λ, so a grid of 6×6 values decides their equality.
func TestPolynomialOfAPath(t *testing.T) {
	r := spectrumOf(t, "insert-delete --graph path:3 --fugacity (0,inf)")
	if len(r.Pieces) != 1 || len(r.Pieces[0].Factors) != 3 {
		t.Fatalf("got %+v", r.Pieces)
	}
	const known = "y*(y-1-fugacity)*(y^3 - 4*(1+fugacity)*y^2 + (3*fugacity^2+10*fugacity+5)*y " +
		"- 2*fugacity^2-6*fugacity-2)/(-3*(1+fugacity))^5"
	equal, err := expr.ParseCondition(r.Pieces[0].Polynomial+" == "+known, "x", "y", "fugacity")
	if err != nil {
		t.Fatal(err)
	}
	for i := range 36 {
		x, fugacity := i/6, 1+i%6
		locals := map[string]quantity.Quantity{
			"x": quantity.Int(x), "fugacity": quantity.Int(fugacity), "y": quantity.Int(3 * (1 + fugacity) * (1 - x)),
		}
		if v, err := equal.Decide(t.Context(), expr.Env{Locals: locals}); err != nil || v.Truth != quantity.True {
			t.Fatalf("at %v: %v and %v, %v", locals, v.Left, v.Right, err)
		}
	}
}

func TestRepeatedFactorsAndClosedEnds(t *testing.T) {
	r := spectrumOf(t, "walk --graph complete:4 --hold [0,1)")
	if got := fmt.Sprint(len(r.Pieces), r.Pieces[0].Range, " ", r.Pieces[0].Polynomial); got !=
		"1 [0, 1) (x - 1)*(3*x - (4*hold - 1))**3/(27)" {
		t.Errorf("got %s", got)
	}
}
