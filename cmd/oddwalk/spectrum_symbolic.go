package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/symbolic"
)

var symbolicOption = newOption("symbolic", "NAME",
	"give det(xI − P) in factors, in x and this parameter, whose own value may be an interval such as (0,1]", anyText)

// runSymbolicSpectrum is the command spectrum with --symbolic.
func runSymbolicSpectrum(c *call) error {
	if allEigenvaluesOption.get(c) || topOption.given(c) || certifyOption.get(c) || vectorsOption.given(c) {
		return errors.New("--symbolic does not go with --all, --top, --certify or --vectors")
	}
	spec, err := c.spec()
	if err != nil {
		return err
	}
	if spec, err = spec.Freed(symbolicOption.get(c)); err != nil {
		return fmt.Errorf("--symbolic: %w", err)
	}
	opts := workbench.Options{MaxStates: maxStatesOption.get(c)}
	if !timeLimitOption.given(c) {
		opts.MixingBudget = symbolic.DefaultBudget
	}
	stdin := rereadable(os.Stdin)
	family, err := symbolic.New(spec, symbolic.Options{
		Analysis: opts, Inputs: func() catalog.Inputs { return catalog.Inputs{Stdin: stdin()} },
	})
	if err != nil {
		return err
	}
	ctx, cancel := c.limited()
	defer cancel()
	r, err := family.Spectrum(ctx)
	if errors.As(err, new(ratfunc.Opaque)) {
		return work.Limitf("--symbolic: %v", err)
	}
	if err != nil {
		return err
	}
	s := sheetOf(r)
	if r.Variable != r.Parameter {
		s.line(r.Variable + " stands for " + r.Parameter)
	}
	for _, piece := range r.Pieces {
		s.line()
		s.line(fmt.Sprintf("%s in %s, %s, exact:", r.Parameter, piece.Range, phrase.Count(piece.States, "state")))
		s.line("det(xI − P) = " + piece.Polynomial)
		if slices.ContainsFunc(piece.Factors, func(f symbolic.Factor) bool { return !f.Irreducible }) {
			r.Notes.Add("a factor may split further")
		}
	}
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) { return eigenvalueChart(ctx, r) })
}

// rereadable returns a function that gives a stream from its start, as often as it is called.
// The stream is read only as far as some reader asks.
func rereadable(stream io.Reader) func() io.Reader {
	var kept bytes.Buffer
	return func() io.Reader { return io.MultiReader(bytes.NewReader(kept.Bytes()), io.TeeReader(stream, &kept)) }
}
