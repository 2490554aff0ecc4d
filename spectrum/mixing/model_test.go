package mixing

import (
	"context"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

func rat(text string) *big.Rat { return testkit.Must(quantity.ParseRat(text)) }

func build(c chain.Chain) *enumerate.Matrix {
	return testkit.Must(enumerate.Build(context.Background(), c, enumerate.Options{}))
}

// weighted returns the chain whose rows are proportional to the given ones.
func weighted(rows [][]*big.Rat) *enumerate.Matrix {
	p := make([][]*big.Rat, len(rows))
	for x, row := range rows {
		p[x] = chain.NewWeights(row).Probabilities()
	}
	return build(testkit.Must(explicit.Dense(p, nil)))
}

// matrix reads rows such as "* 1/4; 1/4 *", where * is what the row has left.
func matrix(text string) *enumerate.Matrix {
	var rows [][]*big.Rat
	for line := range strings.SplitSeq(text, ";") {
		var row []*big.Rat
		rest := rat("1")
		for field := range strings.FieldsSeq(line) {
			entry := rest
			if field != "*" {
				entry = rat(field)
				rest.Sub(rest, entry)
			}
			row = append(row, entry)
		}
		rows = append(rows, row)
	}
	return weighted(rows)
}

func local(rule func(graph.Undirected, *big.Rat) (*hardcore.Local, error), spec, fugacity string) *enumerate.Matrix {
	return build(testkit.Must(rule(testkit.Must(fixtures.Graph(spec)), rat(fugacity))))
}

// randomChain has small weights, so that ties are common. It may be periodic or
// reducible, or have transient states.
func randomChain(r *rand.Rand, n int, reversible bool) *enumerate.Matrix {
	rows := make([][]*big.Rat, n)
	for x := range rows {
		rows[x] = make([]*big.Rat, n)
	}
	for x := range n {
		for y := range n {
			weight := max(0, r.IntN(6)-3)
			if y == (x+1)%n && (reversible || r.IntN(4) > 0) || x == y && r.IntN(3) == 0 {
				weight++
			}
			if rows[x][y] == nil || weight > 0 {
				rows[x][y] = big.NewRat(int64(weight), 1)
				if reversible {
					rows[y][x] = rows[x][y]
				}
			}
		}
		if all := enumerate.NewFractions(rows[x]); all.Sum().Sign() == 0 {
			rows[x][x] = rat("1")
		}
	}
	return weighted(rows)
}

// A model is the definition, in fractions: a law, stepped by the dense matrix.
type model struct {
	m   *enumerate.Matrix
	law []big.Rat
}

func newModel(m *enumerate.Matrix, x int) *model {
	o := &model{m, make([]big.Rat, m.Len())}
	o.law[x].SetInt64(1)
	return o
}

func (o *model) step() {
	next, term := make([]big.Rat, len(o.law)), new(big.Rat)
	for x := range next {
		for y := range next {
			if p := o.m.Prob(x, y); p.Sign() > 0 {
				next[y].Add(&next[y], term.Mul(&o.law[x], p))
			}
		}
	}
	o.law = next
}

func (o *model) distance() *big.Rat {
	pi, sum, gap := testkit.Must(o.m.Stationary(context.Background())), new(big.Rat), new(big.Rat)
	for y := range o.law {
		sum.Add(sum, gap.Abs(gap.Sub(&o.law[y], pi.At(y))))
	}
	return sum.Mul(sum, big.NewRat(1, 2))
}

// modelTimes returns the mixing time from each start.
func modelTimes(m *enumerate.Matrix, epsilon *big.Rat) []int {
	all := make([]int, m.Len())
	for x := range all {
		for o := newModel(m, x); o.distance().Cmp(epsilon) > 0; o.step() {
			all[x]++
		}
	}
	return all
}

func holds(q quantity.Quantity, truth *big.Rat) bool {
	return q.Status().Proved() && q.Lower().Cmp(truth) <= 0 && (q.Upper() == nil || truth.Cmp(q.Upper()) <= 0)
}

func wantExact(t *testing.T, what string, q, want quantity.Quantity) {
	t.Helper()
	if q.Status() != quantity.Exact || quantity.Equal(q, want) != quantity.True {
		t.Errorf("%s = %v (%v), want exactly %v", what, q, q.Status(), want)
	}
}

// wantClose demands two proved intervals that meet, the first of a small relative width.
func wantClose(t *testing.T, what string, q, want quantity.Quantity, width float64) {
	t.Helper()
	lo, hi := q.Bounds()
	if !q.Status().Proved() || quantity.Equal(q, want) == quantity.False || hi-lo > width*hi {
		t.Errorf("%s is in [%v, %v], want %v", what, lo, hi, want)
	}
}
