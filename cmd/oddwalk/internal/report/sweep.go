package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/workbench/sweep"
)

// Sweep charts each numeric column of a sweep against the size.
func Sweep(chain string, summary *sweep.Summary) figure.Figure {
	heading := fmt.Sprintf("%s: %s", chain, phrase.Count(summary.Rows, "instance"))
	var charts figure.Stack
	for _, column := range summary.Columns {
		if len(column.Series) > 0 && column.Name != summary.By {
			chart := columnChart(column, summary.By)
			chart.Title, heading = heading, ""
			charts = append(charts, chart)
		}
	}
	if len(charts) == 0 {
		note := "No column has numbers to draw against " + summary.By + "."
		return figure.Chart{Title: heading, X: figure.Axis{Label: summary.By}, Notes: []string{note}}
	}
	return charts
}

func columnChart(column *sweep.Column, by string) figure.Chart {
	var chart figure.Chart
	var xs, ys []float64
	for i, series := range column.Series {
		most := figure.Series{Name: series.Label, Style: figure.LineDots, Pen: figure.Pen(i)%figure.Grey + 1}
		least := most
		for _, p := range series.Points {
			most.X, most.Y, least.Y = append(most.X, p.X), append(most.Y, p.Most), append(least.Y, p.Least)
		}
		least.X = most.X
		xs = append(xs, most.X...)
		ys = slices.Concat(ys, most.Y, least.Y)
		switch {
		case slices.Equal(most.Y, least.Y):
			chart.Series = append(chart.Series, most)
		case len(column.Series) == 1:
			most.Name = "greatest"
			least.Name = "least"
			least.Pen = figure.Red
			chart.Series = append(chart.Series, most, least)
		default:
			least.Name = ""
			least.Low = least.Y
			least.High = most.Y
			chart.Series = append(chart.Series, most, least)
			chart.Notes = []string{"A bar joins the least and the greatest value at one size."}
		}
	}
	chart.X = axisFor(inPrint(by), xs)
	chart.Y = axisFor(inPrint(column.Name), ys)
	if column.Wide > 0 {
		chart.Notes = append(chart.Notes,
			fmt.Sprintf("Left out: %s that the budget left as an interval.", phrase.Count(column.Wide, "value")))
	}
	return chart
}

// inPrint returns the words for a column's name. An expression stays as it was typed.
func inPrint(name string) string {
	switch name {
	case "second_largest":
		return "second largest eigenvalue λ₂"
	case "smallest":
		return "smallest eigenvalue λₘᵢₙ"
	case "gap":
		return "gap 1−λ₂"
	}
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") == "" {
		return strings.ReplaceAll(name, "_", " ")
	}
	return name
}

// axisFor is logarithmic for positive values that span a factor of 100.
func axisFor(label string, values []float64) figure.Axis {
	fractional := func(v float64) bool { return v != math.Round(v) }
	axis := figure.Axis{Label: label, Whole: !slices.ContainsFunc(values, fractional)}
	if len(values) > 0 && slices.Min(values) > 0 && slices.Max(values) >= 100*slices.Min(values) {
		axis.Scale = figure.Log
	}
	return axis
}
