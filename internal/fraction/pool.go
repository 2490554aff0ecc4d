// Package fraction does exact arithmetic on the few distinct fractions that a
// transition matrix holds, at the cost of a table look-up for each operation.
package fraction

import (
	"math/big"
	"math/bits"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// A Code stands for a fraction in a [Pool]. Equal fractions have equal codes.
type Code uint32

// Every pool begins with these.
const (
	Zero Code = iota
	One
)

type operator uint8

const (
	add operator = iota + 1
	sub
	mul
	quo
	ratio
)

type operation struct {
	a, b uint32
	op   operator
}

type result struct {
	operation
	code Code
}

// The cache starts small, since a sweep makes several pools for each tiny chain.
const (
	firstCacheBits = 5
	cacheBits      = 9
	lastCacheBits  = 14
)

// A slot holds the hash of a value and its code, which is not Zero unless the slot is free.
type slot struct {
	hash uint32
	code Code
}

var zero, one = big.NewRat(0, 1), big.NewRat(1, 1)

// A Pool interns fractions and remembers what was computed from them. It is for
// one goroutine.
type Pool struct {
	values  []*big.Rat
	slots   []slot // open addressing, which misses the cache once where a map does thrice
	results map[operation]Code
	recent  []result // in front of results, since a map costs ten times more
	misses  int
	shift   uint8 // from a hash to a place in recent
}

// NewPool returns a pool that holds 0 and 1.
func NewPool() *Pool {
	return &Pool{values: append(make([]*big.Rat, 0, 8), zero, one)}
}

// Value returns the fraction with the given code, which must not be modified.
func (p *Pool) Value(c Code) *big.Rat { return p.values[c] }

// Intern returns the code of r, which must not be modified afterwards.
func (p *Pool) Intern(r *big.Rat) Code {
	if r.Sign() == 0 {
		return Zero
	}
	var h uint64
	for _, term := range [2]*big.Int{r.Num(), r.Denom()} {
		for _, word := range term.Bits() {
			h = mix(h, uint64(word))
		}
	}
	return p.find(h, func(other *big.Rat) bool { return Same(other, r) }, func() *big.Rat { return r })
}

// internWords is Intern for num/den in lowest terms, which it makes only if it is new.
func (p *Pool) internWords(num, den uint64) Code {
	if num == 0 {
		return Zero
	}
	return p.find(mix(mix(0, num), den), func(other *big.Rat) bool {
		a, b, ok := words(other)
		return ok && a == num && b == den
	}, func() *big.Rat { return Lowest(num, den) })
}

func mix(h, word uint64) uint64 {
	hi, lo := bits.Mul64(h^word^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

var hashOfOne = uint32(mix(mix(0, 1), 1))

// find returns the code of the value that has the hash and matches, and adds it if there is none.
func (p *Pool) find(hash uint64, matches func(*big.Rat) bool, value func() *big.Rat) Code {
	if 2*len(p.values) > len(p.slots) {
		p.grow()
	}
	for h, i := uint32(hash), int(uint32(hash)); ; i++ {
		switch s := &p.slots[i&(len(p.slots)-1)]; {
		case s.code == Zero:
			*s = slot{h, Code(len(p.values))}
			p.values = append(pages.Grow(p.values, 1), value())
			return s.code
		case s.hash == h && matches(p.values[s.code]):
			return s.code
		}
	}
}

func (p *Pool) grow() {
	old := p.slots
	if old == nil {
		old = []slot{{hashOfOne, One}}
	}
	p.slots = pages.Make[slot](max(32, 2*len(old)))
	for _, s := range old {
		for i := int(s.hash); s.code != Zero; i++ {
			if free := &p.slots[i&(len(p.slots)-1)]; free.code == Zero {
				*free = s
				break
			}
		}
	}
}

// InternAll returns the codes of the fractions.
func (p *Pool) InternAll(values []*big.Rat) []Code {
	codes := make([]Code, len(values))
	for i, r := range values {
		codes[i] = p.Intern(r)
	}
	return codes
}

// Ratio returns the code of a/b, for a ≥ 0 and b > 0.
func (p *Pool) Ratio(a, b int) Code {
	if uint64(a|b)>>32 != 0 {
		return p.Intern(big.NewRat(int64(a), int64(b)))
	}
	return p.apply(operation{uint32(a), uint32(b), ratio})
}

// Add returns the code of a+b.
func (p *Pool) Add(a, b Code) Code {
	if a == Zero {
		return b
	}
	return p.apply(operation{uint32(a), uint32(b), add})
}

// Sub returns the code of a−b.
func (p *Pool) Sub(a, b Code) Code { return p.apply(operation{uint32(a), uint32(b), sub}) }

// Mul returns the code of a·b.
func (p *Pool) Mul(a, b Code) Code {
	if a == One {
		return b
	}
	if b == One {
		return a
	}
	return p.apply(operation{uint32(a), uint32(b), mul})
}

// Quo returns the code of a/b, for b ≠ 0.
func (p *Pool) Quo(a, b Code) Code { return p.apply(operation{uint32(a), uint32(b), quo}) }

func (p *Pool) place(o operation) int {
	return int((o.a*0x9e3779b1 + o.b*0x85ebca6b + uint32(o.op)*0xc2b2ae35) >> (p.shift & 31))
}

func (p *Pool) apply(o operation) Code {
	if i := p.place(o); i < len(p.recent) && p.recent[i].operation == o {
		return p.recent[i].code
	}
	return p.miss(o)
}

func (p *Pool) miss(o operation) Code {
	p.misses++
	switch p.misses {
	case 1:
		p.resizeCache(firstCacheBits)
	case 2 << firstCacheBits:
		p.resizeCache(cacheBits)
	case 2 << lastCacheBits:
		p.resizeCache(lastCacheBits)
	}
	code, ok := p.inWords(o)
	if !ok {
		code, ok = p.results[o]
		if !ok {
			if p.results == nil {
				p.results = map[operation]Code{}
			}
			code = p.Intern(p.compute(o))
			p.results[o] = code
		}
	}
	p.recent[p.place(o)] = result{o, code}
	return code
}

// resizeCache replaces the recent results by an empty cache with 2^size places.
func (p *Pool) resizeCache(size uint8) {
	p.recent = make([]result, 1<<size)
	p.shift = 32 - size
}

// inWords does one of a pool's first operations in machine words, if its operands
// are below 2³¹, so that nothing overflows. A pool that goes on missing its cache
// does better to remember every result.
func (p *Pool) inWords(o operation) (Code, bool) {
	if p.misses > 1<<cacheBits {
		return 0, false
	}
	num, den := int64(o.a), int64(o.b)
	if o.op != ratio {
		x, y := p.values[o.a], p.values[o.b]
		if max(x.Num().BitLen(), x.Denom().BitLen(), y.Num().BitLen(), y.Denom().BitLen()) > 31 {
			return 0, false
		}
		a := x.Num().Int64()
		b := x.Denom().Int64()
		c := y.Num().Int64()
		d := y.Denom().Int64()
		num = [...]int64{add: a*d + c*b, sub: a*d - c*b, mul: a * c, quo: a * d}[o.op]
		den = b * d
		if o.op == quo {
			den = b * c
		}
	}
	if den <= 0 || num < 0 {
		return 0, false
	}
	g := ints.GCD(den, num)
	return p.internWords(uint64(num/g), uint64(den/g)), true
}

func (p *Pool) compute(o operation) *big.Rat {
	switch r := new(big.Rat); o.op {
	case add:
		return r.Add(p.values[o.a], p.values[o.b])
	case sub:
		return r.Sub(p.values[o.a], p.values[o.b])
	case mul:
		return Mul(p.values[o.a], p.values[o.b])
	case quo:
		return Quo(p.values[o.a], p.values[o.b])
	default:
		return r.SetFrac64(int64(o.a), int64(o.b))
	}
}
