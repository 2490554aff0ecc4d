package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// nodeLink is the JSON of networkx's node_link_data and of D3. networkx calls the edges "links" or "edges".
type nodeLink struct {
	Directed     bool
	Nodes        []struct{ ID, Name, Label, Bipartite jsonText }
	Links, Edges []struct{ Source, Target, Weight, Value jsonText }
}

// jsonText is a string's content, or any other value as it is spelt. Null is empty.
type jsonText string

func (t *jsonText) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(t))
	}
	var compact bytes.Buffer // so that [0, 1] is one label however it is indented
	err := json.Compact(&compact, data)
	*t = jsonText(compact.String())
	return err
}

func (b *builder) readNodeLink(text string) error {
	var file nodeLink
	err := json.Unmarshal([]byte(text), &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:syntax.Offset], "\n")
		return errorAt(line, "the JSON is cut short or damaged: %w", err)
	}
	if err != nil || file.Nodes == nil || (file.Links == nil) == (file.Edges == nil) {
		return errors.New(`only node-link JSON is read: it has a list of "nodes", and one of "links" or of "edges"`)
	}
	names := map[int32]string{}
	for i, node := range file.Nodes {
		id := string(node.ID)
		if (id == "") != (file.Nodes[0].ID == "") {
			return errors.New("some nodes have an id and some have none")
		}
		id = cmp.Or(id, strconv.Itoa(i)) // D3 links nodes that have no id by their places
		if b.find(id) >= 0 {
			return fmt.Errorf("two nodes have the id %s", show(id))
		}
		v := b.vertex(id)
		names[v] = string(cmp.Or(node.Label, node.Name))
		b.markSide(v, string(node.Bipartite))
	}
	b.direction = directionOf(file.Directed)
	for _, link := range append(file.Links, file.Edges...) {
		source := string(link.Source)
		target := string(link.Target)
		u, v := b.find(source), b.find(target)
		if u < 0 || v < 0 {
			return noSuchEnd(source, target)
		}
		if err := b.add(u, v, string(cmp.Or(link.Weight, link.Value))); err != nil {
			return fmt.Errorf("the edge from %s to %s: %w", show(source), show(target), err)
		}
	}
	b.rename(names)
	return nil
}
