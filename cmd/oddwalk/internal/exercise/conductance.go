package exercise

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// narrowestCut asks for the conductance of a random walk, on a graph where few
// cuts have so few edges that they need to be tried.
func narrowestCut(d *draft) error {
	g := d.connectedGraph(6, 7+d.IntN(2))
	m, err := d.loadWalk(g)
	if err != nil {
		return err
	}
	edges := len(g.Edges)
	crossing := func(c conductance.Cut) int { return numerator(mul(c.Flow, frac(2*edges, 1))) }
	volume := func(c conductance.Cut) int { return numerator(mul(c.Mass, frac(2*edges, 1))) }
	crossed := func(c conductance.Cut) string {
		return join(where(g.Edges, func(e graphs.Edge) bool {
			return slices.Contains(c.States, int(e.U)) != slices.Contains(c.States, int(e.V))
		}), func(e graphs.Edge) string { return formulaOf(spellEdge(e)) }, ", ")
	}
	result, err := m.analysis.Conductance(d.ctx)
	if err != nil {
		return err
	}
	phi := d.rational(result.Conductance)
	if !less(phi, frac(1, 2)) {
		return errDeclined
	}
	var cuts []conductance.Cut
	for mask := 1; mask < 1<<(g.N-1); mask++ {
		cut, err := conductance.Score(d.ctx, m.Matrix, where(m.states(), func(x int) bool { return mask>>x&1 == 1 }))
		if err != nil {
			return err
		}
		cuts = append(cuts, cut)
	}
	slices.SortStableFunc(cuts, func(a, b conductance.Cut) int { return crossing(a) - crossing(b) })
	best := slices.MinFunc(cuts, func(a, b conductance.Cut) int { return a.Ratio().Cmp(b.Ratio()) })
	few := max(crossing(best), 2)
	for less(frac(few+1, edges), phi) {
		few++
	}
	rivals := where(cuts, func(c conductance.Cut) bool { return crossing(c) <= few })
	wider := where(cuts[len(rivals):], func(c conductance.Cut) bool {
		return less(phi, c.Ratio()) && crossing(c) < volume(c)
	})
	if len(rivals) < 3 || len(rivals) > 7 || len(wider) == 0 {
		return errDeclined
	}
	given := pick(d, wider...)

	d.recall(flowNotation, eigenvalueNames, cheegerInequality)
	d.ask(say("Find $π$, and the ratio of $S = %v$.", m.set(given.States)),
		walkLaw(g)+" So $Φ_S$ is the number of edges that leave $S$, divided by the sum of the degrees in $S$, "+
			"which is called its volume.",
		say("Our set has volume $%v$, and %v edges leave it: %v. So $Φ_S = %v$.", volume(given), crossing(given),
			crossed(given), given.Ratio()))

	tried := table{head: []string{"edges cut", "lighter side $S$", "volume", "$Φ_S$"}}
	for _, c := range rivals {
		tried.rows = append(tried.rows,
			[]string{crossed(c), formulaOf(m.set(c.States)), cell(volume(c)), cell(c.Ratio())})
	}
	d.ask("Find $Φ$, and prove that no set does better than yours.",
		say("A narrow cut has few edges, so begin with all the ways to split $G$ by cutting at most %v of them:",
			few), tried,
		say("The least ratio here is $%[2]v$, for $%[1]v$. Any other set with $π(S) ≤ 1/2$ has at least %[3]v "+
			"edges leaving it and volume at most $%v$, so its ratio is at least $%v$, which is no better. Hence "+
			"$Φ = %[2]v$.",
			m.set(best.States), phi, few+1, edges, frac(few+1, edges)))
	askCheeger(d, m, phi)

	d.answer("cut_ratio", given.Ratio().RatString(),
		piped(each(given.States, m.name), m.command("conductance", "--cut -")))
	d.answer("conductance", phi.RatString(), m.command("conductance"))
	return nil
}

// askCheeger asks for the bounds on the gap that follow from the conductance.
func askCheeger(d *draft, m *model, phi *big.Rat) {
	d.ask("What does Cheeger’s inequality say about the gap $1 − λ₂$?",
		say("It says that $Φ²/2 ≤ 1 − λ₂ ≤ 2Φ$, which here is"),
		show("%v ≤ 1 − λ₂ ≤ %v.", mul(phi, phi, frac(1, 2)), mul(phi, frac(2, 1))),
		say("The upper bound needs only one narrow cut, but the lower bound needs the proof that there is none "+
			"narrower. In fact $1 − λ₂ %v$.", d.truth(m, "gap")))
}
