package enumerate_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
)

// oneWay returns a chain with a directed cycle through all its states and further
// random arcs. With a scale, its entries are multiples of 1/scale; with none, each
// row is counts over their sum. Shuffled, every state has the same inflow.
func oneWay(tb testing.TB, n, degree int, scale int64, shuffled bool) *enumerate.Matrix {
	r := rand.New(rand.NewPCG(uint64(n), uint64(degree)))
	rows := make([][]explicit.Entry, n)
	others := r.Perm(n - 2)
	for x := range rows {
		for k := 0; k < degree-1 && !shuffled; k++ {
			j := k + r.IntN(len(others)-k)
			others[k], others[j] = others[j], others[k]
		}
		steps := append([]int{1}, others[:degree-1]...)
		counts, total := make([]int64, degree), int64(0)
		for k := range counts {
			if counts[k] = int64(k + 1); !shuffled {
				counts[k] = 1 + r.Int64N(max(scale/int64(degree), 20))
			}
			total += counts[k]
		}
		if scale > 0 {
			counts[0], total = counts[0]+scale-total, scale
		}
		for k, step := range steps {
			rows[x] = append(rows[x], explicit.Entry{To: (x + step + 2*min(k, 1)) % n, Prob: big.NewRat(counts[k], total)})
		}
	}
	c, err := explicit.Sparse(rows, nil)
	if err != nil {
		tb.Fatal(err)
	}
	m, err := enumerate.Build(context.Background(), c, enumerate.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func TestStationaryLawsAreStationary(t *testing.T) {
	for _, m := range []*enumerate.Matrix{
		oneWay(t, 3, 2, 0, false), oneWay(t, 7, 3, 100, false), oneWay(t, 20, 19, 1e17, false),
		oneWay(t, 120, 3, 0, false), oneWay(t, 21_000, 3, 0, true),
	} {
		pi, err := m.Stationary(t.Context())
		if err != nil || m.Reversible || pi.Sum().Cmp(big.NewRat(1, 1)) != 0 {
			t.Fatalf("%d states: %v", m.Len(), err)
		}
		next := make([]big.Rat, m.Len())
		for x := range next {
			_, targets := m.Row(x)
			for _, y := range append([]int32{int32(x)}, targets...) {
				next[y].Add(&next[y], new(big.Rat).Mul(pi.At(x), m.Prob(x, int(y))))
			}
		}
		for x := range next {
			if next[x].String() != pi.At(x).String() { // which also tests for lowest terms
				t.Fatalf("%d states: π(%d) = %v moves to %v", m.Len(), x, pi.At(x), &next[x])
			}
		}
	}
}

// The columns add up to 1 to within 1e-17, and the law is still not uniform.
func TestANearlyUniformLaw(t *testing.T) {
	p := func(n int64) *big.Rat { return big.NewRat(n, 1e17) }
	c, _ := explicit.Dense([][]*big.Rat{{p(1), p(1e17 - 1), p(0)}, {p(0), p(0), p(1e17)}, {p(1e17), p(0), p(0)}}, nil)
	m, _ := enumerate.Build(t.Context(), c, enumerate.Options{})
	if pi, err := m.Stationary(t.Context()); err != nil || pi.At(0).Cmp(big.NewRat(1e17, 3e17-2)) != 0 {
		t.Errorf("π = %v, %v", pi.Dictionary(), err)
	}
}

func TestAStationaryLawOutOfReachIsRefused(t *testing.T) {
	if _, err := oneWay(t, 3000, 12, 1e17, false).Stationary(t.Context()); !errors.Is(err, work.ErrLimit) {
		t.Error(err)
	}
}

func BenchmarkStationary(b *testing.B) {
	for _, c := range [][3]int64{{10, 3, 0}, {300, 299, 1e17}, {2000, 3, 0}, {2000, 8, 0}, {2000, 4, 1e17}} {
		b.Run(fmt.Sprintf("%d,%d,%g", c[0], c[1], float64(c[2])), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				m := oneWay(b, int(c[0]), int(c[1]), c[2], false)
				b.StartTimer()
				if _, err := m.Stationary(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
