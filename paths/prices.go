package paths

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A pricing holds a price for each arc of a network, indexed by place. The prices are
// the gradient of the soft maximum Σ exp(η·load), so an arc's price rises with its load.
type pricing struct {
	capacity    []float64 // Q
	load        []float64 // what is carried, over Q
	exponential []float64 // exp(η·(load − top))
	price       []float64 // (exponential + base)/Q, for a unit that is carried

	sharpness float64 // η·top: the greater it is, the nearer the soft maximum is to the true one
	eta       float64
	top       float64 // the largest load when the prices were last set
	base      float64 // keeps an idle arc from being free, and drawing more than it can carry

	change  []float64 // by place: what a shift of the whole demand would add to η·load
	touched []int32   // the places at which change is not 0
}

const maxSharpness = 1e4

// newPricing returns a pricing with no load, in which a price is 1/Q.
func newPricing(capacity []float64) pricing {
	n := len(capacity)
	m := pricing{
		capacity: capacity, sharpness: 4,
		load: make([]float64, n), exponential: make([]float64, n), price: make([]float64, n),
		change: make([]float64, n),
	}
	m.reprice()
	return m
}

// reprice sets all prices, relative to the largest load, which it returns.
func (m *pricing) reprice() float64 {
	m.top = max(tiny, floats.Max(m.load))
	m.eta = m.sharpness / m.top
	for place, load := range m.load {
		m.exponential[place] = boundedExp(m.eta * (load - m.top))
	}
	m.base = floats.Sum(m.exponential) / float64(len(m.exponential)) / m.sharpness
	for place, exponential := range m.exponential {
		m.price[place] = (exponential + m.base) / m.capacity[place]
	}
	return m.top
}

// boundedExp is exp, kept in a range in which sums and products cannot overflow.
func boundedExp(x float64) float64 { return math.Exp(min(max(x, -100), 100)) }

// totalPrice returns the price of all of Q.
func (m *pricing) totalPrice() float64 { return floats.Dot(m.price, m.capacity) }

// mean returns what the loads pay, over the price of all of Q.
func (m *pricing) mean() float64 {
	return (floats.Dot(m.exponential, m.load) + m.base*floats.Sum(m.load)) / m.totalPrice()
}

// cost returns what a unit pays on a route.
func (m *pricing) cost(places []int32) (sum float64) {
	for _, place := range places {
		sum += m.price[place]
	}
	return sum * float64(len(places))
}

// shift moves a demand of the given weight from one route towards another, until
// they cost about the same or the most has moved. It returns the share that moved.
func (m *pricing) shift(from, to []int32, weight, most float64) float64 {
	m.touched = m.touched[:0]
	m.note(from, -weight)
	m.note(to, weight)
	share := m.balance(most)
	for _, place := range m.touched {
		if step := share * m.change[place]; step != 0 {
			m.load[place] += step / m.eta
			if math.Abs(step) < 1.0/16 { // the usual case, in which a short series will do
				m.exponential[place] *= 1 + step*(1+step*(0.5+step/6))
			} else {
				m.exponential[place] = boundedExp(m.eta * (m.load[place] - m.top))
			}
			m.price[place] = (m.exponential[place] + m.base) / m.capacity[place]
		}
		m.change[place] = 0
	}
	return share
}

// note adds to change what a route with the given weight puts on its arcs.
func (m *pricing) note(places []int32, weight float64) {
	amount := m.eta * weight * float64(len(places))
	for _, place := range places {
		if m.change[place] == 0 {
			m.touched = append(m.touched, place)
		}
		m.change[place] += amount / m.capacity[place]
	}
}

// balance returns the share at which what the arcs that gain would charge is about
// what those that lose would save. The logarithm of their ratio is nearly linear in
// it, so Newton's method is used on that, within a bracket.
func (m *pricing) balance(most float64) float64 {
	share := 0.0
	lo, hi := 0.0, most
	first := 0.0 // the logarithm of the ratio before any shift
	for try := range 12 {
		var charge, saving, rise, fall, steepest float64
		for _, place := range m.touched {
			change := m.change[place]
			exponential := m.exponential[place]
			if share > 0 {
				exponential = boundedExp(m.eta*(m.load[place]-m.top) + share*change)
			}
			if change > 0 {
				charge += change * (exponential + m.base)
				rise += change * change * exponential
				steepest = max(steepest, change)
			} else {
				saving -= change * (exponential + m.base)
				fall += change * change * exponential
			}
		}
		excess := math.Log(charge / saving)
		if try == 0 {
			first = excess
		}
		if !(first < -1e-4) { // or is not a number
			return 0
		}
		if excess < 0 {
			lo = share
		} else {
			hi = share
		}
		if lo == most || math.Abs(excess) < -first/4 {
			return share
		}
		// No arc is taken far past the top in one step, where its exponential is no guide.
		next := min(most, share-excess/(rise/charge+fall/saving), share+(m.sharpness+4)/steepest)
		switch {
		case charge == 0:
			return most
		case try == 0 && next*steepest < 0.5:
			return next
		case !(next > lo && next <= hi):
			next = (lo + hi) / 2
		}
		share = next
	}
	return lo
}
