package paths

import (
	"math/big"
	"math/bits"
	"sync"

	"github.com/oddwalk/oddwalk/internal/work"
)

// books hold the exact sums that congestions are read from. With weight standing
// for what a route carries, and r for its uses of an arc, they are
//
//	loads     Σ r·weight·length
//	weighted  Σ r·weight·Σ 1/Q(f) over the route's steps f, for odd walks only
//
// Each is a numerator over the denominators of π, P′ and the scheme's shares.
type books struct {
	loads, weighted sums
	longest         int
}

// lengthBits is room for a route's length times its uses of one arc.
const lengthBits = 62

// maxWords bounds the memory of one set of books, at about 1 GB.
const maxWords = 1 << 27

// newBooks returns books for weights whose numerators add up to at most so many bits.
func (p *Problem) newBooks(size int) books {
	b := books{loads: newSums(p.arcs(), size+lengthBits)}
	if p.resistances != nil && !p.resistances.equal {
		b.weighted = newSums(p.arcs(), size+lengthBits+p.resistances.size())
	}
	return b
}

func (b *books) absorb(other *books, factor nat) {
	b.loads.absorb(&other.loads, factor)
	b.weighted.absorb(&other.weighted, factor)
	b.longest = max(b.longest, other.longest)
}

func (b *books) check() error {
	if len(b.loads.words)+len(b.weighted.words) > maxWords {
		return work.Limitf("the exact loads of the transitions need more than 1 GB")
	}
	return nil
}

// A ledger is books that several goroutines write to, each through its clerk.
type ledger struct {
	p      *Problem
	size   int // of the sum of one source's weights, without its factor π(x)
	clerks []*clerk
	mutex  sync.Mutex
	books
}

func (p *Problem) newLedger(shares *big.Int, workers int) *ledger {
	size := p.amounts.denominator.BitLen() + shares.BitLen()
	return &ledger{p: p, size: size, clerks: make([]*clerk, workers), books: p.newBooks(size + p.weights.denominator.BitLen())}
}

// A clerk adds up the routes from sources of one weight π(x), and multiplies by
// that weight only when it hands the sums in.
type clerk struct {
	ledger *ledger
	class  int // the code of that weight
	books
	demands       []demand
	weight, spare nat
	below         nat      // by node of a tree
	stamps        []uint16 // by arc: the last path that used it
	serial        uint16
	arcs          []int32
}

// clerk returns a worker's clerk, ready for the routes from x.
func (l *ledger) clerk(worker int, x int32) *clerk {
	c := l.clerks[worker]
	if c == nil {
		c = &clerk{ledger: l, books: l.p.newBooks(l.size + 31)} // there are fewer than 2³¹ sources
		c.weight = make(nat, max(c.loads.width, c.weighted.width))
		c.spare = make(nat, c.weighted.width)
		l.clerks[worker] = c
	}
	if class := l.p.pi.Code(int(x)); class != c.class {
		c.handIn()
		c.class = class
	}
	c.demands = l.p.demands(x, c.demands)
	return c
}

func (c *clerk) handIn() {
	c.ledger.mutex.Lock()
	defer c.ledger.mutex.Unlock()
	c.ledger.absorb(&c.books, c.ledger.p.factor(c.class))
}

// check refuses books that have outgrown their memory.
func (c *clerk) check() error {
	c.ledger.mutex.Lock()
	defer c.ledger.mutex.Unlock()
	if err := c.ledger.check(); err != nil {
		return err
	}
	return c.books.check()
}

// close collects what the clerks still hold.
func (l *ledger) close() {
	for _, c := range l.clerks {
		if c != nil {
			c.handIn()
		}
	}
}

// route books one route from x, which has the given share of a demand.
func (c *clerk) route(x int32, d demand, arcs []int32, share nat) {
	p := c.ledger.p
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
func (c *clerk) load(amount, share nat, length int) nat {
	if len(amount) == 1 && len(share) == 1 && bits.Len(uint(amount[0]))+bits.Len(uint(share[0]))+bits.Len(uint(length)) <= bits.UintSize {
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
func (c *clerk) addOnce(arcs []int32, amount nat) {
	c.serial++
	if c.serial == 0 || c.stamps == nil {
		c.stamps = append(c.stamps[:0], make([]uint16, c.ledger.p.arcs())...)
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

// tree books the routes of all the demands from x. The load of a branch is that
// of the routes that end below it, so the cost does not grow with their lengths.
func (c *clerk) tree(x int32, t *tree) {
	p := c.ledger.p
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
