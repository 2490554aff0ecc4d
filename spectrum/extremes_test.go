package spectrum

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

func matchings(spec, fugacity string) *enumerate.Matrix {
	return matrixOf(testkit.Must(hardcore.JerrumSinclair(testkit.Must(fixtures.Graph(spec)), number(fugacity))))
}

func TestIntervalsHoldTheExactValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for spread, trials := range []int{200, 60, 60, 12} {
		for range trials {
			m := matrixOf(randomNetwork(r, 2+r.IntN(8-spread), []string{"1", "1e3", "1e20", "1e400"}[spread]))
			numerical := testkit.Must(Extremes(t.Context(), m))
			certified := testkit.Must(numerical.Certify(t.Context()))
			for _, e := range []*Ends{numerical, certified} {
				if !holdsEigenvalue(m, e.SecondLargest(), 2) || !holdsEigenvalue(m, e.Smallest(), m.Len()) {
					t.Fatalf("%v and %v (%v) miss the ends of %v", e.SecondLargest(), e.Smallest(), e.Gap().Status(), m.Chain)
				}
				wantDigits(t, "the gap", e.Gap(), "5e-9")
				wantDigits(t, "the smallest gap", e.SmallestGap(), "5e-9")
			}
			if !certified.Gap().Status().Proved() || !certified.SmallestGap().Status().Proved() {
				t.Fatal("certified ends are not proved")
			}
			wantEigenvectors(t, numerical)
		}
	}
}

func wantEigenvectors(t *testing.T, e *Ends) {
	t.Helper()
	second, smallest, err := e.Vectors(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for s, f := range [][]float64{second, smallest} {
		lambda, mean, peak := []quantity.Quantity{e.SecondLargest(), e.Smallest()}[s].Float64(), 0.0, 0.0
		for x := range f {
			residual := (e.m.Holds.Float(x) - lambda) * f[x]
			first, targets := e.m.Row(x)
			for i, y := range targets {
				residual += e.m.Moves.Float(first+i) * f[y]
			}
			if math.Abs(residual) > 1e-7 {
				t.Fatalf("vector %d has a residual of %v at state %d of %d", s, residual, x, len(f))
			}
			if !math.IsNaN(f[x]) {
				mean, peak = mean+e.m.Pi.Float(x)*f[x], max(peak, f[x])
			}
		}
		if lambda < 1 && math.Abs(mean) > 1e-7 || math.Abs(peak-1) > 1e-8 {
			t.Fatalf("vector %d has mean %v and greatest entry %v", s, mean, peak)
		}
	}
}

func TestEndsMatchTheDenseMethod(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	ms := []*enumerate.Matrix{matchings("grid:3x4", "1"), matchings("petersen", "1/1000"), matchings("complete:6", "7/2")}
	for range 20 {
		ms = append(ms, matrixOf(randomNetwork(r, 20+r.IntN(200), "3")))
	}
	for _, m := range ms {
		values, e := referenceValues(m), testkit.Must(Extremes(t.Context(), m))
		for i, e := range []*Ends{e, testkit.Must(e.Certify(t.Context()))} {
			most := []float64{2e-13, 1e-11}[i]
			blur := quantity.Around(quantity.Numerical, 0, -1e-14, 1e-14) // the reference's own error
			wantNear(t, "λ₂", e.SecondLargest().Add(blur), values[1], most)
			wantNear(t, "λ_min", e.Smallest().Add(blur), values[m.Len()-1], most)
		}
		wantEigenvectors(t, e)
	}
}

func TestLightStatesGetTheirEigenvectorEntries(t *testing.T) {
	e := testkit.Must(Extremes(t.Context(), matchings("path:9", "1e-12")))
	wantEigenvectors(t, e)
	second, _, _ := e.Vectors(t.Context())
	if i := len(second) - 1; math.IsNaN(second[i]) {
		t.Errorf("the entry of %s is unknown", e.m.Spell(i))
	}
}

func TestStructureIsExact(t *testing.T) {
	one := number("1")
	for name, c := range map[string]struct {
		chain chain.Chain
		want  [4]string // λ₂, λ_min, the absolute gap and the relaxation time, if exact or null
	}{
		"one state": {newNetwork(1).arc(0, 0, one), [4]string{"none", "none", "none", "none"}},
		"identity":  {newNetwork(2).arc(0, 0, one).arc(1, 1, one), [4]string{"1", "1", "0", "none"}},
		"periodic":  {ring(6), [4]string{"", "-1", "0", "none"}},
		"reducible": {newNetwork(3).arc(0, 0, one).edge(1, 2, one).arc(1, 1, one), [4]string{"1", "", "0", "none"}},
		"lazy":      {lazyCube(3), [4]string{"", "0", "", ""}},
		"rotation":  {newNetwork(3).arc(0, 1, one).arc(1, 2, one).arc(2, 0, one), [4]string{"none", "none", "0", "none"}},
	} {
		e := testkit.Must(Extremes(t.Context(), matrixOf(c.chain)))
		for i, q := range []quantity.Quantity{e.SecondLargest(), e.Smallest(), e.AbsoluteGap(), e.RelaxationTime()} {
			got := ""
			if q.Status() <= quantity.Exact {
				got = q.String()
			}
			if got != c.want[i] || q.IsNull() && q.Why() == "" {
				t.Errorf("%s: quantity %d is %v (%v), want %q", name, i, q, q.Status(), c.want[i])
			}
		}
		if !e.Gap().IsNull() {
			wantEigenvectors(t, e)
		}
	}
}

func TestTinyGaps(t *testing.T) {
	for spec, c := range map[string]struct {
		fugacity string
		gap      float64
	}{"bipartite:3x3": {"1e6", 4.99997750005625e-19}, "bipartite:4x4": {"1e7", 4.9999973333341555e-29}} {
		m := matrixOf(testkit.Must(hardcore.InsertDelete(testkit.Must(fixtures.Graph(spec)), number(c.fugacity))))
		wantNear(t, spec, testkit.Must(Extremes(t.Context(), m)).AbsoluteGap(), c.gap, 1e-11*c.gap)
	}
	// On K(n,n) the gap tends to 1/(2λⁿ). Here the weights span 900 decades.
	m := matrixOf(testkit.Must(hardcore.InsertDelete(testkit.Must(fixtures.Graph("bipartite:8x8")), number("1e112"))))
	e := testkit.Must(Extremes(t.Context(), m))
	wantDigits(t, "the gap", e.Gap(), "1e-10")
	if ratio := new(big.Rat).Quo(e.Gap().Value(), number("5e-897")); ratio.FloatString(9) != "1.000000000" {
		t.Errorf("the gap is %v, want 5e-897", e.Gap())
	}
}

func TestSlowChainsConverge(t *testing.T) {
	const n = 20001
	e := testkit.Must(Extremes(t.Context(), matrixOf(ring(n))))
	square := func(x float64) float64 { return 2 * math.Sin(x) * math.Sin(x) }
	wantNear(t, "the gap", e.Gap(), square(math.Pi/n), 1e-9*square(math.Pi/n))
	wantNear(t, "the smallest gap", e.SmallestGap(), square(math.Pi/n/2), 1e-9*square(math.Pi/n/2))
	if e.Ended != nil {
		t.Errorf("ended early: %s", e.Ended)
	}
}

func TestAGapBelowTheResolutionIsAPositiveInterval(t *testing.T) {
	m := matrixOf(testkit.Must(chain.Hold(lazyCube(13), new(big.Rat).Sub(number("1"), number("13e-30")))))
	gap := testkit.Must(Extremes(t.Context(), m)).Gap()
	wantNear(t, "the gap", gap, 1e-30, 1e-13)
	if gap.Lower().Sign() <= 0 {
		t.Errorf("the gap %v may be 0", gap)
	}
}

func TestThreadsAndStops(t *testing.T) {
	m := matchings("grid:4x4", "2")
	want := testkit.Must(Extremes(work.WithThreads(t.Context(), 1), m))
	if got := testkit.Must(Extremes(work.WithThreads(t.Context(), 3), m)); got.Gap().Value().Cmp(want.Gap().Value()) != 0 {
		t.Error("the gap depends on threads")
	}
	for _, steps := range []int{1, 10, 40} {
		ctx, stop := context.WithCancel(t.Context())
		got := testkit.Must(Extremes(work.WithProgress(ctx, func(_ string, done, _ int) {
			if done >= steps {
				stop()
			}
		}), m))
		stop()
		wantNear(t, "λ₂", got.SecondLargest(), want.SecondLargest().Float64(), 2)
		wantNear(t, "λ_min", got.Smallest(), want.Smallest().Float64(), 2)
		if got.Ended == nil {
			t.Errorf("a run stopped after %d steps does not say so", steps)
		}
	}
}

func TestAMissedEigenvalueIsNotCertified(t *testing.T) {
	for guess, want := range map[float64]error{0.5: errUnproved, 0.75 - 1e-12: errUnproved, 0.75: nil} {
		b := kernel.NewDense(2, 2, []float64{0.625, 0.125, 0, 0.625})
		if _, _, err := encloseLargest(t.Context(), b, []float64{1, -1}, guess); !errors.Is(err, want) {
			t.Errorf("a bound of %v on 0.75 gave the error %v", guess, err)
		}
	}
}
