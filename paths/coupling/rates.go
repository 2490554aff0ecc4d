package coupling

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// rates is a pair chain in floating point, with its classes in the order of their
// nearness to meeting. Q is its matrix among the pairs that have not met.
type rates struct {
	offsets []int32
	later   []int32 // where the entries of a row that lead to later classes begin
	targets []int32 // never the class itself
	probs   []float64
	// The probabilities of staying, of meeting, and of leaving for any other class.
	stay, meet, leave []float64
	// slack bounds the relative error of a sum over one row, the entries' own included.
	slack float64
}

// tiny bounds what one row can lose by underflow, for a vector of numbers up to 1.
const tiny = 0x1p-1000

// rates needs every pair to be able to meet.
func (c *PairChain) rates() *rates {
	if c.floats != nil {
		return c.floats
	}
	n, widest, entries := c.Len(), 0, 0
	place := make([]int32, n)
	for i, class := range c.order {
		place[class] = int32(i)
		widest = max(widest, len(c.classes[class].steps))
		entries += len(c.classes[class].steps)
	}
	r := &rates{
		offsets: make([]int32, 1, n+1), later: make([]int32, n), targets: make([]int32, 0, entries),
		probs: make([]float64, 0, entries),
		stay:  make([]float64, n), meet: make([]float64, n), leave: make([]float64, n),
		slack: float64(widest+8) * 0x1p-52,
	}
	for i, number := range c.order {
		class := &c.classes[number]
		for _, earlier := range [2]bool{true, false} {
			r.later[i] = int32(len(r.targets))
			for _, o := range class.steps {
				if (o.to == met || place[o.to] < int32(i)) != earlier {
					continue
				}
				switch p := o.mass.FloatOver(class.total); o.to {
				case number:
					r.stay[i] = p
				case met:
					r.meet[i], r.leave[i] = p, r.leave[i]+p
				default:
					r.targets = append(r.targets, place[o.to])
					r.probs = append(r.probs, p)
					r.leave[i] += p
				}
			}
		}
		r.offsets = append(r.offsets, int32(len(r.targets)))
	}
	c.floats = r
	return r
}

// sum adds up the entries from lo to hi, each times its target's element of v.
func (r *rates) sum(lo, hi int32, v []float64) (sum float64) {
	probs := r.probs[lo:hi]
	for k, j := range r.targets[lo:hi] {
		sum += probs[k] * v[j]
	}
	return sum
}

// advance sets next to Q·u.
func (r *rates) advance(next, u []float64) {
	for i := range next {
		next[i] = r.stay[i]*u[i] + r.sum(r.offsets[i], r.offsets[i+1], u)
	}
}

// sweep solves (I−Q)·z = v as if no step led to a later class.
func (r *rates) sweep(z, v []float64) {
	for i := range z {
		z[i] = (v[i] + r.sum(r.offsets[i], r.later[i], z)) / r.leave[i]
	}
}

// swept sets out to (I−Q)·z, for the z that sweep makes of v.
func (r *rates) swept(out, z, v []float64) {
	r.sweep(z, v)
	for i := range out {
		out[i] = v[i] - r.sum(r.later[i], r.offsets[i+1], z)
	}
}

// residual sets res to 1 − (I−Q)·h, and returns bounds on all the true elements of (I−Q)·h.
// It sums differences, so that nothing cancels when a chain seldom moves.
func (r *rates) residual(res, h []float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	lost := tiny * (1 + 2*floats.Norm(h, math.Inf(1)))
	for i := range res {
		sum := r.meet[i] * h[i]
		size := math.Abs(sum)
		for k := r.offsets[i]; k < r.offsets[i+1]; k++ {
			term := r.probs[k] * (h[i] - h[r.targets[k]])
			sum, size = sum+term, size+math.Abs(term)
		}
		res[i] = 1 - sum
		lo = min(lo, sum-size*r.slack-lost)
		hi = max(hi, sum+size*r.slack+lost)
	}
	return lo, hi
}

// improve adds to h an approximate solution of (I−Q)·x = res, by at most the given number
// of rounds of BiCGSTAB with a Gauss–Seidel sweep as preconditioner. It spoils res, and
// returns the rounds that it took.
func (r *rates) improve(ctx context.Context, h, res []float64, rounds int) (round int) {
	n := len(h)
	room := make([]float64, 5*n)
	shadow := room[:n]
	p := room[n : 2*n]
	v := room[2*n : 3*n]
	t := room[3*n : 4*n]
	z := room[4*n:]
	for i := range shadow { // no structure of the chain makes this orthogonal to the residuals
		shadow[i] = 1 + math.Mod(float64(i)*math.Phi, 1)
	}
	goal := max(1e-15, 1e-10*floats.Norm(res, math.Inf(1)))
	rho, alpha, omega := 1.0, 1.0, 1.0
	for ; round < rounds && ctx.Err() == nil && floats.Norm(res, math.Inf(1)) > goal; round++ {
		next := floats.Dot(shadow, res)
		floats.AddScaled(p, -omega, v)
		floats.AddScaledTo(p, res, next/rho*alpha/omega, p)
		r.swept(v, z, p)
		rho = next
		alpha = next / floats.Dot(shadow, v)
		if !usable(alpha) {
			break
		}
		floats.AddScaled(h, alpha, z)
		floats.AddScaled(res, -alpha, v)
		r.swept(t, z, res)
		omega = floats.Dot(t, res) / floats.Dot(t, t)
		if !usable(omega) {
			break
		}
		floats.AddScaled(h, omega, z)
		floats.AddScaled(res, -omega, t)
	}
	return round + 1
}

func usable(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }
