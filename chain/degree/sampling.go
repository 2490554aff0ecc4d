package degree

import (
	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/margins"
)

// Connected implements [chain.Connector]. Switches connect the graphs with any degrees,
// and do so for digraphs once directed triangles may be reversed.
func (c *Chain) Connected() (chain.Chain, string, error) {
	if !c.space.Directed || c.triangles {
		return c, "", nil
	}
	wider := *c
	wider.triangles = true
	wider.model = margins.Oriented(c.model)
	wider.newWalker = func() chain.Walker { return reverser{margins.NewSwitcher(c.model)} }
	return &wider, "reversals of directed triangles", nil
}

// DetailedBalance implements [chain.Balanced].
func (*Chain) DetailedBalance() {}

// Substitute implements [chain.Substituter].
func (c *Chain) Substitute() (chain.Chain, string) {
	if !c.filterable {
		return nil, ""
	}
	return newFiltered(c), "a quicker switch chain"
}
