package margins

import "github.com/oddwalk/oddwalk/chain"

// Observed returns the table or graph whose sums these are, which must not be modified.
// It reports false if only the sums were given.
func (m *Model) Observed() (chain.State, bool) { return m.spec.Given, m.spec.Given != nil }

// Law says in words what the stationary law is.
func (m *Model) Law() string {
	switch m.spec.Shape {
	case Counts:
		return "all tables of counts with these sums are equally likely " +
			"(which is not independence, nor Fisher's null law: for that, use `hypergeometric`)"
	case Binary:
		return "all 0/1 tables with these sums are equally likely"
	case Digraph:
		return "all simple digraphs with these out-degrees and in-degrees are equally likely"
	default:
		return "all simple graphs with these degrees are equally likely"
	}
}
