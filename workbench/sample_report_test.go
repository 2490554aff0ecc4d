package workbench_test

import (
	"errors"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/workbench"
)

func TestSampleReportNamesItsGround(t *testing.T) {
	a := testkit.Must(workbench.Open(t.Context(), "colouring --graph torus:8x8 --colours 6"))
	emitted := 0
	emit := func(int, chain.State) error {
		emitted++
		return nil
	}
	opts := sample.Options{Method: sample.Chain, Seed: 3}
	if _, err := a.SampleReport(t.Context(), 20, opts, emit); !errors.Is(err, chain.ErrLimit) || emitted > 0 {
		t.Fatalf("got %d samples and %v, want a refusal", emitted, err)
	}
	opts.Unproved = true
	r := testkit.Must(a.SampleReport(t.Context(), 20, opts, emit))
	if emitted != 20 || r.Ground != sample.Unproved || r.Seed != 3 || r.Version == "" ||
		r.Run.Steps < 20*r.Run.StepsApart {
		t.Errorf("got %d samples and the report %#v", emitted, r)
	}
}
