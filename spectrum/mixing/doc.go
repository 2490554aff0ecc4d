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
// The work goes from cheap arithmetic to dear (float32, float64, fixed point of any
// length, fractions), and each stage sees only the starts that those before it
// left in doubt. A stage finds the time of the likeliest starts by doubling and
// halving, and tests the others only there.
package mixing
