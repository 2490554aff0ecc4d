package exercise

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/paths"
)

// maxTriedCuts is the most cuts that a problem expects its reader to try.
const maxTriedCuts = 24

// conductanceOn asks for the conductance of a given chain. If there are too many cuts to try,
// the question names the narrowest.
func conductanceOn(d *draft, m *model) error {
	if err := m.needReversible(); err != nil {
		return err
	}
	cuts := m.connectedCuts()
	best := slices.MinFunc(cuts, func(a, b conductance.Cut) int { return a.Ratio().Cmp(b.Ratio()) })
	phi := best.Ratio()
	d.stateMatrix(m)
	d.stateLaw(m)
	d.recall(flowNotation, eigenvalueNames, cheegerInequality)

	given := best
	if wider := where(cuts, func(c conductance.Cut) bool { return less(phi, c.Ratio()) }); len(wider) > 0 {
		given = pick(d, wider...)
	}
	d.ask(say("Find the flows, and the ratio of $S = %v$.", m.set(given.States)),
		say("Multiply each row of $P$ by the probability of its state:"), m.flowTable(), m.scoreCut(given))

	if len(cuts) > maxTriedCuts {
		d.ask(say("A search by computer shows that no set has a smaller ratio than $S = %v$. Find $Φ$.",
			m.set(best.States)),
			m.scoreCut(best)+say(" Hence $Φ = %v$.", phi))
	} else {
		tried := table{head: []string{"$S$", "$Q(S,Sᶜ)$", "$π(S)$", "$Φ_S$"}}
		for _, c := range cuts {
			tried.rows = append(tried.rows,
				[]string{formulaOf(m.set(c.States)), cell(c.Flow), cell(c.Mass), cell(c.Ratio())})
		}
		d.ask("Find $Φ$, and prove that no set does better than yours.",
			say("If a set falls into two parts with no transition between them, its ratio lies between theirs. "+
				"So it is enough to try the connected sets with $π(S) ≤ 1/2$:"),
			tried.inColumns(), say("The least ratio is that of $%v$. Hence $Φ = %v$.", m.set(best.States), phi))
	}
	askCheeger(d, m, phi)
	d.answer("conductance", phi.RatString(), m.command("conductance"))
	return nil
}

// connectedCuts returns the sets with at most half of π that transitions within them connect, smallest first.
func (m *model) connectedCuts() (cuts []conductance.Cut) {
	for mask := 1; mask < 1<<m.Len(); mask++ {
		set := where(m.states(), func(x int) bool { return mask>>x&1 == 1 })
		mass := add(each(set, func(x int) *big.Rat { return m.pi[x] })...)
		if !less(frac(1, 2), mass) && m.connects(set) {
			cuts = append(cuts, conductance.Cut{States: set, Mass: mass, Flow: add(m.flowsOut(set)...)})
		}
	}
	slices.SortFunc(cuts, func(a, b conductance.Cut) int {
		return cmp.Or(len(a.States)-len(b.States), slices.Compare(a.States, b.States))
	})
	return cuts
}

// connects reports whether the transitions within a set lead from its first state to all the others.
func (m *model) connects(set []int) bool {
	reached := []int{set[0]}
	for i := 0; i < len(reached); i++ {
		for _, y := range m.next(reached[i]) {
			if slices.Contains(set, y) && !slices.Contains(reached, y) {
				reached = append(reached, y)
			}
		}
	}
	return len(reached) == len(set)
}

// flowsOut returns the flow of each transition that leaves a set.
func (m *model) flowsOut(set []int) (flows []*big.Rat) {
	for _, x := range set {
		for _, y := range m.next(x) {
			if !slices.Contains(set, y) {
				flows = append(flows, m.flow(x, y))
			}
		}
	}
	return flows
}

// scoreCut works out the ratio of a cut.
func (m *model) scoreCut(c conductance.Cut) paragraph {
	masses := each(c.States, func(x int) *big.Rat { return m.pi[x] })
	return say("The flow out of $S$ is $%v$, and $π(S) = %v$. So $Φ_S = %v$.", summed(m.flowsOut(c.States)),
		summed(masses), c.Ratio())
}

// oddWalksOn asks for the congestion of the shortest odd walks of a given chain.
func oddWalksOn(d *draft, m *model) error {
	if err := cmp.Or(m.needReversible(), m.needErgodic()); err != nil {
		return err
	}
	r, err := m.analysis.OddWalks(d.ctx, "shortest")
	if err != nil {
		return err
	}
	d.stateMatrix(m)
	d.stateLaw(m)
	d.recall(flowNotation, eigenvalueNames, oddWalkBound)

	walks := each(m.states(), func(x int) []int { return d.routeOf(r, x, x) })
	carried := func(walk []int) *big.Rat { return mul(m.pi[walk[0]], frac(len(walk)-1, 1)) }
	list := table{head: []string{"$wₓ$", "$π(x)|wₓ|$"}}
	for _, walk := range walks {
		list.rows = append(list.rows, []string{formulaOf(m.route(walk)), cell(carried(walk))})
	}
	d.ask("Let $wₓ$ be the shortest closed walk of odd length from $x$, which is one step if the chain can stay "+
		"at $x$. "+firstInOrder+" List the walks.",
		say("Beside each walk is what it carries over each of its steps:"), list)

	eta := d.rational(r.Congestion)
	bound := d.rational(paths.SmallestBound(r.Congestion))
	d.ask("Find the load of each transition, and $η$.",
		append(m.showLoads(r, walks, carried), say("The largest is $η = %v$.", eta))...)
	d.ask("What follows for $λ_min$?",
		say("The bound is $λ_min ≥ −1 + 2/η = %v$. In fact $λ_min %v$.", bound, d.truth(m, "smallest")))
	d.answer("odd_walk_congestion", eta.RatString(), m.command("odd-walks", "--scheme shortest"))
	d.answer("odd_walk_bound", bound.RatString(), m.command("odd-walks", "--scheme shortest"))
	return nil
}

// firstInOrder says which of the shortest routes the library takes.
const firstInOrder paragraph = "If there are several, take the first in dictionary order, with the states " +
	"ordered as in the matrix."

// showLoads works out the load of the busiest transition from what its routes carry, and sets out all the loads.
func (m *model) showLoads(r *paths.Result, routes [][]int, carried func(route []int) *big.Rat) []block {
	var users []string
	var terms []*big.Rat
	for _, route := range routes {
		for i := 1; i < len(route); i++ {
			if route[i-1] == r.From && route[i] == r.To {
				users = append(users, formulaOf(m.route(route)))
				terms = append(terms, carried(route))
			}
		}
	}
	load := func(x, y int) *big.Rat {
		if m.Prob(x, y).Sign() == 0 {
			return frac(0, 1)
		}
		return r.Load(x, y)
	}
	return []block{
		say("For example, the transition $%v$ is used by %v. It carries $%v$ and its flow is $%v$, so its load "+
			"is $(%v)/(%[4]v) = %[6]v$.",
			m.route([]int{r.From, r.To}), strings.Join(users, "; "), summed(terms), m.flow(r.From,
				r.To), add(terms...), load(r.From, r.To)),
		say("In the same way, the loads from the state of each row to that of each column are:"), m.tableOf("", load),
	}
}

// pathsOn asks for the congestion of the shortest paths of a given chain.
func pathsOn(d *draft, m *model) error {
	if err := m.needReversible(); err != nil {
		return err
	}
	r, err := m.analysis.Paths(d.ctx, "shortest")
	if err != nil {
		return err
	}
	d.stateMatrix(m)
	d.stateLaw(m)
	d.state("Join each ordered pair of states $x ≠ y$ by a shortest path $γ_xy$. " + firstInOrder)
	d.recall(flowNotation, eigenvalueNames, poincareInequality, relaxationTime)
	d.ask("Find the flow $Q(e)$ of each transition.",
		say("Multiply each row of $P$ by the probability of its state:"), m.flowTable())

	var routes [][]int
	for _, x := range m.states() {
		for _, y := range m.outside([]int{x}) {
			routes = append(routes, d.routeOf(r, x, y))
		}
	}
	carried := func(route []int) *big.Rat {
		return mul(m.pi[route[0]], m.pi[route[len(route)-1]], frac(len(route)-1, 1))
	}
	d.ask("Find the load of each transition, and $ρ$.", slices.Concat(
		[]block{say("The path from $x$ to $y$ carries $π(x)π(y)|γ_xy|$ over each of its steps.")},
		m.showLoads(r, routes, carried),
		[]block{say("The largest is $ρ = %v$.", d.rational(r.Congestion))})...)
	askPoincare(d, m, r)
	return nil
}
