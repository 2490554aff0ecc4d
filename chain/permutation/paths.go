package permutation

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
)

// NewRouter implements [chain.Routed]. Monotone rows get the paths that halve each
// cycle (Matthews 2008, Theorem 6.9), with their encoding, and other intervals those
// that shorten it a row at a time (Lemma 6.4). A step is named by its two rows.
func (c *Chain) NewRouter() (chain.Router, error) {
	n := c.allowed.Len()
	if c.adjacent {
		return nil, errors.New("its paths swap rows that are not neighbours")
	}
	if int64(n)*int64(n) > math.MaxInt32 {
		return nil, fmt.Errorf("%d rows are too many", n)
	}
	for row := range n {
		if len(c.allowed.row(row)) != 1 {
			return nil, fmt.Errorf("the columns of row %s are not an interval", name(c.allowed.RowNames, row))
		}
	}
	r := &router{spans: c.allowed.runs, start: make([]int32, n), sum: make([]int32, n)}
	for _, list := range []*[]int32{&r.sides[0].col, &r.sides[0].row, &r.sides[1].col, &r.sides[1].row} {
		*list = chain.Padded[int32](n)
	}
	if !c.allowed.Monotone() {
		r.choose = r.shortening
		return r, nil
	}
	r.choose = r.halving
	return encoder{r}, nil
}

// A router takes the cycles of I⊕F by their least rows. It splits each by a swap,
// in I or in F, and treats the parts in the same way. A swap in I is made first,
// and its parts follow by their least rows; for a swap in F all that is reversed.
type router struct {
	spans  []run
	choose func(cycle []int32) (split, bool)
	start  []int32
	sides  [2]side // the present state, and the end of the path
	cycle  []int32
	steps  []int32

	// sum is I + F by row, after the swaps that split the cycle in hand.
	sum   []int32
	yield func(chain.State) // receives the codes, if it is set
	code  chain.State
}

// A side is a permutation and its inverse.
type side struct{ col, row []int32 }

func (s *side) swap(a, b int32) {
	s.col[a], s.col[b] = s.col[b], s.col[a]
	s.row[s.col[a]], s.row[s.col[b]] = a, b
}

func (s *side) invert() {
	for row, col := range s.col {
		s.row[col] = int32(row)
	}
}

// A split swaps the rows a < b, on side 0 for I or 1 for F.
type split struct {
	a, b int32
	side int
}

func (r *router) Steps() int { return len(r.start) * len(r.start) }

func (r *router) Move(s chain.State, step int, move chain.Move) chain.Move {
	a, b := step/len(r.start), step%len(r.start)
	change := s.At(b) - s.At(a)
	return append(move, chain.Entry{Cell: a, Value: change}, chain.Entry{Cell: b, Value: -change})
}

func (r *router) From(s chain.State) { chain.Fill(r.start, s) }

func (r *router) To(s chain.State, steps []int32) []int32 {
	now, end := &r.sides[0], &r.sides[1]
	copy(now.col, r.start)
	chain.Fill(end.col, s)
	now.invert()
	end.invert()
	for row, col := range r.start {
		r.sum[row] = col + end.col[row]
	}
	r.steps = steps
	for row := range int32(len(r.start)) {
		r.unwind(row)
	}
	return r.steps
}

// next returns the row that follows in a cycle: F⁻¹(I(row)).
func (r *router) next(row int32) int32 { return r.sides[1].row[r.sides[0].col[row]] }

func (r *router) leastRow(start int32) int32 {
	least := start
	for row := r.next(start); row != start; row = r.next(row) {
		least = min(least, row)
	}
	return least
}

// unwind appends the steps that remove the cycle through a row.
func (r *router) unwind(start int32) {
	if r.next(start) == start {
		return
	}
	r.cycle = append(r.cycle[:0], start)
	for row := r.next(start); row != start; row = r.next(row) {
		r.cycle = append(r.cycle, row)
	}
	s, ok := r.choose(r.cycle)
	if !ok {
		return // the path stops short of its end, which whoever follows it reports
	}
	swapped := &r.sides[s.side]
	change := swapped.col[s.b] - swapped.col[s.a]
	if s.side == 0 {
		r.emit(s)
	}
	swapped.swap(s.a, s.b)
	first := r.leastRow(s.a)
	second := r.leastRow(s.b)
	if (first > second) == (s.side == 0) {
		first, second = second, first
	}
	r.sum[s.a], r.sum[s.b] = r.sum[s.a]+change, r.sum[s.b]-change
	r.unwind(first)
	r.unwind(second)
	r.sum[s.a], r.sum[s.b] = r.sum[s.a]-change, r.sum[s.b]+change
	if s.side == 1 {
		r.sides[0].swap(s.a, s.b)
		r.sides[1].swap(s.a, s.b)
		r.emit(s)
	}
}

// emit appends a step, while the present state is the end of it that has the
// cycle's own edges. The code is what is left of the sum without that state.
func (r *router) emit(s split) {
	r.steps = append(r.steps, s.a*int32(len(r.start))+s.b)
	if r.yield == nil {
		return
	}
	r.code = r.code[:0]
	for row, col := range r.sides[0].col {
		if rest := r.sum[row] - col; rest != 0 {
			r.code = append(r.code, chain.Entry{Cell: row, Value: int(rest)})
		}
	}
	r.yield(r.code)
}

func (r *router) allows(row, col int32) bool { return r.spans[row].lo <= col && col <= r.spans[row].hi }

// halving returns the legal swap of two rows half the cycle apart whose sorted
// pair of removed edges is least. There is one, by Lemma 6.11.
func (r *router) halving(cycle []int32) (best split, found bool) {
	var least [4]int32
	for i, row := range cycle {
		opposite := cycle[(i+len(cycle)/2)%len(cycle)]
		a := min(row, opposite)
		b := max(row, opposite)
		for side := range r.sides {
			cols := r.sides[side].col
			removed := [4]int32{a, cols[a], b, cols[b]}
			if r.allows(a, cols[b]) && r.allows(b, cols[a]) && (!found || slices.Compare(removed[:], least[:]) < 0) {
				best = split{a, b, side}
				least = removed
				found = true
			}
		}
	}
	return best, found
}

// shortening swaps the two rows at the cycle's least column. Of their other
// columns, the nearer lies between the ends of both, so that one changes hands.
func (r *router) shortening(cycle []int32) (split, bool) {
	now, end := &r.sides[0], &r.sides[1]
	least := now.col[cycle[0]]
	for _, row := range cycle {
		least = min(least, now.col[row])
	}
	has, gets := now.row[least], end.row[least]
	s := split{a: min(has, gets), b: max(has, gets)}
	if end.col[has] < now.col[gets] {
		s.side = 1
	}
	return s, true
}

// An encoder is a router that has the encoding of Theorem 6.9. Its codes leave out
// the stack of swaps that the proof records beside them.
type encoder struct{ *router }

func (e encoder) Encode(s chain.State, yield func(chain.State)) {
	e.yield = yield
	e.To(s, nil)
	e.yield = nil
}
