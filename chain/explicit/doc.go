// Package explicit has the chains whose states are given one by one: the random
// walk on a graph or a digraph, and the chain of any stochastic matrix.
//
// A state is one cell that holds a vertex's or a row's number, and states are
// listed in that order. A graph's vertices are taken in order of ID.
//
// A step takes constant time where the choices are equally likely, and otherwise
// a binary search of the row, whose probabilities are compiled at its first use.
package explicit
