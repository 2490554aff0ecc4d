package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/format"
)

var (
	matrixFormatOption = newOption("format", strings.Join(format.MatrixFormats(), "|"), "the format (default: by the ending of --output, or else csv)", oneOf(format.MatrixFormats()...))
	powerOption        = newOption("power", "T", "write the exact Pᵀ, the matrix of T steps", whole(0, math.MaxInt32)).or("1")
	floatsOption       = newSwitch("floats", "write the nearest floats in CSV, not fractions")
	stationaryOption   = newSwitch("stationary", "write the stationary law π in place of P, as CSV, Matrix Market or LaTeX")
)

var exportCommand = command{
	name:    "export",
	summary: "the transition matrix and its states, as a file",
	description: "Writes P, with each state's name, in exact fractions. CSV and Matrix Market read back as the\n" +
		"chain `matrix` with nothing lost.",
	example: "--format mtx",
	onChain: true,
	options: []flag{matrixFormatOption, powerOption, stationaryOption, floatsOption, jsonOption, outputOption, threadsOption, maxStatesOption},
	run: func(c *call) error {
		name, err := exportFormat(c)
		if err != nil {
			return err
		}
		_, m, s, err := c.enumerate()
		if err != nil {
			return err
		}
		cols := m.Len()
		if stationaryOption.get(c) {
			cols = 1
		}
		if err := format.CheckMatrixFormat(name, m.Len(), cols); err != nil {
			return err
		}
		out, err := exported(c.ctx, m, powerOption.get(c))
		if err == nil && stationaryOption.get(c) {
			out, err = exportedLaw(c.ctx, m, out.RowNames)
		}
		if err != nil {
			return err
		}
		out.Floats, out.Notes = floatsOption.get(c), s.notes
		err = c.write(func(w io.Writer) error { return format.WriteMatrix(untilEnd{c.ctx, w}, out, name) })
		if name != "json" {
			for _, note := range s.notes {
				c.tell("note: " + note)
			}
		}
		return err
	},
}

func exportFormat(c *call) (string, error) {
	name := matrixFormatOption.get(c)
	if jsonOption.get(c) {
		if name != "" && name != "json" {
			return "", fmt.Errorf("give --json or --format %s, not both", name)
		}
		name = "json"
	}
	name = cmp.Or(name, format.ByEnding(outputOption.get(c)), "csv")
	if !slices.Contains(format.MatrixFormats(), name) {
		return "", fmt.Errorf("the ending of --output suggests %s, in which a matrix is not written: give --format", name)
	}
	if floatsOption.get(c) && name != "csv" {
		return "", errors.New("--floats applies to CSV only; Matrix Market and JSON hold floats beside their fractions")
	}
	if stationaryOption.get(c) && powerOption.given(c) {
		return "", errors.New("give --stationary or --power, not both")
	}
	if stationaryOption.get(c) && (name == "dot" || name == "json") {
		return "", fmt.Errorf("--stationary is written as csv, mtx or latex, not %s", name)
	}
	return name, nil
}

// exportedLaw returns the stationary law as a column, with a row for each name.
func exportedLaw(ctx context.Context, m *enumerate.Matrix, names []string) (format.Matrix, error) {
	closed := slices.DeleteFunc(slices.Clone(m.Classes), func(class enumerate.Class) bool { return !class.Closed })
	if len(closed) > 1 {
		return format.Matrix{}, fmt.Errorf("the chain has %d closed classes, so its stationary law is not unique", len(closed))
	}
	pi, err := m.Stationary(ctx)
	return format.Matrix{Rows: m.Len(), Cols: 1, RowNames: names, ColNames: []string{"pi"}, Row: func(x int) []format.Cell {
		if pi.At(x).Sign() == 0 {
			return nil
		}
		return []format.Cell{{Value: pi.At(x)}}
	}}, err
}

// exported returns a power of the matrix, ready to be written.
func exported(ctx context.Context, m *enumerate.Matrix, power int) (format.Matrix, error) {
	var entries []enumerate.Entry
	row := func(x int) []enumerate.Entry {
		entries = m.Entries(x, entries[:0])
		return entries
	}
	if power != 1 {
		rows, err := m.Power(ctx, power)
		if err != nil {
			return format.Matrix{}, err
		}
		row = func(x int) []enumerate.Entry { return rows[x] }
	}
	_, named := m.Chain.Space().(*space.Named)
	names := make([]string, m.Len())
	for x := range names {
		// A file has its own quoting, so the user's names go out as they came in.
		if names[x] = m.Spell(x); named && names[x][0] == '"' {
			names[x], _ = strconv.Unquote(names[x])
		}
		if x%4096 == 0 && ctx.Err() != nil {
			return format.Matrix{}, ctx.Err()
		}
	}
	var cells []format.Cell
	return format.Matrix{Rows: m.Len(), Cols: m.Len(), RowNames: names, ColNames: names, Transitions: true, Row: func(x int) []format.Cell {
		if cells = cells[:0]; ctx.Err() == nil {
			for _, e := range row(x) {
				cells = append(cells, format.Cell{Col: e.To, Value: e.Prob})
			}
		}
		return cells
	}}, nil
}

// untilEnd is a writer that fails once its context has ended.
type untilEnd struct {
	ctx context.Context
	w   io.Writer
}

func (u untilEnd) Write(p []byte) (int, error) {
	if err := u.ctx.Err(); err != nil {
		return 0, err
	}
	return u.w.Write(p)
}
