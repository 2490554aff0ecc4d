// Package sweep asks one question of many instances.
//
// The question is in [Options]: columns to compute, a condition by which to keep
// instances, and a condition to check. Each is an expression of package expr. The
// instances come from one of:
//
//   - [Parse] or [New], for a chain of the catalogue with lists and ranges in its flags;
//   - [OverGraphs], for a chain of your own on each graph of a family or a file;
//   - [Over], for any sequence of instances.
//
// [Sweep.Run] computes a [Row] for each instance on all cores, hands the rows over in
// order, and returns their [Summary]. [Sweep.Write] writes them as CSV or JSON instead,
// to a result that can be resumed or split into parts.
//
// A row depends on its instance alone. A summary is kept in bounded memory, and the
// summaries of parts merge into just that of all their rows.
package sweep

// How the files fit together. Each flag is an axis of choices (axes.go, graphs.go), and a choice
// from every axis is a combination, which names one instance. A pipeline (run.go) reads the
// combinations in order, has workers turn each into a row of cells (answer.go, interval.go,
// cell.go), and hands the rows in that order to the summary and to the writer (write.go, lines.go).
// Package parts counts progress in units, and here a unit is an instance.
