package paths

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A market prices the places of a network by their loads.
type market struct {
	capacity []float64 // Q
	load     []float64 // what is carried, over Q
	heat     []float64 // exp(η·(load − top))
	price    []float64 // (heat + base)/Q, for a unit that is carried

	sharpness float64 // η·top
	eta, top  float64
	base      float64 // keeps an idle arc from being free, and drawing more than it can carry

	change  []float64 // by place: what a shift of the whole demand would add to η·load
	touched []int32
}

const maxSharpness = 1e4

// newMarket returns a market with no load, in which a price is 1/Q.
func newMarket(capacity []float64) market {
	n := len(capacity)
	m := market{
		capacity: capacity, sharpness: 4,
		load: make([]float64, n), heat: make([]float64, n), price: make([]float64, n), change: make([]float64, n),
	}
	m.reprice()
	return m
}

// reprice sets all prices, relative to the largest load, which it returns.
func (m *market) reprice() float64 {
	m.top = max(tiny, floats.Max(m.load))
	m.eta = m.sharpness / m.top
	for place, load := range m.load {
		m.heat[place] = boundedExp(m.eta * (load - m.top))
	}
	m.base = floats.Sum(m.heat) / float64(len(m.heat)) / m.sharpness
	for place, heat := range m.heat {
		m.price[place] = (heat + m.base) / m.capacity[place]
	}
	return m.top
}

func boundedExp(x float64) float64 { return math.Exp(min(max(x, -100), 100)) }

// worth returns the price of all of Q.
func (m *market) worth() float64 { return floats.Dot(m.price, m.capacity) }

// mean returns what the loads pay, over the price of all of Q.
func (m *market) mean() float64 {
	return (floats.Dot(m.heat, m.load) + m.base*floats.Sum(m.load)) / m.worth()
}

// cost returns what a unit pays on a route.
func (m *market) cost(places []int32) (sum float64) {
	for _, place := range places {
		sum += m.price[place]
	}
	return sum * float64(len(places))
}

// shift moves a demand of the given weight from one route towards another, until
// they cost about the same or the most has moved. It returns the share that moved.
func (m *market) shift(from, to []int32, weight, most float64) float64 {
	m.touched = m.touched[:0]
	m.note(from, -weight)
	m.note(to, weight)
	share := m.balance(most)
	for _, place := range m.touched {
		if step := share * m.change[place]; step != 0 {
			m.load[place] += step / m.eta
			if math.Abs(step) < 1.0/16 { // the usual case, in which a short series will do
				m.heat[place] *= 1 + step*(1+step*(0.5+step/6))
			} else {
				m.heat[place] = boundedExp(m.eta * (m.load[place] - m.top))
			}
			m.price[place] = (m.heat[place] + m.base) / m.capacity[place]
		}
		m.change[place] = 0
	}
	return share
}

func (m *market) note(places []int32, weight float64) {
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
func (m *market) balance(most float64) float64 {
	share, lo, hi, first := 0.0, 0.0, most, 0.0
	for try := range 12 {
		var charge, saving, rise, fall, steepest float64
		for _, place := range m.touched {
			change, heat := m.change[place], m.heat[place]
			if share > 0 {
				heat = boundedExp(m.eta*(m.load[place]-m.top) + share*change)
			}
			if change > 0 {
				charge = charge + change*(heat+m.base)
				rise = rise + change*change*heat
				steepest = max(steepest, change)
			} else {
				saving = saving - change*(heat+m.base)
				fall = fall + change*change*heat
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
		// No arc is taken far past the top in one step, where its heat says nothing.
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
