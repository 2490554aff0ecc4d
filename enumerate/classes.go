package enumerate

import (
	"math"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// findClasses finds the communicating classes and their periods.
//
// A class is a subtree of the search, so the depths of its states are lengths of
// walks from its root. The period is then the gcd, over the transitions x→y
// inside the class, of depth(x) + 1 − depth(y).
func (m *Matrix) findClasses() {
	component, depth, count := m.strongComponents()
	number := make([]int32, count) // 1 + the place in Classes
	for x, c := range component {
		if number[c] == 0 {
			m.Classes = append(m.Classes, Class{Closed: true})
			number[c] = int32(len(m.Classes))
		}
		component[x] = number[c] - 1
		class := &m.Classes[component[x]]
		class.Size++
		if m.Holds.Positive(x) {
			class.Period = 1
		}
	}
	m.ClassOf = component
	for x := 0; x < m.Len() && !m.Ergodic(); x++ {
		class := &m.Classes[component[x]]
		_, targets := m.Row(x)
		for _, y := range targets {
			if component[y] != component[x] {
				class.Closed = false
			} else if class.Period != 1 {
				class.Period = ints.GCD(class.Period, int(depth[x]+1-depth[y]))
			}
		}
	}
}

// strongComponents is Tarjan's algorithm, with its own stack because the search
// goes millions of states deep. gonum's version recurses and keeps maps.
func (m *Matrix) strongComponents() (component, depth []int32, count int32) {
	type frame struct{ state, read, low int32 }
	const finished = math.MaxInt32
	n := m.Len()
	component = pages.Make[int32](n)
	depth = pages.Make[int32](n)
	place := pages.Make[int32](n) // 1 + the place in open; 0 before, and finished after
	open := pages.Make[int32](n)[:0]
	path := pages.Make[frame](n)[:0]
	enter := func(x int32) {
		open = append(open, x)
		place[x], depth[x] = int32(len(open)), int32(len(path))
		path = append(path, frame{state: x, low: place[x]})
	}
	for root := range int32(n) {
		if place[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			f := &path[len(path)-1]
			_, targets := m.Row(int(f.state))
			read, low := int(f.read), f.low
			for ; read < len(targets) && place[targets[read]] != 0; read++ {
				low = min(low, place[targets[read]])
			}
			if read < len(targets) {
				f.read, f.low = int32(read+1), low
				enter(targets[read])
				continue
			}
			isRoot := low == place[f.state]
			path = path[:len(path)-1]
			if !isRoot {
				path[len(path)-1].low = min(path[len(path)-1].low, low)
				continue
			}
			for _, x := range open[low-1:] {
				component[x], place[x] = count, finished
			}
			open = open[:low-1]
			count++
		}
	}
	return component, depth, count
}
