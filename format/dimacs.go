package format

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// isDIMACS looks past the comments for a problem line. Edges that have lost theirs
// count too, and so do comments with nothing after them.
func isDIMACS(text string) bool {
	edges, prose := 0, false
	for _, line := range lines(text) {
		if isComment(line) || line[0] == 'c' || line[0] == 'C' {
			if words := strings.Fields(line[:min(len(line), 200)]); words[0] == "c" && len(words) > 2 {
				prose = prose || isText(words[2]) && words[2][0] != '{'
			}
			continue
		}
		fields := strings.Fields(strings.ToLower(line[:min(len(line), 200)]))
		if fields[0] == "p" && len(fields) >= 4 && isText(fields[1]) && isNatural(fields[2]) && isNatural(fields[3]) {
			return true
		}
		if fields[0] != "e" || len(fields) != 3 || !all(fields[1:], isNatural) {
			return false
		}
		edges++
	}
	return edges > 1 || prose
}

// readDIMACS reads "p edge N M" and then lines "e U V". Arcs ("a U V W") and the
// bare pairs of the PACE challenges are read too.
func (b *builder) readDIMACS(text string) error {
	var row record
	promised, listed := int64(-1), int64(0)
	for number, line := range lines(text) {
		if row.fields, row.line = row.fields[:0], number; isComment(line) || line[0]|0x20 == 'c' {
			continue
		}
		var err error
		row.splitBlanks(line)
		fields := row.fields
		switch kind := line[0] | 0x20; {
		case kind == 'p' && promised < 0:
			promised, err = b.problemLine(fields)
		case promised < 0:
			err = errors.New("expected the problem line, \"p edge VERTICES EDGES\"")
		case kind == 'n' || kind == 'v' || kind == 'd' || kind == 'x': // about vertices, and geometry
		case kind == 'e' || kind == 'a':
			if b.direction = undirected; kind == 'a' {
				b.direction = directed
			}
			listed++
			err = b.addNumbered(fields[1:])
		default:
			listed++
			err = b.addNumbered(fields)
		}
		if err != nil {
			return errorAt(number, "%w", err)
		}
	}
	if promised < 0 {
		return errorAt(row.line, "the file ends before its problem line, \"p edge VERTICES EDGES\"")
	}
	return b.checkCount(promised, listed, max(8, promised/10), text, row.line)
}

func (b *builder) problemLine(fields []string) (edges int64, err error) {
	if len(fields) < 4 || !all(fields[2:4], isNatural) {
		return 0, errors.New("the problem line must be \"p edge VERTICES EDGES\"")
	}
	if slices.Contains([]string{"cnf", "wcnf", "sat"}, fields[1]) {
		return 0, errors.New("this is a DIMACS formula, not a graph")
	}
	n, _ := natural(fields[2])
	if err := checkVertices(n); err != nil {
		return 0, err
	}
	b.countFromOne(int(n))
	edges, _ = natural(fields[3])
	return edges, nil
}

func (b *builder) addNumbered(fields []string) error {
	if len(fields) < 2 {
		return errors.New("an edge needs two ends: the file may be cut short")
	}
	var ends [2]int32
	for i := range ends {
		v, ok := natural(fields[i])
		if !ok || v < 1 || v > int64(b.n) {
			return fmt.Errorf("%s is not one of the vertices 1 to %d", show(fields[i]), b.n)
		}
		ends[i] = int32(v - 1)
	}
	return b.add(ends[0], ends[1], fieldAt(fields, 2))
}

// checkCount compares a header's number of edges with the lines that follow. Real
// headers count each edge twice, or half of them, or are just off; but a file
// that falls short by more than the slack, or stops in mid-line, has lost its end.
func (b *builder) checkCount(promised, listed, slack int64, text string, lastLine int) error {
	if promised < 0 || promised == listed {
		return nil
	}
	if listed < promised && (2*listed != promised && promised-listed > slack || !strings.HasSuffix(text, "\n")) && b.opts.Header != No {
		return errorAt(lastLine, "the file ends after %d of the %d edges that its header promises: it is cut short; if the header is at fault, give --header no", listed, promised)
	}
	b.notef("the header promises %d edges, but the file lists %d", promised, listed)
	return nil
}

// isMETIS recognises "N M" followed by the neighbours of each of N vertices.
func isMETIS(text string) bool {
	var n, m, vertex, entries int64 = -1, 0, 0, 0
	for line := range strings.Lines(text) {
		if isComment(line) {
			continue
		}
		fields := strings.Fields(line)
		if !all(fields, isNatural) {
			return false
		}
		if n < 0 {
			if len(fields) < 2 {
				return false
			}
			n, _ = natural(fields[0])
			m, _ = natural(fields[1])
			if n > int64(strings.Count(text, "\n"))+1 {
				return false
			}
			continue
		}
		vertex++
		for _, field := range fields {
			if v, _ := natural(field); v < 1 || v > n || v == vertex || vertex > n {
				return false
			}
		}
		entries += int64(len(fields))
	}
	return m > 0 && entries == 2*m && vertex >= n
}
