// Package sweep runs one question over many instances.
//
// A [Sweep] streams the instances that its flags name, computes a row for each on
// all cores, and writes the rows in order. A row depends on its instance alone. A
// [Summary] of the rows is kept in bounded memory, and two summaries merge into just
// that of all their rows, so a sweep can be resumed, or run in parts.
package sweep
