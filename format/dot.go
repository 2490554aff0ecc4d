package format

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"
)

// maxDOT bounds the memory of the syntax tree, which is many times the text.
const maxDOT = 64 << 20

// isDOT looks past the comments for "graph", perhaps a name, and a brace.
func isDOT(text string) bool {
	for {
		end := "\n"
		text = strings.TrimSpace(text)
		if strings.HasPrefix(text, "/*") {
			end = "*/"
		} else if !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "#") {
			break
		}
		_, text, _ = strings.Cut(text, end)
	}
	head, _, brace := strings.Cut(strings.ToLower(text[:min(len(text), 1000)]), "{")
	var r record
	r.splitBlanks(strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(head, "strict"), "\n", " ")))
	return brace && len(r.fields) > 0 && len(r.fields) <= 2 && (r.fields[0] == "graph" || r.fields[0] == "digraph")
}

// dotReader walks the syntax tree of a DOT graph.
type dotReader struct {
	*builder
	names  map[int32]string
	listed []dotEdge
	places map[Edge]int // in listed, if the graph is strict: an edge that is given again is then the same edge
}

type dotEdge struct {
	Edge
	weight string
}

// A dotScope is the graph or a subgraph. One with a name may be opened again, and keeps what it had.
type dotScope struct {
	weight    string // the default that it sets for its edges
	vertices  []int32
	subgraphs map[string]*dotScope
}

func (b *builder) readDOT(text string) error {
	if len(text) > maxDOT {
		return fmt.Errorf("DOT is read up to %d MiB; write a larger graph as an edge list", maxDOT>>20)
	}
	if err := checkBraces(text); err != nil {
		return err
	}
	file, err := dot.ParseString(text + "\n")
	if err != nil {
		return dotError(err)
	}
	if len(file.Graphs) != 1 {
		return errSeveralGraphs
	}
	graph := file.Graphs[0]
	b.direction = directionOf(graph.Directed)
	r := dotReader{builder: b, names: map[int32]string{}}
	if graph.Strict {
		r.places = map[Edge]int{}
	}
	if err := r.statements(graph.Stmts, &dotScope{}, ""); err != nil {
		return err
	}
	for _, e := range r.listed {
		if err := b.add(e.U, e.V, e.weight); err != nil {
			return fmt.Errorf("the edge from %s to %s: %w", show(b.labels[e.U]), show(b.labels[e.V]), err)
		}
	}
	b.rename(r.names)
	return nil
}

// checkBraces bounds the nesting, and the length of a chain of edges, before the
// parser recurses into them.
func checkBraces(text string) error {
	const maxChain = 1_000_000
	depth, links, line := 0, 0, 1
	for i, quoted := 0, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n':
			line++
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' && !strings.HasPrefix(text[i+1:], "\n") {
				i++
			}
		case c == '#' || strings.HasPrefix(text[i:], "//"):
			i += max(0, strings.IndexByte(text[i:], '\n')-1)
		case strings.HasPrefix(text[i:], "/*"):
			comment, _, _ := strings.Cut(text[i:], "*/")
			i += len(comment)
			line += strings.Count(comment, "\n")
		case c == '{':
			depth++
			if depth > maxDepth {
				return errorAt(line, "%w", errTooDeep)
			}
		case c == '}':
			depth--
		case c == ';':
			links = 0
		case strings.HasPrefix(text[i:], "--") || strings.HasPrefix(text[i:], "->"):
			links++
			if links > maxChain {
				return errorAt(line, "more than %d edges follow one another with no semicolon", maxChain)
			}
		}
	}
	if depth > 0 {
		return errorAt(line, "the DOT ends before its closing brace: it is cut short")
	}
	return nil
}

// dotError reduces the parser's message to one line that names the place.
func dotError(err error) error {
	message, _, _ := strings.Cut(err.Error(), "\n")
	var line, column int
	if _, rest, ok := strings.Cut(message, "line="); ok {
		if n, _ := fmt.Sscanf(rest, "%d, column=%d", &line, &column); n == 2 {
			return errorAt(line, "this is not valid DOT, at column %d", column)
		}
	}
	if n, _ := fmt.Sscanf(message, "%d:%d:", &line, &column); n == 2 {
		return errorAt(line, "this is not valid DOT, at column %d", column)
	}
	return fmt.Errorf("this is not valid DOT: %.200s", message)
}

// statements adds what a graph or subgraph holds. The weight is the default of the scope around it.
func (r *dotReader) statements(list []ast.Stmt, scope *dotScope, weight string) error {
	for _, statement := range list {
		weight := cmp.Or(scope.weight, weight)
		var err error
		switch s := statement.(type) {
		case *ast.NodeStmt:
			v := r.node(s.Node, scope)
			if label := dotAttribute(s.Attrs, "label", dotAttribute(s.Attrs, "name", "")); label != "" {
				r.names[v] = label
			}
			r.markSide(v, dotAttribute(s.Attrs, "bipartite", dotAttribute(s.Attrs, "type", "")))
		case *ast.Subgraph:
			_, err = r.ends(s, scope, weight)
		case *ast.AttrStmt:
			if s.Kind == ast.EdgeKind {
				scope.weight = dotAttribute(s.Attrs, "weight", scope.weight)
			}
		case *ast.EdgeStmt:
			err = r.chain(s, scope, weight)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// chain adds "a -- b -- {c d}", in which each link joins all of one end to all of the next.
func (r *dotReader) chain(s *ast.EdgeStmt, scope *dotScope, weight string) error {
	from, err := r.ends(s.From, scope, weight)
	if err != nil {
		return err
	}
	for link := s.To; link != nil; link = link.To {
		to, err := r.ends(link.Vertex, scope, weight)
		if err != nil {
			return err
		}
		if int64(len(r.listed))+int64(len(from))*int64(len(to)) > MaxEdges {
			return errTooManyEdges
		}
		for _, u := range from {
			for _, v := range to {
				r.join(Edge{U: u, V: v}, s.Attrs, weight)
			}
		}
		from = to
	}
	return nil
}

// join lists an edge or, in a strict graph that has it already, gives it the new attributes.
func (r *dotReader) join(e Edge, attributes []*ast.Attr, weight string) {
	if r.direction == undirected {
		e = Edge{U: min(e.U, e.V), V: max(e.U, e.V)} // so that "a -- b; b -- a" are parallel edges, as in Graphviz
	}
	if i, ok := r.places[e]; ok {
		r.listed[i].weight = dotAttribute(attributes, "weight", r.listed[i].weight)
		return
	}
	if r.places != nil {
		r.places[e] = len(r.listed)
	}
	r.listed = append(r.listed, dotEdge{e, dotAttribute(attributes, "weight", weight)})
}

func (r *dotReader) node(node *ast.Node, scope *dotScope) int32 {
	v := r.vertex(unquoteDOT(node.ID))
	scope.vertices = append(scope.vertices, v)
	return v
}

// ends adds a node or a subgraph to a scope, and returns its vertices.
func (r *dotReader) ends(end ast.Vertex, scope *dotScope, weight string) ([]int32, error) {
	switch end := end.(type) {
	case *ast.Node:
		return []int32{r.node(end, scope)}, nil
	case *ast.Subgraph:
		inner := scope.subgraph(unquoteDOT(end.ID))
		before := len(inner.vertices)
		err := r.statements(end.Stmts, inner, weight)
		scope.vertices = append(scope.vertices, inner.vertices[before:]...)
		if len(inner.vertices) > before {
			inner.vertices = slices.Compact(slices.Sorted(slices.Values(inner.vertices)))
		}
		return inner.vertices, err
	}
	return nil, errors.New("an edge has no end")
}

// subgraph returns the subgraph with a name, which is new if need be. One with no name is always new.
func (s *dotScope) subgraph(name string) *dotScope {
	if s.subgraphs == nil {
		s.subgraphs = map[string]*dotScope{}
	}
	if name == "" || s.subgraphs[name] == nil {
		s.subgraphs[name] = &dotScope{}
	}
	return s.subgraphs[name]
}

func dotAttribute(attributes []*ast.Attr, key, otherwise string) string {
	for _, a := range attributes {
		if unquoteDOT(a.Key) == key {
			otherwise = unquoteDOT(a.Val)
		}
	}
	return otherwise
}

// unquoteDOT undoes [quoteDOT].
func unquoteDOT(id string) string {
	if len(id) < 2 || id[0] != '"' {
		return id
	}
	id = id[1 : len(id)-1]
	if strings.ContainsAny(id, `\&`) {
		return html.UnescapeString(strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n").Replace(id))
	}
	return id
}
