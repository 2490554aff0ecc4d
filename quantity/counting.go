package quantity

import "math/big"

// maxFactors is the most factors in a factorial or a binomial coefficient.
const maxFactors = 50_000

// Factorial returns q!, which is null unless q is a whole number.
func (q Quantity) Factorial() Quantity {
	n, null := q.wholeNumber("a factorial")
	switch {
	case n == nil:
		return null
	case n.Sign() < 0:
		return Null("the factorial of a negative number")
	case n.Cmp(big.NewInt(maxFactors)) > 0:
		return Unknown("a factorial is too large to compute")
	}
	return BigInt(new(big.Int).MulRange(1, n.Int64()))
}

// Binomial returns the number of ways to choose k things from n. It is null unless both
// are integers with n ≥ 0, and 0 unless 0 ≤ k ≤ n.
func Binomial(n, k Quantity) Quantity {
	const what = "a binomial coefficient"
	all, null := n.wholeNumber(what)
	if all == nil {
		return null
	}
	chosen, null := k.wholeNumber(what)
	if chosen == nil {
		return null
	}
	left := new(big.Int).Sub(all, chosen)
	if left.Cmp(chosen) < 0 {
		chosen = left
	}
	switch {
	case all.Sign() < 0:
		return Null("a binomial coefficient of a negative number")
	case chosen.Sign() < 0:
		return Int(0)
	case !all.IsInt64() || chosen.Cmp(big.NewInt(maxFactors)) > 0:
		return Unknown("a binomial coefficient is too large to compute")
	}
	top := new(big.Int).MulRange(all.Int64()-chosen.Int64()+1, all.Int64())
	return BigInt(top.Quo(top, new(big.Int).MulRange(1, chosen.Int64())))
}

// wholeNumber returns q if it is proved to be an integer. Otherwise it returns nil, and the
// value that the named function of q then has.
func (q Quantity) wholeNumber(function string) (*big.Int, Quantity) {
	switch {
	case q.IsNull():
		return nil, q
	case q.isFraction() && q.lo.IsInt():
		return q.lo.Num(), Quantity{}
	case q.holdsInteger():
		return nil, Unknown("the argument of " + function + " is not known to be an integer")
	}
	return nil, outsideDomain(q.status, function+" of a number that is not an integer")
}
