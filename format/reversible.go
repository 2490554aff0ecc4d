package format

import (
	"cmp"
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

// A matrix P is in detailed balance if there are weights π > 0 with π(x)P(x,y) = π(y)P(y,x) for all
// x and y. These products are the flows. Scaling a row of P only scales its weight, so nothing in
// this file needs the rows to sum to 1.

// Of the error that is allowed to an entry's arithmetic, we keep these shares for
// making ties and for our own arithmetic, which is in float64.
const (
	tieShare = 1.0 / 8
	ownShare = 1.0 / 8
)

// hasSymmetricSupport says whether each transition has a way back.
func hasSymmetricSupport(rows [][]Cell) bool {
	for x, row := range rows {
		for _, c := range row {
			if _, found := findColumn(rows[c.Col], x); !found {
				return false
			}
		}
	}
	return true
}

// breadthFirst yields each state once, and before it the state from which it was reached.
// That is -1 for the first state of a component.
func breadthFirst(rows [][]Cell) iter.Seq2[int, int] {
	return func(yield func(parent, state int) bool) {
		reached := make([]bool, len(rows))
		var queue []int
		visit := func(parent, state int) bool {
			if reached[state] {
				return true
			}
			reached[state] = true
			queue = append(queue, state)
			return yield(parent, state)
		}
		for root := range rows {
			if !visit(-1, root) {
				return
			}
			for ; len(queue) > 0; queue = queue[1:] {
				for _, c := range rows[queue[0]] {
					if !visit(queue[0], int(c.Col)) {
						return
					}
				}
			}
		}
	}
}

// isReversible says whether a matrix is exactly in detailed balance, with weights that are short enough to
// compute with. Along a path of floats they gain 50 bits a step, and then [balanced] gives a better matrix.
func isReversible(rows [][]Cell) bool {
	const maxBits = 4096
	if !hasSymmetricSupport(rows) {
		return false
	}
	weights := make([]*big.Rat, len(rows))
	common := big.NewInt(1) // denominator
	for parent, x := range breadthFirst(rows) {
		if parent < 0 {
			weights[x] = big.NewRat(1, 1)
		}
		for _, c := range rows[x] {
			y := int(c.Col)
			if weights[y] == nil || y == x {
				continue
			}
			k, _ := findColumn(rows[y], x)
			weight := weights[y]
			if back := rows[y][k].Value; !fraction.Same(back, c.Value) {
				weight = fraction.Mul(weight, fraction.Quo(back, c.Value))
			}
			if weights[x] != nil && !fraction.Same(weight, weights[x]) {
				return false
			}
			weights[x] = weight
		}
		fraction.LCM(common, weights[x].Denom())
		if max(weights[x].Num().BitLen(), common.BitLen()) > maxBits {
			return false
		}
	}
	return true
}

// withTies returns a copy of a matrix in which entries that differ by at most the given share are equal.
func withTies(rows [][]Cell, share float64) [][]Cell {
	type entry struct {
		value float64
		cell  *Cell
	}
	var entries []entry
	out := make([][]Cell, len(rows))
	for x, row := range rows {
		out[x] = slices.Clone(row)
		for k, c := range row {
			entries = append(entries, entry{fraction.Float(c.Value), &out[x][k]})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	for run := range runsOf(entries, func(first, e entry) bool { return e.value-first.value < share*first.value }) {
		median := run[len(run)/2].cell.Value
		for _, e := range run {
			e.cell.Value = median
		}
	}
	return out
}

// runsOf cuts a list into runs of elements that are close to the first of their run.
func runsOf[T any](list []T, isClose func(first, element T) bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for len(list) > 0 {
			n := 1
			for n < len(list) && isClose(list[0], list[n]) {
				n++
			}
			if !yield(list[:n]) {
				return
			}
			list = list[n:]
		}
	}
}

// A wideFloat is a positive float with an exponent of its own, since weights can span more than float64's range.
type wideFloat struct {
	mantissa float64 // from 1/2 to below 1
	exponent int
}

func newWideFloat(x float64, exponent int) wideFloat {
	mantissa, more := math.Frexp(x)
	return wideFloat{mantissa, exponent + more}
}

func (a wideFloat) times(x float64) wideFloat { return newWideFloat(a.mantissa*x, a.exponent) }

func (a wideFloat) over(b wideFloat) float64 {
	return math.Ldexp(a.mantissa/b.mantissa, a.exponent-b.exponent)
}

func (a wideFloat) compare(b wideFloat) int {
	return cmp.Or(cmp.Compare(a.exponent, b.exponent), cmp.Compare(a.mantissa, b.mantissa))
}

// An arc is an entry of a matrix, in floats.
type arc struct {
	to, back    int32 // the column; the place of the reverse arc in that column's row
	probability float64
	tolerance   float64 // the share of itself by which the entry may move
	imbalance   float64 // the logarithm of its flow over that of the reverse arc
}

// A network is a matrix with symmetric support, and weights that nearly balance it.
type network struct {
	arcs    [][]arc
	count   int // of the arcs
	weights []wideFloat
}

// balanced returns an exactly reversible transition matrix next to one with symmetric support,
// or nil if the rounding of the entries cannot account for their drift round some cycle.
//
// It finds weights under which the two flows between each pair of states agree to within their rounding,
// and puts one flow W(x,y) = W(y,x) between them. The result is W with each row divided by its sum.
// Those sums are its stationary weights, so they have as few digits as the entries, however long the paths.
func balanced(rows [][]Cell, r rounding) [][]Cell {
	// A search may scan the arcs so many times. Few take more than a dozen.
	const passesToDecide, passesToImprove = 1000, 20
	n := newNetwork(rows, r)
	if n == nil || !n.balance(1, passesToDecide) {
		return nil
	}
	for _, share := range []float64{1. / 2, 1. / 4, 1. / 8} {
		if !n.balance(share, passesToImprove) {
			break
		}
	}
	n.tieWeights(r.arithmetic)
	out := make([][]Cell, len(rows))
	for x := range out {
		out[x] = n.law(x)
	}
	return out
}

// newNetwork starts from the weights that balance a spanning forest. It returns nil if an
// entry is too small or too large for a float64 to hold all its digits.
func newNetwork(rows [][]Cell, r rounding) *network {
	const (
		least, most  = 0x1p-1020, 0x1p1020
		maxTolerance = 0.01 // a small entry keeps two digits, even if only one was printed
	)
	n := &network{arcs: make([][]arc, len(rows)), weights: make([]wideFloat, len(rows))}
	for x, row := range rows {
		n.arcs[x] = make([]arc, len(row))
		n.count += len(row)
		for k, c := range row {
			p := fraction.Float(c.Value)
			if p < least || p > most {
				return nil
			}
			back, _ := findColumn(rows[c.Col], x)
			tolerance := min(maxTolerance, r.of(p)/p-r.arithmetic*tieShare-float64Error*ownShare)
			n.arcs[x][k] = arc{to: c.Col, back: int32(back), probability: p, tolerance: tolerance}
		}
	}
	for parent, x := range breadthFirst(rows) {
		n.weights[x] = newWideFloat(1, 0)
		if parent >= 0 {
			k, _ := findColumn(rows[x], parent)
			forth, back := n.flows(x, n.arcs[x][k])
			n.weights[x] = newWideFloat(back.mantissa/forth.mantissa, back.exponent-forth.exponent)
		}
	}
	return n
}

func (n *network) reverse(a arc) arc { return n.arcs[a.to][a.back] }

// flows returns the flow along an arc from x, and the flow back.
func (n *network) flows(x int, a arc) (forth, back wideFloat) {
	return n.weights[x].times(a.probability), n.weights[a.to].times(n.reverse(a).probability)
}

// slack returns the largest imbalance of an arc that rounding can explain.
func (n *network) slack(a arc) float64 { return a.tolerance + n.reverse(a).tolerance }

// measure sets the imbalance of each arc, and reports whether all are within their slack.
func (n *network) measure() bool {
	within := true
	for x, arcs := range n.arcs {
		for k, a := range arcs {
			forth, back := n.flows(x, a)
			arcs[k].imbalance = math.Log(forth.over(back))
			within = within && math.Abs(arcs[k].imbalance) <= n.slack(a)
		}
	}
	return within
}

// balance changes the weights so that each imbalance is within the given share of its slack. It
// reports false, and changes nothing, if that is impossible or takes more passes over the arcs than given.
//
// With the weight of x multiplied by exp u(x), the conditions read u(y) ≤ u(x) + imbalance + share·slack
// for each arc from x to y. The Bellman–Ford algorithm solves such difference constraints (Cormen, Leiserson,
// Rivest and Stein, §24.4), so the error that gathers along a long path is spread over its arcs. There is
// no solution just if some cycle has more drift than slack, and then the arcs that last lowered u close a cycle.
func (n *network) balance(share float64, passes int) bool {
	n.measure()
	states := len(n.arcs)
	u := make([]float64, states)
	parents := make([]int32, states)
	queue := make([]int32, states)
	queued := make([]bool, states)
	for x := range states {
		parents[x] = -1
		queue[x] = int32(x)
		queued[x] = true
	}
	scanned := 0
	for step := 1; len(queue) > 0; step++ {
		x := queue[0]
		queue = queue[1:]
		queued[x] = false
		for _, a := range n.arcs[x] {
			if bound := u[x] + (a.imbalance + share*n.slack(a)); bound < u[a.to] {
				u[a.to] = bound
				parents[a.to] = x
				if !queued[a.to] {
					queued[a.to] = true
					queue = append(queue, a.to)
				}
			}
		}
		scanned += len(n.arcs[x])
		if scanned > passes*n.count || step%states == 0 && hasCycle(parents) {
			return false
		}
	}
	// A factor that underflows, or that is not a number, comes from a drift far beyond any rounding.
	if !(math.Exp(slices.Min(u)) > 0x1p-1000) {
		return false
	}
	for x := range states {
		n.weights[x] = n.weights[x].times(math.Exp(u[x]))
	}
	return true
}

// hasCycle says whether following the parents from some state never reaches -1.
func hasCycle(parents []int32) bool {
	walks := make([]int, len(parents)) // the first that visited each state, from 1
	for start := range parents {
		x := int32(start)
		for ; x >= 0 && walks[x] == 0; x = parents[x] {
			walks[x] = start + 1
		}
		if x >= 0 && walks[x] == start+1 {
			return true
		}
	}
	return false
}

// tieWeights makes weights equal that differ by at most the given share, if the arcs have the slack for it.
// States that a symmetry of the matrix exchanges then get equal rows.
func (n *network) tieWeights(share float64) {
	untied := slices.Clone(n.weights)
	order := make([]int, len(untied))
	for x := range order {
		order[x] = x
	}
	slices.SortFunc(order, func(x, y int) int { return untied[x].compare(untied[y]) })
	for run := range runsOf(order, func(first, x int) bool { return untied[x].over(untied[first]) < 1+share }) {
		for _, x := range run {
			n.weights[x] = untied[run[len(run)/2]]
		}
	}
	if !n.measure() {
		n.weights = untied
	}
}

// sharedFlow returns a flow between those of an arc from x and of its reverse, which moves each by the
// same share of its tolerance. It gives the very same result for the reverse arc.
func (n *network) sharedFlow(x int, a arc) wideFloat {
	low, high := n.flows(x, a)
	if low.compare(high) > 0 {
		low, high = high, low
		a = n.reverse(a)
	}
	return low.times(1 + (high.over(low)-1)*a.tolerance/n.slack(a))
}

// law returns the shared flows from x, each divided exactly by their sum.
func (n *network) law(x int) []Cell {
	const mantissaBits = 53
	arcs := n.arcs[x]
	flows := make([]wideFloat, len(arcs))
	for k, a := range arcs {
		flows[k] = n.sharedFlow(x, a)
	}
	unit := slices.MinFunc(flows, wideFloat.compare).exponent
	integers := make([]big.Int, len(arcs))
	var total big.Int
	for k, flow := range flows {
		integers[k].SetUint64(uint64(math.Ldexp(flow.mantissa, mantissaBits)))
		integers[k].Lsh(&integers[k], uint(flow.exponent-unit))
		total.Add(&total, &integers[k])
	}
	row := make([]Cell, len(arcs))
	for k, a := range arcs {
		row[k] = Cell{a.to, new(big.Rat).SetFrac(&integers[k], &total)}
	}
	return row
}
