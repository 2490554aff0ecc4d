package catalog

import (
	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/knapsack"
	"github.com/oddwalk/oddwalk/quantity"
)

var (
	weightsParam = Param{
		Name: "weights", Value: "LIST", Usage: "the items' weights, such as 2,3,5 or 1/2^4,0.75 (^ repeats)",
	}
	capacityParam = Param{Name: "capacity", Value: "C", Number: true, Usage: "the most that a set may weigh"}
)

var knapsackChain = Kind{
	Name:    "knapsack",
	Summary: "sets of items that fit in a knapsack",
	Rule: `The states are the sets of items that weigh at most the capacity, all alike. Choose an
item. Take it out if it is in, and otherwise put it in if it fits. Items are numbered
from 0. Weights are exact, and may be fractions or 0.`,
	Source:  "Greenhill 2013, Remark 1.2",
	Example: "--weights 2,3,5,7 --capacity 11",
	params:  []Param{weightsParam, capacityParam},
	build: func(b *builder) (_ chain.Chain, err error) {
		if b.Weights, err = readList(b, weightsParam, quantity.ParseRat); err != nil {
			return nil, err
		}
		if _, err := b.text(capacityParam); err != nil {
			return nil, err
		}
		return knapsack.New(b.Weights, b.number(capacityParam))
	},
}
