package workbench_test

import (
	"context"
	"fmt"

	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/workbench"
)

func ExampleOpen() {
	ctx := context.Background()
	a, _ := workbench.Open(ctx, "jerrum-sinclair --graph grid:2x3")
	gap, _ := a.Quantity(ctx, "gap")
	rho, _ := a.Quantity(ctx, "congestion(canonical)")
	fmt.Println(gap, gap.Status())
	fmt.Println(rho)
	// Output:
	// 0.266649968046 exact
	// 301/22
}

// A report is the result of a command, here of `oddwalk odd-walks`.
func ExampleNew() {
	c, _ := explicit.Walk(fixtures.Cycle(5))
	report, _ := workbench.New(c).OddWalksReport(context.Background(), workbench.RouteRequest{})
	fmt.Println("η =", report.Congestion, "so λ_min ≥", report.Bound)
	fmt.Println("limited by", report.LimitedBy)
	// Output:
	// η = 30 so λ_min ≥ -14/15
	// limited by smallest
}
