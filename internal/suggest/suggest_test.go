package suggest

import "testing"

func TestOnlyANearNameIsSuggested(t *testing.T) {
	known := []string{"cols", "gap", "walk", "sqrt", "conductance", "period", "n"}
	for word, want := range map[string]string{
		"gapp": "gap", "gpa": "gap", "wlak": "walk", "WALK": "walk", "sqr": "sqrt", "condutcance": "conductance",
		"cond": "conductance", "cos": "", "map": "", "x": "", "con": "", "perron": "", "": "",
	} {
		if got, ok := Nearest(word, known); ok != (want != "") || ok && got != want {
			t.Errorf("%q: got %q and %v, want %q", word, got, ok, want)
		}
	}
}
