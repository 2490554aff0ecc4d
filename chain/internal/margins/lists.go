package margins

import (
	"github.com/oddwalk/oddwalk/chain"
)

// An End is a slot in a row's list, packed with all that is needed to search that
// list, so that a step on a large graph waits for no table of offsets. From the top
// it holds the row, the slot, its place in the list, and the list's length.
type End uint64

// long is the length from which a list is also hashed. An End gives it as the length
// of any such list, and has no place in it.
const long = 31

// Row returns the row, or vertex, whose list this is.
func (e End) Row() int { return int(e >> 38) }

// Slot returns the number of the slot among those of all rows.
func (e End) Slot() int { return int(e >> 10 & (1<<28 - 1)) }

func (e End) length() int { return int(e & long) }

func (e End) first() int { return e.Slot() - int(e>>5&long) }

// A Layout gives each row as many consecutive slots as it has ones.
type Layout struct {
	Offsets []int32 // the first slot of each row, and the number of slots
	Ends    []End   // by slot
	hashed  int     // the slots of long lists
}

func newLayout(sums []int) *Layout {
	l := &Layout{Offsets: make([]int32, len(sums)+1)}
	for i, sum := range sums {
		l.Offsets[i+1] = l.Offsets[i] + int32(sum)
		if sum >= long {
			l.hashed += sum
		}
	}
	l.Ends = make([]End, l.Offsets[len(sums)])
	for i, sum := range sums {
		for place := range sum {
			end := l.Row(i) + End(place)<<10
			if sum < long {
				end += End(place) << 5
			}
			l.Ends[end.Slot()] = end
		}
	}
	return l
}

// LayoutOf returns the layout of a model whose entries are 0 and 1.
func LayoutOf(m *Model) *Layout { return m.layout() }

// Len returns the length of row i's list.
func (l *Layout) Len(i int) int { return int(l.Offsets[i+1] - l.Offsets[i]) }

// Row returns an End by which to search row i, even if it is empty.
func (l *Layout) Row(i int) End { return End(i)<<38 | End(l.Offsets[i])<<10 | End(min(l.Len(i), long)) }

// Lists holds a 0/1 matrix as a list of columns for each row. A short list is
// searched by a scan and a long one through a hash table, so both take constant time.
type Lists struct {
	*Layout
	Heads []int32 // the column in each slot
	width int     // the number of columns
	slots Hash    // 1 + the slot of each cell in a long list
}

// NewLists returns the lists for one walker.
func NewLists(m *Model) Lists {
	layout := m.layout()
	return Lists{layout, chain.Padded[int32](len(layout.Ends)), len(m.spec.Cols), NewHash(layout.hashed)}
}

// Find returns the slot of column j in the list that e is part of, or -1.
func (l *Lists) Find(e End, j int) int {
	if e.length() == long {
		return l.slots.At(e.Row()*l.width+j) - 1
	}
	return scan(l.Heads, e, j)
}

func scan(heads []int32, e End, j int) int {
	first := e.first()
	for place, head := range heads[first : first+e.length()] {
		if head == int32(j) {
			return first + place
		}
	}
	return -1
}

// put fills an empty slot with column j.
func (l *Lists) put(e End, j int) {
	l.Heads[e.Slot()] = int32(j)
	if e.length() == long {
		l.slots.Set(e.Row()*l.width+j, e.Slot()+1)
	}
}

// replace puts column j, which must not be in the list, in a full slot.
func (l *Lists) replace(e End, j int) {
	if e.length() == long {
		l.slots.Set(e.Row()*l.width+int(l.Heads[e.Slot()]), 0)
	}
	l.put(e, j)
}

// Touch reads the memory that [Lists.Find] would, without waiting for it.
func (l *Lists) Touch(e End, j int) int {
	if e.length() == long {
		return l.slots.Touch(e.Row()*l.width + j)
	}
	first := min(e.first(), len(l.Heads)-1)
	return int(l.Heads[first] + l.Heads[max(first, first+e.length()-1)])
}

// Cached reports whether the lists are so small that warming them is a waste.
func (l *Layout) Cached() bool { return len(l.Ends)+8*l.hashed < 1<<15 }

// Load implements [chain.Walker].
func (l *Lists) Load(s chain.State) {
	l.slots.Clear()
	for slot, e := range s {
		end := l.Ends[slot]
		l.put(end, e.Cell-end.Row()*l.width)
	}
}

// State implements [chain.Walker].
func (l *Lists) State(buf chain.State) chain.State { return l.state(l.Heads, l.width, false, buf) }

// state returns the cells that the lists hold, or just those above the diagonal.
func (l *Layout) state(heads []int32, width int, upper bool, buf chain.State) chain.State {
	buf = buf[:0]
	for i := range len(l.Offsets) - 1 {
		before := len(buf)
		for _, j := range heads[l.Offsets[i]:l.Offsets[i+1]] {
			if !upper || int(j) > i {
				buf = append(buf, chain.Entry{Cell: i*width + int(j), Value: 1})
			}
		}
		sortCells(buf[before:])
	}
	return buf
}
