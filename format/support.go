package format

import (
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// A matrix P is in detailed balance if there are weights π > 0 with π(x)P(x,y) = π(y)P(y,x) for all
// x and y. These products are the flows. Scaling a row of P only scales its weight, so the tests
// here do not need the rows to sum to 1.

// A support is where the entries of a square matrix lie, if each transition has a way back.
type support struct {
	offsets []int
	cols    []int32
	backs   []int32 // by entry: that of the way back
}

// symmetricSupport returns nil if some transition has no way back.
func (p *packedRows) symmetricSupport() *support {
	s := &support{p.offsets, p.cols, pages.Make[int32](len(p.cols))}
	met := make([]int32, p.len()) // by row: how many of its entries have been a way back, as they are in order
	for x := range p.len() {
		for e := p.offsets[x]; e < p.offsets[x+1]; e++ {
			y := p.cols[e]
			back := p.offsets[y] + int(met[y])
			if back == p.offsets[y+1] || int(p.cols[back]) != x {
				return nil
			}
			s.backs[e] = int32(back)
			met[y]++
		}
	}
	return s
}

func (s *support) len() int { return len(s.offsets) - 1 }

// breadthFirst yields each state once, and after it the entry by which it was reached.
// That is -1 for the first state of a component.
func (s *support) breadthFirst() iter.Seq2[int, int] {
	return func(yield func(state, entry int) bool) {
		reached := make([]bool, s.len())
		var queue []int
		visit := func(state, entry int) bool {
			reached[state] = true
			queue = append(queue, state)
			return yield(state, entry)
		}
		for root := range reached {
			if !reached[root] && !visit(root, -1) {
				return
			}
			for ; len(queue) > 0; queue = queue[1:] {
				for e := s.offsets[queue[0]]; e < s.offsets[queue[0]+1]; e++ {
					if !reached[s.cols[e]] && !visit(int(s.cols[e]), e) {
						return
					}
				}
			}
		}
	}
}

// isReversible says whether a matrix is exactly in detailed balance, with weights that are short enough to
// compute with. Along a path of floats they gain 50 bits a step, and then a [network] gives a better matrix.
func (s *support) isReversible(exact func(x, e int) *big.Rat) bool {
	const maxBits = 4096
	weights := make([]*big.Rat, s.len())
	common := big.NewInt(1) // denominator
	for x, entry := range s.breadthFirst() {
		if entry < 0 {
			weights[x] = big.NewRat(1, 1)
		}
		for e := s.offsets[x]; e < s.offsets[x+1]; e++ {
			y := int(s.cols[e])
			if weights[y] == nil || y == x {
				continue
			}
			weight := weights[y]
			if forth, back := exact(x, e), exact(y, int(s.backs[e])); !fraction.Same(back, forth) {
				weight = fraction.Mul(weight, fraction.Quo(back, forth))
			}
			if weights[x] != nil && !fraction.Same(weight, weights[x]) {
				return false
			}
			weights[x] = weight
		}
		fraction.LCM(common, weights[x].Denom())
		if max(weights[x].Num().BitLen(), common.BitLen()) > maxBits {
			return false
		}
	}
	return true
}

// plainlyDrifts says whether some cycle has several times the drift that the rounding of the entries explains.
// It tries the cycles that close a breadth-first forest, and so is far quicker than a [network] to say no.
func (s *support) plainlyDrifts(floats []float64, r rounding) bool {
	const leastSlack = 1e-13
	extreme := func(p float64) bool { return p < 0x1p-500 || p > 0x1p500 } // so that a ratio may underflow
	if slices.ContainsFunc(floats, extreme) {
		return false
	}
	logWeights := make([]float64, s.len())
	slacks := make([]float64, s.len()) // gathered on the way from the root; 0 for a state that is not yet reached
	// across returns what the state at the other end of an entry gives to the one whose row it is in.
	across := func(e int) (logWeight, slack float64) {
		y, forth, back := s.cols[e], floats[e], floats[s.backs[e]]
		logWeight = logWeights[y] + math.Log(back/forth)
		slack = slacks[y] + 2*leastSlack + 4*(r.shareOf(forth)+r.shareOf(back)) + 1e-15*math.Abs(logWeight)
		return logWeight, slack
	}
	for x, entry := range s.breadthFirst() {
		slacks[x] = leastSlack
		if entry >= 0 {
			logWeights[x], slacks[x] = across(int(s.backs[entry]))
		}
		for e := s.offsets[x]; e < s.offsets[x+1]; e++ {
			if slacks[s.cols[e]] == 0 {
				continue
			}
			if logWeight, slack := across(e); math.Abs(logWeight-logWeights[x]) > slack+slacks[x] {
				return true
			}
		}
	}
	return false
}
