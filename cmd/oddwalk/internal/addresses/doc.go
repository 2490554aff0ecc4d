// Package addresses keeps Starlark from using up a limited address space.
//
// Starlark's package initialiser reserves 4 GB of addresses to make small integers
// faster, and logs a line if it cannot. Under ulimit -v, as clusters set it, that would
// starve the heap or put the line on every run. Go initialises ready packages in order of
// import path, so this one runs first, and makes the reservation fail quietly if there
// is a limit. The command then calls [Restore].
package addresses

var undo = func() {}

// Restore puts back the limit and the log. Call it once all packages are initialised.
func Restore() { undo() }
