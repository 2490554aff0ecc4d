package exercise

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/quantity"
)

// Arithmetic for the steps that a solution shows. No argument is changed.

func frac(a, b int) *big.Rat       { return big.NewRat(int64(a), int64(b)) }
func sub(a, b *big.Rat) *big.Rat   { return new(big.Rat).Sub(a, b) }
func div(a, b *big.Rat) *big.Rat   { return new(big.Rat).Quo(a, b) }
func abs(a *big.Rat) *big.Rat      { return new(big.Rat).Abs(a) }
func less(a, b *big.Rat) bool      { return a.Cmp(b) < 0 }
func least(r ...*big.Rat) *big.Rat { return slices.MinFunc(r, (*big.Rat).Cmp) }
func most(r ...*big.Rat) *big.Rat  { return slices.MaxFunc(r, (*big.Rat).Cmp) }
func numerator(a *big.Rat) int     { return int(a.Num().Int64()) }

func add(terms ...*big.Rat) *big.Rat {
	sum := new(big.Rat)
	for _, term := range terms {
		sum.Add(sum, term)
	}
	return sum
}

func mul(factors ...*big.Rat) *big.Rat {
	product := frac(1, 1)
	for _, factor := range factors {
		product.Mul(product, factor)
	}
	return product
}

func pow(a *big.Rat, n int) *big.Rat { return mul(slices.Repeat([]*big.Rat{a}, n)...) }

// differences returns the terms whose sum is twice the total variation distance.
func differences(p, q []*big.Rat) []*big.Rat {
	return each(ints.UpTo[int](len(p)), func(i int) *big.Rat { return abs(sub(p[i], q[i])) })
}

// overlap returns the entrywise minimum of two laws.
func overlap(p, q []*big.Rat) []*big.Rat {
	return each(ints.UpTo[int](len(p)), func(i int) *big.Rat { return least(p[i], q[i]) })
}

// variation returns the total variation distance between two laws.
func variation(p, q []*big.Rat) *big.Rat { return div(add(differences(p, q)...), frac(2, 1)) }

// denominator returns the least common denominator of some small fractions.
func denominator(fractions ...*big.Rat) int {
	common := 1
	for _, r := range fractions {
		d := int(r.Denom().Int64())
		common *= d / ints.GCD(common, d)
	}
	return common
}

// spell writes a fraction for a formula.
func spell(r *big.Rat) string { return strings.Replace(r.RatString(), "-", "−", 1) }

// factor spells a fraction that follows an operator.
func factor(r *big.Rat) string {
	if r.Sign() < 0 {
		return "(" + spell(r) + ")"
	}
	return spell(r)
}

// decimal spells a number to three places, or to more if it needs them for three significant digits.
func decimal(x float64) string {
	places := 3
	if x != 0 {
		places = max(places, 2-int(math.Floor(math.Log10(math.Abs(x)))))
	}
	return strings.Replace(strconv.FormatFloat(x, 'f', places, 64), "-", "−", 1)
}

// shortFraction is the most characters of a fraction that is easier to read than its decimal.
const shortFraction = 11

// equalTo spells a number after its sign of equality: "=" and a short fraction, or "≈" and a decimal.
func equalTo(q quantity.Quantity) string {
	if r, ok := q.Rat(); ok && len(r.RatString()) <= shortFraction {
		return "= " + spell(r)
	}
	return "≈ " + decimal(q.Float64())
}

// brief spells a fraction if it is short, and otherwise "≈" and a decimal.
func brief(r *big.Rat) string { return strings.TrimPrefix(equalTo(quantity.Rat(r)), "= ") }

// summed spells a sum of fractions that are not negative, with its value.
func summed(terms []*big.Rat) string {
	if len(terms) < 2 {
		return spell(add(terms...))
	}
	return join(terms, spell, " + ") + " = " + spell(add(terms...))
}

// vector spells a law.
func vector(law []*big.Rat) string { return "(" + join(law, spell, ", ") + ")" }

// literal writes a matrix as --matrix reads it.
func literal(rows ...[]*big.Rat) string {
	return "[" + join(rows, func(row []*big.Rat) string { return join(row, (*big.Rat).RatString, " ") }, "; ") + "]"
}
