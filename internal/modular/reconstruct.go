package modular

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
)

// expansion is a vector known to some digits in base p, lowest first.
type expansion struct {
	digits [][]uint64
	powers map[int]*big.Int // of p
}

// power works out p^k, and the powers that value needs for k digits.
func (e expansion) power(k int) *big.Int {
	if e.powers[k] == nil {
		e.powers[k] = new(big.Int).Mul(e.power(k/2), e.power(k-k/2))
	}
	return e.powers[k]
}

// value returns the number that digits from to from+k−1 of an entry make.
func (e expansion) value(entry int32, from, k int) *big.Int {
	if k == 1 {
		return new(big.Int).SetUint64(e.digits[from][entry])
	}
	high := e.value(entry, from+k/2, k-k/2)
	return high.Mul(high, e.powers[k/2]).Add(high, e.value(entry, from, k/2))
}

// reconstructSolution returns the solution that begins with the given digits, or nil if they
// are too few. Entries share most of their denominator, so few need Euclid's
// algorithm: the others become small once multiplied by the denominator so far.
func (s *Solver) reconstructSolution(ctx context.Context, digits [][]uint64, free int) ([]*big.Int, error) {
	e := expansion{digits, map[int]*big.Int{1: new(big.Int).SetUint64(s.f.P)}}
	// A numerator is fixed by about half of the digits, and the next only test it.
	all := len(digits)
	few := min(len(digits)/2+2, len(digits))
	modulus, short := e.power(all), e.power(few)
	limit := (modulus.BitLen() - 2) / 2
	if all < 64 {
		ctx = work.WithThreads(ctx, 1)
	}
	v := zeros(len(s.a))
	den := v[free].SetInt64(1)
	// Batches grow while the denominator stays as it is.
	for rest, size := s.steps, 1; len(rest) > 0; size *= 2 {
		batch := rest[max(len(rest)-size, 0):]
		err := work.Each(ctx, len(batch), func(_, i int) error {
			if x := e.value(batch[i].column, 0, few); x.Sign() != 0 {
				v[batch[i].column] = Balance(x.Mul(x, den), short)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		for _, step := range slices.Backward(batch) {
			rest = rest[:len(rest)-1]
			if v[step.column].BitLen() <= limit {
				continue
			}
			x := e.value(step.column, 0, all)
			x, extra := reconstruct(ctx, x.Mul(x, den), modulus, limit, limit-den.BitLen()+1)
			if x == nil {
				return nil, ctx.Err()
			}
			for _, earlier := range v {
				earlier.Mul(earlier, extra)
			}
			v[step.column] = x
			size = 1
			break
		}
	}
	for i := range s.steps {
		if s.a[s.steps[i].row].Dot(v).Sign() != 0 || ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return v, nil
}

// Balance sets x to the integer of least magnitude that equals it modulo m.
func Balance(x, m *big.Int) *big.Int {
	if x.Mod(x, m).BitLen() >= m.BitLen()-1 && new(big.Int).Lsh(x, 1).Cmp(m) > 0 {
		x.Sub(x, m)
	}
	return x
}

// reconstruct returns num and den > 0, of at most the given sizes in bits, with
// num = den·x modulo m. They are nil if there are none, or if ctx ends. They are the
// first remainder of Euclid's algorithm that is small enough, and its cofactor.
func reconstruct(ctx context.Context, x, m *big.Int, numBits, denBits int) (num, den *big.Int) {
	r := [2]*big.Int{new(big.Int).Set(m), x.Mod(x, m)}
	t := [2]*big.Int{new(big.Int), big.NewInt(1)}
	var q, u, w, c big.Int
	for r[1].BitLen() > numBits {
		if steps := lehmer(r[0], r[1]); steps[1] != 0 && r[1].BitLen() > numBits+128 {
			for _, pair := range [...][2]*big.Int{r, t} {
				q.Mul(pair[0], c.SetInt64(steps[0]))
				u.Mul(pair[0], c.SetInt64(steps[2]))
				pair[0].Add(&q, w.Mul(pair[1], c.SetInt64(steps[1])))
				pair[1].Add(&u, w.Mul(pair[1], c.SetInt64(steps[3])))
			}
		} else {
			q.QuoRem(r[0], r[1], r[0])
			t[0].Sub(t[0], u.Mul(&q, t[1]))
			r[0], r[1], t[0], t[1] = r[1], r[0], t[1], t[0]
		}
		if t[1].BitLen() > denBits || ctx.Err() != nil {
			return nil, nil
		}
	}
	if t[1].Sign() < 0 {
		return r[1].Neg(r[1]), t[1].Neg(t[1])
	}
	return r[1], t[1]
}

// lehmer returns, as a matrix by rows, the steps of Euclid's algorithm on x > y that
// their leading bits determine.
func lehmer(x, y *big.Int) [4]int64 {
	shift := uint(max(x.BitLen()-61, 0))
	u, v := new(big.Int).Rsh(x, shift).Int64(), new(big.Int).Rsh(y, shift).Int64()
	a, b, c, d := int64(1), int64(0), int64(0), int64(1)
	for v+c != 0 && v+d != 0 && (u+a)/(v+c) == (u+b)/(v+d) {
		q := (u + a) / (v + c)
		a, b, c, d, u, v = c, d, a-q*c, b-q*d, v, u-q*v
	}
	return [4]int64{a, b, c, d}
}
