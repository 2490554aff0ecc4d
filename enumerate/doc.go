// Package enumerate turns a chain into its exact sparse transition matrix.
//
// [Build] lists the states, replays the chain's rule from each through every
// outcome of the dice, and adds up the probabilities as fractions. The classes,
// their periods and reversibility are then read from the transition graph in
// exact arithmetic, never from eigenvalues. Every analysis takes the resulting
// [Matrix].
//
// [Matrix.StationaryLaw] gives the stationary law of any chain with its status: exact
// where that is quick, and otherwise with a proved relative error for every entry.
package enumerate
