package chain

import (
	"cmp"
	"slices"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// An Entry is one cell of a sparse vector of integers.
type Entry struct{ Cell, Value int }

// A State is a vector of small non-negative integers, stored as its non-zero
// entries in ascending order of cell. Being sparse, it holds a graph on a million
// vertices as easily as a colouring.
type State []Entry

// A Move lists amounts to add to cells, in any order and each cell at most once.
type Move []Entry

// FromValues returns the state whose cells hold the given values, in buf's
// storage if there is room.
func FromValues[T ~int | ~int32 | ~uint8](values []T, buf State) State {
	buf = buf[:0]
	for cell, value := range values {
		if value != 0 {
			buf = append(buf, Entry{cell, int(value)})
		}
	}
	return buf
}

// Fill is the inverse of [FromValues]: it sets values to the cells of s.
func Fill[T ~int | ~int32 | ~uint8](values []T, s State) {
	clear(values)
	for _, e := range s {
		values[e.Cell] = T(e.Value)
	}
}

// At returns the value of a cell.
func (s State) At(cell int) int {
	if i, ok := slices.BinarySearchFunc(s, Entry{Cell: cell}, byCell); ok {
		return s[i].Value
	}
	return 0
}

// Tidy makes a state, in place, of entries in any order: it sorts them, adds up
// those of one cell and drops zeros.
func (s State) Tidy() State {
	slices.SortFunc(s, byCell)
	n := 0
	for _, e := range s {
		if n > 0 && s[n-1].Cell == e.Cell {
			n--
			e.Value += s[n].Value
		}
		if e.Value != 0 {
			s[n] = e
			n++
		}
	}
	return s[:n]
}

// After returns the new state that a move leads to.
func (s State) After(move Move) State { return append(slices.Clone(s), move...).Tidy() }

// Hamming returns the number of cells in which two states differ.
func Hamming(a, b State) int {
	if len(a) == 0 {
		return len(b)
	}
	// The two halves of the cells are merged side by side, since each step of a merge waits for the last.
	i, j, midA := 0, 0, len(a)/2
	midB, _ := slices.BinarySearchFunc(b, a[midA], byCell)
	k, l, common := midA, midB, 0
	for i < midA && j < midB && k < len(a) && l < len(b) {
		i, j, common = mergeStep(a[i], b[j], i, j, common)
		k, l, common = mergeStep(a[k], b[l], k, l, common)
	}
	for i < midA && j < midB {
		i, j, common = mergeStep(a[i], b[j], i, j, common)
	}
	for k < len(a) && l < len(b) {
		k, l, common = mergeStep(a[k], b[l], k, l, common)
	}
	return len(a) + len(b) - common
}

// mergeStep moves past the lesser of two cells, with no branch on their order, which could not be predicted.
// To common it adds 1 if the cells are the same, and 2 if their values are too.
func mergeStep(x, y Entry, i, j, common int) (int, int, int) {
	first := ints.Indicator(x.Cell <= y.Cell)
	second := ints.Indicator(y.Cell <= x.Cell)
	return i + first, j + second, common + first&second<<ints.Indicator(x.Value == y.Value)
}

func byCell(a, b Entry) int { return cmp.Compare(a.Cell, b.Cell) }

// A Space is a kind of state: it bounds the cells and spells their contents.
// Package chain/space has the kinds that the built-in chains use.
type Space interface {
	// Cells returns the number of cells and the largest value of one.
	Cells() (count, top int)

	// Append appends the state's one spelling, on one line, to text.
	Append(text []byte, s State) []byte

	// Parse reads a spelling. The result has the right shape, but need not be
	// one of a chain's states.
	Parse(text string) (State, error)
}

// Spell returns the spelling of s.
func Spell(space Space, s State) string { return string(space.Append(nil, s)) }

// PermuteCells returns the symmetry that moves the value of each cell c to image(c).
func PermuteCells(image func(cell int) int) Symmetry {
	return func(s, buf State) State {
		buf = buf[:0]
		for _, e := range s {
			buf = append(buf, Entry{image(e.Cell), e.Value})
		}
		return buf
	}
}
