package enumerate

import "math/bits"

// Hamming returns the number of cells in which states x and y differ.
func (m *Matrix) Hamming(x, y int) int {
	t, count := m.states, 0
	if t.width == 1 && t.shift == 0 {
		return bits.OnesCount64(t.words[x] ^ t.words[y])
	}
	other := t.key(y)
	for i, word := range t.key(x) {
		word ^= other[i]
		// Fold each cell onto its lowest bit.
		for by := uint(1); by < 1<<t.shift; by *= 2 {
			word |= word >> by
		}
		count += bits.OnesCount64(word & lowestBits[t.shift])
	}
	return count
}

// lowestBits marks the lowest bit of each cell in a word, by the cells' shift.
var lowestBits = [...]uint64{
	1<<64 - 1, 0x5555555555555555, 0x1111111111111111, 0x0101010101010101, 0x0001000100010001, 0x0000000100000001, 1,
}
