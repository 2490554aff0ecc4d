package verify_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/verify"
)

// coin returns the chain on two states that changes state with probability p. Any chain.Chain would do.
func coin(p *big.Rat) *catalog.Instance {
	stay := new(big.Rat).Sub(big.NewRat(1, 1), p)
	c, err := explicit.Dense([][]*big.Rat{{stay, p}, {p, stay}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	return catalog.Of("coin-"+p.FloatString(1), c)
}

// Published claims are tried on a chain from outside the catalogue.
func Example() {
	claims, err := verify.Select("cheeger", "self-loop", "switch-smallest")
	if err != nil {
		log.Fatal(err)
	}
	opts := verify.Options{On: []*catalog.Instance{coin(big.NewRat(1, 10))}}
	results, err := verify.Run(context.Background(), claims, opts)
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range results {
		fmt.Println(r.ID, r.Verdict, r.Nontrivial)
	}
	// Output:
	// cheeger holds 1
	// self-loop holds 1
	// switch-smallest not-applicable 0
}

// A conjecture with a term of its own is refuted by one of two chains.
func ExampleClaim() {
	moving := &verify.Term{
		Name:    "moving",
		Meaning: "the probability of leaving the first state",
		Compute: func(ctx context.Context, a *workbench.Analysis) (quantity.Quantity, error) {
			m, err := a.Matrix(ctx)
			if err != nil {
				return quantity.Quantity{}, err
			}
			return quantity.Int(1).Sub(quantity.Rat(m.Prob(0, 0))), nil
		},
	}
	conjecture := &verify.Claim{
		ID:    "moving-helps",
		Given: []verify.Condition{{Words: "an ergodic chain", Check: "ergodic"}},
		Terms: []*verify.Term{moving},
		Parts: []verify.Part{{Check: "absolute_gap >= moving"}},
	}
	opts := verify.Options{On: []*catalog.Instance{coin(big.NewRat(1, 10)), coin(big.NewRat(9, 10))}}
	results, err := verify.Run(context.Background(), []*verify.Claim{conjecture}, opts)
	if err != nil {
		log.Fatal(err)
	}
	r := results[0]
	fmt.Println(r.Verdict, "on", r.Failed, "of", r.Instances)
	fmt.Println(r.Counterexample.Instance, r.Counterexample.Left.Decimal(1), "<", r.Counterexample.Right)
	// Output:
	// fails on 1 of 2
	// coin-0.9 0.2 < 9/10
}
