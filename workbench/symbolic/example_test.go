package symbolic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/oddwalk/oddwalk/workbench/expr"
	"github.com/oddwalk/oddwalk/workbench/symbolic"
)

func ExampleFamily_Decide() {
	family, err := symbolic.Open("insert-delete --graph path:3 --fugacity (0,inf)")
	if err != nil {
		log.Fatal(err)
	}
	check, err := expr.ParseCondition("gap >= 1/10")
	if err != nil {
		log.Fatal(err)
	}
	decision, err := family.Decide(context.Background(), check)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("holds on", decision.Holds[0], "and fails on", decision.Fails[0])
	fmt.Println("the end is a root of", decision.Fails[0].From.PolynomialString())
	// Output:
	// holds on (0, 1.64139486500] and fails on (1.64139486500, inf)
	// the end is a root of 567*x^3 + 901*x^2 - 2499*x - 833
}

func ExampleFamily_Spectrum() {
	family, err := symbolic.Open("jerrum-sinclair --graph path:2 --fugacity (0,inf)")
	if err != nil {
		log.Fatal(err)
	}
	report, err := family.Spectrum(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, piece := range report.Pieces {
		fmt.Println(piece.Range, piece.Polynomial)
	}
	// Output:
	// (0, 1] (x - 1)*(x + fugacity)
	// [1, inf) (x - 1)*(fugacity*x + 1)/(fugacity)
}
