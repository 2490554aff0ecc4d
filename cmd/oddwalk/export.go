package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	matrixFormatOption = newOption("format", strings.Join(format.MatrixFormats(), "|"), "the format (default: by the ending of --output, or else csv)", oneOf(format.MatrixFormats()...))
	powerOption        = newOption("power", "T", "write the exact Pᵀ, the matrix of T steps", whole(0, math.MaxInt32)).or("1")
	floatsOption       = newSwitch("floats", "write the nearest floats and no fractions, in CSV or Matrix Market")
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
	run:     runExport,
}

func runExport(c *call) error {
	name, err := exportFormat(c)
	if err != nil {
		return err
	}
	a, err := c.analysis()
	if err != nil {
		return err
	}
	r, _, err := a.Describe(c.ctx)
	if err != nil {
		return err
	}
	if stationaryOption.get(c) {
		return exportStationary(c, a, r, name)
	}
	if err := format.CheckMatrixFormat(name, r.States, r.States); err != nil {
		return err
	}
	out, err := a.ExportPower(c.ctx, powerOption.get(c))
	if err != nil {
		return err
	}
	out.Floats = floatsOption.get(c)
	for _, note := range r.Notes {
		if !note.Minor {
			out.Notes = append(out.Notes, note.Text)
		}
	}
	err = c.write(func(w io.Writer) error { return format.WriteMatrix(untilEnd{c.ctx, w}, out, name) })
	if name != "json" {
		c.tellReading(r.Header)
	}
	return err
}

func exportStationary(c *call, a *workbench.Analysis, r workbench.MatrixReport, formatName string) error {
	if err := format.CheckMatrixFormat(formatName, r.States, 1); err != nil {
		return err
	}
	column, err := a.ExportStationary(c.ctx, floatsOption.get(c))
	if err != nil {
		return err
	}
	r.Notes.Add(column.Accuracy())
	err = c.write(func(w io.Writer) error { return column.Write(untilEnd{c.ctx, w}, formatName) })
	c.tellReading(r.Header)
	return err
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
	if floatsOption.get(c) && name != "csv" && name != "mtx" {
		return "", fmt.Errorf("--floats applies to csv and mtx, not to %s", name)
	}
	if stationaryOption.get(c) && powerOption.given(c) {
		return "", errors.New("give --stationary or --power, not both")
	}
	if stationaryOption.get(c) && (name == "dot" || name == "json") {
		return "", fmt.Errorf("--stationary is written as csv, mtx or latex, not %s", name)
	}
	return name, nil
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
