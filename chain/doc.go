// Package chain defines a Markov chain by its rule, and knows no matrices.
//
// A rule says what one step does, in terms of [Dice]. A [Run] rolls them, and
// [Outcomes] replays the step through every way that they can fall, so the
// matrix that is analysed is the sampler that runs.
//
// A [Chain] is the least that every analysis needs. What else a chain knows (its
// weights, its symmetries, its paper's canonical paths) it offers through small
// optional interfaces, which [As] finds. The built-in chains are in the
// subpackages, one family to each. A chain that holds its matrix can be [Tabulated],
// which spares the replay.
//
// These interfaces serve sampling and counting:
//
//   - [Weighted] states the stationary law, and [Balanced] vouches for it without a matrix.
//   - [Starter] gives states to start from, without a listing.
//   - [Connector] proves that the moves connect the states.
//   - [Mixer] says which theorem of rapid mixing covers the instance. With the three above,
//     it lets the chain be sampled at any size.
//   - [Drawable] gives exact draws, [Substituter] a better chain with the same law, and
//     [Hinter] the costs and observables by which diagnostics are planned.
//   - [Counter] gives the total weight exactly, and [Rejector] or [Telescoper] an estimate of it.
package chain
