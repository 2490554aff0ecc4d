package format

import (
	"bufio"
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

// readSizes takes the sizes from a row that is "N", "N M" or "N N M", for N vertices and M edges.
func (d *declaration) readSizes(row record) bool {
	sizes := trimEnd(row.fields)
	n := len(sizes)
	if n == 0 || n > 3 || !all(sizes, isNatural) || sizes[0] == "0" || n == 3 && sizes[0] != sizes[1] {
		return false
	}
	d.line = row.line
	d.vertices, _ = natural(sizes[0])
	if n > 1 {
		d.edges, _ = natural(sizes[n-1])
	}
	return true
}

// checkMarked asks about a marked line that is as wide as an edge and shares a label with another line.
// Among numbered vertices such a line is an edge that was commented out.
func (r *edgeReader) checkMarked() error {
	const mostSeen = 100_000 // of the labels of marked lines, so that comments take little memory
	if r.opts.Comments != Auto || !strings.Contains(r.sheet.text, "#") && !strings.Contains(r.sheet.text, "%") {
		return nil
	}
	numbered := r.n > 0 && !slices.ContainsFunc(r.labels, isText)
	seen, buffer := map[string]bool{}, new(bufio.Reader)
	var row record
	for number, line := range lines(r.sheet.text) {
		if !isMarked(line) || number == r.declared.header.line {
			continue
		}
		if row = (record{line: number, fields: row.fields[:0]}); !row.splitLine(line, r.sheet.separator) {
			_, _ = row.splitQuoted(buffer, line, r.sheet.separator) // a comment's quotes need not close
		}
		if row.filled() < 2 || r.n > 0 && len(trimEnd(row.fields)) != len(r.first.fields) {
			continue
		}
		if len(seen) == 0 {
			r.notef("line %d was skipped as a comment", number)
		}
		for _, label := range row.keys() {
			switch {
			case numbered:
				return nil
			case seen[label] || r.find(label) >= 0 || r.n == 0:
				return askAbout(row, "a comment or an edge", "comments")
			case len(seen) < mostSeen:
				seen[label] = true
			}
		}
	}
	return nil
}
