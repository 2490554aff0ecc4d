package workbench_test

import (
	"math"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/workbench"
)

// Tripling every rate divides each time by 3, multiplies each frequency by 3, and leaves the rest. It multiplies
// the rate of the uniformised chain by 4, so a quantity that was still counted in its steps would fail.
func TestQuantitiesAreInTheUnitsOfTheRates(t *testing.T) {
	slow, err := workbench.Open(t.Context(), "matrix --rates --matrix '[0 1 0; 1 0 1; 0 3 0]'")
	if err != nil {
		t.Fatal(err)
	}
	fast, _ := workbench.Open(t.Context(), "matrix --rates --matrix '[0 3 0; 3 0 3; 0 9 0]'")
	times := []string{"relaxation_time", "mixing_time", "continuous_mixing_time", "hitting_time", "kemeny"}
	frequencies := []string{
		"second_largest", "smallest", "gap", "absolute_gap", "singular_gap", "conductance", "eigenvalue",
	}
	for _, d := range workbench.Definitions() {
		name, factor := d.Name, 1.0
		if slices.Contains(times, name) {
			factor = 1.0 / 3
		} else if slices.Contains(frequencies, name) {
			factor = 3
		}
		if d.Indexed {
			name += "(2)"
		}
		before, err := slow.Quantity(t.Context(), name)
		after, _ := fast.Quantity(t.Context(), name)
		switch {
		case err != nil:
			t.Errorf("%s: %v", name, err)
		case before.IsNull() && factor == 1 && before.Why() != "":
		case !(math.Abs(after.Float64()-factor*before.Float64()) < 1e-9):
			t.Errorf("%s is %v, and %v at three times the rates", name, before, after)
		}
	}
	// The eigenvalues of −Q are 0 and 3 ± √2.
	if gap, _ := slow.Quantity(t.Context(), "gap"); math.Abs(gap.Float64()-(3-math.Sqrt2)) > 1e-12 {
		t.Errorf("the gap is %v", gap)
	}
}

// Round a triangle at rate 2, the eigenvalues of Q are 0 and −3 ± i√3.
func TestTheGapOfComplexEigenvaluesIsTheirRealPart(t *testing.T) {
	a := open(t, "matrix --rates --matrix '[0 2 0; 0 0 2; 2 0 0]'")
	r := testkit.Must(a.SpectrumReport(t.Context(), workbench.SpectrumRequest{All: true}))
	imaginary := math.Abs(r.Eigenvalues[1].Imag.Float64())
	if math.Abs(r.Gap.Float64()-3) > 1e-9 || math.Abs(imaginary-math.Sqrt(3)) > 1e-9 {
		t.Errorf("the gap is %v, and the eigenvalues %v", r.Gap, r.Eigenvalues)
	}
}
