package figure

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/quantity"
)

// A Scale says how values are placed along an axis.
type Scale int

// The scales. Exponents is Log for values that are given as their logarithms to
// base 10, and so may lie beyond the range of float64.
const (
	Linear Scale = iota
	Log
	Exponents
)

// An Axis covers its data, and the values in Cover.
type Axis struct {
	Label string
	Scale Scale
	Cover []float64
	Whole bool // ticks are at whole numbers only
	Power int  // the values of a linear axis are in units of 10^Power
}

// A Ruler is a settled axis. Its ends are logarithms if Log is set.
type Ruler struct {
	Label string  `json:"label"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Log   bool    `json:"log"`
	Ticks []Tick  `json:"ticks"`
}

// A Tick is a mark at a share of the way along a ruler.
type Tick struct {
	At    float64 `json:"at"`
	Label string  `json:"label"`
}

// Log10 returns the logarithm of a quantity of any size: −Inf for one that is not
// positive, and NaN for a null.
func Log10(q quantity.Quantity) float64 {
	if q.IsNull() || q.Value() == nil {
		return math.NaN()
	}
	if q.Value().Sign() <= 0 {
		return math.Inf(-1)
	}
	var mantissa big.Float
	exponent := new(big.Float).SetPrec(64).SetRat(q.Value()).MantExp(&mantissa)
	m, _ := mantissa.Float64()
	return math.Log10(m) + float64(exponent)*math.Log10(2)
}

// Value returns a quantity as a series on this axis must give it, or NaN for a null.
func (a Axis) Value(q quantity.Quantity) float64 {
	switch {
	case q.IsNull() || q.Value() == nil:
		return math.NaN()
	case a.Scale == Exponents:
		return Log10(q)
	case a.Power != 0:
		return float64(q.Value().Sign()) * math.Pow(10, Log10(q.Abs())-float64(a.Power))
	}
	return q.Float64()
}

func (a Axis) coordinate(value float64) float64 {
	if a.Scale != Log {
		return value
	}
	return math.Log10(value)
}

type span struct{ low, high float64 }

func noSpan() span { return span{math.Inf(1), math.Inf(-1)} }

// largest is the greatest coordinate, which leaves room for sums and margins.
const largest = 1e300

func (s *span) add(x float64) {
	if math.Abs(x) <= largest {
		s.low = min(s.low, x)
		s.high = max(s.high, x)
	}
}

// Place returns a coordinate's share of the way along the ruler, or NaN.
func (r Ruler) Place(x float64) float64 {
	if !(math.Abs(x) <= largest) {
		return math.NaN()
	}
	const farOff = 100
	return math.Round(max(-farOff, min(farOff, (x-r.Low)/(r.High-r.Low)))*1e5) / 1e5
}

func (a Axis) ruler(s span) Ruler {
	for _, value := range a.Cover {
		s.add(a.coordinate(value))
	}
	if s.low > s.high {
		s = span{0, 1}
	}
	if size := max(math.Abs(s.low), math.Abs(s.high)); s.high-s.low <= max(size*1e-12, 1/largest) {
		half := size / 10
		if a.Whole || a.Scale != Linear || size < 1/largest {
			half = max(half, 1)
		}
		s = span{s.low - half, s.high + half}
	}
	if a.Scale != Linear && s.high-s.low < 1 {
		middle := (s.low + s.high) / 2
		s = span{middle - 0.5, middle + 0.5}
	}
	margin := (s.high - s.low) * 0.03
	r := Ruler{Label: a.Label, Low: s.low - margin, High: s.high + margin, Log: a.Scale != Linear}
	if r.Log {
		r.logTicks()
	} else {
		r.linearTicks(a)
	}
	return r
}

func (r *Ruler) tick(x float64, label string) {
	if r.Low <= x && x <= r.High {
		r.Ticks = append(r.Ticks, Tick{r.Place(x), label})
	}
}

// step returns a round distance that cuts the ruler into three to seven parts.
func (r *Ruler) step() float64 {
	rough := (r.High - r.Low) / 7
	unit := math.Pow(10, math.Ceil(math.Log10(rough)))
	for _, part := range []float64{0.2, 0.5} {
		if unit*part >= rough {
			return unit * part
		}
	}
	return unit
}

func (r *Ruler) linearTicks(a Axis) {
	step, power := r.step(), 0
	if a.Whole {
		step = max(step, 1)
	}
	if size := max(math.Abs(r.Low), math.Abs(r.High)); size >= 1e6 || size < 1e-3 || a.Power != 0 {
		power = int(math.Floor(math.Log10(size)))
	}
	if power+a.Power != 0 {
		r.Label += "  (×" + powerOfTen(power+a.Power) + ")"
	}
	unit := math.Pow(10, float64(power))
	decimals := max(0, int(math.Ceil(-math.Log10(step/unit)-1e-9)))
	if decimals > 5 { // so many digits would run into each other
		step *= 2
	}
	for k := math.Ceil(r.Low / step); k*step <= r.High; k++ {
		r.tick(k*step, Typeset(strconv.FormatFloat(k*step/unit, 'f', decimals, 64)))
	}
}

func (r *Ruler) logTicks() {
	step := max(1, r.step())
	leading := []float64{1}
	if r.High-r.Low < 2.5 {
		leading = []float64{1, 2, 5}
	}
	for k := math.Floor(r.Low / step); k*step <= r.High; k++ {
		for _, digit := range leading {
			label := powerOfTen(int(k * step))
			if r.Low > -4 && r.High < 5 {
				label = strconv.FormatFloat(digit*math.Pow(10, k*step), 'f', max(0, -int(k*step)), 64)
			} else if digit != 1 {
				label = strconv.Itoa(int(digit)) + "×" + label
			}
			r.tick(k*step+math.Log10(digit), label)
		}
	}
}

func powerOfTen(exponent int) string {
	raise := func(r rune) rune { return []rune(raised)[strings.IndexRune(raisedAs, r)] }
	return "10" + strings.Map(raise, strconv.Itoa(exponent))
}

// Typeset turns a number such as -1.5e-20 into −1.5×10⁻²⁰.
func Typeset(number string) string {
	if mantissa, exponent, ok := strings.Cut(number, "e"); ok {
		if e, err := strconv.Atoi(exponent); err == nil {
			number = strings.TrimPrefix(mantissa+"×"+powerOfTen(e), "1×")
		}
	}
	if number != "-" && strings.Trim(number, "-0.") == "" { // a negative zero
		number = strings.TrimPrefix(number, "-")
	}
	return strings.ReplaceAll(number, "-", "−")
}
