package table_test

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/table"
	"github.com/oddwalk/oddwalk/enumerate"
)

var chains = map[string]func(table.Margins) (*table.Chain, error){
	"Contingency": table.Contingency, "BipartiteSwitch": table.BipartiteSwitch, "EdgeSwitch": table.EdgeSwitch, "Curveball": table.Curveball,
}

func times(sum, n int) []int { return slices.Repeat([]int{sum}, n) }

func TestConform(t *testing.T) {
	for name, build := range chains {
		for i, m := range []table.Margins{
			{Rows: []int{0}, Cols: []int{0}},
			{Rows: []int{2}, Cols: []int{1, 0, 1}},
			{Rows: []int{1, 1}, Cols: []int{1, 1}},
			{Rows: []int{2, 0, 2, 1}, Cols: []int{1, 2, 1, 1, 0}},
			{Rows: []int{2, 1, 3, 2}, Cols: []int{3, 2, 2, 1}},
			{Rows: []int{32, 1}, Cols: times(1, 33)}, // a row that is hashed
		} {
			t.Run(fmt.Sprint(name, m.Rows), func(t *testing.T) {
				c, err := build(m)
				if err != nil {
					t.Fatal(err)
				}
				held, _ := chain.Hold(c, big.NewRat(int64(i%2), 3))
				chaintest.Conform(t, held)
			})
		}
	}
}

func TestLargeInstances(t *testing.T) {
	for name, build := range chains {
		for _, m := range []table.Margins{
			{Rows: times(40, 80), Cols: times(32, 100)},
			{Rows: append(times(150, 2), times(2, 150)...), Cols: times(2, 300)},
			{Rows: append(times(3000, 2), 0), Cols: times(1, 6000)},
		} {
			t.Run(fmt.Sprint(name, len(m.Rows)), func(t *testing.T) {
				c, err := build(m)
				if err != nil {
					t.Fatal(err)
				}
				// A step of the contingency chain moves about once in 10,000 on the sparse margins.
				steps := cmp.Or(map[string]int{"Curveball": 64, "Contingency": 200_000}[name], 8000)
				if chaintest.Roam(t, c, steps) == 0 {
					t.Error("no step moved")
				}
			})
		}
	}
}

func TestObservedTable(t *testing.T) {
	m, _ := table.Of([][]int{{0, 3}, {2, 0}})
	c, err := table.Contingency(m)
	if err != nil {
		t.Fatal(err)
	}
	if s, _ := c.Start(t.Context(), 0, nil); chain.Spell(c.Space(), s) != "[0 3; 2 0]" {
		t.Errorf("start 0 is %v", s)
	}
	if _, err := table.Curveball(m); err == nil || !strings.Contains(err.Error(), "row 1, column 2 holds 3") {
		t.Errorf("error %v", err)
	}
	if _, err := table.Of([][]int{{0, 3}, {2}}); err == nil {
		t.Error("a ragged table is taken")
	}
}

func ExampleContingency() {
	c, _ := table.Contingency(table.Margins{Rows: []int{2, 2}, Cols: []int{2, 2}})
	m, _ := enumerate.Build(context.Background(), c, enumerate.Options{})
	for x := range m.Len() {
		fmt.Println(m.Spell(x), m.Prob(0, x))
	}
	// Output:
	// [0 2; 2 0] 1/3
	// [1 1; 1 1] 1/3
	// [2 0; 0 2] 1/3
}

func BenchmarkSteps(b *testing.B) {
	for name, build := range chains {
		for _, size := range [][2]int{{4, 10}, {50, 100}, {4, 1_000_000}} {
			b.Run(fmt.Sprintf("%s/%d^%d", name, size[0], size[1]), func(b *testing.B) {
				c, _ := build(table.Margins{Rows: times(size[0], size[1]), Cols: times(size[0], size[1])})
				rng := rand.New(rand.NewPCG(1, 2))
				s, _ := c.Start(b.Context(), 2, rng)
				run := chain.NewRun(c, s, rng)
				for b.Loop() {
					run.Advance(1000)
				}
				b.ReportMetric(float64(run.Steps)/b.Elapsed().Seconds(), "steps/s")
			})
		}
	}
}
