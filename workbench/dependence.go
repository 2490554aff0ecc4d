package workbench

import "slices"

// OfSupport reports whether a quantity is the same on all chains that have the same states and
// transitions, and are made from the same things. Parameters count as such things.
func (d Definition) OfSupport() bool { return d.ignoresRounding }

// OfInstance reports whether a quantity is read from what the chain is made of, and needs no matrix.
func (d Definition) OfInstance() bool {
	return !slices.ContainsFunc(ofChains(), func(other Definition) bool { return other.Name == d.Name })
}
