// Package symbolic treats one parameter of a chain as an unknown.
//
// [Decide] proves or refutes a condition for every value in an interval, and [Spectrum] gives the
// characteristic polynomial in the parameter. Both take a spec in which that parameter is an
// interval, such as "jerrum-sinclair --graph grid:2x3 --fugacity (0,inf)".
//
// The proof has three steps, each of which splits the interval by [ratfunc.Cover].
//
//  1. The chain is built with coins and weights that are rational functions, and its one rule is
//     replayed through every fall of them. That gives the matrix on a piece of the interval: as far
//     as the rule takes the same branches, and the same transitions are possible.
//  2. Routes depend only on which transitions are possible, so on a piece each congestion is the
//     largest of some rational functions. So are the least probability and the least holding.
//  3. The eigenvalues of a reversible chain are real and move continuously. With the factors that
//     vanish identically set aside, the numbers of them above, at and below f(λ) can change only at a
//     root of det(f(λ)·I − P(λ)). Descartes' rule of signs counts them between roots, and at each.
package symbolic
