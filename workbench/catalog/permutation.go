package catalog

import (
	"context"
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/format"
)

var (
	intervalsParam = Param{
		Name: "intervals", Value: "ROWS",
		Usage: "the columns that each row may take, such as 1-2,1-3,2-3; or convex-trap:K or biconvex-trap:K",
	}

	restrictionParams = slices.Concat([]Param{intervalsParam}, tableParams, graphParams)
)

// A Shape is a property that restricted positions may have, in the order given.
type Shape struct {
	Name, Meaning string
	Holds         func(*permutation.Restrictions) bool
}

// Shapes returns the properties that inspect shows and that expressions can name.
func Shapes() []Shape {
	return []Shape{
		{"convex", "whether every row is an interval", (*permutation.Restrictions).Convex},
		{"biconvex", "whether every row and every column is an interval", (*permutation.Restrictions).Biconvex},
		{"monotone", "whether the rows are intervals whose ends never move left", (*permutation.Restrictions).Monotone},
		{
			"left_aligned", "whether every row is an interval from the first column",
			(*permutation.Restrictions).LeftAligned,
		},
	}
}

// restrictions reads --intervals, --table or --graph.
func (b *builder) restrictions() (*permutation.Restrictions, error) {
	given := slices.DeleteFunc([]Param{intervalsParam, tableParam, graphParam}, func(p Param) bool { return !b.has(p) })
	if len(given) != 1 {
		return nil, flagErrorf("%s needs just one of --intervals, --table and --graph", b.Spec.Chain)
	}
	switch given[0].Name {
	case tableParam.Name:
		return b.tableRestrictions()
	case graphParam.Name:
		g, err := b.graph()
		if err != nil {
			return nil, err
		}
		return permutation.FromGraph(g)
	}
	rows, err := fixtures.Intervals(b.Spec.Flags[intervalsParam.Name])
	if err != nil {
		return nil, err
	}
	return permutation.FromIntervals(rows)
}

func restrictionsOf(table *format.Table) (*permutation.Restrictions, error) {
	allowed := make([][]int, len(table.Rows))
	if err := table.EachCount(true, func(i, j, _ int) { allowed[i] = append(allowed[i], j) }); err != nil {
		return nil, err
	}
	if len(allowed) != table.Cols {
		return nil, fmt.Errorf("a permutation needs a square table, but this has %d rows and %d columns",
			len(allowed), table.Cols)
	}
	return permutation.FromColumns(allowed)
}

func (b *builder) tableRestrictions() (*permutation.Restrictions, error) {
	table, err := b.table()
	if err != nil {
		return nil, err
	}
	r, err := restrictionsOf(table)
	if err != nil {
		return nil, err
	}
	// States are spelt by their columns' names, so these must tell the columns apart.
	r.RowNames = table.RowNames
	if len(slices.Compact(slices.Sorted(slices.Values(table.ColNames)))) == r.Len() {
		r.ColumnNames = table.ColNames
	} else if table.ColNames != nil {
		b.Notes = append(b.Notes, "two columns have the same name, so the columns are numbered from 1")
	}
	return r, nil
}

func onRestrictions(
	construct func(context.Context, *permutation.Restrictions) (*permutation.Chain, error),
) func(*builder) (chain.Chain, error) {
	return func(b *builder) (_ chain.Chain, err error) {
		if b.Restrictions, err = b.restrictions(); err != nil {
			return nil, err
		}
		return construct(b.ctx, b.Restrictions)
	}
}

var transposition = Kind{
	Name:    "transposition",
	Summary: "permutations with restricted positions, by swapping any two rows",
	Rule: `The states are the permutations that give each row a column that it may take, all alike.
Choose two rows with replacement, and swap their columns if both may. The restrictions are
--intervals, a square 0/1 --table, or a bipartite --graph, in each component of which the
side of the least vertex gives the rows. A state lists the rows' columns: by name or
vertex, or else from 1. Swaps connect the states if every row is an interval.`,
	Source:  "Matthews 2008, Definition 6.3",
	Example: "--intervals 1-2,1-3,2-4,3-4",
	params:  restrictionParams,
	build:   onRestrictions(permutation.Transposition),
}

var adjacentTransposition = Kind{
	Name:    "adjacent-transposition",
	Summary: "permutations with restricted positions, by swapping neighbouring rows",
	Rule: `The states and the restrictions are those of transposition. Choose i from 1 to n.
If i < n, swap the columns of rows i and i+1 if both may. These swaps connect the
states if the rows are intervals whose ends never move left.`,
	Source:  "Matthews 2008, §6.5",
	Example: "--intervals 1-3,1-4,2-5,3-5,3-5",
	params:  restrictionParams,
	build:   onRestrictions(permutation.AdjacentTransposition),
}
