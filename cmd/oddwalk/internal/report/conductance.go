package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/sketch"
	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// Up to these sizes a state graph can be read in print.
const maxPrintedStates, maxPrintedTransitions = 100, 2000

// Cut shows a cut on the state graph or, if that is too large, in a profile of
// cuts. The ratio, which has the given symbol, is null if there is no cut.
func Cut(
	ctx context.Context, a *workbench.Analysis, cut conductance.Cut, symbol string, ratio quantity.Quantity,
) (figure.Figure, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	heading := title("A bottleneck: "+equation(symbol, ratio), a)
	if ratio.IsNull() {
		heading = title("No bottleneck: "+ratio.Why(), a)
	}
	if m.Len() > maxPrintedStates || len(m.Targets) > maxPrintedTransitions {
		chart, err := profile(ctx, a, m, cut)
		chart.Title = heading
		return chart, err
	}
	inside := members(m, cut)
	network := figure.Network{Title: heading, Graph: sketch.NewStateGraph(a.Instance, m, inside), Marked: inside}
	if !ratio.IsNull() {
		network.Inside = fmt.Sprintf("S: %s, %s", states(len(cut.States)), equation("π(S)", quantity.Rat(cut.Mass)))
		network.Outside = "the rest"
		network.Across = "moves across: " + equation("Q(S,Sᶜ)", quantity.Rat(cut.Flow))
	}
	return network, nil
}

func members(m *enumerate.Matrix, cut conductance.Cut) []bool {
	inside := make([]bool, m.Len())
	for _, x := range cut.States {
		inside[x] = true
	}
	return inside
}

// profile charts the ratio of a set that grows to be the cut, and then beyond it.
func profile(
	ctx context.Context, a *workbench.Analysis, m *enumerate.Matrix, cut conductance.Cut,
) (figure.Chart, error) {
	chart := figure.Chart{
		X: figure.Axis{Label: "stationary mass π(A) of the set", Cover: []float64{0, 1}},
		Y: figure.Axis{Label: "Q(A,Aᶜ) / min(π(A), π(Aᶜ))", Cover: []float64{0}},
	}
	if len(cut.States) == 0 {
		return chart, nil
	}
	var slowest []float64
	name := "sets that grow through S, in the order of the states"
	if m.Reversible {
		var err error
		slowest, _, err = a.Eigenvectors(ctx)
		if optional(err) != nil {
			return chart, err
		} else if err == nil {
			name = "sets that grow through S, along an eigenvector of λ₂"
		}
	}
	law, err := m.StationaryLaw(ctx)
	if err != nil {
		return chart, err
	}
	masses, ratios := nestedCuts(m, law.Fractions, throughCut(m, cut, slowest), len(cut.States))
	ratio := quantity.Rat(cut.Ratio())
	if cut.Flow.Sign() > 0 && len(ratios) > 0 && slices.Max(ratios) > 30*ratio.Float64() {
		chart.Y.Scale, chart.Y.Cover = figure.Exponents, nil
		for i, r := range ratios {
			ratios[i] = math.Log10(r)
		}
	}
	mass := quantity.Rat(cut.Mass)
	chart.Series = []figure.Series{
		{Name: name, Style: figure.Line, X: masses, Y: ratios},
		{
			Name: fmt.Sprintf("the cut S: %s of %d, %s, %s",
				states(len(cut.States)), m.Len(), equation("π(S)", mass), equation("ratio", ratio)),
			Style: figure.Dots, X: []float64{mass.Float64()}, Y: []float64{chart.Y.Value(ratio)},
		},
	}
	return chart, nil
}

// throughCut orders the states with those of the cut first. Each side follows the
// vector, if there is one, from the end at which the cut lies.
func throughCut(m *enumerate.Matrix, cut conductance.Cut, vector []float64) []int {
	order := slices.Clone(cut.States)
	for x, inside := range members(m, cut) {
		if !inside {
			order = append(order, x)
		}
	}
	if vector == nil {
		return order
	}
	lean := 0.0
	for _, x := range cut.States {
		if !math.IsNaN(vector[x]) {
			lean += vector[x] * m.Pi.Float(x)
		}
	}
	sign := -math.Copysign(1, lean)
	for _, side := range [][]int{order[:len(cut.States)], order[len(cut.States):]} {
		slices.SortFunc(side, func(x, y int) int { return cmp.Or(cmp.Compare(sign*vector[x], sign*vector[y]), x-y) })
	}
	return order
}

// nestedCuts returns the mass and the ratio of up to 200 starts of an order, among
// them that of the given length. Flows are gathered between slices of the order and only
// ever added, since a running total would lose a narrow cut in cancellation.
func nestedCuts(m *enumerate.Matrix, pi enumerate.Fractions, order []int, length int) (masses, ratios []float64) {
	const half = 100
	slice := make([]uint8, m.Len())
	for i, x := range order {
		if i < length {
			slice[x] = uint8(i * half / length)
		} else {
			slice[x] = uint8(half + (i-length)*half/(len(order)-length))
		}
	}
	var mass [2 * half]float64
	flow := make([][2 * half]float64, 2*half)
	for x, from := range slice {
		mass[from] += pi.Float(x)
		first, targets := m.Row(x)
		for i, y := range targets {
			flow[from][slice[y]] += pi.Float(x) * m.Moves.Float(first+i)
		}
	}
	for last := range 2 * half {
		var sides [2]float64
		crossing := 0.0
		for from := range 2 * half {
			if from > last {
				sides[1] += mass[from]
				continue
			}
			sides[0] += mass[from]
			for _, q := range flow[from][last+1:] {
				crossing += q
			}
		}
		if mass[last] > 0 && sides[1] > 0 {
			masses = append(masses, sides[0])
			ratios = append(ratios, crossing/min(sides[0], sides[1]))
		}
	}
	return masses, ratios
}
