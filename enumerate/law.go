package enumerate

import (
	"context"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/quantity"
)

// A Law is a stationary law, and how well it is known.
type Law struct {
	// Fractions is the law if that is exact. Otherwise it holds approximations, which are
	// binary fractions that do not underflow. Its zeros are exact in either case.
	Fractions
	Status quantity.Status // Exact or Certified
	// Error is a proved bound on the relative error: each probability lies between 1 − Error
	// and 1 + Error times its approximation. It is 0 if the law is exact.
	Error float64
}

// Quantity returns π(x).
func (l *Law) Quantity(x int) quantity.Quantity { return l.Enclose(l.At(x), 1) }

// Least returns the least probability.
func (l *Law) Least() quantity.Quantity { return l.Enclose(l.Min(), 1) }

// Enclose returns the quantity that r ≥ 0 approximates, where r was computed exactly from the
// approximations, by multiplying and dividing so many sums of them with positive coefficients.
func (l *Law) Enclose(r *big.Rat, factors int) quantity.Quantity {
	if l.Status == quantity.Exact {
		return quantity.Rat(r)
	}
	// Each factor moves r by at most 1/(1 − Error), and (1 − Error)^k ≥ 1 − k·Error.
	shrink := new(big.Rat).SetFloat64(math.Nextafter(1-float64(factors)*l.Error, 0))
	if shrink.Sign() <= 0 {
		return quantity.Between(l.Status, new(big.Rat), nil).WithValue(r)
	}
	return quantity.Between(l.Status, new(big.Rat).Mul(r, shrink), new(big.Rat).Quo(r, shrink)).WithValue(r)
}

// StationaryLaw returns the law that [Matrix.Stationary] defines, with its status.
func (m *Matrix) StationaryLaw(ctx context.Context) (*Law, error) {
	return m.later.law.get(ctx, func() (*Law, error) {
		pi, err := m.Stationary(ctx)
		return &Law{Fractions: pi, Status: quantity.Exact}, err
	})
}
