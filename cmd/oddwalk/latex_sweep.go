package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/paper"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/sweep"
)

// sweepToTable runs a sweep whole, and writes it as a table for a paper. It cannot be resumed.
func (c *call) sweepToTable(s *sweep.Sweep) error {
	if err := c.checkPartOptions(); err != nil {
		return err
	}
	path := resumableOption.get(c)
	if holdsOtherWork(path) && !overwriteOption.get(c) {
		return fmt.Errorf("%s holds something that is not a table from oddwalk; give --overwrite to replace it", path)
	}
	var rows []*sweep.Row
	summary, err := s.Run(c.ctx, func(r *sweep.Row) error {
		rows = append(rows, r)
		return nil
	})
	if err != nil {
		return err
	}
	if err := c.write(sweepDocument(summary, rows).Write); err != nil {
		return err
	}
	summary.Fit = fitOption.get(c)
	if fails, ok := summary.Verdicts[sweep.Fails]; ok {
		fails.First.Command = c.checkCommand(fails.First.Instance)
	}
	return c.conclude(c.kind.Name, summary, false)
}

// holdsOtherWork reports whether a path is that of a file with something in it other than a table
// for a paper, such as the rows of a long sweep.
func holdsOtherWork(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(paper.Mark)))) // what cannot be read is not the mark
	return string(start) != paper.Mark
}

func sweepDocument(summary *sweep.Summary, rows []*sweep.Row) paper.Document {
	var document paper.Document
	shared := sharedWords(rows)
	t := paper.Table{Columns: []paper.Column{{Head: paper.Text(cmp.Or(shared, "instance")), Width: 30}}}
	for _, column := range summary.Columns {
		t.Columns = append(t.Columns, paper.Column{Head: columnHead(column.Name)})
	}
	if summary.Check != "" {
		t.Columns = append(t.Columns, paper.Column{Head: paper.Text(summary.Check), Width: 24})
	}
	troubled := slices.ContainsFunc(rows, func(r *sweep.Row) bool { return r.Trouble != "" })
	if troubled {
		t.Columns = append(t.Columns, tableColumns("remark")...)
	}
	for _, r := range rows {
		cells := []paper.Cell{paper.Text(strings.TrimPrefix(r.Instance, shared))}
		for _, column := range summary.Columns {
			cells = append(cells, sweepCell(r, column))
		}
		if summary.Check != "" {
			cells = append(cells, verdictCell(r))
		}
		if troubled {
			cells = append(cells, paper.Text(string(r.Trouble)))
		}
		t.Rows = append(t.Rows, cells)
		for _, note := range r.Notes {
			document.Comments = append(document.Comments, r.Instance+": "+note)
		}
	}
	document.Tables = t.Narrowed()
	return document
}

// sharedWords returns the words with which every instance begins, and the space after them.
func sharedWords(rows []*sweep.Row) string {
	if len(rows) == 0 {
		return ""
	}
	shared := rows[0].Instance
	for {
		shared = shared[:strings.LastIndex(strings.TrimSuffix(shared, " "), " ")+1]
		if !slices.ContainsFunc(rows, func(r *sweep.Row) bool { return !strings.HasPrefix(r.Instance, shared) }) {
			return shared
		}
	}
}

// columnHead sets a quantity by its label, and any other column as it was typed.
func columnHead(name string) paper.Cell {
	if d, err := workbench.Lookup(name); err == nil && d.Label != "" {
		return paper.Label(d.Label)
	}
	return paper.Text(name)
}

func sweepCell(r *sweep.Row, column *sweep.Column) paper.Cell {
	value := r.Value(column.Name)
	switch {
	case !column.Condition || value.IsNull():
		return paper.Number(value)
	case value.Float64() == 1:
		return paper.Text("true")
	}
	return paper.Text("false")
}

// verdictCell sets the verdict of a row, and where in an interval the check fails.
func verdictCell(r *sweep.Row) paper.Cell {
	cell := paper.Text(string(r.Verdict))
	separator := " on "
	for _, values := range r.FailsOn {
		cell = paper.Join(cell, paper.Text(separator), rangeCell(values))
		separator = " and "
	}
	return cell
}

func rangeCell(values ratfunc.Range) paper.Cell {
	if values.IsPoint() {
		return paper.Number(values.From)
	}
	from := paper.Join(paper.Text("("), paper.Number(values.From))
	switch {
	case values.From.IsNull():
		from = paper.Text("(−∞")
	case values.FromIncluded:
		from = paper.Join(paper.Text("["), paper.Number(values.From))
	}
	to := paper.Join(paper.Number(values.To), paper.Text(")"))
	switch {
	case values.To.IsNull():
		to = paper.Text("∞)")
	case values.ToIncluded:
		to = paper.Join(paper.Number(values.To), paper.Text("]"))
	}
	return paper.Join(from, paper.Text(", "), to)
}
