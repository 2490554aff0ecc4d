// Package mmatrix solves the linear equations of a Markov chain that is stopped at some states.
// It works in floating point, and proves a bound on the relative error of every entry.
//
// Let a(x,y) ≥ 0 be the rates of the transitions, with Σ_y a(x,y) ≤ 1, and d(x) their sum. The
// matrix A = diag(d) − a, on the states that are not stopped, is a nonsingular M-matrix if each
// of them can reach a stopped state. Au = 1 gives the hitting times, uA = δ_x the expected visits
// from x, and uA = a(r,·) the stationary law over its value at r.
//
// There are two methods. Elimination without subtraction is accurate whatever the rates are, and
// is quick where the transition graph has small separators. Iteration is quick where the chain
// mixes fast, and its result is accepted only with a proof from the residual.
//
// Both proofs use the all-minors matrix-tree theorem: an entry of A⁻¹ is a ratio of two sums over
// forests, and a forest has at most one transition from each state. So to change the rates from
// one state by a relative ε changes the entry by at most 2ε, to first order (O'Cinneide, 1993).
package mmatrix
