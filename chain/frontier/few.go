package frontier

import (
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// maxFew is the most configurations that are drawn from a list, in two choices
// whatever the number of sites. Every subset of a configuration is one too, so none
// of these has 8 sites, and the counts by size fit in a word.
const maxFew = 255

// listFew returns the configurations as sets of places, by ascending size, or nil if
// there are too many.
func (d *Diagram) listFew() []uint64 {
	var few []uint64
	var extend func(place int, node int32, set uint64) bool
	extend = func(place int, node int32, set uint64) bool {
		if place == len(d.Sites) {
			few = append(few, set)
			return len(few) <= maxFew
		}
		f := d.forks[node]
		return extend(place+1, f.skip, set) && (f.take == 0 || extend(place+1, f.take, set|1<<place))
	}
	if len(d.Sites) > 64 || !extend(0, root, 0) {
		return nil
	}
	slices.SortStableFunc(few, func(a, b uint64) int { return bits.OnesCount64(a) - bits.OnesCount64(b) })
	return few
}

// A menu holds the few configurations that some bans allow.
type menu struct {
	sets   [maxFew + 1]uint64
	counts uint64 // a byte for each size
	sizes  *chain.Weights
	known  map[uint64]*chain.Weights // by counts
}

func (m *menu) fill(few []uint64, banned []bool, t *ratfunc.Trace, fugacity ratfunc.Func) {
	var bans, counts uint64
	for place, ban := range banned {
		if ban {
			bans |= 1 << place
		}
	}
	var n uint8
	for _, set := range few {
		allowed := 1 - min(1, set&bans)
		m.sets[n] = set
		n += uint8(allowed)
		counts += allowed << (8 * bits.OnesCount64(set) & 63)
	}
	m.counts, m.sizes = counts, m.known[counts]
	if m.sizes != nil {
		return
	}
	var weights []ratfunc.Func
	for size := 0; counts != 0; size, counts = size+1, counts>>8 {
		weights = append(weights, fugacity.Pow(size).Mul(ratfunc.Int(int(counts&0xff))))
	}
	if m.known == nil || len(m.known) == 1<<14 {
		m.known = map[uint64]*chain.Weights{}
	}
	m.sizes = chain.VaryingWeights(t, weights)
	m.known[m.counts] = m.sizes
}

// draw chooses a size, and then one of the configurations of that size.
func (m *menu) draw(dice *chain.Dice, taken []int32) []int32 {
	shift := 8 * dice.Choose(m.sizes) & 63
	smaller := m.counts * 0x0101010101010100 >> shift // the product sums the lower bytes into each
	for set := m.sets[uint8(smaller)+uint8(dice.Pick(int(m.counts>>shift&0xff)))]; set != 0; set &= set - 1 {
		taken = append(taken, int32(bits.TrailingZeros64(set)))
	}
	return taken
}
