// Package sample draws states from the stationary law of a chain, on instances of any size.
//
// [New] settles how. It draws exactly where the family has a method or the states can be
// listed. Otherwise it runs the chain, with moves added if they are needed to connect the
// states, for a number of steps that comes from the enumerated matrix, from a proved
// bound, or from trial runs that set out from distant starts. Trial runs cannot see a phase
// that none of them finds, so they are used only where a theorem of rapid mixing covers the
// instance, or in a family where no slow phase is known. The plan says on which [Ground] the
// samples rest. If there is none, the error matches [chain.ErrLimit].
//
// A [Sampler] stands for an endless sequence of samples, which the chain and the options
// fix. The sequence is cut into blocks with their own seeds, so any [Span] of it can be
// made alone, on any number of threads, and is the same.
package sample
