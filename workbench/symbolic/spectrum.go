package symbolic

import (
	"cmp"
	"context"
	"errors"
	"go/token"
	"math"
	"math/big"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A SpectrumReport is the result of `oddwalk spectrum --symbolic`. All of it is exact.
type SpectrumReport struct {
	workbench.Header
	Parameter string `json:"parameter"`
	// Variable is what the polynomials call the parameter: its name, or t if Python could not read that.
	Variable string `json:"variable"`
	// Pieces are the ranges, ascending, on which the matrix has one form.
	Pieces []Piece `json:"pieces"`
}

// A Piece is a range on which each entry of the matrix is one rational function.
type Piece struct {
	ratfunc.Range
	States int `json:"states"`
	// Polynomial is det(xI − P): the product of the factors, over their leading coefficients.
	Polynomial string   `json:"polynomial"`
	Factors    []Factor `json:"factors"`

	form *form
}

// A Factor is a polynomial in x and the parameter, with integer coefficients.
type Factor struct {
	Polynomial   string `json:"polynomial"`
	Degree       int    `json:"degree"` // in x
	Multiplicity int    `json:"multiplicity"`
	// Irreducible is false if the search for divisors was given up.
	Irreducible bool `json:"irreducible"`
}

// A formOrFault is the form of a piece, or why there is no chain on it.
type formOrFault struct {
	form  *form
	fault error
}

// Spectrum returns the characteristic polynomial on each piece of the family's interval. The ranges
// on which the chain cannot be made are left out, with a note, unless that is all of them.
func (fam *Family) Spectrum(ctx context.Context) (*SpectrumReport, error) {
	parts, err := ratfunc.Cover(ctx, fam.Range, maxPieces, func(t *ratfunc.Trace) (formOrFault, error) {
		a, err := fam.at(ctx, t)
		var f *form
		if err == nil {
			f, err = newForm(ctx, a, t)
		}
		if err != nil && fam.faultIsTraced(err) {
			return formOrFault{fault: fam.explain(err, t)}, nil
		}
		return formOrFault{form: f}, fam.explain(err, t)
	})
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(parts, func(p ratfunc.Part[formOrFault]) bool { return p.Result.form != nil })
	if first < 0 {
		return nil, parts[0].Result.fault
	}
	r := &SpectrumReport{Header: workbench.NewHeader(parts[first].Result.form.Instance), Parameter: fam.Parameter}
	r.Variable = variableFor(fam.Parameter)
	for _, gap := range ratfunc.Join(parts, func(f formOrFault) bool { return f.form == nil }) {
		i := slices.IndexFunc(parts, func(p ratfunc.Part[formOrFault]) bool {
			return p.Result.form == nil && gap.Contains(inside(p.Range))
		})
		r.Notes.Add("there is no chain on " + gap.String() + ": " + parts[i].Result.fault.Error())
	}
	r.Pieces = joinForms(parts)
	for i := range r.Pieces {
		if err := r.Pieces[i].factor(ctx, r.Variable); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// faultIsTraced reports whether an error is one that the chain has throughout a piece. A script meets
// its errors under the trace, but a built-in chain checks the value that it is given first.
func (fam *Family) faultIsTraced(err error) bool {
	if work.Stopped(err) || errors.Is(err, chain.ErrLimit) || errors.As(err, new(ratfunc.Opaque)) ||
		errors.As(err, new(catalog.FlagError)) {
		return false
	}
	_, isOwnFlag := fam.spec.Flags[fam.Parameter]
	return !isOwnFlag
}

// inside returns a value in a range.
func inside(r ratfunc.Range) quantity.Quantity {
	if r.IsPoint() {
		return r.From
	}
	return quantity.Rat(r.Inside())
}

// variableFor returns a name for the parameter that Python reads as a variable, and that is not x.
func variableFor(name string) string {
	const reserved = " x False None True and as assert async await break class continue def del elif else except " +
		"finally for from global if import in is lambda nonlocal not or pass raise return try while with yield "
	if token.IsIdentifier(name) && !strings.Contains(reserved, " "+name+" ") {
		return name
	}
	return "t"
}

// joinForms makes pieces of the parts that have a chain. A point goes with each neighbour whose
// functions give its matrix, and two neighbours that then meet are one piece if they have the same.
func joinForms(parts []ratfunc.Part[formOrFault]) []Piece {
	var pieces []Piece
	absorbs := func(open, point int) bool {
		return min(open, point) >= 0 && max(open, point) < len(parts) && parts[point].IsPoint() &&
			parts[open].Result.form.agrees(parts[point].Result.form, ratfunc.At(parts[point].From))
	}
	for i, p := range parts {
		if p.Result.form == nil || absorbs(i-1, i) || absorbs(i+1, i) {
			continue
		}
		r := p.Range
		r.FromIncluded = r.FromIncluded || absorbs(i, i-1)
		r.ToIncluded = r.ToIncluded || absorbs(i, i+1)
		if absorbs(i, i-1) && absorbs(i-2, i-1) && p.Result.form.agrees(parts[i-2].Result.form, nil) {
			last := &pieces[len(pieces)-1]
			last.To, last.ToIncluded = r.To, r.ToIncluded
			continue
		}
		pieces = append(pieces, Piece{Range: r, States: len(p.Result.form.rows), form: p.Result.form})
	}
	return pieces
}

// agrees reports whether two forms have the same matrix: at the value of a trace, or at all
// values if that is nil. Either form may be nil.
func (f *form) agrees(g *form, t *ratfunc.Trace) bool {
	if f == nil || g == nil || len(f.rows) != len(g.rows) {
		return false
	}
	for x := range f.rows {
		if f.matrix.Spell(x) != g.matrix.Spell(x) {
			return false
		}
		for _, row := range []map[int]ratfunc.Func{f.rows[x], g.rows[x]} {
			for y := range row {
				num, _ := f.rows[x][y].Sub(g.rows[x][y]).Parts()
				if len(num) > 0 && (t == nil || t.Peek(num) != 0) {
					return false
				}
			}
		}
	}
	return true
}

// factor sets the piece's polynomial and its factors.
func (p *Piece) factor(ctx context.Context, variable string) error {
	whole, err := p.form.polynomial(ctx)
	if err != nil {
		return err
	}
	factors, err := whole.factors(ctx)
	if err != nil {
		return err
	}
	slices.SortFunc(factors, func(a, b factor) int {
		left := a.spell(variable)
		right := b.spell(variable)
		return cmp.Or(len(a.bivariate)-len(b.bivariate), len(left)-len(right), cmp.Compare(left, right))
	})
	var above []string
	for _, f := range factors {
		text := f.spell(variable)
		p.Factors = append(p.Factors, Factor{text, len(f.bivariate) - 1, f.multiplicity, f.irreducible})
		above = append(above, power(bracketed(text), f.multiplicity))
	}
	p.Polynomial = strings.Join(above, "*")
	leads, err := whole.lead().Primitive().Factors(ctx)
	var below []string
	if content := new(big.Int).Quo(whole.lead().Lead(), whole.lead().Primitive().Lead()); content.BitLen() > 1 {
		below = append(below, content.String())
	}
	for _, f := range leads {
		below = append(below, power(bracketed(bivariate{f.Poly}.spell(variable)), f.Multiplicity))
	}
	if below != nil {
		p.Polynomial += "/(" + strings.Join(below, "*") + ")"
	}
	return err
}

// bracketed puts a sum in brackets.
func bracketed(text string) string {
	if strings.ContainsAny(text, " *") {
		return "(" + text + ")"
	}
	return text
}

// Eigenvalues returns the eigenvalues at a value in the piece, by descending real part, in floating
// point and with no bound on their error. It returns nil if they cannot be found.
func (p *Piece) Eigenvalues(value float64) []complex128 {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return nil
	}
	at := new(big.Rat).SetFloat64(value)
	dense := mat.NewDense(p.States, p.States, nil)
	for x, row := range p.form.rows {
		for y, f := range row {
			entry := f.At(at)
			if entry == nil {
				return nil
			}
			nearest, _ := entry.Float64()
			dense.Set(x, y, nearest)
		}
	}
	var eigen mat.Eigen
	if !eigen.Factorize(dense, mat.EigenNone) {
		return nil
	}
	values := eigen.Values(nil)
	slices.SortFunc(values, func(a, b complex128) int { return cmp.Compare(real(b), real(a)) })
	return values
}
