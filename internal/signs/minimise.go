package signs

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// memory is the number of corrections that the minimiser keeps.
const memory = 6

// A correction is a step of the minimiser, and the change in the gradient that came of it.
type correction struct {
	step, change []float64
	product      float64 // of the two
}

// minimise moves unit vectors downhill by the limited-memory BFGS method, and returns how often it evaluated
// the Lagrangian. gonum's method is not used because its vector arithmetic would take most of the time.
//
// The variables are vectors u of any length, with v = u/|u|. Each starts with the root of its curvature as its
// length, which makes the second derivatives by all of them alike.
func minimise(ctx context.Context, l *lagrangian, v vectors, iterations int) (evaluations int) {
	u := v.clone()
	for i, curvature := range l.curvature {
		u.scale(i, math.Sqrt(curvature))
	}
	inverseLengths := make([]float64, v.n)
	// evaluate sets v from u, and leaves in l.gradient the gradient by u.
	evaluate := func() float64 {
		evaluations++
		copy(v.data, u.data)
		for i := range v.n {
			inverseLengths[i] = 1 / math.Sqrt(u.dot(i, u, i))
			v.scale(i, inverseLengths[i])
		}
		value := l.evaluate(v)
		for i := range v.n {
			radial := l.gradient.dot(i, v, i)
			for p := range v.panels() {
				g, vi := l.gradient.part(p, i), v.part(p, i)
				for k := range g {
					g[k] = (g[k] - radial*vi[k]) * inverseLengths[i]
				}
			}
		}
		return value
	}

	value := evaluate()
	var history []correction
	next := correction{step: make([]float64, len(u.data)), change: make([]float64, len(u.data))}
	for iteration := 0; iteration < iterations && ctx.Err() == nil; iteration++ {
		gradient := l.gradient.data
		descend(next.step, gradient, history)
		slope := floats.Dot(next.step, gradient)
		if !(slope < -1e-14) {
			break
		}
		copy(next.change, gradient)
		floats.Add(u.data, next.step)
		after := evaluate()
		for halvings := 0; after > value+1e-4*slope && halvings < 20; halvings++ { // Armijo's rule
			slope /= 2
			floats.Scale(0.5, next.step)
			floats.Sub(u.data, next.step)
			after = evaluate()
		}
		value = after
		floats.SubTo(next.change, gradient, next.change)
		next.product = floats.Dot(next.step, next.change)
		if !(next.product > 0) {
			continue
		}
		history = append(history, next)
		if len(history) > memory {
			next = history[0]
			history = slices.Delete(history, 0, 1)
		} else {
			next = correction{step: make([]float64, len(u.data)), change: make([]float64, len(u.data))}
		}
	}
	return evaluations
}

// descend sets step to minus the gradient times the inverse Hessian that the corrections suggest, by
// Nocedal's two loops.
func descend(step, gradient []float64, history []correction) {
	floats.ScaleTo(step, -1, gradient)
	if len(history) == 0 {
		floats.Scale(0.25, step)
		return
	}
	shares := make([]float64, len(history))
	for k, c := range slices.Backward(history) {
		shares[k] = floats.Dot(c.step, step) / c.product
		floats.AddScaled(step, -shares[k], c.change)
	}
	last := history[len(history)-1]
	floats.Scale(last.product/floats.Dot(last.change, last.change), step)
	for k, c := range history {
		floats.AddScaled(step, shares[k]-floats.Dot(c.change, step)/c.product, c.step)
	}
}
