package poly

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/internal/modular"
)

// eisenstein returns a random polynomial that is irreducible by Eisenstein's criterion at 2.
func eisenstein(r *rand.Rand, degree int, size int64) Poly {
	c := make([]int64, degree+1)
	for i := range c {
		c[i] = 2 * (r.Int64N(2*size) - size)
	}
	c[0], c[degree] = 2*c[0]+2, c[degree]+1
	return New(c...).Primitive()
}

func TestFactorsUndoProducts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		p, want := New(1), map[string]int{}
		for range 1 + r.IntN(5) {
			f := eisenstein(r, 1+r.IntN(7), 1<<(1+r.IntN(58)))
			for range 1 + r.IntN(5)/3*r.IntN(4) {
				p = p.Mul(f)
				want[f.String()]++
			}
		}
		factors, err := p.Factors(t.Context())
		if err != nil || len(factors) != len(want) {
			t.Fatalf("%v gives %v, %v", want, factors, err)
		}
		for _, f := range factors {
			if want[f.String()] != f.Multiplicity || !f.Irreducible {
				t.Fatalf("%v gives %v", want, factors)
			}
		}
	}
}

// The polynomial of √2 + √3 + √5 is irreducible, and splits modulo every prime.
func TestFactorsRecombine(t *testing.T) {
	p := New(576, 0, -960, 0, 352, 0, -40, 0, 1)
	factors, _ := p.Mul(p.Shift(big.NewRat(1, 3))).Factors(t.Context())
	if len(factors) != 2 || factors[0].Degree() != 8 || !factors[0].Irreducible || !factors[1].Irreducible {
		t.Error(factors)
	}
}

func TestRationalRootsAreFoundOnNoBudget(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		rest := eisenstein(r, 6, 1<<50).Mul(eisenstein(r, 7, 1<<50)) // too long to need no lifting
		factors, _ := zassenhaus(t.Context(), rest.Mul(New(-2, 7)).Mul(New(0, 1)).Mul(New(5, 1)), 0)
		if len(factors) != 4 || !factors[3].Equal(rest) || factors[3].Irreducible {
			t.Fatal(factors)
		}
	}
}

func TestGCD(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 30 {
		common, a, b := eisenstein(r, 3, 1<<50).Mul(eisenstein(r, 2, 1<<50)), eisenstein(r, 4, 9), eisenstein(r, 6, 1<<40)
		if !GCD(a.Mul(common), b.Mul(common)).Equal(common) || GCD(a, b).Degree() != 0 {
			t.Fatal(common, a, b)
		}
		if _, ok := a.Mul(common).Div(b); ok {
			t.Fatal(b, "divides")
		}
	}
}

// Each root is the square root of a known fraction, and they come in nested clusters.
func TestPositiveRoots(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 15 {
		p, squares := New(1, 1, 1), []*big.Rat{}
		x := big.NewRat(0, 1)
		for range 1 + r.IntN(7) {
			step := new(big.Int).Exp(big.NewInt(10), big.NewInt([]int64{0, 0, 2, 10, 150}[r.IntN(5)]), nil)
			x = new(big.Rat).Add(x, new(big.Rat).SetFrac(big.NewInt(1+r.Int64N(1000)), step))
			square := new(big.Rat).Mul(x, x)
			squares = append(squares, square.Mul(square, big.NewRat(2, 1)))
			p = p.Mul(Poly{new(big.Int).Neg(square.Num()), new(big.Int), square.Denom()})
		}
		up, down := slices.Collect(p.PositiveRoots(t.Context(), false)), slices.Collect(p.PositiveRoots(t.Context(), true))
		if slices.Reverse(down); len(up) != len(squares) || fmt.Sprint(up) != fmt.Sprint(down) {
			t.Fatalf("%d and %d roots, want %d", len(up), len(down), len(squares))
		}
		for i, in := range up {
			in = p.Refine(in, 100)
			lo, hi := new(big.Rat).Mul(in.Lo, in.Lo), new(big.Rat).Mul(in.Hi, in.Hi)
			width, _ := new(big.Rat).Quo(new(big.Rat).Sub(in.Hi, in.Lo), in.Lo).Float64()
			if lo.Cmp(squares[i]) >= 0 || hi.Cmp(squares[i]) <= 0 || width > 0x1p-100 {
				t.Fatalf("root %d of %v is not in %v", i, squares, in)
			}
		}
	}
}

func TestTransformsAndSpelling(t *testing.T) {
	p := New(-2, 0, 1)
	got := fmt.Sprint([]Poly{p.Shift(big.NewRat(1, 2)), p.Scale(big.NewRat(-2, 3)), p.Reverse(), New(0, -1, 0, -3), New()})
	if want := "[4*x^2 - 4*x - 7 9*x^2 - 8 2*x^2 - 1 -3*x^3 - x 0]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFactorsStop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(-1, 0, 0, 1).Factors(ctx); err == nil {
		t.Error("no error")
	}
}

func TestFactorsOfAProductAreCoprime(t *testing.T) {
	a, b, c := New(-2, 0, 1), New(1, 1), New(-7, 0, 0, 2)
	factors, err := Product{{a.Mul(b).Mul(b), 2}, {New(1), 1}, {b.Mul(c), 1}, {c.Mul(a).Mul(a), 5}}.Factors(t.Context())
	got := map[string]int{}
	for _, f := range factors {
		got[f.String()] = f.Multiplicity
	}
	if want := "map[2*x^3 - 7:6 x + 1:5 x^2 - 2:12]"; fmt.Sprint(got) != want || len(factors) != 3 || err != nil {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}

func TestFromPowerSums(t *testing.T) {
	p := New(0, 0, 1).Mul(New(-2, 0, 1))
	for sums, want := range map[[3]uint64]string{
		{11, 0, 12}: "[{x^2 - 2 3} {x 5}]",
		{11, 0, 13}: "[]",
		{11, 1, 12}: "[]",
		{12, 0, 12}: "[]", // of the wrong degree
	} {
		got, err := FromPowerSums(t.Context(), p, 11, func(modular.Field, int) []uint64 { return sums[:] })
		if fmt.Sprint(got) != want || (err != nil) != (want == "[]") {
			t.Errorf("%v gives %v, %v; want %s", sums, got, err, want)
		}
	}
}

func TestPlaceTrustsNoGuess(t *testing.T) {
	p := New(1, -3, 1).Mul(New(-2, 0, 1).Shift(big.NewRat(5, 1)))
	roots := []float64{(3 - math.Sqrt(5)) / 2, (3 + math.Sqrt(5)) / 2, 5 - math.Sqrt2, 5 + math.Sqrt2}
	placed, err := p.Place(t.Context(), []float64{0, roots[0], roots[0], 1, roots[1], roots[2], roots[3], 9}, 1e-13)
	if len(placed) != 4 || err != nil {
		t.Fatal(placed, err)
	}
	for _, in := range placed {
		if width, _ := new(big.Rat).Sub(in.Hi, in.Lo).Float64(); p.Sign(in.Lo)*p.Sign(in.Hi) >= 0 || width > 0x1p-80 {
			t.Errorf("%v is not a narrow interval with a root", in)
		}
	}
	for _, wrong := range [][]float64{
		roots[1:], {roots[0], roots[0], roots[2], roots[3]}, {roots[0], roots[1], roots[2] + 1e-12, roots[3]},
		{math.Inf(1)}, {math.NaN()}, nil,
	} {
		if placed, _ := p.Place(t.Context(), wrong, 1e-13); placed != nil {
			t.Errorf("%v gives %v", wrong, placed)
		}
	}
	if placed, _ := p.Place(t.Context(), roots, 0.5); placed != nil {
		t.Errorf("guesses that overlap give %v", placed)
	}
}
