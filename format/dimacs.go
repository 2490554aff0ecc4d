package format

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// isDIMACS looks past the comments for a problem line, or for what is left of a file that has lost it:
// edges, or comments that are no edges.
func isDIMACS(text string) bool {
	edges, prose := 0, false
	for _, line := range lines(text) {
		if isComment(line) || line[0]|0x20 == 'c' {
			words := strings.Fields(line[:min(len(line), 200)])
			prose = prose || words[0] == "c" && isWord(fieldAt(words, 2))
			continue
		}
		fields := strings.Fields(strings.ToLower(line[:min(len(line), 200)]))
		if len(fields) >= 4 && fields[0] == "p" && isText(fields[1]) && all(fields[2:4], isNatural) {
			return true
		}
		if len(fields) != 3 || fields[0] != "e" || !all(fields[1:], isNatural) {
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
		row = record{line: number, fields: row.fields[:0]}
		if isComment(line) || line[0]|0x20 == 'c' {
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
			b.direction = directionOf(kind == 'a')
			listed++
			err = b.addNumbered(fields[1:])
		default:
			b.direction = unstated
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
	return b.checkCount(promised, listed, text, row.line)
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
	u, err := b.numbered(fields[0])
	if err != nil {
		return err
	}
	v, err := b.numbered(fields[1])
	if err != nil {
		return err
	}
	return b.add(u, v, fieldAt(fields, 2))
}

// numbered returns a vertex by its number, which counts from 1.
func (b *builder) numbered(text string) (int32, error) {
	v, ok := natural(text)
	if !ok || v < 1 || v > int64(b.n) {
		return 0, fmt.Errorf("%s is not one of the vertices 1 to %d", show(text), b.n)
	}
	return int32(v - 1), nil
}

// checkCount compares a header's number of edges with the lines that follow. It accounts for them if it
// counts each once or twice. More lines are all read; with fewer, the file may have lost its end.
func (b *builder) checkCount(promised, listed int64, text string, lastLine int) error {
	if promised < 0 || promised == listed {
		return nil
	}
	countsTwice := promised == 2*listed && strings.HasSuffix(text, "\n")
	if listed < promised && !countsTwice && b.opts.Header != No {
		cause := fmt.Sprintf("the file ends after %d of the %d edges that its header promises, "+
			"so it is cut short or the header is wrong", listed, promised)
		return errorAt(lastLine, "%w", ask(cause, Setting{"header", "no"}))
	}
	b.notef("the header promises %d edges, but the file lists %d", promised, listed)
	return nil
}
