package perfect

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxRejectedRows bounds the tables of a rejection sampler, which are square.
const maxRejectedRows = 2000

const (
	// A step of a trial picks one of so many tickets, and a few more that make room for rounding up.
	tickets = 1 << digitBits
	// inflation is far more than the relative error of a step's probabilities.
	inflation = 1 + 1.0/tickets
)

// A huberLaw is the rejection sampler of Huber and Law (2008), for a bipartite graph.
//
// Scale the rows and columns so that the entries lie in [0,1], and let M be the product of h(r)/e over the
// sums r of the rows. For any column, the entries times the M of their minors add up to at most M. So a trial
// can give each column in turn a row with probability entry·M(minor)/M, and fail with what is left over. Every
// perfect matching then comes with the same probability: the product of the scales, over M.
//
// Rounding does not change that. Each step's probability is rounded up to a number of tickets, and a last,
// exact coin brings the probability of the whole matching down to the same rational number, chance.
type huberLaw struct {
	g             *graphs.Graph
	rows, columns []int32
	// By column and then row: the factor that M gains if the row is passed over,
	// and the further factor if it is chosen instead.
	passed, chosen [][]float64
	outcomes       int      // of a step
	logChance      float64  // ln chance
	target         *big.Rat // chance times the outcomes of all the steps
}

// h is Huber and Law's function, for which h(r)/e is a little above Bregman's (r!)^(1/r).
func h(r float64) float64 {
	if r < 1 {
		return 1 + (math.E-1)*r
	}
	return r + math.Log(r)/2 + math.E - 1
}

// newHuberLaw returns nil unless g, which has a perfect matching, is bipartite and small enough.
func newHuberLaw(g *graphs.Graph) *huberLaw {
	side, bipartite := graphs.Bipartition(g)
	if !bipartite || g.N > 2*maxRejectedRows {
		return nil
	}
	s := &huberLaw{g: g}
	rowOf := make([]int, g.N)
	for v := range g.N {
		if side[v] == 0 {
			rowOf[v] = len(s.rows)
			s.rows = append(s.rows, int32(v))
		} else {
			s.columns = append(s.columns, int32(v))
		}
	}
	n, scale := len(s.rows), s.sinkhorn()
	s.passed = make([][]float64, n)
	s.chosen = make([][]float64, n)
	later := make([]float64, n) // each row's sum over the columns after this one
	for j, column := range slices.Backward(s.columns) {
		s.passed[j], s.chosen[j] = slices.Repeat([]float64{1}, n), make([]float64, n)
		for _, row := range g.Neighbours(int(column)) {
			i, entry := rowOf[row], scale[row]*scale[column]
			s.chosen[j][i] = entry * math.E / h(later[i])
			s.passed[j][i] = h(later[i]) / h(later[i]+entry)
			later[i] += entry
		}
	}
	s.outcomes = tickets + n + 8
	for i, sum := range later {
		s.logChance += math.Log(scale[s.rows[i]] * scale[s.columns[i]] * math.E / h(sum) * tickets / float64(s.outcomes))
	}
	exponent, fraction := math.Modf(s.logChance / math.Ln2)
	s.target, _ = new(big.Float).SetMantExp(big.NewFloat(math.Exp2(fraction)), int(exponent)).Rat(nil)
	all := new(big.Int).Exp(big.NewInt(int64(s.outcomes)), big.NewInt(int64(n)), nil)
	s.target.Mul(s.target, new(big.Rat).SetInt(all))
	return s
}

// sinkhorn returns a scale for each vertex that makes the matrix nearly doubly stochastic, and then makes the
// largest entry of each row 1. How near it comes bears on the speed alone.
func (s *huberLaw) sinkhorn() []float64 {
	const rounds = 20
	scale := slices.Repeat([]float64{1}, s.g.N)
	for range rounds {
		for _, v := range slices.Concat(s.rows, s.columns) {
			sum := 0.0
			for _, u := range s.g.Neighbours(int(v)) {
				sum += scale[u]
			}
			scale[v] = 1 / sum
		}
	}
	for _, row := range s.rows {
		largest := 0.0
		for _, column := range s.g.Neighbours(int(row)) {
			largest = max(largest, scale[column])
		}
		scale[row] = 1 / largest
	}
	return scale
}

// A trial is the storage for one goroutine's trials.
type trial struct {
	*huberLaw
	order   []int32 // the rows that the columns took, and then those that are free
	tickets []int   // that each column's row had
}

func (s *huberLaw) newTrial() *trial {
	return &trial{s, make([]int32, len(s.rows)), make([]int, len(s.rows))}
}

// run reports whether the trial gave a perfect matching.
func (t *trial) run(dice *chain.Dice) bool {
	for i := range t.order {
		t.order[i] = int32(i)
	}
	for j := range t.columns {
		if !t.step(j, dice.Pick(t.outcomes)) {
			return false
		}
	}
	product := new(big.Int).Set(t.target.Denom())
	for _, own := range t.tickets {
		product.Mul(product, big.NewInt(int64(own)))
	}
	return odds(dice, t.target.Num(), product)
}

// step gives column j the row that holds the ticket, and reports whether any does.
func (t *trial) step(j, ticket int) bool {
	free := t.order[j:]
	passed := t.passed[j]
	chosen := t.chosen[j]
	common := float64(tickets * inflation)
	for _, row := range free {
		common *= passed[row]
	}
	for i, row := range free {
		t.tickets[j] = int(math.Ceil(common * chosen[row]))
		ticket -= t.tickets[j]
		if ticket < 0 {
			free[0], free[i] = row, free[0]
			return true
		}
	}
	return false
}

// trialCost is that of a trial that gets far.
func (s *huberLaw) trialCost() chain.Budget { return chain.Budget(len(s.rows) * (len(s.rows) + 20)) }

// source returns an exact sampler, or nil if the trials that the budget pays for seldom succeed.
// Those trials have dice of their own, so the decision does not bias the draws.
func (s *huberLaw) source(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	const enough = 4
	pilot := s.newTrial()
	dice := chain.NewDice(work.Generator())
	var spent chain.Budget
	for successes := 0; successes < enough; spent += s.trialCost() {
		if spent > budget || ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if pilot.run(dice) {
			successes++
		}
	}
	return &chain.Source{How: byRejection, Cost: spent / enough, NewDraw: func() chain.Draw { return s.newTrial().draw }}, nil
}

func (t *trial) draw(ctx context.Context, dice *chain.Dice, buf chain.State) (chain.State, error) {
	for !t.run(dice) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	buf = buf[:0]
	for j, row := range t.order {
		buf = append(buf, chain.Entry{Cell: t.g.EdgeNumber(int(t.rows[row]), int(t.columns[j])), Value: 1})
	}
	return buf.Tidy(), nil
}

// Rejection returns the trials that estimate the number of perfect matchings of g, which must have one.
// It returns nil unless g is bipartite and not too large.
func Rejection(g *graphs.Graph) *chain.Rejection {
	s := newHuberLaw(g)
	if s == nil {
		return nil
	}
	return &chain.Rejection{
		How: byRejection, LogBound: -s.logChance, Cost: s.trialCost(),
		NewTrial: func() func(*chain.Dice) bool { return s.newTrial().run },
	}
}
