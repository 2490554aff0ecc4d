package verify

import "testing"

func TestEveryFugacityFindsWhatTheUsualOnesMiss(t *testing.T) {
	claim := func(check string) Result {
		c := &Claim{ID: "window", Parts: []Part{{Check: check}}, Given: standard(), families: []*family{insertDelete}}
		results, err := Run(t.Context(), []*Claim{c}, Options{UpTo: 2, MaxStates: 4})
		if err != nil {
			t.Fatal(err)
		}
		return results[0]
	}
	if r := claim("gap <= 1"); r.Verdict != Holds || r.EveryFugacity != 3 { // the graphs on one or two vertices
		t.Errorf("got %+v", r.Outcome)
	}
	r := claim("gap <= 1e18*(fugacity - 7)^2")
	if r.Verdict != Fails || r.Counterexample.Spec.Flags["fugacity"] != "7" || r.Counterexample.Left.IsNull() {
		t.Errorf("got %+v", r.Outcome)
	}
}
