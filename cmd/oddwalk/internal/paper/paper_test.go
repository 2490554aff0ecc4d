package paper

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/quantity"
)

func TestANumberKeepsItsStatus(t *testing.T) {
	one := quantity.Int(1)
	for want, q := range map[string]quantity.Quantity{
		`$-\frac{3}{4}$`:     quantity.Frac(-3, 4),
		`$123456789$`:        quantity.Int(123456789),
		`$\approx 0.809017$`: quantity.CosPi(big.NewRat(1, 5)),
		`---`:                quantity.Null("none"),

		`$[3.14159, 3.1416]\,{}^{\mathrm{c}}$`:   quantity.Pi(),
		`$[-3.1416, -3.14159]\,{}^{\mathrm{c}}$`: quantity.Pi().Neg(),
		`$[60, 62]\,{}^{\mathrm{c}}$`:            quantity.Around(quantity.Certified, 61, 60, 62),
		`$[0.5, \infty)\,{}^{\mathrm{c}?}$`:      quantity.Around(quantity.Certified, 1, 0, 2).Inv(),
		`$[0.25, 0.5]\,{}^{\mathrm{n}}$`:         quantity.Around(quantity.Numerical, 0.3, 0.25, 0.5),
		`$0.3\ [0.25, 0.5]\,{}^{\mathrm{e}}$`:    quantity.Around(quantity.Estimated, 0.3, 0.25, 0.5),
		`$\approx 2.71828\,{}^{\mathrm{n}}$`:     quantity.E().Approximate(),
		`$\approx 1 - 1\times10^{-20}$`:          one.Sub(quantity.Int(10).Pow(quantity.Int(-20))),
		`$[1 - 3.1416\times10^{-20}, 1 - 3.14159\times10^{-20}]\,{}^{\mathrm{c}}$`: one.Sub(
			quantity.Pi().Mul(quantity.Int(10).Pow(quantity.Int(-20)))),
	} {
		if got := Number(q).latex; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// read returns the value of a decimal, or of one that is spelt by its distance from ±1.
func read(t *testing.T, text string) *big.Rat {
	sum := new(big.Rat)
	for term := range strings.FieldsSeq(strings.NewReplacer("- ", "-", "+ ", "").Replace(text)) {
		r, err := quantity.ParseRat(term)
		if err != nil {
			t.Fatal(err)
		}
		sum.Add(sum, r)
	}
	return sum
}

func TestEndsAreRoundedOutwards(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		size := quantity.Int(10).Pow(quantity.Int(random.IntN(24) - 14))
		x := quantity.Frac(random.IntN(2000)-1000, 997).Mul(size).Add(quantity.Int(random.IntN(3) - 1)).Value()
		lo, hi, _ := strings.Cut(strings.Trim(enclosure(x, x), "[]"), ", ")
		if read(t, lo).Cmp(x) > 0 || read(t, hi).Cmp(x) < 0 {
			t.Errorf("%s is not in [%s, %s]", x.FloatString(20), lo, hi)
		}
	}
}

func TestLabels(t *testing.T) {
	for label, want := range map[string]string{
		"gap 1−λ₂":               `gap $1- \lambda_2$`,
		"smallest λ_min":         `smallest $\lambda_{\min}$`,
		"mixing time at ε = 1/4": `mixing time at $\varepsilon = \frac{1}{4}$`,
		"congestion A":           `congestion $A$`,
	} {
		if got := Label(label).latex; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestALongTableIsSplitAndTextStaysText(t *testing.T) {
	rows := slices.Repeat([][]Cell{{Text("a_b & 100%"), Number(quantity.Pi())}}, pageLines+1)
	document := Document{
		Comments: []string{"two\nlines"},
		Tables:   []Table{{Columns: []Column{{Head: Text("name")}, {Head: Text("value")}}, Rows: rows}},
	}
	var out strings.Builder
	if err := document.Write(&out); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{
		"name & value": 2, `a\_b \& 100\% & `: len(rows), "% two lines\n": 1, certifiedSign: 1, numericalSign: 0,
	} {
		if got := strings.Count(out.String(), text); got != want {
			t.Errorf("%q comes %d times, want %d", text, got, want)
		}
	}
}

func TestAWideTableIsSplit(t *testing.T) {
	long := Text(strings.Repeat("x", 30))
	wide := Table{Columns: make([]Column, 4), Rows: [][]Cell{{Text("key"), long, long, Text("last of all")}}}
	parts := wide.Narrowed()
	if len(parts) != 2 || len(parts[0].Columns) != 3 {
		t.Fatalf("got %v", parts)
	}
	if row, _ := parts[1].row(parts[1].Rows[0]); row != "key & last of all \\\\\n" {
		t.Errorf("got %s", row)
	}
}
