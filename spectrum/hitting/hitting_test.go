package hitting

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/mmatrix"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

// A model is a transition matrix, on which the tests work naively in fractions.
type model [][]*big.Rat

// randomModel returns, by turns, a sparse chain that is often reducible, a periodic one, one with
// transitions of about 1e-30, and a dense one.
func randomModel(rng *rand.Rand, kind int) model {
	n := 2 + 2*rng.IntN(4)
	rare, _ := new(big.Rat).SetString("1e-30")
	p := make(model, n)
	for x := range p {
		weights := make([]*big.Rat, n)
		for y := range weights {
			weights[y] = big.NewRat(1+rng.Int64N(9), 1)
			switch {
			case kind == 0 && rng.IntN(n) > 0, kind == 1 && (x+y)%2 == 0:
				weights[y].SetInt64(0)
			case kind == 2 && x/2 != y/2:
				weights[y].Mul(weights[y], rare)
			}
		}
		if !slices.ContainsFunc(weights, func(w *big.Rat) bool { return w.Sign() > 0 }) {
			weights[rng.IntN(n)].SetInt64(1)
		}
		p[x] = chain.NewWeights(weights).Probabilities()
	}
	return p
}

// solve returns the f with f = b + Pf on the free states, and f = b on the others.
func (p model) solve(free func(x int) bool, b func(x int) int) []*big.Rat {
	n := len(p)
	a := make([][]big.Rat, n)
	for x := range a {
		a[x] = make([]big.Rat, n+1)
		a[x][x].SetInt64(1)
		a[x][n].SetInt64(int64(b(x)))
		for y := 0; y < n && free(x); y++ {
			a[x][y].Sub(&a[x][y], p[x][y])
		}
	}
	for k := range a {
		for i := range a {
			factor := new(big.Rat).Quo(&a[i][k], &a[k][k])
			for j := k; j <= n && i != k && factor.Sign() != 0; j++ {
				a[i][j].Sub(&a[i][j], new(big.Rat).Mul(factor, &a[k][j]))
			}
		}
	}
	f := make([]*big.Rat, n)
	for x := range f {
		f[x] = new(big.Rat).Quo(&a[x][n], &a[x][x])
	}
	return f
}

// entering returns, by start, the probability of first entering the target in the given part of it.
func (p model) entering(target, part []int) []*big.Rat {
	can := slices.Clone(target)
	for i := 0; i < len(can); i++ {
		for x := range p {
			if p[x][can[i]].Sign() > 0 && !slices.Contains(can, x) {
				can = append(can, x)
			}
		}
	}
	return p.solve(
		func(x int) bool { return slices.Contains(can[len(target):], x) },
		func(x int) int { return ints.Indicator(slices.Contains(part, x)) })
}

// times returns nil where the time is infinite.
func (p model) times(target []int) []*big.Rat {
	arrives := p.entering(target, target)
	certain := func(x int) bool { return arrives[x].Cmp(big.NewRat(1, 1)) == 0 }
	free := func(x int) bool { return certain(x) && !slices.Contains(target, x) }
	h := p.solve(free, func(x int) int { return ints.Indicator(free(x)) })
	for x := range h {
		if !certain(x) {
			h[x] = nil
		}
	}
	return h
}

func (p model) matrix(t *testing.T) *enumerate.Matrix {
	return testkit.Must(enumerate.Build(t.Context(), testkit.Must(explicit.Dense(p, nil)), enumerate.Options{}))
}

// wantValue checks that q holds want to the given relative width, which is 0 if q must be exact.
func wantValue(t *testing.T, name string, q quantity.Quantity, want *big.Rat, width float64) {
	t.Helper()
	if want == nil || q.IsNull() {
		if want != nil || q.Why() == "" {
			t.Errorf("%s = %v, want %v", name, q, want)
		}
		return
	}
	room := new(big.Rat).Mul(want, new(big.Rat).SetFloat64(width))
	if q.Lower().Cmp(want) > 0 || q.Upper().Cmp(want) < 0 || room.Add(room, q.Lower()).Cmp(q.Upper()) < 0 {
		t.Errorf("%s = %v, want %v", name, q, quantity.Rat(want).Decimal(17))
	}
}

func TestOneTargetAgreesWithTheModel(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	infinite := 0
	for trial := range 80 {
		p := randomModel(rng, max(0, trial%6-2))
		m := p.matrix(t)
		target := rng.Perm(len(p))[:1+rng.IntN(2)]
		start := rng.IntN(len(p))
		name := fmt.Sprint("trial ", trial)

		exact := testkit.Must(To(t.Context(), m, target, Options{}))
		var unknown []int
		want := p.times(target)
		for x, time := range want {
			if time != nil && time.Sign() > 0 {
				unknown = append(unknown, x)
			}
			infinite += ints.Indicator(time == nil)
		}
		certified := *exact
		certified.Vector = testkit.Must(certifiedTimes(t.Context(), m, unknown, time.Second))
		for x := range p {
			wantValue(t, name, exact.From(x), want[x], 0)
			wantValue(t, name+", in floats", certified.From(x), want[x], 1e-12)
			if worst := want[exact.Worst()]; worst != nil && (want[x] == nil || want[x].Cmp(worst) > 0) {
				t.Errorf("%s: %d is a worse start than %d", name, x, exact.Worst())
			}
		}

		law := testkit.Must(Probabilities(t.Context(), m, target, start, Options{}))
		a, _ := newArrival(m, testkit.Must(indicator(m, target)), start)
		inFloats := law
		if len(a.before) > 0 {
			inFloats = testkit.Must(a.certifiedLaw(t.Context(), time.Second))
		}
		for _, y := range target {
			want := p.entering(target, []int{y})[start]
			wantValue(t, name+", arrival", law.Quantity(y), want, 0)
			wantValue(t, name+", arrival in floats", inFloats.Quantity(y), want, 1e-12)
		}
	}
	if infinite == 0 {
		t.Error("no time was infinite")
	}
}

func TestAllPairsAgreeWithTheModel(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 16 {
		p := randomModel(rng, trial%4)
		m := p.matrix(t)
		name := fmt.Sprint("trial ", trial)
		exact := testkit.Must(AllPairs(t.Context(), m, AnyStart, Options{}))
		if !m.Irreducible() {
			wantValue(t, name, exact.Kemeny, nil, 0)
			continue
		}
		floatLaw := testkit.Must(mmatrix.Stationary(t.Context(), m.Rates(), m.Members(), time.Second))
		law := &enumerate.Law{Vector: enumerate.CertifiedVector(floatLaw)}
		worst, kemeny := new(big.Rat), new(big.Rat)
		for y := range p {
			times := p.times([]int{y})
			worst = slices.MaxFunc(append(times, worst), (*big.Rat).Cmp)
			pi := big.NewRat(1, 1) // Kac's formula: 1/π(y) is the mean time of return
			for x, time := range times {
				pi.Add(pi, new(big.Rat).Mul(p[y][x], time))
			}
			wantValue(t, name+", π", law.Quantity(y), pi.Inv(pi), 1e-12)
			kemeny.Add(kemeny, pi.Mul(pi, times[0]))
		}
		problem := &pairProblem{m: m, law: law, group: m.Symmetries(t.Context()), start: AnyStart}
		for method, got := range []Pairs{
			exact,
			problem.combine(testkit.Must(problem.certifiedTargets(t.Context(), time.Second))),
			problem.combine(testkit.Must(problem.targetsFromOneFactorisation(t.Context(), time.Second))),
		} {
			width := 1e-10 * float64(method)
			wantValue(t, fmt.Sprint(name, ", time by method ", method), got.Time, worst, width)
			wantValue(t, fmt.Sprint(name, ", its pair by method ", method), got.Time, p.times([]int{got.To})[got.From], width)
			wantValue(t, fmt.Sprint(name, ", Kemeny by method ", method), got.Kemeny, kemeny, width)
		}
	}
}

// The chain goes from 0 to 2 by two rare steps in a row, and returns by one. So floats hold every
// probability and every time to the likeliest state, but not the time to 2.
func TestTimesBeyondFloatsAreLeftToTheGeneralMethod(t *testing.T) {
	rare := new(big.Rat).SetFloat64(0x1p-600)
	half, zero := big.NewRat(1, 2), new(big.Rat)
	rest := func(of *big.Rat) *big.Rat { return new(big.Rat).Sub(of, rare) }
	p := model{
		{rest(big.NewRat(1, 1)), rare, zero},
		{half, rest(half), rare},
		{zero, rare, rest(big.NewRat(1, 1))},
	}
	m := p.matrix(t)
	law := testkit.Must(m.StationaryLaw(t.Context()))
	problem := &pairProblem{m: m, law: law, group: m.Symmetries(t.Context()), start: AnyStart}
	if _, err := problem.targetsFromOneFactorisation(t.Context(), time.Second); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("the fast method gave the error %v, want a limit", err)
	}
	got := problem.combine(testkit.Must(problem.certifiedTargets(t.Context(), time.Second)))
	wantValue(t, "the time", got.Time, p.times([]int{2})[0], 1e-10)
}

func TestStatesThatDoNotExistAreRefused(t *testing.T) {
	m := randomModel(rand.New(rand.NewPCG(1, 1)), 3).matrix(t)
	_, none := To(t.Context(), m, nil, Options{})
	_, target := To(t.Context(), m, []int{m.Len()}, Options{})
	_, start := Probabilities(t.Context(), m, []int{0}, -1, Options{})
	_, pairs := AllPairs(t.Context(), m, m.Len(), Options{})
	if errs := []error{none, target, start, pairs}; slices.Contains(errs, nil) {
		t.Error(errs)
	}
}
