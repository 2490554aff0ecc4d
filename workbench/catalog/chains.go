package catalog

import "strings"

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
	hypergeometric,
	knapsackChain,

	walk,
	matrixChain,
	scriptChain,
}

// commonName returns the chains that go by the name of a model or of a method, the most usual first.
func commonName(name string) []Kind {
	switch strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name)) {
	case "glauber", "glauberdynamics", "gibbs", "heatbath":
		return []Kind{insertDelete, ising, colouring}
	case "hardcore", "independentset", "independentsets":
		return []Kind{insertDelete, dyerGreenhill, clawFree, independentBlock}
	case "monomerdimer", "matching", "matchings":
		return []Kind{jerrumSinclair, insertDeleteSlide, broder, jsv, matchingBlock}
	}
	return nil
}
