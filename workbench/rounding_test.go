package workbench

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/quantity"
)

const roundedInstance = "insert-delete --graph cycle:4 --fugacity sqrt(2)"

func TestNoQuantityOfARoundedChainIsProved(t *testing.T) {
	a, err := Open(t.Context(), roundedInstance)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"fugacity", "gap", "pi_min", "conductance", "mixing_time", "spectral_independence"} {
		if q, err := a.Compute(t.Context(), name, "", Exact); err != nil || q.Status() != quantity.Numerical {
			t.Errorf("%s is %v, %v: %v", name, q, q.Status(), err)
		}
	}
	for _, name := range []string{"n", "hold", "states", "period"} {
		if q, err := a.Quantity(t.Context(), name); err != nil || q.Status() != quantity.Exact {
			t.Errorf("%s is %v, %v: %v", name, q, q.Status(), err)
		}
	}
}

func TestAReportOnARoundedChainIsNumerical(t *testing.T) {
	a, err := Open(t.Context(), roundedInstance)
	if err != nil {
		t.Fatal(err)
	}
	r, err := a.OddWalksReport(t.Context(), RouteRequest{})
	if err != nil {
		t.Fatal(err)
	}
	data, _ := json.Marshal(r)
	text := string(data)
	proved := strings.Contains(text, `"exact"`) || strings.Contains(text, "certified")
	if proved || !strings.Contains(text, "numerical") {
		t.Errorf("got %s", text)
	}
}
