package mmatrix

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/internal/work"
)

// ratesOf returns the chain whose row x is what row adds. It skips loops and repeated targets.
func ratesOf(n int, row func(x int, add func(y int, rate float64))) *Rates {
	r := &Rates{Offsets: []int{0}}
	r.Extended = func(e int) extended.Float { return extended.From(r.Floats[e]) }
	for x := range n {
		row(x, func(y int, rate float64) {
			if y != x && !slices.Contains(r.Targets[r.Offsets[x]:], int32(y)) {
				r.Targets = append(r.Targets, int32(y))
				r.Floats = append(r.Floats, rate)
			}
		})
		r.Offsets = append(r.Offsets, len(r.Targets))
	}
	return r
}

// randomRates has a cycle through all states and further random transitions.
func randomRates(rng *rand.Rand, n, degree int, rate func() float64) *Rates {
	return ratesOf(n, func(x int, add func(int, float64)) {
		add((x+1)%n, rate()/float64(degree))
		for range degree - 1 {
			add(rng.IntN(n), rate()/float64(degree))
		}
	})
}

func driftingTorus(side int) *Rates {
	rng := rand.New(rand.NewPCG(3, 4))
	return ratesOf(side*side, func(x int, add func(int, float64)) {
		i, j := x/side, x%side
		add(i*side+(j+1)%side, 0.3+rng.Float64()/10)
		add(i*side+(j+side-1)%side, 0.05)
		add((i+1)%side*side+j, 0.25)
		add((i+side-1)%side*side+j, 0.1+rng.Float64()/10)
	})
}

func stoppedAt(rates *Rates, states ...int) *System {
	s := &System{rates, make([]bool, rates.len())}
	for _, x := range states {
		s.Stopped[x] = true
	}
	return s
}

func ones(n int) []extended.Float { return slices.Repeat([]extended.Float{extended.From(1)}, n) }

// gauss solves a system by plain elimination, in so many bits that cancellation does no harm.
func gauss(s *System, side Side, b []extended.Float, bits uint) []*big.Float {
	n := s.len()
	number := func(x float64) *big.Float { return new(big.Float).SetPrec(bits).SetFloat64(x) }
	a := make([][]*big.Float, n)
	for x := range a {
		for range n + 1 {
			a[x] = append(a[x], number(0))
		}
		if s.Stopped[x] {
			a[x][x] = number(1)
		} else {
			a[x][n] = number(b[x].Float64())
		}
	}
	s.eachArc(func(x, y int32, e int) {
		a[x][x].Add(a[x][x], number(s.Floats[e]))
		if side == Left {
			x, y = y, x
		}
		if !s.Stopped[x] && !s.Stopped[y] {
			a[x][y] = number(-s.Floats[e])
		}
	})
	term := number(0)
	for k := range a {
		for i := range a {
			factor := number(0).Quo(a[i][k], a[k][k])
			for j := k; j <= n && i != k && factor.Sign() != 0; j++ {
				a[i][j].Sub(a[i][j], term.Mul(factor, a[k][j]))
			}
		}
	}
	u := make([]*big.Float, n)
	for x := range u {
		u[x] = number(0).Quo(a[x][n], a[x][x])
	}
	return u
}

func wantSolution(t *testing.T, name string, got Solution, want []*big.Float) {
	t.Helper()
	if !(got.Error < 1e-8) {
		t.Errorf("%s: the error is %g", name, got.Error)
	}
	for x, value := range got.Values {
		approximation := new(big.Float).SetRat(value.Rat())
		miss := new(big.Float).Sub(want[x], approximation)
		if miss.Abs(miss).Cmp(new(big.Float).Mul(approximation, big.NewFloat(got.Error))) > 0 {
			t.Fatalf("%s: entry %d is %.17g ± %g of it, want %.17g", name, x, approximation, got.Error, want[x])
		}
	}
}

func TestBothMethodsAgreeWithGauss(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		n := 2 + rng.IntN([]int{30, 20, 12}[trial%3])
		rare := []float64{1, 1e-30, 1e-305}[trial%3]
		rates := randomRates(rng, n, 1+rng.IntN(n), func() float64 {
			return []float64{1, rare}[rng.IntN(2)] * (0.5 + rng.Float64()/2)
		})
		s := stoppedAt(rates, rng.IntN(n), rng.IntN(n))
		side := Side(trial%2 == 0)
		name := fmt.Sprint("trial ", trial)
		want := gauss(s, side, ones(n), uint(200-8*math.Log2(rare)))
		factors := testkit.Must(s.Factorise(t.Context(), time.Second))
		wantSolution(t, name, factors.Solve(side, ones(n)), want)

		// With rare transitions the iteration may fail, but it must not be wrong.
		iterated, err := newIteration(s, side).solve(t.Context(), ones(n), time.Millisecond)
		if err == nil {
			wantSolution(t, name+", iterated", iterated, want)
		} else if rare == 1 {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func wantClose(t *testing.T, a, b Solution) {
	t.Helper()
	if !(max(a.Error, b.Error) < 1e-8) {
		t.Errorf("the errors are %g and %g", a.Error, b.Error)
	}
	for x, value := range a.Values {
		if value != b.Values[x] && !(math.Abs(value.Div(b.Values[x]).Float64()-1) <= a.Error+b.Error) {
			t.Fatalf("entry %d is %v or %v", x, value, b.Values[x])
		}
	}
}

func TestTheMethodsAgreeOnLargerChains(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	star := ratesOf(1500, func(x int, add func(int, float64)) {
		add(1, 0.5)
		for y := 0; y < 1500 && x == 1; y++ {
			add(y, 1.0/1500)
		}
	})
	for _, rates := range []*Rates{driftingTorus(35), randomRates(rng, 1100, 3, rng.Float64), star} {
		s := stoppedAt(rates, 7)
		b := ones(s.len())
		factors := testkit.Must(s.Factorise(t.Context(), time.Minute))
		for _, side := range []Side{Left, Right} {
			eliminated := factors.Solve(side, b)
			wantClose(t, eliminated, testkit.Must(newIteration(s, side).solve(t.Context(), b, time.Second)))
			wantClose(t, eliminated, testkit.Must(newIteration(s, side).refineWith(t.Context(), factors, b, eliminated)))
		}
		columns := kernel.NewDense(s.len(), 3, slices.Repeat([]float64{0, 1, 2}, s.len()))
		testkit.Must(0, factors.Floats().Solve(t.Context(), columns))
		times := factors.Solve(Right, b)
		for x, time := range toFloats(times.Values) {
			if x != 7 && (columns.At(x, 0) != 0 || math.Abs(columns.At(x, 2)/time-2) > 4*times.Error) {
				t.Fatalf("row %d is %v, and the time is %v", x, columns.Row(x), time)
			}
		}
	}
}

// Two fast halves pass mass at the rates 1e-30 and 3e-30. Sweeps settle at once with equal halves,
// and leave a residual far below roundoff.
func TestANearlyReducibleChainDoesNotFoolTheIteration(t *testing.T) {
	const half = 520
	rates := ratesOf(2*half, func(x int, add func(int, float64)) {
		for _, y := range []int{x + 1, 3*x + 1, 7*x + 5} { // permutations, so that each half has a uniform law
			add(x/half*half+y%half, 0.25)
		}
		add((x+half)%(2*half), float64(1+2*(x/half))*0x1p-100)
	})
	// Repeated targets were skipped, so the rows are made to have the same sums as the columns again.
	for x := range rates.len() {
		for e := rates.Offsets[x]; e < rates.Offsets[x+1]-1; e++ {
			hits := 0
			for _, y := range []int{x + 1, 3*x + 1, 7*x + 5} {
				hits += ints.Indicator(y%half == int(rates.Targets[e])%half)
			}
			rates.Floats[e] *= float64(hits)
		}
	}
	all := [][]int{ints.UpTo[int](2 * half)}
	law := testkit.Must(Stationary(t.Context(), rates, all, time.Minute))
	want := slices.Repeat([]*big.Float{big.NewFloat(0.75 / half)}, half)
	wantSolution(t, "π", law, append(want, slices.Repeat([]*big.Float{big.NewFloat(0.25 / half)}, half)...))
	if _, err := Stationary(t.Context(), rates, all, 2*time.Millisecond); !errors.Is(err, work.ErrBudget) {
		t.Errorf("with no budget for elimination: %v", err)
	}
}

// A walk on a grid that drifts to one corner has π(i,j) in proportion to 2^(−60(i+j)).
func TestProbabilitiesFarBelowTheRangeOfFloats(t *testing.T) {
	const side = 40
	rates := ratesOf(side*side, func(x int, add func(int, float64)) {
		i, j := x/side, x%side
		add(max(i-1, 0)*side+j, 0.25)
		add(i*side+max(j-1, 0), 0.25)
		add(min(i+1, side-1)*side+j, 0x1p-62)
		add(i*side+min(j+1, side-1), 0x1p-62)
	})
	var want []*big.Float
	for x := range side * side {
		want = append(want, new(big.Float).SetMantExp(big.NewFloat(1), -60*(x/side+x%side)))
	}
	all := [][]int{ints.UpTo[int](side * side)}
	wantSolution(t, "π", testkit.Must(Stationary(t.Context(), rates, all, time.Minute)), want)
}

func BenchmarkStationary(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, test := range []struct {
		name  string
		rates func() *Rates
	}{
		{"torus", func() *Rates { return driftingTorus(223) }},
		{"dense", func() *Rates { return randomRates(rng, 500, 2000, rng.Float64) }},
		{"sparse", func() *Rates { return randomRates(rng, 1_000_000, 6, rng.Float64) }},
	} {
		b.Run(test.name, func(b *testing.B) {
			rates := test.rates()
			all := [][]int{ints.UpTo[int](rates.len())}
			for b.Loop() {
				b.ReportMetric(testkit.Must(Stationary(b.Context(), rates, all, time.Minute)).Error*1e9, "error/1e-9")
			}
		})
	}
}

// The second half is entered at the rate 1e-30 and left slowly, so sweeps are slow to empty it. The
// budget allows no elimination.
func TestIterationFindsRareStates(t *testing.T) {
	const half = 600
	for _, entry := range []float64{0.1, 1e-30} {
		rng := rand.New(rand.NewPCG(7, 8))
		rates := ratesOf(2*half, func(x int, add func(int, float64)) {
			for _, y := range []int{x + 1, rng.IntN(half), rng.IntN(half), rng.IntN(half), rng.IntN(half)} {
				add(x/half*half+y%half, rng.Float64()/6)
			}
			add((x+half)%(2*half), []float64{entry, 0.02}[x/half])
		})
		const budget = 12 * time.Millisecond
		s := stoppedAt(rates, 0)
		if _, err := s.Factorise(t.Context(), budget); !errors.Is(err, work.ErrBudget) {
			t.Fatalf("elimination gave %v", err)
		}
		law := testkit.Must(Stationary(t.Context(), rates, [][]int{ints.UpTo[int](2 * half)}, budget))
		b := make([]extended.Float, s.len())
		for e, y := range s.Targets[:s.Offsets[1]] {
			b[y] = s.Extended(e).Mul(law.Values[0])
		}
		eliminated := testkit.Must(s.Factorise(t.Context(), time.Minute)).Solve(Left, b)
		eliminated.Values[0] = law.Values[0]
		wantClose(t, law, eliminated)
	}
}
