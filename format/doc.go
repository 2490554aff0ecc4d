// Package format reads and writes the files that users bring: graphs, tables,
// transition matrices and data frames.
//
// A file gives the same result however it was saved, or an error that names the
// file, the line and the flag that settles the doubt. Whatever is dropped or
// rescaled on the way is reported in the result's notes.
package format
