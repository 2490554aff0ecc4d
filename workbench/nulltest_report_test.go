package workbench_test

import (
	"math/big"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/sample/nulltest"
	"github.com/oddwalk/oddwalk/sample/permtest"
	"github.com/oddwalk/oddwalk/workbench"
)

// Of the five tables with these margins, two are as far from independence as the observed one.
func TestNullTestReportListsASmallLaw(t *testing.T) {
	a := open(t, "hypergeometric --table '[4 0; 0 4]'")
	opts := nulltest.Options{Alternative: nulltest.Greater}
	r := testkit.Must(a.NullTestReport(t.Context(), nulltest.ChiSquare, opts))
	wantExactly(t, "χ²", r.Observed, "8")
	wantExactly(t, "the p-value", r.PValue, "1/35") // Fisher's tea tasting: 2 of the 70 choices
	if r.States != 5 || r.NullSamples != nil {
		t.Errorf("%d states, and the samples %+v", r.States, r.NullSamples)
	}
}

// With no truncation, one of the 4! permutations of increasing data is as concordant as they are.
func TestPermTestListsFewPermutations(t *testing.T) {
	var rows []permtest.Row
	for i := range int64(4) {
		rows = append(rows, permtest.Row{X: big.NewRat(i, 1), Y: big.NewRat(i*i, 1)})
	}
	r := testkit.Must(workbench.PermTest(t.Context(), rows, permtest.Options{Alternative: nulltest.Greater}))
	wantExactly(t, "the p-value", r.PValue, "1/24")
	if r.Permutations != 24 {
		t.Errorf("%d permutations", r.Permutations)
	}
}
