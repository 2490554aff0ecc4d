package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/output"
	"github.com/oddwalk/oddwalk/internal/work"
)

var (
	sampleFormatOption = newOption("format", "FORMAT",
		"write graphs as "+strings.Join(format.GraphWriterFormats(), ", ")+
			", or tables as "+strings.Join(tableFormats, ", ")+
			"; graph6 and sparse6 take a line each, and the others a file each in the folder --output",
		oneOf(append(format.GraphWriterFormats(), "latex")...))
	sampleOutputOption = newOption(outputOption.Name, "PATH",
		"write to the file PATH or, with a --format that takes a file each, to a new folder", anyText)

	tableFormats = []string{"csv", "mtx", "latex"}
)

// maxSpeltCells is the largest table that is spelt on a line, zeros and all.
const maxSpeltCells = 1 << 27

// A sampleEncoding turns samples into text.
type sampleEncoding struct {
	format   string // empty for the spelling of states
	encode   func(i int, s chain.State) ([]byte, error)
	fileName func(i int) string // nil unless each sample has a file in a folder
}

// takesOneLine reports whether a format writes a sample as one line.
func takesOneLine(name string) bool { return name == "" || name == "graph6" || name == "sparse6" }

// newSampleEncoding checks the format and the place of so many samples, before any work.
func newSampleEncoding(c *call, kind chain.Space, samples int) (*sampleEncoding, error) {
	name := sampleFormat(c, kind, samples)
	if c.isInParts() && !takesOneLine(name) {
		return nil, fmt.Errorf(
			"parts hold one sample a line, and %s takes a file each; give no --format, or graph6 or sparse6", name)
	}
	encode, err := stateEncoder(c, kind, name)
	if err != nil {
		return nil, err
	}
	encoding := &sampleEncoding{format: name, encode: encode}
	path := sampleOutputOption.get(c)
	switch {
	case takesOneLine(name) || samples == 1 && !namesFolder(path):
		return encoding, outputOption.check(c)
	case path == "" || output.IsStream(path):
		return nil, fmt.Errorf("a file of %s holds one sample, so give --output a folder for the %d files",
			name, samples)
	}
	digits := len(strconv.Itoa(samples))
	ending := strings.Replace(name, "latex", "tex", 1)
	encoding.fileName = func(i int) string { return fmt.Sprintf("%0*d.%s", digits, i+1, ending) }
	return encoding, nil
}

// sampleFormat returns --format, or else the format that the ending of --output implies, or else "".
func sampleFormat(c *call, kind chain.Space, samples int) string {
	if sampleFormatOption.given(c) || jsonOption.get(c) {
		return sampleFormatOption.get(c)
	}
	formats, _ := stateFormats(kind)
	implied := format.ByEnding(sampleOutputOption.get(c))
	if takesOneLine(implied) || samples == 1 && slices.Contains(formats, implied) {
		return implied
	}
	return ""
}

// stateEncoder returns the encoder of a state in the named format, or says why there is none.
func stateEncoder(c *call, kind chain.Space, name string) (func(int, chain.State) ([]byte, error), error) {
	formats, writeState := stateFormats(kind)
	cells, _ := kind.Cells()
	_, isTable := kind.(*space.Table)
	switch {
	case name == "" && isTable && cells > maxSpeltCells:
		return nil, work.Limitf(
			"a table of %d cells is too large to spell on a line; give --format mtx, which leaves out the zeros", cells)
	case name == "":
		return spelling(kind, jsonOption.get(c)), nil
	case jsonOption.get(c):
		return nil, fmt.Errorf("give --json or --format %s, not both", name)
	case formats == nil:
		return nil, fmt.Errorf("the states of %s are neither graphs nor tables, so they are not written as %s",
			c.kind.Name, name)
	case !slices.Contains(formats, name):
		return nil, fmt.Errorf("the states of %s are written as %s, not %s",
			c.kind.Name, strings.Join(formats, ", "), name)
	}
	// The empty state shows whether the format can hold the instance's directions and labels.
	if err := writeState(io.Discard, nil, name); err != nil {
		return nil, err
	}
	return func(_ int, s chain.State) ([]byte, error) {
		var text bytes.Buffer
		err := writeState(&text, s, name)
		return text.Bytes(), err
	}, nil
}

// spelling returns the encoder of a state as a line: its spelling, or JSON that holds it.
func spelling(kind chain.Space, asJSON bool) func(int, chain.State) ([]byte, error) {
	return func(i int, s chain.State) ([]byte, error) {
		text := kind.Append(make([]byte, 0, 16+8*len(s)), s)
		if !asJSON {
			return append(text, '\n'), nil
		}
		var line bytes.Buffer
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		err := encoder.Encode(struct {
			Sample int    `json:"sample"`
			State  string `json:"state"`
		}{i + 1, string(text)})
		return line.Bytes(), err
	}
}

// A stateWriter writes a state in the named format.
type stateWriter func(w io.Writer, s chain.State, name string) error

// stateFormats returns the formats of the files that hold a state, if any, and their writer.
func stateFormats(kind chain.Space) ([]string, stateWriter) {
	switch kind := kind.(type) {
	case space.Graphs:
		return format.GraphWriterFormats(), graphWriter(kind)
	case *space.Table:
		return tableFormats, func(w io.Writer, s chain.State, name string) error {
			return format.WriteMatrix(w, tableMatrix(kind, s), name)
		}
	}
	return nil, nil
}

func graphWriter(kind space.Graphs) stateWriter {
	all := kind.AllGraphs()
	return func(w io.Writer, s chain.State, name string) error {
		edges := make([]graphs.Edge, len(s))
		for i, e := range s {
			u, v := kind.Ends(e.Cell)
			edges[i] = graphs.Edge{U: int32(u), V: int32(v)}
		}
		if all.Directed {
			return format.WriteDigraph(w, &graphs.Digraph{N: all.N, Arcs: edges, Labels: all.Labels()}, name)
		}
		g := graphs.New(all.N, edges)
		g.Labels = all.Labels()
		return format.WriteGraph(w, g, name)
	}
}

// tableMatrix returns a state of a table as a matrix, whose rows are read from the state as they are written.
func tableMatrix(t *space.Table, s chain.State) format.Matrix {
	values := map[int]*big.Rat{} // few are distinct
	var cells []format.Cell
	row := func(i int) []format.Cell {
		cells = cells[:0]
		first := i * t.Cols
		from := sort.Search(len(s), func(k int) bool { return s[k].Cell >= first })
		for _, entry := range s[from:] {
			if entry.Cell >= first+t.Cols {
				break
			}
			if values[entry.Value] == nil {
				values[entry.Value] = big.NewRat(int64(entry.Value), 1)
			}
			cells = append(cells, format.Cell{Col: int32(entry.Cell - first), Value: values[entry.Value]})
		}
		return cells
	}
	return format.Matrix{Rows: t.Rows, Cols: t.Cols, RowNames: t.RowNames, ColNames: t.ColNames, Row: row}
}
