package spectrum

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

// awkwardChain returns a small random chain of one of several kinds.
func awkwardChain(r *rand.Rand, kind int) *network {
	n := 2 + r.IntN(5)
	weight := func() *big.Rat { return big.NewRat(1+r.Int64N(3), 1) }
	switch kind % 5 {
	case 0: // extreme weights
		return randomNetwork(r, n, "1e12")
	case 1, 2: // copies of one chain: apart, with repeated eigenvalues, or barely joined, with nearly equal ones
		one, c := randomNetwork(r, n, "1"), newNetwork(3*n)
		for x := range 3 * n {
			for i, y := range one.targets[x%n] {
				c.arc(x, x-x%n+y, one.weights[x%n][i])
			}
		}
		if kind%5 == 2 {
			c.edge(0, n, number("1e-20")).edge(n, 2*n, number("1e-20"))
		}
		return c
	case 3: // triangular, with Jordan blocks
		c := newNetwork(2 * n)
		for x := range 2 * n {
			c.arc(x, x, number("1")).arc(x, r.IntN(max(x, 1)), number(fmt.Sprint(1+r.IntN(2))))
		}
		return c
	}
	c := newNetwork(2 * n) // any at all
	for x := range 4 * n {
		c.arc(x/2, r.IntN(2*n), weight())
	}
	return c
}

// powerSums returns the sums of the powers 1 to n of the roots of a monic polynomial, by Newton's identities.
func powerSums(monic []*big.Rat) (sums []*big.Rat) {
	n := len(monic) - 1
	for k := 1; k <= n; k++ {
		sum := new(big.Rat).Mul(monic[n-k], big.NewRat(int64(-k), 1))
		for i := 1; i < k; i++ {
			sum.Sub(sum, new(big.Rat).Mul(monic[n-i], sums[k-i-1]))
		}
		sums = append(sums, sum)
	}
	return sums
}

func TestBothExactMethodsAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 2))
	matrices := []*enumerate.Matrix{matchings("complete:6", "2/3"), matchings("cycle:7", "1e9"), pathColourings(3)}
	for kind := range 40 {
		matrices = append(matrices, matrixOf(awkwardChain(r, kind)))
	}
	for i, m := range matrices {
		if len(m.Targets) == 0 {
			continue
		}
		general := testkit.Must(testkit.Must(charPolyByBlocks(t.Context(), m, exactCost, time.Minute)).solve(t.Context(), m))
		fast := testkit.Must(testkit.Must(charPolyByOrbits(t.Context(), m, time.Minute)).solve(t.Context(), m))
		monic := testkit.Must(general.Polynomial(t.Context()))
		if exactList(general) != exactList(fast) ||
			fmt.Sprint(monic) != fmt.Sprint(testkit.Must(fast.Polynomial(t.Context()))) {
			t.Fatalf("matrix %d: %v and %v", i, general, fast)
		}
		if m.Len() > 10 {
			continue
		}
		for k, sum := range powerSums(monic) {
			for x, row := range testkit.Must(m.Power(t.Context(), k+1)) {
				if at := slices.IndexFunc(row, func(e enumerate.Entry) bool { return int(e.To) == x }); at >= 0 {
					sum.Sub(sum, row[at].Prob)
				}
			}
			if sum.Sign() != 0 {
				t.Fatalf("matrix %d: the roots of %v miss the trace of power %d by %v", i, general, k+1, sum)
			}
		}
	}
}

// The blocks of the general method, which only a larger chain has, must give the same as the orbits.
func TestBlocksAgreeWithOrbits(t *testing.T) {
	for _, m := range []*enumerate.Matrix{matchings("complete:7", "3"), matchings("bipartite:4x4", "1")} {
		general := testkit.Must(charPolyByBlocks(t.Context(), m, exactCost, time.Minute))
		fast := testkit.Must(charPolyByOrbits(t.Context(), m, time.Minute))
		got, want := testkit.Must(general.solve(t.Context(), m)), testkit.Must(fast.solve(t.Context(), m))
		if len(general.Product) < 2 || exactList(got) != exactList(want) {
			t.Errorf("%d blocks give %v, and the orbits %v", len(general.Product), got, want)
		}
	}
}

// diaconisShahshahani returns the multiplicity of each eigenvalue of random transpositions of n cards. Each
// partition of n gives 1/n + 2·(the sum of its contents)/n², as often as the square of its dimension.
func diaconisShahshahani(n int) map[string]int {
	multiplicities := map[string]int{}
	var extend func(rows []int, left int)
	extend = func(rows []int, left int) {
		for length := 1; length <= left && (len(rows) == 0 || length <= rows[len(rows)-1]); length++ {
			extend(append(rows, length), left-length)
		}
		if left > 0 {
			return
		}
		contents, hooks := 0, 1
		for i, length := range rows {
			for j := range length {
				hook := length - j
				for k := i + 1; k < len(rows) && rows[k] > j; k++ {
					hook++
				}
				contents += j - i
				hooks *= hook
			}
		}
		dimension := int(new(big.Int).MulRange(1, int64(n)).Int64()) / hooks
		multiplicities[big.NewRat(int64(n+2*contents), int64(n*n)).RatString()] += dimension * dimension
	}
	extend(nil, n)
	return multiplicities
}

func TestTranspositionsByOrbits(t *testing.T) {
	free := testkit.Must(permutation.FromGraph(fixtures.Bipartite(7, 7)))
	m := matrixOf(testkit.Must(permutation.Transposition(t.Context(), free))) // too large to compare without symmetry
	got := map[string]int{}
	for _, e := range testkit.Must(Exact(t.Context(), m)).Real {
		got[e.Value.String()] = e.Multiplicity
	}
	if want := diaconisShahshahani(7); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for sign := -1; sign <= 1; sign++ {
		nudge := new(big.Rat).Mul(number("1e-40"), big.NewRat(int64(sign), 1))
		second := testkit.Must(CompareSecond(t.Context(), m, new(big.Rat).Sub(number("5/7"), nudge), time.Second))
		smallest := testkit.Must(CompareSmallest(t.Context(), m, new(big.Rat).Sub(number("-5/7"), nudge), time.Second))
		if second != sign || smallest != sign {
			t.Errorf("nudged by %d: signs %d and %d", sign, second, smallest)
		}
	}
	if _, err := CompareSecond(t.Context(), m, number("5/7"), time.Millisecond); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("with no budget to speak of: %v", err)
	}
	gap := testkit.Must(testkit.Must(Extremes(t.Context(), m)).Certify(t.Context())).Gap()
	if quantity.Equal(gap, quantity.Rat(number("2/7"))) != quantity.True {
		t.Errorf("the certified gap is %v", gap)
	}
}

func TestAFalseLumpingIsRejected(t *testing.T) {
	m := matrixOf(ring(6))
	rates, _ := integerRates(m)
	l := newLumper(m, rates, 1e9)
	if a, err := l.lump(t.Context(), 0, 0); len(a) != 4 || err != nil {
		t.Errorf("%d cells, %v; want one for each distance", len(a), err)
	}
	l.number([]uint64{0, 1, 2, 2, 2, 1}, 0)
	if _, err := l.quotient(0); err == nil {
		t.Error("distances 2 and 3 were taken as one cell")
	}
}

func TestPlacedRootsAreThoseOfDescartes(t *testing.T) {
	for _, fugacity := range []string{"1", "2/3", "100"} {
		m := matchings("path:9", fugacity)
		p := testkit.Must(charPoly(t.Context(), m, exactCost, time.Minute))
		factors := testkit.Must(p.Factors(t.Context()))
		finder := testkit.Must(newRootFinder(t.Context(), m, p.scale, factors))
		count := 0
		for _, f := range factors {
			placed := testkit.Must(finder.place(t.Context(), f.Poly))
			if placed == nil {
				continue
			}
			for i, in := range testkit.Must(finder.isolate(t.Context(), f.Poly, false)) {
				count++
				if in.Hi.Cmp(placed[i].Lo) < 0 || in.Lo.Cmp(placed[i].Hi) > 0 {
					t.Fatalf("fugacity %s: root %d is in %v, not %v", fugacity, i, in, placed[i])
				}
			}
		}
		if count < m.Len()/2 {
			t.Errorf("fugacity %s: only %d roots were placed", fugacity, count)
		}
	}
}

func TestAnEigenspaceKeepsToItsBudget(t *testing.T) {
	m := pathColourings(5)
	for budget, want := range map[time.Duration]bool{5 * time.Millisecond: false, time.Second: true} {
		if _, decided, err := compareByCholesky(t.Context(), m, bottom, new(big.Rat), budget); decided != want || err != nil {
			t.Errorf("with %v: decided %v, %v", budget, decided, err)
		}
	}
}
