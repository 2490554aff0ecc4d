package workbench

import "sync"

// Definitions returns the list of quantities: those of the chain, and then those
// of the instance.
func Definitions() []Definition { return definitions() }

var definitions = sync.OnceValue(func() []Definition { return append(chainQuantities(), facts()...) })

// ofSupport marks a quantity that depends only on which moves are possible, and not on how likely they are.
func ofSupport(d Definition) Definition {
	d.ofSupport = true
	return d
}

// chainQuantities returns the quantities of the chain, as against the facts of the instance.
func chainQuantities() []Definition {
	return []Definition{
		ofSupport(statesQuantity),
		ofSupport(transitionsQuantity),
		ofSupport(irreducibleQuantity),
		ofSupport(ergodicQuantity),
		reversibleQuantity,
		ofSupport(periodQuantity),
		piMinQuantity,
		minHoldingQuantity,
		ofSupport(diameterQuantity),
		partitionFunctionQuantity,
		secondLargestQuantity,
		smallestQuantity,
		gapQuantity,
		smallestGapQuantity,
		absoluteGapQuantity,
		relaxationTimeQuantity,
		singularGapQuantity,
		eigenvalueQuantity,
		mixingTimeQuantity,
		lazyMixingTimeQuantity,
		continuousMixingTimeQuantity,
		hittingTimeQuantity,
		kemenyQuantity,
		conductanceQuantity,
		oddWalkCongestionQuantity,
		congestionQuantity,
		oddWalkBoundQuantity,
		comparisonCongestionQuantity,
		contractionQuantity,
		meetingTimeQuantity,
		couplingTimeQuantity,
		spectralIndependenceQuantity,
	}
}
