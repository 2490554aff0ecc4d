package format

import (
	"math"
	"math/big"
	"sync"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// summedRows are packed rows with their exact sums.
type summedRows struct {
	*packedRows
	totals   []fixedPoint     // or notFixed
	general  map[int]*big.Rat // the totals that are notFixed, by row
	excesses []float64        // the nearest float to each total less 1
}

// notFixed stands for the sum of a row that a fixedPoint does not hold.
var notFixed = fixedPoint{high: math.MaxUint64}

func (p *packedRows) summed() *summedRows {
	s := &summedRows{
		packedRows: p, general: map[int]*big.Rat{},
		totals: pages.Make[fixedPoint](p.len()), excesses: pages.Make[float64](p.len()),
	}
	one := decimalPlaces()[0].fixed
	var mutex sync.Mutex
	p.eachRun(func(first, end int) {
		for x := first; x < end; x++ {
			if s.totals[x] = p.fixedSum(x); s.totals[x] != notFixed {
				s.excesses[x] = s.totals[x].minus(one)
				continue
			}
			total := sum(p.cells(x, nil))
			s.excesses[x] = fraction.Quotient(new(big.Int).Sub(total.Num(), total.Denom()), total.Denom())
			mutex.Lock()
			s.general[x] = total
			mutex.Unlock()
		}
	})
	return s
}

// fixedSum returns the sum of a row, or notFixed unless its entries are decimals with a sum near 1.
func (p *packedRows) fixedSum(x int) fixedPoint {
	places := decimalPlaces()
	var total fixedPoint
	rough := 0.0
	for e := p.offsets[x]; e < p.offsets[x+1]; e++ {
		d := p.at(e)
		if !d.isFixed() {
			return notFixed
		}
		rough += float64(d.digits) * places[-d.exponent].float
		total = total.plus(d.digits, places[-d.exponent].fixed)
	}
	if math.Abs(rough-1) > 0.5 { // a large total may have overflowed
		return notFixed
	}
	return total
}

// total returns the sum of a row, which must not be changed.
func (s *summedRows) total(x int) *big.Rat {
	if s.totals[x] == notFixed {
		return s.general[x]
	}
	return s.totals[x].rat()
}

// sumsToOne is exact, though an excess may have underflowed.
func (s *summedRows) sumsToOne(x int) bool {
	return s.excesses[x] == 0 && (s.totals[x] != notFixed || isOne(s.general[x]))
}

// miss returns the distance of a row's sum from 1.
func (s *summedRows) miss(x int) float64 { return math.Abs(s.excesses[x]) }
