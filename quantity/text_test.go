package quantity

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

func TestText(t *testing.T) {
	long := Frac(2, 3).Pow(Int(200))
	for _, c := range [][2]string{
		{Quantity{}.String(), "none"},
		{Frac(-19, 77).String(), "-19/77"},
		{Frac(19, 77).Decimal(4), "0.2468"},
		{Frac(1, 8).Decimal(6), "0.125"},
		{Frac(1999999, 1000000).Decimal(3), "2.00"},
		{Int(1200).Decimal(6), "1200"},
		{Int(123456789).Decimal(3), "1.23e8"},
		{exact("4e-20").String(), "4e-20"},
		{exact("1e-7").String(), "1/10000000"},
		{long.String(), "6.04989989819e-36"},
		{Int(1).Sub(long).String(), "1 - 6.04989989819e-36"},
		{within("0.123456701", "0.123456799").String(), "0.123457"},
		{within("0.12499999999999", "0.12500000000001").String(), "0.125000000000"},
		{within("1/3", "1/2").String(), "[0.3333, 0.5]"},
		{within("-1/2", "-1/3").String(), "[-0.5, -0.3333]"},
		{within("-1.234e-16", "1.234e-16").String(), "[-1.24e-16, 1.24e-16]"},
		{within("1000000", "1000001").String(), "[1000000, 1000001]"},
		{within("", "7").String(), "(-inf, 7]"},
		{within("1/2", "0.99999999999999999999").String(), "[0.5, 1]"},
		{Int(1).Sub(within("0", "1e-15")).String(), "[1 - 1e-15, 1]"},
		{Int(1).Sub(within("1.23456e-68", "1.91111e-14")).String(), "[1 - 1.912e-14, 1 - 1.234e-68]"},
		{Int(-1).Add(within("1.2e-68", "1.9e-14")).String(), "[-1 + 1.2e-68, -1 + 1.9e-14]"},
		{Around(Estimated, 0.3, 0.25, 0.375).String(), "0.3 [0.25, 0.375]"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestRoundingMatchesStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		f, n := r.NormFloat64()*math.Pow(10, float64(r.IntN(60)-30)), 1+r.IntN(9)
		x := new(big.Rat).SetFloat64(f)
		want := rat(strconv.FormatFloat(f, 'e', n-1, 64))
		if d := round(x, n, 0); rat(d.String()).Cmp(want) != 0 || rat(d.trimmed()).Cmp(want) != 0 {
			t.Fatalf("%v to %d digits is %v or %s", f, n, d, d.trimmed())
		}
		if !holds(within(round(x, n, down).String(), round(x, n, up).String()), x) {
			t.Fatalf("%v to %d digits is not rounded outwards", f, n)
		}
	}
}

func TestJSON(t *testing.T) {
	for _, c := range []struct {
		q    Quantity
		want string
	}{
		{Null("periodic"), `null`},
		{Int(3), `{"value":3,"status":"exact","exact":"3","lower":3,"upper":3}`},
		{Around(Numerical, 0.5, 0.25, math.Inf(1)), `{"value":0.5,"status":"numerical","lower":0.25,"upper":null}`},
		{within("", ""), `{"value":null,"status":"certified","lower":null,"upper":null}`},
		{within("-3e-400", "-1e-400"), `{"value":0,"status":"certified","lower":-5e-324,"upper":0,` +
			`"decimal":"-2e-400","decimal_lower":"-3e-400","decimal_upper":"-1e-400"}`},
		{exact("1e400"), `{"value":null,"status":"exact","exact":"1` + strings.Repeat("0", 400) +
			`","lower":1.7976931348623157e+308,"upper":null,"decimal":"1e400"}`},
	} {
		if got, err := json.Marshal(c.q); string(got) != c.want || err != nil {
			t.Errorf("got %s (%v), want %s", got, err, c.want)
		}
	}
	r := Root([]*big.Int{big.NewInt(-2), new(big.Int), big.NewInt(1)}, rat("1"), rat("2")).Record()
	lo, hi := rat(r.Interval[0]), rat(r.Interval[1])
	if r.Exact != "" || r.Polynomial != "x^2 - 2" || *r.Value != math.Sqrt2 || *r.Lower >= *r.Upper ||
		!holds(Between(Certified, lo.Mul(lo, lo), hi.Mul(hi, hi)), rat("2")) {
		t.Errorf("%+v", r)
	}
}

func TestParseRat(t *testing.T) {
	for text, want := range map[string]string{
		"1/3": "1/3", "0.35": "7/20", "1e-3": "1/1000", "010": "10", "010/3": "10/3", "3/010": "3/10", "+.5": "1/2",
		"5.":     "5",
		"-2 / 4": "-1/2", "−1.5E+2": "-150", "0.5/1e1": "1/20", "-0": "0", "1e007": "10000000",
		"18446744073709551616": "18446744073709551616",
	} {
		if got, err := ParseRat(text); err != nil || got.RatString() != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for want, texts := range map[string][]string{
		"is not a number": {
			"", ".", "e5", "1e", "0x10", "0b1", "1_000", "1p3", "1/2/3", "1/", "--1", "1.2.3", "NaN", "Inf", "1,5",
			"1 2", "٣",
		},
		"divides by zero": {"1/0", "0/0.0"},
		"exponent beyond": {"1e10001", "1e-999999999999999999999"},
		"is too long":     {strings.Repeat("9", 1<<20)},
	} {
		for _, text := range texts {
			if _, err := ParseRat(text); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 200 {
				t.Errorf("%.20q gives %v", text, err)
			}
		}
	}
}

func FuzzParseRat(f *testing.F) {
	for _, seed := range []string{
		"1/3", "0.35", "1e-20", "010/3", "-.5E+3", "1/0", "0x1p3", "0.000", "62.500", "1024e-27", "3e-28",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ParseRat(text)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("the error is not one line: %q", err)
			}
			return
		}
		// The standard library reads a plain decimal in base 10 too.
		if want, ok := new(big.Rat).SetString(text); ok && !strings.Contains(text, "/") && !fraction.Same(got, want) {
			t.Fatalf("%q gives %v, want %v", text, got, want)
		}
		if again, err := ParseRat(got.RatString()); err != nil || !fraction.Same(got, again) {
			t.Fatalf("%q does not read back: %v", text, err)
		}
	})
}

func BenchmarkParseRat(b *testing.B) {
	for _, text := range []string{"7", "1/3", "0.12345678901234567"} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				rat(text)
			}
		})
	}
}
