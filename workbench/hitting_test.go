package workbench_test

import (
	"encoding/json"
	"math"
	"strconv"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/workbench"
)

// A fair gambler with k of 4 coins plays for k(4−k) rounds, and wins with probability k/4.
const ruin = "matrix --matrix '[1 0 0 0 0; 1/2 0 1/2 0 0; 0 1/2 0 1/2 0; 0 0 1/2 0 1/2; 0 0 0 0 1]'"

func TestGamblersRuin(t *testing.T) {
	a := open(t, ruin)
	r := testkit.Must(a.HittingReport(t.Context(), workbench.HittingRequest{From: "1"}))
	wantExactly(t, "the time from 1", r.Time, "3")
	wantExactly(t, "the chance to win", r.Probabilities[1].Probability, "1/4")

	o := testkit.Must(a.Overview(t.Context()))
	wantExactly(t, "the worst time", o.HittingTime, "4")
	wantExactly(t, "the chance to win from 3", o.Fates[2].Ends[1].Probability, "3/4")
}

// On a cycle of n, the walk needs k(n−k) steps to go a distance k, and Kemeny's constant is (n²−1)/6.
func TestHittingTimesOnACycle(t *testing.T) {
	worst := testkit.Must(open(t, "walk --graph cycle:7").HittingReport(t.Context(), workbench.HittingRequest{}))
	wantExactly(t, "the worst time", worst.Time, "12")
	wantExactly(t, "Kemeny's constant", worst.Kemeny, "8")

	for _, n := range []int{7, 3000} { // the times are fractions, and then intervals
		a := open(t, "walk --graph cycle:"+strconv.Itoa(n))
		r := testkit.Must(a.HittingReport(t.Context(), workbench.HittingRequest{To: []string{"0"}}))
		var times []struct {
			State string
			Time  struct{ Lower, Upper float64 }
		}
		testkit.Must(0, json.Unmarshal(testkit.Must(json.Marshal(r.Times)), &times))
		if len(times) != n {
			t.Fatalf("%d times for %d states", len(times), n)
		}
		for _, entry := range times {
			k := testkit.Must(strconv.Atoi(entry.State))
			if want := float64(k * (n - k)); entry.Time.Lower > want || entry.Time.Upper < want ||
				math.Abs(entry.Time.Upper-entry.Time.Lower) > 1e-6*want {
				t.Fatalf("on a cycle of %d: %+v, want %v", n, entry, want)
			}
		}
	}
}
