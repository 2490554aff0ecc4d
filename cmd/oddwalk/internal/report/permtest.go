package report

import (
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/sample/permtest"
)

// NullLaw draws the law of a test's statistic under independence, with the observed value.
func NullLaw(statistic string, r permtest.Result) figure.Figure {
	var values, counts []float64
	for _, bin := range r.Null {
		values = append(values, bin.Correlation)
		counts = append(counts, float64(bin.Count))
	}
	return figure.Chart{
		Title: "The null law, with " + equation("p", r.PValue), X: figure.Axis{Label: statistic}, Y: figure.Axis{Label: "permutations"},
		Series: []figure.Series{figure.Histogram("", values, counts)},
		Rules:  []figure.Rule{{Name: equation("observed", r.Correlation), At: r.Correlation.Float64(), Vertical: true}},
	}
}
