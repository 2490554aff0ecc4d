package frontier

import (
	"context"
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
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

// sweep makes the layers in turn, from the one node of the first. For each step it
// gives visit the forks of the nodes before it and the number of nodes after it.
func (p *Plan) sweep(ctx context.Context, maxNodes int, visit func(forks []fork, after int)) error {
	width := int(p.bits+63) / 64
	from := &layer{width: width, words: make([]uint64, width)}
	to := &layer{width: width}
	node := make([]uint64, width)
	var forks []fork
	spent := 0
	for _, s := range p.steps {
		spent += len(from.words)
		if spent > maxNodes || len(from.words) > maxLayerWords || 0 < p.room && p.room < from.len() {
			return work.Limitf("the graph is too wide to sum over in %d partial configurations", min(spent-1, maxNodes))
		}
		if err := ctx.Err(); err != nil {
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

// Count returns the sum of λ^size over the configurations. It is refused if it would
// pass through more than maxNodes nodes, each of which costs two sums of integers.
//
// With λ = a/b, a site that is taken weighs a and one that is skipped weighs b.
func (p *Plan) Count(ctx context.Context, fugacity *big.Rat, maxNodes int) (*big.Rat, error) {
	if p.holes < 0 {
		return new(big.Rat), nil
	}
	a, b := fugacity.Num(), fugacity.Denom()
	sums := make([]big.Int, 2)
	term := new(big.Int)
	sums[1].SetInt64(1)
	var next []big.Int
	done := 0
	err := p.sweep(ctx, maxNodes, func(forks []fork, after int) {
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
		done++
		work.Report(ctx, "counting", done, len(p.steps))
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

// addProduct adds weight·x to sum, for a weight that is not negative.
func addProduct(sum, weight, x, scratch *big.Int) {
	if weight.BitLen() != 1 {
		x = scratch.Mul(weight, x)
	}
	sum.Add(sum, x)
}
