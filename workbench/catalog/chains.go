package catalog

// Kinds returns the list of chains.
func Kinds() []Kind { return kinds }

var kinds = []Kind{
	jerrumSinclair,
	insertDeleteSlide,
	broder,
	jsv,
	matchingBlock,

	insertDelete,
	dyerGreenhill,
	clawFree,
	independentBlock,

	colouring,
	ising,

	transposition,
	adjacentTransposition,

	switchChain,
	directedSwitch,
	bipartiteSwitch,
	edgeSwitch,
	curveball,
	contingency,
	knapsackChain,

	walk,
	matrixChain,
	scriptChain,
}
