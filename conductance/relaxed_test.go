package conductance

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/quantity"
)

// relaxedAlone starts from a single state and uses only the semidefinite search, whose floor must hold after
// every round. It splits the first regions on states, as small chains would never need.
func relaxedAlone(t *testing.T, m *enumerate.Matrix, splits int, want *big.Rat) {
	t.Helper()
	s := solverFromOneState(t, m)
	s.useSymmetry(t.Context())
	s.relaxed = newRelaxedSearch(s.graph, s.integers)
	for range splits {
		r := s.relaxed.open[0]
		if _, free := r.program(s.search.target); len(free) > 0 {
			s.relaxed.open = append(s.relaxed.open[1:], r.splitVertex(s.search.target, free, s.search.group)...)
		}
	}
	for round := 0; len(s.relaxed.open) > 0; round++ {
		s.relaxOnce(t.Context(), 0)
		if s.lower.Cmp(want) > 0 || round == 2000 {
			t.Fatalf("round %d claims Φ ≥ %v, and it is %v", round, quantity.Rat(s.lower), quantity.Rat(want))
		}
	}
	if s.upper.Cmp(want) != 0 {
		t.Fatalf("the search found %v, want %v", quantity.Rat(s.upper), quantity.Rat(want))
	}
}

func TestSemidefiniteAgainstBruteForce(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		copies := 1 + random.IntN(4)
		m := randomChain(t, random, copies, 2+random.IntN(12/copies-1), seed%3 != 0)
		relaxedAlone(t, m, int(seed%4), bruteForce(t, m))
	}
	for _, fugacity := range []string{"1e7", "1e-400", "1e400"} {
		m := matchings(t, "cycle:5", fugacity)
		relaxedAlone(t, m, 0, bruteForce(t, m))
	}
}

func TestSemidefiniteAgainstTheSearchByCuts(t *testing.T) {
	for _, m := range []*enumerate.Matrix{
		matchings(t, "path:8", "2.5"), matchings(t, "cycle:7", "1/3"), walk(t, "gnp:24,1/2,1"), walk(t, "regular:40,3,1"),
	} {
		first, _ := Minimise(t.Context(), m, Options{})
		want := first.Cut.Ratio()
		searchAlone(t, m, true, 1<<20, want)
		relaxedAlone(t, m, 1, want)
	}
	relaxedAlone(t, matchings(t, "grid:3x3", "1"), 0, rat("59/384")) // which cuts alone prove in seconds
	prove(t, matchings(t, "path:11", "1"), rat("11/68"))
}

// The search has room for ever more regions: first too little to finish, and then so little that it goes depth first.
func TestTheSemidefiniteSearchKeepsToItsMemory(t *testing.T) {
	m := matchings(t, "cycle:7", "1/3")
	first, _ := Minimise(t.Context(), m, Options{})
	want := first.Cut.Ratio()
	for maxBytes := 1 << 12; ; maxBytes *= 2 {
		s := solverFromOneState(t, m)
		s.relaxed = newRelaxedSearch(s.graph, s.integers)
		s.relaxed.maxBytes = maxBytes
		for s.relaxed.bytes() <= maxBytes && len(s.relaxed.open) > 0 {
			s.relaxOnce(t.Context(), 0)
		}
		if done := s.relaxOnce(t.Context(), 0); done > 0 || s.lower.Cmp(want) > 0 || s.upper.Cmp(want) < 0 {
			t.Fatalf("in %d bytes it worked %d more for [%v, %v], and Φ = %v", maxBytes, done, s.lower, s.upper, want)
		}
		if len(s.relaxed.open) == 0 {
			if maxBytes == 1<<12 || s.lower.Cmp(want) != 0 {
				t.Errorf("in %d bytes it finished with Φ ≥ %v, and it is %v", maxBytes, s.lower, want)
			}
			return
		}
	}
}

// The chain goes round a cycle, and stays at x with probability 1 − 1/w(x). So π is proportional to w, every
// transition has the same flow, and the best cut is the heaviest arc with at most half the mass.
func TestACertifiedLawGivesACertifiedConductance(t *testing.T) {
	const n = 20_100 // too many for the exact law
	rows := make([][]explicit.Entry, n)
	for x := range rows {
		w := int64(2 + x%2)
		rows[x] = []explicit.Entry{{To: x, Prob: big.NewRat(w-1, w)}, {To: (x + 1) % n, Prob: big.NewRat(1, w)}}
	}
	c, err := explicit.Sparse(rows, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := chaintest.Matrix(t, c)
	result, err := Minimise(t.Context(), m, Options{Budget: stepCost << 20})
	if err != nil {
		t.Fatal(err)
	}
	want := big.NewRat(4, 5*n)
	phi := result.Conductance
	ratio := result.Cut.Enclose(result.Cut.Ratio())
	if result.Cut.Law == nil || phi.Status() != quantity.Certified || phi.Lower().Cmp(want) > 0 || phi.Upper().Cmp(want) < 0 {
		t.Errorf("Φ = %v, %v, want %v", phi, phi.Status(), want)
	}
	if ratio.Status() != quantity.Certified || ratio.Float64() > 1.001*quantity.Rat(want).Float64() {
		t.Errorf("the cut has the ratio %v, want %v", ratio, want)
	}
}

// The searches use a symmetry only on the promise that it keeps every mass, and rounding would break that.
func TestACertifiedLawKeepsTheSymmetries(t *testing.T) {
	const n, period = 20_100, 3
	c := &weighted{images: [][]int32{make([]int32, n)}}
	for x := range n {
		c.targets = append(c.targets, []int{(x + 1) % n, (x + n - 1) % n})
		c.rows = append(c.rows, chain.NewWeights([]*big.Rat{big.NewRat(int64(4+3*(x%period)), 1), big.NewRat(3, 1)}))
		c.images[0][x] = int32((x + period) % n)
	}
	pi, law, err := stationary(t.Context(), chaintest.Matrix(t, c))
	if err != nil || law == nil {
		t.Fatalf("got the error %v and the law %v, want a certified law", err, law)
	}
	for x, y := range c.images[0] {
		if pi.At(x).Cmp(pi.At(int(y))) != 0 {
			t.Fatalf("state %d and its image %d have different masses", x, y)
		}
	}
}

// With every vertex pinned, a program is its constant. Here that is a sum of many equal capacities, whose
// roundings in floats would all go one way.
func TestAProgramIsNeverTooHigh(t *testing.T) {
	m := walk(t, "complete:200")
	pi, _ := m.Stationary(t.Context())
	g := newGraph(m, pi)
	z := newIntegers(t.Context(), g)
	r := newRelaxedSearch(g, z).open[0]
	for v := range r.pins {
		r.pins[v] = flow.Side(1 - 2*(v%2))
	}
	for denominator := int64(30_000); denominator < 30_010; denominator++ {
		phi := big.NewRat(1, denominator)
		program, _ := r.program(newTarget(z, phi))
		want := new(big.Rat).Quo(big.NewRat(100*100, 200*199), phi)
		want.Sub(want, big.NewRat(1, 2))
		excess, _ := want.Sub(new(big.Rat).SetFloat64(program.Constant), want).Float64()
		if excess > roundingSlack || excess < -1e-9 {
			t.Errorf("at φ = %v, F errs by %g", phi, excess)
		}
	}
}
