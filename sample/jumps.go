package sample

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// slowJump finds a run that has left the values of all the others, and stayed away. Each run is the
// series of one observable from its start on, and its values from the index settled on are
// taken to be in equilibrium. A late or brief jump barely moves R-hat, yet shows a region that is
// slow to enter and to leave, whose weight may be anything.
func slowJump(runs [][]float64, settled int) (run int, found bool) {
	const lasting, deviations = 3, 2
	for k, own := range runs {
		var others []float64
		for j, other := range runs {
			if j != k {
				others = append(others, other[settled:]...)
			}
		}
		margin := deviations * stat.StdDev(others, nil)
		for _, sign := range []float64{1, -1} {
			edge := max(sign*slices.Max(others), sign*slices.Min(others))
			wasNear, away := false, 0
			for at, value := range own {
				if sign*value <= edge+margin {
					wasNear, away = true, 0
					continue
				}
				away++
				// A run that ends away may be about to stay, unless any change at all counts as away.
				stays := away >= lasting || at == len(own)-1 && margin > 0
				if wasNear && stays && at >= settled {
					return k, true
				}
			}
		}
	}
	return 0, false
}
