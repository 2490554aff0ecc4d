package main

import (
	"context"
	"fmt"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	walkRouting = routing{
		scheme:  newSchemeOption(workbench.WalkSchemes, "how each state's walk is chosen"),
		file:    newOption("walks", "FILE", "score the walks in FILE, one a line, such as: a -> b -> c -> a", anyText),
		solve:   (*workbench.Analysis).OddWalks,
		problem: (*workbench.Analysis).WalkProblem,
	}
	showWalkOption = newOption("show", "STATE", "print the walk of STATE, move by move", anyText)
)

var oddWalksCommand = command{
	name:    "odd-walks",
	summary: "the congestion η of closed odd walks, its bound on λ_min, and whether laziness is needed",
	description: "Gives each state a closed walk of odd length, and finds their exact congestion η. Then λ_min ≥ −1 + 2/η,\n" +
		"so the chain need not be made lazy to bound its mixing time.",
	example: "--scheme best",
	onChain: true,
	options: withUsual("", walkRouting.scheme, walkRouting.file, saveOption, showWalkOption, epsilonOption, plotOption),
	run:     runOddWalks,
}

func runOddWalks(c *call) error {
	file, err := walkRouting.open(c)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	a, m, s, err := c.enumerate()
	if err != nil {
		return err
	}
	shown, err := c.state(m, showWalkOption)
	if err != nil {
		return err
	}
	result, err := walkRouting.run(c, a, file)
	if err != nil {
		return err
	}
	s.congestion("odd_walk_congestion", "congestion η", m, result)
	s.line()
	s.quantity("odd_walk_bound", "λ_min ≥ −1 + 2/η", workbench.IfReversible(m, paths.SmallestBound(result.Congestion)), "Diaconis and Saloff-Coste")
	s.record("weighted_odd_walk_congestion", result.Weighted)
	s.quantity("weighted_odd_walk_bound", "λ_min ≥ −1 + 2/ι", workbench.IfReversible(m, paths.SmallestBound(result.Weighted)), "Diaconis and Stroock")
	ctx, cancel := c.limited()
	defer cancel()
	if err := s.laziness(ctx, a, m, result); err != nil {
		return err
	}
	if shown >= 0 && !result.Congestion.IsNull() {
		routes, err := result.Routes(shown, shown)
		if err != nil {
			return err
		}
		s.routes(m, routes)
	}
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) { return report.OddWalks(ctx, a, result) })
}

// laziness adds the true eigenvalues and mixing times, and answers in words whether
// the chain gains by being lazy.
func (s *sheet) laziness(ctx context.Context, a *workbench.Analysis, m *enumerate.Matrix, walks *paths.Result) error {
	smallest, err := s.truth(ctx, a, "smallest", "smallest λ_min")
	if err != nil {
		return err
	}
	second, err := s.truth(ctx, a, "second_largest", "second largest λ₂")
	if err != nil {
		return err
	}
	plain, err := s.timeAside(ctx, a, m, false)
	if err != nil {
		return err
	}
	lazy, err := s.timeAside(ctx, a, m, true)
	if err != nil {
		return err
	}
	s.line()
	limiting, answer := explainLimit(m, second, smallest)
	s.key("limited_by", limiting.orNull())
	if answer != "" {
		s.line(answer)
	}
	if limiting == topEnd && below(second.Neg(), paths.SmallestBound(walks.Congestion)) {
		s.line("These walks are enough to show it, given λ₂.")
	}
	if answer := lazyVerdict(m, plain, lazy); answer != "" {
		s.line(answer)
	}
	return nil
}

// when spells a mixing time, which may be an interval, for a sentence.
func when(time quantity.Quantity) string {
	switch {
	case time.Status() == quantity.Exact:
		return time.String()
	case time.Upper() == nil:
		return fmt.Sprintf("%v or later", quantity.Rat(time.Lower()))
	}
	return fmt.Sprintf("%v to %v", quantity.Rat(time.Lower()), quantity.Rat(time.Upper()))
}

func lazyVerdict(m *enumerate.Matrix, plain, lazy quantity.Quantity) string {
	switch {
	case lazy.IsNull():
		return ""
	case m.Irreducible() && !m.Ergodic() && plain.IsNull():
		return fmt.Sprintf("It never mixes, but the lazy chain does, at time %s.", when(lazy))
	case below(plain, lazy):
		return fmt.Sprintf("Laziness only slows it: it mixes at time %s, and the lazy chain at %s.", when(plain), when(lazy))
	case below(lazy, plain):
		return fmt.Sprintf("Laziness helps: it mixes at time %s, and the lazy chain at %s.", when(plain), when(lazy))
	case quantity.Equal(plain, lazy) == quantity.True:
		return fmt.Sprintf("Laziness changes nothing: both chains mix at time %v.", plain)
	}
	return ""
}
