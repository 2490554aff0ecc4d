// Package workbench computes all that the oddwalk command can, for any Markov chain.
//
// An [Analysis] is one chain and what has been computed of it. [Open] makes one of a chain
// as the command spells it, and [New] of any [chain.Chain]. It gives three kinds of result:
//
//   - a quantity by name, from [Analysis.Quantity], as sweeps and checks use them;
//   - a report, which is the typed result of one command, such as [Analysis.Overview] for
//     `oddwalk analyze`; encoding/json writes it just as the command's --json does;
//   - the results of the packages below, such as [Analysis.Conductance], each computed once.
//
// No result depends on the order of calls. None depends on the clock either, unless the
// context has a deadline or [Options].TimeLimit is set: by default, work is limited by a
// [chain.Budget], which is counted.
package workbench
