package format

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"strings"
)

// gmlScanner splits GML, which is keys and values, where a value may be a list in brackets.
type gmlScanner struct {
	text string
	line int // counted from 0
}

// next returns a bracket, a word or a string with its quotes; at the end, "".
func (s *gmlScanner) next() string {
	for s.text != "" {
		end := 1
		switch c := s.text[0]; {
		case c == '\n' || isBlank(c):
		case c == '#':
			end = strings.IndexByte(s.text, '\n')
		case c == '"':
			end = strings.IndexByte(s.text[1:], '"')
			if end >= 0 {
				end += 2
			}
		case c != '[' && c != ']':
			end = strings.IndexAny(s.text, " \t\n[]\"")
		}
		if end < 0 {
			end = len(s.text)
		}
		token := s.text[:end]
		s.text = s.text[end:]
		s.line += strings.Count(token, "\n")
		if c := token[0]; c != '#' && c != '\n' && !isBlank(c) {
			return token
		}
	}
	return ""
}

func isGML(text string) bool {
	s := gmlScanner{text: text}
	for range 20 {
		if key, value := s.next(), s.next(); value == "[" {
			return strings.EqualFold(key, "graph")
		}
	}
	return false
}

// list reads pairs up to the closing bracket, or at depth 0 to the end. It passes
// each plain pair to pair, and lets inner read each list. Both may be nil.
func (s *gmlScanner) list(depth int, pair func(key, value string), inner func(key string) error) error {
	if depth > maxDepth {
		return errTooDeep
	}
	for {
		key := strings.ToLower(s.next())
		if key == "" && depth == 0 || key == "]" && depth > 0 {
			return nil
		}
		if key != "" && !isLetter(key[0]) && key[0] != '_' {
			return fmt.Errorf("expected a key of GML, not %s", show(key))
		}
		var err error
		switch value := s.next(); {
		case value == "":
			err = errors.New("the GML ends before its closing bracket: it is cut short")
		case value == "]":
			err = fmt.Errorf("the key %s has no value", show(key))
		case value != "[":
			if pair != nil {
				pair(key, html.UnescapeString(strings.Trim(value, `"`)))
			}
		case inner != nil:
			err = inner(key)
		default:
			err = s.list(depth+1, nil, nil)
		}
		if err != nil {
			return err
		}
	}
}

func (b *builder) readGML(text string) error {
	s := gmlScanner{text: text}
	names := map[int32]string{}
	type gmlEdge struct {
		source, target, weight string
		line                   int
	}
	var edges []gmlEdge // held back, since nodes and "directed" may follow them
	b.direction = undirected
	values := map[string]string{}
	item := func(kind string) error {
		clear(values)
		if err := s.list(2, func(key, value string) { values[key] = value }, nil); err != nil {
			return err
		}
		switch id := values["id"]; {
		case kind == "edge":
			weight := cmp.Or(values["weight"], values["value"])
			edges = append(edges, gmlEdge{values["source"], values["target"], weight, s.line + 1})
		case kind != "node":
		case id == "":
			return errors.New("a node has no id")
		case b.find(id) >= 0:
			return fmt.Errorf("two nodes have the id %s", show(id))
		default:
			v := b.vertex(id)
			names[v] = cmp.Or(values["label"], values["name"])
			b.markSide(v, cmp.Or(values["bipartite"], values["type"]))
		}
		return nil
	}
	seen := false
	err := s.list(0, nil, func(key string) error {
		if key != "graph" {
			return s.list(1, nil, nil)
		}
		if seen {
			return errSeveralGraphs
		}
		seen = true
		return s.list(1, func(key, value string) {
			if key == "directed" && value == "1" {
				b.direction = directed
			}
		}, item)
	})
	if err != nil {
		return errorAt(s.line+1, "%w", err)
	}
	for _, e := range edges {
		u, v := b.find(e.source), b.find(e.target)
		if u < 0 || v < 0 {
			return errorAt(e.line, "%w", noSuchEnd(e.source, e.target))
		}
		if err := b.add(u, v, e.weight); err != nil {
			return errorAt(e.line, "%w", err)
		}
	}
	b.rename(names)
	return nil
}

func noSuchEnd(source, target string) error {
	return fmt.Errorf("the edge from %s to %s has an end that is no node's id", show(source), show(target))
}
