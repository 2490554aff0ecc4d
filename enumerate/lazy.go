package enumerate

import (
	"math/big"
	"sync"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// lazyValues is a dictionary whose fractions are made on demand, each once.
type lazyValues struct {
	compute func(code int) *big.Rat
	made    func() []atomic.Pointer[big.Rat]
	all     func() []*big.Rat
}

// lazyFractions returns the vector with the given codes, whose values have the given nearest
// floats. With nil codes, each entry has its own.
func lazyFractions(codes []uint32, floats []float64, compute func(code int) *big.Rat) Fractions {
	if codes == nil {
		codes = pages.Make[uint32](len(floats))
		for i := range codes {
			codes[i] = uint32(i)
		}
	}
	l := &lazyValues{compute: compute}
	l.made = sync.OnceValue(func() []atomic.Pointer[big.Rat] { return make([]atomic.Pointer[big.Rat], len(floats)) })
	l.all = sync.OnceValue(func() []*big.Rat {
		values := make([]*big.Rat, len(floats))
		for code := range values {
			values[code] = l.at(code)
		}
		return values
	})
	return Fractions{Floats: floats, Wide: codes, lazy: l}
}

func (l *lazyValues) at(code int) *big.Rat {
	value := &l.made()[code]
	if value.Load() == nil {
		value.CompareAndSwap(nil, l.compute(code))
	}
	return value.Load()
}

// interned returns a lazy vector as one that is not.
func (f *Fractions) interned() Fractions {
	pool := fraction.NewPool()
	codes := make([]fraction.Code, f.Len())
	byPointer := map[*big.Rat]fraction.Code{}
	for i := range codes {
		value := f.lazy.compute(f.Code(i))
		code, known := byPointer[value]
		if !known {
			code = pool.Intern(value)
			if len(byPointer) < maxEagerValues {
				byPointer[value] = code
			}
		}
		codes[i] = code
	}
	return fromPool(pool, codes)
}
