package count

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/oddwalk/oddwalk/internal/work"
)

// pilotStages is the number of stages from which the cost of the whole is foreseen.
const pilotStages = 4

// forecast tries a few evenly spaced stages, and returns the simple steps that all of them will need
// to bring the standard deviation of the logarithm of the total down to the given one. So a long
// estimate is announced, and an endless one refused, before most of the stages have been tried.
//
// A stage that supplies k ratios from n readings of relative variance v adds about k²v/n to the
// variance. That leaves out the correlation between readings, so the forecast is hopeful.
func (e *estimator) forecast(ctx context.Context, sweeps, deviation float64) (float64, error) {
	stride := len(e.stages) / pilotStages
	if stride < 2 {
		return 0, nil
	}
	pilot := func(i int) *stage { return e.stages[len(e.stages)-1-i*stride] }
	err := work.Each(ctx, pilotStages, func(_, i int) error { return pilot(i).try(ctx, sweeps, e.Effort) })
	if err != nil {
		return 0, err
	}
	root := 0.0 // of the cost at a deviation of 1, when the readings are allotted best
	for i := range pilotStages {
		// The ratios between two pilots are priced at the mean of their prices, and a price is 0 at the start.
		ratios := pilot(i).meanIndex
		price := pilot(i).price()
		if i+1 < pilotStages {
			ratios -= pilot(i + 1).meanIndex
			price += pilot(i + 1).price()
		}
		root += max(0, ratios) * price / 2
	}
	return root * root / (deviation * deviation), nil
}

// price returns the root of the cost of one ratio at a relative deviation of 1.
func (s *stage) price() float64 { return math.Sqrt(s.noise * s.cost()) }

// relativeVariance returns the variance of the values that share an index, over their mean squared.
func relativeVariance(indexes, values []float64) float64 {
	groups := map[float64][]float64{}
	for i, index := range indexes {
		groups[index] = append(groups[index], values[i])
	}
	squares, freedom := 0.0, 0.0
	for _, index := range slices.Sorted(maps.Keys(groups)) {
		group := groups[index]
		if mean, variance := stat.MeanVariance(group, nil); len(group) > 1 && mean > 0 {
			squares += float64(len(group)-1) * variance / (mean * mean)
			freedom += float64(len(group) - 1)
		}
	}
	return squares / max(1, freedom)
}
