package margins

import (
	"math/bits"

	"github.com/oddwalk/oddwalk/chain"
)

// A Hash holds the cells of a sparse matrix that are not zero, by linear probing.
// Unlike a map it never grows, leaves no tombstones and can be warmed.
type Hash struct {
	entries []chain.Entry // free where the value is 0
}

// NewHash returns a table for at most n cells.
func NewHash(n int) Hash { return Hash{chain.Padded[chain.Entry](3*n + 1)} }

func (h *Hash) home(cell int) int {
	x := uint64(cell) * 0x9e3779b97f4a7c15
	place, _ := bits.Mul64((x^x>>32)*0xd6e8feb86659fd93, uint64(len(h.entries)))
	return int(place)
}

func (h *Hash) next(place int) int {
	place++
	if place == len(h.entries) {
		return 0
	}
	return place
}

// find returns the place of a cell, or the free place for it.
func (h *Hash) find(cell int) int {
	place := h.home(cell)
	for h.entries[place].Value != 0 && h.entries[place].Cell != cell {
		place = h.next(place)
	}
	return place
}

// At returns the value of a cell.
func (h *Hash) At(cell int) int { return h.entries[h.find(cell)].Value }

// Touch reads the memory at which the search for a cell begins.
func (h *Hash) Touch(cell int) int { return h.entries[h.home(cell)].Value }

// Set sets the value of a cell.
func (h *Hash) Set(cell, value int) {
	hole := h.find(cell)
	if value == 0 {
		// Each later entry of the run moves back into the hole, unless its home is past it.
		for place := h.next(hole); h.entries[place].Value != 0; place = h.next(place) {
			if uint(place-h.home(h.entries[place].Cell)) >= uint(place-hole) {
				h.entries[hole], hole = h.entries[place], place
			}
		}
	}
	h.entries[hole] = chain.Entry{Cell: cell, Value: value}
}

// Clear sets every cell to zero.
func (h *Hash) Clear() { clear(h.entries) }

// State returns the cells in order, in buf's storage if there is room.
func (h *Hash) State(buf chain.State) chain.State {
	buf = buf[:0]
	for _, e := range h.entries {
		if e.Value != 0 {
			buf = append(buf, e)
		}
	}
	sortCells(buf)
	return buf
}
