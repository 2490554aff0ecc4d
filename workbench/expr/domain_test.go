package expr

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/quantity"
)

// The walk on K_n that holds with probability 1/n has λ₂ = λ_min = 0.
func TestAVerdictNeedsEveryArgumentInItsDomain(t *testing.T) {
	const holds, fails, missing, open = "true", "false", "missing", "undecided"
	for _, n := range []int{11, 101} {
		env := envOf(t, fmt.Sprintf("walk --graph complete:%d --hold 1/%[1]d", n))
		for text, want := range map[string]string{
			"log(second_largest) < 0":                    missing,
			"not log2(second_largest) > 0":               missing,
			"0/smallest == 0":                            missing,
			"0*log(smallest) + gap == 1":                 missing,
			"(1/smallest)^0 == 1":                        missing,
			"smallest^-2 > 1":                            missing,
			"smallest^(-1/3) > 1":                        missing,
			"max(1, log(smallest)) == 1":                 missing,
			"min(1, abs(1/smallest)) == 1":               missing,
			"log(smallest) < 0 or n < 0":                 missing,
			"log(smallest) < 0 and n > 0":                missing,
			"log(smallest) < 0 or n > 0":                 holds,
			"log(smallest) < 0 and n < 0":                fails,
			"sqrt(smallest) == 0":                        holds,
			"smallest^(1/3) < 1":                         holds,
			"log(smallest) < 0 and log(4) == 2*log(2)":   open,
			"sqrt(log(4) - 2*log(2) - 1e-60) < 1":        open,
			"floor((log(4) - 2*log(2) - 1e-60)^0.3) < 1": open,
		} {
			e, err := ParseCondition(text)
			if err != nil {
				t.Fatal(err)
			}
			v, err := e.Decide(t.Context(), env)
			got := v.Truth.String()
			if v.Missing != "" {
				got = missing
			}
			if err != nil || got != want {
				t.Errorf("%s on complete:%d is %s, error %v; want %s", text, n, got, err, want)
			}
		}
	}
}

// A term is an expression with its value in exact arithmetic, which is nil if it has none.
type term struct {
	text  string
	value *big.Rat
}

// onDomain returns the term with the given text. Its value is computed if it is in the domain.
func onDomain(text string, inDomain bool, value func(z *big.Rat) *big.Rat) term {
	if !inDomain {
		return term{text: text}
	}
	return term{text, value(new(big.Rat))}
}

// randomTerm builds on the leaves. Each irrational function is undone at once, so
// that the value stays a fraction while the domain still matters.
func randomTerm(r *rand.Rand, leaves []term, depth int) term {
	if depth == 0 {
		return leaves[r.IntN(len(leaves))]
	}
	a, b := randomTerm(r, leaves, depth-1), randomTerm(r, leaves, r.IntN(depth))
	x, y := a.value, b.value
	one, both := x != nil, x != nil && y != nil
	of := func(form string) string { return fmt.Sprintf(form, a.text, b.text) }
	same := func(*big.Rat) *big.Rat { return x }
	switch r.IntN(11) {
	case 0:
		return onDomain(of("(%s - %s)"), both, func(z *big.Rat) *big.Rat { return z.Sub(x, y) })
	case 1:
		return onDomain(of("(%s * %s)"), both, func(z *big.Rat) *big.Rat { return z.Mul(x, y) })
	case 2:
		return onDomain(of("(%s / %s)"), both && y.Sign() != 0, func(z *big.Rat) *big.Rat { return z.Quo(x, y) })
	case 3:
		return onDomain(of("max(%s, %s)"), both, func(*big.Rat) *big.Rat {
			if x.Cmp(y) > 0 {
				return x
			}
			return y
		})
	case 4:
		return onDomain(of("abs(%[1]s)"), one, func(z *big.Rat) *big.Rat { return z.Abs(x) })
	case 5:
		return onDomain(of("(sqrt(%[1]s)^2)"), one && x.Sign() >= 0, same)
	case 6:
		return onDomain(of("exp(log(%[1]s))"), one && x.Sign() > 0, same)
	case 7:
		return onDomain(of("((%[1]s^(1/3))^3)"), one && x.Sign() >= 0, same)
	case 8:
		return onDomain(of("((%[1]s^(-1/2))^-2)"), one && x.Sign() > 0, same)
	case 9:
		return onDomain(of("(%[1]s^0)"), one, func(z *big.Rat) *big.Rat { return z.SetInt64(1) })
	}
	return onDomain(of("floor(%[1]s)"), one, func(z *big.Rat) *big.Rat {
		return z.SetInt(new(big.Int).Div(x.Num(), x.Denom()))
	})
}

func TestVerdictsOnEnclosuresAgreeWithExactArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	radius := func() *big.Rat { return big.NewRat(r.Int64N(3), 1+r.Int64N(9)) }
	seen := map[string]int{}
	for range 3000 {
		env := Env{Locals: map[string]quantity.Quantity{}}
		leaves := []term{{"0", new(big.Rat)}, {"2", big.NewRat(2, 1)}}
		for _, name := range []string{"x", "y"} {
			value := big.NewRat(r.Int64N(5)-1, 1+r.Int64N(4))
			lo, hi := new(big.Rat).Sub(value, radius()), new(big.Rat).Add(value, radius())
			env.Locals[name] = quantity.Between(quantity.Certified, lo, hi)
			leaves = append(leaves, term{name, value}, term{name, value})
		}
		left, right := randomTerm(r, leaves, 1+r.IntN(3)), randomTerm(r, leaves, r.IntN(2))
		e, err := ParseCondition(left.text+" <= "+right.text, "x", "y")
		if err != nil {
			t.Fatal(err)
		}
		want := "missing"
		if left.value != nil && right.value != nil {
			want = fmt.Sprint(left.value.Cmp(right.value) <= 0)
		}
		v, err := e.Decide(t.Context(), env)
		got := v.Truth.String()
		if v.Missing != "" {
			got = "missing"
		}
		if err != nil || got != want && got != "undecided" {
			t.Fatalf("%s with %v in %v is %s, error %v; want %s", e, leaves, env.Locals, got, err, want)
		}
		seen[got]++
	}
	if min(seen["true"], seen["false"], seen["missing"]) < 200 {
		t.Errorf("too few verdicts of some kind: %v", seen)
	}
}
