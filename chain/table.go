package chain

import "math/big"

// Tabulated is a chain that holds its transition matrix. The enumerator copies the table,
// and does not replay the rule.
type Tabulated interface {
	// Table returns the matrix of the rule, or nil to have the rule replayed.
	Table() *Table
}

// A Table is a transition matrix in compressed rows, with the states in the order of the
// chain's listing. Row x has the entries Offsets[x] to Offsets[x+1]−1, in ascending order of
// target. They are positive, may include the diagonal, and sum to exactly 1.
type Table struct {
	Offsets []int
	Targets []int32
	// Floats has the nearest float64 to each entry.
	Floats []float64
	// Exact returns an entry of row x, which must not be modified. It is safe for concurrent
	// use. Equal entries should share a pointer where few values are distinct.
	Exact func(x, entry int) *big.Rat
}
