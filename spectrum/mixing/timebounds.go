package mixing

import (
	"math/big"
	"slices"
)

// A timeBounds records what has been proved of the mixing time from each start, in
// ticks: lo[i] ≤ τ ≤ hi[i] for starts[i], where a nil hi is unbounded.
type timeBounds struct {
	clock
	eachStart bool  // each start's own time is wanted, not just the largest
	starts    []int // the likeliest to be worst come first
	lo, hi    []*big.Int
	slowest   int // the place of the least start with the largest lo

	// assumedUnmixed lists the places whose lo is 1 without proof, for want of the exact π.
	assumedUnmixed []int
}

var zero, one = new(big.Int), big.NewInt(1)

// atLeast records that the start at place i needs t ticks or more.
func (l *timeBounds) atLeast(i int, t *big.Int) {
	if t.Cmp(l.lo[i]) <= 0 {
		return
	}
	l.lo[i] = t
	if order := t.Cmp(l.lo[l.slowest]); order > 0 || order == 0 && l.starts[i] < l.starts[l.slowest] {
		l.slowest = i
	}
}

// atMost records that the start at place i is mixed after t ticks.
func (l *timeBounds) atMost(i int, t *big.Int) {
	if l.hi[i] == nil || t.Cmp(l.hi[i]) < 0 {
		l.hi[i] = t
	}
}

// merge takes over other bounds, each for the start that stands in for its own.
func (l *timeBounds) merge(other *timeBounds, standIn []int) {
	for j, x := range other.starts {
		i := slices.Index(l.starts, standIn[x])
		l.atLeast(i, other.lo[j])
		if other.hi[j] != nil {
			l.atMost(i, other.hi[j])
		}
	}
}

// target returns the place whose lower bound the start at place i has to match.
func (l *timeBounds) target(i int) int {
	if l.eachStart {
		return i
	}
	return l.slowest
}

// isOpen reports whether more work on the start at place i could change the answer.
func (l *timeBounds) isOpen(i int) bool { return l.isOpenAt(i, acceptedBits) }

// isOpenAt is isOpen for a real time that is wanted to the given number of bits.
func (l *timeBounds) isOpenAt(i, bits int) bool {
	if l.hi[i] == nil {
		return true
	}
	j := l.target(i)
	order := l.hi[i].Cmp(l.lo[j])
	if !l.continuous {
		return order > 0 || order == 0 && l.starts[i] < l.starts[j]
	}
	return order > 0 && new(big.Int).Sub(l.hi[i], l.lo[j]).BitLen() > l.lo[j].BitLen()-bits
}

// settledAt reports whether no start is open, for a real time that is wanted to the given number of bits.
func (l *timeBounds) settledAt(bits int) bool {
	for i := range l.starts {
		if l.isOpenAt(i, bits) {
			return false
		}
	}
	return true
}

// withdrawAssumptions takes back each assumed lower bound that no later one has proved, and
// reports whether that changes the answer.
func (l *timeBounds) withdrawAssumptions() (changed bool) {
	for _, i := range l.assumedUnmixed {
		if l.lo[i].Cmp(one) == 0 {
			l.lo[i] = zero
			changed = changed || l.target(i) == i
		}
	}
	return changed
}

// openIndices returns the places of the open starts.
func (l *timeBounds) openIndices() []int {
	var places []int
	for i := range l.starts {
		if l.isOpen(i) {
			places = append(places, i)
		}
	}
	return places
}

// lastUnmixed returns the latest time at which one of the given starts, if it is to
// matter, is known to be unmixed.
func (l *timeBounds) lastUnmixed(places []int) *big.Int {
	least := slices.MinFunc(places, func(i, j int) int { return l.lo[l.target(i)].Cmp(l.lo[l.target(j)]) })
	return new(big.Int).Sub(l.lo[l.target(least)], one)
}

// upperBound returns the largest upper bound of all, or nil.
func (l *timeBounds) upperBound() *big.Int {
	if slices.Contains(l.hi, nil) {
		return nil
	}
	return slices.MaxFunc(l.hi, (*big.Int).Cmp)
}

// worstStart returns the least start that needs the largest time. Real times are never
// proved equal, so in continuous time it is the least that may need it.
func (l *timeBounds) worstStart(settled bool) int {
	worst := l.starts[l.slowest]
	if l.continuous && settled {
		for i, x := range l.starts {
			if x < worst && l.hi[i].Cmp(l.lo[l.slowest]) >= 0 {
				worst = x
			}
		}
	}
	return worst
}

// states returns the starts at the given places.
func (l *timeBounds) states(places []int) []int {
	starts := make([]int, len(places))
	for c, i := range places {
		starts[c] = l.starts[i]
	}
	return starts
}
