package enumerate

import (
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// Fractions is a long vector of fractions with few distinct values, stored as
// codes into a dictionary. Exact work is done once for each value, not each entry.
//
// A vector with very many values may be lazy: it makes a fraction only when that is asked
// for, and two of its codes may have equal values. Those of a reversible chain never are.
type Fractions struct {
	Floats []float64  // by code: the nearest float64 to the value, which may be 0 by underflow
	values []*big.Rat // by code, or nil if the vector is lazy
	lazy   *lazyValues

	// The codes are in Narrow while there are at most 256 values, and in Wide after.
	Narrow []uint8
	Wide   []uint32
}

// Len returns the number of entries.
func (f *Fractions) Len() int { return len(f.Narrow) + len(f.Wide) }

// Code returns the place in the dictionary of entry i.
func (f *Fractions) Code(i int) int {
	if f.Wide != nil {
		return int(f.Wide[i])
	}
	return int(f.Narrow[i])
}

// At returns entry i.
func (f *Fractions) At(i int) *big.Rat { return f.value(f.Code(i)) }

func (f *Fractions) value(code int) *big.Rat {
	if f.lazy != nil {
		return f.lazy.at(code)
	}
	return f.values[code]
}

// Dictionary returns the values, by code. A lazy vector makes them all.
func (f *Fractions) Dictionary() []*big.Rat {
	if f.lazy != nil {
		return f.lazy.all()
	}
	return f.values
}

// Positive reports whether entry i is above 0.
func (f *Fractions) Positive(i int) bool { return f.Float(i) > 0 || f.At(i).Sign() > 0 }

// Extended returns the value with the given code, rounded once and without underflow.
func (f *Fractions) Extended(code int) extended.Float {
	if x := f.Floats[code]; 0x1p-1000 <= x && x <= math.MaxFloat64 {
		return extended.From(x)
	}
	return extended.FromRat(f.value(code))
}

// ExtendedValues returns [Fractions.Extended] for every code.
func (f *Fractions) ExtendedValues() []extended.Float {
	values := make([]extended.Float, len(f.Floats))
	for code := range values {
		values[code] = f.Extended(code)
	}
	return values
}

// Float returns the nearest float64 to entry i.
func (f *Fractions) Float(i int) float64 { return f.Floats[f.Code(i)] }

// Min returns the least entry.
func (f *Fractions) Min() *big.Rat {
	// Rounding keeps the order, so the least value has the least float.
	leastFloat := slices.Min(f.Floats)
	var least *big.Rat
	for code, x := range f.Floats {
		if x == leastFloat && (least == nil || f.value(code).Cmp(least) < 0) {
			least = f.value(code)
		}
	}
	return least
}

// Counts returns how many entries have each value.
func (f *Fractions) Counts() []int {
	counts := make([]int, len(f.Floats))
	if len(counts) == 1 {
		return []int{f.Len()}
	}
	for i := range f.Len() {
		counts[f.Code(i)]++
	}
	return counts
}

// Sum returns the sum of the entries.
func (f *Fractions) Sum() *big.Rat {
	var sum fraction.Sum
	for code, count := range f.Counts() {
		value := f.value(code)
		if count != 1 {
			value = fraction.Mul(value, big.NewRat(int64(count), 1))
		}
		sum.Add(value)
	}
	return sum.Rat()
}

// Conditioned returns the given entries divided by their sum, which must not be 0.
// Of a stationary law and a closed class, it is the law of that class.
func (f *Fractions) Conditioned(entries []int) []*big.Rat {
	weights := make([]*big.Rat, len(entries))
	for k, i := range entries {
		weights[k] = f.At(i)
	}
	return chain.NewWeights(weights).Probabilities()
}

// normalised returns the vector divided by its sum.
func (f *Fractions) normalised() Fractions {
	total := f.Sum()
	return f.mapped(func(w *big.Rat) *big.Rat { return fraction.Quo(w, total) })
}

// mapped returns the vector with a one-to-one function applied to each entry.
func (f Fractions) mapped(apply func(*big.Rat) *big.Rat) Fractions {
	out := Fractions{Narrow: f.Narrow, Wide: f.Wide}
	for _, value := range f.Dictionary() {
		out.addValue(apply(value))
	}
	return out
}

func (f *Fractions) addValue(value *big.Rat) {
	f.values = append(pages.Grow(f.values, 1), value)
	f.Floats = append(pages.Grow(f.Floats, 1), fraction.Float(value))
}

// NewFractions returns the vector with the given entries.
func NewFractions(entries []*big.Rat) Fractions {
	pool := fraction.NewPool()
	return fromPool(pool, pool.InternAll(entries))
}

// fromPool returns the vector whose entries have the given codes in a pool.
func fromPool(pool *fraction.Pool, codes []fraction.Code) Fractions {
	c := coder{distinct: pool, foreign: map[*fraction.Pool][]uint32{}}
	c.append(pool, codes...)
	return c.Fractions
}

// A coder builds a [Fractions] from the codes of any number of pools. It numbers
// the values as they first appear, so the pools leave no trace.
type coder struct {
	Fractions
	distinct *fraction.Pool
	own      []uint32                    // 1 + the code here, by code in distinct
	foreign  map[*fraction.Pool][]uint32 // the same, by code in another pool
}

// append adds the entries with the given codes in a pool.
func (c *coder) append(from *fraction.Pool, codes ...fraction.Code) {
	known := c.foreign[from]
	for len(codes) > 0 {
		var done int
		if c.Wide == nil {
			c.Narrow, done = appendKnown(c.Narrow, known, codes)
		} else {
			c.Wide, done = appendKnown(c.Wide, known, codes)
		}
		codes = codes[done:]
		if len(codes) > 0 {
			known = c.learn(from, codes[0])
		}
	}
}

// appendKnown translates codes up to the first that is not known, and counts them.
func appendKnown[T uint8 | uint32](to []T, known []uint32, codes []fraction.Code) ([]T, int) {
	to = slices.Grow(to, len(codes))
	room := to[len(to):][:len(codes)]
	for i, code := range codes {
		if int(code) >= len(known) || known[code] == 0 {
			return to[:len(to)+i], i
		}
		room[i] = T(known[code] - 1)
	}
	return to[:len(to)+len(codes)], len(codes)
}

// learn gives a code here to a value of a pool, and returns the translation of that pool's codes.
func (c *coder) learn(from *fraction.Pool, code fraction.Code) []uint32 {
	if c.distinct == nil {
		c.distinct = fraction.NewPool()
		c.foreign = map[*fraction.Pool][]uint32{}
	}
	value := from.Value(code)
	id := code
	if from != c.distinct {
		id = c.distinct.Intern(value)
	}
	c.own = reach(c.own, id)
	if c.own[id] == 0 {
		c.addValue(value)
		c.own[id] = uint32(len(c.values))
	}
	if len(c.values) > 256 && c.Wide == nil {
		c.Wide = make([]uint32, len(c.Narrow), cap(c.Narrow))
		for i, narrow := range c.Narrow {
			c.Wide[i] = uint32(narrow)
		}
		c.Narrow = nil
	}
	known := reach(c.foreign[from], code)
	known[code], c.foreign[from] = c.own[id], known
	return known
}

// reach lengthens s until it has the given index.
func reach(s []uint32, index fraction.Code) []uint32 {
	more := max(0, int(index)+1-len(s))
	return pages.Grow(s, more)[:len(s)+more] // what lies beyond the length was never written
}
