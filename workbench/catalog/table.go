package catalog

import (
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/table"
)

var (
	rowsParam = Param{Name: "rows", Value: "LIST", Usage: "the row sums, such as 3,3,2 or 3^2,2"}
	colsParam = Param{Name: "cols", Aliases: []string{"columns"}, Value: "LIST", Usage: "the column sums"}

	marginParams = slices.Concat([]Param{rowsParam, colsParam}, tableParams)
	binaryParams = slices.Concat(marginParams, graphParams)
)

// marginRule ends the rule of each chain on tables.
const marginRule = `
Give --rows and --cols, or a --table, which has the margins and is the sampler's start.
A row or column whose sum is 0 still counts.`

// binaryRule ends the rule of each chain on 0/1 matrices.
const binaryRule = marginRule + ` A bipartite --graph can stand for
the table, with one side as its rows and the other as its columns.`

// binaryTest is the example of a test for each chain on 0/1 matrices.
const binaryTest = "--table '[1 1 1 0; 1 1 0 0; 0 0 1 1]' --statistic checkerboards"

// onMargins builds a chain from --rows and --cols, from a --table of counts or of 0 and 1, or from a --graph.
func onMargins[C chain.Chain](
	construct func(table.Margins) (C, error), binary bool,
) func(*builder) (chain.Chain, error) {
	return func(b *builder) (chain.Chain, error) {
		file, read := tableParam, b.table
		if b.has(graphParam) {
			if b.has(tableParam) {
				return nil, flagErrorf("give --%s or --%s, not both", tableParam.Name, graphParam.Name)
			}
			file, read = graphParam, b.biadjacency
		}
		observed, err := b.fromFile(file, rowsParam, colsParam)
		if err != nil {
			return nil, err
		}
		if !observed {
			if err := b.margins(rowsParam, colsParam); err != nil {
				return nil, err
			}
			return construct(table.Margins{Rows: b.Rows, Cols: b.Cols})
		}
		t, err := read()
		if err != nil {
			return nil, err
		}
		cells := chain.State{} // a table of zeros is still one that was given
		err = t.EachCount(binary, func(i, j, count int) {
			cells = append(cells, chain.Entry{Cell: i*t.Cols + j, Value: count})
		})
		if err != nil {
			return nil, err
		}
		m := table.Observed(len(t.Rows), t.Cols, cells)
		m.RowNames, m.ColNames = t.RowNames, t.ColNames
		b.Rows, b.Cols = m.Rows, m.Cols
		return construct(m)
	}
}

var bipartiteSwitch = Kind{
	Name:    "bipartite-switch",
	Summary: "0/1 matrices with given margins, by flipping checkerboards",
	Rule: `The states are the 0/1 matrices with the given margins, all alike. Choose two rows and
two columns. If that block is (1 0; 0 1) or (0 1; 1 0), turn it into the other.` + binaryRule,
	Source:      "Kannan, Tetali and Vempala",
	Example:     "--rows 2,2,1 --cols 2,1,1,1",
	TestExample: binaryTest,
	params:      binaryParams,
	build:       onMargins(table.BipartiteSwitch, true),
}

var edgeSwitch = Kind{
	Name:    "edge-switch",
	Summary: "0/1 matrices with given margins, by switching two ones",
	Rule: `The states are the 0/1 matrices with the given margins, all alike. Choose an unordered
pair of ones. Swap their columns if both new cells hold 0.` + binaryRule,
	Example:     "--rows 2,2,1 --cols 2,1,1,1",
	TestExample: binaryTest,
	params:      binaryParams,
	build:       onMargins(table.EdgeSwitch, true),
}

var curveball = Kind{
	Name:    "curveball",
	Summary: "0/1 matrices with given margins, by trades between two rows",
	Rule: `The states are the 0/1 matrices with the given margins, all alike. Choose two rows.
Deal out again, uniformly, the columns in which they differ, so that each keeps its sum.` + binaryRule,
	Source:      "Strona, Nappo, Boccacci, Fattorini and San-Miguel-Ayanz 2014",
	Example:     "--rows 2,2,1 --cols 2,1,1,1",
	TestExample: binaryTest,
	params:      binaryParams,
	build:       onMargins(table.Curveball, true),
}

var contingency = Kind{
	Name:    "contingency",
	Summary: "tables of counts with given margins, by heat-bath updates",
	Rule: `The states are the tables of counts with the given margins, all alike. Choose two rows
and two columns. Redraw that 2×2 block uniformly from those with the same margins.` + marginRule,
	Source:      "Greenhill 2013, §2.3",
	Example:     "--rows 3,2,2 --cols 3,2,2",
	TestExample: "--table '[6 2 1; 1 3 7]' --statistic chi-square",
	params:      marginParams,
	build:       onMargins(table.Contingency, false),
}

var hypergeometric = Kind{
	Name:    "hypergeometric",
	Summary: "tables of counts under Fisher's null law, by heat-bath updates",
	Rule: `The states are the tables of counts with the given margins. A table weighs 1/∏ cell!, which
gives its law when rows and columns are independent. Choose two rows and two columns.
Redraw that 2×2 block, by its weight, from those with the same margins.` + marginRule,
	Source:      "Diaconis and Sturmfels 1998",
	Example:     "--rows 3,2,2 --cols 3,2,2",
	TestExample: "--table '[6 2 1; 1 3 7]' --statistic probability",
	params:      marginParams,
	build:       onMargins(table.Hypergeometric, false),
}
