package modular

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

// Rates is the part of a transition matrix P that is off the diagonal, by
// compressed rows, with a dictionary of its distinct values.
type Rates struct {
	// Unit is the factor that the rates have in common, such as 1 − h for a chain
	// that holds with probability h. Taking it out keeps the integers small.
	Unit *big.Rat

	offsets  []int
	targets  []int32
	code     func(entry int) int
	num, den []*big.Int // of each value over Unit
}

// NewRates describes the matrix whose entry e is values[code(e)].
func NewRates(offsets []int, targets []int32, values []*big.Rat, code func(entry int) int) *Rates {
	r := &Rates{Unit: big.NewRat(1, 1), offsets: offsets, targets: targets, code: code}
	var num, den big.Int
	for _, v := range values {
		num.GCD(nil, nil, &num, v.Num())
		den.GCD(nil, nil, &den, v.Denom())
	}
	for _, v := range values {
		r.num = append(r.num, new(big.Int).Quo(v.Num(), &num))
		r.den = append(r.den, new(big.Int).Quo(v.Denom(), &den))
	}
	if len(values) > 0 {
		r.Unit.SetFrac(&num, &den)
	}
	return r
}

// Laplacian returns integers a and d with I − P = Unit·diag(d)⁻¹·a on the given
// ascending states, which no transition leaves. Nil stands for all states. The
// last entry of each row is on the diagonal.
func (r *Rates) Laplacian(states []int) (a Matrix, d []*big.Int) {
	n := len(states)
	if states == nil {
		n = len(r.offsets) - 1
	}
	a = make(Matrix, n)
	d = zeros(n)
	for i := range a {
		x := i
		if states != nil {
			x = states[i]
		}
		first := r.offsets[x]
		end := r.offsets[x+1]
		d[i].SetInt64(1)
		for e := first; e < end; e++ {
			fraction.LCM(d[i], r.den[r.code(e)])
		}
		row := Row{Columns: append(slices.Clone(r.targets[first:end]), int32(i)), Values: zeros(end - first + 1)}
		diagonal := row.Values[end-first]
		for k, v := range row.Values[:end-first] {
			code := r.code(first + k)
			diagonal.Add(diagonal, v.Quo(d[i], r.den[code]).Mul(v, r.num[code]))
			v.Neg(v)
			if states != nil {
				j, _ := slices.BinarySearch(states, int(row.Columns[k]))
				row.Columns[k] = int32(j)
			}
		}
		a[i] = row
	}
	return a, d
}
