package format

import (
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
		if text = strings.TrimSpace(text); strings.HasPrefix(text, "/*") {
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
	names map[int32]string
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
	if b.direction = undirected; file.Graphs[0].Directed {
		b.direction = directed
	}
	r := dotReader{b, map[int32]string{}}
	if _, err := r.statements(file.Graphs[0].Stmts, ""); err != nil {
		return err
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
			i, line = i+len(comment), line+strings.Count(comment, "\n")
		case c == '{':
			if depth++; depth > maxDepth {
				return errorAt(line, "%w", errTooDeep)
			}
		case c == '}':
			depth--
		case c == ';':
			links = 0
		case strings.HasPrefix(text[i:], "--") || strings.HasPrefix(text[i:], "->"):
			if links++; links > maxChain {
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

// statements adds what a graph or subgraph holds, and returns its vertices.
func (r *dotReader) statements(list []ast.Stmt, weight string) (vertices []int32, err error) {
	for _, statement := range list {
		var inner []int32
		switch s := statement.(type) {
		case *ast.NodeStmt:
			inner, err = r.ends(s.Node, weight)
			if label := dotAttribute(s.Attrs, "label", dotAttribute(s.Attrs, "name", "")); label != "" {
				r.names[inner[0]] = label
			}
		case *ast.Subgraph:
			inner, err = r.statements(s.Stmts, weight)
		case *ast.AttrStmt:
			if s.Kind == ast.EdgeKind {
				weight = dotAttribute(s.Attrs, "weight", weight)
			}
		case *ast.EdgeStmt:
			inner, err = r.chain(s, weight)
		}
		if err != nil {
			return nil, err
		}
		vertices = append(vertices, inner...)
	}
	return vertices, nil
}

// chain adds "a -- b -- {c d}", in which each link joins all of one end to all of the next.
func (r *dotReader) chain(s *ast.EdgeStmt, weight string) ([]int32, error) {
	from, err := r.ends(s.From, weight)
	if err != nil {
		return nil, err
	}
	vertices := from
	for link := s.To; link != nil; link = link.To {
		to, err := r.ends(link.Vertex, weight)
		if err != nil {
			return nil, err
		}
		if int64(len(from))*int64(len(to)) > MaxEdges {
			return nil, errTooManyEdges
		}
		for _, u := range from {
			for _, v := range to {
				if err := r.add(u, v, dotAttribute(s.Attrs, "weight", weight)); err != nil {
					return nil, fmt.Errorf("the edge from %s to %s: %w", show(r.labels[u]), show(r.labels[v]), err)
				}
			}
		}
		from, vertices = to, append(vertices, to...)
	}
	return vertices, nil
}

func (r *dotReader) ends(end ast.Vertex, weight string) ([]int32, error) {
	switch end := end.(type) {
	case *ast.Node:
		return []int32{r.vertex(unquoteDOT(end.ID))}, nil
	case *ast.Subgraph:
		vertices, err := r.statements(end.Stmts, weight)
		slices.Sort(vertices)
		return slices.Compact(vertices), err
	}
	return nil, errors.New("an edge has no end")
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
	if id = id[1 : len(id)-1]; strings.ContainsAny(id, `\&`) {
		return html.UnescapeString(strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n").Replace(id))
	}
	return id
}
