package table

import (
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/margins"
)

// denseShare says that a matrix is dense if at least one in so many of its cells holds 1.
const denseShare = 32

func (c *Chain) dense() bool { return denseShare*margins.Support(c.model) >= c.space.Rows*c.space.Cols }

// bitRows is the [dealer] of a dense matrix. It holds each row as bits, and deals 64 columns at once.
type bitRows struct {
	_     cpu.CacheLinePad
	chain *Chain
	words int // in a row
	bits  []uint64
	// The columns in which two rows differ, and those that may still change hands. The length of
	// the second is a power of 2, so that random bits give a place in it.
	differ, movable []uint64
	_               cpu.CacheLinePad
}

func newBitRows(c *Chain) chain.Walker {
	words := (c.space.Cols + 63) / 64
	return &bitRows{
		chain: c, words: words, bits: chain.Padded[uint64](c.space.Rows * words),
		differ: chain.Padded[uint64](words), movable: chain.Padded[uint64](1 << bits.Len(uint(words-1))),
	}
}

func (w *bitRows) row(i int) []uint64 { return w.bits[i*w.words:][:w.words] }

func (w *bitRows) Load(s chain.State) {
	clear(w.bits)
	w.Apply(chain.Move(s))
}

func (w *bitRows) Apply(move chain.Move) {
	width := uint(w.chain.space.Cols)
	for _, change := range move {
		i := uint(change.Cell) / width
		j := uint(change.Cell) % width
		w.bits[i*uint(w.words)+j/64] ^= 1 << (j % 64)
	}
}

func (w *bitRows) State(buf chain.State) chain.State {
	buf = buf[:0]
	for i := range w.chain.space.Rows {
		for n, word := range w.row(i) {
			first := i*w.chain.space.Cols + 64*n
			for ; word != 0; word &= word - 1 {
				buf = append(buf, chain.Entry{Cell: first + bits.TrailingZeros64(word), Value: 1})
			}
		}
	}
	return buf
}

// compare finds the columns in which two rows differ. It counts them, and those of the first row.
func (w *bitRows) compare(a, b []uint64) (differing, own int) {
	for n := range w.differ {
		w.differ[n] = a[n] ^ b[n]
		differing += bits.OnesCount64(a[n] ^ b[n])
		own += bits.OnesCount64(a[n] &^ b[n])
	}
	return differing, own
}

// Step rolls the dice as [dealer.Step] does.
func (w *bitRows) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	i, k := w.chain.rows.At(at.I, at.J)
	width, first := w.chain.space.Cols, w.row(i)
	left, lacks := w.compare(first, w.row(k))
	for n, word := range w.differ {
		for ; word != 0; word &= word - 1 {
			place := bits.TrailingZeros64(word)
			gain := -int(first[n] >> place & 1)
			if dice.Odds(lacks, left) {
				gain++
				lacks--
			}
			left--
			if gain != 0 {
				j := 64*n + place
				move = append(move,
					chain.Entry{Cell: i*width + j, Value: gain}, chain.Entry{Cell: k*width + j, Value: -gain})
			}
		}
	}
	return move
}

// Leap implements [chain.Leaper].
func (w *bitRows) Leap(sites []chain.Site, dice *chain.Dice) (moves, redrawn int) {
	for _, at := range sites {
		i, k := w.chain.rows.At(at.I, at.J)
		if w.trade(w.row(i), w.row(k), dice) {
			moves++
		}
	}
	return moves, 0
}

// trade deals out the columns in which two rows differ, and reports whether any changed hands.
//
// The first row takes each column independently, with about the right chance. Then the row that has
// too many hands over random ones. No column is treated unlike another, so every deal is equally likely.
func (w *bitRows) trade(a, b []uint64, dice *chain.Dice) bool {
	differing, own := w.compare(a, b)
	if own == 0 || own == differing {
		return false
	}
	// The chance is a binary fraction, with digits enough that its error is lost in the spread of the deal.
	digits := max(1, (bits.Len(uint(differing))-1)/2)
	chance := uint64(min((own<<digits+differing/2)/differing, 1<<digits-1))
	differ, movable := w.differ, w.movable
	surplus := -own
	for n, columns := range differ {
		// Each digit, from the last, halves the chance so far and adds a half if it is 1.
		var taken uint64
		for digit := range digits {
			random := dice.Bits()
			one := -(chance >> digit & 1)
			taken = taken&random | (taken|random)&one
		}
		movable[n] = taken & columns
		surplus += bits.OnesCount64(movable[n])
	}
	second := uint64(surplus >> 63) // all ones if it is the second row that has too many
	for n, columns := range differ {
		movable[n] ^= columns & second
	}
	clearRandom(movable, max(surplus, -surplus), dice)
	var changed uint64
	for n, columns := range differ {
		change := (movable[n] ^ second ^ a[n]) & columns
		a[n] ^= change
		b[n] ^= change
		changed |= change
	}
	return changed != 0
}

// clearRandom clears a uniformly random set of count ones, among words whose number is a power of 2.
// It tries places at random.
func clearRandom(words []uint64, count int, dice *chain.Dice) {
	mask := uint64(64*len(words) - 1)
	width := bits.Len64(mask)
	for count > 0 {
		random := dice.Bits()
		for unused := 64; unused >= width && count > 0; unused -= width {
			word, place := &words[random&mask/64], random%64
			count -= int(*word >> place & 1)
			*word &^= 1 << place
			random >>= width & 63
		}
	}
}
