package exercise

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

func countingMatchings(d *draft) error {
	return counting(d, matchings, d.connectedGraph(5+d.IntN(2), 5),
		"the first $i$ edges of this list, and all the vertices")
}

func countingIndependentSets(d *draft) error {
	return counting(d, independentSets, d.connectedGraph(5, 5+d.IntN(3)),
		"the first $i$ vertices, $0$ to $i − 1$, and the edges between them")
}

// counting asks for the ratios that reduce counting to sampling (Matthews 2008, §2.1).
func counting(d *draft, f family, g *graphs.Graph, kept string) error {
	const samples = 12
	m, err := d.load(f.chain + " " + graphFlag(g))
	if err != nil {
		return err
	}
	shorter, err := d.load(f.chain + " " + graphFlag(f.prefix(g)))
	if err != nil {
		return err
	}
	sites := f.sites(g)
	last := func(x int) int {
		return slices.Max(append(each(m.members(x), func(s string) int { return slices.Index(sites, s) }), -1))
	}
	steps := table{head: []string{"$i$", "new in $Ωᵢ$", "$|Ωᵢ|$", "$rᵢ$"}}
	var ratios, shares []*big.Rat
	var tallies []int
	count := 1
	for i := range sites {
		added := where(m.states(), func(x int) bool { return last(x) == i })
		tally := len(where(ints.UpTo[int](samples), func(int) bool { return d.IntN(count+len(added)) < count }))
		if tally == 0 || tally == samples || len(added) > 5 {
			return errDeclined
		}
		ratios = append(ratios, frac(count, count+len(added)))
		count += len(added)
		tallies = append(tallies, tally)
		shares = append(shares, frac(tally, samples))
		steps.rows = append(steps.rows,
			[]string{cell(i + 1), join(added, func(x int) string { return formulaOf(m.name(x)) }, ", "),
				cell(count), cell(ratios[i])})
	}
	estimate := div(frac(1, 1), mul(shares...))
	off := div(estimate, frac(count, 1))
	if denominator(estimate) > 25 || less(off, frac(2, 3)) ||
		less(frac(3, 2), off) {
		return errDeclined
	}

	d.stateGraph(g, paragraph(f.definition))
	d.state(say("Let $Gᵢ$ have %v. Let $Ωᵢ$ be the set of its %v, the empty one included, so that $|Ω₀| = 1$. "+
		"Write $rᵢ = |Ωᵢ₋₁|/|Ωᵢ|$.", kept, f.many))
	d.recall(sampleShare)
	d.ask(say("Find $r₁, …, r₅$, and the number of %v of $G$.", f.many),
		say("The members of $Ωᵢ$ that do not contain the last %v of $Gᵢ$ are just the members of $Ωᵢ₋₁$. So at "+
			"each stage we need only list those that do contain it:", f.site), steps,
		say("So $G$ has $%v$ %v. The product of the ratios telescopes: $%v = 1/%[1]v$.", count, f.many,
			join(ratios, spell, "·")))
	d.ask("Show that $rᵢ ≥ 1/2$ in every graph. Why does that matter if $rᵢ$ is to be estimated by sampling?",
		say("Removing that last %v turns each new member of $Ωᵢ$ into a member of $Ωᵢ₋₁$, and different members "+
			"stay different. So the new ones are at most as many as the old, and $|Ωᵢ| ≤ 2|Ωᵢ₋₁|$.", f.site),
		say("A uniform sample from $Ωᵢ$ lies in $Ωᵢ₋₁$ with probability $rᵢ$. The share of $s$ independent "+
			"samples that do so has mean $rᵢ$ and variance $rᵢ(1 − rᵢ)/s$. Relative to $rᵢ²$ that is "+
			"$(1 − rᵢ)/(s·rᵢ) ≤ 1/s$, however large the graph. To estimate $1/|Ω|$ directly, as the chance of "+
			"the empty set, would take of the order of $|Ω|$ samples."))
	verdict := say(" ≈ %v$, against the true $%v$.", estimate.FloatString(1), count)
	if estimate.IsInt() {
		verdict = say("$, and the true count is $%v$.", count)
	}
	d.ask(say("For each $i$ in turn, %v uniform samples were drawn from $Ωᵢ$. The numbers of them that lay in "+
		"$Ωᵢ₋₁$ were %v. What estimate of the count do they give?", samples,
		phrase.List(each(tallies, strconv.Itoa), "and")),
		say("The count is $1/(r₁ ⋯ r₅)$. Put each observed share in the place of its ratio: the estimate is "+
			"$%v = %v", join(tallies, func(k int) string { return strconv.Itoa(samples) + "/" + strconv.Itoa(k) },
			"·"), estimate)+
			verdict+" With $k$ ratios the relative variances roughly add, to at most $k/s$, so for a given "+
			"accuracy $s$ need only grow in proportion to $k$.")
	d.answer("partition_function", strconv.Itoa(shorter.Len()), shorter.command("count"))
	d.answer("partition_function", strconv.Itoa(m.Len()), m.command("count"))
	return nil
}
