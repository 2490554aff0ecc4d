package format

import (
	"slices"
	"strings"
)

// declaration is what the leading comments of an edge list say, as SNAP, KONECT and NumPy write them.
type declaration struct {
	vertices, edges int64    // -1 where they do not say
	sides           [2]int64 // the sizes of the two sides, if it has them and says
	line            int      // of the sizes
	direction       direction
	twoMode         bool   // each column numbers its own side
	header          record // a comment that holds nothing but the usual names of columns
}

func readDeclaration(text string) declaration {
	d := declaration{vertices: -1, edges: -1}
	konect := false
	separates := func(c rune) bool { return strings.ContainsRune(" \t,;|", c) }
	for number, line := range lines(text) {
		if !isComment(line) || number > 100 {
			break
		}
		words := strings.FieldsFunc(strings.ToLower(line[1:]), separates)
		size := func(i int) int64 { n, _ := natural(words[i]); return n }
		isUsual := func(name string) bool { return isWeightName(name) || isOtherName(name) || name == "id" }
		switch first := fieldAt(words, 0); {
		case line[0] == '%' && first == "asym", first == "directed" && strings.HasPrefix(fieldAt(words, 1), "graph"):
			konect, d.direction = first == "asym", directed
		case line[0] == '%' && (first == "sym" || first == "bip"):
			konect = true
			d.direction = undirected
			d.twoMode = first == "bip"
		case first == "undirected" && strings.HasPrefix(fieldAt(words, 1), "graph"):
			d.direction = undirected
		case konect && len(words) == 3 && all(words, isNatural):
			d.line = number
			d.edges = size(0)
			d.vertices = size(1)
			if d.twoMode {
				d.vertices = size(1) + size(2)
				d.sides = [2]int64{size(1), size(2)}
			}
		case len(words) == 4 && first == "nodes:" && words[2] == "edges:" && isNatural(words[1]) && isNatural(words[3]):
			d.line = number
			d.vertices = size(1)
			d.edges = size(3)
		case namesEnds(record{fields: words}) && count(words, isUsual) == len(words)-2:
			d.header = record{line: number, fields: words}
		}
	}
	return d
}

// setMarkedAside returns the lines such as "#jazz kim", which have no blank after the mark of a comment
// and so could be edges. In the text it makes them plain comments, or rows if they are to be such.
func (d delimited) setMarkedAside(asRows bool) (rest delimited, marked []record) {
	spaced := func(mark string) bool { return strings.Count(d.text, mark) == strings.Count(d.text, mark+" ") }
	if spaced("#") && spaced("%") {
		return d, nil
	}
	var out strings.Builder
	number := 0
	for line := range strings.Lines(d.text) {
		number++
		trimmed := strings.TrimSpace(line)
		end := strings.IndexAny(trimmed, string(d.separator)+"\t")
		if isComment(trimmed) && end > 1 && !strings.ContainsAny(trimmed[1:2], " #%") {
			row := d
			row.text = `"` + strings.ReplaceAll(trimmed[:end], `"`, `""`) + `"` + trimmed[end:] + "\n"
			line = "\n"
			if asRows {
				line = row.text
			} else if rows, err := row.head(1); err == nil {
				marked = append(marked, record{line: number, fields: trimEnd(rows[0].fields)})
			}
		}
		out.WriteString(line)
	}
	d.text = out.String()
	return d, marked
}

// checkMarked asks about a marked line that is as wide as an edge and shares a label with another line.
// Among numbered vertices such a line is an edge that was commented out.
func (r *edgeReader) checkMarked(marked []record) error {
	if r.opts.Comments != Auto || len(marked) == 0 {
		return nil
	}
	numbered := r.n > 0 && !slices.ContainsFunc(r.labels, isWord)
	marked = slices.DeleteFunc(marked, func(row record) bool {
		return r.n > 0 && len(row.fields) != len(r.first.fields) || row.line == r.declared.header.line
	})
	seen := map[string]bool{}
	for _, row := range marked {
		for _, label := range row.fields[:min(2, len(row.fields))] {
			if !numbered && (seen[label] || r.find(label) >= 0 || r.n == 0) {
				cause := show(strings.Join(row.fields, " ")) + " may be a comment or an edge"
				return errorAt(row.line, "%w", askYesOrNo(cause, "comments"))
			}
			seen[label] = true
		}
	}
	if len(marked) > 0 {
		r.notef("line %d was skipped as a comment", marked[0].line)
	}
	return nil
}
