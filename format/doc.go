// Package format reads and writes the files that users bring: graphs, tables,
// transition matrices and data frames.
//
// [ReadGraph], [ReadTable] and [ReadFrame] know the layouts that R, pandas, NumPy, Excel, networkx and igraph
// write. They use the one that accounts for every line and column of a file. If several do, the error is a
// [*Question], which lists the options that would settle it. A result says in its Reading how the file was
// read, and in its Notes what was dropped or rescaled on the way.
//
// [Open] gives the text of a file that may be gzipped, or in UTF-16. [Graphs] and [Digraphs] stream a list
// of graphs. [WriteGraph] and [WriteMatrix] write files that read back.
package format
