package catalog

import (
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
)

// Of returns the instance of a chain that is not in the catalogue, under a name for results
// to show. The caller may then set Graph and Numbers, for expressions to read.
func Of(name string, c chain.Chain) *Instance {
	return &Instance{Spec: Spec{Chain: name}, Chain: c, Numbers: map[string]*big.Rat{hold.Name: new(big.Rat)}}
}
