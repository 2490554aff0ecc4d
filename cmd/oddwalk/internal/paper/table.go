// Package paper sets results as LaTeX tables, to be put into a paper. They need no package.
package paper

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/format"
)

// A Cell is the LaTeX for one place in a table.
type Cell struct {
	latex  string
	length int      // about how many characters it prints
	signs  []string // the entries of the legend that it needs
}

// Text sets any text as it stands.
func Text(text string) Cell {
	return Cell{latex: format.EscapeLaTeX(text), length: utf8.RuneCountInString(text)}
}

// Join sets cells one after another, as one.
func Join(cells ...Cell) Cell {
	var joined Cell
	for _, c := range cells {
		joined.latex += c.latex
		joined.length += c.length
		joined.signs = append(joined.signs, c.signs...)
	}
	return joined
}

// A Column has a heading. If Width is not 0, a longer cell is broken into lines of about so many characters.
type Column struct {
	Head  Cell
	Width int
}

// A Table has a cell for each column in each row.
type Table struct {
	Columns []Column
	Rows    [][]Cell
}

// pageCharacters is about how many characters fit across a page, counting three between columns.
const pageCharacters = 76

// Narrowed splits a table into as few as fit across a page. Each begins with the first column.
func (t Table) Narrowed() (tables []Table) {
	for from := 1; ; {
		to, filled := from, t.width(0)
		for to < len(t.Columns) && (to == from || filled+t.width(to) <= pageCharacters) {
			filled += t.width(to)
			to++
		}
		part := Table{Columns: slices.Concat(t.Columns[:1], t.Columns[from:to])}
		for _, row := range t.Rows {
			part.Rows = append(part.Rows, slices.Concat(row[:1], row[from:to]))
		}
		tables = append(tables, part)
		if to == len(t.Columns) {
			return tables
		}
		from = to
	}
}

// width returns about how many characters a column takes, with the space beside it.
func (t Table) width(j int) int {
	widest := t.Columns[j].Head.length
	for _, row := range t.Rows {
		widest = max(widest, row[j].length)
	}
	if t.Columns[j].Width > 0 {
		widest = min(widest, t.Columns[j].Width)
	}
	return widest + 3
}

// A Document is the tables of one result.
type Document struct {
	Comments []string // for the author: they are not printed
	Tables   []Table
	Note     string // printed under the tables, after the legend
}

// Mark begins every document.
const Mark = "% A table from oddwalk"

// pageLines is the most lines of one tabular, which LaTeX cannot break across pages.
const pageLines = 32

// Write writes the tables, and under them the meaning of each sign that they use.
func (d Document) Write(w io.Writer) error {
	var out strings.Builder
	out.WriteString(Mark + ". It needs no package.\n")
	for _, comment := range d.Comments {
		// A comment ends with its line, so the line must not end early.
		out.WriteString("% " + strings.Join(strings.FieldsFunc(comment, unicode.IsControl), " ") + "\n")
	}
	out.WriteString("\\begin{center}\\small\n\\renewcommand{\\arraystretch}{1.25}\n")
	used := map[string]bool{}
	for _, t := range d.Tables {
		t.write(&out)
		for _, c := range slices.Concat(t.Rows...) {
			for _, sign := range c.signs {
				used[sign] = true
			}
		}
	}
	notes := slices.DeleteFunc(slices.Clone(legend), func(sign string) bool { return !used[sign] })
	if d.Note != "" {
		notes = append(notes, Text(d.Note).latex)
	}
	if len(notes) > 0 {
		fmt.Fprintf(&out, "\\nopagebreak{\\footnotesize %s\\par}\n", strings.Join(notes, "\n"))
	}
	out.WriteString("\\end{center}\n")
	_, err := io.WriteString(w, out.String())
	return err
}

// write sets the table as one tabular or, if it is long, as several with the same headings.
func (t Table) write(out *strings.Builder) {
	var heads []Cell
	for _, column := range t.Columns {
		heads = append(heads, column.Head)
	}
	head, _ := t.row(heads)
	begin := "\\begin{tabular}{" + strings.Repeat("l", len(t.Columns)) + "}\n\\hline\n" + head + "\\hline\n"
	const end = "\\hline\n\\end{tabular}\\par\\medskip\n"

	out.WriteString(begin)
	filled := 0
	for _, cells := range t.Rows {
		row, lines := t.row(cells)
		if filled > 0 && filled+lines > pageLines {
			out.WriteString(end + begin)
			filled = 0
		}
		out.WriteString(row)
		filled += lines
	}
	out.WriteString(end)
}

// row sets a row, and returns about how many lines it takes.
func (t Table) row(cells []Cell) (latex string, lines int) {
	const emsPerCharacter = 0.5
	lines = 1
	texts := make([]string, len(cells))
	for j, c := range cells {
		texts[j] = c.latex
		width := t.Columns[j].Width
		if width > 0 && c.length > width {
			texts[j] = fmt.Sprintf(`\parbox[t]{%gem}{\raggedright %s\strut}`, emsPerCharacter*float64(width), c.latex)
			lines = max(lines, c.length/width+1)
		}
	}
	return strings.Join(texts, " & ") + " \\\\\n", lines
}
