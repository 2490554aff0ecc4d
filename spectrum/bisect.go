package spectrum

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A bracket is an interval that holds the eigenvalues from..to−1, counted upwards.
type bracket struct {
	middle   float64
	from, to int
}

// bisect returns the eigenvalues of a tridiagonal matrix of order n, ascending. It does
// more arithmetic than the QR iteration, but on whole vectors and on every thread.
func bisect(ctx context.Context, level kernel.Level, t kernel.Tridiagonal, n int) ([]float64, error) {
	const share = 8 * kernel.SturmPoints
	values := make([]float64, n)
	return values, work.Each(ctx, (n+share-1)/share, func(_, task int) error {
		var halves []bracket
		brackets := []bracket{{0, task * share, min(n, (task+1)*share)}}
		for step := 1.0; step >= 0x1p-52; step /= 2 {
			for group := range slices.Chunk(brackets, kernel.SturmPoints) {
				var points [kernel.SturmPoints]float64
				for i, b := range group {
					points[i] = b.middle
				}
				counts := level.CountBelow(t, &points)
				for i, b := range group {
					split := min(max(counts[i], b.from), b.to)
					if b.from < split {
						halves = append(halves, bracket{b.middle - step, b.from, split})
					}
					if split < b.to {
						halves = append(halves, bracket{b.middle + step, split, b.to})
					}
				}
			}
			brackets, halves = halves, brackets[:0]
		}
		for _, b := range brackets {
			for i := b.from; i < b.to; i++ {
				values[i] = b.middle
			}
		}
		return nil
	})
}
