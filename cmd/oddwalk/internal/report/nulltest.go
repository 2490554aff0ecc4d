package report

import (
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample/nulltest"
	"github.com/oddwalk/oddwalk/sample/permtest"
)

// NullLaw draws the law of a rank correlation under independence, with the observed value.
func NullLaw(statistic string, r permtest.Result) figure.Figure {
	var values, counts []float64
	for _, bin := range r.Null {
		values = append(values, bin.Correlation)
		counts = append(counts, float64(bin.Count))
	}
	chart := nullChart(figure.Histogram("", values, counts), r.PValue, r.Correlation, r.Correlation.Float64())
	chart.X.Label, chart.Y.Label = statistic, "permutations"
	return chart
}

// NullModel draws the law of the statistic of a table or a graph, with the observed value.
func NullModel(r nulltest.Result) figure.Figure {
	// A listing reaches values far too unlikely to show, which would squeeze the rest into one bar.
	const invisible = 1e-5
	var values, shares []float64
	below := 0.0
	for _, bin := range r.Null {
		if below+bin.Share > invisible && below < 1-invisible {
			values = append(values, bin.Value)
			shares = append(shares, bin.Share)
		}
		below += bin.Share
	}
	chart := nullChart(figure.Histogram("", values, shares), r.PValue, r.Observed, r.ObservedAt)
	chart.X.Label = r.Axis
	chart.Y.Label = "share of the null law"
	return chart
}

func nullChart(law figure.Series, p, observed quantity.Quantity, at float64) figure.Chart {
	return figure.Chart{
		Title:  "The null law, with " + equation("p", p),
		Series: []figure.Series{law},
		Rules:  []figure.Rule{{Name: equation("observed", observed), At: at, Vertical: true}},
	}
}
