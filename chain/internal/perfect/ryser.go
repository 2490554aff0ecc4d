package perfect

import (
	"context"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
)

// maxRyser is the most rows for which every permanent is below 2¹²⁸.
const maxRyser = 34

// ryserCost is half a nanosecond for each set of columns.
func ryserCost(n int) work.Budget { return 1 << n / 2 }

// ryser returns the permanent of the 0/1 matrix whose rows are the given sets of columns.
//
// For any offsets x, the permanent is the sum over the sets S of columns of
// (−1)^(n−|S|) ∏ (|row ∩ S| − x[row]): the signs cancel every term of the product that
// misses a column. The offsets are chosen to make most products zero. A set is split into
// its low and high columns. For each high part, a bitmap for each row shows the low parts
// at which that row's factor is zero, and only the products that survive all are formed.
// The sum is exact, since it is taken modulo 2¹²⁸.
func ryser(ctx context.Context, rows []uint64) (*big.Int, error) {
	const most = 12 // low columns, so that the bitmaps stay in cache
	n, offsets := len(rows), zeroing(rows)
	low := min(n, most)
	words := (1<<low + 63) / 64
	zeros := make([]uint64, n*(low+1)*words) // by row and by |row ∩ low part|
	all := make([]uint64, words)
	for set := range uint64(1) << low {
		all[set/64] |= 1 << (set % 64)
		for i, row := range rows {
			zeros[(i*(low+1)+bits.OnesCount64(row&set))*words+int(set/64)] |= 1 << (set % 64)
		}
	}
	each := min(n-low, 8)
	sums := make([]wide, 1<<(n-low-each))
	err := work.Each(ctx, len(sums), func(_, task int) error {
		var sum wide
		var storage [1 << most / 64]uint64
		alive := storage[:words]
		for high := uint64(task) << each << low; high < uint64(task+1)<<each<<low; high += 1 << low {
			copy(alive, all)
			for i, row := range rows {
				if lacks := offsets[i] - bits.OnesCount64(row&high); 0 <= lacks && lacks <= low {
					dead := zeros[(i*(low+1)+lacks)*words:][:len(alive)]
					for w := range alive {
						alive[w] &^= dead[w]
					}
				}
			}
			for w, word := range alive {
				for ; word != 0; word &= word - 1 {
					sum = sum.plus(ryserTerm(rows, offsets, high|uint64(64*w+bits.TrailingZeros64(word))))
				}
			}
		}
		sums[task] = sum
		work.Report(ctx, "counting", task, len(sums))
		return nil
	})
	var total wide
	for _, sum := range sums {
		total = total.plus(sum)
	}
	permanent := new(big.Int).SetUint64(total.hi)
	return permanent.Add(permanent.Lsh(permanent, 64), new(big.Int).SetUint64(total.lo)), err
}

// ryserTerm multiplies the factors twelve at a time, which fits a word since 34¹² < 2⁶³.
func ryserTerm(rows []uint64, offsets []int, set uint64) wide {
	term := wide{lo: 1}
	part := int64(1 - (len(rows)-bits.OnesCount64(set))%2*2)
	for first := 0; first < len(rows); first += 12 {
		for i := first; i < min(first+12, len(rows)); i++ {
			part *= int64(bits.OnesCount64(rows[i]&set) - offsets[i])
		}
		term, part = term.times(part), 1
	}
	return term
}

// zeroing gives each row in turn the offset that zeroes most of a fixed sample of the
// sets that the rows before it have spared.
func zeroing(rows []uint64) []int {
	rng := rand.New(rand.NewPCG(1, 1))
	sets := make([]uint64, 1<<min(16, len(rows)/2+1))
	offsets := make([]int, len(rows))
	for i := range sets {
		sets[i] = rng.Uint64()
	}
	for i, row := range rows {
		var times [maxRyser + 1]int
		for _, set := range sets {
			times[bits.OnesCount64(row&set)]++
		}
		offsets[i] = bits.OnesCount64(row) / 2
		if len(sets) > 0 {
			offsets[i] = slices.Index(times[:], slices.Max(times[:]))
		}
		sets = slices.DeleteFunc(sets, func(set uint64) bool { return bits.OnesCount64(row&set) == offsets[i] })
	}
	return offsets
}

// A wide is an integer modulo 2¹²⁸.
type wide struct{ hi, lo uint64 }

func (a wide) plus(b wide) wide {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return wide{a.hi + b.hi + carry, lo}
}

func (a wide) times(k int64) wide {
	hi, lo := bits.Mul64(a.lo, uint64(k))
	return wide{hi + a.hi*uint64(k) + a.lo*uint64(k>>63), lo}
}
