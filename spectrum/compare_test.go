package spectrum

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/chain/spin"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

// pathColourings is the heat-bath chain on the 4-colourings of a path.
func pathColourings(n int) *enumerate.Matrix {
	return graphOn("0101010101"[:n], func(state string) (next []string) {
		for i := range n {
			var allowed []string
			for c := byte('0'); c < '4'; c++ {
				if (i == 0 || state[i-1] != c) && (i == n-1 || state[i+1] != c) {
					allowed = append(allowed, state[:i]+string(c)+state[i+1:])
				}
			}
			for k := range 6 {
				next = append(next, allowed[k%len(allowed)])
			}
		}
		return next
	})
}

// Every method must agree with the exact eigenvalue, at it, beside it and far from it.
func TestComparisonsMatchTheExactEnds(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 4))
	one := number("1")
	matrices := []*enumerate.Matrix{
		matrixOf(lazyCube(4)), transpositions("abcd"), pathColourings(3), matchings("cycle:6", "1e7"),
		matrixOf(ring(2)), matrixOf(ring(4)), matrixOf(ring(6)), matrixOf(testkit.Must(chain.Hold(ring(6), number("1e-20")))),
		matrixOf(newNetwork(2).arc(0, 0, one).arc(1, 1, one)), matrixOf(newNetwork(3).arc(0, 0, one).edge(1, 2, one)),
	}
	for trial := range 60 {
		matrices = append(matrices, matrixOf(randomNetwork(r, 2+r.IntN(7), []string{"1", "1e5", "1", "1e20"}[trial%4])))
	}
	for i, m := range matrices {
		second, smallest, _ := ExactEnds(t.Context(), m)
		for s, end := range [...]quantity.Quantity{top: second, bottom: smallest} {
			points := []*big.Rat{end.Lower(), end.Upper(), number("-1"), number("0"), one, number("-3"), number("1e400")}
			for _, nudge := range []string{"1e-30", "1e-14", "1e-13", "1e-11", "1/50"} {
				points = append(points, new(big.Rat).Add(end.Lower(), number(nudge)), new(big.Rat).Sub(end.Lower(), number(nudge)))
			}
			for _, x := range points {
				want := int(quantity.Less(quantity.Rat(x), end)-quantity.Less(end, quantity.Rat(x))) / 2
				got, general := testkit.Must(compareEnd(t.Context(), m, side(s), x, 0)), want
				if i < 30 {
					general = testkit.Must(compareByPolynomial(t.Context(), m, side(s), x, maxExactCost))
				}
				if got != want || general != want {
					t.Fatalf("matrix %d, side %d: %v against %v gives %d and %d, want %d", i, s, end, quantity.Rat(x), got, general, want)
				}
			}
		}
	}
}

func TestTheFastMethodProvesTiesAndOnlyTies(t *testing.T) {
	for _, c := range []struct {
		m       *enumerate.Matrix
		s       side
		r       string
		sign    int
		decided bool
	}{
		{pathColourings(6), bottom, "0", 0, true},
		{pathColourings(4), bottom, "1e-6", -1, true},
		{pathColourings(4), bottom, "-1e-6", 1, true},
		{pathColourings(3), bottom, "1e-30", 0, false},
		{pathColourings(3), bottom, "-1e-30", 0, false},
		{transpositions("abcde"), top, "3/5", 0, true},
		{transpositions("abcde"), top, "9/25", 1, true}, // an eigenvalue, but not the second
	} {
		sign, decided, err := compareByCholesky(t.Context(), c.m, c.s, number(c.r), maxExactCost)
		if sign != c.sign || decided != c.decided || err != nil {
			t.Errorf("%d states against %s: %d, %v, %v", c.m.Len(), c.r, sign, decided, err)
		}
	}
}

func TestANearTieKeepsToItsBudget(t *testing.T) {
	m, near := pathColourings(4), number("1e-30")
	if _, err := CompareSmallest(t.Context(), m, near, time.Microsecond); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("with no budget to speak of: %v", err)
	}
	if sign, err := CompareSmallest(t.Context(), m, near, time.Second); sign != -1 || err != nil {
		t.Errorf("with a second: %d, %v", sign, err)
	}
}

func TestColumnsSettleHeatBathChains(t *testing.T) {
	for _, c := range []struct {
		chain chain.Chain
		sign  int
	}{
		{testkit.Must(spin.NewIsing(fixtures.Cycle(5), number("7/3"))), 0},
		{testkit.Must(spin.NewIsing(fixtures.Cycle(13), number("1/3"))), 0}, // too large for the factorisation
		{testkit.Must(hardcore.InsertDelete(fixtures.Cycle(7), number("5"))), 1},
	} {
		m := matrixOf(c.chain)
		if sign, ok := compareByColumnDiscs(m, new(big.Rat)); !ok || sign != c.sign {
			t.Errorf("%d states: sign %d, decided %v", m.Len(), sign, ok)
		}
		if m.Len() < 100 && testkit.Must(compareByPolynomial(t.Context(), m, bottom, new(big.Rat), maxExactCost)) != c.sign {
			t.Errorf("%d states: the polynomial disagrees", m.Len())
		}
		if sign, ok := compareByColumnDiscs(m, number("1e-12")); ok != (c.sign == 0) || ok && sign != -1 {
			t.Errorf("%d states, just above 0: sign %d, decided %v", m.Len(), sign, ok)
		}
	}
}

func BenchmarkCompareSmallest(b *testing.B) {
	for n := 3; n <= 7; n++ {
		m := pathColourings(n)
		b.Run(strconv.Itoa(m.Len()), func(b *testing.B) {
			for b.Loop() {
				testkit.Must(CompareSmallest(b.Context(), m, new(big.Rat), 0))
			}
		})
	}
}
