// Package factorial has factorials and their ratios, both exactly and as logarithms with a bounded error.
package factorial

import (
	"math"
	"math/big"
	"slices"
	"sync"
)

// tabled is the number of factorials, from 0!, that are computed once and kept.
const tabled = 1 << 10

var exact = sync.OnceValue(func() *[tabled]*big.Int {
	table := [tabled]*big.Int{big.NewInt(1)}
	for n := 1; n < tabled; n++ {
		table[n] = new(big.Int).Mul(table[n-1], big.NewInt(int64(n)))
	}
	return &table
})

var logs = sync.OnceValue(func() *[tabled]float64 {
	var table [tabled]float64
	for n := range table {
		table[n], _ = math.Lgamma(float64(n + 1))
	}
	return &table
})

// Of returns n!, which must not be modified.
func Of(n int) *big.Int {
	if n < tabled {
		return exact()[n]
	}
	return new(big.Int).MulRange(1, int64(n))
}

// Ratio returns the product of the factorials of some numbers over that of others. It cancels prime
// by prime, since a greatest common divisor would take quadratic time. Its memory is linear in the
// largest number.
func Ratio(above, below []int) *big.Rat {
	largest := slices.Max(slices.Concat(above, below, []int{1}))
	power := make([]int, largest+1) // of each factor
	for _, n := range above {
		power[n]++
	}
	for _, n := range below {
		power[n]--
	}
	for n := largest; n > 1; n-- {
		power[n-1] += power[n]
	}
	divisor := make([]int32, largest+1) // a prime that divides each composite number
	for p := 2; p*p <= largest; p++ {
		for n := p * p; divisor[p] == 0 && n <= largest; n += p {
			divisor[n] = int32(p)
		}
	}
	var numerator, denominator []*big.Int
	for n := largest; n > 1; n-- {
		switch p := int(divisor[n]); {
		case p != 0:
			power[p] += power[n]
			power[n/p] += power[n]
		case power[n] > 0:
			numerator = append(numerator, raise(n, power[n]))
		case power[n] < 0:
			denominator = append(denominator, raise(n, -power[n]))
		}
	}
	ratio := big.NewRat(1, 1)
	ratio.Num().Set(product(numerator))
	ratio.Denom().Set(product(denominator))
	return ratio
}

func raise(base, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
}

// product multiplies by halves, so that the long multiplications are few.
func product(factors []*big.Int) *big.Int {
	switch len(factors) {
	case 0:
		return big.NewInt(1)
	case 1:
		return factors[0]
	}
	half := len(factors) / 2
	return new(big.Int).Mul(product(factors[:half]), product(factors[half:]))
}

// LogError bounds the relative error of [Log].
const LogError = 0x1p-49

// Log returns ln n!.
func Log(n int) float64 {
	if n < tabled {
		return logs()[n]
	}
	log, _ := math.Lgamma(float64(n + 1))
	return log
}

// LogProduct returns the logarithm of the product of the numbers' factorials.
func LogProduct(numbers []int) float64 {
	sum := 0.0
	for _, n := range numbers {
		sum += Log(n)
	}
	return sum
}

// LogRatio returns ln(m!/n!). Its error, which [LogRatioSlack] bounds, grows with m − n and not with m and n.
func LogRatio(m, n int) float64 {
	switch {
	case min(m, n) < tabled:
		return Log(m) - Log(n)
	case m < n:
		return -LogRatio(n, m)
	}
	// This is the difference of two of Stirling's series, whose next terms are below 10⁻¹⁸.
	x := float64(m)
	y := float64(n)
	gap := float64(m - n)
	series := func(z float64) float64 { return (1 - 1/(30*z*z)) / (12 * z) }
	return gap*(math.Log(x)-1) + (y+0.5)*math.Log1p(gap/y) + series(x) - series(y)
}

// LogRatioSlack bounds the error of [LogRatio] for numbers that differ by gap. No term there exceeds
// 44·(|gap| + tabled), since logarithms of integers are below 44, and the bound allows 2⁻⁴⁷ of that.
func LogRatioSlack(gap int) float64 { return 44 * float64(max(gap, -gap)+tabled) * 0x1p-47 }
