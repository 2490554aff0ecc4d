package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	allEigenvaluesOption = newSwitch("all", "list every eigenvalue, with its multiplicity")
	topOption            = newOption("top", "K",
		"list the K largest eigenvalues, counted with multiplicity, and any equal to the last", whole(1, math.MaxInt32))
	exactSpectrumOption = newSwitch("exact",
		"give the characteristic polynomial, and eigenvalues as fractions or as roots of polynomials")
	certifyOption = newSwitch("certify", "prove enclosures of λ₂ and λ_min")
	vectorsOption = newOption("vectors", "FILE",
		"write each state, its π, its holding probability and both extreme eigenvectors to FILE, as CSV", newFile)
)

var spectrumCommand = command{
	name:    "spectrum",
	summary: "the extreme eigenvalues and the gaps, or all eigenvalues",
	description: "Finds the second largest eigenvalue λ₂, the smallest λ_min, and the gaps that they leave.\n" +
		"On a very small chain they are exact; on others they carry an estimate of their error.",
	example: "--top 4",
	onChain: true,
	options: withUsual("0", allEigenvaluesOption, topOption, exactSpectrumOption, certifyOption, vectorsOption,
		symbolicOption, plotOption),
	run: runSpectrum,
}

func runSpectrum(c *call) error {
	if symbolicOption.given(c) {
		return runSymbolicSpectrum(c)
	}
	if allEigenvaluesOption.get(c) && topOption.given(c) {
		return errors.New("give --all or --top, not both")
	}
	a, err := c.analysis()
	if err != nil {
		return err
	}
	r, err := a.SpectrumReport(c.ctx, workbench.SpectrumRequest{
		All: allEigenvaluesOption.get(c), Top: topOption.get(c), Certify: certifyOption.get(c),
		Exact: exactSpectrumOption.get(c), Coefficients: jsonOption.get(c), Vectors: vectorsOption.given(c),
	})
	if err != nil {
		return flagged(err)
	}
	if vectorsOption.given(c) {
		if err := c.writeVectors(a, r); err != nil {
			return err
		}
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.rows(r.Rows()...)
	if r.Eigenvalues != nil && !jsonOption.get(c) { // the list is long, so it is spelt only if it is shown
		s.eigenvalues(r.Eigenvalues, r.Algebraic)
	}
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) {
		return report.Spectrum(ctx, a, r.Ends, r.Eigenvalues)
	})
}

// eigenvalues adds a list of eigenvalues, after the exact spectrum if there is one.
func (s *sheet) eigenvalues(list []spectrum.Eigenvalue, exact *spectrum.Algebraic) {
	var remarks []string
	if exact != nil {
		remarks = s.factors(exact)
	}
	s.line()
	if list[0].Imag.IsNull() {
		s.line("multiplicity", "eigenvalue")
	} else {
		s.line("multiplicity", "real part", "imaginary part")
	}
	for _, e := range list {
		cells := shown(e.Real)
		if !e.Imag.IsNull() {
			cells = slices.Insert(cells, 1, e.Imag.String())
		}
		if _, isFraction := e.Real.Rat(); len(remarks) > 0 && !isFraction && e.Real.Status() == quantity.Exact {
			cells = append(cells, remarks[0])
			remarks = remarks[1:]
		} else if exact != nil {
			cells = append(cells, "")
		}
		s.line(slices.Insert(cells, 0, strconv.Itoa(e.Multiplicity))...)
	}
}

// factors adds the characteristic polynomial to the text, and names each factor that
// is not linear. It returns the remark for each irrational real eigenvalue, in descending order.
func (s *sheet) factors(exact *spectrum.Algebraic) (remarks []string) {
	names := make([]string, len(exact.Factors))
	var terms, named []string
	for i, f := range exact.Factors {
		text := f.String()
		term := "(" + text + ")"
		if len(f.Coefficients) > 2 {
			term = fmt.Sprint("f", len(named)+1)
			names[i] = term
			named = append(named, term+" = "+text)
		}
		if f.Multiplicity > 1 {
			term += fmt.Sprint("^", f.Multiplicity)
		}
		terms = append(terms, term)
	}
	s.line()
	s.line("det(xI − P) is a constant times " + strings.Join(terms, "*"))
	for _, line := range named {
		s.line(line)
	}
	for _, e := range exact.Real {
		if name := names[e.Factor]; name != "" {
			remarks = append(remarks, "root of "+name)
		}
	}
	return remarks
}

// writeVectors writes each state, its π, its holding probability and both eigenvectors, as CSV.
func (c *call) writeVectors(a *workbench.Analysis, r *workbench.SpectrumReport) error {
	m, err := a.Matrix(c.ctx)
	if err != nil {
		return err
	}
	entry := func(x float64) string {
		if math.IsNaN(x) {
			return ""
		}
		return strconv.FormatFloat(x, 'g', 10, 64)
	}
	decimals := func(f enumerate.Fractions) (byCode []string) {
		for _, value := range f.Dictionary() {
			byCode = append(byCode, quantity.Rat(value).Decimal(17))
		}
		return byCode
	}
	pi := decimals(m.Pi)
	holds := decimals(m.Holds)
	return c.writeFile(vectorsOption.get(c), func(w io.Writer) error {
		out := format.NewCSVWriter(w)
		err := out.Write([]string{"state", "pi", "holding", "second_largest", "smallest"})
		for x := 0; x < m.Len() && err == nil && c.ctx.Err() == nil; x++ {
			err = out.Write([]string{
				m.Spell(x), pi[m.Pi.Code(x)], holds[m.Holds.Code(x)], entry(r.SecondVector[x]),
				entry(r.SmallestVector[x]),
			})
		}
		return out.Flush()
	})
}
