package main

import (
	"context"
	"io"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
)

var plotOption = newOption("plot", "FILE",
	"draw the result in FILE, whose name ends in .svg, .png or .pdf", newPlotFile)

// newPlotFile is [newFile] for a name whose ending gives the format of a figure.
func newPlotFile(path string) (string, error) {
	if _, err := figure.Format(path); err != nil {
		return "", err
	}
	return newFile(path)
}

// plot writes a figure to the file of --plot.
func (c *call) plot(f figure.Figure) error {
	path := plotOption.get(c)
	format, err := figure.Format(path)
	if err != nil {
		return err
	}
	return c.writeFile(path, func(w io.Writer) error { return figure.Write(w, f, format) })
}

// printAndPlot prints a sheet and then, if --plot asks for it, draws a figure. What
// that has to compute gets the time limit afresh.
func (c *call) printAndPlot(s *sheet, draw func(context.Context) (figure.Figure, error)) error {
	if err := c.print(s); err != nil || !plotOption.given(c) {
		return err
	}
	ctx, cancel := c.limited()
	defer cancel()
	f, err := draw(ctx)
	if err != nil {
		return err
	}
	return c.plot(f)
}
