package format

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// pajekReader holds a Pajek network as it is read. Lines such as "*Vertices 5" and "*Edges" start its sections.
type pajekReader struct {
	*builder
	section   string
	names     map[int32]string
	firstSide int // the size of the first side of a two-mode network, and otherwise 0
	matrixRow int // the rows of "*Matrix" that have been read
}

func (b *builder) readPajek(text string) error {
	r := pajekReader{builder: b, names: map[int32]string{}}
	var row record
	for number, line := range lines(text) {
		if isComment(line) {
			continue
		}
		row = record{line: number, fields: row.fields[:0]}
		row.splitBlanks(line)
		var err error
		if line[0] == '*' {
			err = r.startSection(row.fields)
		} else if len(row.fields) > 0 {
			err = r.readLine(row.fields)
		}
		if err != nil {
			return errorAt(number, "%w", err)
		}
	}
	if err := r.endSection(); err != nil {
		return errorAt(row.line, "%w", err)
	}
	if r.firstSide > 0 && r.twoSides() == nil {
		return errors.New("the network is two-mode, but an edge joins two vertices of one side")
	}
	b.rename(r.names)
	return nil
}

func (r *pajekReader) startSection(fields []string) error {
	if err := r.endSection(); err != nil {
		return err
	}
	r.section = strings.ToLower(fields[0])
	r.matrixRow = 0
	switch r.section {
	case "*network", "*vertices":
		if r.n > 0 {
			return errSeveralGraphs
		}
		if r.section == "*vertices" {
			return r.readSizes(fields[1:])
		}
	case "*edges", "*edgeslist":
		r.direction = undirected
	case "*arcs", "*arcslist":
		r.direction = directed
	case "*matrix":
		r.direction = directionOf(r.firstSide == 0)
	default:
		return fmt.Errorf("the section %s is not read; save the network alone from Pajek", show(fields[0]))
	}
	return nil
}

// matrixRows returns the number of rows in "*Matrix". Those of a two-mode network are its first side.
func (r *pajekReader) matrixRows() int {
	if r.firstSide > 0 {
		return r.firstSide
	}
	return r.n
}

func (r *pajekReader) endSection() error {
	if r.section == "*matrix" && r.matrixRow < r.matrixRows() {
		return fmt.Errorf("the matrix ends after %d of its %d rows: it is cut short", r.matrixRow, r.matrixRows())
	}
	return nil
}

// readSizes reads the number of vertices and, in a two-mode network, how many are on the first side.
func (r *pajekReader) readSizes(sizes []string) error {
	if len(sizes) == 0 || len(sizes) > 2 || !all(sizes, isNatural) {
		return errors.New("expected \"*Vertices N\", or \"*Vertices N FIRST\" for two sides")
	}
	n, _ := natural(sizes[0])
	first, _ := natural(fieldAt(sizes, 1))
	if err := checkVertices(n); err != nil {
		return err
	}
	if first > n {
		return fmt.Errorf("the first side has %d of only %d vertices", first, n)
	}
	r.countFromOne(int(n))
	if first == 0 || first == n {
		return nil
	}
	r.firstSide = int(first)
	for v := range int32(n) {
		r.markSide(v, strconv.FormatBool(int(v) >= r.firstSide))
	}
	return nil
}

func (r *pajekReader) readLine(fields []string) error {
	switch r.section {
	case "*vertices": // a number, a label, and how to draw it
		v, err := r.numbered(fields[0])
		r.names[v] = fieldAt(fields, 1)
		return err
	case "*edges", "*arcs": // two ends, perhaps a weight, and how to draw it
		if isText(fieldAt(fields, 2)) {
			fields = fields[:2]
		}
		return r.addNumbered(fields)
	case "*edgeslist", "*arcslist":
		for _, neighbour := range fields[1:] {
			if err := r.addNumbered([]string{fields[0], neighbour}); err != nil {
				return err
			}
		}
		return nil
	case "*matrix":
		return r.readMatrixRow(fields)
	}
	return errors.New("expected \"*Vertices N\"")
}

func (r *pajekReader) readMatrixRow(fields []string) error {
	if r.matrixRow == r.matrixRows() || len(fields) != r.n-r.firstSide {
		return fmt.Errorf("the matrix must have %d rows of %d entries", r.matrixRows(), r.n-r.firstSide)
	}
	for j, field := range fields {
		weight, err := r.numbers.parse(field)
		if err == nil && weight.Sign() != 0 {
			err = r.addWeighted(int32(r.matrixRow), int32(r.firstSide+j), weight)
		}
		if err != nil {
			return err
		}
	}
	r.matrixRow++
	return nil
}
