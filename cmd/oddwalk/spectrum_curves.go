package main

import (
	"context"
	"math"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/workbench/symbolic"
)

// curvePoints is the number of values across a chart at which eigenvalues are found.
const curvePoints = 160

// eigenvalueChart charts the eigenvalues against the parameter.
func eigenvalueChart(ctx context.Context, r *symbolic.SpectrumReport) (figure.Figure, error) {
	chart := figure.Chart{
		Title: r.Instance, X: figure.Axis{Label: r.Parameter}, Y: figure.Axis{Label: "eigenvalue"},
	}
	low, high, logarithmic := parameterWindow(r.Pieces)
	place := func(x float64) float64 { return x }
	value := func(x float64) float64 { return x }
	if logarithmic {
		chart.X.Scale = figure.Log
		place = math.Log
		value = math.Exp
	}
	for i, piece := range r.Pieces {
		from, to := low, high
		if !piece.From.IsNull() {
			from = max(low, piece.From.Float64())
		}
		if !piece.To.IsNull() {
			to = min(high, piece.To.Float64())
		}
		if i > 0 && from > low {
			chart.Rules = append(chart.Rules, figure.Rule{At: from, Vertical: true, Pen: figure.Black})
			chart.Rules[0].Name = "the rule changes"
		}
		curves := eigenvalueCurves(piece.States, i == 0)
		steps := 1 + int(curvePoints*(place(to)-place(from))/max(place(high)-place(low), math.SmallestNonzeroFloat64))
		for step := range steps + 1 {
			x := value(place(from) + (place(to)-place(from))*float64(step)/float64(steps))
			for k, eigenvalue := range piece.Eigenvalues(x) {
				curves[k].X, curves[k].Y = append(curves[k].X, x), append(curves[k].Y, real(eigenvalue))
				if math.Abs(imag(eigenvalue)) > 1e-6 {
					chart.Y.Label = "real part of eigenvalue"
				}
				if piece.IsPoint() {
					curves[k].Style = figure.Dots
				}
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		chart.Series = append(chart.Series, curves...)
	}
	chart.Notes = []string{"The curves are drawn in floating point."}
	return chart, nil
}

// eigenvalueCurves returns an empty series for each eigenvalue, from the largest down.
func eigenvalueCurves(states int, named bool) []figure.Series {
	curves := make([]figure.Series, states)
	for k := range curves {
		curves[k] = figure.Series{Style: figure.Line, Pen: figure.Grey}
		name := ""
		switch k {
		case 0:
		case 1:
			curves[k].Pen, name = figure.Blue, "λ₂"
		case states - 1:
			curves[k].Pen, name = figure.Red, "λₘᵢₙ"
		}
		if named {
			curves[k].Name = name
		}
	}
	return curves
}

// parameterWindow returns the values to draw. They take in every finite end of a piece. A range of
// positive numbers that has no upper end is drawn on a logarithmic axis.
func parameterWindow(pieces []symbolic.Piece) (low, high float64, logarithmic bool) {
	const decades, margin = 100, 5
	first := pieces[0].From
	last := pieces[len(pieces)-1].To
	logarithmic = last.IsNull() && !first.IsNull() && first.Float64() >= 0
	low, high = math.Inf(1), math.Inf(-1)
	for _, piece := range pieces {
		for _, end := range []float64{piece.From.Float64(), piece.To.Float64()} {
			if !math.IsNaN(end) && !math.IsInf(end, 0) && (end > 0 || !logarithmic) {
				low, high = min(low, end), max(high, end)
			}
		}
	}
	if low > high {
		low, high = 1, 1
	}
	if logarithmic {
		if first.Float64() == 0 {
			low /= decades
		}
		return low, high * decades, true
	}
	if first.IsNull() {
		low -= margin
	}
	if last.IsNull() {
		high += margin
	}
	return low, high, false
}
