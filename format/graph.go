package format

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A Graph is a simple undirected graph on the vertices 0..N-1, with the fields N, Edges, Labels and
// Weights. It implements gonum's graph.Undirected, so any chain on graphs takes it.
type Graph = graphs.Graph

// A Digraph is a directed graph with no loops or repeated arcs. Its fields are N, Arcs and Labels.
type Digraph = graphs.Digraph

// An Edge joins the vertices U and V. In a [Graph] U < V; in a [Digraph] it leads from U to V.
type Edge = graphs.Edge

// Labels names things that are numbered from 0. If it is nil, its method At names each by its number.
type Labels = graphs.Labels

// GraphOptions say what is wanted of a graph file, and settle what it may leave open.
type GraphOptions struct {
	Format   string // one of [GraphFormats], or "" to tell from the file
	Directed bool   // keep directions: the result is a Digraph
	Weights  bool   // keep weights, if the file has any
	Header   Choice // whether the first row of an edge list or a matrix is a header
	RowNames Choice // whether the first column of a matrix holds names
	Sheet    string // the sheet of a workbook, if several hold data
	Decimal  byte   // '.' or ',', or 0 to tell from the file
}

// GraphFile is a graph as it was read. Its vertices are in numeric order if all
// labels are integers, and otherwise in order of appearance.
type GraphFile struct {
	Graph   *graphs.Graph   // nil if directions were kept
	Digraph *graphs.Digraph // nil unless they were
	Format  string
	// Reading says in a few words how the file was read, such as "edge list with a header, 5 edges".
	Reading string
	Notes   []string
}

// GraphFormats lists the formats that [ReadGraph] reads.
func GraphFormats() []string {
	return []string{"edgelist", "adjlist", "adjacency", "biadjacency", "graph6", "sparse6", "dimacs", "mtx", "graphml", "gml", "dot"}
}

// ReadGraph reads one graph. The name is for messages, and its ending is a hint
// where the content does not show the format.
func ReadGraph(r io.Reader, name string, opts GraphOptions) (*GraphFile, error) {
	if opts.Format != "" && !slices.Contains(GraphFormats(), opts.Format) {
		return nil, fmt.Errorf("there is no graph format %s; the formats are %s", show(opts.Format), strings.Join(GraphFormats(), ", "))
	}
	text, err := readText(r, opts.Sheet)
	if err != nil {
		return nil, inFile(name, err)
	}
	f, err := readGraph(text, name, opts)
	return f, inFile(name, err)
}

func readGraph(text, name string, opts GraphOptions) (f *GraphFile, err error) {
	format := opts.Format
	if format == "" {
		if format, err = graphFormat(text, name); err != nil {
			return nil, err
		}
	}
	b := &builder{opts: opts, numbers: numbers{decimal: opts.Decimal}}
	switch format {
	case "graph6", "sparse6":
		format, err = b.readSix(text)
	case "dimacs":
		err = b.readDIMACS(text)
	case "graphml":
		err = b.readGraphML(text)
	case "gml":
		err = b.readGML(text)
	case "dot":
		err = b.readDOT(text)
	case "mtx":
		format, err = b.readMarketGraph(text)
	case "adjlist":
		err = b.readAdjacencyLists(newDelimited(text))
	case "adjacency", "biadjacency":
		err = b.readAdjacency(newDelimited(text), format == "biadjacency")
	case "edgelist":
		err = b.readEdgeList(newDelimited(text))
	default:
		format, err = b.readListOrMatrix(newDelimited(text))
	}
	if err != nil {
		return nil, err
	}
	return b.finish(format)
}

// foreign names a kind of text that no reader takes for rows and columns.
func foreign(text string) string {
	text = strings.TrimSpace(text)
	start := strings.ToLower(text[:min(len(text), 4096)])
	second := strings.TrimSpace(start[1:])
	switch {
	case start[0] == '{' && (strings.HasPrefix(second, `"`) || second == "}"),
		start[0] == '[' && (strings.HasPrefix(second, "{") || strings.HasPrefix(second, "[")):
		return "JSON or a list in brackets"
	case strings.HasPrefix(start, "version https://git-lfs"):
		return "a Git LFS pointer in place of the data"
	case start[0] != '<':
		return ""
	case strings.Contains(start, "<gexf"):
		return "GEXF"
	case strings.Contains(start, "<html") || strings.Contains(start, "<!doctype html"):
		return "a web page"
	case strings.Contains(start, "<graphml") || strings.Contains(start, ":graphml") || strings.HasPrefix(start, "<?xml") || strings.HasPrefix(start, "<!--"):
		return "XML"
	}
	return ""
}

// graphFormat tells a format by its content. It returns "" for rows and columns,
// which may be an edge list or a matrix.
func graphFormat(text, name string) (string, error) {
	ending := strings.ToLower(filepath.Ext(strings.TrimSuffix(name, ".gz")))
	sample := firstLines(text, 40)
	switch {
	case isMatrixMarket(text):
		return "mtx", nil
	case len(sample) == 0 || readDeclaration(text).vertices > 0:
		return "", nil
	case isSix(sample) || ending == ".g6" || ending == ".s6" || ending == ".d6":
		return "graph6", nil
	}
	what := foreign(text)
	if first := strings.ToLower(sample[0]); strings.HasPrefix(first, "*vertices") || strings.HasPrefix(first, "*network") {
		what = "a Pajek file"
	} else if strings.HasPrefix(first, "leda.graph") || strings.HasPrefix(first, "nodedef>") || strings.HasPrefix(first, "dl n=") {
		what = "a LEDA, GDF or UCINET file"
	}
	switch {
	case what == "XML":
		return "graphml", nil
	case what != "":
		return "", fmt.Errorf("this is %s, which is not read; write the graph as GraphML, GML or an edge list", what)
	case isDIMACS(text) || ending == ".col" || ending == ".clq" || ending == ".dimacs":
		return "dimacs", nil
	case isDOT(text) || ending == ".gv" || ending == ".dot":
		return "dot", nil
	case isGML(text) || ending == ".gml":
		return "gml", nil
	case ending == ".adjlist":
		return "adjlist", nil
	case isMETIS(text):
		return "", errors.New("this is a METIS file, which is not read; if it is an edge list after all, give --graph-format edgelist")
	}
	return "", nil
}

func isSix(sample []string) bool {
	return trimSix(sample[0]) != sample[0] || all(sample, func(line string) bool {
		return !strings.ContainsFunc(strings.TrimLeft(line[:1], ":&;")+line[1:], notSix)
	})
}

func (b *builder) readSix(text string) (kind string, err error) {
	for number, line := range lines(text) {
		if line = trimSix(line); line == "" || isComment(line) {
			continue
		}
		if kind != "" {
			return "", errorAt(number, "%w", ErrGraphList)
		}
		var edges []graphs.Edge
		if b.n, edges, kind, err = decodeSix(line); err != nil {
			return "", errorAt(number, "%w", err)
		}
		if b.direction = undirected; kind == "digraph6" {
			b.direction = directed
		}
		for _, e := range edges {
			if err := b.add(e.U, e.V, ""); err != nil {
				return "", errorAt(number, "%w", err)
			}
		}
	}
	return kind, nil
}

// ErrGraphList is the error of [ReadGraph] for a file that is one for [Graphs].
var ErrGraphList = errors.New("the file holds more than one graph: run them all with `oddwalk sweep CHAIN --graphs FILE`, or pick one as g6:STRING")
