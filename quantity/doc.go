// Package quantity is a number together with how well it is known.
//
// A [Quantity] is a fraction, a real algebraic number, or an interval with a
// [Status] that says what the interval promises. Arithmetic rounds outwards, so
// a result holds the truth whenever its operands do, and its status is the
// weakest of theirs. The ends are fractions: nothing overflows, and 1 − q keeps
// its digits when q is within 1e-400 of 1.
//
// A quantity that does not exist is null and says why. Arithmetic passes nulls
// on. A function of an interval that is partly outside the function's domain
// encloses the values on the rest, and has a [Quantity.Doubt]. Comparisons return
// a [Truth], which is True or False only with a proof, and so never under a doubt.
package quantity
