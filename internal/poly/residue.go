package poly

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/internal/modular"
)

// image is a polynomial modulo a prime, constant first, with no leading zero.
type image []uint64

// ring is arithmetic on images.
type ring struct{ modular.Field }

func (a image) trim() image {
	for len(a) > 0 && a[len(a)-1] == 0 {
		a = a[:len(a)-1]
	}
	return a
}

func (r ring) image(p Poly) image {
	a := make(image, len(p))
	for i, c := range p {
		a[i] = r.Reduce(c)
	}
	return a.trim()
}

func (r ring) scale(a image, c uint64) image {
	b := make(image, len(a))
	for i, x := range a {
		b[i] = r.Mul(x, c)
	}
	return b
}

func (r ring) monic(a image) image { return r.scale(a, r.Inv(a[len(a)-1])) }

func (r ring) sub(a, b image) image {
	c := make(image, max(len(a), len(b)))
	copy(c, a)
	for i, x := range b {
		c[i] = r.Sub(c[i], x)
	}
	return c.trim()
}

func reversed(a image) image {
	b := slices.Clone(a)
	slices.Reverse(b)
	return b
}

// convolve returns the coefficient of x^k in a·b, given b reversed.
func (r ring) convolve(a, reversedB image, k int) uint64 {
	from := max(0, k-len(reversedB)+1)
	to := min(k+1, len(a))
	if from >= to {
		return 0
	}
	return r.Dot(a[from:to], reversedB[len(reversedB)-1-k+from:])
}

func (r ring) mul(a, b image) image {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	c := make(image, len(a)+len(b)-1)
	rb := reversed(b)
	for k := range c {
		c[k] = r.convolve(a, rb, k)
	}
	return c
}

// divide returns the quotient and remainder of a by b ≠ 0.
func (r ring) divide(a, b image) (quotient, remainder image) {
	if len(a) < len(b) {
		return nil, a
	}
	n := len(b) - 1
	store := slices.Clone(a)
	r.reduce(store, reversed(b), r.Inv(b[n]))
	return store[n:], store[:n:n].trim()
}

// reduce overwrites a with its remainder by b and then the quotient, given b
// reversed and the inverse of its leading coefficient.
func (r ring) reduce(a, reversedB image, inverse uint64) {
	n := len(reversedB) - 1
	for k := len(a) - 1; k >= 0; k-- {
		rest := a[k]
		a[k] = 0 // so that the quotient holds only what is known of it
		a[k] = r.Sub(rest, r.convolve(a[n:], reversedB, k))
		if k >= n && inverse != 1 {
			a[k] = r.Mul(a[k], inverse)
		}
	}
}

func (r ring) rem(a, b image) image {
	_, remainder := r.divide(a, b)
	return remainder
}

// gcd returns the monic greatest common divisor, for a ≠ 0.
func (r ring) gcd(a, b image) image {
	a, b = slices.Clone(a), slices.Clone(b)
	shifted := make(image, len(b)+1)
	for len(b) > 0 {
		n := len(b) - 1
		if len(a) != n+2 || n == 0 {
			a, b = b, r.rem(a, b)
			continue
		}
		// The quotient is linear, as it nearly always is, so one pass subtracts its multiple of b.
		inverse := r.Inv(b[n])
		high := r.Mul(a[n+1], inverse)
		low := r.Mul(r.Sub(a[n], r.Mul(high, b[n-1])), inverse)
		copy(shifted[1:], b)
		r.SubtractTwo(a[:n], low, b, high, shifted)
		a, b = b, a[:n].trim()
	}
	return r.monic(a)
}

// invert returns 1/a modulo m, for coprime a and m.
func (r ring) invert(a, m image) image {
	s := image(nil)
	t := image{1}
	for a = r.rem(a, m); len(a) > 1; {
		quotient, remainder := r.divide(m, a)
		m, a, s, t = a, remainder, t, r.sub(s, r.mul(quotient, t))
	}
	return r.scale(t, r.Inv(a[0]))
}

// pow returns a^n modulo the monic m, of degree 2 or more. It is most of the cost of
// factoring a small polynomial, so its loop allocates nothing.
func (r ring) pow(a image, n uint64, m image) image {
	d := len(m) - 1
	a = r.rem(a, m)
	power := make(image, d)
	product := make(image, 2*d-1)
	reversedM := reversed(m)
	reversedA := reversed(a)
	times := func(reversedB image) {
		for k := len(product) - 1; k >= 0; k-- {
			product[k] = r.convolve(power, reversedB, k)
		}
		r.reduce(product, reversedM, 1)
		copy(power, product)
	}
	power[0] = 1
	scratch := make(image, d)
	for i := bits.Len64(n) - 1; i >= 0; i-- {
		copy(scratch, power)
		slices.Reverse(scratch)
		times(scratch)
		if n>>i&1 == 1 {
			times(reversedA)
		}
	}
	return power.trim()
}

// A linearMap acts on the polynomials modulo one of degree n. It is an n by n matrix, by rows.
type linearMap []image

// linearMap returns the map that takes 1 to first, and each further power of x to next of the image before.
func (r ring) linearMap(ctx context.Context, n int, first image, next func(image) image) linearMap {
	rows := linearMap(slices.Collect(slices.Chunk(make(image, n*n), n)))
	column := first
	for j := 0; j < n && ctx.Err() == nil; j++ {
		for i, c := range column {
			rows[i][j] = c
		}
		column = next(column)
	}
	return rows
}

// frobenius returns the map a ↦ a^P modulo m, given x^P modulo m.
func (r ring) frobenius(ctx context.Context, xToP, m image) linearMap {
	n := len(m) - 1
	timesXToP := r.linearMap(ctx, n, xToP, func(a image) image { return r.rem(append(image{0}, a...).trim(), m) })
	return r.linearMap(ctx, n, image{1}, func(a image) image { return r.apply(timesXToP, a) })
}

func (r ring) apply(rows linearMap, a image) image {
	b := make(image, len(rows))
	for i, row := range rows {
		b[i] = r.Dot(a, row)
	}
	return b.trim()
}

// factors returns irreducible factors of a monic square-free m in order of degree, among them all up to
// the given degree, and the product of the others. Those of degree d divide x^(P^d) − x.
func (r ring) factors(ctx context.Context, m image, maxDegree int) (factors []image, rest image, err error) {
	x := image{0, 1}
	power := r.pow(x, r.P, m)
	rest = m
	var toP linearMap
	random := rand.New(rand.NewPCG(1, 2))
	for d := 1; d <= maxDegree && 2*d < len(rest); d++ {
		if d == 2 {
			power = r.rem(power, rest)
			toP = r.frobenius(ctx, power, rest)
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		if d >= 2 {
			power = r.apply(toP, power)
		}
		if product := r.gcd(rest, r.sub(power, x)); len(product) > 1 {
			rest, _ = r.divide(rest, product)
			factors = append(factors, r.equalDegreeFactors(product, d, toP, random)...)
		}
	}
	if len(rest) > 1 && (len(rest)-1)/2 <= maxDegree { // so it has no proper factor
		return append(factors, rest), image{1}, nil
	}
	return factors, rest, nil
}

// equalDegreeFactors parts a product of irreducibles of degree d, as Cantor and Zassenhaus do.
// Modulo each factor the trace of a random polynomial is a random residue, and
// those at which it is a square are a random half.
func (r ring) equalDegreeFactors(product image, d int, toP linearMap, random *rand.Rand) []image {
	for len(product)-1 > d {
		trace := image{random.Uint64N(r.P), 1}
		if d > 1 {
			a := make(image, len(product)-1)
			for i := range a {
				a[i] = random.Uint64N(r.P)
			}
			trace = nil
			for range d {
				trace = r.sub(trace, a)
				a = r.apply(toP, a)
			}
			trace = r.rem(trace, product)
		}
		half := r.gcd(product, r.sub(r.pow(trace, r.P/2, product), image{1}))
		if len(half) > 1 && len(half) < len(product) {
			other, _ := r.divide(product, half)
			return append(r.equalDegreeFactors(half, d, toP, random), r.equalDegreeFactors(other, d, toP, random)...)
		}
	}
	return []image{product}
}
