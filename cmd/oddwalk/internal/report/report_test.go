package report

import (
	"bytes"
	"io"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func analyse(t testing.TB, spec string) (*workbench.Analysis, *enumerate.Matrix) {
	in := testkit.Must(catalog.Parse(t.Context(), spec, catalog.Inputs{}))
	a := workbench.For(in, workbench.Options{TimeLimit: workbench.NoLimit})
	return a, testkit.Must(a.Matrix(t.Context()))
}

// On two states with π uniform, both bounds are the distance itself.
func TestBoundsEncloseTheCurve(t *testing.T) {
	for spec, tight := range map[string]bool{
		"matrix --matrix '[1/8 7/8; 7/8 1/8]'":              true,
		"matrix --matrix '[0 1 0; 0 0 1; 1/2 1/2 0]'":       false,
		"jerrum-sinclair --graph path:5 --fugacity 3":       false,
		"jerrum-sinclair --graph cycle:4 --fugacity 1e20":   false,
		"jerrum-sinclair --graph cycle:4 --fugacity 1e-120": false,
	} {
		a, m := analyse(t, spec)
		for _, opts := range []mixing.Options{{}, {Continuous: true}, {From: []int{1}}} {
			opts.Epsilon = big.NewRat(1, 4)
			result := testkit.Must(mixing.Time(t.Context(), m, opts))
			r := &workbench.MixingReport{Options: opts, Until: result.Horizon()}
			r.Mixing = result
			series := testkit.Must(Mixing(t.Context(), a, r)).Series
			if m.Reversible && len(series) != 3-len(opts.From) {
				t.Errorf("%s has %d series", spec, len(series))
			}
			for _, bound := range series[1:] {
				for i, distance := range series[0].Y {
					room := bound.Y[i] - distance
					if bound.Pen == figure.Green {
						room = -room
					}
					if !(room > -1e-6) || tight && room > 1e-6 {
						t.Fatalf("%s, %+v: at %v the %s is %v, and the distance %v",
							spec, opts, bound.X[i], bound.Name, bound.Y[i], distance)
					}
				}
			}
		}
	}
}

func TestTheProfileIsLowestAtTheCut(t *testing.T) {
	for _, spec := range []string{
		"jerrum-sinclair --graph grid:2x3", "jerrum-sinclair --graph cycle:6 --fugacity 1e20", "walk --graph path:250",
	} {
		a, m := analyse(t, spec)
		result := testkit.Must(a.Conductance(t.Context()))
		slowest, _, err := a.Eigenvectors(t.Context())
		_, ratios := nestedCuts(m, m.Pi, throughCut(m, result.Cut, slowest), len(result.Cut.States))
		if least := slices.Min(ratios); err != nil || math.Abs(least/result.Conductance.Float64()-1) > 1e-12 {
			t.Errorf("%s: the least ratio is %v, and Φ is %v: %v", spec, least, result.Conductance, err)
		}
	}
}

func TestTheLazyViewIsThatOfTheLazyChain(t *testing.T) {
	// This one is not reversible, and too large for its eigenvalues to be found exactly.
	const n = 70
	rows := make([]string, n)
	for x := range rows {
		row := slices.Repeat([]string{"0"}, n)
		row[(x+1)%n], row[(x*x+x+3)%n] = "1", "2"
		rows[x] = strings.Join(row, " ")
	}
	shuffle := "matrix --normalize --matrix '[" + strings.Join(rows, "; ") + "]'"
	for _, spec := range []string{
		"jerrum-sinclair --graph cycle:5 --fugacity 2", "walk --graph cycle:6",
		"matrix --matrix '[0 1 0; 0 0 1; 1 0 0]'", shuffle,
	} {
		plain, _ := analyse(t, spec)
		lazy, _ := analyse(t, spec+" --lazy")
		got := testkit.Must(NewPage(t.Context(), plain)).Views[1]
		want := testkit.Must(NewPage(t.Context(), lazy)).Views[0]
		if !slices.Equal(got.Numbers, want.Numbers) || !slices.Equal(got.Bounds, want.Bounds) {
			t.Errorf("%s: the tables are\n%v%v, want\n%v%v", spec, got.Numbers, got.Bounds, want.Numbers, want.Bounds)
		}
		samePoints := func(a, b figure.Trace) bool { return slices.Equal(a.Points, b.Points) }
		if !slices.EqualFunc(got.Spectrum.Traces, want.Spectrum.Traces, samePoints) {
			t.Errorf("%s: the spectra differ", spec)
		}
	}
}

func TestOddChainsGetRepeatablePages(t *testing.T) {
	for _, matrix := range []string{
		"[1]", "[1 0; 1/2 1/2]", "[1 0; 0 1]", "[0 1; 1 0]", "[0 1 0; 0 1/2 1/2; 0 1/2 1/2]", "[1/2 1/2; 1/2 1/2]",
	} {
		var pages [2]bytes.Buffer
		for i := range pages {
			a, _ := analyse(t, "matrix --matrix '"+matrix+"'")
			if err := testkit.Must(NewPage(t.Context(), a)).Write(&pages[i]); err != nil {
				t.Fatal(err)
			}
		}
		// The template turns data that JSON cannot hold into a comment.
		page := pages[0].Bytes()
		if !bytes.Equal(page, pages[1].Bytes()) || !bytes.Contains(page, []byte(`"application/json">{"picture"`)) {
			t.Errorf("the page of %s differs from run to run, or has no data", matrix)
		}
	}
}

func TestEquationsClaimNoMoreThanIsKnown(t *testing.T) {
	for want, q := range map[string]quantity.Quantity{
		"x = −19/77":          quantity.Frac(-19, 77),
		"x ≈ 0.1235":          quantity.Frac(123456789, 1000000007),
		"x = 10⁻²⁰":           quantity.Rat(testkit.Must(quantity.ParseRat("1e-20"))),
		"x ≈ 0.2500":          quantity.Around(quantity.Numerical, 0.25, 0.2499999, 0.2500001),
		"x in [0.25, 0.5]":    quantity.Between(quantity.Certified, big.NewRat(1, 4), big.NewRat(1, 2)),
		"x ≈ 1 − 3.333×10⁻²¹": quantity.Int(1).Sub(quantity.Frac(1, 10).Pow(quantity.Int(20)).Div(quantity.Int(3))),
		"x does not exist":    quantity.Null("none"),
	} {
		if got := equation("x", q); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkPage(b *testing.B) {
	for b.Loop() {
		a, _ := analyse(b, "jerrum-sinclair --graph grid:2x4")
		if err := testkit.Must(NewPage(b.Context(), a)).Write(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
