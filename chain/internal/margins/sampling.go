package margins

import (
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// Mixing implements [chain.Mixer].
func (*Model) Mixing() chain.Mixing { return chain.Mixing{NoSlowPhase: true} }

// Hints implements [chain.Hinter].
func (m *Model) Hints() chain.Hints {
	return chain.Hints{Entries: m.Entries(), OneState: m.OneState, Observables: m.observables}
}

// observables returns what the starts push to its extremes:
// whether full rows meet full columns, and early rows early columns.
func (m *Model) observables() []chain.Observable {
	rows, cols := m.spec.Rows, m.spec.Cols
	width := uint(len(cols))
	// The conversions forbid a fused multiply-add, whose rounding differs by machine.
	assortativity := func(s chain.State) (sum float64) {
		for _, e := range s {
			sum += float64(float64(rows[uint(e.Cell)/width]) * float64(cols[uint(e.Cell)%width]) * float64(e.Value))
		}
		return sum
	}
	slant := func(s chain.State) (sum float64) {
		for _, e := range s {
			sum += float64(float64(int(uint(e.Cell)/width*(uint(e.Cell)%width))) * float64(e.Value))
		}
		return sum
	}
	return []chain.Observable{{Name: "assortativity", Of: assortativity}, {Name: "sum of row times column", Of: slant}}
}

// Entries bounds the entries of a state.
func (m *Model) Entries() int {
	if m.spec.Shape == Graph {
		return m.total / 2
	}
	return Support(m)
}

// OneState reports whether the sums allow just one state.
//
// Put the fullest rows first, and let each column have its ones in the first rows that it
// may use. No matrix has more ones in its first k rows, for any k, so if this one has the
// row sums then it is the only one. Otherwise there is room for a switch or a reversal.
func (m *Model) OneState() bool {
	s := m.spec
	if s.Shape == Counts {
		rows, _ := positive(s.Rows)
		cols, _ := positive(s.Cols)
		return len(rows) < 2 || len(cols) < 2
	}
	// Some row must meet every column that is not empty, which is quick to rule out.
	if cols, _ := positive(s.Cols); slices.Max(s.Rows) < len(cols)-1 {
		return false
	}
	order := ints.UpTo[int32](len(s.Rows))
	if s.Shape != Binary {
		fullestFirst(order, s.Cols)
	}
	fullestFirst(order, s.Rows)
	ends := make([]int, len(order)+1) // by place: the columns that have ones up to it and no further
	gaps := make([]int, len(order))
	for j, sum := range s.Cols {
		if s.Shape != Binary {
			sum = s.Cols[order[j]]
			if sum > j { // the column passes over the diagonal
				sum++
				gaps[j] = 1
			}
		}
		ends[sum]++
	}
	open := len(s.Cols)
	for place, i := range order {
		open -= ends[place]
		if open-gaps[place] != s.Rows[i] {
			return false
		}
	}
	return true
}
