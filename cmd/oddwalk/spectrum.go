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
	topOption            = newOption("top", "K", "list the K largest eigenvalues, counted with multiplicity, and any equal to the last", whole(1, math.MaxInt32))
	exactSpectrumOption  = newSwitch("exact", "give the characteristic polynomial, and eigenvalues as fractions or as roots of polynomials")
	certifyOption        = newSwitch("certify", "prove enclosures of λ₂ and λ_min")
	vectorsOption        = newOption("vectors", "FILE", "write each state, its π, its holding probability and both extreme eigenvectors to FILE, as CSV", newFile)
)

var spectrumCommand = command{
	name:    "spectrum",
	summary: "the extreme eigenvalues and the gaps, or all eigenvalues",
	description: "Finds the second largest eigenvalue λ₂, the smallest λ_min, and the gaps that they leave.\n" +
		"On a very small chain they are exact; on others they carry an estimate of their error.",
	example: "--top 4",
	onChain: true,
	options: withUsual("0", allEigenvaluesOption, topOption, exactSpectrumOption, certifyOption, vectorsOption, plotOption),
	run:     runSpectrum,
}

func runSpectrum(c *call) error {
	if allEigenvaluesOption.get(c) && topOption.given(c) {
		return errors.New("give --all or --top, not both")
	}
	a, m, s, err := c.enumerate()
	if err != nil {
		return err
	}
	ctx, cancel := c.limited()
	defer cancel()
	// What may be refused comes first, so that a refusal is quick.
	effort := workbench.Quick
	switch {
	case vectorsOption.given(c) && (!m.Reversible || m.Len() == 1):
		return errors.New("--vectors needs a reversible chain with more than one state")
	case certifyOption.get(c):
		if err := spectrum.CanCertify(m); err != nil {
			return err
		}
		effort = workbench.Certified
	}
	var exact *spectrum.Algebraic
	if exactSpectrumOption.get(c) {
		if exact, err = a.Algebraic(ctx); err != nil {
			return err
		}
		effort = workbench.Exact
	}
	var list []spectrum.Eigenvalue
	if allEigenvaluesOption.get(c) || topOption.given(c) || exact != nil {
		if list, err = a.Eigenvalues(ctx, topOption.get(c), effort); err != nil {
			return err
		}
	}
	ends, err := a.Ends(ctx, effort)
	if err != nil {
		return err
	}
	if !m.Reversible && ends.Ended != nil && ctx.Err() == nil {
		return ends.Ended
	}
	if gap := ends.AbsoluteGap(); effort > workbench.Quick && gap.Status() == quantity.Numerical {
		s.note("the absolute gap is not proved: " + unproved(ctx, m))
	}
	s.ends(ends)
	s.eigenvalues(list, exact, !jsonOption.get(c))
	if exact != nil && jsonOption.get(c) {
		if err := s.characteristic(ctx, exact); err != nil {
			return err
		}
	}
	if vectorsOption.given(c) {
		if err := c.writeVectors(ctx, a, m); err != nil {
			return err
		}
	}
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) { return report.Spectrum(ctx, a, ends, list) })
}

// unproved says why a proof that was asked for is missing.
func unproved(ctx context.Context, m *enumerate.Matrix) string {
	switch {
	case ctx.Err() != nil:
		return "the work was stopped"
	case !m.Reversible:
		return "complex eigenvalues are only found numerically"
	}
	return "rounding defeated the certificate; try --exact"
}

// ends adds the extreme eigenvalues and their gaps, and says which limits mixing.
func (s *sheet) ends(e *spectrum.Ends) {
	limiting := limitingEnd(e.Gap(), e.SmallestGap())
	s.quantity("second_largest", "second largest λ₂", e.SecondLargest(), limiting.remark(topEnd))
	s.quantity("smallest", "smallest λ_min", e.Smallest(), limiting.remark(bottomEnd))
	s.quantity("gap", "gap 1−λ₂", e.Gap())
	s.record("smallest_gap", e.SmallestGap())
	s.quantity("absolute_gap", "absolute gap", e.AbsoluteGap())
	s.quantity("relaxation_time", "relaxation time", e.RelaxationTime())
	if e.Ended != nil {
		s.note(e.Ended.Error())
	}
}

// eigenvalues adds a list of eigenvalues and an exact spectrum, each if there is one.
// Their text is long, so it is made only if it will be shown.
func (s *sheet) eigenvalues(list []spectrum.Eigenvalue, exact *spectrum.Algebraic, text bool) {
	if list == nil {
		return
	}
	s.key("eigenvalues", list)
	if slices.ContainsFunc(list, spectrum.Eigenvalue.Joined) {
		s.note("a numerical multiplicity counts the eigenvalues in the interval, which may not be equal")
	}
	if !text {
		return
	}
	var roots map[string]string
	if exact != nil {
		roots = s.factors(exact)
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
		if roots != nil {
			cells = append(cells, roots[e.Real.PolynomialString()])
		}
		s.line(slices.Insert(cells, 0, strconv.Itoa(e.Multiplicity))...)
	}
}

// characteristic adds the characteristic polynomial to the JSON, factored and multiplied out.
func (s *sheet) characteristic(ctx context.Context, exact *spectrum.Algebraic) error {
	monic, err := exact.Polynomial(ctx)
	if err != nil {
		return err
	}
	coefficients := make([]string, len(monic))
	for i, coefficient := range monic {
		coefficients[i] = coefficient.RatString()
	}
	s.key("characteristic_polynomial", exact.String())
	s.key("characteristic_coefficients", coefficients)
	return nil
}

// factors adds the characteristic polynomial to the text, and names each factor that
// is not linear. It returns the remark for a root of each.
func (s *sheet) factors(exact *spectrum.Algebraic) map[string]string {
	roots := map[string]string{}
	var terms, named []string
	for _, f := range exact.Factors {
		text := f.String()
		term := "(" + text + ")"
		if len(f.Coefficients) > 2 {
			term = fmt.Sprint("f", len(named)+1)
			roots[text], named = "root of "+term, append(named, term+" = "+text)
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
	return roots
}

func (c *call) writeVectors(ctx context.Context, a *workbench.Analysis, m *enumerate.Matrix) error {
	second, smallest, err := a.Eigenvectors(ctx)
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
		for _, value := range f.Values {
			byCode = append(byCode, quantity.Rat(value).Decimal(17))
		}
		return byCode
	}
	pi, holds := decimals(m.Pi), decimals(m.Holds)
	return c.writeFile(vectorsOption.get(c), func(w io.Writer) error {
		out := format.NewCSVWriter(w)
		err := out.Write([]string{"state", "pi", "holding", "second_largest", "smallest"})
		for x := 0; x < m.Len() && err == nil && c.ctx.Err() == nil; x++ {
			err = out.Write([]string{m.Spell(x), pi[m.Pi.Code(x)], holds[m.Holds.Code(x)], entry(second[x]), entry(smallest[x])})
		}
		return out.Flush()
	})
}
