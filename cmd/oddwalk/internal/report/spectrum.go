package report

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/workbench"
)

const (
	// Up to so many states, a figure finds all the eigenvalues unasked.
	maxListedStates = 2500
	// More distinct eigenvalues than this are shown as a histogram.
	maxStems = 150
	// unseen is a distance on an axis from −1 to 1 that no reader could see.
	unseen = 0.005
)

// optional passes over the error of a part that a picture can do without: the end
// of the time limit, or a refusal.
func optional(err error) error {
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, work.ErrLimit) {
		return nil
	}
	return err
}

// Spectrum charts the eigenvalues. The list may be whole, only the largest, or nil.
func Spectrum(
	ctx context.Context, a *workbench.Analysis, ends *spectrum.Ends, list []spectrum.Eigenvalue,
) (figure.Chart, error) {
	m, err := a.Matrix(ctx)
	if err == nil {
		list, err = complete(ctx, m, ends, list)
	}
	if err != nil {
		return figure.Chart{}, err
	}
	chart := spectrumChart(m, ends, list)
	chart.Title = title("Eigenvalues of the transition matrix on "+states(m.Len()), a)
	return chart, nil
}

// OddWalks charts the eigenvalues with the bounds that odd walks put on the smallest.
func OddWalks(ctx context.Context, a *workbench.Analysis, walks *workbench.OddWalksReport) (figure.Chart, error) {
	ends, err := a.Ends(ctx, workbench.Quick)
	if err != nil {
		return figure.Chart{}, err
	}
	chart, err := Spectrum(ctx, a, ends, nil)
	if err != nil {
		return chart, err
	}
	chart.Title = title("The smallest eigenvalue and its bounds from odd walks ("+walks.Scheme+")", a)
	bound := walks.Bound
	if bound.IsNull() {
		chart.Notes = append(chart.Notes, sentence(bound.Why()))
		return chart, nil
	}
	weighted := walks.WeightedBound
	chart.Rules = append(chart.Rules,
		eigenvalueRule(equation("−1 + 2/η", bound)+", with "+equation("η", walks.Congestion), bound, figure.Black),
		eigenvalueRule(equation("−1 + 2/ι", weighted), weighted, figure.Purple))
	return chart, nil
}

// eigenvalueRule marks a value on the axis of eigenvalues, if it is known well enough.
func eigenvalueRule(name string, value quantity.Quantity, pen figure.Pen) figure.Rule {
	return figure.Rule{Name: name, At: sharp(value, unseen), Vertical: true, Pen: pen}
}

// complete returns all the eigenvalues if that is cheap, and otherwise the list.
func complete(
	ctx context.Context, m *enumerate.Matrix, ends *spectrum.Ends, list []spectrum.Eigenvalue,
) ([]spectrum.Eigenvalue, error) {
	if counted(list) < m.Len() && ends.Listed() != nil {
		return ends.Listed(), nil
	}
	if counted(list) == m.Len() || m.Len() > maxListedStates || ends.Ended != nil {
		return list, nil
	}
	all, err := spectrum.All(ctx, m)
	if err != nil {
		return list, optional(err)
	}
	return all, nil
}

func counted(list []spectrum.Eigenvalue) (total int) {
	for _, e := range list {
		total += e.Multiplicity
	}
	return total
}

func spectrumChart(m *enumerate.Matrix, ends *spectrum.Ends, list []spectrum.Eigenvalue) figure.Chart {
	if !m.Reversible {
		return complexChart(ends, list)
	}
	chart := figure.Chart{
		X: figure.Axis{Label: "eigenvalue", Cover: []float64{-1, 1}},
		Y: figure.Axis{Label: "multiplicity", Cover: []float64{0, 2}, Whole: true},
	}
	stems := figure.Series{Style: figure.Stems, Pen: figure.Blue}
	for _, e := range list {
		stems.X = append(stems.X, e.Real.Float64())
		stems.Y = append(stems.Y, float64(e.Multiplicity))
	}
	if len(list) > maxStems {
		stems = figure.Histogram("", stems.X, stems.Y)
		chart.Y.Label = "number of eigenvalues"
		stems.Pen = figure.Blue
	}
	second := ends.SecondLargest()
	smallest := ends.Smallest()
	if rest := m.Len() - counted(list); rest > 0 && m.Len() > 1 {
		low, _ := smallest.Bounds()
		_, high := second.Bounds()
		if len(list) > 1 {
			high = list[len(list)-1].Real.Float64()
		} else if len(list) == 0 {
			stems.X = []float64{1}
			stems.Y = []float64{float64(m.ClosedClasses())}
			rest -= m.ClosedClasses()
		}
		name := fmt.Sprintf("the range of the other %d eigenvalues", rest)
		chart.Series = append(chart.Series, figure.Series{
			Name: name, Style: figure.Band, Pen: figure.Blue,
			X: []float64{max(low, -1), min(high, 1)}, Y: []float64{0, 0},
		})
	}
	chart.Series = append(chart.Series, stems)
	if !second.IsNull() {
		chart.Rules = []figure.Rule{
			eigenvalueRule(equation("λₘᵢₙ", smallest), smallest, figure.Green),
			eigenvalueRule(equation("λ₂", second), second, figure.Red),
		}
	}
	return chart
}

func complexChart(ends *spectrum.Ends, list []spectrum.Eigenvalue) figure.Chart {
	dots := figure.Series{Name: "eigenvalues", Style: figure.Dots, Pen: figure.Blue}
	repeated := figure.Series{Name: "repeated eigenvalues", Style: figure.Dots, Pen: figure.Green}
	for _, e := range list {
		s := &dots
		if e.Multiplicity > 1 {
			s = &repeated
		}
		s.X = append(s.X, e.Real.Float64())
		s.Y = append(s.Y, e.Imag.Float64())
	}
	modulus := quantity.Int(1).Sub(ends.AbsoluteGap())
	chart := figure.Chart{
		X: figure.Axis{Label: "real part"}, Y: figure.Axis{Label: "imaginary part"}, Square: true,
		Series: []figure.Series{
			ring("the unit circle", 1, figure.Grey),
			ring(equation("second modulus λ*", modulus), sharp(modulus, unseen), figure.Red),
			dots,
		},
	}
	if len(repeated.X) > 0 {
		chart.Series = append(chart.Series, repeated)
	}
	if list == nil {
		chart.Notes = []string{"The eigenvalues were not found: the chain is too large, or time ran out."}
	}
	return chart
}

func ring(name string, radius float64, pen figure.Pen) figure.Series {
	const sides = 120
	s := figure.Series{Name: name, Style: figure.Line, Pen: pen}
	for i := range sides + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		s.X = append(s.X, radius*cos)
		s.Y = append(s.Y, radius*sin)
	}
	return s
}
