package mixing

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

const (
	// maxPiError is the largest relative error of π for which the bounds on distances hold.
	maxPiError = 1.0 / 64
	// maxExactPiCost is about the most that the exact stationary law costs before it is refused.
	maxExactPiCost = 4e10
)

// findStationary gets π, exact or not.
func (p *problem) findStationary(ctx context.Context) error {
	law, err := p.m.StationaryLaw(ctx)
	if err != nil {
		return err
	}
	p.setStationary(law)
	if law.Error > maxPiError {
		return p.makeStationaryExact(ctx)
	}
	return nil
}

func (p *problem) setStationary(law *enumerate.Law) {
	p.pi = law
	if p.distance == TotalVariation {
		return
	}
	for y := range p.n {
		if mass := law.Float(y); mass >= leastNormal {
			p.piBits = max(p.piBits, 1-math.Ilogb(mass))
		} else if p.recurrent(y) {
			p.piBits = max(p.piBits, 1+law.At(y).Denom().BitLen()-law.At(y).Num().BitLen())
		}
	}
}

// makeStationaryExact replaces an approximate π, whose error hides the answer.
func (p *problem) makeStationaryExact(ctx context.Context) error {
	if p.pi.Status == quantity.Exact {
		return nil
	}
	if p.exactPiRefused != nil {
		return p.exactPiRefused
	}
	var pi enumerate.Fractions
	err := p.charge(min(math.Pow(float64(p.n), 3)/10, maxExactPiCost))
	if err == nil {
		pi, err = p.m.Stationary(ctx)
	}
	switch {
	case err == nil:
		p.setStationary(&enumerate.Law{Vector: enumerate.Vector{Fractions: pi, Status: quantity.Exact}})
	case work.Stopped(err):
		p.exactPiRefused = err
	default:
		p.exactPiRefused = fmt.Errorf("the distance is too near ε for a stationary law that is known to "+
			"a relative %.0e: %w", p.pi.Error, err)
	}
	return p.exactPiRefused
}

// recurrent reports whether π(y) > 0.
func (p *problem) recurrent(y int) bool { return p.m.Classes[p.m.ClassOf[y]].Closed }

// amplification returns the k for which an error δ in the 1-norm of a law moves the distance by
// about 2^k·δ at most. Entropy has a further logarithmic factor.
func (p *problem) amplification() int {
	switch p.distance {
	case Separation, LInfinity:
		return p.piBits
	case L2:
		return (p.piBits + 1) / 2
	}
	return 0
}

// whyNoLimit says why the law does not tend to one limit from every start, or is
// empty. It looks at the period only if asked.
func whyNoLimit(m *enumerate.Matrix, needsAperiodic bool) string {
	var closed []enumerate.Class
	for _, class := range m.Classes {
		if class.Closed {
			closed = append(closed, class)
		}
	}
	switch {
	case len(closed) > 1:
		return fmt.Sprintf("the chain is reducible, with %d closed classes, so where it ends up depends on its start",
			len(closed))
	case needsAperiodic && closed[0].Period > 1:
		return fmt.Sprintf("the chain is periodic, with period %d, so its law never settles", closed[0].Period)
	}
	return ""
}

// never is the time at which a distance that stays infinite becomes finite.
const never = math.MaxInt

// findInfiniteTimes records for each start how long the distance is infinite, which is as long as
// the chain may be in a transient state. That is for ever if it can return to one, or if time is
// continuous, and otherwise it is the length of the longest path through them.
func (p *problem) findInfiniteTimes() {
	if p.distance.AtMostOne() || p.m.Irreducible() {
		return
	}
	const unknown = -1
	steps := make([]int, p.n+1)
	var stack []int
	for x := range p.n {
		switch class := p.m.Classes[p.m.ClassOf[x]]; {
		case class.Closed:
		case class.Period > 0 || p.continuous:
			steps[x] = never
		default:
			steps[x] = unknown
			stack = append(stack, x)
		}
	}
	for len(stack) > 0 {
		depth := len(stack)
		x := stack[depth-1]
		if steps[x] != unknown {
			stack = stack[:depth-1]
			continue
		}
		longest := 0
		_, targets := p.m.Row(x)
		for _, y := range targets {
			longest = max(longest, steps[y])
			if steps[y] == unknown {
				stack = append(stack, int(y))
			}
		}
		if len(stack) == depth {
			steps[x] = min(longest, never-1) + 1
		}
	}
	for x, mass := range p.startLaw {
		if mass.Sign() > 0 {
			steps[p.n] = max(steps[p.n], steps[x])
		}
	}
	p.infiniteSteps = steps
}

// finiteFrom returns the first step at which the distance from a start is finite, or never.
func (p *problem) finiteFrom(start int) int {
	if p.infiniteSteps == nil {
		return 0
	}
	return p.infiniteSteps[start]
}

// infiniteAt reports whether the distance from a start is infinite after t ticks.
func (p *problem) infiniteAt(start int, t *big.Int) bool {
	steps := p.finiteFrom(start)
	return steps == never || steps > 0 && t.Cmp(big.NewInt(int64(steps))) < 0
}

func (p *problem) staysInfinite(start int) bool { return p.finiteFrom(start) == never }

// infinite returns the quantity that stands for an infinite distance, or for the time that it prevents.
func (p *problem) infinite() quantity.Quantity {
	return quantity.Null("the " + p.distance.Label() + " is infinite while the chain may be in a transient state")
}
