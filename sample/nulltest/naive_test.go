package nulltest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/degree"
	"github.com/oddwalk/oddwalk/chain/table"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

// A matrix is a table, or the adjacency matrix of a graph. Its methods follow the definitions word for word.
type matrix [][]int

func (m matrix) transposed() matrix {
	other := make(matrix, len(m[0]))
	for j := range other {
		for _, row := range m {
			other[j] = append(other[j], row[j])
		}
	}
	return other
}

func (m matrix) sums() (sums []int) {
	for _, row := range m {
		sums = append(sums, ints.Sum(row))
	}
	return sums
}

func factorials(numbers ...int) float64 {
	product := 1.0
	for _, n := range numbers {
		product *= math.Gamma(float64(n + 1))
	}
	return product
}

func (m matrix) probability() float64 {
	rows, cols := m.sums(), m.transposed().sums()
	return factorials(rows...) * factorials(cols...) / factorials(ints.Sum(rows)) / factorials(slices.Concat(m...)...)
}

func (m matrix) chiSquare() (sum float64) {
	rows, cols := m.sums(), m.transposed().sums()
	for i, row := range m {
		for j, cell := range row {
			if rows[i]*cols[j] > 0 {
				expected := float64(rows[i]*cols[j]) / float64(ints.Sum(rows))
				sum += (float64(cell) - expected) * (float64(cell) - expected) / expected
			}
		}
	}
	return sum
}

func (m matrix) checkerboards() (count float64) {
	for i, upper := range m {
		for _, lower := range m[:i] {
			for j := range upper {
				for l := range j {
					if upper[j] == lower[l] && upper[l] == lower[j] && upper[j] != upper[l] {
						count++
					}
				}
			}
		}
	}
	return count
}

func (m matrix) nestedness() float64 {
	var percentages []float64
	for _, lines := range []matrix{m, m.transposed()} {
		for i, a := range lines {
			for _, b := range lines[:i] {
				shared, emptier := 0, min(ints.Sum(a), ints.Sum(b))
				for j := range a {
					shared += a[j] * b[j] * ints.Indicator(ints.Sum(a) != ints.Sum(b))
				}
				percentages = append(percentages, 100*float64(shared)/float64(max(1, emptier)))
			}
		}
	}
	return stat.Mean(percentages, nil)
}

func (m matrix) triangles() (count float64) {
	joined := func(u, v int) int { return max(m[u][v], m[v][u]) }
	for u := range m {
		for v := range u {
			for w := range v {
				count += float64(joined(u, v) * joined(v, w) * joined(u, w))
			}
		}
	}
	return count
}

func (m matrix) assortativity() float64 {
	out, in := m.sums(), m.transposed().sums()
	var tails, heads []float64
	for u, row := range m {
		for v, arcs := range row {
			if arcs > 0 {
				tails = append(tails, float64(out[u]))
				heads = append(heads, float64(in[v]))
			}
		}
	}
	return stat.Correlation(tails, heads, nil)
}

var naive = map[Statistic]func(matrix) float64{
	Probability: matrix.probability, ChiSquare: matrix.chiSquare, Checkerboards: matrix.checkerboards,
	Nestedness: matrix.nestedness, Triangles: matrix.triangles, Assortativity: matrix.assortativity,
}

// A family is a chain, the statistics that it has, and a way to make its states at random.
type family struct {
	statistics          []Statistic
	top                 int // the largest entry
	loopless, symmetric bool
	weighted            bool
	build               func(matrix) chain.Chain
}

var families = map[string]family{
	"contingency": {statistics: []Statistic{Probability, ChiSquare}, top: 2,
		build: func(m matrix) chain.Chain { return on(table.Contingency, m) }},
	"hypergeometric": {statistics: []Statistic{Probability, ChiSquare}, top: 2, weighted: true,
		build: func(m matrix) chain.Chain { return on(table.Hypergeometric, m) }},
	"curveball": {statistics: []Statistic{ChiSquare, Checkerboards, Nestedness}, top: 1,
		build: func(m matrix) chain.Chain { return on(table.Curveball, m) }},
	"digraphs": {statistics: []Statistic{Triangles, Assortativity}, top: 1, loopless: true,
		build: func(m matrix) chain.Chain {
			arcs := chain.FromValues(slices.Concat(m...), chain.State{})
			return testkit.Must(degree.DirectedSwitch(degree.OfArcs(len(m), arcs), false))
		}},
	"graphs": {statistics: []Statistic{Triangles, Assortativity}, top: 1, loopless: true, symmetric: true,
		build: func(m matrix) chain.Chain {
			below := func(e chain.Entry) bool { return e.Cell/len(m) > e.Cell%len(m) }
			edges := slices.DeleteFunc(chain.FromValues(slices.Concat(m...), chain.State{}), below)
			return testkit.Must(degree.Switch(degree.Sequence{Degrees: m.sums(), Start: edges}))
		}},
}

// matrixOf lays out the cells of a state.
func (f family) matrixOf(s chain.State, rows, cols int) matrix {
	m := matrix(slices.Collect(slices.Chunk(make([]int, rows*cols), cols)))
	for _, e := range s {
		m[e.Cell/cols][e.Cell%cols] = e.Value
		if f.symmetric {
			m[e.Cell%cols][e.Cell/cols] = e.Value
		}
	}
	return m
}

func (f family) random(rng *rand.Rand, rows, cols int, density float64) matrix {
	var s chain.State
	for cell := range rows * cols {
		i, j := cell/cols, cell%cols
		if rng.Float64() < density && (!f.loopless || i != j) && (!f.symmetric || i < j) {
			s = append(s, chain.Entry{Cell: cell, Value: 1 + rng.IntN(f.top)})
		}
	}
	return f.matrixOf(s, rows, cols)
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-10*max(1, math.Abs(b)) }

func TestListingsAgreeWithTheDefinitions(t *testing.T) {
	for name, f := range families {
		rng := rand.New(rand.NewPCG(1, 1))
		for trial := range 18 {
			rows, cols := 2+rng.IntN(2), 2+rng.IntN(3)
			if f.top == 1 {
				rows += 2 + 2*ints.Indicator(f.symmetric)
			}
			if f.loopless {
				cols = rows
			}
			m := f.random(rng, rows, cols, 0.5)
			c, alternative := f.build(m), Alternative(trial%3)
			for _, statistic := range f.statistics {
				observed := naive[statistic](m)
				var total, mean, atMost, atLeast float64
				_ = c.List(t.Context(), func(s chain.State) bool {
					other, weight := f.matrixOf(s, rows, cols), 1.0
					if f.weighted {
						weight = other.probability()
					}
					value := naive[statistic](other)
					total += weight
					mean += weight * value
					atMost += weight * float64(ints.Indicator(value < observed || near(value, observed)))
					atLeast += weight * float64(ints.Indicator(value > observed || near(value, observed)))
					return true
				})
				if statistic == Probability {
					atMost, atLeast = atLeast, atMost
				}
				p := []float64{min(total, 2*atMost, 2*atLeast), atMost, atLeast}[alternative] / total
				r := test(t, c, statistic, Options{Alternative: alternative})
				if math.IsNaN(observed) && r.Observed.IsNull() && r.Basis == Constant {
					continue
				}
				if !near(r.Observed.Float64(), observed) || !near(r.NullMean.Float64(), mean/total) ||
					!near(r.PValue.Float64(), p) {
					t.Errorf("%s, %s of %v: %s, mean %s and p = %s; want %g, %g and %g",
						name, statistic, m, r.Observed, r.NullMean, r.PValue, observed, mean/total, p)
				}
			}
		}
	}
}

// Sparse and dense tables, wide and tall, take different ways to their checkerboards.
func TestLargerStatesAgreeWithTheDefinitions(t *testing.T) {
	for name, f := range families {
		rng := rand.New(rand.NewPCG(2, 2))
		for trial := range 4 {
			rows, cols := []int{70, 30}[trial%2], []int{30, 70}[trial%2]
			if f.loopless {
				cols = rows
			}
			m := f.random(rng, rows, cols, []float64{0.04, 0.5}[trial/2])
			for _, statistic := range slices.DeleteFunc(slices.Clone(f.statistics), Probability.is) {
				r := test(t, f.build(m), statistic, Options{Steps: 1, Samples: 1})
				want := naive[statistic](m)
				if !near(r.Observed.Float64(), want) || math.Abs(r.ObservedAt-want) > 1e-9*max(1, want) {
					t.Errorf("%s, trial %d: %s is %s, drawn at %g; want %g",
						name, trial, statistic, r.Observed, r.ObservedAt, want)
				}
			}
		}
	}
}

func (s Statistic) is(other Statistic) bool { return s == other }
