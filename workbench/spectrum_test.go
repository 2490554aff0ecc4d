package workbench

import (
	"math/big"
	"slices"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// cubeAnalysis is of the lazy walk on a cube, whose eigenvalues are the multiples of 1/d.
func cubeAnalysis(t *testing.T, d string, opts Options) *Analysis {
	t.Helper()
	spec := catalog.Spec{Chain: "insert-delete", Flags: map[string]string{"graph": "empty:" + d}}
	in, err := catalog.Build(t.Context(), spec, catalog.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	return For(in, opts)
}

func TestEffortsOfTheGap(t *testing.T) {
	for _, c := range []struct {
		d      string
		opts   Options
		effort Effort
		want   quantity.Status
	}{
		{"3", Options{}, Quick, quantity.Exact},
		{"3", Options{Lean: true}, Quick, quantity.Numerical},
		{"3", Options{Lean: true}, Certified, quantity.Certified},
		{"3", Options{Lean: true}, Exact, quantity.Exact},
		{"8", Options{}, Quick, quantity.Numerical},
		{"8", Options{Budget: time.Millisecond}, Exact, quantity.Certified},
		{"15", Options{}, Certified, quantity.Exact}, // by symmetry
	} {
		gap, err := cubeAnalysis(t, c.d, c.opts).Compute(t.Context(), "gap", "", c.effort)
		want, _ := new(big.Rat).SetString("1/" + c.d)
		if err != nil || gap.Status() != c.want || gap.Lower().Cmp(want) > 0 || gap.Upper().Cmp(want) < 0 {
			t.Errorf("%+v: got %v (%v), error %v", c, gap, gap.Status(), err)
		}
	}
}

func TestAnEffortOutOfReachLeavesTheGapNumerical(t *testing.T) {
	spec := catalog.Spec{Chain: "insert-delete", Flags: map[string]string{"graph": "path:21"}}
	in, err := catalog.Build(t.Context(), spec, catalog.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	if gap, err := For(in, Options{}).Compute(t.Context(), "gap", "", Exact); gap.Status() != quantity.Numerical {
		t.Errorf("got %v (%v), error %v", gap, gap.Status(), err)
	}
}

func TestSpectralQuantitiesVersusFractions(t *testing.T) {
	a := cubeAnalysis(t, "4", Options{Lean: true})
	for name, sixteenths := range map[string]int64{
		"second_largest": 12, "smallest": 0, "gap": 4, "smallest_gap": 16, "absolute_gap": 4, "relaxation_time": 64,
	} {
		for _, want := range []int{-1, 0, 1} {
			r := big.NewRat(sixteenths-int64(want), 16)
			if sign, ok, err := a.Versus(t.Context(), name, r); !ok || sign != want {
				t.Errorf("%s versus %v: got %d, error %v, want %d", name, r, sign, err, want)
			}
		}
	}
}

func TestLongPolynomialsAreNotRepeated(t *testing.T) {
	root := quantity.Root([]*big.Int{big.NewInt(-1), new(big.Int), big.NewInt(2)}, new(big.Rat), big.NewRat(1, 1))
	list := []spectrum.Eigenvalue{{Real: quantity.Int(1)}, {Real: root}}
	for bits, want := range map[uint]quantity.Status{10: quantity.Exact, 1 << 21: quantity.Certified} {
		coefficients := slices.Repeat([]*big.Int{new(big.Int).Lsh(big.NewInt(1), bits)}, 1000)
		r := SpectrumReport{Eigenvalues: list}
		r.Algebraic = &spectrum.Algebraic{Factors: []spectrum.Factor{{Coefficients: coefficients, RealRoots: 2}}}
		r.shortenRoots()
		got := r.Eigenvalues[1].Real
		if got.Status() != want || quantity.Equal(got, root) == quantity.False ||
			r.Eigenvalues[0].Real.Status() != quantity.Exact || list[1].Real.Status() != quantity.Exact {
			t.Errorf("coefficients of %d bits: got %v", bits, r.Eigenvalues)
		}
	}
}
