package verify

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain/table"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func allGraphs(n int) iter.Seq[graph.Undirected] {
	all, _ := fixtures.AllGraphs(n) // no run comes near the size that it refuses
	return all
}

// graphNames yields a spec for each graph on n vertices.
func graphNames(n int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for g := range allGraphs(n) {
			if !yield("g6:" + format.Graph6(graphs.From(g))) {
				return
			}
		}
	}
}

// onGraphs returns a chain's family on some named graphs and on all small ones.
func onGraphs(chain, words, named string, instances func(s catalog.Spec, g *graphs.Graph) []catalog.Spec) *family {
	words = fmt.Sprintf("Every graph, and `%s`; %s", strings.ReplaceAll(named, " ", "`, `"), words)
	return growingFamily(chain, words, strings.Fields(named), graphNames, func(name string) []catalog.Spec {
		s := spec(chain, "graph", name)
		g, err := fixtures.Graph(name)
		if err != nil {
			return one(s) // building it reports the error
		}
		return instances(s, graphs.From(g))
	})
}

// atFugacities returns an instance at the usual fugacities and at some others.
func atFugacities(s catalog.Spec, others ...string) []catalog.Spec {
	return varied(one(s), "fugacity", append([]string{"1/10", "1", "3"}, others...)...)
}

func usualFugacities(s catalog.Spec, _ *graphs.Graph) []catalog.Spec { return atFugacities(s) }

// fugacityOf returns a/b as the value of a flag, or 1 if b is not positive.
func fugacityOf(a, b int) string {
	if b < 1 {
		return "1"
	}
	return big.NewRat(int64(a), int64(b)).RatString()
}

func hasPerfectMatching(g *graphs.Graph) bool {
	mates, err := graphs.MaximumMatching(context.Background(), g, nil)
	return err == nil && !slices.Contains(mates, -1)
}

const usualFugacityWords = "λ = 1/10, 1, 3"

var (
	jerrumSinclair = onGraphs("jerrum-sinclair", usualFugacityWords, "path:3 cycle:5 cycle:6 grid:2x3 complete:5",
		usualFugacities)
	clawFree = onGraphs("claw-free", usualFugacityWords,
		"path:3 cycle:5 cycle:8 line:bipartite:2x3 line:complete:4", usualFugacities)

	insertDelete = onGraphs("insert-delete", usualFugacityWords+" and 1/(Δ−1)", "path:3 cycle:6 star:5",
		func(s catalog.Spec, g *graphs.Graph) []catalog.Spec {
			return atFugacities(s, fugacityOf(1, g.MaxDegree()-1))
		})
	dyerGreenhill = onGraphs("dyer-greenhill", "λ = 1 and 2/(Δ−2)", "bipartite:3x3 star:5 grid:2x3",
		func(s catalog.Spec, g *graphs.Graph) []catalog.Spec {
			return varied(one(s), "fugacity", "1", fugacityOf(2, g.MaxDegree()-2))
		})
	insertDeleteSlide = onGraphs("insert-delete-slide", "λ = 1/4, 1 and the limit of Theorem 4.5 to three decimals",
		"grid:2x3 star:5",
		func(s catalog.Spec, g *graphs.Graph) []catalog.Spec {
			// The limit is (Δ + √(3Δ²−5Δ+2))/(2Δ²−5Δ+2), here rounded down.
			d := max(g.MaxDegree(), 3)
			thousandths := (1000*d + int(math.Sqrt(1e6*float64(3*d*d-5*d+2)))) / (2*d*d - 5*d + 2)
			return varied(one(s), "fugacity", "1/4", "1", fugacityOf(thousandths, 1000))
		})

	broder = onGraphs("broder", "those with a perfect matching", "cycle:6 grid:2x4 bipartite:3x3 hexagons:1",
		func(s catalog.Spec, g *graphs.Graph) []catalog.Spec { return when(hasPerfectMatching(g), one(s)) })
	jsv = onGraphs("jsv", "the bipartite ones with a perfect matching", "cycle:6 grid:2x4",
		func(s catalog.Spec, g *graphs.Graph) []catalog.Spec {
			_, bipartite := graphs.Bipartition(g)
			return when(bipartite && hasPerfectMatching(g), one(s))
		})

	balls = onGraphs("independent-block", "radius 1 and 2, λ = 1/2 and 2", "cycle:5 cycle:8 path:7",
		func(s catalog.Spec, _ *graphs.Graph) []catalog.Spec {
			return varied(varied(one(s), "radius", "1", "2"), "fugacity", "1/2", "2")
		})
	colourings = onGraphs("colouring", "Δ+2 and 2Δ colours", "path:3 cycle:5",
		func(s catalog.Spec, g *graphs.Graph) []catalog.Spec {
			return varied(one(s), "colours", strconv.Itoa(g.MaxDegree()+2), strconv.Itoa(max(2*g.MaxDegree(), 2)))
		})
	ising = onGraphs("ising", "interaction 1/2 and 2", "cycle:5",
		func(s catalog.Spec, _ *graphs.Graph) []catalog.Spec {
			return varied(one(s), "interaction", "1/2", "2")
		})
	walks = onGraphs("walk", "those with no isolated vertex, held with probability 0, 1/100 and 1/2",
		"path:3 cycle:4 cycle:7 hypercube:3 petersen",
		func(s catalog.Spec, g *graphs.Graph) []catalog.Spec {
			for v := range g.N {
				if g.Degree(v) == 0 {
					return nil
				}
			}
			return varied(one(s), "hold", "", "1/100", "1/2")
		})
)

var (
	twoStates = fixedFamily("matrix", "Every chain on two states that moves with probabilities 1/10, 2/10, …, 9/10",
		func() (specs []catalog.Spec) {
			for p := 1; p < 10; p++ {
				for q := 1; q <= p; q++ {
					specs = append(specs,
						spec("matrix", "matrix", fmt.Sprintf("[%d/10 %d/10; %d/10 %d/10]", 10-p, p, q, 10-q)))
				}
			}
			return specs
		})
	squares = fixedFamily("matching-block",
		"`torus:3x3` with blocks of side 2 at λ = 1/2, 1, 2, and `torus:3x4` at λ = 1",
		func() []catalog.Spec {
			small := varied(one(spec("matching-block", "graph", "torus:3x3", "block", "2")), "fugacity", "", "1/2", "2")
			return append(small, spec("matching-block", "graph", "torus:3x4", "block", "2"))
		})
	wideBalls = fixedFamily("wide balls",
		"`independent-block` with radius 6 on `cycle:14`, and on `path:8` to `path:11` at λ = 1/2 and 1",
		func() []catalog.Spec {
			ball := spec("independent-block", "radius", "6")
			onPaths := varied(one(ball), "graph", numbered("path:%d", 8, 11)...)
			return append(varied(onPaths, "fugacity", "1/2", "1"), ball.With("graph", "cycle:14"))
		})
	// In these, a code does not tell which of the Δ−1 twins closes a cycle.
	twinnedCycles = fixedFamily("twinned cycles",
		"`claw-free` on cycles of length 4 and 6 with one vertex replaced by a clique of 2, 3 or 4",
		func() []catalog.Spec {
			return varied(one(spec("claw-free")), "graph",
				"g6:Dxs", "g6:E~Fg", "g6:F~{Ng", "g6:FxCMG", "g6:G~CGNC", "g6:H~{GGFp")
		})
	heavyHexagons = fixedFamily("heavy hexagons", "`jerrum-sinclair` on `hexagons:1`, λ = 16 and 64",
		func() []catalog.Spec {
			return varied(one(spec("jerrum-sinclair", "graph", "hexagons:1")), "fugacity", "16", "64")
		})
	wideSquares = fixedFamily("wide squares",
		"`matching-block` on `torus:5x5` with blocks of side 2 and 3, λ = 1/2, 1, 4",
		func() []catalog.Spec {
			sides := varied(one(spec("matching-block", "graph", "torus:5x5")), "block", "2", "3")
			return varied(sides, "fugacity", "1/2", "1", "4")
		})
	latticeBalls = fixedFamily("lattice balls",
		"`independent-block` on `kagome:4x4` and `line:grid:3x4` with radius 2, λ = 1/2 and 2",
		func() []catalog.Spec {
			onLattices := varied(one(spec("independent-block", "radius", "2")), "graph", "kagome:4x4", "line:grid:3x4")
			return varied(onLattices, "fugacity", "1/2", "2")
		})
	frozenTorus = fixedFamily("frozen torus", "`colouring` on `torus:4x4` with 8 colours",
		func() []catalog.Spec {
			return one(spec("colouring", "graph", "torus:4x4", "colours", "8"))
		})
	hexagons = fixedFamily("hexagons", "`jerrum-sinclair` on `hexagons:1` to `hexagons:4`, λ = 1 and 3",
		func() []catalog.Spec {
			lengths := varied(one(spec("jerrum-sinclair")), "graph", numbered("hexagons:%d", 1, 4)...)
			return varied(lengths, "fugacity", "1", "3")
		})
	traps = fixedFamily("traps",
		"`transposition` on `convex-trap:1` to `convex-trap:4` and `biconvex-trap:2` to `biconvex-trap:8`",
		func() []catalog.Spec {
			rows := append(numbered("convex-trap:%d", 1, 4), numbered("biconvex-trap:%d", 2, 8)...)
			return varied(one(spec("transposition")), "intervals", rows...)
		})
	lattices = growingFamily("lattices",
		"`claw-free` on the line graph of every graph with an edge, "+
			"and on kagome and triangular lattices of side 4 to 6",
		append(numbered("kagome:%[1]dx%[1]d", 4, 6), numbered("triangular:%[1]dx%[1]d", 4, 6)...), lineGraphNames,
		func(name string) []catalog.Spec { return one(spec("claw-free", "graph", name)) })
)

// numbered returns the pattern filled with each number from first to last.
func numbered(pattern string, first, last int) (names []string) {
	for k := first; k <= last; k++ {
		names = append(names, fmt.Sprintf(pattern, k))
	}
	return names
}

// lineGraphNames yields a spec for the line graph of each graph on n vertices that has an edge.
func lineGraphNames(n int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for g := range allGraphs(n) {
			g := graphs.From(g)
			if len(g.Edges) > 0 && !yield("line:g6:"+format.Graph6(g)) {
				return
			}
		}
	}
}

// margins are row sums and column sums.
type margins struct{ rows, cols []int }

func allMargins(total int) iter.Seq[margins] {
	return func(yield func(margins) bool) {
		for rows, cols := range fixtures.Margins(total) {
			if !yield(margins{rows, cols}) {
				return
			}
		}
	}
}

// of returns a chain's instance on the margins.
func (m margins) of(chain string) []catalog.Spec {
	return one(spec(chain, "rows", ints.Commas(m.rows), "cols", ints.Commas(m.cols)))
}

// binaryTables returns a chain's family on the margins that have a table of 0s and 1s.
func binaryTables(chain string) *family {
	named := []margins{{[]int{2, 2, 1}, []int{2, 2, 1}}, {[]int{3, 2, 2}, []int{2, 2, 2, 1}}}
	return growingFamily(chain, "Every pair of margins with a table of 0s and 1s, and two of totals 5 and 7", named,
		allMargins, func(m margins) []catalog.Spec {
			_, err := table.Curveball(table.Margins{Rows: m.rows, Cols: m.cols})
			return when(err == nil, m.of(chain))
		})
}

// A rowShape is a kind of family of intervals.
type rowShape int

const (
	trimMonotone rowShape = iota // monotone, and every entry is in some permutation
	idleMonotone                 // the same chain as one of those, with more entries
	notMonotone
)

// shapeOf returns the shape of rows in ascending order. Monotone ones have idle entries just when the
// first i rows must take the first i columns, and yet an entry crosses that line.
func shapeOf(rows []fixtures.Interval) rowShape {
	shape := trimMonotone
	for i := 1; i < len(rows); i++ {
		if rows[i].Hi < rows[i-1].Hi {
			return notMonotone
		}
		if (rows[i-1].Hi == i) != (rows[i].Lo == i+1) {
			shape = idleMonotone
		}
	}
	return shape
}

// intervalRows returns a chain's family on the intervals of one shape.
func intervalRows(name, words, chain string, shape rowShape) *family {
	return growingFamily(name, words, nil, fixtures.IntervalFamilies, func(rows []fixtures.Interval) []catalog.Spec {
		if shapeOf(rows) != shape {
			return nil
		}
		return one(spec(chain, "intervals", fixtures.IntervalsSpec(rows)))
	})
}

var (
	contingency = growingFamily("contingency", "Every pair of margins, and five of totals 7 to 16",
		[]margins{
			{[]int{3, 3, 1}, []int{4, 3}},
			{[]int{3, 2, 2}, []int{3, 2, 2}},
			{[]int{4, 4}, []int{3, 2, 2, 1}},
			{[]int{5, 3, 2}, []int{5, 3, 2}},
			{[]int{8, 8}, []int{6, 5, 5}},
		},
		allMargins, func(m margins) []catalog.Spec { return m.of("contingency") })
	curveball       = binaryTables("curveball")
	bipartiteSwitch = binaryTables("bipartite-switch")
	edgeSwitch      = binaryTables("edge-switch")

	switches = growingFamily("switch", "Every sequence of degrees, and three on 5 to 7 vertices",
		[][]int{{2, 2, 2, 2, 2}, {3, 3, 3, 3, 3, 3}, {3, 2, 2, 2, 1, 1, 1}}, fixtures.DegreeSequences,
		func(degrees []int) []catalog.Spec { return one(spec("switch", "degrees", ints.Commas(degrees))) })
	directedSwitches = growingFamily("directed-switch",
		"Every sequence of degrees up to a total of 8, taken both in and out, with and without `--triangles`",
		nil, fixtures.DegreeSequences, func(degrees []int) []catalog.Spec {
			s := spec("directed-switch", "out-degrees", ints.Commas(degrees), "in-degrees", ints.Commas(degrees))
			return when(ints.Sum(degrees) <= 8, varied(one(s), "triangles", "", catalog.On))
		})
	knapsacks = growingFamily("knapsack", "Items that all weigh 1, or weigh 1, 2, 3, …, at every capacity", nil,
		func(n int) iter.Seq[[]int] {
			rising := make([]int, n+1)
			for i := range rising {
				rising[i] = i + 1
			}
			return slices.Values([][]int{slices.Repeat([]int{1}, n), rising})
		},
		func(weights []int) []catalog.Spec {
			items := spec("knapsack", "weights", ints.Commas(weights))
			return varied(one(items), "capacity", numbered("%d", 1, ints.Sum(weights))...)
		})

	monotoneRows = intervalRows("monotone rows",
		"`transposition` on every monotone family of intervals in which each entry is in some permutation",
		"transposition", trimMonotone)
	idleRows = intervalRows("monotone rows with idle entries",
		"`transposition` on the other monotone families, whose chains are the same", "transposition", idleMonotone)
	otherRows = intervalRows("other rows", "`transposition` on every family of intervals that is not monotone",
		"transposition", notMonotone)
	adjacentRows = intervalRows("adjacent-transposition", "The monotone rows", "adjacent-transposition", trimMonotone)
)

// everyChain is what the claims about any chain are tried on.
var everyChain = withExamples(
	jerrumSinclair, insertDeleteSlide, broder, jsv, insertDelete, dyerGreenhill, clawFree, balls, colourings, ising,
	monotoneRows, adjacentRows, switches, directedSwitches, bipartiteSwitch, edgeSwitch, curveball, contingency,
	knapsacks, walks, twoStates,
)

func everyChainAnd(more ...*family) []*family { return slices.Concat(everyChain, more) }
