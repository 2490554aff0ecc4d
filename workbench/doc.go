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

// How the files fit together. A subject such as mixing has two: mixing.go declares its quantities
// and remembers their results, and mixing_report.go builds the report of its command from them.
// Each quantity is a Definition (definition.go), made by a function such as ofMixing that serves
// several alike, and list.go has them all. overview.go is the result of `oddwalk analyze`, and
// survey.go computes it. rates.go and rounding.go adjust every result for continuous time and
// for a parameter that was rounded.
