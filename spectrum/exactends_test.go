package spectrum

import (
	"math"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

func TestExactEndsLieInTheCertifiedOnes(t *testing.T) {
	for _, c := range [][2]string{{"grid:2x3", "1"}, {"path:2", "1"}, {"cycle:7", "1e9"}} {
		m := matchings(c[0], c[1])
		certified := testkit.Must(testkit.Must(Extremes(t.Context(), m)).Certify(t.Context()))
		for _, known := range []*Algebraic{nil, testkit.Must(Exact(t.Context(), m))} {
			exact := testkit.Must(certified.Exact(t.Context(), known))
			for _, get := range []func(*Ends) quantity.Quantity{(*Ends).Gap, (*Ends).Smallest, (*Ends).AbsoluteGap} {
				if got := get(exact); got.Status() != quantity.Exact || quantity.Equal(got, get(certified)) == quantity.False {
					t.Errorf("%v: %v (%v) is not an exact number in %v", c, got, got.Status(), get(certified))
				}
			}
		}
	}
}

func TestExactSpectraOfChainsThatAreNotReversible(t *testing.T) {
	const n = 12
	one, streak := number("1"), newNetwork(n)
	for x := range n {
		streak.arc(x, 0, one).arc(x, min(x+1, n-1), one)
	}
	gap := testkit.Must(testkit.Must(Extremes(t.Context(), matrixOf(streak))).Exact(t.Context(), nil)).AbsoluteGap()
	if quantity.Equal(gap, quantity.Int(1)) != quantity.True {
		t.Errorf("the absolute gap of a winning streak is %v, want exactly 1", gap)
	}

	square := newNetwork(4)
	for x := range 4 {
		square.arc(x, x, one).arc(x, (x+1)%4, one)
	}
	m := matrixOf(square)
	list := testkit.Must(testkit.Must(Exact(t.Context(), m)).Eigenvalues(t.Context(), m))
	wantList(t, list, []float64{1, 0.5, 0.5, 0}, 1, 1, 1, 1)
	if list[3].Real.Status() != quantity.Exact || list[1].Imag.Float64() < 0.49 || list[2].Imag.Float64() > -0.49 {
		t.Errorf("got %v, want 1, (1 ± i)/2 and exactly 0", list)
	}
	gap = testkit.Must(testkit.Must(Extremes(t.Context(), m)).Exact(t.Context(), nil)).AbsoluteGap()
	wantNear(t, "the absolute gap", gap, 1-math.Sqrt(0.5), 1e-11)
	if gap.Status() != quantity.Numerical {
		t.Errorf("a gap set by a complex eigenvalue is called %v", gap.Status())
	}
}
