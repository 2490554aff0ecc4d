package format

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// graphMLReader holds a GraphML file as it is read. Namespaces are ignored.
type graphMLReader struct {
	*builder
	open    []graphMLElement
	keys    map[string]string // the id of a key → "weight", "name" or "side"
	names   map[int32]string
	weight  string    // the default
	usual   direction // the graph's edgedefault
	graphs  int
	content strings.Builder
}

type graphMLElement struct {
	name      string
	u, v      int32  // a node, or an edge's ends
	role      string // of a key or of data
	weight    string
	direction direction
}

func (b *builder) readGraphML(text string) error {
	r := graphMLReader{builder: b, keys: map[string]string{}, names: map[int32]string{}}
	in := xml.NewDecoder(strings.NewReader(text))
	in.CharsetReader = func(charset string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(charset)
		if err != nil || strings.HasPrefix(strings.ToLower(charset), "utf") {
			return input, err // UTF-16 was decoded already, by its byte order mark
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	for {
		token, err := in.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = r.start(token)
		case xml.CharData:
			r.content.Write(token)
		case xml.EndElement:
			err = r.end()
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return errorAt(syntax.Line, "the XML is cut short or damaged: %.100s", syntax.Msg)
		} else if err != nil {
			line, _ := in.InputPos()
			return errorAt(line, "%w", err)
		}
	}
	b.rename(r.names)
	return nil
}

var errSeveralGraphs = errors.New("the file holds more than one graph: split it, or write them as a list in graph6")

func (r *graphMLReader) start(token xml.StartElement) error {
	attribute := func(name string) string {
		for _, a := range token.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	e := graphMLElement{name: token.Name.Local}
	parent := ""
	if len(r.open) > 0 {
		parent = r.open[len(r.open)-1].name
	}
	switch {
	case len(r.open) == maxDepth:
		return errTooDeep
	case parent == "" && e.name != "graphml":
		return fmt.Errorf("this is XML but not GraphML: it starts with %s", show(e.name))
	case e.name == "key":
		name := strings.ToLower(attribute("attr.name"))
		of := attribute("for")
		switch {
		case name == "weight" && of != "node" && of != "graph":
			e.role = "weight"
		case name == "name" || name == "label":
			e.role = "name"
		case name == "bipartite" || name == "type":
			e.role = "side"
		}
		r.keys[attribute("id")] = e.role
	case e.name == "data":
		e.role = r.keys[attribute("key")]
	case e.name == "graph" && parent == "graphml":
		r.graphs++
		if r.graphs > 1 {
			return errSeveralGraphs
		}
		r.usual = directionOf(attribute("edgedefault") == "directed")
	case parent != "graph": // an extension's elements may have GraphML's names
		if e.name == "node" || e.name == "edge" {
			e.name = "other"
		}
	case e.name == "hyperedge":
		return errors.New("a hyperedge is not read")
	case e.name == "node":
		if attribute("id") == "" {
			return errors.New("a node has no id")
		}
		e.u = r.vertex(attribute("id"))
	case e.name == "edge":
		if attribute("source") == "" || attribute("target") == "" {
			return errors.New("an edge needs a source and a target")
		}
		e.u = r.vertex(attribute("source"))
		e.v = r.vertex(attribute("target"))
		e.direction = r.usual
		switch attribute("directed") {
		case "true", "1":
			e.direction = directed
		case "false", "0":
			e.direction = undirected
		}
	}
	r.open = append(r.open, e)
	r.content.Reset()
	return nil
}

var errTooDeep = errors.New("the nesting is deeper than the limit of 100")

func (r *graphMLReader) end() error {
	e := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	if len(r.open) == 0 {
		return nil
	}
	parent := &r.open[len(r.open)-1]
	content := strings.TrimSpace(r.content.String())
	switch {
	case e.name == "default" && parent.role == "weight":
		r.weight = content
	case e.name == "data" && e.role == "weight":
		parent.weight = content
	case e.name == "data" && e.role == "name" && parent.name == "node":
		r.names[parent.u] = content
	case e.name == "data" && e.role == "side" && parent.name == "node":
		r.markSide(parent.u, content)
	case e.name == "edge":
		r.direction = e.direction
		return r.add(e.u, e.v, cmp.Or(e.weight, r.weight))
	}
	return nil
}
