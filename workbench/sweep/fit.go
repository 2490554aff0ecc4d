package sweep

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

const (
	fewestSizes = 4
	// One law is preferred if the other's error is so many times its own.
	clearRatio = 2
	// A column whose extremes are within this factor shows no growth to speak of.
	flatRatio = 1.25
)

// A line is a least-squares fit of log y, with its root mean square error.
type line struct{ intercept, slope, err float64 }

func fitLine(x, logY []float64) line {
	var l line
	l.intercept, l.slope = stat.LinearRegression(x, logY, nil, false)
	for i := range x {
		off := l.intercept + l.slope*x[i] - logY[i]
		l.err += off * off
	}
	l.err = math.Sqrt(l.err / float64(len(x)))
	return l
}

// fit says how y grows with x, which ascends. It sets the best y = a·x^k against the
// best y = a·b^x. Lower-order terms bend both at small sizes, so the larger half is
// tried first; noise, such as rounding to whole steps, leaves that unclear, and then
// all sizes are used.
func fit(size string, x, y []float64) string {
	if slices.Min(y) == slices.Max(y) && len(y) >= fewestSizes {
		return fmt.Sprintf("constant, %.6g", y[0])
	}
	var sizes, logX, logY []float64
	for i := range x {
		if x[i] > 0 && y[i] > 0 {
			sizes, logX, logY = append(sizes, x[i]), append(logX, math.Log(x[i])), append(logY, math.Log(y[i]))
		}
	}
	n := len(sizes)
	switch {
	case n < fewestSizes:
		return fmt.Sprintf("no fit: it is positive at %s of %s, and a fit needs %d", phrase.Count(n, "value"), size, fewestSizes)
	case slices.Max(logY)-slices.Min(logY) < math.Log(flatRatio):
		return fmt.Sprintf("nearly constant, from %.4g to %.4g", math.Exp(slices.Min(logY)), math.Exp(slices.Max(logY)))
	}
	var text string
	for _, from := range []int{min(n/2, n-fewestSizes), 0} {
		power, exponential := fitLine(logX[from:], logY[from:]), fitLine(sizes[from:], logY[from:])
		asPower := fmt.Sprintf("%.3g·%s^%.3g", math.Exp(power.intercept), size, power.slope)
		asExponential := fmt.Sprintf("%.3g·%.4g^%s", math.Exp(exponential.intercept), math.Exp(exponential.slope), size)
		span := fmt.Sprintf("for %s from %.6g to %.6g", size, sizes[from], sizes[n-1])
		trend := "growth"
		if power.slope < 0 {
			trend = "decay"
		}
		const verdict = "looks like %s %s, about %s %s (off by %.2g%%; the other law by %.2g%%)"
		switch {
		case max(power.err, exponential.err) < 1e-9: // it is flat here
			continue
		case clearRatio*power.err < exponential.err:
			return fmt.Sprintf(verdict, "polynomial", trend, asPower, span, percent(power.err), percent(exponential.err))
		case clearRatio*exponential.err < power.err:
			return fmt.Sprintf(verdict, "exponential", trend, asExponential, span, percent(exponential.err), percent(power.err))
		}
		text = fmt.Sprintf("unclear %s: %s is off by %.2g%%, and %s by %.2g%%", span, asPower, percent(power.err), asExponential, percent(exponential.err))
	}
	return text
}

func percent(logError float64) float64 { return math.Round(1e5*math.Expm1(logError)) / 1e3 }
