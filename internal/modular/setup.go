package modular

// WorthTrying reports whether a [Solver] for a matrix of the given order and number of entries can
// be set up with a small part of the budget. If not, to ask it would only waste that work.
func WorthTrying(order, entries int, budget float64) bool {
	const perEntry, perPair, share = 400, 4, 0.25
	setup := perEntry*float64(entries) + perPair*float64(order)*float64(order)
	return order <= MaxOrder && setup <= share*budget
}
