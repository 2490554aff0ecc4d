package enumerate

import (
	"fmt"
	"math/bits"

	"github.com/oddwalk/oddwalk/chain"
)

// stateTable holds the states packed into words, and finds them by open addressing.
type stateTable struct {
	cells, top int
	shift      uint // a cell is 1<<shift bits wide, so none straddles two words
	mask       uint64
	width      int // words for each state
	words      []uint64
	digests    []uint64 // by state: see [digestOf]
	slots      []int32  // 1 + a state's number, or 0
}

func newStateTable(space chain.Space) *stateTable {
	cells, top := space.Cells()
	shift := uint(bits.Len(uint(max(1, bits.Len(uint(top))) - 1)))
	return &stateTable{
		cells: cells, top: top, shift: shift, mask: 1<<(1<<shift) - 1,
		width: max(1, (cells<<shift+63)/64),
	}
}

func (t *stateTable) len() int { return len(t.words) / t.width }

func (t *stateTable) key(x int) []uint64 { return t.words[x*t.width : (x+1)*t.width] }

// add adds entries to the cells of a key, and reports whether all stay in range.
func (t *stateTable) add(key []uint64, entries []chain.Entry) bool {
	for _, e := range entries {
		if uint(e.Cell) >= uint(t.cells) {
			return false
		}
		bit := uint(e.Cell) << (t.shift & 63)
		word := &key[bit/64]
		if uint(int(*word>>(bit%64)&t.mask)+e.Value) > uint(t.top) {
			return false
		}
		*word += uint64(e.Value) << (bit % 64)
	}
	return true
}

func (t *stateTable) unpack(x int, buf chain.State) chain.State {
	buf = buf[:0]
	for i, word := range t.key(x) {
		for word != 0 {
			bit := uint(bits.TrailingZeros64(word)) >> t.shift << t.shift
			buf = append(buf, chain.Entry{Cell: (64*i + int(bit)) >> t.shift, Value: int(word >> bit & t.mask)})
			word &^= t.mask << bit
		}
	}
	return buf
}

// digestOf returns a word that stands for a key. Only keys of several words may share one.
func digestOf(key []uint64) uint64 {
	digest := key[0]
	for _, word := range key[1:] {
		digest = scramble(digest) + word
	}
	return digest
}

// scramble is a hash function in which every bit of the word bears on every bit of the result.
func scramble(word uint64) uint64 {
	hi, lo := bits.Mul64(word^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	return (hi ^ lo) * 0xd6e8feb86659fd93
}

// home returns the slot at which the search for a key with the given digest begins.
func (t *stateTable) home(digest uint64) int { return int(scramble(digest)>>32) & (len(t.slots) - 1) }

// matches reports whether state x has the given key.
func (t *stateTable) matches(x int, key []uint64) bool {
	for i, word := range key {
		if t.words[x*len(key)+i] != word {
			return false
		}
	}
	return true
}

// probe returns the state with the given key and digest, or -1 and the free slot for it.
func (t *stateTable) probe(key []uint64, digest uint64) (x, free int) {
	for slot := t.home(digest); ; slot = (slot + 1) & (len(t.slots) - 1) {
		x = int(t.slots[slot]) - 1
		if x < 0 || t.digests[x] == digest && t.matches(x, key) {
			return x, slot
		}
	}
}

// With fewer states than this a look-up misses no cache. What costs then is a collision, so they get more slots.
const cachedStates = 1024

// index fills the digests and the slots. It returns a state that was listed twice, or -1.
func (t *stateTable) index() int {
	n := t.len()
	t.digests = t.words
	if t.width > 1 {
		t.digests = make([]uint64, n)
		for x := range n {
			t.digests[x] = digestOf(t.key(x))
		}
	}
	spread := 2
	if n < cachedStates {
		spread = 8
	}
	t.slots = make([]int32, spread<<bits.Len(uint(n)))
	for x, digest := range t.digests {
		twin, slot := t.probe(t.key(x), digest)
		if twin >= 0 {
			return twin
		}
		t.slots[slot] = int32(x + 1)
	}
	return -1
}

// lookup returns the state that the entries lead to from the key, which it spoils.
func (t *stateTable) lookup(key []uint64, entries []chain.Entry) int {
	if !t.add(key, entries) {
		return -1
	}
	x, _ := t.probe(key, digestOf(key))
	return x
}

// Index returns the number of a state, whose cells may be in any order, or -1.
func (m *Matrix) Index(s chain.State) int {
	var stack [8]uint64
	return m.states.lookup(append(stack[:0], make([]uint64, m.states.width)...), s)
}

// After returns the number of the state that a move leads to from x, or -1 if
// there is none. The move need not be a transition.
func (m *Matrix) After(x int, move chain.Move) int {
	var stack [8]uint64
	return m.states.lookup(append(stack[:0], m.states.key(x)...), move)
}

// Find returns the number of the state with the given spelling.
func (m *Matrix) Find(text string) (int, error) {
	s, err := m.Chain.Space().Parse(text)
	if err != nil {
		return 0, err
	}
	if x := m.Index(s); x >= 0 {
		return x, nil
	}
	if starter, ok := chain.As[chain.Starter](m.Chain); ok {
		if err := starter.Check(s); err != nil {
			return 0, fmt.Errorf("%s is not a state: %w", text, err)
		}
	}
	return 0, fmt.Errorf("%s is not a state of this chain", text)
}
