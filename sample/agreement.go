package sample

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// An Agreement says how far runs look like independent draws from one law.
type Agreement struct {
	// RHat is the ratio of the spread over all runs to that within half of one. It is
	// near 1 if they agree, and infinite if they stand still in different places.
	RHat float64
	// ESS is the number of independent draws that would give as good a mean.
	ESS float64
}

// Judge returns the agreement of runs of one length. It reports false if all values are
// equal, or a run has fewer than 4.
//
// Each run is split in two, so that a drift shows as well. The autocorrelations are
// measured against the spread over all runs, and summed in pairs while those stand out
// from the noise.
func Judge(runs [][]float64) (Agreement, bool) {
	short := func(run []float64) bool { return len(run) < max(4, len(runs[0])) }
	if len(runs) == 0 || slices.ContainsFunc(runs, short) {
		return Agreement{}, false
	}
	n := len(runs[0]) / 2
	var halves [][]float64
	var means []float64
	within := 0.0
	for _, run := range runs {
		for _, values := range [][]float64{run[:n], run[len(run)-n:]} {
			// Taking one value from all leaves exact zeros if they are equal.
			half := make([]float64, n)
			for t, value := range values {
				half[t] = value - runs[0][0]
			}
			mean, variance := stat.MeanVariance(half, nil)
			halves = append(halves, half)
			means = append(means, mean)
			within += variance / float64(2*len(runs))
		}
	}
	spread := within*float64(n-1)/float64(n) + stat.Variance(means, nil)
	if spread <= 0 {
		return Agreement{}, false
	}
	total := float64(len(halves) * n)
	time := -1.0
	for lag := 0; lag+1 < n; lag += 2 {
		pair := correlation(halves, lag, spread) + correlation(halves, lag+1, spread)
		if pair <= 2*math.Sqrt(2/total) {
			break
		}
		time += 2 * pair
	}
	return Agreement{RHat: math.Sqrt(max(1, spread/within)), ESS: total / max(1, time)}, true
}

// correlation is the autocorrelation at a lag, from the mean squared difference.
func correlation(runs [][]float64, lag int, spread float64) float64 {
	sum := 0.0
	for _, run := range runs {
		for t, value := range run[lag:] {
			sum += (value - run[t]) * (value - run[t])
		}
	}
	return 1 - sum/float64(len(runs)*(len(runs[0])-lag))/(2*spread)
}

// spreadOf returns the variance of all the values.
func spreadOf(runs [][]float64) float64 { return stat.Variance(slices.Concat(runs...), nil) }
