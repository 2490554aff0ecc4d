package format

// The limits on input.
const (
	MaxVertices = 10_000_000 // also the rows or columns of a table
	MaxEdges    = 50_000_000 // also the stored cells of a table

	maxText  = 1 << 30   // bytes of a file that is read whole
	maxLine  = 128 << 20 // bytes of one line
	maxDepth = 100       // of nested lists, elements or subgraphs

	// A gzip may expand to gzipAllowance bytes plus gzipRatio times its own size.
	gzipAllowance = 48 << 20
	gzipRatio     = 100
)
