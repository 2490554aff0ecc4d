package format

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// Matrix is a matrix to be written.
type Matrix struct {
	Rows, Cols         int
	RowNames, ColNames graphs.Labels
	// Row returns the entries of a row that are not 0, by ascending column. The
	// slice may be reused, but a cell must keep its Value's address from call to call.
	Row         func(i int) []Cell
	Transitions bool     // it is a transition matrix, whose rows and columns are the same states
	Floats      bool     // CSV and Matrix Market get the nearest floats in place of fractions
	Notes       []string // for JSON
}

// MatrixFormats lists the formats that [WriteMatrix] writes.
func MatrixFormats() []string { return []string{"csv", "mtx", "dot", "latex", "json"} }

// ByEnding returns the format that a file's name suggests, or "".
func ByEnding(path string) string {
	return map[string]string{
		".csv": "csv", ".mtx": "mtx", ".mm": "mtx", ".dot": "dot", ".gv": "dot", ".tex": "latex", ".json": "json",
		".g6": "graph6", ".s6": "sparse6", ".graphml": "graphml", ".gml": "gml", ".edgelist": "edgelist", ".edges": "edgelist",
	}[strings.ToLower(filepath.Ext(path))]
}

// CheckMatrixFormat refuses an unknown format, and a size that the format cannot serve.
func CheckMatrixFormat(format string, rows, cols int) error {
	const maxLaTeX = 64
	switch {
	case !slices.Contains(MatrixFormats(), format):
		return fmt.Errorf("there is no format %s; the formats are %s", show(format), strings.Join(MatrixFormats(), ", "))
	case format == "csv" && int64(rows+1)*int64(cols+1) > MaxEdges:
		return work.Exceeded(work.Cells, 0, "CSV holds every cell, and %d×%d is past its limit of %d cells", rows, cols, MaxEdges)
	case format == "latex" && max(rows, cols) > maxLaTeX:
		return work.Exceeded(work.Cells, 0, "a %d×%d matrix is past LaTeX's limit of %d rows", rows, cols, maxLaTeX)
	}
	return nil
}

// WriteMatrix writes a matrix in one of [MatrixFormats]. CSV and Matrix Market
// read back exactly, names included.
func WriteMatrix(w io.Writer, m Matrix, format string) error {
	if err := CheckMatrixFormat(format, m.Rows, m.Cols); err != nil {
		return err
	}
	return map[string]func(io.Writer, Matrix) error{
		"csv": writeMatrixCSV, "mtx": writeMatrixMarket, "dot": writeMatrixDOT, "latex": writeMatrixLaTeX, "json": writeMatrixJSON,
	}[format](w, m)
}

// memoised remembers how each value is spelt, since there are few distinct ones.
func memoised(spell func(*big.Rat) string) func(*big.Rat) string {
	seen := map[*big.Rat]string{}
	return func(r *big.Rat) string {
		text, ok := seen[r]
		if !ok {
			text = spell(r)
			if len(seen) < 1<<16 {
				seen[r] = text
			}
		}
		return text
	}
}

func nearestFloat(r *big.Rat) string {
	return strconv.FormatFloat(fraction.Float(r), 'g', -1, 64)
}

// denseRow spells every cell of a row.
func (m Matrix) denseRow(i int, cells []string, spell func(*big.Rat) string) {
	for j := range cells {
		cells[j] = "0"
	}
	for _, c := range m.Row(i) {
		cells[c.Col] = spell(c.Value)
	}
}

// writeMatrixCSV writes names as R and pandas do, with an empty corner.
func writeMatrixCSV(out io.Writer, m Matrix) error {
	w := NewCSVWriter(out)
	spell := memoised((*big.Rat).RatString)
	if m.Floats {
		spell = memoised(nearestFloat)
	}
	row, skip := make([]string, 1+m.Cols), 1
	if m.RowNames != nil || m.ColNames != nil {
		for j := range m.Cols {
			row[1+j] = m.ColNames.At(j)
		}
		skip = 0
		if w.Write(row) != nil {
			return w.Flush()
		}
	}
	for i := range m.Rows {
		row[0] = m.RowNames.At(i)
		m.denseRow(i, row[1:], spell)
		if err := w.Write(row[skip:]); err != nil {
			return err
		}
	}
	return w.Flush()
}

func writeMatrixDOT(out io.Writer, m Matrix) error {
	w := bufio.NewWriter(out)
	spell := memoised((*big.Rat).RatString)
	w.WriteString("digraph chain {\n")
	for i := range m.Rows {
		fmt.Fprintf(w, "  %d [label=%s];\n", i, quoteDOT(m.RowNames.At(i)))
	}
	for i := range m.Rows {
		for _, c := range m.Row(i) {
			fmt.Fprintf(w, "  %d -> %d [label=\"%s\"];\n", i, c.Col, spell(c.Value))
		}
	}
	w.WriteString("}\n")
	return w.Flush()
}

// writeMatrixLaTeX writes a whole document, on a page cut to the size of the matrix.
func writeMatrixLaTeX(out io.Writer, m Matrix) error {
	var body bytes.Buffer
	name := func(text string) string { return `\mbox{` + EscapeLaTeX(text) + "}" }
	cells := make([]string, m.Cols)
	widths := make([]int, 1+m.Cols)
	line := func(first string) {
		fmt.Fprintf(&body, "%s & %s \\\\\n", first, strings.Join(cells, " & "))
	}
	for j := range cells {
		cells[j], widths[1+j] = name(m.ColNames.At(j)), len(m.ColNames.At(j))
	}
	line("")
	body.WriteString("\\hline\n")
	for i := range m.Rows {
		m.denseRow(i, cells, func(r *big.Rat) string {
			if r.IsInt() {
				return r.RatString()
			}
			return fmt.Sprintf(`\frac{%d}{%d}`, r.Num(), r.Denom())
		})
		line(name(m.RowNames.At(i)))
		widths[0] = max(widths[0], len(m.RowNames.At(i)))
		for _, c := range m.Row(i) {
			widths[1+c.Col] = max(widths[1+c.Col], len(c.Value.Num().String()), len(c.Value.Denom().String()))
		}
	}
	// TeX's lengths end at 16,383 points, and a character takes up to 8 or so.
	width := 0
	for _, n := range widths {
		width += 2 + n
	}
	if width > 2000 {
		return work.Exceeded(work.Cells, 0, "the rows take %d characters, and LaTeX's widest page holds 2000", width)
	}
	_, err := fmt.Fprintf(out, `\documentclass{article}
\begin{document}
\renewcommand{\arraystretch}{1.4}
\setbox0=\hbox{$
\begin{array}{l|*{%d}{c}}
%s\end{array}
$}
\pdfpagewidth=\dimexpr\wd0+2in\relax
\pdfpageheight=\dimexpr\ht0+\dp0+2in\relax
\shipout\box0
\end{document}
`, m.Cols, body.Bytes())
	return err
}

// writeMatrixJSON writes the states, and the entries that are not 0, one a line.
func writeMatrixJSON(out io.Writer, m Matrix) error {
	w := bufio.NewWriter(out)
	spell := memoised(func(r *big.Rat) string {
		return fmt.Sprintf(`"value": %s, "exact": "%s"`, nearestFloat(r), r.RatString())
	})
	fmt.Fprintf(w, "{\n  \"states\": %d,\n  \"labels\": [", m.Rows)
	separator := ""
	for i := range m.Rows {
		label, _ := json.Marshal(m.RowNames.At(i)) // a string always has a spelling
		fmt.Fprintf(w, "%s\n    %s", separator, label)
		separator = ","
	}
	w.WriteString("\n  ],\n  \"entries\": [")
	separator = ""
	for i := range m.Rows {
		for _, c := range m.Row(i) {
			fmt.Fprintf(w, "%s\n    {\"from\": %d, \"to\": %d, %s}", separator, i, c.Col, spell(c.Value))
			separator = ","
		}
	}
	notes, _ := json.Marshal(append([]string{}, m.Notes...))
	fmt.Fprintf(w, "\n  ],\n  \"notes\": %s\n}\n", notes)
	return w.Flush()
}
