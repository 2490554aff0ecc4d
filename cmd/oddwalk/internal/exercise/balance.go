package exercise

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// A family is a kind of set on a graph, with a chain that samples it.
type family struct {
	chain      string
	many       string // what the sets are called
	site       string // what they are sets of
	definition string
	rule       string
	sites      func(*graphs.Graph) []string      // spelt as in a state
	prefix     func(*graphs.Graph) *graphs.Graph // the graph without its last site
}

var matchings = family{
	chain: "jerrum-sinclair", many: "matchings", site: "edge",
	definition: "A matching is a set of edges of which no two share a vertex.",
	rule: "Choose an edge $e$ of $G$ uniformly. If $e$ is in the matching, remove it with probability $min(1, 1/λ)$. " +
		"If $e$ meets no edge of the matching, add it with probability $min(1, λ)$. If it meets exactly one, " +
		"put $e$ in that edge’s place.",
	sites:  func(g *graphs.Graph) []string { return each(g.Edges, spellEdge) },
	prefix: func(g *graphs.Graph) *graphs.Graph { return graphs.New(g.N, slices.Clone(g.Edges[:len(g.Edges)-1])) },
}

var independentSets = family{
	chain: "insert-delete", many: "independent sets", site: "vertex",
	definition: "An independent set is a set of vertices of which no two are adjacent.",
	rule: "Choose a vertex $v$ of $G$ uniformly. If $v$ is in the set, remove it with probability $1/(1 + λ)$. " +
		"If neither $v$ nor any of its neighbours is in the set, add it with probability $λ/(1 + λ)$.",
	sites: func(g *graphs.Graph) []string { return each(ints.UpTo[int](g.N), strconv.Itoa) },
	prefix: func(g *graphs.Graph) *graphs.Graph {
		return graphs.Induced(g, each(ints.UpTo[int](g.N-1), func(v int) int32 { return int32(v) }))
	},
}

// members returns the vertices or edges of a state that is a set.
func (m *model) members(x int) []string { return strings.Fields(strings.Trim(m.Spell(x), "{}")) }

// matrixFromRule asks for the matrix and the stationary law of a chain on sets.
func matrixFromRule(d *draft) error {
	f := pick(d, matchings, independentSets)
	n := 3 + d.IntN(2)
	g := d.connectedGraph(n, n-1+d.IntN(n-1))
	fugacity := pick(d, frac(1, 3), frac(1, 2), frac(2, 1), frac(3, 1))
	m, err := d.load(f.chain + " " + graphFlag(g) + " --fugacity " + fugacity.RatString())
	if err != nil {
		return err
	}
	size := func(x int) int { return len(m.members(x)) }
	largest := slices.Max(each(m.states(), size))
	if m.Len() > 6 || largest < 2 {
		return errDeclined
	}
	d.stateGraph(g, paragraph(f.definition))
	d.state(say("A Markov chain on the %v of $G$ has the parameter $λ = %v$, and takes a step as follows. %v In "+
		"every other case, do nothing.", f.many, fugacity, f.rule))

	d.recall(detailedBalance)

	// The probability of a move depends only on how it changes the size.
	chance := map[int]*big.Rat{}
	for _, x := range m.states() {
		for _, y := range m.next(x) {
			chance[size(y)-size(x)] = m.Prob(x, y)
		}
	}
	choice := frac(1, len(f.sites(g)))
	moves := []string{
		string(say("each possible addition has probability $%v·%v = %v$", choice, div(chance[1], choice), chance[1])),
		string(say("each removal $%v·%v = %v$", choice, div(chance[-1], choice), chance[-1])),
	}
	balance := say("If $y$ is $x$ with one more %v, then $P(x,y) = %v$ and $P(y,x) = %v$, so detailed balance "+
		"demands $π(y) = %v·π(x)$.", f.site, chance[1], chance[-1], fugacity)
	if chance[0] != nil {
		moves = append(moves, string(say("each exchange $%v$", chance[0])))
		balance += " An exchange keeps the size and is as likely as its reverse, so it demands only that two " +
			"sets of one size be equally likely."
	}
	x := slices.MaxFunc(m.states()[1:], func(x, y int) int { return len(m.next(x)) - len(m.next(y)) })
	d.ask("List the states, and write down the transition matrix $P$.",
		say("There are %v %v, the empty one among them. A given %v is chosen with probability $%v$, so %v.",
			m.Len(), f.many, f.site, choice, phrase.List(moves, "and")),
		say("What is left of each row goes on the diagonal. From $%v$, for example, the chain can move to %v, "+
			"and it stays with probability $1 − %v = %v$.",
			m.name(x), phrase.List(each(m.next(x), func(y int) string { return formulaOf(m.name(y)) }), "and"),
			join(m.next(x), func(y int) string { return spell(m.Prob(x, y)) }, " − "), m.Prob(x, x)),
		m.table("P", m.rows()))

	total := join(ints.UpTo[int](largest + 1)[1:], func(k int) string {
		return string(say("%v·%v", len(where(m.states(), func(x int) bool { return size(x) == k })), pow(fugacity, k)))
	}, " + ")
	d.ask("Find a law $π$ that is in detailed balance: $π(x)P(x,y) = π(y)P(y,x)$ for all $x$ and $y$.",
		balance+say(" All these equations hold if a set of size $k$ has weight $λᵏ$. Taken by size, the weights "+
			"add up to $1 + %v = %v$, and dividing by this gives $π$.", total, m.Total),
		table{matrix: true, head: m.header("x"), rows: [][]string{labelled("π(x)", m.pi)}})

	d.ask("Show that a law in detailed balance is stationary, and check this directly at the empty set.",
		say("Sum the equations over $x$. Since each row of $P$ adds up to $1$, we get "+
			"$∑ₓ π(x)P(x,y) = π(y) ∑ₓ P(y,x) = π(y)$, which says that $πP = π$. At the empty set the left side is"),
		m.inflow(m.pi, 0))

	d.answer("matrix", literal(m.rows()...), m.command("export"))
	d.answerLaw(m, m.pi)
	return nil
}

// inflow works out entry y of the product of a law and the matrix.
func (m *model) inflow(law []*big.Rat, y int) formula {
	from := where(m.states(), func(x int) bool { return m.Prob(x, y).Sign() > 0 })
	return show("%v = %v = π(%v)",
		join(from, func(x int) string { return spell(law[x]) + "·" + spell(m.Prob(x, y)) }, " + "),
		add(each(from, func(x int) *big.Rat { return mul(law[x], m.Prob(x, y)) })...), m.name(y))
}

// twoRings sets a reversible chain on a ring beside one with the same stationary
// law, made from it by turning a unit of flow round on every edge.
func twoRings(d *draft) error {
	const n = 4
	even := newWeights(n)
	turning := newWeights(n)
	for x := range n {
		y := (x + 1) % n
		weight := 2 + d.IntN(3)
		even.link(x, y, weight)
		turning[x][y], turning[y][x] = weight+1, weight-1
		even[x][x] = d.IntN(3)
		turning[x][x] = even[x][x]
	}
	good, err := d.loadMatrix(even, 8)
	if err != nil {
		return err
	}
	bad, err := d.loadMatrix(turning, 8)
	if err != nil {
		return err
	}
	law := good.pi
	if len(good.Pi.Dictionary()) < 3 || denominator(law...) > 24 {
		return errDeclined
	}
	chains := []*model{good, bad}
	d.Shuffle(2, func(i, j int) { chains[i], chains[j] = chains[j], chains[i] })
	name := map[*model]string{chains[0]: "A", chains[1]: "B"}
	d.state(say("Two Markov chains move on the ring $0, 1, 2, 3$, with the transition matrices $A$ and $B$."),
		sideBySide{chains[0].table("A", chains[0].rows()), chains[1].table("B", chains[1].rows())})

	d.recall(detailedBalance)

	round := func(m *model, walk ...int) string {
		steps := each(ints.UpTo[int](n), func(i int) *big.Rat { return m.Prob(walk[i], walk[i+1]) })
		return formulaOf(join(steps, spell, "·") + " = " + spell(mul(steps...)))
	}
	rounds := table{head: []string{"chain", "$0 → 1 → 2 → 3 → 0$", "$0 → 3 → 2 → 1 → 0$"}}
	for _, m := range chains {
		rounds.rows = append(rounds.rows,
			[]string{formulaOf(name[m]), round(m, 0, 1, 2, 3, 0), round(m, 0, 3, 2, 1, 0)})
	}
	d.ask("Show that a reversible chain is as likely to go round the ring one way as the other. Which of the "+
		"two chains cannot be reversible?",
		say("Multiply together the equations $π(x)P(x,y) = π(y)P(y,x)$ for the four steps $x → y$ of one round. "+
			"Each side has the factor $π(0)π(1)π(2)π(3)$, which cancels and leaves the probabilities of the two "+
			"rounds. For our chains they are:"),
		rounds, say("The rounds of $%v$ differ, so $%[1]v$ is not reversible.", name[bad]))
	d.ask("Show that the other chain is reversible, and find its stationary law $π$.", append(good.lawAlongPath(),
		say("One pair is left to check: $π(3)%[1]v(3,0) = %[2]v = π(0)%[1]v(0,3)$. So $%[1]v$ is reversible, "+
			"and $π$ is its stationary law.", name[good], good.flow(3, 0)))...)

	solution := []block{say("Multiply $π$ by each column of $%v$:", name[bad])}
	for y := range n {
		solution = append(solution, bad.inflow(law, y))
	}
	there := mul(law[0], bad.Prob(0, 1))
	back := mul(law[1], bad.Prob(1, 0))
	d.ask("Show that $π$ is stationary for both chains. How can that be?", append(solution,
		say("Stationarity asks only that as much flows into each state as out of it. Under $%v$ the flow from "+
			"$0$ to $1$ is $%v$ and the flow back is $%v$, and the same surplus of $%v$ passes on all the way "+
			"round the ring. Detailed balance is sufficient for stationarity, but not necessary.",
			name[bad], there, back, sub(there, back)))...)

	for _, m := range chains {
		d.answer("reversible", strconv.FormatBool(m.Reversible), m.command("analyze"))
	}
	d.answerLaw(bad, law)
	return nil
}
