package enumerate_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
)

// drawRows draws a small sparse stochastic matrix, which is reversible half the time.
func drawRows(t *rapid.T) [][]*big.Rat {
	n, symmetric := rapid.IntRange(1, 6).Draw(t, "n"), rapid.Bool().Draw(t, "symmetric")
	weights := rapid.SliceOfN(rapid.SampledFrom([]int64{0, 0, 0, 0, 1, 2, 3}), n*n, n*n).Draw(t, "weights")
	rows := make([][]*big.Rat, n)
	for x := range n {
		var total int64
		for y := range n {
			if symmetric && y < x {
				weights[x*n+y] = weights[y*n+x]
			}
			total += weights[x*n+y]
		}
		if total == 0 {
			weights[x*n+x], total = 1, 1
		}
		for y := range n {
			rows[x] = append(rows[x], big.NewRat(weights[x*n+y], total))
		}
	}
	return rows
}

// reachable[k][x][y] says whether y can be reached from x in exactly k steps.
func reachable(rows [][]*big.Rat, steps int) [][][]bool {
	var all [][][]bool
	for k := 0; k <= steps; k++ {
		now := make([][]bool, len(rows))
		for x := range rows {
			now[x] = make([]bool, len(rows))
			for y := range rows {
				now[x][y] = k == 0 && x == y
				for z := 0; k > 0 && z < len(rows); z++ {
					now[x][y] = now[x][y] || all[k-1][x][z] && rows[z][y].Sign() > 0
				}
			}
		}
		all = append(all, now)
	}
	return all
}

func TestStructureAgreesWithPowersOfTheMatrix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := drawRows(t)
		c, err := explicit.Dense(rows, nil)
		if err != nil {
			t.Fatal(err)
		}
		m, err := enumerate.Build(t.Context(), c, enumerate.Options{})
		if err != nil {
			t.Fatal(err)
		}
		within := reachable(rows, 3*len(rows))
		distance := func(x, y int) int {
			for k := range within {
				if within[k][x][y] {
					return k
				}
			}
			return -1
		}
		pi, err := m.Stationary(t.Context())
		if err != nil || pi.Sum().Cmp(big.NewRat(1, 1)) != 0 {
			t.Fatal(pi.Dictionary(), err)
		}
		diameter, balanced := 0, true
		for x := range rows {
			closed, inflow, period := true, new(big.Rat), new(big.Int)
			for y := range rows {
				if m.Prob(x, y).Cmp(rows[x][y]) != 0 {
					t.Fatalf("P(%d,%d) = %v", x, y, m.Prob(x, y))
				}
				if (m.ClassOf[x] == m.ClassOf[y]) != (distance(x, y) >= 0 && distance(y, x) >= 0) {
					t.Fatalf("classes %v", m.ClassOf)
				}
				in, out := new(big.Rat).Mul(pi.At(y), rows[y][x]), new(big.Rat).Mul(pi.At(x), rows[x][y])
				inflow.Add(inflow, in)
				balanced = balanced && in.Cmp(out) == 0 && pi.At(x).Sign() > 0
				closed = closed && (distance(x, y) < 0 || distance(y, x) >= 0)
				diameter = max(diameter, distance(x, y))
			}
			for k := range within {
				if within[k][x][x] {
					period.GCD(nil, nil, period, big.NewInt(int64(k)))
				}
			}
			if class := m.Classes[m.ClassOf[x]]; class.Closed != closed || class.Period != int(period.Int64()) || inflow.Cmp(pi.At(x)) != 0 {
				t.Fatalf("state %d: class %+v, π %v", x, class, pi.At(x))
			}
		}
		if got, _ := m.Diameter(t.Context()); got != diameter || m.Reversible != balanced {
			t.Fatalf("diameter %d, reversible %v", got, m.Reversible)
		}
		if got := len(topo.TarjanSCC(m.Graph())); got != len(m.Classes) {
			t.Fatalf("the graph view has %d components", got)
		}
	})
}

func matchingsOf(t *testing.T, spec string) chain.Chain {
	t.Helper()
	g, err := fixtures.Graph(spec)
	if err != nil {
		t.Fatal(err)
	}
	c, err := hardcore.JerrumSinclair(g, big.NewRat(2, 3))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheMatrixDoesNotDependOnThreads(t *testing.T) {
	c := matchingsOf(t, "grid:3x5")
	one, err1 := enumerate.Build(chain.WithThreads(t.Context(), 1), c, enumerate.Options{})
	five, err5 := enumerate.Build(chain.WithThreads(t.Context(), 5), c, enumerate.Options{})
	if err := errors.Join(err1, err5); err != nil || one.Len() != 5096 {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(one.Targets, five.Targets) || !reflect.DeepEqual(one.Moves, five.Moves) || !reflect.DeepEqual(one.Holds, five.Holds) {
		t.Error("the matrices differ")
	}
}

func TestMoreThan256DistinctProbabilities(t *testing.T) {
	const n = 300
	entries := make([][]explicit.Entry, n)
	for x := range entries {
		entries[x] = []explicit.Entry{{To: x, Prob: big.NewRat(int64(x+1), int64(x+2))}, {To: (x + 1) % n, Prob: big.NewRat(1, int64(x+2))}}
	}
	c, _ := explicit.Sparse(entries, nil)
	m, err := enumerate.Build(t.Context(), c, enumerate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for x, row := range entries {
		for _, entry := range row {
			if got := m.Prob(x, entry.To); got.Cmp(entry.Prob) != 0 {
				t.Fatalf("P(%d,%d) = %v", x, entry.To, got)
			}
		}
	}
}

func TestOrbits(t *testing.T) {
	// The matchings of a complete graph are alike if they have the same size.
	m, _ := enumerate.Build(t.Context(), matchingsOf(t, "complete:7"), enumerate.Options{})
	group := m.Symmetries(t.Context())
	for x, leader := range group.Orbit {
		if len(m.State(x, nil)) != len(m.State(int(leader), nil)) || len(group.Leaders) != 4 {
			t.Fatalf("leaders %v; %s is led by %d", group.Leaders, m.Spell(x), leader)
		}
	}
}

func TestRefusals(t *testing.T) {
	c := matchingsOf(t, "grid:3x5")
	if _, err := enumerate.Build(t.Context(), c, enumerate.Options{MaxStates: 5095}); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("error %v, want a limit", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := enumerate.Build(chain.WithProgress(ctx, func(string, int, int) { cancel() }), c, enumerate.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want the context's", err)
	}
}

func ExampleBuild() {
	c, _ := hardcore.InsertDelete(fixtures.Path(2), big.NewRat(1, 1))
	m, _ := enumerate.Build(context.Background(), c, enumerate.Options{})
	fmt.Println(m.Spell(0), m.Spell(1), m.Spell(2), m.Ergodic(), m.Reversible)
	fmt.Println(mat.Formatted(m.Mat()))
	// Output:
	// {} {0} {1} true true
	// ⎡ 0.5  0.25  0.25⎤
	// ⎢0.25  0.75     0⎥
	// ⎣0.25     0  0.75⎦
}
