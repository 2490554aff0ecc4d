package workbench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// A StationaryColumn is the stationary law, ready to be written as a file.
type StationaryColumn struct {
	law     *enumerate.Law
	names   []string
	floats  bool
	threads int
}

// ExportStationary returns the stationary law, and fails if that is not unique. Unless floats
// will do, it works as long as [enumerate.Matrix.Stationary] does for fractions.
func (a *Analysis) ExportStationary(ctx context.Context, floats bool) (*StationaryColumn, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	if closed := m.ClosedClasses(); closed > 1 {
		return nil, fmt.Errorf("the chain has %d closed classes, so its stationary law is not unique", closed)
	}
	effort := Exact
	if floats {
		effort = Certified
	}
	law, err := stationaryLaw(ctx, m, effort)
	if err != nil {
		return nil, err
	}
	names, err := stateNames(ctx, m)
	return &StationaryColumn{law, names, floats, work.Threads(ctx)}, err
}

// stationaryLaw is [enumerate.Matrix.StationaryLaw], but works harder for fractions if they are wanted.
func stationaryLaw(ctx context.Context, m *enumerate.Matrix, effort Effort) (*enumerate.Law, error) {
	if effort == Exact {
		pi, err := m.Stationary(ctx)
		if !errors.Is(err, chain.ErrLimit) {
			return &enumerate.Law{Vector: enumerate.Vector{Fractions: pi, Status: quantity.Exact}}, err
		}
	}
	return m.StationaryLaw(ctx)
}

// Accuracy says how well the law is known, or is empty if it is exact.
func (c *StationaryColumn) Accuracy() string { return accuracyOf(c.law) }

func accuracyOf(law *enumerate.Law) string {
	if law.Status == quantity.Exact {
		return ""
	}
	// The factor keeps two digits from rounding down, and the term allows for printing the entries.
	return fmt.Sprintf("the stationary law is certified, not exact: each entry has a relative error of at most %.1e",
		1.1*law.Error+0x1p-52)
}

// Write writes the column in one of [format.MatrixFormats].
func (c *StationaryColumn) Write(w io.Writer, formatName string) error {
	const heading = "pi"
	if c.floats || c.law.Status != quantity.Exact {
		column := format.Decimals{Heading: heading, Names: c.names, Threads: c.threads}
		column.Append = func(text []byte, x int) []byte { return appendDecimal(text, &c.law.Vector, x) }
		return format.WriteDecimals(w, column, formatName)
	}
	row := func(x int) []format.Cell {
		if !c.law.Positive(x) {
			return nil
		}
		return []format.Cell{{Value: c.law.At(x)}}
	}
	column := format.Matrix{Rows: len(c.names), Cols: 1, RowNames: c.names, ColNames: []string{heading}, Row: row}
	return format.WriteMatrix(w, column, formatName)
}

// appendDecimal writes the nearest float, or 17 digits of a probability that is too small for one.
func appendDecimal(text []byte, v *enumerate.Vector, x int) []byte {
	if p := v.Float(x); p >= 0x1p-1022 || !v.Positive(x) {
		return strconv.AppendFloat(text, p, 'g', -1, 64)
	}
	return v.Extended(v.Code(x)).AppendDecimal(text)
}
