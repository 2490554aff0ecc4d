package report

import (
	"fmt"
	"math"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// Samples charts one observable of the samples: its value at each in turn, which shows
// a chain that sticks, and its histogram. It is the first, unless another sticks far more.
func Samples(in *catalog.Instance, summary sample.Summary) figure.Figure {
	heading := phrase.Count(summary.Samples, "sample") + "\n" + in.Spec.String()
	if len(summary.Traces) == 0 {
		return figure.Chart{Title: heading, Notes: []string{"There are too few samples to draw."}}
	}
	trace := summary.Traces[0]
	for _, other := range summary.Traces[1:] {
		if roughness(other.Values) < roughness(trace.Values)/2 {
			trace = other
		}
	}
	if len(trace.Values) < summary.Samples {
		heading = fmt.Sprintf("The first %d of %s", len(trace.Values), heading)
	}
	turns := make([]float64, len(trace.Values))
	for i := range turns {
		turns[i] = float64(i + 1)
	}
	values := axisFor(trace.Name, trace.Values)
	values.Scale = figure.Linear
	return figure.Stack{
		figure.Chart{
			Title: heading, X: figure.Axis{Label: "sample", Whole: true}, Y: values,
			Series: []figure.Series{{Style: figure.Dots, X: turns, Y: trace.Values}},
		},
		figure.Chart{
			X: values, Y: figure.Axis{Label: "samples", Whole: true},
			Series: []figure.Series{figure.Histogram("", trace.Values, nil)},
		},
	}
}

// roughness is near 0 for values that stick, and 1 for independent ones. A constant,
// which shows nothing, has the greatest.
func roughness(values []float64) float64 {
	var mean, jumps, spread float64
	for _, v := range values {
		mean += v / float64(len(values))
	}
	for i, v := range values {
		jump := v - values[max(i-1, 0)]
		jumps, spread = jumps+jump*jump, spread+2*(v-mean)*(v-mean)
	}
	if jumps == 0 {
		return math.Inf(1)
	}
	return jumps / spread
}
