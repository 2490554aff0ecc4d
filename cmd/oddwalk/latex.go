package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/paper"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/verify"
)

// This file chooses what of each report goes into a table for a paper.

var latexOption = tableOption{newOption("format", "latex", "write a table for a paper", oneOf("latex"))}

// withTables gives a command --format latex. It must print a report that printTables knows, or
// write the tables itself.
func withTables(cmd command) command {
	cmd.options = append(slices.Clip(cmd.options), latexOption)
	return cmd
}

// A tableOption is --format on a command that can write a table for a paper.
type tableOption struct{ option[string] }

func (o tableOption) check(c *call) error {
	if err := o.option.check(c); err != nil || !o.given(c) {
		return err
	}
	for _, other := range []flag{jsonOption, symbolicOption, shardOption, slurmOption} {
		if len(c.values(other.param())) > 0 {
			return fmt.Errorf("give --format latex or --%s, not both", other.param().Name)
		}
	}
	return nil
}

// wanted reports whether the call asks for a table. Other commands have a --format of their own.
func (o tableOption) wanted(c *call) bool {
	isOurs := func(f flag) bool { return f.param().Name == o.Name && f.param().Value == o.Value }
	return slices.ContainsFunc(c.command.options, isOurs) && o.given(c)
}

// printTables writes a report as tables for a paper.
func (c *call) printTables(report workbench.Report) error {
	var document paper.Document
	switch r := report.(type) {
	case *workbench.Overview:
		document.Tables = append(document.Tables, resultTable(r.Structure, r.Rows()))
		if len(r.Bounds) > 0 {
			document.Tables = append(document.Tables, boundTable(r.Bounds))
		}
	case *workbench.SpectrumReport:
		document.Tables = append(document.Tables, resultTable(r.Structure, r.Rows()))
		if len(r.Eigenvalues) > 0 {
			document.Tables = append(document.Tables, eigenvalueTable(r.Eigenvalues))
		}
	case *verify.Report:
		document.Tables = append(document.Tables, verdictTable(r))
		document.Note = r.Caveat
	default:
		return errors.New("this result has no table for a paper")
	}
	head := report.Head()
	if head.Instance != "" {
		document.Comments = append(document.Comments, head.Instance)
	}
	for _, note := range head.Notes {
		if !note.Minor {
			document.Comments = append(document.Comments, "note: "+note.Text)
		}
	}
	err := c.write(document.Write)
	c.tellReading(*head)
	return err
}

// tableColumns returns columns with plain headings.
func tableColumns(heads ...string) (columns []paper.Column) {
	for _, head := range heads {
		columns = append(columns, paper.Column{Head: paper.Text(head)})
	}
	return columns
}

func countCell(n int) paper.Cell { return paper.Number(quantity.Int(n)) }

func resultTable(chain workbench.Structure, rows []workbench.Row) paper.Table {
	t := paper.Table{Columns: tableColumns("quantity", "value", "remark")}
	t.Columns[2].Width = 26
	t.Rows = append(t.Rows, []paper.Cell{paper.Text("states"), countCell(chain.States), {}})
	for _, row := range rows {
		t.Rows = append(t.Rows, []paper.Cell{paper.Label(row.Label), paper.Number(row.Value), paper.Text(row.Remark)})
	}
	return t
}

func boundTable(bounds []workbench.Bound) paper.Table {
	t := paper.Table{Columns: tableColumns("method", "", "bound", "true value")}
	for _, b := range bounds {
		inequality := b.Symbol + " " + b.Relation()
		t.Rows = append(t.Rows, []paper.Cell{
			paper.Text(b.Method), paper.Label(inequality), paper.Number(b.Value), paper.Number(b.Truth),
		})
	}
	return t
}

func eigenvalueTable(list []spectrum.Eigenvalue) paper.Table {
	isComplex := !list[0].Imag.IsNull()
	t := paper.Table{Columns: tableColumns("eigenvalue", "multiplicity")}
	if isComplex {
		t.Columns = tableColumns("real part", "imaginary part", "multiplicity")
	}
	for _, e := range list {
		row := []paper.Cell{paper.Number(e.Real)}
		if isComplex {
			row = append(row, paper.Number(e.Imag))
		}
		t.Rows = append(t.Rows, append(row, countCell(e.Multiplicity)))
	}
	return t
}

func verdictTable(r *verify.Report) paper.Table {
	t := paper.Table{Columns: tableColumns("claim", "verdict", "tried", "tightest case, or smallest counterexample")}
	t.Columns[0].Width = 18
	t.Columns[3].Width = 29
	for _, claim := range r.Claims {
		name := claim.ID
		if claim.AsPrinted {
			name += ", as printed"
		}
		t.Rows = append(t.Rows, []paper.Cell{
			paper.Text(name), paper.Text(string(claim.Verdict)), countCell(claim.Instances),
			evidenceCell(claim.Outcome, r.Instance == ""),
		})
	}
	return t
}

// evidenceCell is [evidence] for a paper.
func evidenceCell(o verify.Outcome, many bool) paper.Cell {
	w := witnessOf(o)
	if w == nil {
		return paper.Text(o.Reason)
	}
	found := paper.Text(o.Reason)
	if relation := relationOf(o); relation != "" {
		found = paper.Join(paper.Number(w.Left), paper.Text(" "), paper.Label(relation), paper.Text(" "),
			paper.Number(w.Right))
	}
	return paper.Join(found, paper.Text(circumstances(o, many)))
}
