package workbench_test

import (
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// On a dense graph the spectrum bounds Φ better than a flow or a short search does.
func TestConductanceUsesTheCertifiedGap(t *testing.T) {
	in, err := catalog.Build(t.Context(),
		catalog.Spec{Chain: "walk", Flags: map[string]string{"graph": "gnp:250,1/6,1"}}, catalog.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	a := workbench.For(in, workbench.Options{Budget: 400 * time.Millisecond})
	result, err := a.Conductance(t.Context())
	if err != nil || result.Proof != conductance.ByCheeger || work.StopOf(result.Ended) != work.OutOfBudget {
		t.Fatalf("%v by %s, ended by %s (%v)", result.Conductance, result.Proof, result.Ended, err)
	}
	gap, _ := a.Compute(t.Context(), "gap", "", workbench.Certified)
	half := quantity.Rat(gap.Lower()).Div(quantity.Int(2))
	if quantity.LessEq(half, result.Conductance) != quantity.True {
		t.Errorf("Φ = %v is not above half the gap, %v", result.Conductance, half)
	}
}
