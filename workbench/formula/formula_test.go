package formula

import (
	"errors"
	"math"
	"testing"

	"github.com/oddwalk/oddwalk/quantity"
)

// withN knows one name, n, which is 7.
func withN(name string) (Symbol, error) {
	if name != "n" {
		return Symbol{}, errors.New("unknown name")
	}
	return Symbol{}, nil
}

var seven = Scope{Value: func(*Node, quantity.Quantity) (quantity.Quantity, error) { return quantity.Int(7), nil }}

func TestAnAngleIsExactJustIfItIsAFractionOfPi(t *testing.T) {
	const pi = math.Pi
	for text, want := range map[string]struct {
		value float64
		exact bool
	}{
		"cos(2*pi/n)": {math.Cos(2 * pi / 7), true}, "sin(pi - pi/n)": {math.Sin(pi / 7), true},
		"sin(-π*3/n)^2": {math.Pow(math.Sin(3*pi/7), 2), true}, "cos((pi+1)/n - 1/7)": {math.Cos(pi / 7), true},
		"sin(n*pi)": {0, true}, "cos(pi + 1)": {-math.Cos(1), false}, "cos(pi*pi)": {math.Cos(pi * pi), false},
		"cos(1/pi)": {math.Cos(1 / pi), false}, "cos(pi*sqrt(2))": {math.Cos(pi * math.Sqrt2), false},
		"cos(pi^2/n)": {math.Cos(pi * pi / 7), false}, "cos(pi/1001)": {math.Cos(pi / 1001), false},
	} {
		list, err := Parse(text, withN)
		if err != nil {
			t.Fatal(err)
		}
		got, err := list[0].Value(seven)
		if err != nil || !(math.Abs(got.Float64()-want.value) < 1e-14) ||
			(got.Status() == quantity.Exact) != want.exact {
			t.Errorf("%s is %v, %v: %v", text, got, got.Status(), err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1/(n-1)", "cos(2*pi/n)^2", "binomial(n,2) <= n^2 < e", "with.n(", "-sin(sin(1))"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, _ := Parse(text, withN)
		for _, tree := range list {
			if again, err := Parse(tree.Text, withN); err != nil || again[0].Op != tree.Op {
				t.Errorf("%q, from %q, does not read back: %v", tree, text, err)
			}
		}
	})
}
