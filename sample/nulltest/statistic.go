package nulltest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Statistic is a function of a table or a graph.
type Statistic string

// The statistics.
const (
	// Probability is that of a table under independence, given its sums. A table that is less
	// likely counts as greater, so the alternative [Greater] gives Fisher's test.
	Probability Statistic = "probability"
	// ChiSquare is Pearson's statistic, with no correction and without the empty rows and columns.
	ChiSquare Statistic = "chi-square"
	// Checkerboards counts the 2×2 submatrices (1 0; 0 1) and (0 1; 1 0) of a 0/1 table.
	Checkerboards Statistic = "checkerboards"
	// Nestedness is the NODF of a 0/1 table, from 0 to 100 (Almeida-Neto and others 2008).
	Nestedness Statistic = "nestedness"
	// Triangles counts the triples of vertices that are all joined, in whichever direction.
	Triangles Statistic = "triangles"
	// Assortativity is the correlation of the degrees at the two ends of an edge (Newman 2002).
	// For an arc they are the out-degree of its tail and the in-degree of its head.
	Assortativity Statistic = "assortativity"
)

// Statistics returns the names of the statistics.
func Statistics() []string {
	return namesOf(definitions)
}

// A definition is a statistic, the states that have it, and how it is measured.
type definition struct {
	name    Statistic
	ofGraph bool
	binary  bool // the entries must be 0 and 1
	measure func(shape) *measure
}

var definitions = []definition{
	{name: Probability, measure: probability},
	{name: ChiSquare, measure: chiSquare},
	{name: Checkerboards, binary: true, measure: checkerboards},
	{name: Nestedness, binary: true, measure: nestedness},
	{name: Triangles, ofGraph: true, measure: triangles},
	{name: Assortativity, ofGraph: true, measure: assortativity},
}

func namesOf(some []definition) (names []string) {
	for _, d := range some {
		names = append(names, string(d.name))
	}
	return names
}

// A shape is what all the states of a model have in common.
type shape struct {
	rows, cols      []int // the sums
	total           int
	graph, directed bool
	binary          bool // no entry can exceed 1
}

func shapeOf(states chain.Space, model Model) shape {
	var s shape
	s.rows, s.cols = model.Margins()
	s.total = ints.Sum(s.rows)
	_, top := states.Cells()
	s.binary = top <= 1
	if pairs, ok := states.(*space.Pairs); ok {
		s.graph, s.directed = true, pairs.Directed
	}
	return s
}

// entries bounds the entries of a state that are not zero.
func (s shape) entries() int { return min(s.total, len(s.rows)*len(s.cols)) }

func (s shape) noun() string {
	switch {
	case s.directed:
		return "digraph"
	case s.graph:
		return "graph"
	}
	return "table"
}

// ErrNoStatistic is the error for a [Statistic] that is empty.
var ErrNoStatistic = errors.New("a test needs a statistic")

// measure returns the statistic's measure, or says which statistics the shape has.
func (s Statistic) measure(of shape) (*measure, error) {
	fitting := slices.DeleteFunc(slices.Clone(definitions), func(d definition) bool {
		return d.ofGraph != of.graph || d.binary && !of.binary
	})
	for _, d := range fitting {
		if d.name == s {
			return d.measure(of), nil
		}
	}
	states := of.noun() + "s"
	if !of.binary {
		states = "tables of counts"
	}
	choices := fmt.Sprintf("those of %s are %s", states, strings.Join(namesOf(fitting), ", "))
	switch {
	case s == "":
		return nil, fmt.Errorf("%w; %s", ErrNoStatistic, choices)
	case slices.Contains(Statistics(), string(s)):
		return nil, fmt.Errorf("this chain's states do not have the statistic %s; %s", s, choices)
	}
	return nil, suggest.Unknown("statistic", string(s), namesOf(fitting))
}

// A measure is a statistic on one shape. It gives each state a score that is not negative, in floating
// point. Scores that are too close to tell apart are compared exactly, so rounding decides no tie.
type measure struct {
	label    string
	constant string       // why all states tie, if that is known
	cost     chain.Budget // of one score

	newScore func() func(chain.State) float64 // for one goroutine
	slack    float64                          // bounds a score's relative error; 0 if it has none

	// exact returns the score as a fraction, and value turns that into the statistic by an affine map.
	exact func(chain.State) *big.Rat
	value func(quantity.Quantity) quantity.Quantity
	// compare, if set, takes the place of exact in comparing two scores.
	compare func(a, b chain.State) int

	// If logarithmic is set, the statistic is exp(logScale − score), and exact returns exp(−score) or is nil.
	logarithmic bool
	logScale    quantity.Quantity
}

// counting completes a measure whose scores are whole numbers below 2⁵³, and so are exact.
func counting(m *measure, newCount func() func(chain.State) int) *measure {
	m.newScore = func() func(chain.State) float64 {
		count := newCount()
		return func(s chain.State) float64 { return float64(count(s)) }
	}
	count := newCount() // for a listing, which has one goroutine
	m.exact = func(s chain.State) *big.Rat { return new(big.Rat).SetInt64(int64(count(s))) }
	if m.value == nil {
		m.value = func(score quantity.Quantity) quantity.Quantity { return score }
	}
	return m
}

// sumSlack bounds the relative error of a sum of positive terms, each rounded a few times.
func sumSlack(terms int) float64 { return float64(terms+8) * 0x1p-52 }

// against returns the maker of scorers that compare states with the observed one, which has the given score.
func (m *measure) against(observed chain.State, mark float64) func() Scorer {
	var order func(chain.State) int
	switch {
	case m.slack == 0:
	case m.compare != nil:
		order = func(s chain.State) int { return m.compare(s, observed) }
	default:
		exactMark := m.exact(observed)
		order = func(s chain.State) int { return m.exact(s).Cmp(exactMark) }
	}
	return func() Scorer {
		score := m.newScore()
		return func(s chain.State) Score {
			value := score(s)
			if order != nil && math.Abs(value-mark) <= m.slack*(value+mark) {
				return Score{value, order(s)}
			}
			return Score{value, cmp.Compare(value, mark)}
		}
	}
}

// of returns the statistic of a state that has the given score.
func (m *measure) of(s chain.State, score float64) quantity.Quantity {
	if m.exact == nil {
		return m.ofScore(score)
	}
	return m.value(quantity.Rat(m.exact(s)))
}

// ofScore returns a logarithmic statistic from its score alone.
func (m *measure) ofScore(score float64) quantity.Quantity {
	return m.logScale.Sub(within(score, m.slack)).Exp()
}

// within returns a number that is not negative, given its relative error.
func within(value, slack float64) quantity.Quantity {
	return quantity.Around(quantity.Numerical, value, value*(1-slack), value*(1+slack))
}

// tail words an alternative, in which a probability counts as greater if it is less.
func (m *measure) tail(alternative Alternative) string {
	switch {
	case m.logarithmic && alternative == Greater:
		return "as likely or less"
	case m.logarithmic && alternative == Less:
		return "as likely or more"
	}
	return alternative.String()
}

// axis names the scale on which the null law is drawn.
func (m *measure) axis() string {
	if m.logarithmic {
		return "−log₁₀ of the " + m.label
	}
	return m.label
}

// placer returns the function that places a score on the axis.
func (m *measure) placer() func(score float64) float64 {
	if m.logarithmic {
		origin := m.logScale.Float64()
		return func(score float64) float64 { return (score - origin) / math.Ln10 }
	}
	origin := m.value(quantity.Int(0))
	at := origin.Float64()
	unit := m.value(quantity.Int(1)).Sub(origin).Float64()
	return func(score float64) float64 { return at + unit*score }
}
