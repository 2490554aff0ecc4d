package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/sample/count"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	countMethodOption = newOption("method", "auto|exact|estimate",
		"count exactly, or estimate; auto is exact where that is quick", oneOf("auto", "exact", "estimate")).or("auto")
	countErrorOption = newOption("error", "E",
		"work until an estimate's 95% interval is within this share of it",
		probability).or(fmt.Sprint(count.DefaultError))
	countEffortOption = newOption("effort", "N", "work N times as hard before refusing", whole(1, 1<<16)).or("1")
	countTimeOption   = newOption(timeLimitOption.Name, "TIME",
		"stop after TIME, such as 30s or 2m, with the estimate's interval so far; 0 for no limit", duration).or("0")
	unprovedOption = newSwitch("unproved",
		"accept diagnostics alone where a slow phase could hide; the result says so")
	listedOption = newOption(maxStatesOption.Name, "N", "list at most N states", maxStatesOption.parse)
)

var countCommand = command{
	name:    "count",
	summary: "the total weight of the states, exactly or with a confidence interval",
	description: "Gives the partition function: the sum of the states' weights, which is their number\n" +
		"when all weigh 1. It is exact where a good algorithm reaches. Past that, matchings,\n" +
		"independent sets, colourings and ferromagnets are estimated, where a theorem or exact\n" +
		"draws vouch for every stage.",
	onChain: true,
	options: []flag{
		countMethodOption, countErrorOption, seedOption, unprovedOption, countEffortOption, jsonOption, outputOption,
		threadsOption, listedOption, countTimeOption,
	},
	run: runCount,
}

func runCount(c *call) error {
	var method workbench.CountMethod
	if name := countMethodOption.get(c); name != "auto" {
		method = workbench.CountMethod(name)
	}
	if method == workbench.CountExactly && (countErrorOption.given(c) || seedOption.given(c)) {
		return errors.New("--error and --seed are for an estimate, not for --method exact")
	}
	if method == workbench.CountExactly && unprovedOption.get(c) {
		return errors.New("--unproved is for an estimate, not for --method exact")
	}
	a, err := c.analysis()
	if err != nil {
		return err
	}
	share, _ := countErrorOption.get(c).Float64()
	opts := count.Options{
		Error: min(max(share, 1e-15), 0.999), Seed: c.seed(),
		Effort: countEffortOption.get(c), Unproved: unprovedOption.get(c),
		Forecast: func(cost chain.Budget) {
			c.tell(fmt.Sprintf("the estimate will take about %v on one core", cost.Round(5*time.Second)))
		},
	}
	r, err := a.CountReport(c.ctx, method, opts)
	if err != nil {
		return err
	}

	s := sheetOf(r)
	if r.States > 0 {
		s.line("states", fmt.Sprint(r.States))
	}
	cells := shown(r.PartitionFunction)
	if total, exact := r.PartitionFunction.Rat(); exact && total.IsInt() {
		cells[0] = total.RatString() // every digit, however many
	}
	s.line(append([]string{"partition function"}, cells...)...)
	how := r.How
	if r.Estimation != nil {
		how += fmt.Sprintf(", with a 95%% interval: %s, %d steps, seed %d",
			phrase.Count(r.Stages, "stage"), r.Steps, r.Seed)
	}
	s.line(how)
	if r.Estimation != nil {
		s.line(restsOn(r.Warrant))
	}
	return c.print(s)
}
