package mixing

import (
	"math/big"
	"slices"
)

// A timeBounds records what has been proved of the mixing time from each start, in
// ticks: lo[i] ≤ τ ≤ hi[i] for starts[i], where a nil hi is unbounded. The index i is the
// start's place. A start is open while more work on it could change the answer.
type timeBounds struct {
	clock
	eachStart bool  // each start's own time is wanted, not just the largest
	starts    []int // the likeliest to be worst come first
	lo, hi    []*big.Int
	slowest   int // the place of the least start with the largest lo

	// assumedUnmixed lists the places whose lo is 1 without proof, for want of the exact π.
	assumedUnmixed []int
}

// zero and one are shared, and never modified.
var zero, one = new(big.Int), big.NewInt(1)

// atLeast records that the start at place i needs t ticks or more.
func (b *timeBounds) atLeast(i int, t *big.Int) {
	if t.Cmp(b.lo[i]) <= 0 {
		return
	}
	b.lo[i] = t
	if order := t.Cmp(b.lo[b.slowest]); order > 0 || order == 0 && b.starts[i] < b.starts[b.slowest] {
		b.slowest = i
	}
}

// atMost records that the start at place i is mixed after t ticks.
func (b *timeBounds) atMost(i int, t *big.Int) {
	if b.hi[i] == nil || t.Cmp(b.hi[i]) < 0 {
		b.hi[i] = t
	}
}

// merge takes over other bounds, each for the representative of its start.
func (b *timeBounds) merge(other *timeBounds, representative []int) {
	for j, x := range other.starts {
		i := slices.Index(b.starts, representative[x])
		b.atLeast(i, other.lo[j])
		if other.hi[j] != nil {
			b.atMost(i, other.hi[j])
		}
	}
}

// target returns the place whose lower bound the start at place i has to match.
func (b *timeBounds) target(i int) int {
	if b.eachStart {
		return i
	}
	return b.slowest
}

// isOpen reports whether more work on the start at place i could change the answer.
func (b *timeBounds) isOpen(i int) bool { return b.isOpenAt(i, acceptedBits) }

// isOpenAt is isOpen for a real time that is wanted to the given number of bits.
func (b *timeBounds) isOpenAt(i, bits int) bool {
	if b.hi[i] == nil {
		return true
	}
	j := b.target(i)
	order := b.hi[i].Cmp(b.lo[j])
	if !b.continuous {
		return order > 0 || order == 0 && b.starts[i] < b.starts[j]
	}
	return order > 0 && new(big.Int).Sub(b.hi[i], b.lo[j]).BitLen() > b.lo[j].BitLen()-bits
}

// settledAt reports whether no start is open, for a real time that is wanted to the given number of bits.
func (b *timeBounds) settledAt(bits int) bool {
	for i := range b.starts {
		if b.isOpenAt(i, bits) {
			return false
		}
	}
	return true
}

// withdrawAssumptions takes back each assumed lower bound that no later one has proved, and
// reports whether that changes the answer.
func (b *timeBounds) withdrawAssumptions() (changed bool) {
	for _, i := range b.assumedUnmixed {
		if b.lo[i].Cmp(one) == 0 {
			b.lo[i] = zero
			changed = changed || b.target(i) == i
		}
	}
	return changed
}

// openPlaces returns the places of the open starts.
func (b *timeBounds) openPlaces() []int {
	var places []int
	for i := range b.starts {
		if b.isOpen(i) {
			places = append(places, i)
		}
	}
	return places
}

// lastUnmixed returns the latest time at which one of the given starts, if it is to
// matter, is known to be unmixed.
func (b *timeBounds) lastUnmixed(places []int) *big.Int {
	least := slices.MinFunc(places, func(i, j int) int { return b.lo[b.target(i)].Cmp(b.lo[b.target(j)]) })
	return new(big.Int).Sub(b.lo[b.target(least)], one)
}

// upperBound returns the largest upper bound of all, or nil.
func (b *timeBounds) upperBound() *big.Int {
	if slices.Contains(b.hi, nil) {
		return nil
	}
	return slices.MaxFunc(b.hi, (*big.Int).Cmp)
}

// worstStart returns the least start that needs the largest time. Real times are never
// proved equal, so in continuous time it is the least that may need it.
func (b *timeBounds) worstStart(settled bool) int {
	worst := b.starts[b.slowest]
	if b.continuous && settled {
		for i, x := range b.starts {
			if x < worst && b.hi[i].Cmp(b.lo[b.slowest]) >= 0 {
				worst = x
			}
		}
	}
	return worst
}

// states returns the starts at the given places.
func (b *timeBounds) states(places []int) []int {
	starts := make([]int, len(places))
	for c, i := range places {
		starts[c] = b.starts[i]
	}
	return starts
}
