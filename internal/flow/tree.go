package flow

import "math"

// A Tree is a tree of cheapest paths from one source, with storage that is reused.
type Tree struct {
	// Order lists the vertices that can be reached, nearest first.
	Order []int32
	// Parent and Arc give the vertex before each one of Order[1:], and the arc from it.
	Parent, Arc []int32

	distance []float64
	heap     []entry
}

type entry struct {
	distance float64
	vertex   int32
}

// Grow runs Dijkstra's algorithm on compressed rows, which need not be symmetric.
// Arc a costs price[resource[a]], which must be finite and not negative.
func (t *Tree) Grow(offsets []int, targets, resource []int32, price []float64, source int32) {
	if n := len(offsets) - 1; len(t.distance) != n {
		t.distance = make([]float64, n)
		t.Parent = make([]int32, n)
		t.Arc = make([]int32, n)
	}
	distance := t.distance
	for v := range distance {
		distance[v] = math.Inf(1)
	}
	distance[source] = 0
	t.Order = t.Order[:0]
	t.heap = append(t.heap[:0], entry{0, source})
	for len(t.heap) > 0 {
		nearest := t.pop()
		v := nearest.vertex
		if nearest.distance > distance[v] {
			continue
		}
		t.Order = append(t.Order, v)
		for a := offsets[v]; a < offsets[v+1]; a++ {
			if u, d := targets[a], nearest.distance+price[resource[a]]; d < distance[u] {
				distance[u], t.Parent[u], t.Arc[u] = d, v, int32(a)
				t.heap = append(t.heap, entry{})
				t.raise(len(t.heap)-1, entry{d, u})
			}
		}
	}
}

// raise puts e in the hole at i, or as far above it as it belongs.
func (t *Tree) raise(i int, e entry) {
	for i > 0 && t.heap[(i-1)/2].distance > e.distance {
		t.heap[i], i = t.heap[(i-1)/2], (i-1)/2
	}
	t.heap[i] = e
}

// pop sinks the hole to a leaf before it fills it, which halves the comparisons.
func (t *Tree) pop() entry {
	heap, last := t.heap, len(t.heap)-1
	top, hole := heap[0], 0
	for child := 1; child < last; child = 2*hole + 1 {
		// Distances are ordered as their bits are, and this way costs no branch.
		child += int((math.Float64bits(heap[child+1].distance) - math.Float64bits(heap[child].distance)) >> 63)
		heap[hole], hole = heap[child], child
	}
	t.raise(hole, heap[last])
	t.heap = heap[:last]
	return top
}
