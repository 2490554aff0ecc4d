package chain

import "math/bits"

// A grid draws sites uniformly, as many from each random word as it holds. That is
// Lemire's method on the number of such batches, whose digits are the sites.
type grid struct {
	rows, cols uint64
	batch      int    // which divides ahead, or is 0 if a word cannot hold one site
	least      uint64 // 2⁶⁴ modulo the number of batches: a smaller remainder is redrawn
}

// spareBits of each word go unused, so that few words are redrawn.
const spareBits = 4

func newGrid(rows, cols int) grid {
	g := grid{rows: uint64(rows), cols: uint64(cols)}
	over, batches := bits.Mul64(g.rows, g.cols)
	for size := 1; size <= ahead && over == 0 && 0 < batches && batches < 1<<(64-spareBits); size *= 2 {
		g.batch, g.least = size, -batches%batches
		over, batches = bits.Mul64(batches, batches)
	}
	return g
}

func (g *grid) draw(d *Dice, sites *[ahead]Site) {
	if g.batch == 0 {
		for i := range sites {
			sites[i] = Site{d.below(g.rows), d.below(g.cols)}
		}
		return
	}
	rng, rows, cols, size := d.rng, g.rows, g.cols, g.batch // a copy stays in registers
	for left := sites[:]; len(left) > 0; {
		rest := rng.Uint64()
		for k := range left[:size] {
			var i, j uint64
			i, rest = bits.Mul64(rest, rows)
			if cols > 1 {
				j, rest = bits.Mul64(rest, cols)
			}
			left[k] = Site{int(i), int(j)}
		}
		if rest >= g.least {
			left = left[size:]
		}
	}
	d.rng = rng
}
