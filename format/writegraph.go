package format

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/oddwalk/oddwalk/internal/work"
)

// GraphWriterFormats lists the formats that [WriteGraph] writes.
func GraphWriterFormats() []string {
	return []string{"edgelist", "csv", "graph6", "sparse6", "graphml", "gml", "dot", "mtx"}
}

// WriteGraph writes a graph, less its weights, so that it reads back with all its
// vertices. Only graph6 and sparse6 lose the labels; they also take one line, so
// that a file can hold many graphs.
func WriteGraph(w io.Writer, g *Graph, format string) error {
	const maxGraph6 = 30_000 // its line is then 75 MB
	switch {
	case format == "graph6" && g.N > maxGraph6:
		return work.Limitf("graph6 is written for up to %d vertices; give sparse6", maxGraph6)
	case format == "graph6":
		_, err := fmt.Fprintln(w, Graph6(g))
		return err
	case format == "sparse6":
		_, err := fmt.Fprintln(w, Sparse6(g))
		return err
	}
	return graphWriter{g.N, g.Edges, g.Labels, false}.write(w, format)
}

// WriteDigraph is [WriteGraph] for arcs, which graph6 and sparse6 cannot hold.
func WriteDigraph(w io.Writer, g *Digraph, format string) error {
	if format == "graph6" || format == "sparse6" {
		return fmt.Errorf("%s cannot hold directions; give edgelist, csv, graphml, gml, dot or mtx", format)
	}
	return graphWriter{g.N, g.Arcs, g.Labels, true}.write(w, format)
}

type graphWriter struct {
	n        int
	edges    []Edge
	labels   Labels
	directed bool
}

func (g graphWriter) write(out io.Writer, format string) error {
	write := map[string]func(*bufio.Writer){
		"edgelist": g.edgeList, "csv": g.csv, "graphml": g.graphML, "gml": g.gml, "dot": g.dot, "mtx": g.matrixMarket,
	}[format]
	if write == nil {
		return fmt.Errorf("a graph is written as %s, not %s", strings.Join(GraphWriterFormats(), ", "), show(format))
	}
	w := bufio.NewWriter(out)
	write(w)
	return w.Flush()
}

// either picks the word for a graph or that for a digraph.
func (g graphWriter) either(undirected, directed string) string {
	if g.directed {
		return directed
	}
	return undirected
}

func (g graphWriter) spelt(spell func(string) string) []string {
	labels := make([]string, g.n)
	for v := range labels {
		labels[v] = spell(g.labels.At(v))
	}
	return labels
}

func (g graphWriter) isolated() []int {
	touched := make([]bool, g.n)
	for _, e := range g.edges {
		touched[e.U], touched[e.V] = true, true
	}
	var list []int
	for v, t := range touched {
		if !t {
			list = append(list, v)
		}
	}
	return list
}

// edgeList writes the edges alone, since igraph reads nothing else. Where that would not read back, because a
// vertex is isolated or a label is not plain, it adds SNAP's comments and a line for each isolated vertex.
func (g graphWriter) edgeList(w *bufio.Writer) {
	labels := g.spelt(func(label string) string {
		if label == "" || isComment(label) || opensGroup(label[0]) || strings.ContainsAny(label, ",;|\"") ||
			strings.ContainsFunc(label, unicode.IsSpace) {
			return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ", "\r", " ").Replace(label) + `"`
		}
		return label
	})
	isolated := g.isolated()
	if len(isolated) > 0 || slices.ContainsFunc(labels, func(l string) bool { return l[0] == '"' || isMissing(l) }) {
		fmt.Fprintf(w, "# %s graph\n# Nodes: %d Edges: %d\n", g.either("Undirected", "Directed"), g.n, len(g.edges))
	}
	for _, e := range g.edges {
		w.WriteString(labels[e.U] + " " + labels[e.V] + "\n")
	}
	for _, v := range isolated {
		w.WriteString(labels[v] + "\n")
	}
}

// csv gives an isolated vertex an empty target.
func (g graphWriter) csv(w *bufio.Writer) {
	c := CSVWriter{w} // whose errors wait in w
	_ = c.Write([]string{"source", "target"})
	for _, e := range g.edges {
		_ = c.Write([]string{g.labels.At(int(e.U)), g.labels.At(int(e.V))})
	}
	for _, v := range g.isolated() {
		_ = c.Write([]string{g.labels.At(v), ""})
	}
}

func (g graphWriter) graphML(w *bufio.Writer) {
	labels := g.spelt(func(label string) string {
		var out strings.Builder
		_ = xml.EscapeText(&out, []byte(label)) // a Builder never fails
		return out.String()
	})
	w.WriteString(xml.Header + "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n")
	fmt.Fprintf(w, "  <graph edgedefault=\"%s\">\n", g.either("undirected", "directed"))
	for _, label := range labels {
		fmt.Fprintf(w, "    <node id=\"%s\"/>\n", label)
	}
	for _, e := range g.edges {
		fmt.Fprintf(w, "    <edge source=\"%s\" target=\"%s\"/>\n", labels[e.U], labels[e.V])
	}
	w.WriteString("  </graph>\n</graphml>\n")
}

// gml writes ASCII, as the format demands.
func (g graphWriter) gml(w *bufio.Writer) {
	fmt.Fprintf(w, "graph [\n  directed %s\n", g.either("0", "1"))
	for v := range g.n {
		fmt.Fprintf(w, "  node [ id %d label \"", v)
		for _, c := range g.labels.At(v) {
			if c < ' ' || c > '~' || c == '"' || c == '&' {
				fmt.Fprintf(w, "&#%d;", c)
			} else {
				w.WriteByte(byte(c))
			}
		}
		w.WriteString("\" ]\n")
	}
	for _, e := range g.edges {
		fmt.Fprintf(w, "  edge [ source %d target %d ]\n", e.U, e.V)
	}
	w.WriteString("]\n")
}

func (g graphWriter) dot(w *bufio.Writer) {
	labels := g.spelt(quoteDOT)
	fmt.Fprintf(w, "%s {\n", g.either("graph", "digraph"))
	for _, label := range labels {
		fmt.Fprintf(w, "  %s;\n", label)
	}
	for _, e := range g.edges {
		fmt.Fprintf(w, "  %s %s %s;\n", labels[e.U], g.either("--", "->"), labels[e.V])
	}
	w.WriteString("}\n")
}

func (g graphWriter) matrixMarket(w *bufio.Writer) {
	fmt.Fprintf(w, "%%%%MatrixMarket matrix coordinate pattern %s\n", g.either("symmetric", "general"))
	writeNames(w, rowComment, g.spelt(func(label string) string { return label }))
	fmt.Fprintf(w, "%d %d %d\n", g.n, g.n, len(g.edges))
	for _, e := range g.edges {
		if !g.directed { // the format stores the lower triangle
			e.U, e.V = e.V, e.U
		}
		fmt.Fprintf(w, "%d %d\n", e.U+1, e.V+1)
	}
}
