package exercise

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/paths"
)

// routeOf returns the one route that a scheme gives a pair.
func (d *draft) routeOf(r *paths.Result, x, y int) []int {
	routes, err := r.Routes(x, y)
	if err != nil {
		d.fail(err)
		return []int{x, y}
	}
	return routes[0].States
}

// uses reports whether a route takes the step from x to y.
func uses(route []int, x, y int) bool {
	return slices.ContainsFunc(ints.UpTo[int](len(route)-1), func(i int) bool {
		return route[i] == x && route[i+1] == y
	})
}

// oddWalksOnGraph asks for the congestion of the shortest odd walks on a graph of n
// vertices, where turning one of them round lowers it.
func oddWalksOnGraph(n int) form {
	return func(d *draft) error {
		g := d.connectedGraph(n, 6+d.IntN(2)+(n-5)*d.IntN(2))
		m, err := d.loadWalk(g)
		if err != nil {
			return err
		}
		if !m.Ergodic() {
			return errDeclined
		}
		shortest, err := m.analysis.OddWalks(d.ctx, "shortest")
		if err != nil {
			return err
		}
		if shortest.Longest > 5 {
			return errDeclined
		}
		walks := each(m.states(), func(x int) []int { return d.routeOf(shortest, x, x) })
		askOddWalks(d, m, g, walks, shortest)
		return askReversal(d, m, walks, shortest)
	}
}

// askOddWalks writes the parts on the shortest odd walks of a random walk.
func askOddWalks(d *draft, m *model, g *graphs.Graph, walks [][]int, r *paths.Result) {
	d.recall(flowNotation, eigenvalueNames, oddWalkBound)
	share := func(x int) string { return spell(frac(g.Degree(x)*(len(walks[x])-1), 1)) }
	list := table{head: []string{"$x$", "$wₓ$", "$deg(x)·|wₓ|$"}}
	loads := table{head: []string{"transition", "used by the walks of", "load"}}
	for _, x := range m.states() {
		list.rows = append(list.rows,
			[]string{cell(x), formulaOf(m.route(walks[x])),
				formulaOf(string(say("%v·%v = %v", g.Degree(x), len(walks[x])-1, share(x))))})
		for _, y := range m.next(x) {
			if users := where(m.states(), func(z int) bool { return uses(walks[z], x, y) }); len(users) > 1 {
				loads.rows = append(loads.rows,
					[]string{formulaOf(m.route([]int{x, y})), formulaOf(join(users, m.name, ", ")),
						formulaOf(join(users, share, " + ") + " = " + spell(r.Load(x, y)))})
			}
		}
	}
	eta := d.rational(r.Congestion)
	if len(where(m.states(), func(x int) bool { return uses(walks[x], r.From, r.To) })) < 2 {
		d.fail(errDeclined)
	}
	d.ask("Let $wₓ$ be the shortest closed walk of odd length from $x$, and among those the first in dictionary "+
		"order. List the walks, with the load that each puts on a transition.",
		walkLaw(g)+" So $wₓ$ adds $deg(x)·|wₓ|$ to each transition that it uses. There are no loops, so each "+
			"walk must go round an odd cycle.", list)
	bound := d.rational(paths.SmallestBound(r.Congestion))
	d.ask("Find $η$, and the bound on $λ_min$.",
		say("A transition that only one walk uses has that walk’s load. The others, with directions kept apart, "+
			"are:"), loads,
		say("So $η = %v$, and $λ_min ≥ −1 + 2/%[1]v = %v$.", eta, bound))
	d.answer("odd_walk_congestion", eta.RatString(), m.command("odd-walks"))
	d.answer("odd_walk_bound", bound.RatString(), m.command("odd-walks"))
}

// askReversal asks which walk to reverse, and declines the instance if none lowers η.
func askReversal(d *draft, m *model, walks [][]int, shortest *paths.Result) error {
	problem, err := m.analysis.WalkProblem(d.ctx)
	if err != nil {
		return err
	}
	tried := table{head: []string{"$x$", "$wₓ$ reversed", "a busiest transition", "$η$"}}
	best := shortest
	bestWalks := walks
	turned := -1
	for _, x := range where(m.states(), func(x int) bool { return uses(walks[x], shortest.From, shortest.To) }) {
		changed := slices.Clone(walks)
		changed[x] = slices.Clone(walks[x])
		slices.Reverse(changed[x])
		r, err := problem.Score(d.ctx, paths.NewScheme("reversed", func(from, _ int) []int { return changed[from] }))
		if err != nil {
			return err
		}
		tried.rows = append(tried.rows,
			[]string{cell(x), formulaOf(m.route(changed[x])), formulaOf(m.route([]int{r.From, r.To})),
				cell(d.rational(r.Congestion))})
		if less(d.rational(r.Congestion), d.rational(best.Congestion)) {
			best, bestWalks, turned = r, changed, x
		}
	}
	if turned < 0 {
		return errDeclined
	}
	eta := d.rational(best.Congestion)
	bound := d.rational(paths.SmallestBound(best.Congestion))
	d.ask("Reverse the direction of one walk, so as to make $η$ as small as you can. What is the bound now?",
		say("To lower $η$ we must relieve $%v$, so only the walks that use it are worth trying. Reversing a "+
			"walk moves its load to the opposite transitions:", m.route([]int{shortest.From, shortest.To})), tried,
		say("Reversing the walk of $%v$ gives the least, $η = %v$, and so $λ_min ≥ %v$. In fact $λ_min %v$.",
			turned, eta, bound, d.truth(m, "smallest")))
	command := piped(each(bestWalks, func(walk []int) string { return join(walk, m.name, " -> ") }),
		m.command("odd-walks", "--walks -"))
	d.answer("odd_walk_congestion", eta.RatString(), command)
	d.answer("odd_walk_bound", bound.RatString(), command)
	return nil
}

// pathsOnGraph asks for ρ of a random walk whose shortest paths are unique.
func pathsOnGraph(d *draft) error {
	g := d.connectedGraph(5, 4+d.IntN(4))
	for v := range g.N {
		distance := graphs.Distances(g, v)
		for u := range g.N {
			if len(where(g.Neighbours(u), func(w int32) bool { return distance[w] < distance[u] })) > 1 {
				return errDeclined
			}
		}
	}
	m, err := d.loadWalk(g)
	if err != nil {
		return err
	}
	return askPaths(d, m, 2*len(g.Edges), walkLaw(g))
}

// pathsOnTree asks for ρ of a chain whose transitions form a tree.
func pathsOnTree(d *draft) error {
	w := newWeights(5)
	for x := 1; x < len(w); x++ {
		w.link(x, max(0, x-1-d.IntN(2)), 1+d.IntN(2))
	}
	for range 2 {
		x := d.IntN(len(w))
		w[x][x]++
	}
	m, err := d.loadMatrix(w, 5)
	if err != nil {
		return err
	}
	d.stateMatrix(m)
	d.state(say("It is reversible, with stationary law $π = %v$.", vector(m.pi)))
	var flows []string
	for _, e := range m.edges() {
		flows = append(flows, string(say("$Q(%v,%v) = %v·%v = %v$", e[0], e[1], m.Pi.At(e[0]), m.Prob(e[0], e[1]),
			m.flow(e[0], e[1]))))
	}
	return askPaths(d, m, denominator(m.pi...),
		say("Apart from its loops the transition graph is a tree, and by detailed balance each edge has the "+
			"same flow both ways: %v.", phrase.List(flows, "and")))
}

// edges returns the transitions that lead to a later state.
func (m *model) edges() (edges [][2]int) {
	for _, x := range m.states() {
		for _, y := range where(m.next(x), func(y int) bool { return x < y }) {
			edges = append(edges, [2]int{x, y})
		}
	}
	return edges
}

// askPaths writes the questions on a chain whose π is a whole number over total.
func askPaths(d *draft, m *model, total int, flows paragraph) error {
	r, err := m.analysis.Paths(d.ctx, "shortest")
	if err != nil {
		return err
	}
	d.state(say("Join each ordered pair of states $x ≠ y$ by the shortest path $γ_xy$, which is unique here."))
	d.recall(flowNotation, eigenvalueNames, poincareInequality, relaxationTime)
	d.ask("Find the flow $Q(e)$ of each transition.", flows)

	weight := func(x int) *big.Rat { return mul(m.Pi.At(x), frac(total, 1)) }
	carried := func(route []int) *big.Rat {
		return mul(weight(route[0]), weight(route[len(route)-1]), frac(len(route)-1, 1))
	}
	var routes [][]int
	list := table{head: []string{"$γ_xy$", "$w(x)w(y)|γ_xy|$"}}
	for _, x := range m.states() {
		for _, y := range m.states()[x+1:] {
			route := d.routeOf(r, x, y)
			routes = append(routes, route)
			list.rows = append(list.rows,
				[]string{formulaOf(m.route(route)),
					formulaOf(string(say("%v·%v·%v = %v", weight(x), weight(y), len(route)-1, carried(route))))})
		}
	}
	loads := table{head: []string{"edge", "sum over its paths", "$Q(e)$", "load"}}
	for _, e := range m.edges() {
		terms := each(where(routes, func(route []int) bool {
			return uses(route, e[0], e[1]) ||
				uses(route, e[1], e[0])
		}), carried)
		loads.rows = append(loads.rows,
			[]string{formulaOf(m.name(e[0]) + "-" + m.name(e[1])), formulaOf(summed(terms)),
				cell(m.flow(e[0], e[1])), cell(r.Load(e[0], e[1]))})
	}
	rho := d.rational(r.Congestion)
	d.ask("Find $ρ$, and a transition that attains it.",
		say("To keep to whole numbers, write $π(x) = w(x)/%v$, with $w = %v$. The path from $y$ to $x$ is the "+
			"path from $x$ to $y$ reversed, so it is enough to list the pairs with $x < y$:", total,
			vector(each(m.states(), weight))),
		list.inColumns(),
		say("If a listed path crosses an edge either way, then it or its reverse loads each direction once. So "+
			"add up the paths that cross an edge, and divide by $%v²·Q(e)$:", total), loads,
		say("The congestion is $ρ = %v$, attained by $%v$.", rho, m.route([]int{r.From, r.To})))
	askPoincare(d, m, r)
	return nil
}

// askPoincare asks for the bounds that follow from the congestion of the shortest paths.
func askPoincare(d *draft, m *model, r *paths.Result) {
	rho := d.rational(r.Congestion)
	bound := d.rational(paths.GapBound(r.Congestion))
	d.ask("What follows for the gap $1 − λ₂$, and for the relaxation time of the lazy chain $(I + P)/2$?",
		say("Poincaré’s inequality gives $1 − λ₂ ≥ 1/ρ = %v$; in fact $1 − λ₂ %v$. The bound says nothing about "+
			"$λ_min$. But the lazy chain has no negative eigenvalue and half the gap, so its relaxation time is "+
			"at most $2ρ = %v$.",
			bound, d.truth(m, "gap"), mul(rho, frac(2, 1))))
	d.answer("congestion", rho.RatString(), m.command("paths", "--scheme shortest"))
	d.answer("gap_bound", bound.RatString(), m.command("paths", "--scheme shortest"))
}
