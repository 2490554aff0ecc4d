package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
)

// QuickBudget is what is spent on an exact method before the chain is considered.
const QuickBudget = 40 * time.Millisecond

// quickBudget adds, for a large instance, about what one sample from its chain would cost.
func (p *planner) quickBudget() chain.Budget {
	const sweeps = 100
	return QuickBudget + chain.Budget(sweeps*p.size())*StepTime
}

// lastBudget is spent on an exact method when there is no other.
func (p *planner) lastBudget() chain.Budget {
	return chain.Budget(p.Effort) * (2*time.Second + p.quickBudget())
}

// What one unit of effort allows a try at listing: states, and their entries in all.
const (
	listStates  = 1 << 16
	listEntries = 1 << 21
)

// count sets the number of states, if they can be listed with the effort.
func (p *planner) count(ctx context.Context, effort int) error {
	most := cmp.Or(p.MaxStates, enumerate.DefaultMaxStates)
	size := p.size()
	cells, top := p.chain.Space().Cells()
	if cells > 1 || top >= most {
		most = min(most, effort*listStates, max(1, effort*listEntries/size))
	}
	oneState := chain.HintsOf(p.chain).OneState
	knows := oneState != nil
	if knows && oneState() {
		p.states = 1
	}
	if p.states > 0 || knows && cells > effort*listStates {
		return nil
	}
	// Listing the first states of a large instance is dear, and a short run shows that it is in vain.
	if size >= 1<<9 {
		if vast, err := p.roams(ctx); vast || err != nil {
			return err
		}
	}
	n := 0
	budget := chain.Budget(effort)*QuickBudget + chain.Budget(size)*10*time.Microsecond
	err := p.chain.List(chain.WithSearchBudget(ctx, budget), func(chain.State) bool {
		n++
		return n <= most
	})
	if err == nil && n <= most {
		p.states = n
	}
	return cmp.Or(unlessLimit(err), ctx.Err())
}

// roams reports whether a short run goes far from its start by many moves, as it would
// hardly do among few states.
func (p *planner) roams(ctx context.Context) (bool, error) {
	const far = 64
	var r runner
	plain, _ := chain.Plain(p.chain)
	r.restart(plain, p.starts[0], generator(0, forProbe, 0))
	err := r.advance(ctx, max(far, 1<<16/stepCost(plain)), false)
	return r.Moves >= far && chain.Hamming(p.starts[0], r.Walker().State(nil)) >= far, err
}

func drawing(source *chain.Source) *Sampler {
	return &Sampler{Plan: Plan{Warrant: Warrant{Ground: ByExactness}, Basis: Drawn, How: source.How}, source: source}
}

// only returns the sampler of an instance with one state.
func (p *planner) only() *Sampler {
	state := p.starts[0]
	return drawing(&chain.Source{How: "of the only state", NewDraw: func() chain.Draw {
		return func(_ context.Context, _ *chain.Dice, buf chain.State) (chain.State, error) {
			return append(buf[:0], state...), nil
		}
	}})
}

// exact returns a sampler that runs no chain, or nil if there is none within the budget.
func (p *planner) exact(ctx context.Context, budget chain.Budget) (*Sampler, error) {
	if _, trusted := chain.As[chain.Balanced](p.chain); !trusted {
		return p.solved(ctx)
	}
	if p.states > 0 {
		if s, err := p.listed(ctx); !errors.Is(err, work.ErrLimit) {
			return s, err
		}
	}
	if drawable, ok := chain.As[chain.Drawable](p.chain); ok {
		if source, err := drawable.Exact(ctx, budget); source != nil {
			return drawing(source), nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// exactOrRefuse tries every exact method, the cheap ones first.
func (p *planner) exactOrRefuse(ctx context.Context) (*Sampler, error) {
	for _, try := range []struct {
		effort int
		budget chain.Budget
	}{{1, p.quickBudget()}, {lastEffort * p.Effort, p.lastBudget()}} {
		if err := p.count(ctx, try.effort); err != nil {
			return nil, err
		}
		if p.states == 1 {
			return p.only(), nil
		}
		if s, err := p.exact(ctx, try.budget); s != nil || err != nil {
			return s, err
		}
	}
	if err := p.count(ctx, cmp.Or(p.MaxStates, enumerate.DefaultMaxStates)/listStates+1); err != nil {
		return nil, err
	}
	if _, trusted := chain.As[chain.Balanced](p.chain); trusted && p.states > 0 {
		return p.listed(ctx)
	}
	return nil, work.Limitf("this instance has no exact sampler: " +
		"its states are too many to list, and no other exact method finishes on it")
}

// listed draws by the stated weights.
func (p *planner) listed(ctx context.Context) (*Sampler, error) {
	listing, err := enumerate.List(ctx, p.chain, enumerate.Options{MaxStates: p.MaxStates})
	if err != nil {
		return nil, err
	}
	if listing.Weights.Len() == 0 {
		return nil, work.Limitf("the chain states no weights")
	}
	how := fmt.Sprintf("from the list of its %d states", listing.Len())
	return drawing(byWeight(listing.Weights, listing.State, how)), nil
}

// solved draws by the law that the matrix has, whatever weights the chain may state.
// It returns nil if that law is out of reach.
func (p *planner) solved(ctx context.Context) (*Sampler, error) {
	m, err := p.whole(ctx)
	if err != nil {
		return nil, err
	}
	if !m.Irreducible() {
		return nil, disconnected(m, errUnknownMoves)
	}
	law, err := m.Stationary(ctx)
	if err != nil {
		return nil, unlessLimit(err)
	}
	s := drawing(byWeight(law, m.State, fmt.Sprintf("from the stationary law of its %d states", m.Len())))
	if m.Total != nil && !m.Balanced {
		s.Notes = []string{"the stated weights are not in detailed balance, so the law was solved for from the moves"}
	}
	return s, nil
}

// byWeight chooses one of the distinct weights by the mass of its states, and then one of those.
func byWeight(weights enumerate.Fractions, state func(x int, buf chain.State) chain.State, how string) *chain.Source {
	members := make([][]int32, len(weights.Dictionary()))
	masses := make([]*big.Rat, len(weights.Dictionary()))
	for x := range weights.Len() {
		members[weights.Code(x)] = append(members[weights.Code(x)], int32(x))
	}
	for code, weight := range weights.Dictionary() {
		masses[code] = new(big.Rat).Mul(weight, big.NewRat(int64(len(members[code])), 1))
	}
	law := chain.NewWeights(masses)
	return &chain.Source{How: how, NewDraw: func() chain.Draw {
		return func(_ context.Context, dice *chain.Dice, buf chain.State) (chain.State, error) {
			alike := members[dice.Choose(law)]
			return state(int(alike[dice.Pick(len(alike))]), buf), nil
		}
	}}
}
