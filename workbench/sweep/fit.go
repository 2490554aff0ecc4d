package sweep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// FewestSizes is how many sizes a fit needs.
const FewestSizes = 4

const (
	// One law is preferred if the other's error is so many times its own.
	clearRatio = 2
	// Values whose extremes are within this factor show no growth to speak of.
	flatRatio = 1.25
	// A term is minor if it is under this share of another.
	minorShare = 0.15
	// Both laws fit to within this error only where the values are constant.
	noError = 1e-9
)

// A Shape is what a [Growth] looks like.
type Shape int

// The shapes.
const (
	TooFewSizes    Shape = iota // there are not [FewestSizes] with positive values
	Constant                    // all the values are equal
	NearlyConstant              // the greatest is within a quarter of the least
	Polynomial                  // the power law has under half the error of the other
	Exponential                 // the exponential law has under half the error of the other
	Unclear                     // neither has
	Logarithmic                 // a power times a logarithm, such as n·log n, beats its rivals
)

// A Growth says how a number changes with a size. It is a guide, and proves nothing.
type Growth struct {
	Shape Shape
	// Sizes counts those at which the size and the value are both positive.
	Sizes int
	// Least and Most are the extremes of a Constant or NearlyConstant number.
	Least, Most float64
	// The shapes from Polynomial on have two laws, fitted to the sizes in [From, To]:
	// PowerLaw is Factor·x^Rate, and ExponentialLaw is Factor·Rate^x.
	PowerLaw, ExponentialLaw Law
	From, To                 float64
	// LogLaw is set if the shape is Logarithmic, or if it is Polynomial and this fits about as well.
	LogLaw *LogLaw
}

// A Law is a formula fitted by least squares on logarithms.
type Law struct {
	Factor, Rate float64
	// Error is the root mean square error in the logarithm of the value.
	Error float64
}

// A LogLaw is x^Power·(Factor·log x + Offset), or the reciprocal of that.
type LogLaw struct {
	Power          int
	Factor, Offset float64
	Reciprocal     bool
	Error          float64 // as in a [Law]
}

// fitLogLaw fits the [LogLaw] whose power is the whole part of the rate of the power law. It also
// returns the error of its rival, a polynomial with a lower-order term, which bends in the same way.
func fitLogLaw(x, y []float64, rate float64) (law *LogLaw, rivalError float64) {
	law = &LogLaw{Power: int(math.Abs(rate)), Reciprocal: rate < 0}
	if law.Reciprocal {
		y = slices.Clone(y)
		for i := range y {
			y[i] = 1 / y[i]
		}
	}
	law.Factor, law.Offset, law.Error = fitTwoTerms(x, y, law.Power, math.Log)
	inverse := func(x float64) float64 { return 1 / x }
	_, _, samePower := fitTwoTerms(x, y, law.Power, inverse)
	_, _, nextPower := fitTwoTerms(x, y, law.Power+1, inverse)
	return law, min(samePower, nextPower)
}

// fitTwoTerms fits y = x^power·(factor·term(x) + offset), by least squares on relative errors.
func fitTwoTerms(x, y []float64, power int, term func(float64) float64) (factor, offset, rmsError float64) {
	var terms, ratios, weights []float64
	for i := range x {
		ratio := y[i] / math.Pow(x[i], float64(power))
		terms = append(terms, term(x[i]))
		ratios = append(ratios, ratio)
	}
	for _, ratio := range ratios { // gonum takes weights for counts, so none is below 1
		weights = append(weights, math.Pow(slices.Max(ratios)/ratio, 2))
	}
	offset, factor = stat.LinearRegression(terms, ratios, weights, false)
	squares := 0.0
	for i, ratio := range ratios {
		residual := (factor*terms[i]+offset)/ratio - 1
		squares += residual * residual
	}
	return factor, offset, math.Sqrt(squares / float64(len(x)))
}

// considerLogarithm sets a [LogLaw] against the power law of a Polynomial growth. A logarithm
// changes slowly, so all the sizes are tried before those to which that law was fitted.
func (g Growth) considerLogarithm(x, y []float64) Growth {
	for _, from := range []int{0, slices.Index(x, g.From)} {
		powerLaw := fitLine(logarithms(x[from:]), logarithms(y[from:]))
		law, rivalError := fitLogLaw(x[from:], y[from:], g.PowerLaw.Rate)
		rivalError = min(rivalError, powerLaw.Error)
		logTerm := law.Factor * math.Log(g.To)
		// With next to no offset the law has one free number, so it need only beat its rivals' two.
		bare := math.Abs(law.Offset) < minorShare*logTerm
		switch {
		case logTerm <= minorShare*math.Abs(law.Offset) || rivalError < noError:
		case clearRatio*law.Error < rivalError || bare && law.Error < rivalError:
			g.Shape, g.LogLaw = Logarithmic, law
			g.From, g.PowerLaw = x[from], powerLaw
			return g
		case law.Error <= clearRatio*rivalError && x[from] == g.From && law.Offset > -logTerm/2:
			g.LogLaw = law
		}
	}
	return g
}

func logarithms(x []float64) []float64 {
	logs := make([]float64, len(x))
	for i := range x {
		logs[i] = math.Log(x[i])
	}
	return logs
}

// fitLine fits log y = log Factor + Rate·x.
func fitLine(x, logY []float64) Law {
	intercept, slope := stat.LinearRegression(x, logY, nil, false)
	squares := 0.0
	for i := range x {
		residual := intercept + slope*x[i] - logY[i]
		squares += residual * residual
	}
	return Law{Factor: math.Exp(intercept), Rate: slope, Error: math.Sqrt(squares / float64(len(x)))}
}

// Fit says how the least values of the series grow, and how the greatest do.
func (s *Series) Fit() (least, most Growth) {
	var x, low, high []float64
	for _, p := range s.Points {
		x = append(x, p.X)
		low = append(low, p.Least)
		high = append(high, p.Most)
	}
	return fit(x, low), fit(x, high)
}

// fit says how y grows with x, which ascends. It sets the best y = a·x^k against the
// best y = a·b^x. Lower-order terms bend both at small sizes, so the larger half is
// tried first; noise, such as rounding to whole steps, leaves that unclear, and then
// all sizes are used.
func fit(x, y []float64) Growth {
	var sizes, values []float64
	for i := range x {
		if x[i] > 0 && y[i] > 0 {
			sizes = append(sizes, x[i])
			values = append(values, y[i])
		}
	}
	n := len(sizes)
	switch {
	case len(y) >= FewestSizes && slices.Min(y) == slices.Max(y):
		return Growth{Shape: Constant, Sizes: n, Least: y[0], Most: y[0]}
	case n < FewestSizes:
		return Growth{Shape: TooFewSizes, Sizes: n}
	case slices.Max(values) < flatRatio*slices.Min(values):
		return Growth{Shape: NearlyConstant, Sizes: n, Least: slices.Min(values), Most: slices.Max(values)}
	}
	logX := logarithms(sizes)
	logY := logarithms(values)
	g := Growth{Shape: Unclear, Sizes: n, To: sizes[n-1]}
	for _, from := range []int{min(n/2, n-FewestSizes), 0} {
		g.From = sizes[from]
		g.PowerLaw = fitLine(logX[from:], logY[from:])
		g.ExponentialLaw = fitLine(sizes[from:], logY[from:])
		g.ExponentialLaw.Rate = math.Exp(g.ExponentialLaw.Rate)
		powerError := g.PowerLaw.Error
		exponentialError := g.ExponentialLaw.Error
		switch {
		case max(powerError, exponentialError) < noError:
		case clearRatio*powerError < exponentialError:
			g.Shape = Polynomial
			return g.considerLogarithm(sizes, values)
		case clearRatio*exponentialError < powerError:
			g.Shape = Exponential
			return g
		}
	}
	return g
}
