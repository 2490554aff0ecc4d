package table

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/factorial"
)

// A block is the sums of a 2×2 table: of its first row, of its first column, and of all four cells.
// Its first cell, the corner, decides the others. With weights 1/∏ cell! the corner has the
// hypergeometric law: it counts the marked items in a sample of row items out of total, of which
// col are marked.
type block struct{ row, col, total int }

// bounds returns the least and the greatest value of the corner.
func (b block) bounds() (least, most int) { return max(0, b.row+b.col-b.total), min(b.row, b.col) }

// cells returns the table that has the given corner.
func (b block) cells(corner int) [4]int {
	return [4]int{corner, b.row - corner, b.col - corner, b.total - b.row - b.col + corner}
}

// law returns the law of the corner, counted from its least value.
func (b block) law() *chain.Weights {
	least, most := b.bounds()
	weights := []*big.Rat{big.NewRat(1, 1)}
	for corner := least; corner < most; corner++ {
		next := b.ratio(corner, corner+1)
		weights = append(weights, next.Mul(next, weights[corner-least]))
	}
	return chain.NewWeights(weights)
}

// ratio returns the weight at one corner over that at another.
func (b block) ratio(from, to int) *big.Rat {
	above, below := big.NewInt(1), big.NewInt(1)
	after := b.cells(to)
	for k, before := range b.cells(from) {
		above.Mul(above, new(big.Int).MulRange(int64(after[k]+1), int64(before)))
		below.Mul(below, new(big.Int).MulRange(int64(before+1), int64(after[k])))
	}
	return new(big.Rat).SetFrac(above, below)
}

// logRatio returns the logarithm of [block.ratio], and a bound on its error.
func (b block) logRatio(from, to int) (log, slack float64) {
	after := b.cells(to)
	for k, before := range b.cells(from) {
		log += factorial.LogRatio(before, after[k])
	}
	return log, 4 * factorial.LogRatioSlack(to-from)
}

// fewItems is the largest sample that is drawn an item at a time.
const fewItems = 24

// draw returns a corner with exactly its law, in constant expected time.
func (b block) draw(dice *chain.Dice) int {
	least, most := b.bounds()
	switch {
	case least == most:
		return least
	case most > fewItems:
		return b.drawByRejection(dice)
	}
	// The law is symmetric in row and col, so the smaller is taken as the sample.
	marked, corner := max(b.row, b.col), 0
	for drawn := range most {
		if dice.Odds(marked-corner, b.total-drawn) {
			corner++
		}
	}
	return corner
}

// drawByRejection proposes a corner from a staircase that lies above the law.
//
// The law is log-concave. So if it falls by half within some width on each side of its mode, it
// falls by 2^k within k widths. The staircase has steps of that width, each half as high as the
// last. Floating point only speeds the decision to accept: where it is too close to tell,
// [chain.Dice.FlipNear] takes the exact ratio.
func (b block) drawByRejection(dice *chain.Dice) int {
	least, most := b.bounds()
	mode := b.mode()
	width := b.halfWidth(mode)
	for {
		step := 0
		for dice.Pick(2) == 0 {
			step++
		}
		// A step holds the distances from step·width on the right, and from one more on the left.
		offset := dice.Pick(2*width) - width
		corner := mode + offset + step*width
		if offset < 0 {
			corner = mode + offset - step*width
		}
		if corner < least || corner > most {
			continue
		}
		log, slack := b.logRatio(mode, corner)
		exact := func() *chain.Coin {
			height := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(step)))
			return chain.NewCoin(height.Mul(height, b.ratio(mode, corner)))
		}
		if dice.FlipNear(math.Exp(log+float64(step)*math.Ln2), 2*slack, exact) {
			return corner
		}
	}
}

// mode returns the likeliest corner, which is ⌊(row+1)(col+1)/(total+2)⌋.
func (b block) mode() int {
	high, low := bits.Mul64(uint64(b.row+1), uint64(b.col+1))
	mode, _ := bits.Div64(high, low, uint64(b.total+2))
	return int(mode)
}

// halfWidth returns a distance from the mode at which the law has fallen by half on both sides.
// It sets out from that of the normal law with the same variance.
func (b block) halfWidth(mode int) int {
	least, most := b.bounds()
	halved := func(corner int) bool {
		if corner < least || corner > most {
			return true
		}
		log, slack := b.logRatio(mode, corner)
		return log+slack < -math.Ln2
	}
	row := float64(b.row)
	col := float64(b.col)
	total := float64(b.total)
	variance := row * col * (total - row) * (total - col) / (total * total * total)
	width := 2 + int(1.2*math.Sqrt(variance))
	for !halved(mode-width) || !halved(mode+width) {
		width += 1 + width/8
	}
	return width
}
