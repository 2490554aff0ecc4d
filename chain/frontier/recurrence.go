package frontier

import (
	"encoding/binary"
	"iter"
	"math/big"
)

// MaxBytes bounds the memory of one layer of a sum.
const MaxBytes = 1 << 29

// nodeBytes is the memory of a node, apart from its key and the digits of its sum.
const nodeBytes = 160

// A Recurrence counts the ways to make a sequence of choices, when all that the past
// means to the future is a node: a short vector of integers that are not negative.
type Recurrence struct {
	*Meter
	// Choice labels the arcs that are added next, for [Retrace].
	Choice int

	arcs     [][][]arc // by layer and the node that they lead to, if they are kept
	at       int32     // the node that is being followed
	from, to tally
	index    map[string]int32
	bytes    int
	ways     *big.Int // to the node that is being followed
	key      []byte
	node     []int
	term     big.Int
}

type tally struct {
	keys []string
	ways []big.Int
}

// NewRecurrence returns a recurrence with one way to the given node.
func NewRecurrence(meter *Meter, start []int) *Recurrence {
	r := &Recurrence{Meter: meter, index: map[string]int32{}, ways: big.NewInt(1)}
	r.Add(start, nil)
	return r
}

// Nodes makes one more choice. It yields each node, which may be overwritten, and the
// caller names those that follow it with [Recurrence.Add].
func (r *Recurrence) Nodes() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		r.from, r.to, r.bytes = r.to, tally{r.from.keys[:0], r.from.ways[:0]}, 0
		clear(r.index)
		if r.keeps {
			r.arcs = append(r.arcs, nil)
		}
		for i, key := range r.from.keys {
			r.node = r.node[:0]
			r.ways = &r.from.ways[i]
			r.at = int32(i)
			for at := 0; at < len(key); at++ {
				value := int(key[at] & 127)
				for shift := 7; key[at] > 127; shift += 7 {
					at++
					value |= int(key[at]&127) << shift
				}
				r.node = append(r.node, value)
			}
			if !r.Charge(30+5*len(key)) || !yield(r.node) {
				return
			}
		}
	}
}

// Add leads from the current node to the next in so many ways, or in one if that is
// nil. It reports whether to go on.
func (r *Recurrence) Add(next []int, times *big.Int) bool {
	r.key = r.key[:0]
	for _, value := range next {
		r.key = binary.AppendUvarint(r.key, uint64(value))
	}
	words := len(r.ways.Bits())
	i, known := r.index[string(r.key)]
	if !known {
		key := string(r.key)
		i = int32(len(r.to.keys))
		r.to.keys = append(r.to.keys, key)
		r.index[key] = i
		if int(i) < cap(r.to.ways) {
			r.to.ways = r.to.ways[:i+1]
			r.to.ways[i].SetInt64(0)
		} else {
			r.to.ways = append(r.to.ways, big.Int{})
		}
		r.bytes += nodeBytes + len(key) + 8*words
		if r.bytes > MaxBytes {
			r.Refuse()
		}
	}
	if times == nil {
		r.to.ways[i].Add(&r.to.ways[i], r.ways)
	} else {
		addProduct(&r.to.ways[i], times, r.ways, &r.term)
		words *= 1 + len(times.Bits())
	}
	if r.arcs != nil {
		r.keep(i)
	}
	// A layer that has outgrown the cache is dearer to look into.
	return r.Charge(100 + min(300, r.bytes>>16) + 4*len(next) + words)
}

// Total returns the number of ways to all the nodes.
func (r *Recurrence) Total() (*big.Int, error) {
	total := new(big.Int)
	for i := range r.to.ways {
		total.Add(total, &r.to.ways[i])
	}
	return total, r.Err()
}
