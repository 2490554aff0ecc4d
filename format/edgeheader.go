package format

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// declaration is what the leading comments of SNAP and KONECT say of a graph.
type declaration struct {
	vertices, edges int64 // -1 where they do not say
	line            int
	direction       direction
	bipartite       bool // each column numbers its own side
}

func readDeclaration(text string) declaration {
	d := declaration{vertices: -1, edges: -1}
	konect := false
	for number, line := range lines(text) {
		if !isComment(line) || number > 100 {
			break
		}
		words := strings.Fields(strings.ToLower(line[1:]))
		first, second := fieldAt(words, 0), fieldAt(words, 1)
		switch {
		case line[0] == '%' && (first == "sym" || first == "asym" || first == "bip"):
			konect, d.bipartite, d.direction = true, first == "bip", undirected
			if first == "asym" {
				d.direction = directed
			}
		case first == "directed" && strings.HasPrefix(second, "graph"):
			d.direction = directed
		case first == "undirected" && strings.HasPrefix(second, "graph"):
			d.direction = undirected
		case konect && len(words) == 3 && all(words, isNatural):
			if d.edges, _ = natural(first); !d.bipartite {
				d.vertices, _ = natural(second)
			}
			d.line = number
		case len(words) == 4 && first == "nodes:" && words[2] == "edges:" && isNatural(second) && isNatural(words[3]):
			d.vertices, _ = natural(second)
			d.edges, _ = natural(words[3])
			d.line = number
		}
	}
	return d
}

func fieldAt(fields []string, i int) string {
	if i >= 0 && i < len(fields) {
		return fields[i]
	}
	return ""
}

// edgeColumns says where an edge list keeps what.
type edgeColumns struct {
	u, v, weight int  // the weight's may be -1
	named        bool // by a header, so other columns are known to be something else
}

// plainName reduces "Source_ID" to "sourceid".
func plainName(name string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(" _-.#", c) {
			return -1
		}
		return c
	}, strings.ToLower(name))
}

// namedEnds returns the columns of a header that names the two ends in a usual way.
func namedEnds(fields []string) *edgeColumns {
	if len(fields) > 200 {
		return nil
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = plainName(field)
	}
	for _, pair := range [][2]string{{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"src", "dest"}, {"source", "destination"},
		{"origin", "destination"}, {"fromnode", "tonode"}, {"sourcenode", "targetnode"}, {"sender", "receiver"}} {
		for _, suffix := range []string{"", "id"} {
			if u, v := slices.Index(names, pair[0]+suffix), slices.Index(names, pair[1]+suffix); u >= 0 && v >= 0 {
				weight := slices.Index(names, "weight")
				if weight < 0 {
					weight = slices.IndexFunc(names, func(name string) bool {
						return slices.Contains([]string{"weights", "w", "value", "count", "freq"}, name)
					})
				}
				if weight < 0 && len(names) == 3 && u+v == 1 { // a column before the ends only numbers the rows
					weight = 2
				}
				return &edgeColumns{u, v, weight, true}
			}
		}
	}
	return nil
}

// survey is what the rows below a possible header show.
type survey struct {
	rows     int
	recurs   bool // one of its two labels is a vertex further down
	integers bool // all labels further down are numbers
	weighted bool // the row below has a numeric third field
	alike    bool // a label further down differs from its first only in the digits at the end
}

func surveyBelow(d delimited, first record) survey {
	s := survey{integers: true}
	stem := func(label string) string { return strings.TrimRight(label, "0123456789") }
	u, v := first.fields[0], first.fields[1]
	for row, err := range d.records() {
		if err != nil || row.line <= first.line {
			continue
		}
		if s.rows++; s.rows == 1 {
			s.weighted = isNumber(fieldAt(row.fields, 2))
		}
		for _, label := range row.fields[:min(2, len(row.fields))] {
			s.integers = s.integers && (label == "" || isNumber(label))
			s.alike = s.alike || stem(label) == stem(u) && stem(u) == stem(v)
			if s.recurs = label == u || label == v; s.recurs {
				return s
			}
		}
	}
	return s
}

// edgeHeader finds the columns of an edge list, and the line on which its edges start.
func (b *builder) edgeHeader(d delimited, declared declaration) (columns edgeColumns, start int, err error) {
	head, err := d.head(maxTitles)
	if err != nil {
		return columns, 0, err
	}
	columns = edgeColumns{u: 0, v: 1, weight: 2}
	// A comment that counts the edges also says whether the first row is one.
	if b.opts.Header == No || b.opts.Header == Auto && declared.edges >= 0 && !isNatural(head[0].fields[0]) && declared.edges == countEdges(d) {
		return columns, 0, nil
	}
	for len(head) > 1 && isEdgeTitle(head) {
		b.notef("line %d was skipped as a title", head[0].line)
		head = head[1:]
	}
	first, shift := head[0], 0
	fields := trimEnd(first.fields)
	if len(head) > 1 && len(fields) >= 2 && len(trimEnd(head[1].fields)) == len(fields)+1 && head[1].fields[0] == "1" && head[1].isQuoted(0) {
		shift = 1 // R's write.table gives the row names no heading
	}
	if named := namedEnds(fields); named != nil {
		repeats := strings.Count(d.text, fields[0]) > 1 || strings.Count(d.text, fields[1]) > 1
		if b.opts.Header == Auto && len(fields) <= 3 && named.u+named.v == 1 && repeats && surveyBelow(d, first).recurs {
			return columns, 0, unsureOfHeader(first)
		}
		if named.u, named.v = named.u+shift, named.v+shift; named.weight >= 0 {
			named.weight += shift
		}
		return *named, first.line + 1, nil
	}
	if shift == 1 || fields[0] == "" && len(fields) >= 3 && len(head) > 1 && head[1].fields[0] != "" {
		return edgeColumns{u: 1, v: 2, weight: 3}, first.line + 1, nil
	}
	header := b.opts.Header == Yes
	if !header && len(fields) >= 2 && !isNumber(fields[0]) && !isNumber(fields[1]) {
		s := surveyBelow(d, first)
		switch {
		case len(fields) > 2 && s.weighted && isText(fields[2]) && fields[2][0] != '{', s.rows > 0 && s.integers && !s.recurs:
			header = true
		case s.recurs || s.alike || s.rows == 0:
		case strings.TrimSuffix(fields[0], "1")+"2" == fields[1]: // node1, node2
			header = true
		case utf8.RuneCountInString(fields[0]+fields[1]) > 2 || slices.Contains([]string{"uv", "ij", "xy"}, fields[0]+fields[1]):
			return columns, 0, unsureOfHeader(first)
		}
	}
	if header {
		columns.named = len(fields) > 2
		return columns, first.line + 1, nil
	}
	return columns, first.line, nil
}

func countEdges(d delimited) (n int64) {
	for row := range d.records() {
		if row.filled() > 1 {
			n++
		}
	}
	return n
}

func unsureOfHeader(first record) error {
	return errorAt(first.line, "%s may be a header or an edge: give --header yes or --header no", show(strings.Join(trimEnd(first.fields), " ")))
}

// isEdgeTitle says whether the first row is words that cannot be an edge, a
// vertex or a header, given the rows below it.
func isEdgeTitle(head []record) bool {
	first, last := trimEnd(head[0].fields), trimEnd(head[len(head)-1].fields)
	if !isText(first[0]) || namedEnds(first) != nil && namedEnds(head[1].fields) == nil && len(first) <= len(last) {
		return false
	}
	if slices.ContainsFunc(head[1:], func(r record) bool { return namedEnds(r.fields) != nil }) {
		return true
	}
	numbered := all(head[min(3, len(head)-1):], func(r record) bool { return isNumber(r.fields[0]) })
	if len(first) == 1 {
		return numbered || strings.Contains(first[0], " ") && !slices.ContainsFunc(head[1:], func(r record) bool {
			return strings.Contains(r.fields[0]+fieldAt(r.fields, 1), " ")
		})
	}
	if len(first) > len(last) && len(last) > 1 {
		return isText(first[2]) && first[2][0] != '{' && all(head[1:], func(r record) bool { return len(trimEnd(r.fields)) != len(first) })
	}
	return numbered && !isNumber(head[1].fields[0]) && len(head) > 2 && !slices.ContainsFunc(head[1:], func(r record) bool {
		return slices.Contains(r.fields, first[0]) || slices.Contains(r.fields, first[1])
	})
}
