package format

import (
	"cmp"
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
// The zero value asks for an undirected graph with no weights.
type GraphOptions struct {
	Weights bool // keep the weights, if the file has any
	// Directed asks for a Digraph. An edge of which the file says nothing leads from its first end to its second.
	Directed bool
	// FollowArcs asks for Arcs if the file declares directions, or if Directed is set. It implies Weights.
	FollowArcs bool
	// TwoSided takes the two columns of an edge list for two sides, if they have no label in common.
	TwoSided bool

	Format   string   // one of [GraphFormats], or "" to tell from the file
	Header   Choice   // whether the first row of an edge list or a matrix is a header
	RowNames Choice   // whether the first column holds the names of the rows
	Totals   Choice   // whether a matrix ends in a row or column of totals
	Comments Choice   // whether a line of an edge list such as "#jazz kim" is a comment
	Columns  []string // an edge list's columns for the two ends and perhaps the weight, by name or number from 1
	Sheet    string   // the sheet of a workbook, if several hold data
	Decimal  byte     // '.' or ',', or 0 to tell from the file
}

// GraphFile is a graph as it was read. One of Graph, Digraph and Arcs is set. The vertices
// are in numeric order if all labels are integers, and otherwise in order of appearance.
type GraphFile struct {
	Graph   *Graph
	Digraph *Digraph
	// Arcs holds the weight from each vertex to each, loops included, with the labels as its RowNames.
	// Where there is no loop and every arc has a reverse of the same weight, Graph is set in its place.
	Arcs *Table
	// Sides has 0 or 1 for each vertex if the file declares two sides that every edge joins, and is otherwise nil.
	Sides []int8
	Loops int // the number of loops that Graph or Digraph leaves out

	Format string
	// Reading says in a few words how the file was read, such as "edge list, 4 vertices, 5 edges".
	Reading string
	Notes   []string
}

// GraphFormats lists the formats that [ReadGraph] reads.
func GraphFormats() []string {
	return []string{
		"edgelist", "adjlist", "adjacency", "biadjacency", "graph6", "sparse6", "dimacs", "mtx", "graphml", "gml",
		"dot", "two-mode", "json", "pajek", "metis", "lgl",
	}
}

// ReadGraph reads one graph. The name is for messages, and its ending is a hint where the content
// does not show the format. If the file can be read in several ways, the error is a [*Question].
func ReadGraph(r io.Reader, name string, opts GraphOptions) (*GraphFile, error) {
	if opts.Format != "" && !slices.Contains(GraphFormats(), opts.Format) {
		known := strings.Join(GraphFormats(), ", ")
		return nil, fmt.Errorf("there is no graph format %s; the formats are %s", show(opts.Format), known)
	}
	opts.Weights = opts.Weights || opts.FollowArcs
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
	case "json":
		err = b.readNodeLink(text)
	case "pajek":
		err = b.readPajek(text)
	case "metis":
		err = b.readMETIS(text)
	case "lgl":
		err = b.readLGL(text)
	case "adjlist":
		err = b.readAdjacencyLists(newDelimited(text))
	case "adjacency", "biadjacency", "mtx":
		format, err = b.readMatrix(text, format)
	case "edgelist", "two-mode":
		err = b.readEdgeList(newDelimited(text))
	default:
		format, err = b.readListOrMatrix(newDelimited(text))
	}
	if err != nil {
		return nil, err
	}
	if format != "edgelist" && format != "two-mode" && (opts.Columns != nil || opts.Comments != Auto) {
		return nil, fmt.Errorf("only an edge list has columns or comments to choose, and this is %s", format)
	}
	if format != "adjacency" && format != "biadjacency" && opts.Totals != Auto {
		return nil, fmt.Errorf("only a table has totals, and this is %s", format)
	}
	return b.finish(format)
}

// askFormat returns a [Question] that any of some formats would settle.
func askFormat(cause string, formats ...string) error {
	var answers []Setting
	for _, format := range formats {
		answers = append(answers, Setting{"graph-format", format})
	}
	return ask(cause, answers...)
}

// fieldAt returns a field, or "" if there is none in that place.
func fieldAt(fields []string, i int) string {
	if i >= 0 && i < len(fields) {
		return fields[i]
	}
	return ""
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
	case strings.Contains(start, "<graphml"), strings.Contains(start, ":graphml"),
		strings.HasPrefix(start, "<?xml"), strings.HasPrefix(start, "<!--"):
		return "XML"
	}
	return ""
}

// formatsByEnding has the endings of file names that stand for one format alone.
var formatsByEnding = map[string]string{
	".g6": "graph6", ".s6": "graph6", ".d6": "graph6", ".col": "dimacs", ".clq": "dimacs", ".dimacs": "dimacs",
	".gv": "dot", ".dot": "dot", ".gml": "gml", ".adjlist": "adjlist", ".metis": "metis", ".lgl": "lgl",
}

// graphFormat tells a format by its content, and failing that by the ending of its name.
// It returns "" for rows and columns, which may be an edge list or a matrix.
func graphFormat(text, name string) (string, error) {
	ending := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	sample := firstLines(text, sampledRows)
	switch {
	case isMatrixMarket(text):
		return "mtx", nil
	case readDeclaration(text).vertices > 0:
		return "edgelist", nil
	case len(sample) == 0:
		return cmp.Or(formatsByEnding[ending], "edgelist"), nil
	}
	first := strings.ToLower(sample[0])
	what := foreign(text)
	if strings.HasPrefix(first, "leda.graph") || strings.HasPrefix(first, "nodedef>") ||
		strings.HasPrefix(first, "dl n=") {
		what = "a LEDA, GDF or UCINET file"
	}
	switch {
	case ending == ".lgl":
		return "lgl", nil
	case isNetworkxLists(text, sample):
		return "adjlist", nil
	case isSix(sample) && !isLGL(text):
		return "graph6", nil
	case strings.HasPrefix(first, "*vertices") || strings.HasPrefix(first, "*network"):
		return "pajek", nil
	case what == "XML":
		return "graphml", nil
	case what != "" && first[0] == '{':
		return "json", nil
	case what != "":
		return "", fmt.Errorf("this is %s, which is not read; write the graph as GraphML, GML or an edge list", what)
	case isDIMACS(text):
		return "dimacs", nil
	case isDOT(text):
		return "dot", nil
	case isGML(text):
		return "gml", nil
	case formatsByEnding[ending] != "":
		return formatsByEnding[ending], nil
	case isLGL(text):
		return "", askFormat("this may be LGL, or an edge list with comments", "lgl", "edgelist")
	case !isMETIS(text):
		return "", nil
	case ending != ".graph" && all(sample, func(line string) bool { return len(strings.Fields(line)) == 2 }):
		return "", askFormat("this may be METIS or an edge list", "metis", "edgelist")
	}
	return "metis", nil
}

// isSix recognises graph6 and its kin by their letters. The bar is one of those, but also separates columns.
func isSix(sample []string) bool {
	if all(sample, func(line string) bool { return strings.Contains(line, "|") }) {
		_, _, _, err := decodeSix(trimSix(sample[0]))
		return err == nil
	}
	return trimSix(sample[0]) != sample[0] || all(sample, func(line string) bool {
		return !strings.ContainsFunc(strings.TrimLeft(line[:1], ":&;")+line[1:], notSix)
	})
}

func (b *builder) readSix(text string) (kind string, err error) {
	for number, line := range lines(text) {
		line = trimSix(line)
		if line == "" || isComment(line) {
			continue
		}
		if kind != "" {
			return "", errorAt(number, "%w", ErrGraphList)
		}
		var edges []Edge
		if b.n, edges, kind, err = decodeSix(line); err != nil {
			return "", errorAt(number, "%w", err)
		}
		b.direction = directionOf(kind == "digraph6")
		for _, e := range edges {
			if err := b.add(e.U, e.V, ""); err != nil {
				return "", errorAt(number, "%w", err)
			}
		}
	}
	return kind, nil
}

// ErrGraphList is the error of [ReadGraph] for a file that is one for [Graphs] or [Digraphs].
var ErrGraphList = errors.New("the file holds more than one graph")
