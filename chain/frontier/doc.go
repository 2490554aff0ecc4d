// Package frontier sums over the matchings or independent sets of a narrow graph,
// and draws from them, exactly and without listing them.
//
// A [Plan] settles the sites, edges or vertices, one at a time. All that the settled
// sites mean to the rest is which vertices of the frontier between them they have
// ruled out, so partial configurations that agree on this are one node, and the
// work follows the number of nodes. [Plan.Count] keeps one layer of them at a time.
// A [Diagram] keeps them all, and serves every fugacity and every set of banned sites.
//
// A [Recurrence] is the same idea for any node that is a vector of integers. It counts
// the labellings of a narrow graph in [Potts], and the families use it for their own states.
package frontier
