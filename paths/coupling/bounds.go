package coupling

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Bound is what one theorem gives. If it does not apply, Time is null and says why.
type Bound struct {
	Name   string // such as "boundary-linear"
	Source string // in Matthews 2008, such as "Theorem 3.3"
	// Alpha and Delta are the theorem's α and δ, or null if it has none.
	Alpha, Delta quantity.Quantity
	// Meeting bounds the expected meeting time, if the theorem does; Time bounds the mixing time.
	Meeting, Time quantity.Quantity
}

// TimeBound returns ⌈e·meeting⌉·⌈ln(1/ε)⌉, the bound on the mixing time that Markov's
// inequality gives from one on the expected meeting time.
func TimeBound(meeting quantity.Quantity, epsilon *big.Rat) quantity.Quantity {
	return meeting.Mul(quantity.E()).Ceil().Mul(quantity.Rat(epsilon).Inv().Log().Ceil())
}

// ContractionBound returns ⌈ln(D/ε)/(1−β)⌉ (Matthews 2008, Theorem 2.15, with a ceiling).
// It applies if β < 1 and the metric takes whole values.
func (p *Problem) ContractionBound(beta, diameter quantity.Quantity, epsilon *big.Rat) Bound {
	b := Bound{Name: "contraction-time", Source: "Theorem 2.15"}
	switch less := quantity.Less(beta, quantity.Int(1)); {
	case beta.IsNull():
		b.Time = beta
	case less == quantity.False:
		b.Time = quantity.Null("β is not below 1")
	case less != quantity.True:
		b.Time = quantity.Null("β is not proved to be below 1")
	case p.metric.unit != 1:
		b.Time = quantity.Null(whyFractional)
	default:
		b.Time = diameter.Div(quantity.Rat(epsilon)).Log().Div(quantity.Int(1).Sub(beta)).Ceil()
	}
	return b
}

const (
	whyFractional = "the metric does not take whole values"
	whyExpanding  = "β is above 1"
	whyStill      = "from some pair the distance cannot change"
)

// Changes sums up how one coupled step changes the distance. Each is the worst over all
// pairs, and is exact, or null if there is no pair. Δ is the change, from the distance d.
type Changes struct {
	Beta     quantity.Quantity
	Diameter quantity.Quantity // D
	Rise     quantity.Quantity // the largest Δ
	Variance quantity.Quantity // the least E Δ²
	Absolute quantity.Quantity // the least (E|Δ|)²·D/d
	// Thresholds has an entry for each value of |Δ| that every pair can reach, ascending.
	Thresholds []Threshold

	whole bool
}

// A Threshold gives the α of two theorems at one δ.
type Threshold struct {
	Delta    quantity.Quantity
	Constant quantity.Quantity // the least P(|Δ| ≥ δ)
	Linear   quantity.Quantity // the least P(−Δ ≥ δ)·D/d
}

// changes calls visit with each change of distance from a class, and its mass.
func (c *PairChain) changes(from *class, visit func(change, size int64, mass flow.Mass)) {
	for _, o := range from.steps {
		change := -from.distance
		if o.to != met {
			change += c.classes[o.to].distance
		}
		visit(change, max(change, -change), o.mass)
	}
}

// sizes returns the values of |Δ| that every pair can reach or pass.
func (c *PairChain) sizes() (sizes []int64) {
	reached := int64(1 << 62)
	for i := range c.classes {
		var largest int64
		c.changes(&c.classes[i], func(_, size int64, _ flow.Mass) {
			if at, known := slices.BinarySearch(sizes, size); !known && size > 0 {
				sizes = slices.Insert(sizes, at, size)
			}
			largest = max(largest, size)
		})
		reached = min(reached, largest)
	}
	return slices.DeleteFunc(sizes, func(size int64) bool { return size > reached })
}

// Changes returns the constants of the theorems for β ≤ 1.
func (c *PairChain) Changes() Changes {
	d := c.p.metric
	if c.Len() == 0 || d.apart > 0 {
		null := quantity.Null(whyInfinite)
		if c.Len() == 0 {
			null = quantity.Null("a chain with one state has no pair to couple")
		}
		return Changes{Beta: null, Diameter: null, Rise: null, Variance: null, Absolute: null}
	}
	sizes := c.sizes()
	var beta worst
	var variance, absolute ratio
	constant := make([]ratio, len(sizes))
	linear := make([]ratio, len(sizes))
	moved := make([]flow.Mass, len(sizes))
	fell := make([]flow.Mass, len(sizes))
	diameter, rise := int64(0), int64(-1<<62)
	for i := range c.classes {
		from := &c.classes[i]
		var after, first, second flow.Mass
		clear(moved)
		clear(fell)
		c.changes(from, func(change, size int64, mass flow.Mass) {
			after = after.Add(mass.Times(from.distance + change))
			first = first.Add(mass.Times(size))
			second = second.Add(mass.Times(size).Times(size))
			rise = max(rise, change)
			for k := 0; k < len(sizes) && sizes[k] <= size; k++ {
				moved[k] = moved[k].Add(mass)
				if change < 0 {
					fell[k] = fell[k].Add(mass)
				}
			}
		})
		diameter = max(diameter, from.distance)
		beta.merge(worst{ratio: ratio{after, from.total}.over(from.distance)})
		variance.lower(ratio{second, from.total})
		absolute.lower(ratio{first.Mul(first), from.total.Mul(from.total)}.over(from.distance))
		for k := range sizes {
			constant[k].lower(ratio{moved[k], from.total})
			linear[k].lower(ratio{fell[k], from.total}.over(from.distance))
		}
	}
	timesD := func(r ratio) ratio { return ratio{r.num.Times(diameter), r.den} }
	all := Changes{
		Beta: quantity.Rat(beta.ratio.rat()), Diameter: d.value(diameter), Rise: d.value(rise), whole: d.unit == 1,
		Variance: quantity.Rat(variance.over(d.unit).over(d.unit).rat()),
		Absolute: quantity.Rat(timesD(absolute).over(d.unit).over(d.unit).rat()),
	}
	for k, size := range sizes {
		all.Thresholds = append(all.Thresholds, Threshold{
			d.value(size), quantity.Rat(constant[k].rat()), quantity.Rat(timesD(linear[k]).rat()),
		})
	}
	return all
}

// Bounds returns the bounds for β ≤ 1, in this order: the second part of Theorem 2.15, and
// Theorem 3.1, Corollary 3.2, Theorem 3.3 and Lemma 3.7 of Matthews 2008. Each takes the δ
// that gives its best bound, with "> δ" read as "≥ δ".
func (c Changes) Bounds(epsilon *big.Rat) []Bound {
	zero := quantity.Int(0)
	none := quantity.Quantity{}
	var changing Threshold
	changing.Constant = zero
	if len(c.Thresholds) > 0 {
		changing = c.Thresholds[0]
	}
	best := func(alpha func(Threshold) quantity.Quantity) (a, delta quantity.Quantity) {
		a, strength := zero, zero
		for _, t := range c.Thresholds {
			if s := alpha(t).Mul(t.Delta).Mul(t.Delta); quantity.Less(strength, s) == quantity.True {
				a, delta, strength = alpha(t), t.Delta, s
			}
		}
		return a, delta
	}
	bound := func(name, source string, factor int, alpha, delta quantity.Quantity, whyZero string) Bound {
		b := Bound{Name: name, Source: source, Alpha: alpha, Delta: delta}
		switch {
		case c.Beta.IsNull():
			b.Alpha, b.Time = none, c.Beta
		case quantity.LessEq(c.Beta, quantity.Int(1)) != quantity.True:
			b.Time = quantity.Null(whyExpanding)
		case quantity.Equal(alpha, zero) == quantity.True:
			b.Time = quantity.Null(whyZero)
		default:
			b.Meeting = quantity.Int(factor).Mul(c.Diameter).Mul(c.Diameter).Div(alpha)
			if !delta.IsNull() {
				b.Meeting = b.Meeting.Div(delta).Div(delta)
			}
			b.Time = TimeBound(b.Meeting, epsilon)
		}
		return b
	}
	whole := bound("boundary-whole", "Theorem 2.15, β ≤ 1", 1, changing.Constant, none, whyStill)
	if !c.whole && !whole.Time.IsNull() {
		whole.Meeting = none
		whole.Time = quantity.Null(whyFractional)
	}
	constant, constantDelta := best(func(t Threshold) quantity.Quantity { return t.Constant })
	linear, linearDelta := best(func(t Threshold) quantity.Quantity { return t.Linear })
	return []Bound{
		whole,
		bound("boundary-constant", "Theorem 3.1", 1, constant, constantDelta, whyStill),
		bound("boundary-variance", "Corollary 3.2", 1, c.Variance, none, whyStill),
		bound("boundary-linear", "Theorem 3.3", 2, linear, linearDelta, "from some pair the distance cannot fall"),
		bound("boundary-absolute", "Lemma 3.7", 8, c.Absolute, none, whyStill),
	}
}
