package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths/coupling"
)

func simulateCoupling(c *call) error {
	in, err := c.instance()
	if err != nil {
		return err
	}
	if couplingOption.given(c) {
		if err := coupling.CheckShared(in.Chain); err != nil {
			return err
		}
	}
	opts := coupling.SimulateOptions{Seed: c.seed(), Runs: couplingRunsOption.get(c), Steps: giveUpOption.get(c)}
	ctx, cancel := c.limited()
	defer cancel()
	result, err := coupling.Simulate(ctx, in.Chain, opts)
	if work.Stopped(err) && c.ctx.Err() == nil {
		return work.Limitf("the time limit came after %s, and an estimate needs %d", phrase.Count(len(result.Times), "run"), coupling.MinRuns)
	}
	if err != nil {
		return err
	}
	s, space := newSheet(in), in.Chain.Space()
	starts := []string{chain.Spell(space, result.Starts[0]), chain.Spell(space, result.Starts[1])}
	s.key("coupling", result.Coupling)
	s.key("seed", opts.Seed)
	s.key("starts", starts)
	s.key("runs", len(result.Times))
	s.key("steps", result.Steps)
	s.key("gave_up", result.GaveUp)
	from := "from " + starts[0] + " and " + starts[1]
	if len(from) > 80 {
		from = fmt.Sprintf("from two starts at Hamming distance %d, which --json lists", result.Distance)
	}
	s.line(fmt.Sprintf("the %s coupling, with seed %d, %s", result.Coupling, opts.Seed, from))
	s.line()
	s.quantity("meeting_time", "expected meeting time", result.Time)
	if len(result.Times) > 0 {
		s.line("runs that met", strconv.Itoa(len(result.Times)), fmt.Sprintf("in %d to %d steps", slices.Min(result.Times), slices.Max(result.Times)))
	}
	s.note("the simulation covers these two starts only; copies from others may take longer, so it proves no bound")
	if result.Ended != nil {
		s.note("the time limit ended the simulation after " + phrase.Count(len(result.Times), "run"))
	}
	return c.print(s)
}
