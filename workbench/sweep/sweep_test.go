package sweep

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

func parse(t testing.TB, instances string, opts Options) *Sweep {
	t.Helper()
	s, err := Parse(instances, opts)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// write returns the lines of CSV of a shard, and their summary.
func write(t *testing.T, s *Sweep, threads int, shard parts.Shard) (string, *Summary) {
	t.Helper()
	var out bytes.Buffer
	ctx := work.WithThreads(t.Context(), threads)
	summary, err := s.Write(ctx, parts.Stream(&out, parts.Head{}), Output{Shard: shard})
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), summary
}

// The walk on a cycle has the gap (1−h)(1 − cos 2π/n).
func TestRowsMatchAClosedFormInOrderOnAnyThreads(t *testing.T) {
	s := parse(t, "walk --graphs cycle:3..40 --hold 0,1/4", Options{Columns: "gap"})
	text, _ := write(t, s, 1, parts.Shard{})
	if other, _ := write(t, s, 7, parts.Shard{}); other != text {
		t.Error("the rows depend on the threads")
	}
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) != 76 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	for i, row := range rows {
		n, hold := 3+i/2, []string{"0", "1/4"}[i%2]
		want := (1 - float64(i%2)/4) * (1 - math.Cos(2*math.Pi/float64(n)))
		got, _ := strconv.ParseFloat(row[2], 64)
		if row[0] != fmt.Sprintf("walk --graph cycle:%d --hold %s", n, hold) || math.Abs(got/want-1) > 1e-9 {
			t.Errorf("got %q, want a gap of %v", row, want)
		}
	}
}

func TestSummariesMergeToThatOfTheWhole(t *testing.T) {
	// There are more series than are kept, and rows of every verdict.
	opts := Options{Columns: "gap,bipartite", Where: "m != 5", Check: "gap > 1/3"}
	s := parse(t, "jerrum-sinclair --graphs all:2..4 --fugacity 1..19", opts)
	_, whole := write(t, s, 2, parts.Shard{})
	var set parts.Set
	for _, index := range []int{3, 1, 5, 2, 4} {
		_, summary := write(t, s, 2, parts.Shard{Index: index, Count: 5})
		state, _ := json.Marshal(summary)
		set = append(set, parts.Part{End: parts.Progress{State: state}})
	}
	merged, err := Merged(set)
	got, _ := json.Marshal(merged)
	if want, _ := json.Marshal(whole); err != nil || !bytes.Equal(got, want) || len(whole.Verdicts) != 3 {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestASeriesIsBoundedAndForgetsTheOrder(t *testing.T) {
	var ascending, shuffled Series
	for i, j := range rand.New(rand.NewPCG(1, 2)).Perm(2000) {
		ascending.add(Point{float64(i / 2), float64(i), float64(i)})
		shuffled.add(Point{float64(j / 2), float64(j), float64(j)})
	}
	p := ascending.Points
	if len(p) != MaxPoints || !slices.Equal(p, shuffled.Points) || p[0].X > 50 || p[MaxPoints-1].X < 950 {
		t.Errorf("got %v and %v", p, shuffled.Points)
	}
}

func TestFit(t *testing.T) {
	for name, c := range map[string]struct {
		f    func(x float64) float64
		want Shape
		law  Law // if the function is one of the laws
	}{
		"cube":            {func(x float64) float64 { return 2 * x * x * x }, Polynomial, Law{Factor: 2, Rate: 3}},
		"binomial":        {func(x float64) float64 { return x * (x - 1) * (x - 2) / 6 }, Polynomial, Law{}},
		"rounded n log n": {func(x float64) float64 { return math.Ceil(x * math.Log(x)) }, Polynomial, Law{}},
		"n log n":         {func(x float64) float64 { return 3 * x * math.Log(x) }, Logarithmic, Law{}},
		"n² log n + n²":   {func(x float64) float64 { return x * x * (math.Log(x) + 1) }, Logarithmic, Law{}},
		"1/(n log n)":     {func(x float64) float64 { return 1 / (x * math.Log(x)) }, Logarithmic, Law{}},
		"rounded n²/4":    {func(x float64) float64 { return math.Floor(x * x / 4) }, Polynomial, Law{}},
		"n^1.5":           {func(x float64) float64 { return x * math.Sqrt(x) }, Polynomial, Law{}},
		"n² + 3n":         {func(x float64) float64 { return x * (x + 3) }, Polynomial, Law{}},
		"2n − 3":          {func(x float64) float64 { return 2*x - 3 }, Polynomial, Law{}},
		"inverse":         {func(x float64) float64 { return 1 - math.Cos(1/x) }, Polynomial, Law{}},
		"power of two":    {math.Exp2, Exponential, Law{Factor: 1, Rate: 2}},
		"with a factor":   {func(x float64) float64 { return x * x * math.Exp2(x) }, Exponential, Law{}},
		"halving":         {func(x float64) float64 { return math.Exp2(-x) }, Exponential, Law{Factor: 1, Rate: 0.5}},
		"zigzag":          {func(x float64) float64 { return 2 + math.Mod(x, 2) }, Unclear, Law{}},
		"levelling off":   {func(x float64) float64 { return 5 - 1/x }, NearlyConstant, Law{}},
		"negative":        {func(x float64) float64 { return -x }, TooFewSizes, Law{}},
	} {
		var x, y []float64
		for n := 3.0; n <= 14; n++ {
			x, y = append(x, n), append(y, c.f(n))
		}
		got := fit(x, y)
		law := got.PowerLaw
		if c.want == Exponential {
			law = got.ExponentialLaw
		}
		if logarithm := strings.Contains(name, "log"); logarithm != (got.LogLaw != nil) {
			t.Errorf("%s: the law with a logarithm is %+v", name, got.LogLaw)
		}
		off := math.Abs(law.Factor-c.law.Factor) + math.Abs(law.Rate-c.law.Rate)
		if got.Shape != c.want || c.law != (Law{}) && off > 1e-9 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

// Rounding to whole steps hides a logarithm in a short series, but not in a long one.
func TestFitFindsALogarithmInWholeNumbers(t *testing.T) {
	var x, y []float64
	for n := 3.0; n <= 30; n++ {
		x, y = append(x, n), append(y, math.Ceil(n*math.Log(n)))
	}
	if got := fit(x, y); got.Shape != Logarithmic || got.LogLaw.Power != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestCellsShowOnlyWhatIsKnown(t *testing.T) {
	around := func(value, radius float64) quantity.Quantity {
		return quantity.Around(quantity.Numerical, value, value-radius, value+radius)
	}
	power := func(k int) quantity.Quantity { return quantity.Int(10).Pow(quantity.Int(k)) }
	for _, c := range []struct {
		q          quantity.Quantity
		text       string
		wide, fine bool
	}{
		{quantity.Int(-12), "-12", false, false},
		{quantity.Frac(19, 77), "0.24675324675324675", false, false},
		{around(math.Pi, 1e-15), "3.14159265359", false, false},
		{around(math.Pi, 1e-7), "3.141593", false, false},
		{around(1e-17, 1e-14), "0", false, false},
		{around(0.5, 0.1), "", true, false},
		{quantity.Between(quantity.Certified, new(big.Rat), big.NewRat(1, 1)), "", true, false},
		{quantity.Around(quantity.Estimated, 0.5, 0.4, 0.6), "0.5", true, false},
		{quantity.Int(0).Div(around(1e-17, 1e-14)), "", true, false},
		{quantity.Between(quantity.Certified, big.NewRat(57, 1), nil), "", true, false},
		{around(1e-20, 1e-30).Sub(quantity.Int(1)), "-1", false, true},
		{power(-400), "1e-400", false, true},
		{power(400), "1e400", false, true},
		{quantity.Null("none"), "", false, false},
	} {
		if got := newCell(c.q); got.text != c.text || got.wide != c.wide || got.needsExact != c.fine {
			t.Errorf("%v: got %q, wide %v, fine %v", c.q, got.text, got.wide, got.needsExact)
		}
	}
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{"n=3..6,p=1/3,1/2", "all:2..4", "3^4..8", "1/2,1,2", "..", "="} {
		f.Add(seed)
	}
	flags := [][2]string{{"script", "param"}, {"switch", "degrees"}, {"curveball", "margins"}, {"walk", "hold"}}
	f.Fuzz(func(t *testing.T, value string) {
		for _, c := range flags {
			kind, _ := catalog.Lookup(c[0])
			s, err := New(kind, map[string][]string{c[1]: {value}}, &parts.Inputs{Stdin: io.MultiReader()}, Options{})
			if err == nil && combine(s.axes, nil, func([]choice) bool { return false }) {
				t.Errorf("--%s %q names no instance", c[1], value)
			}
		}
	})
}
