package mixing

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

// At ε equal to a distance that the chain takes there is a tie, and just below it
// a near tie, which no float64 can settle.
func TestRandomChainsMatchTheModel(t *testing.T) {
	r, tried := rand.New(rand.NewPCG(1, 1)), 0
	for trial := range 240 {
		m := randomChain(r, 1+r.IntN(6), trial%2 == 0)
		if whyNoLimit(m, true) != "" {
			continue
		}
		o := newModel(m, r.IntN(m.Len()))
		for range r.IntN(6) {
			o.step()
		}
		tie := o.distance()
		for _, epsilon := range []*big.Rat{rat("1/4"), tie, new(big.Rat).Sub(tie, rat("1e-40"))} {
			if epsilon.Cmp(rat("1e-4")) < 0 || epsilon.Cmp(rat("1")) >= 0 {
				continue
			}
			tried++
			want, what := modelTimes(m, epsilon), fmt.Sprintf("trial %d at ε = %v", trial, epsilon)
			got := testkit.Must(Time(t.Context(), m, Options{Epsilon: epsilon}))
			wantExact(t, what, got.Time, quantity.Int(slices.Max(want)))
			if worst := slices.Index(want, slices.Max(want)); got.Start != worst || got.Ended != nil {
				t.Errorf("%s: start %d (%v), want %d", what, got.Start, got.Ended, worst)
			}
			for x, q := range testkit.Must(Times(t.Context(), m, Options{Epsilon: epsilon})) {
				wantExact(t, what, q, quantity.Int(want[x]))
			}
		}
	}
	if tried < 300 {
		t.Errorf("only %d cases were tried", tried)
	}
}

func TestSmallChains(t *testing.T) {
	for _, c := range []struct {
		rows, epsilon string
		time, start   int
	}{
		{"1", "1/4", 0, 0},
		{"* 1/4; 1/4 *", "1/4", 1, 0},
		{"* 19/20; 19/20 *", "1/4", 7, 0},
		{"* 1/2; 1/2 *", "1/2", 0, 0},
		{"* 1e-9; 3e-9 *", "1/4", 274653072, 1},
		{"1/2 1/2 0; 0 1/2 1/2; 1/2 0 1/2", "1/4", 2, 0},
		{"* 1/4; 1/4 *", "1e-30", 99, 0},
		{"* 1/4; 1/4 *", "1e-400", 1328, 0},
		{"* 1/2; 1e-400 *", "1/4", 2, 0},
		// The distance from state 0 stays at exactly 1/4 for three steps.
		{"0 1/4 0 0 *; 0 0 1 0 0; 0 0 0 1 0; 0 0 0 0 1; 0 0 0 0 1", "1/4", 3, 1},
	} {
		got := testkit.Must(Time(t.Context(), matrix(c.rows), Options{Epsilon: rat(c.epsilon)}))
		wantExact(t, c.rows, got.Time, quantity.Int(c.time))
		if got.Start != c.start {
			t.Errorf("%s: start %d, want %d", c.rows, got.Start, c.start)
		}
	}
}

func TestChainsThatNeverMix(t *testing.T) {
	for rows, why := range map[string]string{
		"0 1; 1 0":                               "period 2",
		"1/2 1/2 0; 0 0 1; 0 1 0":                "period 2",
		"0 1/4 3/4 0; 0 1 0 0; 0 0 0 1; 0 0 1 0": "2 closed classes",
	} {
		m := matrix(rows)
		got, each := testkit.Must(Time(t.Context(), m, Options{})), testkit.Must(Times(t.Context(), m, Options{}))
		if !strings.Contains(got.Time.Why(), why) || got.Start != -1 || len(each) != m.Len() || !each[0].IsNull() {
			t.Errorf("%s: got %+v and %v, want none, for %q", rows, got, each, why)
		}
	}
}

// From the lighter of two states left at rates a and 3a, the distance is ¾(1−4a)^t.
// So τ = ⌈ln 3/−ln(1−4a)⌉ = ⌈ln 3/4a − (ln 3)/2 − O(a)⌉, and the digits are those of (ln 3)/4.
func TestTinyRates(t *testing.T) {
	got := testkit.Must(Time(t.Context(), matrix("* 1e-20; 3e-20 *"), Options{}))
	wantExact(t, "τ", got.Time, quantity.Rat(rat("27465307216702742285")))

	got = testkit.Must(Time(t.Context(), matrix("* 1e-312; 3e-312 *"), Options{}))
	digits, _ := got.Time.Rat()
	if text := digits.RatString(); len(text) != 312 || !strings.HasPrefix(text, "27465307216702742284881130923063") {
		t.Errorf("τ = %s", text)
	}
}

// The time is right if the law, found another way, is unmixed just before it and mixed at it.
func TestSlowChainsCrossEpsilonAtTheirTime(t *testing.T) {
	for _, m := range []*enumerate.Matrix{
		local(hardcore.InsertDelete, "bipartite:4x4", "1e7"),
		local(hardcore.InsertDelete, "bipartite:2x3", "1e30"),
	} {
		got := testkit.Must(Time(t.Context(), m, Options{}))
		τ, exact := got.Time.Rat()
		if !exact || τ.Cmp(rat("1e20")) < 0 {
			t.Fatalf("τ = %v", got.Time)
		}
		before, at := squared(m, got.Start, τ.Num())
		if quarter := big.NewFloat(0.25); before.Cmp(quarter) <= 0 || at.Cmp(quarter) > 0 {
			t.Errorf("τ = %v, but the distances are %v and %v", got.Time, before, at)
		}
	}
}

// squared returns the distances from x at times t−1 and t, in 512-bit floats.
func squared(m *enumerate.Matrix, x int, t *big.Int) (before, at *big.Float) {
	n, term := m.Len(), new(big.Float).SetPrec(512)
	product := func(a, b []big.Float) []big.Float {
		c := make([]big.Float, len(a))
		for i := range c {
			for k := range n {
				c[i].Add(&c[i], term.Mul(&a[i/n*n+k], &b[k*n+i%n]))
			}
		}
		return c
	}
	distance := func(law []big.Float) *big.Float {
		sum := new(big.Float).SetPrec(512)
		for y := range law {
			sum.Add(sum, term.Abs(term.Sub(&law[y], term.SetRat(m.Pi.At(y)))))
		}
		return sum.SetMantExp(sum, -1)
	}
	p, law := make([]big.Float, n*n), make([]big.Float, n)
	for i := range p {
		p[i].SetPrec(512).SetRat(m.Prob(i/n, i%n))
	}
	law[x].SetInt64(1)
	for rest, square := new(big.Int).Sub(t, one), p; rest.Sign() > 0; rest.Rsh(rest, 1) {
		if rest.Bit(0) == 1 {
			law = product(law, square)
		}
		square = product(square, square)
	}
	return distance(law), distance(product(law, p))
}

func TestContinuousTime(t *testing.T) {
	ln := func(text string) quantity.Quantity { return quantity.Rat(rat(text)).Log() }
	for _, c := range []struct {
		rows, epsilon string
		want          quantity.Quantity // ln(π_max/ε) over the sum of the two rates
	}{
		{"0 1; 1 0", "1/4", ln("2").Div(quantity.Int(2))},
		{"0 1; 1 0", "0.4999999", ln("5000000/4999999").Div(quantity.Int(2))},
		{"* 1/10; 3/10 *", "1e-30", ln("0.75e30").Div(quantity.Frac(2, 5))},
		{"* 1e-20; 3e-20 *", "1/4", ln("3").Mul(quantity.Rat(rat("0.25e20")))},
		{"* 1/7; 0 1", "1/4", ln("4").Mul(quantity.Int(7))},
	} {
		got := testkit.Must(Time(t.Context(), matrix(c.rows), Options{Epsilon: rat(c.epsilon), Continuous: true}))
		wantClose(t, c.rows, got.Time, c.want, 1e-9)
	}
	wantExact(t, "one state", testkit.Must(Time(t.Context(), matrix("1"), Options{Continuous: true})).Time,
		quantity.Int(0))
}

// Slowing a chain down by holding only rescales continuous time, but takes it through
// other series and powers.
func TestHoldingRescalesContinuousTime(t *testing.T) {
	m, opts := local(hardcore.InsertDelete, "grid:3x4", "3"), Options{Continuous: true}
	plain, slow := testkit.Must(Time(t.Context(), m, opts)), testkit.Must(Time(t.Context(),
		testkit.Must(m.Held(rat("99/100"))), opts))
	wantClose(t, "τ", slow.Time, plain.Time.Mul(quantity.Int(100)), 1e-9)
	if slow.Start != plain.Start {
		t.Errorf("the worst start is %d, and %d when held", plain.Start, slow.Start)
	}
}

// From a corner of the cube the law depends only on the distance from it, so it mixes
// as Ehrenfest's urn does. The cube has states enough for several chunks.
func TestTheCubeMixesAsTheUrn(t *testing.T) {
	const d = 12
	rows := make([][]*big.Rat, d+1)
	for k := range rows {
		for j := range rows {
			rows[k] = append(rows[k], big.NewRat(map[int]int64{k - 1: int64(k), k + 1: int64(d - k)}[j], 1))
		}
	}
	cube, urn := build(testkit.Must(explicit.Walk(fixtures.Hypercube(d)))), weighted(rows)
	for _, hold := range []string{"1/2", "99/100"} {
		cube, urn := testkit.Must(cube.Held(rat(hold))), testkit.Must(urn.Held(rat(hold)))
		wantExact(t, "τ", testkit.Must(Time(t.Context(), cube, Options{})).Time,
			testkit.Must(Time(t.Context(), urn, Options{From: []int{0}})).Time)
	}
	want := testkit.Must(Time(t.Context(), urn, Options{Continuous: true, From: []int{0}})).Time
	wantClose(t, "continuous τ", testkit.Must(Time(t.Context(), cube, Options{Continuous: true})).Time, want, 1e-9)
}

func TestSymmetriesAndThreadsChangeNothing(t *testing.T) {
	for _, m := range []*enumerate.Matrix{
		local(hardcore.JerrumSinclair, "grid:3x4", "2"),
		local(hardcore.InsertDelete, "grid:3x4", "30"),
	} {
		each := testkit.Must(Times(chain.WithThreads(t.Context(), 3), m, Options{From: ints.UpTo[int](m.Len())}))
		largest := quantity.Max(each...)
		worst := slices.IndexFunc(each, func(q quantity.Quantity) bool {
			return quantity.Equal(q, largest) == quantity.True
		})
		for x, q := range testkit.Must(Times(t.Context(), m, Options{})) {
			wantExact(t, "τ_x by orbits", q, each[x])
		}
		for threads := 1; threads < 4; threads += 2 {
			got := testkit.Must(Time(chain.WithThreads(t.Context(), threads), m, Options{}))
			if wantExact(t, "τ", got.Time, largest); got.Start != worst {
				t.Errorf("start %d on %d threads, want %d", got.Start, threads, worst)
			}
		}
	}
}

func TestWorkThatEndsEarlyLeavesATrueInterval(t *testing.T) {
	m := local(hardcore.InsertDelete, "grid:3x4", "100")
	τ, _ := testkit.Must(Time(t.Context(), m, Options{})).Time.Rat()
	intervals := 0
	for budget := int64(1); budget < 1e9; budget *= 7 {
		got := testkit.Must(Time(t.Context(), m, Options{Budget: chain.Budget(budget)}))
		if !holds(got.Time, τ) || got.Time.Status() != quantity.Exact && !errors.Is(got.Ended, chain.ErrLimit) {
			t.Errorf("budget %d: %v (%v), but τ = %v", budget, got.Time, got.Ended, τ)
		}
		if got.Time.Status() == quantity.Certified {
			intervals++
		}
	}
	if intervals < 5 {
		t.Errorf("only %d budgets ran out", intervals)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got := testkit.Must(Time(chain.WithProgress(ctx, func(string, int, int) { cancel() }), m, Options{}))
	if !holds(got.Time, τ) || !errors.Is(got.Ended, context.Canceled) {
		t.Errorf("cancelled: %v (%v), but τ = %v", got.Time, got.Ended, τ)
	}
}

func TestBadOptions(t *testing.T) {
	for _, opts := range []Options{{Epsilon: rat("0")}, {Epsilon: rat("1")}, {From: []int{2}}, {From: []int{-1}}} {
		if _, err := Time(t.Context(), matrix("* 1/4; 1/4 *"), opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
}

func TestSpectralBounds(t *testing.T) {
	gap, half, quarter := quantity.Frac(1, 10), quantity.Frac(1, 2), quantity.Frac(1, 4)
	ln2 := quantity.Int(2).Log()
	wantClose(t, "upper", SpectralUpper(gap, half, quarter), ln2.Mul(quantity.Int(30)), 1e-12)
	wantClose(t, "lower", SpectralLower(gap, quarter), ln2.Mul(quantity.Frac(9, 2)), 1e-12)
}
