package paths

import (
	"math/big"
	"math/bits"
	"sync"

	"github.com/oddwalk/oddwalk/internal/work"
)

// loadSums holds the exact sums that congestions are read from. With weight standing
// for what a route carries, and r for its uses of an arc, they are
//
//	loads     Σ r·weight·length
//	weighted  Σ r·weight·Σ 1/Q(f) over the route's steps f, for odd walks only
//
// Each is a numerator over the denominators of π, P′ and the scheme's shares.
type loadSums struct {
	loads, weighted sums
	longest         int
}

// lengthBits is room for a route's length times its uses of one arc.
const lengthBits = 62

// maxWords bounds the memory of one loadSums, at about 1 GB.
const maxWords = 1 << 27

// newLoadSums returns empty sums for weights whose numerators add up to at most so many bits.
func (p *Problem) newLoadSums(size int) loadSums {
	b := loadSums{loads: newSums(p.arcs(), size+lengthBits)}
	if p.resistances != nil && !p.resistances.equal {
		b.weighted = newSums(p.arcs(), size+lengthBits+p.resistances.size())
	}
	return b
}

// absorb adds factor times other, which it empties.
func (b *loadSums) absorb(other *loadSums, factor nat) {
	b.loads.absorb(&other.loads, factor)
	b.weighted.absorb(&other.weighted, factor)
	b.longest = max(b.longest, other.longest)
}

// check refuses sums that have outgrown their memory.
func (b *loadSums) check() error {
	if len(b.loads.words)+len(b.weighted.words) > maxWords {
		return work.Limitf("the exact loads of the transitions need more than 1 GB")
	}
	return nil
}

// A totalLoads is the loads of a whole scheme. Several goroutines add to it, each through its own accumulator.
type totalLoads struct {
	p            *Problem
	size         int // of the sum of one source's weights, without its factor π(x)
	accumulators []*accumulator
	mutex        sync.Mutex
	loadSums
}

func (p *Problem) newTotalLoads(shares *big.Int, workers int) *totalLoads {
	size := p.amounts.denominator.BitLen() + shares.BitLen()
	return &totalLoads{
		p: p, size: size, accumulators: make([]*accumulator, workers),
		loadSums: p.newLoadSums(size + p.weights.denominator.BitLen()),
	}
}

// An accumulator adds up the routes from sources of one weight π(x), and multiplies by
// that weight only when it flushes the sums to the total.
type accumulator struct {
	total *totalLoads
	class int // the code of that weight
	loadSums
	demands []demand // of the current source

	// The rest is working storage.
	weight, spare nat
	below         nat      // by node of a tree: the load of the routes that end below it
	stamps        []uint16 // by arc: the serial number of the last path that used it
	serial        uint16   // of the current path
	arcs          []int32
}

// accumulator returns a worker's accumulator, ready for the routes from x.
func (l *totalLoads) accumulator(worker int, x int32) *accumulator {
	c := l.accumulators[worker]
	if c == nil {
		c = &accumulator{total: l, loadSums: l.p.newLoadSums(l.size + 31)} // there are fewer than 2³¹ sources
		c.weight = make(nat, max(c.loads.width, c.weighted.width))
		c.spare = make(nat, c.weighted.width)
		l.accumulators[worker] = c
	}
	if class := l.p.pi.Code(int(x)); class != c.class {
		c.flush()
		c.class = class
	}
	c.demands = l.p.demands(x, c.demands)
	return c
}

// flush adds the sums, times their weight π(x), to the total, and empties them.
func (c *accumulator) flush() {
	c.total.mutex.Lock()
	defer c.total.mutex.Unlock()
	c.total.absorb(&c.loadSums, c.total.p.factor(c.class))
}

// check refuses the work if these sums or the total have outgrown their memory.
func (c *accumulator) check() error {
	c.total.mutex.Lock()
	defer c.total.mutex.Unlock()
	if err := c.total.check(); err != nil {
		return err
	}
	return c.loadSums.check()
}

// close collects what the accumulators still hold.
func (l *totalLoads) close() {
	for _, c := range l.accumulators {
		if c != nil {
			c.flush()
		}
	}
}

// route adds the load of one route from x, which has the given share of a demand.
func (c *accumulator) route(x int32, d demand, arcs []int32, share nat) {
	p := c.total.p
	c.longest = max(c.longest, len(arcs))
	load := c.load(p.amounts.numerators[d.code], share, len(arcs))
	if p.kind == allPairs {
		c.addOnce(arcs, load)
		return
	}
	c.loads.addAlong(arcs, load)
	if p.resistances != nil && !p.resistances.equal {
		clear(c.weight)
		addProduct(c.weight, p.resistances.along(x, arcs, c.spare), share)
		c.weighted.addAlong(arcs, trim(c.weight))
	}
}

// load returns amount·share·length, which is valid until the next call.
func (c *accumulator) load(amount, share nat, length int) nat {
	oneWord := len(amount) == 1 && len(share) == 1 &&
		bits.Len(uint(amount[0]))+bits.Len(uint(share[0]))+bits.Len(uint(length)) <= bits.UintSize
	if oneWord {
		c.weight[0] = amount[0] * share[0] * big.Word(length)
		return c.weight[:1]
	}
	clear(c.weight)
	addProduct(c.weight, amount, share)
	addMul(c.weight, trim(c.weight), big.Word(length-1))
	return trim(c.weight)
}

// addOnce adds an amount to each arc of a path, once however often the path uses
// it, as ρ does.
func (c *accumulator) addOnce(arcs []int32, amount nat) {
	c.serial++
	if c.serial == 0 || c.stamps == nil {
		c.stamps = append(c.stamps[:0], make([]uint16, c.total.p.arcs())...)
		c.serial = 1
	}
	stamps := c.stamps
	serial := c.serial
	loads := &c.loads
	slot := loads.slot
	words := loads.words
	width := loads.width
	low := amount[0]
	for _, arc := range arcs {
		if stamps[arc] == serial {
			continue
		}
		stamps[arc] = serial
		// Most often the arc is in use, and one word is added with no carry.
		if i := int(slot[arc]-1) * width; i >= 0 && len(amount) == 1 && words[i]+low >= low {
			words[i] += low
		} else {
			addMul(loads.open(arc), amount, 1)
			words = loads.words
		}
	}
}

// tree adds the loads of the routes of all the demands from x. The load of a branch is that
// of the routes that end below it, so the cost does not grow with their lengths.
func (c *accumulator) tree(x int32, t *tree) {
	p := c.total.p
	if p.resistances != nil {
		c.arcs = t.arcsAt(t.places(t.end(x), c.arcs))
		c.route(x, c.demands[0], c.arcs, unit)
		return
	}
	width := wordsFor(p.amounts.denominator.BitLen() + bits.Len(uint(len(t.nodes))))
	c.below = append(c.below[:0], make(nat, width*len(t.nodes))...)
	for _, d := range c.demands {
		i := t.end(d.to)
		depth := t.nodes[i].depth
		c.longest = max(c.longest, int(depth))
		addMul(c.below[int(i)*width:], p.amounts.numerators[d.code], big.Word(depth))
	}
	for i := len(t.nodes) - 1; i > 0; i-- {
		if load := trim(c.below[i*width : (i+1)*width]); len(load) > 0 {
			addMul(c.below[int(t.nodes[i].parent)*width:], load, 1)
			addMul(c.loads.open(t.arc(int(t.nodes[i].place))), load, 1)
		}
	}
}
