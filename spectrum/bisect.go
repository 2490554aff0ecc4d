package spectrum

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A bracket is an interval, given by its middle, that holds the eigenvalues from..to−1, counted upwards.
type bracket struct {
	middle   float64
	from, to int
}

// bisect returns the eigenvalues of a tridiagonal matrix of order n, ascending, by bisection on Sturm counts.
// It does more arithmetic than the QR iteration, but on whole vectors and on every thread.
func bisect(ctx context.Context, level kernel.Level, t kernel.Tridiagonal, n int) ([]float64, error) {
	const perTask = 8 * kernel.SturmPoints
	values := make([]float64, n)
	return values, work.Each(ctx, (n+perTask-1)/perTask, func(_, task int) error {
		brackets := []bracket{{middle: 0, from: task * perTask, to: min(n, (task+1)*perTask)}} // (−2, 2)
		var spare []bracket
		for radius := 1.0; radius >= epsilon; radius /= 2 {
			halves := appendHalves(spare[:0], level, t, brackets, radius)
			brackets, spare = halves, brackets
		}
		for _, b := range brackets {
			for i := b.from; i < b.to; i++ {
				values[i] = b.middle
			}
		}
		return nil
	})
}

// appendHalves appends those halves of the brackets that hold an eigenvalue. Each half has the given radius.
func appendHalves(
	halves []bracket, level kernel.Level, t kernel.Tridiagonal, brackets []bracket, radius float64,
) []bracket {
	for group := range slices.Chunk(brackets, kernel.SturmPoints) {
		var points [kernel.SturmPoints]float64
		for i, b := range group {
			points[i] = b.middle
		}
		counts := level.CountBelow(t, points[:len(group)])
		for i, b := range group {
			split := min(max(counts[i], b.from), b.to)
			if b.from < split {
				halves = append(halves, bracket{b.middle - radius, b.from, split})
			}
			if split < b.to {
				halves = append(halves, bracket{b.middle + radius, split, b.to})
			}
		}
	}
	return halves
}
