package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/sample"
)

var (
	sampleFormatOption = newOption("format", "FORMAT",
		"write graphs as "+strings.Join(format.GraphWriterFormats(), ", ")+", or tables as "+strings.Join(tableFormats, ", ")+
			"; graph6 and sparse6 take a line each, and the others a file each in the folder --output",
		oneOf(append(format.GraphWriterFormats(), "latex")...))
	sampleOutputOption = newOption(outputOption.Name, "PATH", "write to the file PATH or, with a --format that takes a file each, to a new folder", anyText)

	tableFormats = []string{"csv", "mtx", "latex"}
)

// maxSpeltCells is the largest table that is spelt on a line, zeros and all.
const maxSpeltCells = 1 << 27

// A sampleWriter turns samples into text, and puts that where it belongs.
type sampleWriter struct {
	*call
	encode func(i int, s chain.State) ([]byte, error)
	format string // empty for the spelling of states
	folder string // if each sample has a file
	name   string // the pattern of its name
}

// newSampleWriter checks the format and the place of so many samples, before any work.
func newSampleWriter(c *call, kind chain.Space, samples int) (*sampleWriter, error) {
	w, path, name := &sampleWriter{call: c}, sampleOutputOption.get(c), sampleFormatOption.get(c)
	formats, writeState := stateFormats(kind)
	oneLine := func(name string) bool { return name == "graph6" || name == "sparse6" }
	if ending := format.ByEnding(path); name == "" && !jsonOption.get(c) && (oneLine(ending) || samples == 1 && slices.Contains(formats, ending)) {
		name = ending
	}
	if w.format = name; inSampleParts(c) && name != "" && !oneLine(name) {
		return nil, fmt.Errorf("parts hold one sample a line, and %s takes a file each; give no --format, or graph6 or sparse6", name)
	}
	cells, _ := kind.Cells()
	switch _, table := kind.(*space.Table); {
	case name == "" && table && cells > maxSpeltCells:
		return nil, work.Limitf("a table of %d cells is too large to spell on a line; give --format mtx, which leaves out the zeros", cells)
	case name == "":
		w.encode = spelling(kind, jsonOption.get(c))
	case jsonOption.get(c):
		return nil, fmt.Errorf("give --json or --format %s, not both", name)
	case formats == nil:
		return nil, fmt.Errorf("the states of %s are neither graphs nor tables, so they are not written as %s", c.kind.Name, name)
	case !slices.Contains(formats, name):
		return nil, fmt.Errorf("the states of %s are written as %s, not %s", c.kind.Name, strings.Join(formats, ", "), name)
	default:
		if err := writeState(io.Discard, nil, name); err != nil {
			return nil, err
		}
		w.encode = func(_ int, s chain.State) ([]byte, error) {
			var text bytes.Buffer
			err := writeState(&text, s, name)
			return text.Bytes(), err
		}
	}
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1])
	if name == "" || oneLine(name) || samples == 1 && !isFolder {
		return w, outputOption.check(c)
	}
	if path == "" {
		return nil, fmt.Errorf("a file of %s holds one sample, so give --output a folder for the %d files", name, samples)
	}
	w.folder = filepath.Clean(path)
	w.name = fmt.Sprintf("%%0%dd.%s", len(strconv.Itoa(samples)), strings.Replace(name, "latex", "tex", 1))
	if entries, err := os.ReadDir(w.folder); len(entries) > 0 || err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("--output: each sample gets a file of %s, so %q must be a new or empty folder", name, path)
	}
	_, err = os.Stat(filepath.Dir(w.folder))
	return w, err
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

// stateFormats returns the formats of the files that hold a state, if any, and their writer.
func stateFormats(kind chain.Space) ([]string, func(w io.Writer, s chain.State, name string) error) {
	asGraph := func(n int, labels []string, directed bool, ends func(cell int) (u, v int)) func(io.Writer, chain.State, string) error {
		return func(w io.Writer, s chain.State, name string) error {
			edges := make([]graphs.Edge, len(s))
			for i, e := range s {
				u, v := ends(e.Cell)
				edges[i] = graphs.Edge{U: int32(u), V: int32(v)}
			}
			if directed {
				return format.WriteDigraph(w, &graphs.Digraph{N: n, Arcs: edges, Labels: labels}, name)
			}
			g := graphs.New(n, edges)
			g.Labels = labels
			return format.WriteGraph(w, g, name)
		}
	}
	switch kind := kind.(type) {
	case *space.Pairs:
		return format.GraphWriterFormats(), asGraph(kind.N, kind.Labels(), kind.Directed, kind.Ends)
	case *space.Edges:
		g := graphs.From(kind.Graph)
		return format.GraphWriterFormats(), asGraph(g.N, g.Labels, false, kind.Ends)
	case *space.Table:
		return tableFormats, func(w io.Writer, s chain.State, name string) error {
			return format.WriteMatrix(w, tableMatrix(kind, s), name)
		}
	}
	return nil, nil
}

func tableMatrix(t *space.Table, s chain.State) format.Matrix {
	values := map[int]*big.Rat{}
	var row []format.Cell
	return format.Matrix{Rows: t.Rows, Cols: t.Cols, RowNames: t.RowNames, ColNames: t.ColNames, Row: func(i int) []format.Cell {
		row = row[:0]
		for k := sort.Search(len(s), func(k int) bool { return s[k].Cell >= i*t.Cols }); k < len(s) && s[k].Cell < (i+1)*t.Cols; k++ {
			if values[s[k].Value] == nil {
				values[s[k].Value] = big.NewRat(int64(s[k].Value), 1)
			}
			row = append(row, format.Cell{Col: int32(s[k].Cell - i*t.Cols), Value: values[s[k].Value]})
		}
		return row
	}}
}

// write writes a span of the samples. At the time limit it keeps those that it has, if
// any, and the summary shows how many.
func (w *sampleWriter) write(ctx context.Context, s *sample.Sampler, span sample.Span) (summary sample.Summary, err error) {
	stream := func(emit func(i int, text []byte) error) (err error) {
		if summary, err = sample.Map(ctx, s, span, w.encode, emit); errors.Is(err, context.DeadlineExceeded) && summary.Samples > 0 {
			return nil
		}
		return err
	}
	if w.folder == "" {
		err = w.call.write(func(out io.Writer) error {
			return stream(func(_ int, text []byte) error {
				_, err := out.Write(text)
				return err
			})
		})
		return summary, err
	}
	if err := os.MkdirAll(w.folder, 0o777); err != nil {
		return summary, err
	}
	err = stream(func(i int, text []byte) error {
		path := filepath.Join(w.folder, fmt.Sprintf(w.name, i+1))
		err := os.WriteFile(path, text, 0o666)
		if err != nil {
			_ = os.Remove(path) // half a graph would pass for a whole one
		}
		return err
	})
	return summary, err
}
