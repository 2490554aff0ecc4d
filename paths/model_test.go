package paths_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
)

// randomChain returns an irreducible chain with a few loops, whose weights have up
// to so many digits.
func randomChain(t testing.TB, rng *rand.Rand, n, digits int, reversible bool) *enumerate.Matrix {
	t.Helper()
	rows := make([][]*big.Rat, n)
	for x := range rows {
		for range n {
			rows[x] = append(rows[x], new(big.Rat))
		}
	}
	join := func(x, y int) {
		rows[x][y], _ = new(big.Rat).SetString(fmt.Sprintf("%de%d", 1+rng.IntN(9), rng.IntN(digits)))
		if reversible {
			rows[y][x].Set(rows[x][y])
		}
	}
	order := rng.Perm(n)
	for i, x := range order {
		join(x, order[(i+1)%n])
	}
	for range rng.IntN(n) {
		join(rng.IntN(n), rng.IntN(n))
	}
	for _, row := range rows {
		sum := new(big.Rat)
		for _, p := range row {
			sum.Add(sum, p)
		}
		for _, p := range row {
			p.Quo(p, sum)
		}
	}
	return dense(t, rows, nil)
}

func dense(t testing.TB, rows [][]*big.Rat, names []string) *enumerate.Matrix {
	t.Helper()
	c, err := explicit.Dense(rows, names)
	if err != nil {
		t.Fatal(err)
	}
	return chaintest.Matrix(t, c)
}

func mul(factors ...*big.Rat) *big.Rat {
	z := big.NewRat(1, 1)
	for _, factor := range factors {
		z.Mul(z, factor)
	}
	return z
}

// A model is a problem as its definition states it.
type model struct {
	m      *enumerate.Matrix
	pi     enumerate.Fractions
	other  func(x, y int) *big.Rat // P′
	odd    bool
	closed bool
}

// check adds up a result's routes in fractions, and compares every figure.
func (d model) check(t *testing.T, r *paths.Result) {
	t.Helper()
	type step [2]int
	loads, weighted, carried := map[step]*big.Rat{}, map[step]*big.Rat{}, map[step]*big.Rat{}
	add := func(sums map[step]*big.Rat, at step, term *big.Rat) {
		if sums[at] == nil {
			sums[at] = new(big.Rat)
		}
		sums[at].Add(sums[at], term)
	}
	resistance := func(x, y int) *big.Rat { return new(big.Rat).Inv(mul(d.pi.At(x), d.m.Prob(x, y))) }
	err := r.Each(t.Context(), func(route paths.Route) error {
		s := route.States
		x, y, length := s[0], s[len(s)-1], len(s)-1
		if d.odd && length%2 == 0 || route.Share.Sign() <= 0 {
			return fmt.Errorf("the route %v", route)
		}
		add(carried, step{x, y}, route.Share)
		weight, total := mul(d.pi.At(x), d.other(x, y), route.Share), new(big.Rat)
		for i := range length {
			total.Add(total, resistance(s[i], s[i+1]))
		}
		for i := range length {
			add(loads, step{s[i], s[i+1]}, mul(weight, big.NewRat(int64(length), 1), resistance(s[i], s[i+1])))
			add(weighted, step{s[i], s[i+1]}, mul(weight, total))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	top, heaviest := new(big.Rat), new(big.Rat)
	for x := range d.m.Len() {
		for y := range d.m.Len() {
			at := step{x, y}
			needed := d.other(x, y).Sign() > 0 && (d.odd || x != y)
			if needed != (carried[at] != nil) || needed && !carried[at].IsInt() {
				t.Fatalf("%s: the pair %v carries %v", r.Scheme, at, carried[at])
			}
			add(loads, at, new(big.Rat))
			add(weighted, at, new(big.Rat))
			if r.Load(x, y).Cmp(loads[at]) != 0 {
				t.Fatalf("%s: the load of %v is %v, want %v", r.Scheme, at, r.Load(x, y), loads[at])
			}
			top = slices.MaxFunc([]*big.Rat{top, loads[at]}, (*big.Rat).Cmp)
			heaviest = slices.MaxFunc([]*big.Rat{heaviest, weighted[at]}, (*big.Rat).Cmp)
		}
	}
	if quantity.Equal(r.Congestion, quantity.Rat(top)) != quantity.True || r.Load(r.From, r.To).Cmp(top) != 0 {
		t.Fatalf("%s: congestion %v at %d, %d, want %v", r.Scheme, r.Congestion, r.From, r.To, top)
	}
	if d.closed && (r.Weighted.Lower().Cmp(heaviest) > 0 || r.Weighted.Upper().Cmp(heaviest) < 0) {
		t.Fatalf("%s: ι is %v, want %v", r.Scheme, r.Weighted, heaviest)
	}
}

// least finds the least shortest route by trying each length in turn.
func (d model) least(x, y int) []int {
	var extend func(route []int, left int) []int
	extend = func(route []int, left int) []int {
		last := route[len(route)-1]
		if left == 0 && last == y {
			return route
		}
		for z := 0; z < d.m.Len() && left > 0; z++ {
			if d.m.Prob(last, z).Sign() > 0 {
				if found := extend(append(route, z), left-1); found != nil {
					return found
				}
			}
		}
		return nil
	}
	for length := 1; ; length++ {
		if !d.odd || length%2 == 1 {
			if route := extend([]int{x}, length); route != nil {
				return route
			}
		}
	}
}

// stay is the identity matrix.
func stay(x, y int) *big.Rat {
	if x == y {
		return big.NewRat(1, 1)
	}
	return new(big.Rat)
}

// problems returns each kind of problem on a chain, beside its model.
func problems(t *testing.T, m *enumerate.Matrix) map[*paths.Problem]model {
	t.Helper()
	pi, err := m.Stationary(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	all := map[*paths.Problem]model{
		pose(t, paths.OddWalks, m): {m, pi, stay, true, true},
		pose(t, paths.AllPairs, m): {m, pi, func(_, y int) *big.Rat { return pi.At(y) }, false, false},
	}
	rows := make([][]*big.Rat, m.Len()) // of (P + Π)/2
	for x := range rows {
		for y := range rows {
			rows[x] = append(rows[x], mul(new(big.Rat).Add(m.Prob(x, y), pi.At(y)), big.NewRat(1, 2)))
		}
	}
	other := dense(t, rows, nil)
	for _, odd := range []bool{false, true} {
		p, err := paths.Comparison(t.Context(), m, other, odd)
		if err != nil {
			t.Fatal(err)
		}
		all[p] = model{m, pi, other.Prob, odd, false}
	}
	return all
}

func TestRandomChainsAgreeWithTheDefinitions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		m := randomChain(t, rng, 2+rng.IntN(6), []int{1, 3, 40, 1, 300}[trial%5], trial%4 != 0)
		for p, d := range problems(t, m) {
			shortest := score(t, p, paths.Shortest())
			if none := d.odd && m.Classes[0].Period%2 == 0; none != shortest.Congestion.IsNull() {
				t.Fatalf("trial %d: congestion %v at period %d", trial, shortest.Congestion, m.Classes[0].Period)
			} else if none {
				continue
			}
			d.check(t, shortest)
			naive := score(t, p, paths.NewScheme("naive", d.least))
			for x := range m.Len() * m.Len() {
				if x, y := x/m.Len(), x%m.Len(); naive.Load(x, y).Cmp(shortest.Load(x, y)) != 0 {
					t.Fatalf("trial %d: the shortest routes are not the least, at %d, %d", trial, x, y)
				}
			}
			if trial%5 == 4 {
				continue // the model is slow on numbers this long
			}
			best := bestOf(t, p)
			d.check(t, best)
			aboveFloor := quantity.LessEq(best.Floor, best.Congestion)
			if aboveFloor.And(quantity.LessEq(best.Congestion, shortest.Congestion)) != quantity.True {
				t.Fatalf("trial %d: floor %v, best %v, shortest %v",
					trial, best.Floor, best.Congestion, shortest.Congestion)
			}
		}
	}
}

func TestManyUnrelatedWeightsMakeIotaAnInterval(t *testing.T) {
	m := randomChain(t, rand.New(rand.NewPCG(5, 6)), 21, 200, true)
	r := score(t, pose(t, paths.OddWalks, m), paths.Shortest())
	if r.Congestion.Status() != quantity.Exact || r.Weighted.Status() != quantity.Certified {
		t.Fatalf("η is %v, and ι %v", r.Congestion.Status(), r.Weighted.Status())
	}
	model{m, m.Pi, stay, true, true}.check(t, r)
}

func bestOf(t *testing.T, p *paths.Problem) *paths.Result {
	t.Helper()
	r, err := p.Best(t.Context(), paths.Options{Budget: time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// The signs are decided exactly, with no eigenvalue computed.
func TestBoundsAreOnTheRightSide(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 60 {
		m := randomChain(t, rng, 2+rng.IntN(9), 1+trial%4, true)
		walks, pairs := pose(t, paths.OddWalks, m), pose(t, paths.AllPairs, m)
		for _, r := range []*paths.Result{score(t, pairs, paths.Shortest()), bestOf(t, pairs)} {
			second := quantity.Int(1).Sub(paths.GapBound(r.Congestion))
			if sign, err := spectrum.CompareSecond(t.Context(), m, second.Lower(), 0); sign > 0 || err != nil {
				t.Errorf("trial %d, %s: λ₂ is above %v (%v)", trial, r.Scheme, second, err)
			}
			lazy, _ := m.Held(big.NewRat(1, 2))
			bound := paths.LazyTimeBound(r.Congestion, quantity.Rat(m.Pi.Min()), quantity.Frac(1, 4))
			if time := mixingTime(t, lazy); quantity.LessEq(time, bound) != quantity.True {
				t.Errorf("trial %d, %s: the lazy chain mixes at %v, after %v", trial, r.Scheme, time, bound)
			}
		}
		if !m.Ergodic() {
			continue
		}
		for _, r := range []*paths.Result{score(t, walks, paths.Shortest()), bestOf(t, walks)} {
			for _, bound := range []quantity.Quantity{
				paths.SmallestBound(r.Congestion), paths.SmallestBound(r.Weighted),
			} {
				if sign, err := spectrum.CompareSmallest(t.Context(), m, bound.Upper(), 0); sign < 0 || err != nil {
					t.Errorf("trial %d, %s: λ_min is below %v (%v)", trial, r.Scheme, bound, err)
				}
			}
		}
		lazy, _ := m.Held(big.NewRat(9, 10))
		p, err := paths.Comparison(t.Context(), m, lazy, true)
		if err != nil {
			t.Fatal(err)
		}
		bound := paths.ComparisonTimeBound(bestOf(t, p).Congestion, mixingTime(t, lazy), quantity.Rat(m.Pi.Min()),
			quantity.Frac(1, 4))
		if time := mixingTime(t, m); quantity.LessEq(time, bound) != quantity.True {
			t.Errorf("trial %d: the chain mixes at %v, after %v", trial, time, bound)
		}
	}
}

func mixingTime(t *testing.T, m *enumerate.Matrix) quantity.Quantity {
	t.Helper()
	result, err := mixing.Time(t.Context(), m, mixing.Options{Epsilon: big.NewRat(1, 4)})
	if err != nil {
		t.Fatal(err)
	}
	return result.Time
}
