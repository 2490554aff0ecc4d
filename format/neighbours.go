package format

// This file reads the formats that list each vertex's neighbours: those of networkx, METIS and LGL.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// isNetworkxLists recognises the date that networkx writes above adjacency lists, or rows of their multiline form.
func isNetworkxLists(text string, sample []string) bool {
	_, second, _ := strings.Cut(text, "\n")
	return text[0] == '#' && strings.HasPrefix(second, "# GMT ") || slices.ContainsFunc(sample, func(line string) bool {
		var row record
		row.splitBlanks(line)
		return isNeighbourRow(row)
	})
}

// isNeighbourRow recognises "b {'weight': 2}" and "b {}".
func isNeighbourRow(row record) bool {
	return len(row.fields) == 2 && !row.isQuoted(1) && !strings.HasPrefix(row.fields[0], "{") &&
		(row.fields[1] == "{}" || strings.HasPrefix(row.fields[1], "{'"))
}

// readAdjacencyLists reads a vertex and its neighbours from each line, or else networkx's multiline form.
func (b *builder) readAdjacencyLists(d delimited) error {
	colon := ":" // after each vertex, as people type "1: 2 4", unless colons are part of the labels
	endsInColon := func(label string) bool { return strings.HasSuffix(label, ":") }
	for row, err := range d.records() {
		if isNeighbourRow(row) {
			return b.readMultilineLists(d)
		}
		if err == nil && (row.fields[0] == ":" || !endsInColon(row.fields[0]) || count(row.fields, endsInColon) > 1) {
			colon = ""
		}
	}
	for row, err := range d.records() {
		if err != nil {
			return err
		}
		if slices.Contains(trimEnd(row.fields), "") {
			return errorAt(row.line, "a label is empty")
		}
		u := b.vertex(strings.TrimSuffix(row.fields[0], colon))
		for _, label := range trimEnd(row.fields)[1:] {
			if err := b.add(u, b.vertex(label), ""); err != nil {
				return errorAt(row.line, "%w", err)
			}
		}
	}
	return nil
}

// readMultilineLists reads a vertex and its number of neighbours, and then a line for each of those.
func (b *builder) readMultilineLists(d delimited) error {
	b.reading = "multiline adjacency lists"
	var u int32
	var left int64 // of its neighbours
	line := 0
	for row, err := range d.records() {
		if err != nil {
			return err
		}
		line = row.line
		if left == 0 {
			if len(row.fields) != 2 || !isNatural(row.fields[1]) {
				return errorAt(line, "multiline adjacency lists need a vertex and its number of neighbours here")
			}
			u = b.vertex(row.fields[0])
			left, _ = natural(row.fields[1])
			continue
		}
		if !isNeighbourRow(row) {
			return errorAt(line, "multiline adjacency lists need a neighbour and its attributes in braces here")
		}
		left--
		weight, err := dictionaryWeight(row.fields[1])
		if err == nil {
			err = b.add(u, b.vertex(row.fields[0]), weight)
		}
		if err != nil {
			return errorAt(line, "%w", err)
		}
	}
	if left > 0 {
		return errorAt(line, "the file ends before the last neighbour of %s: it is cut short", show(b.labels[u]))
	}
	return nil
}

// isLGL says whether the text fits LGL, and its lines with # are more than comments:
// one names a vertex that is also a neighbour, or some line could not be an edge.
func isLGL(text string) bool {
	heads := []string{}
	neighbours := map[string]bool{}
	lone := false
	for _, line := range lines(text) {
		fields := strings.Fields(line)
		switch {
		case len(fields) == 2 && fields[0] == "#":
			heads = append(heads, fields[1])
		case len(heads) == 0 || len(fields) > 2 || len(fields) == 2 && !isNumber(fields[1]),
			strings.ContainsAny(line, ",;"):
			return false
		case len(heads) == 1 && len(neighbours) > sampledRows && !lone && strings.Count(text, "#") == 1:
			return false // a long list under one comment
		default:
			neighbours[fields[0]] = true
			lone = lone || len(fields) == 1
		}
	}
	return lone && len(heads) > 1 ||
		len(heads) > 2 && len(neighbours) > 0 && repeated(heads) < 0 && !all(heads, isWord) ||
		slices.ContainsFunc(heads, func(head string) bool { return neighbours[head] })
}

// readLGL reads "# a" for a vertex, and then a line for each neighbour, with or without a weight.
func (b *builder) readLGL(text string) error {
	u := int32(-1)
	for number, line := range lines(text) {
		switch fields := strings.Fields(line); {
		case len(fields) == 2 && fields[0] == "#":
			u = b.vertex(fields[1])
		case u < 0 || len(fields) > 2 || line[0] == '#' || len(fields) == 2 && !isNumber(fields[1]):
			return errorAt(number, `LGL needs "# VERTEX", and under it lines of "NEIGHBOUR" or "NEIGHBOUR WEIGHT"`)
		default:
			b.direction = undirected
			if err := b.add(u, b.vertex(fields[0]), fieldAt(fields, 1)); err != nil {
				return errorAt(number, "%w", err)
			}
		}
	}
	return nil
}

// isMETIS says whether the text is sound METIS, with an edge.
func isMETIS(text string) bool {
	n, _ := natural(strings.Fields(firstLines(text, 1)[0])[0])
	rows := strings.Count(strings.TrimSpace(text), "\n") - strings.Count(text, "%")
	if int64(rows) > n || n > int64(len(text)) {
		return false
	}
	var b builder
	return b.readMETIS(text) == nil && len(b.edges) > 0
}

// metisHeader is "N M [FMT [NCON]]". The three digits of FMT say whether each vertex has a size,
// whether it has NCON weights, and whether a weight follows each neighbour.
type metisHeader struct {
	edges    int64
	skip     int // the fields of a line that come before the neighbours
	weighted bool
}

func (b *builder) readMETISHeader(fields []string) (h metisHeader, err error) {
	var numbers [4]int64
	for i := range min(len(fields), 4) {
		numbers[i], _ = natural(fields[i])
	}
	digits := fmt.Sprintf("%03d", numbers[2])
	if len(fields) < 2 || len(fields) > 4 || !all(fields, isNatural) ||
		len(digits) > 3 || strings.Trim(digits, "01") != "" {
		return h, errors.New("METIS starts with \"VERTICES EDGES\", and perhaps a format such as 011")
	}
	if err := checkVertices(max(numbers[0], numbers[3])); err != nil {
		return h, err
	}
	b.countFromOne(int(numbers[0]))
	h = metisHeader{edges: numbers[1], skip: int(digits[0] - '0'), weighted: digits[2] == '1'}
	if digits[1] == '1' {
		h.skip += max(1, int(numbers[3]))
	}
	if h.skip > 0 {
		b.notef("dropped the sizes or weights of the vertices")
	}
	return h, nil
}

// readMETIS reads a header, and then on the i-th line the neighbours of vertex i. An empty line counts.
func (b *builder) readMETIS(text string) error {
	var h metisHeader
	b.direction = undirected
	unmatched := map[metisEdge]int{} // the edges that one end has listed, and the other not yet
	u, number := int32(-1), 0
	for line := range strings.Lines(text) {
		number++
		var err error
		switch fields := strings.Fields(line); {
		case isComment(strings.TrimSpace(line)), len(fields) == 0 && (u < 0 || int(u) == b.n):
			continue
		case u < 0:
			h, err = b.readMETISHeader(fields)
		case int(u) == b.n:
			err = fmt.Errorf("there are more lines than the %d vertices", b.n)
		default:
			err = b.readMETISLine(h, u, fields, unmatched)
		}
		if err != nil {
			return errorAt(number, "%w", err)
		}
		u++
	}
	// Editors drop the last empty line, which is that of an isolated vertex.
	if int(u) < b.n-1 || len(unmatched) > 0 || int64(len(b.edges)) != h.edges {
		return errorAt(number, "METIS needs a line for each of its %d vertices, and its %d edges at both their ends: "+
			"the file may be cut short", b.n, h.edges)
	}
	return nil
}

type metisEdge struct {
	Edge
	weight string
}

func (b *builder) readMETISLine(h metisHeader, u int32, fields []string, unmatched map[metisEdge]int) error {
	step := 1
	if h.weighted {
		step = 2
	}
	if len(fields) < h.skip || (len(fields)-h.skip)%step != 0 {
		return errors.New("the line lacks a weight that the header's format calls for")
	}
	for entry := range slices.Chunk(fields[h.skip:], step) {
		label, _ := natural(entry[0])
		if label < 1 || label > int64(b.n) || label == int64(u)+1 {
			return fmt.Errorf("%s is not another of the vertices 1 to %d", show(entry[0]), b.n)
		}
		v := int32(label - 1)
		e := metisEdge{Edge{U: min(u, v), V: max(u, v)}, fieldAt(entry, 1)}
		switch {
		case u < v:
			unmatched[e]++
			if err := b.add(u, v, e.weight); err != nil {
				return err
			}
		case unmatched[e] == 0:
			return fmt.Errorf("vertex %d lists %d, which does not list it back with the same weight", u+1, v+1)
		case unmatched[e] == 1:
			delete(unmatched, e)
		default:
			unmatched[e]--
		}
	}
	return nil
}
