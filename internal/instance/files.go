package instance

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/suggest"
)

var (
	graphParam = Param{
		Name: "graph", Value: "GRAPH",
		Usage: "a named graph such as grid:2x3 (see `oddwalk list graphs`), a file, or - for standard input",
	}
	tableParam  = Param{Name: "table", Value: "FILE", Usage: "a table in CSV, TSV, blank-separated text or Matrix Market, - for standard input, or one such as '[1 0; 0 1]'"}
	matrixParam = Param{Name: "matrix", Value: "FILE", Usage: "a transition matrix in CSV, TSV, blank-separated text or Matrix Market, - for standard input, or one such as '[1/2 1/2; 1 0]'"}

	normalizeParam = Param{Name: "normalize", Aliases: []string{"normalise"}, Usage: "rescale each row to sum to 1"}
	transposeParam = Param{Name: "transpose", Usage: "the file's columns, not its rows, sum to 1"}

	// These settle what a file leaves open.
	graphFormatParam = Param{Name: "graph-format", Value: "FORMAT", Usage: "read the graph's file as " + strings.Join(format.GraphFormats(), ", ")}
	headerParam      = Param{Name: "header", Value: "yes|no", Usage: "whether the file's first row is a header, if that is in doubt"}
	rowNamesParam    = Param{Name: "row-names", Value: "yes|no", Usage: "whether the file's first column names the rows, if that is in doubt"}
	decimalParam     = Param{Name: "decimal", Value: "point|comma", Usage: "the file's decimal mark, if that is in doubt"}
	factorsParam     = Param{Name: "factors", Value: "ROWS,COLUMNS", Usage: "cross-tabulate these two columns of a table in long form"}

	// The flags of a chain that takes a graph, a table or a transition matrix.
	graphParams  = []Param{graphParam, graphFormatParam, headerParam, rowNamesParam, decimalParam}
	tableParams  = []Param{tableParam, headerParam, rowNamesParam, decimalParam, factorsParam}
	matrixParams = []Param{matrixParam, normalizeParam, transposeParam, headerParam, rowNamesParam, decimalParam, factorsParam}
)

// graph reads --graph.
func (b *builder) graph() (*graphs.Graph, error) { return b.undirected(format.GraphOptions{}) }

// weightedGraph reads --graph and keeps its weights.
func (b *builder) weightedGraph() (*graphs.Graph, error) {
	return b.undirected(format.GraphOptions{Weights: true})
}

func (b *builder) undirected(opts format.GraphOptions) (*graphs.Graph, error) {
	f, err := b.graphFile(opts)
	if err != nil {
		return nil, err
	}
	b.Graph = f.Graph
	return b.Graph, nil
}

// digraph reads --graph and keeps its directions. A named graph has each edge both ways.
func (b *builder) digraph() (*graphs.Digraph, error) {
	f, err := b.graphFile(format.GraphOptions{Directed: true})
	if err != nil {
		return nil, err
	}
	if f.Digraph == nil {
		arcs := slices.Clone(f.Graph.Edges)
		for _, e := range f.Graph.Edges {
			arcs = append(arcs, graphs.Edge{U: e.V, V: e.U})
		}
		f.Digraph = graphs.NewDigraph(f.Graph.N, arcs)
		f.Digraph.Labels = f.Graph.Labels
		b.Notes = append(b.Notes, "each undirected edge became two arcs")
	}
	return f.Digraph, nil
}

func (b *builder) graphFile(opts format.GraphOptions) (*format.GraphFile, error) {
	name, err := b.text(graphParam)
	if err != nil {
		return nil, err
	}
	if b.inputs.Graph != nil {
		return &format.GraphFile{Graph: b.inputs.Graph}, nil
	}
	if !fixtures.IsSpec(name) {
		var f *format.GraphFile
		err := b.read(name, func(r io.Reader, layout format.TableOptions) (err error) {
			opts.Format, opts.Header, opts.RowNames, opts.Decimal = b.Spec.Flags[graphFormatParam.Name], layout.Header, layout.RowNames, layout.Decimal
			if f, err = format.ReadGraph(r, name, opts); err == nil {
				b.fileFormat, b.Notes = f.Format, append(b.Notes, f.Notes...)
			}
			return err
		})
		// A word that names no file, and does not look like one, is a misspelt family.
		if !errors.Is(err, fs.ErrNotExist) || !regexp.MustCompile(`^[A-Za-z0-9]+(:[^\\]*)?$`).MatchString(name) {
			return f, err
		}
	}
	g, err := fixtures.Graph(name)
	if err != nil {
		return nil, err
	}
	return &format.GraphFile{Graph: graphs.From(g)}, nil
}

// table reads --table.
func (b *builder) table() (*format.Table, error) { return b.tableFile(tableParam) }

// stochastic reads --matrix, and makes its rows sum to exactly 1.
func (b *builder) stochastic() (*format.Table, error) { return b.tableFile(matrixParam) }

func (b *builder) tableFile(p Param) (*format.Table, error) {
	name, err := b.text(p)
	if err != nil {
		return nil, err
	}
	var table *format.Table
	err = b.read(name, func(r io.Reader, opts format.TableOptions) (err error) {
		opts.Square = p.Name == matrixParam.Name
		if table, err = format.ReadTable(r, name, opts); err == nil && opts.Square {
			table, err = table.Stochastic(b.has(normalizeParam), b.has(transposeParam))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	b.fileFormat, b.fromTable, b.Notes = table.Format, true, append(b.Notes, table.Notes...)
	return table, nil
}

// read opens a file, and passes it on with the flags that settle its layout.
func (b *builder) read(name string, parse func(io.Reader, format.TableOptions) error) error {
	opts, err := layout(b.Spec.Flags)
	if err != nil {
		return err
	}
	if text, ok := literal(name); ok {
		opts.Header, opts.RowNames, opts.Decimal = format.No, format.No, '.'
		return parse(strings.NewReader(text), opts)
	}
	r, err := format.Open(name, b.inputs.Stdin)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }() // it was only read
	return parse(r, opts)
}

// literal returns the text of a file with the matrix that is spelt like [1 0; 0 1].
func literal(name string) (text string, ok bool) {
	text, opened := strings.CutPrefix(strings.TrimSpace(name), "[")
	text, closed := strings.CutSuffix(text, "]")
	return strings.NewReplacer(";", "\n", ",", " ", "\t", " ").Replace(text), opened && closed
}

func layout(flags map[string]string) (opts format.TableOptions, err error) {
	// choose returns 0 for a flag that is absent, and otherwise which of its two values it has.
	choose := func(p Param) int {
		text, given := flags[p.Name]
		values := strings.Split(p.Value, "|")
		if given && !slices.Contains(values, text) {
			err = fmt.Errorf("--%s: %w", p.Name, suggest.Unknown("choice", text, values))
		}
		return 1 + slices.Index(values, text)
	}
	choices := []format.Choice{format.Auto, format.Yes, format.No}
	opts.Header, opts.RowNames, opts.Decimal = choices[choose(headerParam)], choices[choose(rowNamesParam)], []byte{0, '.', ','}[choose(decimalParam)]
	if text, given := flags[factorsParam.Name]; given {
		opts.Factors = strings.Split(text, ",")
	}
	return opts, err
}

// checkFileFlags refuses a flag about a file that was not read.
func (b *builder) checkFileFlags() error {
	for _, p := range []Param{graphFormatParam, headerParam, rowNamesParam, decimalParam, factorsParam} {
		if b.has(p) && (b.fileFormat == "" || p.Name == graphFormatParam.Name && b.fromTable || p.Name == factorsParam.Name && !b.fromTable) {
			return flagErrorf("--%s does not apply, since no such file is read", p.Name)
		}
	}
	return nil
}
