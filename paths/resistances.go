package paths

import (
	"math/big"
	"math/bits"
	"slices"
)

// resistances gives 1/Q of each arc as the product of 1/π and 1/P.
type resistances struct {
	p            *Problem
	equal        bool   // on every arc, so that ι is η and needs no sums of its own
	states, arcs scaled // by the code of π; by the code of P, with the loops' last
}

// maxResistanceBits bounds the common denominators of 1/π and 1/P, which grow with
// the number of distinct weights. Past it they are rounded, and ι is an interval.
const maxResistanceBits = 2048

func newResistances(p *Problem) *resistances {
	inverses := func(lists ...[]*big.Rat) scaled {
		values := slices.Concat(lists...)
		for i, v := range values {
			if v.Sign() > 0 {
				values[i] = new(big.Rat).Inv(v)
			}
		}
		return scale(values, maxResistanceBits)
	}
	loopless := len(p.m.Holds.Floats) == 1 && !p.hasLoop(0)
	equal := loopless && len(p.pi.Dictionary()) == 1 && len(p.m.Moves.Floats) == 1
	return &resistances{p, equal, inverses(p.pi.Dictionary()), inverses(p.m.Moves.Dictionary(), p.m.Holds.Dictionary())}
}

func (r *resistances) size() int { return r.states.size + r.arcs.size }

// along returns the sum of 1/Q along a walk from x, in the storage of sum.
func (r *resistances) along(x int32, arcs []int32, sum nat) nat {
	clear(sum)
	m, pi := r.p.m, &r.p.pi
	// Steps with the same codes are counted, and multiplied out when the run ends.
	var codes [2]int
	run := big.Word(0)
	endRun := func() {
		for j, word := range r.states.numerators[codes[0]] {
			hi, lo := bits.Mul(uint(word), uint(run))
			addMul(sum[j:], r.arcs.numerators[codes[1]], big.Word(lo))
			if hi != 0 {
				addMul(sum[j+1:], r.arcs.numerators[codes[1]], big.Word(hi))
			}
		}
	}
	for _, arc := range arcs {
		next := [2]int{pi.Code(int(x))}
		if int(arc) < len(m.Targets) {
			next[1], x = m.Moves.Code(int(arc)), m.Targets[arc]
		} else {
			next[1] = len(m.Moves.Floats) + m.Holds.Code(int(x))
		}
		if next != codes {
			endRun()
			codes, run = next, 0
		}
		run++
	}
	endRun()
	return trim(sum)
}
