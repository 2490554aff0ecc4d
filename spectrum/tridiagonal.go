package spectrum

import "math"

// tridiagonal is the matrix T of a Lanczos run, with α on its diagonal and β off it. The last β lies outside it.
// Its methods take a side, and work on −T for the bottom.
type tridiagonal struct{ alpha, beta []float64 }

// aboveSpectrum exceeds every eigenvalue of an [operator].
const aboveSpectrum = 1.001

// largest returns the largest eigenvalue, by Laguerre's iteration, which falls
// monotonically to the largest root of a polynomial whose roots are real.
// It starts from the guess x if that turns out to be above the root.
func (t tridiagonal) largest(s side, x float64) float64 {
	k := float64(len(t.alpha))
	sign := s.sign()
	if x >= aboveSpectrum || t.christoffelSum(s, x) == 0 {
		x = aboveSpectrum
	}
	for range 200 {
		// The pivots d of x − T multiply to the characteristic polynomial f. With p = d′/d and
		// q = d″/d, Laguerre's g = f′/f is Σ p, and his h = −g′ is Σ (p² − q).
		var g, h, p, q, ratio float64
		for j, alpha := range t.alpha {
			d := x - sign*alpha - ratio
			if d <= 0 {
				return x
			}
			inverse := 1 / d
			p, q = (1+ratio*p)*inverse, ratio*(q-2*p*p)*inverse
			g += p
			h = h + p*p - q
			ratio = t.beta[j] * t.beta[j] * inverse
		}
		// The factor 1+1e-10 keeps cancellation from making the step too long.
		step := k / (g + math.Sqrt(max(0, (k-1)*(k*h*(1+1e-10)-g*g))))
		x -= step
		if step < epsilon*max(math.Abs(x), 1e-3) {
			break
		}
	}
	return x
}

// christoffelSum returns Σ p_j(x)² over the run's orthonormal polynomials, or 0 if T has
// an eigenvalue above x. Its reciprocal, the Christoffel function, bounds the
// squared length of the part of the start that belongs to eigenvalues above x.
func (t tridiagonal) christoffelSum(s side, x float64) float64 {
	sign := s.sign()
	sum := 1.0
	p := 1.0
	ratio := 0.0
	for j, alpha := range t.alpha {
		d := x - sign*alpha - ratio
		if d <= 0 {
			return 0
		}
		p *= d / t.beta[j]
		sum += p * p
		ratio = t.beta[j] * t.beta[j] / d
	}
	return sum
}

// eigenvector returns an eigenvector for the largest eigenvalue, which is given, by inverse iteration
// from the first unit vector. The run may have gone on to make a poorer copy of
// it, so the vector is cut short where that leaves the least residual.
func (t tridiagonal) eigenvector(s side, largest float64) []float64 {
	shift := 4 * epsilon
	for t.christoffelSum(s, largest+shift) == 0 {
		shift *= 2
	}
	k := len(t.alpha)
	sign := s.sign()
	pivots := make([]float64, k) // of largest + shift − T
	ratio := 0.0
	for j := range pivots {
		pivots[j] = largest + shift - sign*t.alpha[j] - ratio
		ratio = t.beta[j] * t.beta[j] / pivots[j]
	}
	y := make([]float64, k)
	y[0] = 1
	for range 2 {
		for j := 1; j < k; j++ {
			y[j] += sign * t.beta[j-1] / pivots[j-1] * y[j-1]
		}
		y[k-1] /= pivots[k-1]
		for j := k - 2; j >= 0; j-- {
			y[j] = (y[j] + sign*t.beta[j]*y[j+1]) / pivots[j]
		}
		normalise(y)
	}
	return y[:t.bestLength(y)]
}

// bestLength returns the length to which to cut an eigenvector y so that its Ritz vector has the least residual.
func (t tridiagonal) bestLength(y []float64) int {
	best := len(y)
	least := math.Inf(1)
	squaredNorm := 0.0
	for j, entry := range y {
		residual := entry * entry
		squaredNorm += residual
		if j+1 < len(y) {
			residual += y[j+1] * y[j+1]
		}
		residual *= t.beta[j] * t.beta[j] / squaredNorm
		if residual < least {
			best, least = j+1, residual
		}
	}
	return best
}
