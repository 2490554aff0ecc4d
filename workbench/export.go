package workbench

import (
	"context"
	"errors"
	"math/big"
	"strconv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/work"
)

// ExportPower returns the exact Pᵗ with the names of its states, for [format.WriteMatrix].
// In continuous time it returns Q. Its rows are made as they are written, and are empty once ctx has ended.
func (a *Analysis) ExportPower(ctx context.Context, t int) (format.Matrix, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return format.Matrix{}, err
	}
	if a.Rate != nil {
		if t != 1 {
			return format.Matrix{}, errors.New("a chain in continuous time has no steps, and so no powers")
		}
		return a.exportGenerator(ctx, m)
	}
	var entries []enumerate.Entry
	row := func(x int) []enumerate.Entry {
		entries = m.Entries(x, entries[:0])
		return entries
	}
	if t != 1 {
		rows, err := m.Power(ctx, t)
		if err != nil {
			return format.Matrix{}, err
		}
		row = func(x int) []enumerate.Entry { return rows[x] }
	}
	names, err := stateNames(ctx, m)
	out := format.Matrix{Rows: m.Len(), Cols: m.Len(), RowNames: names, ColNames: names, Transitions: true}
	var cells []format.Cell
	out.Row = func(x int) []format.Cell {
		if ctx.Err() != nil {
			return nil
		}
		cells = cells[:0]
		for _, entry := range row(x) {
			cells = append(cells, format.Cell{Col: entry.To, Value: entry.Prob})
		}
		return cells
	}
	return out, err
}

// exportGenerator returns Q = Rate·(P − I).
func (a *Analysis) exportGenerator(ctx context.Context, m *enumerate.Matrix) (format.Matrix, error) {
	rows := make([][]format.Cell, m.Len())
	for x := range rows {
		for _, entry := range m.Entries(x, nil) { // P is lazy, so its whole diagonal is among them
			rate := new(big.Rat).Mul(entry.Prob, a.Rate)
			if int(entry.To) == x {
				rate.Sub(rate, a.Rate)
			}
			if rate.Sign() != 0 {
				rows[x] = append(rows[x], format.Cell{Col: entry.To, Value: rate})
			}
		}
	}
	names, err := stateNames(ctx, m)
	out := format.Matrix{Rows: m.Len(), Cols: m.Len(), RowNames: names, ColNames: names, Transitions: true}
	out.Row = func(x int) []format.Cell { return rows[x] }
	return out, err
}

// stateNames returns the name of each state for a file. A file has its own quoting, so
// names that came from the user go out as they came in.
func stateNames(ctx context.Context, m *enumerate.Matrix) ([]string, error) {
	_, named := m.Chain.Space().(*space.Named)
	names := make([]string, m.Len())
	if !named { // another space may not be safe for concurrent use
		ctx = work.WithThreads(ctx, 1)
	}
	const run = 4096
	err := work.Each(ctx, (len(names)+run-1)/run, func(_, task int) error {
		var state chain.State
		var text []byte
		for x := task * run; x < min((task+1)*run, len(names)); x++ {
			state = m.State(x, state)
			text = m.Chain.Space().Append(text[:0], state)
			names[x] = string(text)
			if named && names[x][0] == '"' {
				names[x], _ = strconv.Unquote(names[x])
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return names, nil
}
