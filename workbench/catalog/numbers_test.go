package catalog_test

import (
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/internal/poly"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func TestFormulasUseTheSizesOfTheInstance(t *testing.T) {
	for spec, want := range map[string]string{
		"insert-delete --graph star:5 --hold 'min_degree/(max_degree+n)'":   "1/9",
		"insert-delete --graph petersen --fugacity 'm/n' --hold 1/fugacity": "2/3",
		"switch --degrees 2^5 --hold 1/m":                                   "1/5",
		"contingency --rows 3,3 --cols 2,2,2 --hold 'rows/(cols+m)'":        "2/9",
		"transposition --intervals 1-2,1-3,2-3 --hold n/m":                  "3/7",
	} {
		if in, _ := states(t, spec, ""); in.Parameter("hold").String() != want || in.Rounded {
			t.Errorf("%s holds with %v, want %s", spec, in.Parameter("hold"), want)
		}
	}
}

func TestAnIrrationalParameterIsMarkedAsRounded(t *testing.T) {
	in, _ := states(t, "ising --graph path:2 --interaction 'exp(1/n)'", "")
	got := in.Parameter("interaction")
	if !in.Rounded || got.Status() != quantity.Numerical || math.Abs(got.Float64()-math.SqrtE) > 1e-15 {
		t.Errorf("exp(1/2) is %v, %v, and rounded is %v", got, got.Status(), in.Rounded)
	}
}

func TestCheckNumberNeedsNoInstance(t *testing.T) {
	for text, valid := range map[string]bool{"1/3": true, "fugacity/n": true, "1/x": false, "n < 2": false} {
		if err := catalog.CheckNumber(text); (err == nil) != valid {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestAFreedParameterTakesAllItsValues(t *testing.T) {
	for _, c := range []struct{ spec, name, want string }{
		{"insert-delete", "lambda", "insert-delete --fugacity '(0,inf)'"},
		{"insert-delete --fugacity '(0,1]'", "fugacity", "insert-delete --fugacity '(0,1]'"},
		{"walk", "hold", "walk --hold '[0,1)'"},
		{"script --param n=3", "p", "script --param 'p=(0,inf),n=3'"},
		{"insert-delete --fugacity 2", "fugacity", "has the value 2"},
		{"walk", "graph", "not a number"},
	} {
		freed, err := testkit.Must(catalog.ParseSpec(c.spec)).Freed(c.name)
		if freed.String() != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s with %s free is %s, %v; want %s", c.spec, c.name, freed, err, c.want)
		}
	}
}

// atRootHalf returns a trace at √(1/2). At a fraction, a parameter would be a mere constant.
func atRootHalf() *ratfunc.Trace {
	return ratfunc.At(quantity.Root(poly.New(-1, 0, 2), big.NewRat(0, 1), big.NewRat(1, 1)))
}

func TestAFormulaFollowsAnInterval(t *testing.T) {
	const spec = "insert-delete --graph path:2 --fugacity '(0,inf)' --hold '1/(n+fugacity)'"
	if _, err := catalog.Parse(t.Context(), spec, catalog.Inputs{}); !errors.As(err, new(catalog.FlagError)) {
		t.Errorf("an interval with no value in it gave %v", err)
	}
	in := testkit.Must(catalog.Parse(t.Context(), spec, catalog.Inputs{Trace: atRootHalf()}))
	if got := in.Function("hold").At(big.NewRat(7, 1)); got.RatString() != "1/9" {
		t.Errorf("1/(2+λ) is %v at 7", got)
	}
}

// The number of ones in a walk on the cube is Ehrenfest's urn. A product of two coordinates is no Markov chain.
func TestLumping(t *testing.T) {
	const cube = `
p = param("p", 1)
def states():
    return [(a, b, c) for a in range(2) for b in range(2) for c in range(2)]
def step(x):
    i = pick(3)
    if not flip(p):
        return x
    return tuple([1 - v if j == i else v for j, v in enumerate(x)])
def lump(x):
    return `
	for p, value := range map[string]float64{"1/2": 0.5, "(0,1)": math.Sqrt(0.5)} {
		build := func(lump string) (*catalog.Instance, error) {
			inputs := catalog.Inputs{Stdin: strings.NewReader(cube + lump), Trace: atRootHalf()}
			return catalog.Parse(t.Context(), "script --script - --lumped --param 'p="+p+"'", inputs)
		}
		m := chaintest.Matrix(t, testkit.Must(build("x[0] + x[1] + x[2]")).Chain)
		up, _ := m.Prob(testkit.Must(m.Find("1")), testkit.Must(m.Find("2"))).Float64()
		if m.Len() != 4 || math.Abs(up-value*2/3) > 1e-12 {
			t.Errorf("p = %s: %d lumps, and P(1,2) = %v", p, m.Len(), up)
		}
		if _, err := build("x[0] * x[1]"); !errors.Is(err, chain.ErrUndefined) {
			t.Errorf("p = %s: a product of coordinates gave %v", p, err)
		}
	}
}
