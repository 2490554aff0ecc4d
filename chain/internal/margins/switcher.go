package margins

import (
	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
)

// Ones is a 0/1 matrix whose moves give some of its ones a new column. It is all
// of a walker but the rule.
type Ones struct {
	_ cpu.CacheLinePad
	Lists
	// Touched keeps the compiler from dropping the reads of Warm.
	Touched int
	slots   [3]int // those that the last step's move changes, in its order
	_       cpu.CacheLinePad
}

// Shift appends the change of the one in a slot to column j.
func (o *Ones) Shift(slot, j int, move chain.Move) chain.Move {
	first := o.Ends[slot].Row() * o.width
	o.slots[len(move)/2] = slot
	return append(move,
		chain.Entry{Cell: first + int(o.Heads[slot]), Value: -1}, chain.Entry{Cell: first + j, Value: 1})
}

// Apply implements [chain.Walker] for a move that [Ones.Shift] made.
func (o *Ones) Apply(move chain.Move) {
	for k := range len(move) / 2 {
		end := o.Ends[o.slots[k]]
		o.replace(end, move[2*k+1].Cell-end.Row()*o.width)
	}
}

// A Switcher is the walker that chooses two ones, and swaps their columns if both
// new cells are empty and the shape allows them.
type Switcher struct {
	Ones
	Pairs    Pairs // of slots
	loopless bool
}

// PairsOfOnes returns the sites of a [Switcher].
func PairsOfOnes(m *Model) Pairs { return NewPairs(m.total) }

// NewSwitcher returns a walker for a matrix or a digraph.
func NewSwitcher(m *Model) *Switcher {
	return &Switcher{Ones{Lists: NewLists(m)}, PairsOfOnes(m), m.spec.Shape == Digraph}
}

// Step implements [chain.Walker]. If the ones share a row or a column, a new cell is full.
func (w *Switcher) Step(at chain.Site, _ *chain.Dice, move chain.Move) chain.Move {
	x, y := w.Pairs.At(at.I, at.J)
	a := w.Ends[x]
	b := int(w.Heads[x])
	c := w.Ends[y]
	d := int(w.Heads[y])
	if w.loopless && (a.Row() == d || c.Row() == b) || w.Find(a, d) >= 0 || w.Find(c, b) >= 0 {
		return move
	}
	return w.Shift(y, b, w.Shift(x, d, move))
}

// Warm implements [chain.Warmer].
func (w *Switcher) Warm(sites []chain.Site) {
	if w.Cached() {
		return
	}
	sum := 0
	for _, at := range sites {
		x, y := w.Pairs.At(at.I, at.J)
		sum += int(w.Ends[x]+w.Ends[y]) + int(w.Heads[x]+w.Heads[y])
	}
	for _, at := range sites {
		x, y := w.Pairs.At(at.I, at.J)
		a := w.Ends[x]
		b := int(w.Heads[x])
		c := w.Ends[y]
		d := int(w.Heads[y])
		sum += w.Touch(a, d) + w.Touch(c, b)
		if w.hashed > 0 {
			sum += w.Touch(a, b) + w.Touch(c, d)
		}
	}
	w.Touched = sum
}
