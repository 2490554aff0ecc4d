// Package nulltest tests whether an observed state is a typical draw from a chain's stationary
// law, which is the null law.
//
// [Test] does so for a table or a graph, by one of the usual statistics, and [Compare] for any
// reversible chain and any statistic. They list the states if those are few, draw them exactly
// if they can, and otherwise run the chain in a way that keeps the p-value valid however slowly
// it mixes.
package nulltest
