package mixing

import (
	"context"
	"math"
	"math/big"
)

// A series writes the passage of time t as Σ w[k]·F_k(P), over first ≤ k ≤ degree,
// where the weights w are the law of a random variable K.
//
// If F_k is the kth power, K is the number of steps made: t itself, or in
// continuous time a Poisson variable. If F_k is the kth Chebyshev polynomial, K is
// how far a simple random walk on the integers strays in those steps: put
// P = (z + 1/z)/2 and expand. That needs a degree of the order of √t, not t, but
// the polynomials are bounded only for a reversible chain.
type series struct {
	t             float64
	continuous    bool
	chebyshev     bool
	accuracy      int     // K falls outside first..degree with probability ≤ 2^-accuracy
	first, degree float64 // whole numbers; the degree is +Inf if it is out of reach
}

// A series with more weights than maxWeights, or for a time past maxDegree, is out of reach.
const (
	maxWeights = 1 << 21
	maxDegree  = 1 << 40
)

// newSeries cuts the tails by the inequalities of Hoeffding, Bernstein and Chernoff.
func newSeries(t float64, continuous, chebyshev bool, accuracy int) series {
	s := series{t: t, continuous: continuous, chebyshev: chebyshev, accuracy: accuracy}
	a := float64(accuracy+2) * math.Ln2 // each of two tails gets e^-a, with a bit to spare
	hoeffding := math.Ceil(math.Sqrt(2 * a * t))
	bernstein := math.Ceil(a/3 + math.Sqrt(a*a/9+2*a*t))
	switch {
	case chebyshev && continuous:
		s.degree = bernstein
	case chebyshev:
		s.degree = min(hoeffding, t)
	case continuous:
		s.first = max(0, math.Floor(t)-hoeffding)
		s.degree = math.Ceil(t) + bernstein
		for k := s.degree; t < a && k > t+1 && k*math.Log(k/t)-k+t >= a; k-- {
			s.degree = k - 1
		}
	default:
		s.first, s.degree = t, t
	}
	if t > maxDegree || s.degree-s.first > maxWeights {
		s.degree = math.Inf(1)
	}
	return s
}

// weights returns w[first..degree] for the exact time t, with nil for 0, and a
// bound on their distance from the whole law of K in the 1-norm.
func (s series) weights(ctx context.Context, t *big.Float) (w []*big.Float, tailError *big.Float, err error) {
	// The spare bits put all rounding here far below the tails.
	number := func(k int) *big.Float { return new(big.Float).SetPrec(uint(s.accuracy + 96)).SetInt64(int64(k)) }
	w = make([]*big.Float, int(s.degree-s.first)+1)
	tailError = ldexp(3, -s.accuracy)
	switch {
	case s.chebyshev && s.continuous:
		shortfall := besselWeights(ctx, w, t, number)
		tailError = addUp(tailError, shortfall, shortfall)
	case s.chebyshev:
		steps := int(s.t)
		term := number(1)
		for k := steps % 2; k < len(w) && ctx.Err() == nil; k += 2 {
			w[k] = term
			term = number(steps - k)
			term.Quo(term.Mul(term, w[k]), number(steps+k+2))
		}
	default:
		w[0] = number(1)
		for k := 1; k < len(w) && ctx.Err() == nil; k++ {
			w[k] = number(0).Mul(w[k-1], t)
			w[k].Quo(w[k], number(int(s.first)+k))
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	if s.chebyshev && w[0] != nil {
		w[0].SetMantExp(w[0], -1) // the walk reaches every other distance on both sides
	}
	sum := number(0)
	for _, term := range w {
		if term != nil {
			sum.Add(sum, term)
		}
	}
	for _, term := range w {
		if term != nil {
			term.Quo(term, sum)
		}
	}
	return w, tailError, nil
}

// besselWeights sets w[k] to a lower bound on I_k(t)/I_0(t), and returns a bound on
// the shortfall of all of them, relative to their sum. The ratios r[k] = I_k/I_{k-1}
// lie in [0,1] and obey r[k] = 1/(2k/t + r[k+1]), which narrows that interval quickly.
func besselWeights(ctx context.Context, w []*big.Float, t *big.Float, number func(int) *big.Float) *big.Float {
	one := number(1)
	upper := make([]*big.Float, len(w))
	lo := number(0)
	hi := one
	for k := len(w) - 1; k > 0 && ctx.Err() == nil; k-- {
		base := number(2 * k)
		base.Quo(base, t)
		lo, hi = number(0).Add(base, hi), number(0).Add(base, lo)
		lo.Quo(one, lo)
		hi.Quo(one, hi)
		if hi.Cmp(one) > 0 {
			hi.Set(one)
		}
		w[k], upper[k] = lo, hi
	}
	w[0] = number(1)
	upper[0] = one
	sum := number(1)
	shortfall := number(0)
	gap := number(0)
	sum.SetMantExp(sum, -1)
	for k := 1; k < len(w) && ctx.Err() == nil; k++ {
		w[k].Mul(w[k], w[k-1])
		upper[k].Mul(upper[k], upper[k-1])
		sum.Add(sum, w[k])
		shortfall.Add(shortfall, gap.Sub(upper[k], w[k]))
	}
	return shortfall.Quo(shortfall.Abs(shortfall), sum)
}
