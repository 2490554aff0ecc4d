// Package mixing finds how long a chain takes to come close to its stationary law.
//
// The distance d_x(t) is a [Distance], by default total variation, between the stationary
// law and the law after t steps from x. It never grows with t. The mixing time τ_x from x is
// the least t ≥ 0 with d_x(t) ≤ ε, and the mixing time τ is the largest τ_x. It
// exists when the chain has one closed class and that class is aperiodic. In
// continuous time steps come at the events of a Poisson process of rate 1, and
// the period does not matter.
//
// Every law that is computed carries a proved bound on its error, and so does π
// where it is not exact. So a time is exact only if rounding cannot have changed it.
//
// The work goes from cheap arithmetic to costly (float32, float64, fixed point of any
// length, fractions), and each stage sees only the starts that those before it
// left in doubt. A stage finds the time of the starts that are likeliest to be worst by
// doubling and halving, and tests the others only at that time.
package mixing

// The main types, in the order in which to read them:
//
//   - a problem (problem.go) is the chain, the distance and ε, with the work spent so far;
//   - timeBounds (timebounds.go) are what has been proved of the time from each start;
//   - laws (laws.go) are computed laws, each with a bound on its error;
//   - a propagator (propagator.go) takes laws forward in one arithmetic, by a series
//     (series.go, sparse.go) or by dense powers (powers.go, dense.go, balance.go), and
//     encloses their distances (measure.go);
//   - a batch (search.go) is some starts whose times a propagator seeks together.
//
// Every cost is in the unit of a [chain.Budget], about a nanosecond of one core. It comes from
// a formula in the sizes, and never from a clock.
