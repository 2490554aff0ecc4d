package format

import (
	"cmp"
	"io"
	"math"
	"math/big"
	"runtime"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A Chain is a transition matrix from a file, in a form that holds millions of entries.
type Chain struct {
	Steps *chain.Table
	Names graphs.Labels // of the states; nil if the file has none
	Rate  *big.Rat      // as [Table.Uniformised] gives it; nil unless the file holds rates

	Format, Reading string // as in a [Table]
	Notes           []string
}

// ChainOptions say how a file is to be read as a chain.
type ChainOptions struct {
	TableOptions
	TransitionOptions
	Rates   bool // the file holds a generator
	Threads int  // the most goroutines that read a large matrix; 0 means one for each core
}

// ReadChain gives the result of [ReadTable] and then [Table.Transitions], or [Table.Uniformised] for rates.
// Where a file holds only the decimals of its laws, it makes no fraction until one is asked for.
func ReadChain(r io.Reader, name string, opts ChainOptions) (*Chain, error) {
	opts.Square = true
	opts.packed = true
	opts.mayLackRows = opts.Absorbing
	opts.rates = opts.Rates
	t, err := readPacked(r, name, opts.TableOptions, cmp.Or(opts.Threads, runtime.GOMAXPROCS(0)))
	if err != nil {
		return nil, err
	}
	c := &Chain{Format: t.Format, Reading: t.Reading}
	if !opts.Rates && c.fromPacked(t, opts.Transpose == Yes) {
		return c, nil
	}
	switch {
	case opts.Rates:
		t, c.Rate, err = t.unpack().Uniformised(opts.TransitionOptions)
	case !opts.Absorbing && t.isLargeAndHollow():
		cause := "the matrix has fewer entries than states, so some state has no law, unless it is never left"
		err = inFile(name, ask(cause, Setting{Option: "absorbing"}, Setting{Option: "rates"}))
	default:
		t, err = t.unpack().Transitions(opts.TransitionOptions)
	}
	if err != nil {
		return nil, err
	}
	c.Steps = stepsOf(t.Rows)
	c.Names = t.RowNames
	c.Notes = t.Notes
	return c, nil
}

// fromPacked takes a packed table as the chain, and reports whether it could. It leaves to
// [Table.Transitions] one that needs more than mending, such as a question or a change of its columns.
func (c *Chain) fromPacked(t *Table, transpose bool) bool {
	if t.packed == nil || len(t.packed.cols) < max(1, len(t.Rows)) {
		return false
	}
	named := *t
	named.Notes = nil
	if named.nameStates() != nil || named.Notes != nil { // a note may say that columns were moved
		return false
	}
	laws, side := t.packed, "row"
	if transpose {
		laws, side = laws.transposed(), "column"
	}
	// The first row spares a table of counts the sums of the others.
	if first, _ := sum(laws.cells(0, nil)).Float64(); math.Abs(first-1) > 0.5 ||
		slices.ContainsFunc(laws.others, func(value *big.Rat) bool { return value.Sign() < 0 }) {
		return false
	}
	rows := laws.summed()
	m := &mender{summedRows: rows, rounding: t.roundingOf(rows)}
	if t.offRows(rows, m.rounding) != nil {
		return false
	}
	var note string
	c.Steps, note = m.mend(side)
	c.Names, c.Notes = named.RowNames, t.Notes
	if note != "" {
		c.Notes = append(c.Notes, note)
	}
	return true
}

// isLargeAndHollow says whether a square table claims a great size, and has too few entries for it.
// A few bytes can make such a file, so it is refused before any work is done for each row.
func (t *Table) isLargeAndHollow() bool {
	const large = 100_000
	return t.packed != nil && t.Cols == len(t.Rows) && t.Cols > large && len(t.packed.cols) < t.Cols
}

func stepsOf(rows [][]Cell) *chain.Table {
	cells := countCells(rows)
	values := make([]*big.Rat, 0, cells)
	steps := &chain.Table{
		Offsets: make([]int, 1, len(rows)+1), Targets: make([]int32, 0, cells), Floats: make([]float64, 0, cells),
		Exact: func(_, entry int) *big.Rat { return values[entry] },
	}
	for _, row := range rows {
		for _, c := range row {
			values = append(values, c.Value)
			steps.Targets = append(steps.Targets, c.Col)
			steps.Floats = append(steps.Floats, fraction.Float(c.Value))
		}
		steps.Offsets = append(steps.Offsets, len(values))
	}
	return steps
}

func rowsOf(steps *chain.Table) [][]Cell {
	rows := make([][]Cell, len(steps.Offsets)-1)
	for x := range rows {
		rows[x] = make([]Cell, 0, steps.Offsets[x+1]-steps.Offsets[x])
		for e := steps.Offsets[x]; e < steps.Offsets[x+1]; e++ {
			rows[x] = append(rows[x], Cell{steps.Targets[e], steps.Exact(x, e)})
		}
	}
	return rows
}

// Table returns the matrix with a fraction for each entry.
func (c *Chain) Table() *Table {
	rows := rowsOf(c.Steps)
	return &Table{
		Rows: rows, Cols: len(rows), RowNames: c.Names, ColNames: c.Names,
		Format: c.Format, Reading: c.Reading, Notes: c.Notes,
	}
}
