package sample

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A Trial is a round of runs from distant starts that passed the diagnostics.
//
// A round has a spacing. Each run sets out afresh from its start, is given about as many
// spacings to forget it as will later lie between two samples, and is then looked at once
// a spacing. The round passes if every run moves, if the runs agree on every observable
// and every cell, and if each look has lost most of its memory of the last. Otherwise the
// spacing is doubled. Since no round inherits the progress of another, a start that is
// slow to leave lengthens the steps even if no run ever finds the way back to it. And where
// a run has once jumped to, a run of every later round sets out from.
type Trial struct {
	Agreement // the worst over the observables
	Runs      int
	Looks     int // at each run
	Spacing   int

	scale      float64 // the logarithm of the number of parts of a state
	relaxation float64 // in spacings, at least 1
	arrival    int     // the spacings after which every run had left the outskirts
}

// spacings returns how many lie between two samples. A state of n parts needs about ln n relaxation
// times for the last of them to be renewed. Whole spacings keep rounding, which may differ by
// machine, out of the steps.
func (t *Trial) spacings() int {
	return max(int(math.Ceil(t.relaxation*(3+t.scale))), margin*t.arrival)
}

// A design is the shape of a round.
type design struct{ runs, looks int }

const (
	// The simple steps of a round: up to which it has the richest design, and at most.
	cheapRound = 1 << 24
	maxRound   = 1 << 29
	// maxMemory is the greatest correlation between successive looks that passes.
	maxMemory = 0.55
	// margin is the steps between samples over those that the slowest run took to arrive.
	margin = 2
	// maxLandings is the most runs that are added for slow jumps.
	maxLandings = 2
)

var richest = design{16, 96}

// leanest returns the least design for a size, and the widest spacing that it is allowed
// whatever that costs, in steps for each part of the state. A large instance needs fewer
// looks, since there a bottleneck parts the runs by many times their spread.
func leanest(size int) (d design, sweeps int) {
	switch {
	case size < 1<<14:
		return design{8, 48}, 64
	case size < 1<<18:
		return design{4, 32}, 64
	}
	return design{4, 16}, 16
}

// A trier holds the runs of one round after another.
type trier struct {
	*planner
	chain    chain.Chain
	watched  []chain.Observable
	forget   int // the spacings that a run has to forget its start
	runs     []runner
	states   []chain.State // the last of each run
	rounds   int
	scale    float64       // the logarithm of the number of parts of a state
	landings []chain.State // where runs were after slow jumps

	suspects map[int]bool // the buckets of a watch that have failed a round
}

// byTrial takes the steps from diagnostics. The matrix may be nil.
func (p *planner) byTrial(ctx context.Context, c chain.Chain, m *enumerate.Matrix) (*Sampler, error) {
	size, cost := p.size(), stepCost(c)
	least, sweeps := leanest(size)
	if err := p.findStarts(ctx, least.runs); err != nil {
		return nil, err
	}
	if len(p.starts) < least.runs {
		return nil, work.Limitf(unvouched + "the chain has no distant starts from which to try it")
	}
	// A matrix shows traps that are too small for a run to find, however much weight they have.
	for k := 2; m != nil && k <= 4 && k < least.runs; k += 2 {
		traps, err := lingering(ctx, m, generator(p.Seed, forProbe, k))
		if err != nil {
			return nil, err
		}
		copy(p.starts[k:], traps)
	}
	cells, top := c.Space().Cells()
	scale := math.Log(float64(max(size, top+1)))
	t := &trier{
		planner: p, chain: c, watched: observables(c, p.starts[:least.runs/2]),
		scale: scale, forget: 2 + int(scale*3/4), suspects: map[int]bool{},
	}
	var notes []string
	if m != nil {
		for k, start := range p.starts[:4] {
			t.watched = append(t.watched, stepsFrom(m, k, start))
		}
		if !m.Reversible && moving(c) > 0.5 {
			t.chain, _ = chain.Hold(c, big.NewRat(1, 2))
			notes = []string{"the chain is not reversible and could be nearly periodic, so it was made lazy"}
		}
	}
	widest := max(maxRound/cost/least.runs/(t.forget+least.looks), sweeps*size/cost)
	if rows, cols := c.Sites(); cols == 1 {
		widest = max(widest, 8*rows) // however dear a step is, each site needs a few
	}
	widest = int(float64(widest) * float64(p.Effort) / max(moving(t.chain), leastMoving))
	spacing, fault, err := t.firstSpacing(ctx, max(1, size/cost/4), widest, cells)
	for ; err == nil && spacing <= widest; spacing *= 2 {
		d := least
		if richest.runs*(t.forget+richest.looks)*(spacing*cost+2*size) <= cheapRound {
			d = richest
		}
		var trial *Trial
		trial, fault, err = t.round(ctx, d, spacing)
		if trial == nil {
			continue
		}
		how := fmt.Sprintf("from diagnostics on %d runs from distant starts", trial.Runs)
		s := p.running(t.chain, Diagnostics, spacing*trial.spacings(), how)
		s.Trial = trial
		s.Notes = notes
		s.starts = t.states[:trial.Runs]
		s.settle = int(math.Ceil(4*trial.relaxation)) * spacing
		s.jitter = true
		return s, nil
	}
	if err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%w: with %d steps between looks at runs from distant starts, %s", ErrSlow, spacing/2, fault)
}

// setOut puts runs at the first n starts and at the landings, and returns their number.
func (t *trier) setOut(ctx context.Context, n int) (runs int, err error) {
	if err := t.findStarts(ctx, n); err != nil {
		return 0, err
	}
	starts := slices.Concat(t.starts[:n], t.landings)
	for len(t.runs) < len(starts) {
		t.runs = append(t.runs, runner{})
		t.states = append(t.states, nil)
	}
	t.rounds++
	return len(starts), work.Each(ctx, len(starts), func(_, k int) error {
		t.runs[k].restart(t.chain, starts[k], generator(t.Seed, forTrial, t.rounds*(richest.runs+maxLandings)+k))
		t.states[k] = append(t.states[k][:0], starts[k]...)
		return nil
	})
}

// firstSpacing spares the rounds that are bound to fail. It widens the spacing until a run
// goes most of the way from itself that it is from another run.
func (t *trier) firstSpacing(ctx context.Context, spacing, widest, cells int) (_ int, fault string, err error) {
	const runs, enough = 4, 0.6
	if _, err := t.setOut(ctx, runs); err != nil || cells == 1 {
		return spacing, "", err
	}
	for ; spacing <= widest; spacing += (spacing + 1) / 2 {
		var moved [runs]int
		err := work.Each(ctx, runs, func(_, k int) error {
			before := t.states[k]
			err := t.runs[k].advance(ctx, spacing, true)
			t.states[k] = t.runs[k].Walker().State(make(chain.State, 0, len(before)))
			moved[k] = chain.Hamming(before, t.states[k])
			return err
		})
		own, apart := 0, 0
		for k := range runs {
			own += moved[k]
			apart += chain.Hamming(t.states[k], t.states[(k+1)%runs])
		}
		if err != nil || own > 0 && float64(own) >= enough*float64(apart) {
			return spacing, "", err
		}
		fault = "they stay apart"
		if own == 0 {
			fault = "they hardly move"
		}
		work.Report(ctx, "trying the chain", 0, 0)
	}
	return (spacing * 2 / 3) * 2, fault, nil
}
