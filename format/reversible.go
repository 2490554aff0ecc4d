package format

import (
	"cmp"
	"iter"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// This file moves a matrix of rounded floats to one that is exactly in detailed balance.

// Of the error that is allowed to an entry's arithmetic, we keep these shares for
// making ties and for our own arithmetic, which is in float64.
const (
	tieShare = 1.0 / 8
	ownShare = 1.0 / 8
)

// withTies returns a copy of a matrix in which entries that differ by at most the given share are equal.
// It makes the same change to the floats of the entries.
func (p *packedRows) withTies(floats []float64, share float64) *packedRows {
	type entry struct {
		value float64
		place int
	}
	entries := pages.Make[entry](len(floats))
	for e, value := range floats {
		entries[e] = entry{value, e}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	tied := *p
	tied.digits = slices.Clone(p.digits)
	tied.exponents = slices.Clone(p.exponents)
	for run := range runsOf(entries, func(first, e entry) bool { return e.value-first.value < share*first.value }) {
		median := run[len(run)/2]
		for _, e := range run {
			if e != median {
				tied.digits[e.place], tied.exponents[e.place] = p.digits[median.place], p.exponents[median.place]
				floats[e.place] = median.value
			}
		}
	}
	return &tied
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

// An arc is an entry of a matrix and its reverse, in floats.
type arc struct {
	to          int32
	forth, back rounded
	imbalance   float64 // the logarithm of its flow over that of the reverse arc
}

// A rounded entry may move by its tolerance, as a share of itself.
type rounded struct{ probability, tolerance float64 }

// A network is a matrix with symmetric support, and weights that nearly balance it.
type network struct {
	rows    *packedRows
	arcs    []arc // by entry
	weights []wideFloat
}

func (n *network) from(x int) []arc { return n.arcs[n.rows.offsets[x]:n.rows.offsets[x+1]] }

// balancedNetwork finds weights under which the two flows between each pair of states agree to within their
// rounding. It returns nil if the rounding of the entries cannot account for their drift round some cycle.
func balancedNetwork(rows *packedRows, s *support, floats []float64, r rounding) *network {
	// A search may scan the arcs so many times. Few take more than a dozen.
	const passesToDecide, passesToImprove = 1000, 20
	n := newNetwork(rows, s, floats, r)
	if n == nil || !n.balance(1, passesToDecide) {
		return nil
	}
	for _, share := range []float64{1. / 2, 1. / 4, 1. / 8} {
		if !n.balance(share, passesToImprove) {
			break
		}
	}
	n.tieWeights(r.arithmetic)
	return n
}

// newNetwork starts from the weights that balance a spanning forest. It returns nil if an
// entry is too small or too large for a float64 to hold all its digits.
func newNetwork(rows *packedRows, s *support, floats []float64, r rounding) *network {
	const (
		least, most  = 0x1p-1020, 0x1p1020
		maxTolerance = 0.01 // a small entry keeps two digits, even if only one was printed
	)
	if slices.ContainsFunc(floats, func(p float64) bool { return p < least || p > most }) {
		return nil
	}
	n := &network{rows: rows, arcs: pages.Make[arc](len(floats)), weights: make([]wideFloat, s.len())}
	inRuns(rows.threads, len(floats), func(first, end int) {
		for e := first; e < end; e++ {
			p := floats[e]
			n.arcs[e].to = s.cols[e]
			n.arcs[e].forth = rounded{p, min(maxTolerance, r.of(p)/p-r.arithmetic*tieShare-float64Error*ownShare)}
			n.arcs[s.backs[e]].back = n.arcs[e].forth
		}
	})
	for x, entry := range s.breadthFirst() {
		n.weights[x] = newWideFloat(1, 0)
		if entry >= 0 {
			forth, back := n.flows(x, &n.arcs[s.backs[entry]])
			n.weights[x] = newWideFloat(back.mantissa/forth.mantissa, back.exponent-forth.exponent)
		}
	}
	return n
}

// flows returns the flow along an arc from x, and the flow back.
func (n *network) flows(x int, a *arc) (forth, back wideFloat) {
	return n.weights[x].times(a.forth.probability), n.weights[a.to].times(a.back.probability)
}

// slack returns the largest imbalance of an arc that rounding can explain.
func (a *arc) slack() float64 { return a.forth.tolerance + a.back.tolerance }

// measure sets the imbalance of each arc, and reports whether all are within their slack.
func (n *network) measure() bool {
	include := func(some *bool, other bool) { *some = *some || other }
	return !gather(n.rows, include, func(x int, beyond *bool) {
		arcs := n.from(x)
		for k := range arcs {
			a := &arcs[k]
			forth, back := n.flows(x, a)
			a.imbalance = math.Log(forth.over(back))
			*beyond = *beyond || !(math.Abs(a.imbalance) <= a.slack())
		}
	})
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
	states := len(n.weights)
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
		for _, a := range n.from(int(x)) {
			if bound := u[x] + (a.imbalance + share*a.slack()); bound < u[a.to] {
				u[a.to] = bound
				parents[a.to] = x
				if !queued[a.to] {
					queued[a.to] = true
					queue = append(queue, a.to)
				}
			}
		}
		scanned += len(n.from(int(x)))
		if scanned > passes*len(n.arcs) || step%states == 0 && hasCycle(parents) {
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
	order := ints.UpTo[int](len(untied))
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
func (n *network) sharedFlow(x int, a *arc) wideFloat {
	low, high := n.flows(x, a)
	tolerance := a.forth.tolerance
	if low.compare(high) > 0 {
		low, high = high, low
		tolerance = a.back.tolerance
	}
	return low.times(1 + (high.over(low)-1)*tolerance/a.slack())
}

// laws returns an exactly reversible transition matrix. It puts one flow W(x,y) = W(y,x) between each pair of
// states, and divides each row of W by its sum. Those sums are the stationary weights, so they have as few
// digits as the entries, however long the paths.
func (n *network) laws() *chain.Table {
	values := make([]*big.Rat, len(n.arcs))
	floats := pages.Make[float64](len(n.arcs))
	n.rows.eachRun(func(first, end int) {
		var flows []wideFloat
		for x := first; x < end; x++ {
			start, stop := n.rows.offsets[x], n.rows.offsets[x+1]
			flows = flows[:0]
			for e := start; e < stop; e++ {
				flows = append(flows, n.sharedFlow(x, &n.arcs[e]))
			}
			setShares(values[start:stop], flows)
			for e := start; e < stop; e++ {
				floats[e] = fraction.Float(values[e])
			}
		}
	})
	exact := func(_, e int) *big.Rat { return values[e] }
	return &chain.Table{Offsets: n.rows.offsets, Targets: n.rows.cols, Floats: floats, Exact: exact}
}

// setShares divides each of some numbers exactly by their sum. Each is one word times a power of 2,
// so that one gcd of words brings its share to lowest terms.
func setShares(shares []*big.Rat, numbers []wideFloat) {
	const mantissaBits = 53
	unit := slices.MinFunc(numbers, wideFloat.compare).exponent
	// split returns a number as so many units: an odd word times a power of 2.
	split := func(number wideFloat) (odd uint64, twos uint) {
		word := uint64(number.mantissa * (1 << mantissaBits))
		zeros := bits.TrailingZeros64(word)
		return word >> zeros, uint(number.exponent - unit + zeros)
	}
	var total, word, num, den, rest big.Int
	for _, number := range numbers {
		odd, twos := split(number)
		total.Add(&total, num.Lsh(word.SetUint64(odd), twos))
	}
	for k, number := range numbers {
		odd, twos := split(number)
		den.QuoRem(&total, word.SetUint64(odd), &rest)
		sharedOdd := ints.GCD(odd, rest.Uint64())
		sharedTwos := min(twos, total.TrailingZeroBits())
		num.Lsh(word.SetUint64(odd/sharedOdd), twos-sharedTwos)
		den.Rsh(&total, sharedTwos)
		den.QuoRem(&den, word.SetUint64(sharedOdd), &rest)
		shares[k] = fraction.LowestInts(&num, &den)
	}
}
