package spectrum

import (
	"math/bits"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

// riffle is the Gilbert–Shannon–Reeds shuffle, whose eigenvalues are 2^−k for k below the number of cards.
func riffle(deck string) *enumerate.Matrix {
	return graphOn(deck, func(state string) (next []string) {
		for hands := range uint(1) << len(deck) {
			tops := [2]int{0, len(deck) - bits.OnesCount(hands)}
			var shuffled []byte
			for i := range len(deck) {
				hand := hands >> i & 1
				shuffled = append(shuffled, state[tops[hand]])
				tops[hand]++
			}
			next = append(next, string(shuffled))
		}
		return next
	})
}

// topToRandom has the eigenvalues j/n for j = 0, …, n−2 and n.
func topToRandom(deck string) *enumerate.Matrix {
	return graphOn(deck, func(state string) (next []string) {
		for i := range len(deck) {
			next = append(next, state[1:i+1]+state[:1]+state[i+1:])
		}
		return next
	})
}

// shiftRegister drops its first bit and appends a random one. Its eigenvalues are 1 and 0, and 0 has a Jordan
// block as large as the register.
func shiftRegister(length int) *enumerate.Matrix {
	return graphOn(strings.Repeat("0", length), func(state string) []string {
		return []string{state[1:] + "0", state[1:] + "1", state[1:] + "1"}
	})
}

// winningStreak counts successes, up to n−1. Its eigenvalues are 1 and 0, and 0 has one Jordan block.
func winningStreak(n int) *enumerate.Matrix {
	c := newNetwork(n)
	for x := range n {
		c.arc(x, 0, number("1")).arc(x, min(x+1, n-1), number("6"))
	}
	return matrixOf(c)
}

// gamblersRuin is absorbed at both ends of a path. Its other eigenvalues are cos(πk/n) for 0 < k < n.
func gamblersRuin(n int) *enumerate.Matrix {
	one := number("1")
	c := newNetwork(n+1).arc(0, 0, one).arc(n, n, one)
	for x := 1; x < n; x++ {
		c.arc(x, x-1, one).arc(x, x+1, one)
	}
	return matrixOf(c)
}

// couponCollector counts the coupons seen, and has the eigenvalues k/n for 0 ≤ k ≤ n.
func couponCollector(n int) *enumerate.Matrix {
	c := newNetwork(n + 1)
	for x := range n + 1 {
		if x > 0 {
			c.arc(x, x, quantity.Int(x).Value())
		}
		if x < n {
			c.arc(x, x+1, quantity.Int(n-x).Value())
		}
	}
	return matrixOf(c)
}

func TestRealEndsWithoutReversibility(t *testing.T) {
	for _, c := range []struct {
		name                       string
		m                          *enumerate.Matrix
		second, smallest, absolute string
	}{
		{"riffle of 4", riffle("abcd"), "1/2", "1/8", "1/2"},
		{"riffle of 5", riffle("abcde"), "1/2", "1/16", "1/2"},
		{"top to random", topToRandom("abcde"), "3/5", "0", "2/5"},
		{"shift register", shiftRegister(6), "0", "0", "1"},
		{"short streak", winningStreak(4), "0", "0", "1"},
		{"long streak", winningStreak(90), "0", "0", "1"},
		{"ruin", gamblersRuin(3), "1", "-1/2", "0"},
		{"coupons", couponCollector(3000), "2999/3000", "0", "1/3000"},
	} {
		quick := testkit.Must(Extremes(t.Context(), c.m))
		if c.m.Reversible || !quick.MayBeReal() {
			t.Errorf("%s: reversible %v, may be real %v", c.name, c.m.Reversible, quick.MayBeReal())
		}
		exact := testkit.Must(quick.Exact(t.Context(), nil))
		got := [...]string{exact.SecondLargest().String(), exact.Smallest().String(), exact.AbsoluteGap().String()}
		if want := [...]string{c.second, c.smallest, c.absolute}; got != want {
			t.Errorf("%s: λ₂, λ_min and the absolute gap are %v, want %v", c.name, got, want)
		}
		if _, _, err := exact.Vectors(t.Context()); err == nil {
			t.Errorf("%s: gave eigenvectors by a method for reversible chains", c.name)
		}
	}
}

func TestIrrationalEndWithoutReversibility(t *testing.T) {
	_, smallest, err := ExactEnds(t.Context(), gamblersRuin(4))
	if err != nil || smallest.PolynomialString() != "2*x^2 - 1" || smallest.Float64() > 0 {
		t.Errorf("λ_min = %v, %v; want −√½", smallest, err)
	}
}

func TestLazyEndsWithoutReversibility(t *testing.T) {
	m := riffle("abcd")
	exact := testkit.Must(testkit.Must(Extremes(t.Context(), m)).Exact(t.Context(), nil))
	lazy := exact.Lazy(m)
	if lazy.SecondLargest().String() != "3/4" || lazy.Smallest().String() != "9/16" {
		t.Errorf("λ₂ = %v and λ_min = %v", lazy.SecondLargest(), lazy.Smallest())
	}
}

func TestComplexEndsAreNull(t *testing.T) {
	for _, c := range []struct {
		n          int
		back, hold string
		mayBeReal  bool
	}{
		{3, "1/2", "0", false},
		{30, "1/2", "1/3", false},
		{3000, "0", "0", false},                     // by its period alone
		{5, "0.99999999999999999999999", "0", true}, // the imaginary parts are below rounding
	} {
		cycle := newNetwork(c.n)
		for x := range c.n {
			cycle.arc(x, (x+1)%c.n, number("1"))
			if c.back != "0" {
				cycle.arc((x+1)%c.n, x, number(c.back))
			}
		}
		quick := testkit.Must(Extremes(t.Context(), matrixOf(testkit.Must(chain.Hold(cycle, number(c.hold))))))
		exact := testkit.Must(quick.Exact(t.Context(), nil))
		if quick.MayBeReal() != c.mayBeReal || exact.MayBeReal() || exact.AbsoluteGap().IsNull() {
			t.Errorf("%v: may be real %v, then %v", c, quick.MayBeReal(), exact.MayBeReal())
		}
		for _, q := range []quantity.Quantity{exact.SecondLargest(), exact.Smallest(), exact.Gap(), exact.SmallestGap()} {
			if !q.IsNull() || q.Why() != WhyComplex {
				t.Errorf("%v: got %v, because %q", c, q, q.Why())
			}
		}
	}
}
