package spectrum_test

import (
	"context"
	"fmt"
	"math/big"

	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/spectrum"
)

func ExampleCompareSecond() {
	ctx := context.Background()
	walk, _ := explicit.Walk(fixtures.Petersen())
	m, _ := enumerate.Build(ctx, walk, enumerate.Options{})
	for _, r := range []*big.Rat{big.NewRat(333, 1000), big.NewRat(1, 3), big.NewRat(1, 2)} {
		sign, _ := spectrum.CompareSecond(ctx, m, r, 0)
		fmt.Println(r, sign)
	}
	// Output:
	// 333/1000 1
	// 1/3 0
	// 1/2 -1
}
