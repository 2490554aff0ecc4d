package ratfunc

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

func TestArithmeticAgreesWithValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	at := big.NewRat(1009, 997)
	for range 200 {
		functions, values := []Func{Parameter(), Int(1)}, []*big.Rat{at, big.NewRat(1, 1)}
		for range 10 {
			i, j := rng.IntN(len(values)), rng.IntN(len(values))
			f, g, value := functions[i], functions[j], new(big.Rat)
			switch op := rng.IntN(5); {
			case op == 0 && !g.IsZero():
				f, _ = f.Quo(g), value.Quo(values[i], values[j])
			case op == 1:
				f, _ = f.Mul(g), value.Mul(values[i], values[j])
			case op == 2:
				f, _ = f.Sub(g), value.Sub(values[i], values[j])
			case op == 3:
				f, _ = f.Pow(2), value.Mul(values[i], values[i])
			default:
				f, _ = f.Add(g), value.Add(values[i], values[j])
			}
			if f.At(at).Cmp(value) != 0 || f.Add(g).Sub(g).String() != f.String() {
				t.Fatalf("%s is %s at %s, want %s, or is not in lowest terms", f, f.At(at), at, value)
			}
			functions, values = append(functions, f), append(values, value)
		}
	}
}

func TestCoverSplitsAtRootsAndFindsSignsThere(t *testing.T) {
	x := Parameter()
	square := x.Pow(2).Sub(Int(2))
	near := x.Sub(Const(big.NewRat(14142135623730950, 1e16))) // 5e-17 below √2
	whole, _ := ParseRange("(-inf,3]")
	parts, err := Cover(t.Context(), whole, 100, func(t *Trace) (string, error) {
		return fmt.Sprint(t.Sign(square.Mul(x.Pow(2))), t.Sign(near)), nil
	})
	const want = "[{(-inf, -1.41421356237) 1 -1} {{-1.41421356237} 0 -1} {(-1.41421356237, 0) -1 -1} {{0} 0 -1} " +
		"{(0, 282842712474619/200000000000000) -1 -1} {{282842712474619/200000000000000} -1 0} " +
		"{(282842712474619/200000000000000, 1.41421356237309504880169) -1 1} {{1.41421356237} 0 1} " +
		"{(1.41421356237, 3) 1 1} {{3} 1 1}]"
	var got []string
	for _, p := range parts {
		got = append(got, fmt.Sprintf("{%s %s}", p.Range, p.Result))
	}
	if err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCoverRefusesEndlessBranchingAndLostTraces(t *testing.T) {
	positive, _ := ParseRange("(0,inf)")
	_, err := Cover(t.Context(), positive, 50, func(t *Trace) (int, error) {
		floor := 0
		for t.Compare(Int(floor+1), t.Parameter()) <= 0 {
			floor++
		}
		return floor, nil
	})
	if !errors.Is(err, work.ErrLimit) {
		t.Errorf("a floor on (0,inf) gave %v", err)
	}
	_, err = Cover(t.Context(), positive, 50, func(t *Trace) (int, error) {
		t.Lose("it was printed")
		return 0, nil
	})
	if !errors.As(err, new(Opaque)) {
		t.Errorf("a lost trace gave %v", err)
	}
}

func FuzzParseRange(f *testing.F) {
	for _, text := range []string{"(0,inf)", "[1/2, 4]", "(-inf,-3]", "[1,1]", "(1,1)", "[0,inf]", "(inf,0)", "(1/2)"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := ParseRange(text)
		if err != nil {
			return
		}
		again, err := ParseRange(r.String())
		if !r.Contains(quantity.Rat(r.Inside())) || !r.IsPoint() && (err != nil || again.String() != r.String()) {
			t.Errorf("%q was read as %s, and then as %s, %v", text, r, again, err)
		}
	})
}
