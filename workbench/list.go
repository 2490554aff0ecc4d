package workbench

import "sync"

// Definitions returns the list of quantities: those of the chain, and then those
// of the instance.
func Definitions() []Definition {
	definitions.once.Do(func() { definitions.list = append(ofChains(), facts()...) })
	return definitions.list
}

var definitions struct {
	once sync.Once
	list []Definition
}

func ofChains() []Definition {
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
