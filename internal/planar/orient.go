package planar

import (
	"iter"
	"slices"
)

// face yields the darts that go round one face, from the given one on.
func (m *Embedding) face(first int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for dart := first; yield(dart); {
			dart = m.next[dart^1]
			if dart == first {
				return
			}
		}
	}
}

// Kasteleyn returns a Pfaffian orientation, as whether each edge points from V to U. In the skew
// matrix with 1 for each arc and −1 for its reverse, every perfect matching then adds the same
// sign to the Pfaffian (Kasteleyn 1967).
//
// It is enough that an odd number of edges point clockwise round every face but the outer one.
// So the faces of each component are searched from any one of them, and in the reverse order
// each turns, if it must, the edge by which it was entered.
func (m *Embedding) Kasteleyn() (reversed []bool) {
	seen := make([]bool, len(m.next))
	enter := func(first int32) {
		for dart := range m.face(first) {
			seen[dart] = true
		}
	}
	reversed = make([]bool, len(m.next)/2)
	for outer := range int32(len(m.next)) {
		if seen[outer] {
			continue
		}
		enter(outer)
		entrances := []int32{outer}
		for i := 0; i < len(entrances); i++ {
			for dart := range m.face(entrances[i]) {
				if !seen[dart^1] {
					enter(dart ^ 1)
					entrances = append(entrances, dart^1)
				}
			}
		}
		for _, entrance := range slices.Backward(entrances[1:]) {
			clockwise := 0
			for dart := range m.face(entrance) {
				if reversed[dart/2] == (dart%2 == 1) {
					clockwise++
				}
			}
			reversed[entrance/2] = clockwise%2 == 0
		}
	}
	return reversed
}
