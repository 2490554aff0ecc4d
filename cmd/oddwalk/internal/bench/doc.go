// Package bench times oddwalk. Its Go benchmarks time every chain through the library.
// bench.py times the whole command beside outside tools, checking that their answers
// agree; survey.py times every command on every chain; and limits.py tries every limit.
package bench
