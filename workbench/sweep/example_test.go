package sweep_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/sweep"
)

// Any [chain.Chain] will do in place of the random walk that is built here.
func ExampleOverGraphs() {
	build := func(g graph.Undirected) (chain.Chain, error) { return explicit.Walk(g) }
	s, err := sweep.OverGraphs("my-walk", "cycle:3..6", build, sweep.Options{
		Columns: "states, conductance",
		Check:   "gap >= 3/n",
	})
	if err != nil {
		log.Fatal(err)
	}
	summary, err := s.Run(context.Background(), func(r *sweep.Row) error {
		fmt.Println(r.Instance, r.Value("conductance"), r.Verdict)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the check", summary.Verdict())
	// Output:
	// my-walk --graph cycle:3 1 holds
	// my-walk --graph cycle:4 1/2 holds
	// my-walk --graph cycle:5 1/2 holds
	// my-walk --graph cycle:6 1/3 holds
	// the check holds
}

func ExampleOver() {
	cliques := func(yield func(*catalog.Instance) bool) {
		for n := 3; n <= 9; n++ {
			c, _ := explicit.Walk(fixtures.Complete(n))
			if !yield(catalog.Of(fmt.Sprint("K", n), c)) {
				return
			}
		}
	}
	s, _ := sweep.Over(cliques, sweep.Options{Check: "smallest < -1/5"})
	summary, _ := s.Run(context.Background(), nil)
	failures := summary.Verdicts[sweep.Fails]
	fmt.Println("it fails on", failures.Count, "instances, first on", failures.First.Instance)
	// Output:
	// it fails on 4 instances, first on K6
}

func ExampleParse() {
	s, _ := sweep.Parse("jerrum-sinclair --graphs connected:3..4", sweep.Options{Columns: "states"})
	summary, _ := s.Run(context.Background(), nil)
	fmt.Println(summary.Rows, "rows, with at most", summary.Columns[0].Most.Row.Value("states"), "states")
	// Output:
	// 8 rows, with at most 10 states
}
