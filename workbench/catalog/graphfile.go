package catalog

import (
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// The flags of a chain that takes a graph.
var (
	graphParam = Param{
		Name: "graph", Value: "GRAPH",
		Usage: "a named graph such as grid:2x3 (see `oddwalk list graphs`), a file, or - for standard input",
	}
	graphFormatParam = Param{Name: "graph-format", Value: "FORMAT", Usage: "read the graph's file as " + strings.Join(format.GraphFormats(), ", ")}
	graphParams      = []Param{graphParam, graphFormatParam, headerParam, rowNamesParam, decimalParam, sheetParam}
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
	if b.inputs.Digraph != nil {
		name = "d6:" + format.Digraph6(b.inputs.Digraph)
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
		var f *format.GraphFile
		err := b.read(name, func(r io.Reader, layout format.TableOptions) (err error) {
			opts.Format, opts.Header, opts.RowNames, opts.Decimal = b.Spec.Flags[graphFormatParam.Name], layout.Header, layout.RowNames, layout.Decimal
			opts.Sheet = layout.Sheet
			if f, err = format.ReadGraph(r, name, opts); err == nil {
				b.recordFile(f.Format, f.Reading, f.Notes)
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
