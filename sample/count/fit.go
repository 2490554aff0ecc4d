package count

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
)

// unseen over n bounds, with 95% confidence, the chance of what n readings did not show.
const unseen = 3

// A fit is the logarithm of a total, as the readings so far give it.
type fit struct {
	log       float64
	variances []float64 // of log, by stage
	quantile  float64   // of Student's law, for a 95% interval
	missed    float64   // a bound on the share of the total that the product did not reach
	sound     bool      // every ratio that matters has been read often enough to judge
}

func (f fit) halfWidth() float64 { return f.quantile*math.Sqrt(floats.Sum(f.variances)) + f.missed }

// fitRatios pools the readings by index.
//
// To first order, an error in the logarithm of ratio k moves that of the total by the share
// of the total that lies beyond k. So the error is a sum of independent terms, one for each
// run, and those of one stage have one law, whose variance they show.
func fitRatios(t *chain.Telescope, stages []*stage) fit {
	var pooled []tally
	for _, s := range stages {
		for _, readings := range s.readings {
			for k, own := range readings {
				pooled = append(pooled, make([]tally, max(0, k+2-len(pooled)))...)
				pooled[k] = tally{pooled[k].count + own.count, pooled[k].sum + own.sum}
			}
		}
	}
	logs := []float64{t.LogFirst} // of w₀, w₁, …, as far as the readings lead
	for k := 0; pooled[k].sum > 0; k++ {
		logs = append(logs, logs[k]+t.LogScale+math.Log(pooled[k].sum/pooled[k].count))
	}
	last := stages[len(stages)-1]
	f := fit{log: logs[len(logs)-1], missed: unseen / float64(runs*last.looks), sound: len(logs) == len(pooled)}
	from := slices.Repeat([]float64{1}, len(logs)) // the share of the total from each index on
	if t.Sum {
		f.sumUp(logs, from, pooled, last)
	}
	terms, squares := make([]float64, runs), 0.0
	for _, s := range stages {
		clear(terms)
		for run, readings := range s.readings {
			for _, k := range slices.Sorted(maps.Keys(readings)) {
				if own, all := readings[k], pooled[k]; k+1 < len(from) {
					terms[run] += from[k+1] * (own.sum/all.sum - own.count/all.count)
				}
			}
		}
		variance := runs * stat.Variance(terms, nil)
		f.variances = append(f.variances, variance)
		squares += variance * variance
	}
	// The degrees of freedom are Welch and Satterthwaite's.
	freedom := runs - 1.0
	if squares > 0 {
		freedom *= math.Pow(floats.Sum(f.variances), 2) / squares
	}
	f.quantile = distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
	return f
}

// sumUp makes the total the sum of the weights, and fills in the share from each on.
// The last stage shows how much lies past a ratio that is missing.
func (f *fit) sumUp(logs, from []float64, pooled []tally, last *stage) {
	const matters, often = 0.02, 8
	f.log = floats.LogSumExp(logs)
	f.sound = true
	share, beyond := 0.0, 0.0
	for k, log := range slices.Backward(logs) {
		share += math.Exp(log - f.log)
		from[k], f.sound = share, f.sound && (share < matters || pooled[k].count >= often)
	}
	for _, readings := range last.readings {
		for k, own := range readings {
			if k >= len(logs) {
				beyond += own.count
			}
		}
	}
	beyond /= float64(runs * last.looks)
	f.missed += 2 * beyond
	f.sound = f.sound && beyond < matters
}
