// Package hitting finds how long a chain takes to reach a set of states, and where it arrives.
//
// The hitting time τ of a target is the first time at which the chain is in it, which is 0 if it starts
// there. [To] gives its mean from every start, [Probabilities] the law of the state at that time, and
// [AllPairs] the greatest mean time between two states, with Kemeny's constant.
//
// A result is exact if that takes little work, and otherwise certified.
package hitting
