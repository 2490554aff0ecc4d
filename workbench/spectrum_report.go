package workbench

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
)

// An End says which end of the spectrum limits mixing, by being nearer to ±1.
type End string

// The ends of the spectrum. The zero value means that it is not known.
const (
	TopEnd    End = "second_largest"
	BottomEnd End = "smallest"
	BothEnds  End = "both"
)

// MarshalJSON writes null for an end that is not known.
func (e End) MarshalJSON() ([]byte, error) {
	if e == "" {
		return []byte("null"), nil
	}
	return marshal(string(e))
}

// Includes reports whether the given end is one that limits mixing.
func (e End) Includes(end End) bool { return e == end || e == BothEnds }

// limitingEnd returns the end with the smaller gap, given 1−λ₂ and 1+λ_min. Only their
// order counts, so −λ₂ and λ_min serve too.
func limitingEnd(top, bottom quantity.Quantity) End {
	switch {
	case below(top, bottom):
		return TopEnd
	case below(bottom, top):
		return BottomEnd
	case quantity.Equal(top, bottom) == quantity.True:
		return BothEnds
	}
	return ""
}

// Extremes are the extreme eigenvalues, and the gaps that they leave.
type Extremes struct {
	SecondLargest  quantity.Quantity `json:"second_largest"`
	Smallest       quantity.Quantity `json:"smallest"`
	Gap            quantity.Quantity `json:"gap"`
	SmallestGap    quantity.Quantity `json:"smallest_gap"`
	AbsoluteGap    quantity.Quantity `json:"absolute_gap"`
	RelaxationTime quantity.Quantity `json:"relaxation_time"`
	SingularGap    quantity.Quantity `json:"singular_gap"`
	LimitedBy      End               `json:"-"`
	Ends           *spectrum.Ends    `json:"-"`

	ofGenerator bool // they are those of Q, in continuous time
	// showSingular says that the singular gap deserves a row, since it exists and is not just the gap.
	showSingular bool
}

// extremes returns the extreme eigenvalues of P or, in continuous time, of Q.
func (a *Analysis) extremes(
	ctx context.Context, ends *spectrum.Ends, effort Effort, notes *Notes,
) (e Extremes, err error) {
	if a.Rate != nil {
		e, err = a.extremesOfGenerator(ctx, ends, effort)
		notes.explainMinor(e.SmallestGap)
	} else {
		e = Extremes{
			SecondLargest: ends.SecondLargest(), Smallest: ends.Smallest(),
			Gap: ends.Gap(), SmallestGap: ends.SmallestGap(),
			AbsoluteGap: ends.AbsoluteGap(), RelaxationTime: ends.RelaxationTime(),
			LimitedBy: limitingEnd(ends.Gap(), ends.SmallestGap()), Ends: ends,
		}
		notes.Explain(e.SmallestGap)
	}
	if err == nil {
		err = a.addSingularGap(ctx, &e, effort, notes)
	}
	for _, row := range e.Rows() {
		notes.Explain(row.Value)
	}
	if ends.Ended != nil {
		notes.Add(ends.Ended.Error())
	}
	return e, err
}

// addSingularGap completes the extremes. A limit leaves the singular gap null, with a note.
func (a *Analysis) addSingularGap(ctx context.Context, e *Extremes, effort Effort, notes *Notes) error {
	m, err := a.Matrix(ctx)
	if err != nil {
		return err
	}
	if m.Reversible {
		e.SingularGap = e.Gap
		return nil
	}
	gap, err := nullIfLimited(singularGap(ctx, a, "", effort))
	e.SingularGap = a.perTime(gap)
	e.showSingular = m.Irreducible()
	if !e.showSingular {
		notes.explainMinor(e.SingularGap)
	}
	return err
}

// Rows returns the eigenvalues and gaps that a table of results shows.
func (e Extremes) Rows() []Row {
	if e.showSingular {
		return append(e.eigenvalueRows(), singularGapQuantity.row(e.SingularGap, ""))
	}
	return e.eigenvalueRows()
}

func (e Extremes) eigenvalueRows() []Row {
	if e.ofGenerator {
		return []Row{
			{Name: secondLargestQuantity.Name, Label: "second largest of Q", Value: e.SecondLargest},
			{Name: smallestQuantity.Name, Label: "smallest of Q", Value: e.Smallest},
			{Name: gapQuantity.Name, Label: "gap of −Q", Value: e.Gap},
			relaxationTimeQuantity.row(e.RelaxationTime, ""),
		}
	}
	remark := func(end End) string {
		if e.LimitedBy.Includes(end) {
			return "limits mixing"
		}
		return ""
	}
	return []Row{
		secondLargestQuantity.row(e.SecondLargest, remark(TopEnd)),
		smallestQuantity.row(e.Smallest, remark(BottomEnd)),
		gapQuantity.row(e.Gap, ""),
		absoluteGapQuantity.row(e.AbsoluteGap, ""),
		relaxationTimeQuantity.row(e.RelaxationTime, ""),
	}
}

// A SpectrumRequest says what a [SpectrumReport] is to hold. The zero value asks for the extremes alone.
type SpectrumRequest struct {
	All     bool // list every eigenvalue
	Top     int  // list so many of the largest, counted with multiplicity
	Certify bool // prove enclosures of λ₂ and λ_min
	Exact   bool // find the characteristic polynomial, and list its roots
	// Coefficients adds the polynomial multiplied out to an exact spectrum.
	Coefficients bool
	Vectors      bool // find the eigenvectors of λ₂ and λ_min
}

// A SpectrumReport is the result of `oddwalk spectrum`.
type SpectrumReport struct {
	MatrixReport
	Extremes
	Eigenvalues []spectrum.Eigenvalue `json:"eigenvalues,omitempty"`
	// Polynomial is det(xI − P) in factors, up to a constant. Coefficients are those of
	// the monic polynomial, constant first.
	Polynomial   string              `json:"characteristic_polynomial,omitempty"`
	Coefficients []string            `json:"characteristic_coefficients,omitempty"`
	Algebraic    *spectrum.Algebraic `json:"-"`
	// SecondVector and SmallestVector are as [spectrum.Ends.Vectors] gives them.
	SecondVector   []float64 `json:"-"`
	SmallestVector []float64 `json:"-"`
}

// SpectrumReport finds the extreme eigenvalues, and what else is asked.
func (a *Analysis) SpectrumReport(ctx context.Context, request SpectrumRequest) (*SpectrumReport, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	ctx, a, cancel := a.Within(ctx, 0)
	defer cancel()
	r := &SpectrumReport{MatrixReport: head}
	defer AllowForRounding(r)

	// What may be refused comes first, so that a refusal is quick.
	if request.Vectors && (!m.Reversible || m.Len() == 1) {
		return nil, &RequestError{"vectors", errors.New("this needs a reversible chain with more than one state")}
	}
	if a.Rounded && (request.Exact || request.Certify) {
		return nil, errors.New("a parameter was rounded, so no eigenvalue can be proved; give it as a fraction")
	}
	effort := Quick
	if request.Certify {
		effort = Certified
		if refusal := spectrum.CanCertify(m); refusal != nil {
			if _, err := a.Algebraic(ctx); err != nil || !m.Reversible { // symmetry may give an exact spectrum
				return nil, cmp.Or(ctx.Err(), refusal)
			}
			effort = Exact
		}
	}
	if request.Exact {
		if err := r.addPolynomial(ctx, a, request.Coefficients); err != nil {
			return nil, err
		}
		effort = Exact
	}
	if request.All || request.Top > 0 || request.Exact {
		list := a.Eigenvalues
		if a.Rate != nil {
			list = a.eigenvaluesOfGenerator
		}
		r.Eigenvalues, err = list(ctx, request.Top, effort)
		if err != nil {
			return nil, err
		}
	}

	ends, err := a.Ends(ctx, effort)
	if err != nil {
		return nil, err
	}
	if effort > Quick && ends.AbsoluteGap().Status() == quantity.Numerical {
		r.Notes.Add("the absolute gap is not proved: " + whyUnproved(ctx, m))
	}
	if r.Extremes, err = a.extremes(ctx, ends, effort, &r.Notes); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.Eigenvalues, spectrum.Eigenvalue.Joined) {
		r.Notes.Add("a numerical multiplicity counts the eigenvalues in the interval, which may not be equal")
	}
	if request.Coefficients && r.Algebraic != nil {
		r.shortenRoots()
	}
	if a.Rate != nil {
		r.Algebraic = nil // which is that of P
	}
	if request.Vectors {
		r.SecondVector, r.SmallestVector, err = a.Eigenvectors(ctx)
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *SpectrumReport) addPolynomial(ctx context.Context, a *Analysis, multiplyOut bool) (err error) {
	r.Algebraic, err = a.Algebraic(ctx)
	if err != nil {
		return err
	}
	if a.Rate != nil {
		r.Notes.Add("the characteristic polynomial is given only in discrete time")
		return nil
	}
	r.Polynomial = r.Algebraic.String()
	if !multiplyOut {
		return nil
	}
	monic, err := r.Algebraic.Polynomial(ctx)
	if errors.Is(err, chain.ErrLimit) {
		r.Notes.Add(err.Error())
		return nil
	}
	for _, coefficient := range monic {
		r.Coefficients = append(r.Coefficients, coefficient.RatString())
	}
	return err
}

// shortenRoots replaces the irrational eigenvalues in the list by their intervals if, each spelt with its
// polynomial, they would take more than a gigabyte.
func (r *SpectrumReport) shortenRoots() {
	const maxBits = 33e8 // 10⁹ decimal digits
	var bits float64
	for _, f := range r.Algebraic.Factors {
		for _, c := range f.Coefficients {
			bits += float64(min(f.RealRoots, len(r.Eigenvalues))) * float64(c.BitLen())
		}
	}
	if bits <= maxBits {
		return
	}
	r.Eigenvalues = slices.Clone(r.Eigenvalues)
	for i, e := range r.Eigenvalues {
		if _, isFraction := e.Real.Rat(); !isFraction && e.Real.Status() == quantity.Exact {
			r.Eigenvalues[i].Real = quantity.Between(quantity.Certified, e.Real.Lower(), e.Real.Upper())
		}
	}
	r.Notes.Add("the polynomials are too long to repeat, so each irrational eigenvalue in the list is given by " +
		"its interval; the multiplicities are exact")
}

// whyUnproved says why a proof that was asked for is missing.
func whyUnproved(ctx context.Context, m *enumerate.Matrix) string {
	switch {
	case ctx.Err() != nil:
		return "the work was stopped"
	case !m.Reversible:
		return "complex eigenvalues are only found numerically"
	}
	return "rounding defeated the certificate, but an exact spectrum would decide"
}
