package explicit

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// An Entry is the probability of a step to a state.
type Entry struct {
	To   int
	Prob *big.Rat
}

// Matrix is the chain of a stochastic matrix, reversible or not.
type Matrix struct {
	rows
	table *chain.Table
}

// Sparse returns the chain that steps from state x as entries[x] says. A row's
// entries may come in any order, must not be negative and must sum to exactly 1.
// With nil names the states are spelt by their numbers, from 0.
func Sparse(entries [][]Entry, names []string) (*Matrix, error) {
	n := len(entries)
	if err := checkNames(n, names); err != nil {
		return nil, err
	}
	var values []*big.Rat
	table := &chain.Table{Offsets: make([]int, 1, n+1), Exact: func(_, entry int) *big.Rat { return values[entry] }}
	var row []Entry
	for x := range entries {
		row = append(row[:0], entries[x]...)
		slices.SortFunc(row, func(a, b Entry) int { return cmp.Compare(a.To, b.To) })
		if err := checkRow(row, n); err != nil {
			return nil, fmt.Errorf("the row of state %s %w", graphs.Labels(names).At(x), err)
		}
		for _, e := range row {
			if e.Prob.Sign() > 0 {
				values = append(values, e.Prob)
				table.Targets = append(table.Targets, int32(e.To))
				table.Floats = append(table.Floats, fraction.Float(e.Prob))
			}
		}
		table.Offsets = append(table.Offsets, len(values))
	}
	return newMatrix(table, names), nil
}

// FromTable returns the chain of a table, which it keeps. The table must be as [chain.Table]
// describes. That is not checked, since it would take a fraction for each entry.
func FromTable(table *chain.Table, names []string) (*Matrix, error) {
	if err := checkNames(max(0, len(table.Offsets)-1), names); err != nil {
		return nil, err
	}
	return newMatrix(table, names), nil
}

func newMatrix(table *chain.Table, names []string) *Matrix {
	m := &Matrix{rows: rows{offsets: table.Offsets, targets: table.Targets}, table: table}
	m.space = space.NewNamed(m.len(), names)
	if !m.hasUniformRows() {
		m.setLaws(func(x int) *chain.Weights {
			var law []*big.Rat
			for e := m.offsets[x]; e < m.offsets[x+1]; e++ {
				law = append(law, table.Exact(x, e))
			}
			return chain.NewLaw(law)
		})
	}
	return m
}

// hasUniformRows says whether the entries of each row are all equal.
func (m *Matrix) hasUniformRows() bool {
	for x := range m.len() {
		first := m.table.Exact(x, m.offsets[x])
		for e := m.offsets[x] + 1; e < m.offsets[x+1]; e++ {
			if !fraction.Same(m.table.Exact(x, e), first) {
				return false
			}
		}
	}
	return true
}

// Table implements [chain.Tabulated].
func (m *Matrix) Table() *chain.Table { return m.table }

// Dense is [Sparse] for a square matrix, in which nil stands for 0.
func Dense(matrix [][]*big.Rat, names []string) (*Matrix, error) {
	if err := checkNames(len(matrix), names); err != nil {
		return nil, err
	}
	entries := make([][]Entry, len(matrix))
	for x, row := range matrix {
		if len(row) != len(matrix) {
			return nil, fmt.Errorf("the row of state %s has %d entries, but there are %d rows",
				graphs.Labels(names).At(x), len(row), len(matrix))
		}
		for y, p := range row {
			if p != nil && p.Sign() != 0 {
				entries[x] = append(entries[x], Entry{y, p})
			}
		}
	}
	return Sparse(entries, names)
}

func checkNames(n int, names []string) error {
	if n == 0 {
		return errors.New("the matrix has no rows")
	}
	if names != nil && len(names) != n {
		return fmt.Errorf("there are %d names for %d states", len(names), n)
	}
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return fmt.Errorf("two states are named %q", name)
		}
		seen[name] = true
	}
	return nil
}

// checkRow says what is wrong with a sorted row, as the rest of a sentence.
func checkRow(row []Entry, n int) error {
	var sum fraction.Sum
	for i, e := range row {
		switch {
		case e.To < 0 || e.To >= n:
			return fmt.Errorf("has an entry in column %d, but the columns are 0 to %d", e.To, n-1)
		case i > 0 && e.To == row[i-1].To:
			return fmt.Errorf("has two entries in column %d", e.To)
		case e.Prob == nil:
			return fmt.Errorf("has no probability in column %d", e.To)
		case e.Prob.Sign() < 0:
			return fmt.Errorf("has the negative entry %s", e.Prob.RatString())
		}
		sum.Add(e.Prob)
	}
	if total := sum.Rat(); !fraction.Same(total, big.NewRat(1, 1)) {
		return fmt.Errorf("sums to %s, not 1", total.RatString())
	}
	return nil
}
