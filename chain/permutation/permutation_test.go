package permutation_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
)

// build reads intervals, or else a graph.
func build(ctx context.Context, spec string) (*permutation.Chain, error) {
	var r *permutation.Restrictions
	rows, err := fixtures.Intervals(spec)
	if err == nil {
		r, err = permutation.FromIntervals(rows)
	} else if g, notGraph := fixtures.Graph(spec); notGraph == nil {
		r, err = permutation.FromGraph(g)
	}
	if err != nil {
		return nil, err
	}
	return permutation.Transposition(ctx, r)
}

func chainOf(t testing.TB, spec string) *permutation.Chain {
	t.Helper()
	c, err := build(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestConform(t *testing.T) {
	counts := map[string]int{
		"1": 1, "1-4,1-4,1-4,1-4": 24, "1-3,1-4,2-5,3-5,3-5": 18, "convex-trap:2": 6*9 - 4, "biconvex-trap:5": 31,
		"grid:4x4": 36, "cycle:6": 2, "hypercube:3": 9, "g6:Gl?GGS": 4, "cycle:200": 2,
	}
	for spec, want := range counts {
		t.Run(spec, func(t *testing.T) {
			c := chainOf(t, spec)
			adjacent, _ := permutation.AdjacentTransposition(t.Context(), c.Restrictions())
			held, _ := chain.Hold(adjacent, big.NewRat(1, 3))
			if a, b := chaintest.Conform(t, c).Len(), chaintest.Conform(t, held).Len(); a != want || b != want {
				t.Errorf("%d and %d states, want %d", a, b, want)
			}
		})
	}
}

func randomTable(rng *rand.Rand) [][]int {
	table := make([][]int, 1+rng.IntN(6))
	n, gaps := len(table), rng.IntN(2)
	for i := range table {
		table[i] = make([]int, n)
		for j, hi := rng.IntN(n)/2, n-1-rng.IntN(n)/2; j <= hi; j++ {
			table[i][j] = 1 - gaps*(rng.IntN(3)/2)
		}
	}
	return table
}

func TestListingIsTheSortedPermutationsThatFit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		table := randomTable(rng)
		want := slices.DeleteFunc(combin.Permutations(len(table), len(table)), func(p []int) bool {
			product := 1
			for row, col := range p {
				product *= table[row][col]
			}
			return product == 0
		})
		slices.SortFunc(want, slices.Compare)
		r, _ := permutation.FromTable(table)
		var got [][]int
		if c, err := permutation.Transposition(t.Context(), r); err == nil {
			_ = c.List(t.Context(), func(s chain.State) bool {
				got = append(got, make([]int, len(table)))
				chain.Fill(got[len(got)-1], s)
				return true
			})
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%v: listed %v, want %v", table, got, want)
		}
	}
}

func TestShapesFollowTheirDefinitions(t *testing.T) {
	isRun := func(line string) bool {
		line = strings.Trim(line, "0")
		return line != "" && !strings.Contains(line, "0")
	}
	rng := rand.New(rand.NewPCG(3, 4))
	seen := map[[4]bool]bool{}
	for range 2000 {
		table := randomTable(rng)
		rows := make([]string, len(table))
		cols := make([]string, len(table))
		for i := range table {
			for j, entry := range table[i] {
				rows[i], cols[j] = rows[i]+fmt.Sprint(entry), cols[j]+fmt.Sprint(entry)
			}
		}
		convex := true
		columns := true
		monotone := true
		left := true
		for i, row := range rows {
			above := rows[max(0, i-1)]
			convex, columns, left = convex && isRun(row), columns && isRun(cols[i]), left && row[0] == '1'
			monotone = monotone && strings.Index(above, "1") <= strings.Index(row, "1") &&
				strings.LastIndex(above, "1") <= strings.LastIndex(row, "1")
		}
		r, _ := permutation.FromTable(table)
		want := [4]bool{convex, convex && columns, convex && monotone, convex && left}
		if got := [4]bool{r.Convex(), r.Biconvex(), r.Monotone(), r.LeftAligned()}; got != want {
			t.Fatalf("%v: %v, want %v", table, got, want)
		}
		seen[want] = true
	}
	if len(seen) < 7 {
		t.Errorf("only these shapes were met: %v", seen)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for spec, want := range map[string]string{
		"1-4,2-3,3,2": "the 3 rows 2, 3, 4 may take only the 2 columns 2, 3",
		"1-3,1-2":     "row 1 is 1-3",
		"cycle:5":     "odd cycle",
		"path:3":      "sides of 2 and 1",
		"g6:Es`?":     "sides of",
	} {
		if _, err := build(t.Context(), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", spec, err, want)
		}
	}
	r, _ := permutation.FromTable([][]int{{1, 0, 1, 0}, {1, 1, 1, 1}, {1, 0, 1, 0}, {0, 0, 1, 0}})
	if _, err := permutation.Transposition(t.Context(), r); err == nil ||
		!strings.Contains(err.Error(), "rows 1, 3, 4 may take only the 2 columns 1, 3") {
		t.Errorf("error %v", err)
	}
	if _, err := permutation.FromTable([][]int{{2, 0}, {0, 3}}); err == nil ||
		!strings.Contains(err.Error(), "row 1, column 1") {
		t.Errorf("error %v", err)
	}
}

func TestStartsLieAtBothEndsOfTheTraps(t *testing.T) {
	for spec, longest := range map[string]int{"biconvex-trap:30": 29, "convex-trap:10": 61} {
		c := chainOf(t, spec)
		rng := rand.New(rand.NewPCG(1, 2))
		right, _ := c.Start(t.Context(), 0, rng)
		left, _ := c.Start(t.Context(), 1, rng)
		if left.At(longest) != 0 || right.At(longest) != c.Restrictions().Len()-1 {
			t.Errorf("%s: the longest row starts in columns %d and %d", spec, left.At(longest), right.At(longest))
		}
	}
}

func TestHugeInstancesAreRefused(t *testing.T) {
	for _, spec := range []string{"convex-trap:2000", "grid:100x100"} {
		_, err := enumerate.List(t.Context(), chainOf(t, spec), enumerate.Options{MaxStates: 100})
		if !errors.Is(err, chain.ErrLimit) {
			t.Errorf("%s: error %v", spec, err)
		}
	}
}

func ExampleTransposition() {
	rows, _ := fixtures.Intervals("1-2,1-3,2-3")
	r, _ := permutation.FromIntervals(rows)
	c, _ := permutation.Transposition(context.Background(), r)
	m, _ := enumerate.Build(context.Background(), c, enumerate.Options{})
	for x := range m.Len() {
		fmt.Println(m.Spell(x), m.Holds.At(x))
	}
	fmt.Println(r.Monotone(), r.LeftAligned())
	// Output:
	// [1 2 3] 5/9
	// [1 3 2] 7/9
	// [2 1 3] 7/9
	// true false
}
