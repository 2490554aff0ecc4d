package script

import (
	"math/bits"

	"go.starlark.net/starlark"
)

// A packedIndex finds the commonest kinds of state by one word, with no need to spell them:
// short sets, and sequences of one length whose items are whole numbers from a small range.
// What it does not find may still be a state, and is sought by its spelling.
type packedIndex struct {
	length int  // of a sequence, or -1 if the states are sets
	least  int  // the least item
	width  uint // the bits of an item
	places map[uint64]int32
}

// newPackedIndex returns nil if the states are not of those kinds.
func newPackedIndex(states []starlark.Value) *packedIndex {
	p := &packedIndex{length: -1}
	switch shapeOf(states) {
	case noPlaces:
		return nil
	case sequences:
		p.length = starlark.Len(states[0])
		most := 0
		for _, state := range states {
			items := state.(starlark.Indexable)
			for i := range p.length {
				item, ok := asShortInt(items.Index(i))
				if !ok {
					return nil
				}
				p.least, most = min(p.least, item), max(most, item)
			}
		}
		p.width = uint(bits.Len(uint(most - p.least)))
		if p.length*int(p.width) > 64 {
			return nil
		}
	}
	p.places = make(map[uint64]int32, len(states))
	for x, state := range states {
		if word, ok := p.pack(state); ok {
			p.places[word] = int32(x)
		}
	}
	return p
}

func (p *packedIndex) pack(v starlark.Value) (word uint64, ok bool) {
	switch v := v.(type) {
	case *set:
		return v.bits, v.general == nil && p.length < 0
	case starlark.Tuple:
		ok = len(v) == p.length
		for i := 0; ok && i < p.length; i++ {
			word, ok = p.shiftIn(word, v[i])
		}
	case *starlark.List:
		ok = v.Len() == p.length
		for i := 0; ok && i < p.length; i++ {
			word, ok = p.shiftIn(word, v.Index(i))
		}
	}
	return word, ok
}

func (p *packedIndex) shiftIn(word uint64, v starlark.Value) (uint64, bool) {
	item, ok := asShortInt(v)
	digit := uint64(item - p.least)
	return word<<p.width | digit, ok && digit>>p.width == 0
}

// find returns the place of a state. The index may be nil.
func (p *packedIndex) find(v starlark.Value) (place int32, found bool) {
	if p == nil {
		return 0, false
	}
	word, ok := p.pack(v)
	if ok {
		place, found = p.places[word]
	}
	return place, found
}
