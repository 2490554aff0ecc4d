package explicit

import (
	"fmt"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// An Arc leads to a vertex, which may be the one that it leaves. Its weight is positive.
type Arc struct {
	To     int
	Weight *big.Rat
}

// DirectedWalk returns the walk that leaves vertex x by one of arcs[x], in proportion to their weights.
// Every vertex needs an arc, and no two of its arcs may lead to one vertex. The names are as for [Sparse].
func DirectedWalk(arcs [][]Arc, names []string) (*Matrix, error) {
	if err := checkNames(len(arcs), names); err != nil {
		return nil, err
	}
	entries := make([][]Entry, len(arcs))
	for x, row := range arcs {
		if len(row) == 0 {
			return nil, chain.Undefinedf("no arc leaves vertex %s, so a walk cannot go on", graphs.Labels(names).At(x))
		}
		var sum fraction.Sum
		for _, arc := range row {
			if arc.Weight == nil || arc.Weight.Sign() <= 0 {
				return nil, fmt.Errorf("an arc from vertex %s has no positive weight", graphs.Labels(names).At(x))
			}
			sum.Add(arc.Weight)
		}
		total := sum.Rat()
		entries[x] = make([]Entry, len(row))
		for i, arc := range row {
			if i > 0 && arc.Weight == row[i-1].Weight { // equal weights often share one value
				entries[x][i] = Entry{arc.To, entries[x][i-1].Prob}
			} else {
				entries[x][i] = Entry{arc.To, new(big.Rat).Quo(arc.Weight, total)}
			}
		}
	}
	return Sparse(entries, names)
}
