package catalog

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/chain/script"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// lumped returns the chain on the values of a script's lump. That is a Markov chain from every
// start just if the states of one lump all step into each lump with the same probability
// (Kemeny and Snell 1960, Theorem 6.3.2).
func (b *builder) lumped(s *script.Script) (chain.Chain, error) {
	names, lumpOf, err := s.Lumps(b.ctx)
	if err != nil {
		return nil, fmt.Errorf("--lumped: %w", err)
	}
	m, err := enumerate.Build(b.ctx, s.Chain, enumerate.Options{})
	if err != nil {
		return nil, err
	}
	if b.Varying != nil {
		return lumpedFunctions(b.ctx, m, names, lumpOf, b.inputs.Trace)
	}
	pool := fraction.NewPool()
	laws := make([]lumpedLaw, len(names))
	first := make([]int, len(names)) // the state that gave each law
	for x, lump := range lumpOf {
		law := lawOfLumps(m, pool, x, lumpOf)
		if laws[lump] == nil {
			laws[lump], first[lump] = law, x
		}
		if into := law.difference(laws[lump]); into >= 0 {
			return nil, chain.Undefinedf("the lumped process is not a Markov chain: "+
				"%.200s and %.200s both lump to %.80s, but step into %.80s with the probabilities %.80s and %.80s",
				m.Spell(first[lump]), m.Spell(x), names[lump],
				names[into], pool.Value(laws[lump][into]).RatString(), pool.Value(law[into]).RatString())
		}
		if err := b.ctx.Err(); err != nil {
			return nil, err
		}
	}
	rows := make([][]explicit.Entry, len(names))
	for lump, law := range laws {
		for _, into := range slices.Sorted(maps.Keys(law)) {
			rows[lump] = append(rows[lump], explicit.Entry{To: into, Prob: new(big.Rat).Set(pool.Value(law[into]))})
		}
	}
	return explicit.Sparse(rows, names)
}

// lumpedFunctions is lumped for a script whose probabilities are functions of a parameter.
func lumpedFunctions(
	ctx context.Context, m *enumerate.Matrix, names []string, lumpOf []int, t *ratfunc.Trace,
) (chain.Chain, error) {
	rows, err := m.Functions(ctx, lumpingBudget)
	if err != nil {
		return nil, err
	}
	laws := make([]map[int]ratfunc.Func, len(names))
	first := make([]int, len(names))
	for x, lump := range lumpOf {
		law := map[int]ratfunc.Func{}
		for y, p := range rows[x] {
			law[lumpOf[y]] = law[lumpOf[y]].Add(p)
		}
		if laws[lump] == nil {
			laws[lump], first[lump] = law, x
		}
		for _, into := range slices.Sorted(maps.Keys(law)) {
			if t.Compare(law[into], laws[lump][into]) != 0 {
				return nil, chain.Undefinedf("the lumped process is not a Markov chain: %.200s and %.200s both lump "+
					"to %.80s, but step into %.80s with different probabilities",
					m.Spell(first[lump]), m.Spell(x), names[lump], names[into])
			}
		}
	}
	return explicit.Varying(t, laws, names)
}

// lumpingBudget limits the matrix of functions that is lumped.
const lumpingBudget chain.Budget = 2 * time.Minute

// A lumpedLaw has the probability of a step into each lump.
type lumpedLaw map[int]fraction.Code

func lawOfLumps(m *enumerate.Matrix, pool *fraction.Pool, x int, lumpOf []int) lumpedLaw {
	law := lumpedLaw{lumpOf[x]: pool.Intern(m.Holds.At(x))}
	first, targets := m.Row(x)
	for i, y := range targets {
		law[lumpOf[y]] = pool.Add(law[lumpOf[y]], pool.Intern(m.Moves.At(first+i)))
	}
	return law
}

// difference returns a lump in which two laws differ, or -1. Both sum to 1, so the lumps of one are enough to try.
func (law lumpedLaw) difference(other lumpedLaw) int {
	for _, into := range slices.Sorted(maps.Keys(law)) {
		if law[into] != other[into] {
			return into
		}
	}
	return -1
}
