// Package parts keeps the results of long runs, so that a run can be killed and
// resumed, or split into parts and merged.
//
// A run is a sequence of units, numbered from 0, each of which gives some text or
// none. Its result is a preamble and then those texts, in order.
//
// A result in a file has a record beside it, FILE.oddwalk, with the run's [Head]
// and its last two checkpoints. The record is replaced whole, and only after the
// text that it vouches for is on disk. A resumed run cuts the file back to a
// checkpoint whose checksum it matches.
//
// [Open] refuses a file that holds other work, and [OpenReplacement] replaces it
// once the new result is whole. A [Folder] gives each unit a file of its own.
//
// A part has the units of one [Shard], and describes itself:
//
//	#oddwalk {head}
//	preamble
//	#UNIT BYTES
//	text
//	…
//	#end {last checkpoint}
package parts
