package frontier

import (
	"context"
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
)

// A fork gives the nodes that follow one when its site is skipped or taken. Within
// a layer they are numbered from 1, and 0 is the way that leads nowhere.
type fork struct{ skip, take int32 }

// maxLayerWords bounds the memory of one layer, however many nodes are allowed.
const maxLayerWords = 1 << 21

// A layer is a set of nodes, in the order in which they were added.
type layer struct {
	width int
	words []uint64
	slots []int32 // open addressing: a node's number, or 0
}

func (l *layer) len() int { return len(l.words) / l.width }

// reset empties the layer, with room for so many nodes.
func (l *layer) reset(room int) {
	size := 2 << bits.Len(uint(room))
	l.words = l.words[:0]
	l.slots = slices.Grow(l.slots[:0], size)[:size]
	clear(l.slots)
}

func (l *layer) node(i int32) []uint64 { return l.words[int(i-1)*l.width:][:l.width] }

func (l *layer) add(node []uint64) int32 {
	var hash uint64
	for _, word := range node {
		hash = (bits.RotateLeft64(hash, 23) ^ word) * 0x9e3779b97f4a7c15
	}
	mask := uint64(len(l.slots) - 1)
	for slot := hash >> bits.LeadingZeros64(mask); ; slot = (slot + 1) & mask {
		i := l.slots[slot]
		if i == 0 {
			l.words = append(l.words, node...)
			l.slots[slot] = int32(l.len())
			return l.slots[slot]
		}
		if slices.Equal(l.node(i), node) {
			return i
		}
	}
}

// words returns the length of a node.
func (p *Plan) words() int { return int(p.bits+63) / 64 }

// sweep makes the layers in turn, from the one node of the first. Before each step it asks
// allow whether to go on from so many nodes. After it, it gives visit the forks of those
// nodes and the number of nodes that follow them.
func (p *Plan) sweep(allow func(nodes int) error, visit func(forks []fork, after int)) error {
	width := p.words()
	from := &layer{width: width, words: make([]uint64, width)}
	to := &layer{width: width}
	node := make([]uint64, width)
	var forks []fork
	for _, s := range p.steps {
		if err := allow(from.len()); err != nil {
			return err
		}
		to.reset(2 * from.len())
		forks = forks[:0]
		for i := range int32(from.len()) {
			before := from.node(i + 1)
			copy(node, before)
			f := fork{skip: p.settle(&s, node, to)}
			if !slices.ContainsFunc(s.needs, func(bit int32) bool { return before[bit>>6]>>(bit&63)&1 != 0 }) {
				copy(node, before)
				for _, bit := range s.marks {
					node[bit>>6] |= 1 << (bit & 63)
				}
				f.take = p.settle(&s, node, to)
			}
			forks = append(forks, f)
		}
		visit(forks, to.len())
		from, to = to, from
	}
	return nil
}

// settle takes back the bits that a step has spent, and adds the node to the layer.
func (p *Plan) settle(s *step, node []uint64, to *layer) int32 {
	for _, bit := range s.spent {
		if p.limit {
			node[0] += ^node[bit>>6] >> (bit & 63) & 1
		}
		node[bit>>6] &^= 1 << (bit & 63)
	}
	if int(node[0]&(1<<holeBits-1)) > p.holes {
		return 0
	}
	return to.add(node)
}

// Count returns the sum of λ^size over the configurations, unless the budget is too small.
// Each node costs two sums of integers.
//
// With λ = a/b, a site that is taken weighs a and one that is skipped weighs b.
func (p *Plan) Count(ctx context.Context, fugacity *big.Rat, budget chain.Budget) (*big.Rat, error) {
	if p.holes < 0 {
		return new(big.Rat), nil
	}
	a, b := fugacity.Num(), fugacity.Denom()
	sumWords := len(p.steps) * max(a.BitLen(), b.BitLen()) / 128 // half way through, at most
	room := min(maxLayerWords/p.words(), MaxBytes/(8*(sumWords+8)))
	meter := NewMeter(ctx, budget, "the graph's width is")
	meter.Expect(p.stages())
	allow := func(nodes int) error {
		if nodes > room {
			meter.Refuse()
		}
		meter.Charge(nodes * p.words() * (120 + sumWords))
		return meter.Err()
	}
	sums := make([]big.Int, 2)
	term := new(big.Int)
	sums[1].SetInt64(1)
	var next []big.Int
	err := p.sweep(allow, func(forks []fork, after int) {
		next = slices.Grow(next[:0], after+1)[:after+1]
		for i := range next {
			next[i].SetInt64(0)
		}
		for i, f := range forks {
			addProduct(&next[f.skip], b, &sums[i+1], term)
			if f.take != 0 {
				addProduct(&next[f.take], a, &sums[i+1], term)
			}
		}
		sums, next = next, sums
		meter.EndStage()
	})
	if err != nil {
		return nil, err
	}
	total := new(big.Int)
	for i := range sums[1:] {
		total.Add(total, &sums[i+1])
	}
	return new(big.Rat).SetFrac(total, term.Exp(b, big.NewInt(int64(len(p.steps))), nil)), nil
}

func (p *Plan) stages() []Stage {
	stages := make([]Stage, len(p.steps))
	for i, s := range p.steps {
		stages[i] = Stage{Width: float64(s.width), Length: 1}
	}
	return stages
}

// addProduct adds weight·x to sum, for a weight that is not negative.
func addProduct(sum, weight, x, scratch *big.Int) {
	if shift := weight.BitLen() - 1; shift >= bits.UintSize && int(weight.TrailingZeroBits()) == shift {
		x = scratch.Lsh(x, uint(shift))
	} else if shift != 0 {
		x = scratch.Mul(weight, x)
	}
	sum.Add(sum, x)
}
