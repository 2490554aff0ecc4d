package frontier

import "math"

// A Stage is a part of a sum, of which a [Meter] forecasts the cost.
type Stage struct {
	// Width is roughly in proportion to the logarithm of the number of nodes, as the size of a frontier is.
	Width float64
	// Length is positive, and in proportion to the work on each node.
	Length float64
}

// A forecast prices the stages of a sum that are to come by the recent ones, which are those since the
// forecast before.
type forecast struct {
	stages      []Stage
	first, done int // the first of the recent stages, and the one that is under way

	// What had been spent: when the sum began, at the last forecast, and when those two stages began.
	begun, last, atFirst, atDone int
}

const (
	nodeCost  = 100 // about the least work on a node, in nanoseconds
	maxGrowth = 2   // bounds the price of a wider stage by that of the widest recent one
)

func (f *forecast) endStage(spent int) {
	f.done++
	f.atDone = spent
}

// due reports whether the work has grown by an eighth since the last forecast.
func (f *forecast) due(spent int) bool {
	return f.done < len(f.stages) && spent-f.last > (f.last-f.begun)/8
}

// rest returns the nanoseconds that the stages after the present one will take, and begins a new stretch of
// recent stages.
//
// It takes the number of nodes to be exponential in the width, at the rate that the recent stages show. A low rate
// means that the frontier is far from full, as on a dense graph, so a narrower stage is then cheaper only if a full
// frontier of so many bits would be. It is hopeful about wider stages, and takes the present one to have ended.
func (f *forecast) rest(spent int) float64 {
	recent, later := f.stages[f.first:f.done+1], f.stages[f.done+1:]
	cost := float64(spent - f.atFirst)
	f.first, f.atFirst, f.last = f.done, f.atDone, spent

	widest, widths := 0.0, 0.0
	for _, s := range recent {
		widest = max(widest, s.Width)
		widths += s.Width
	}
	count := float64(len(recent))
	rate := math.Log(max(1, cost/count/nodeCost)) / max(1, widths/count)
	weigh := func(stages []Stage) (weight float64) {
		for _, s := range stages {
			if s.Width > widest {
				weight += s.Length * min(maxGrowth, math.Exp(rate*(s.Width-widest)))
			} else {
				weight += s.Length * min(1, math.Exp(max(rate, math.Ln2)*s.Width-rate*widest))
			}
		}
		return weight
	}
	return cost * weigh(later) / weigh(recent)
}
