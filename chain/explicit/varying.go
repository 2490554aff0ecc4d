package explicit

import (
	"maps"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// Varying is [Sparse] for entries that are functions of a parameter, by target. They must be
// positive at the value of the trace.
func Varying(t *ratfunc.Trace, rows []map[int]ratfunc.Func, names []string) (chain.Chain, error) {
	c := new(varying)
	entries := make([][]Entry, len(rows))
	for x, row := range rows {
		targets := slices.Sorted(maps.Keys(row))
		functions := make([]ratfunc.Func, len(targets))
		for i, y := range targets {
			functions[i] = row[y]
		}
		law := chain.VaryingWeights(t, functions)
		for i, y := range targets {
			entries[x] = append(entries[x], Entry{To: y, Prob: law.Probabilities()[i]})
		}
		c.targets = append(c.targets, targets)
		c.laws = append(c.laws, law)
	}
	values, err := Sparse(entries, names)
	if err != nil {
		return nil, err
	}
	c.Chain = values
	return c, nil
}

// varying has the states of a matrix, and steps by weights that keep their functions.
type varying struct {
	chain.Chain
	targets [][]int
	laws    []*chain.Weights
}

func (c *varying) Sites() (rows, cols int) { return 1, 1 }

func (c *varying) NewWalker() chain.Walker { return &varyingWalker{varying: c} }

type varyingWalker struct {
	*varying
	at int
}

func (w *varyingWalker) Load(s chain.State)    { w.at = s.At(0) }
func (w *varyingWalker) Apply(move chain.Move) { w.at += move[0].Value }

func (w *varyingWalker) State(buf chain.State) chain.State { return chain.FromValues([]int{w.at}, buf) }

func (w *varyingWalker) Step(_ chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	if to := w.targets[w.at][dice.Choose(w.laws[w.at])]; to != w.at {
		move = append(move, chain.Entry{Value: to - w.at})
	}
	return move
}
