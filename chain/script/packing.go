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
				p.least = min(p.least, item)
				most = max(most, item)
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
	if s, isSet := v.(*set); isSet {
		return s.bits, s.general == nil && p.length < 0
	}
	tuple, isTuple := v.(starlark.Tuple)
	list, isList := v.(*starlark.List)
	fitting := isTuple && len(tuple) == p.length || isList && list.Len() == p.length
	if !fitting {
		return 0, false
	}
	for i := range p.length {
		var item starlark.Value
		if isTuple {
			item = tuple[i]
		} else {
			item = list.Index(i)
		}
		whole, isInt := item.(starlark.Int)
		if !isInt {
			return 0, false
		}
		n, fits := whole.Int64()
		digit := uint64(n) - uint64(p.least)
		if !fits || digit>>p.width != 0 {
			return 0, false
		}
		word = word<<p.width | digit
	}
	return word, true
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
