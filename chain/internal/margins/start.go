package margins

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// Start implements [chain.Starter]. The rows are filled greedily. Start 0 takes the
// fullest rows first, so that they meet the fullest columns, and start 1 the
// emptiest. Later starts take turns at a random order and at these two, with ties
// broken at random.
func (m *Model) Start(ctx context.Context, k int, rng *rand.Rand) (chain.State, error) {
	if k == 0 && m.spec.Given != nil {
		return slices.Clone(m.spec.Given), nil
	}
	rows := ints.UpTo[int32](len(m.spec.Rows))
	cols := ints.UpTo[int32](len(m.spec.Cols))
	if k > 1 {
		for _, order := range [][]int32{rows, cols} {
			rng.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		}
	}
	if k%3 != 2 {
		fullestFirst(rows, m.spec.Rows)
	}
	if k%3 == 1 {
		slices.Reverse(rows)
	}
	if m.spec.Shape == Digraph {
		fullestFirst(cols, m.spec.Rows)
	} else if k%3 != 2 {
		fullestFirst(cols, m.spec.Cols)
	}
	if m.spec.Shape == Counts {
		return m.northWest(rows, cols), nil
	}
	return m.layOff(ctx, rows, cols)
}

// fullestFirst sorts lines by descending sum, and keeps the order of equal ones.
func fullestFirst(order []int32, sums []int) {
	before := slices.Clone(order)
	keys := make([]uint64, len(order))
	for p, i := range order {
		keys[p] = uint64(maxSum-sums[i])*maxLines + uint64(p)
	}
	slices.Sort(keys)
	for p, key := range keys {
		order[p] = before[key%maxLines]
	}
}

// northWest is the north-west corner rule, with the lines in the given orders.
func (m *Model) northWest(rows, cols []int32) chain.State {
	var s chain.State
	needs := slices.Clone(m.spec.Cols)
	for _, i := range rows {
		for left := m.spec.Rows[i]; left > 0; {
			j := cols[0]
			value := min(left, needs[j])
			s = append(s, chain.Entry{Cell: int(i)*len(needs) + int(j), Value: value})
			left, needs[j] = left-value, needs[j]-value
			if needs[j] == 0 {
				cols = cols[1:]
			}
		}
	}
	return s.Tidy()
}

// layOff gives each row in turn the columns that rank best, as [lister] ranks them,
// with ties going by the order of cols. A digraph's must be by descending out-degree.
func (m *Model) layOff(ctx context.Context, rows, cols []int32) (chain.State, error) {
	shape := m.spec.Shape
	needs := slices.Clone(m.spec.Cols)
	sent := make([]bool, len(rows))
	// A key ends in a column's place. Keys only grow, so a stale one is mended when it is met.
	keyAt := func(place uint64) uint64 {
		j := cols[place]
		key := uint64(maxLines-needs[j])*2*maxLines + place
		if shape == Digraph && (sent[j] || m.spec.Rows[j] == 0) {
			key += maxLines
		}
		return key
	}
	best := make(heap, len(cols))
	for place := range best {
		best[place] = keyAt(uint64(place))
	}
	slices.Sort(best)
	cells := make([]int, 0, m.total)
	var taken []uint64
	for done, i := range rows {
		if done%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		ones := m.spec.Rows[i]
		if shape == Graph {
			ones, needs[i] = needs[i], 0
		}
		taken = taken[:0]
		sent[i] = true
		for ones > 0 {
			key := best.pop()
			place := key % maxLines
			j := cols[place]
			if now := keyAt(place); now != key {
				best.push(now)
				continue
			}
			taken = append(taken, place)
			if shape == Digraph && j == i {
				continue
			}
			u, v := i, j
			if shape == Graph {
				u, v = min(i, j), max(i, j)
			}
			cells = append(cells, int(u)*len(cols)+int(v))
			needs[j]--
			ones--
		}
		for _, place := range taken {
			best.push(keyAt(place))
		}
	}
	slices.Sort(cells)
	s := make(chain.State, len(cells))
	for k, cell := range cells {
		s[k] = chain.Entry{Cell: cell, Value: 1}
	}
	return s, nil
}

// heap is a binary heap with its least key first. container/heap would box each key.
type heap []uint64

func (h *heap) push(key uint64) {
	*h = append(*h, key)
	h.rise(len(*h)-1, key)
}

func (h *heap) rise(i int, key uint64) {
	keys := *h
	for ; i > 0 && key < keys[(i-1)/2]; i = (i - 1) / 2 {
		keys[i] = keys[(i-1)/2]
	}
	keys[i] = key
}

func (h *heap) pop() uint64 {
	keys := *h
	least, last, i := keys[0], len(keys)-1, 0
	for child := 1; child < last; child = 2*i + 1 {
		child += int((keys[child+1] - keys[child]) >> 63) // the lesser child, with no branch
		keys[i], i = keys[child], child
	}
	h.rise(i, keys[last])
	*h = keys[:last]
	return least
}
