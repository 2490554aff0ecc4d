package catalog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/suggest"
)

// The flags of a chain that takes a graph.
var (
	graphParam = Param{
		Name: "graph", Value: "GRAPH",
		Usage: "a named graph such as grid:2x3 (see `oddwalk list graphs`), a file, or - for standard input",
	}
	graphFormatParam = Param{
		Name: "graph-format", Value: "FORMAT",
		Usage: "read the graph's file as " + strings.Join(format.GraphFormats(), ", "),
	}
	edgeColumnsParam = Param{
		Name: "edge-columns", Value: "FROM,TO[,WEIGHT]",
		Usage: "the columns of an edge list, by name or number, if they are in doubt",
	}
	commentsParam = Param{
		Name: "comments", Value: "yes|no",
		Usage: "whether a line of an edge list such as '#jazz kim' is a comment, if that is in doubt",
	}
	graphParams = []Param{
		graphParam, graphFormatParam, edgeColumnsParam, commentsParam,
		headerParam, rowNamesParam, totalsParam, decimalParam, sheetParam,
	}
)

// graph reads --graph as an undirected graph with no weights.
func (b *builder) graph() (*graphs.Graph, error) {
	f, err := b.graphFile(format.GraphOptions{})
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

// familyName matches a word that does not look like the name of a file.
var familyName = regexp.MustCompile(`^[A-Za-z0-9]+(:[^\\]*)?$`)

// graphFile reads --graph. The options apply to a file and to a digraph; any other named graph is just a Graph.
func (b *builder) graphFile(opts format.GraphOptions) (*format.GraphFile, error) {
	name, err := b.text(graphParam)
	if err != nil {
		return nil, err
	}
	if b.inputs.Graph != nil {
		return &format.GraphFile{Graph: b.inputs.Graph}, nil
	}
	if text, ok := strings.CutPrefix(name, "d6:"); ok {
		opts.Format = "graph6"
		f, err := format.ReadGraph(strings.NewReader("&"+strings.TrimPrefix(text, "&")), "d6:STRING", opts)
		if err == nil {
			b.Notes = append(b.Notes, f.Notes...)
		}
		return f, err
	}
	if !fixtures.IsSpec(name) {
		f, err := b.readGraph(name, opts)
		// A word that names no file, and does not look like one, is a misspelt family.
		if !errors.Is(err, fs.ErrNotExist) || !familyName.MatchString(name) {
			return f, err
		}
	}
	g, err := fixtures.Graph(name)
	if err != nil {
		return nil, err
	}
	return &format.GraphFile{Graph: graphs.From(g)}, nil
}

// readGraph reads a file, with the flags that settle its layout.
func (b *builder) readGraph(name string, opts format.GraphOptions) (f *format.GraphFile, err error) {
	opts.Format = b.Spec.Flags[graphFormatParam.Name]
	if b.has(edgeColumnsParam) {
		opts.Columns = strings.Split(b.Spec.Flags[edgeColumnsParam.Name], ",")
	}
	if text := b.Spec.Flags[commentsParam.Name]; b.has(commentsParam) {
		opts.Comments = map[string]format.Choice{"yes": format.Yes, "no": format.No}[text]
		if opts.Comments == format.Auto {
			unknown := suggest.Unknown("choice", text, []string{"yes", "no"})
			return nil, fmt.Errorf("--%s: %w", commentsParam.Name, unknown)
		}
	}
	err = b.read(name, func(r io.Reader, layout format.TableOptions) (err error) {
		opts.Header = layout.Header
		opts.RowNames = layout.RowNames
		opts.Totals = layout.Totals
		opts.Decimal, opts.Sheet = layout.Decimal, layout.Sheet
		f, err = format.ReadGraph(r, name, opts)
		return err
	})
	if errors.Is(err, format.ErrGraphList) {
		err = fmt.Errorf("%w: run them all with `oddwalk sweep CHAIN --graphs FILE`, "+
			"or pick one as g6:STRING or d6:STRING", err)
	}
	if err != nil {
		return nil, err
	}
	b.recordFile(f.Format, f.Reading, f.Notes)
	return f, nil
}
