package sample

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
)

// steps plans for a chain whose moves connect. Its matrix may be nil.
func (p *planner) steps(ctx context.Context, c chain.Chain, m *enumerate.Matrix) (s *Sampler, err error) {
	var notes []string
	if m != nil && !m.Ergodic() {
		notes = []string{fmt.Sprintf("the chain has period %d, so it was made lazy", m.Classes[0].Period)}
		if m, err = m.Held(big.NewRat(1, 2)); err != nil {
			return nil, err
		}
		c = m.Chain
	}
	if m != nil && m.Len() <= matrixStates {
		s, err = p.byMatrix(ctx, c, m)
	}
	if s == nil && err == nil {
		s = p.byCoupling(c)
	}
	if s == nil && err == nil {
		s, err = p.byDiagnostics(ctx, c, m)
	}
	if err != nil {
		return nil, err
	}
	s.Notes = append(s.Notes, notes...)
	return s, nil
}

// byDiagnostics takes the steps from trial runs, where those may be relied on.
func (p *planner) byDiagnostics(ctx context.Context, c chain.Chain, m *enumerate.Matrix) (*Sampler, error) {
	warrant := WarrantOf(c)
	if refusal := warrant.Refusal(); refusal != nil && !p.Unproved {
		return nil, fmt.Errorf(unvouched+"%w", refusal)
	}
	s, err := p.byTrial(ctx, c, m)
	if err != nil {
		return nil, err
	}
	s.Warrant = warrant
	return s, nil
}

// byMatrix takes the steps from the mixing time or the gap, or returns nil if neither is in reach.
func (p *planner) byMatrix(ctx context.Context, c chain.Chain, m *enumerate.Matrix) (*Sampler, error) {
	epsilon := big.NewRat(1, 1/Epsilon)
	basis := MixingTime
	how := fmt.Sprintf("the mixing time of its %d states at ε = %g", m.Len(), Epsilon)
	var steps *big.Rat
	if m.Len() <= timedStates || !m.Reversible {
		budget := work.Budget(p.Effort) * 500 * time.Millisecond
		result, err := mixing.Time(ctx, m, mixing.Options{Epsilon: epsilon, Budget: budget})
		if err = unlessLimit(err); err != nil {
			return nil, err
		}
		if result.Ended == nil {
			steps = result.Time.Upper()
		}
	}
	if steps == nil && m.Reversible {
		ends, err := spectrum.Extremes(ctx, m)
		if err != nil {
			return nil, unlessLimit(err)
		}
		basis = Gap
		how = fmt.Sprintf("the bound at ε = %g from the spectral gap of its %d states", Epsilon, m.Len())
		steps = mixing.SpectralUpper(ends.AbsoluteGap(), quantity.Rat(m.Pi.Min()), quantity.Rat(epsilon)).Upper()
		if steps == nil && ctx.Err() == nil {
			return nil, fmt.Errorf("%w: its spectral gap cannot be told from 0", ErrSlow)
		}
	}
	if err := ctx.Err(); err != nil || steps == nil {
		return nil, err
	}
	t, _ := steps.Float64()
	if t*float64(stepCost(c)) > maxSteps*float64(p.Effort) {
		return nil, fmt.Errorf("%w: by its %s, a sample takes %.3g steps", ErrSlow, basis, t)
	}
	return p.running(c, basis, max(1, int(math.Ceil(t))), how), nil
}

// byCoupling takes the steps from the family's proof, or returns nil if it has none that is affordable.
func (p *planner) byCoupling(c chain.Chain) *Sampler {
	proof, ok := chain.As[chain.Mixer](c)
	if !ok {
		return nil
	}
	cells, _ := c.Space().Cells()
	rate := proof.Mixing().Rate
	if rate*float64(cells) < leastRate || moving(c) < leastMoving {
		return nil
	}
	steps := math.Ceil(math.Log(float64(cells)/Epsilon) / rate / moving(c))
	return p.running(c, Coupling, int(steps), fmt.Sprintf("a bound at ε = %g that path coupling proves", Epsilon))
}

// moving returns the share of the steps that are not held.
func moving(c chain.Chain) float64 {
	_, hold := chain.Plain(c)
	share, _ := new(big.Rat).Sub(big.NewRat(1, 1), hold).Float64()
	return share
}
