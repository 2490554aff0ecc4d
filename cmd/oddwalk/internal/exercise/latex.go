package exercise

import (
	"fmt"
	"strings"

	"github.com/oddwalk/oddwalk/format"
)

// A latexPage is a document for pdflatex that needs only LaTeX's base packages.
type latexPage struct{ strings.Builder }

const latexPreamble = `\documentclass[11pt,a4paper]{article}
\usepackage[margin=24mm]{geometry}
\usepackage{amsmath}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt plus 2pt}
\setlength{\emergencystretch}{4em}
\renewcommand{\arraystretch}{1.35}
\clubpenalty=10000 \widowpenalty=10000
% Centred material, which stays on the page of the line that introduces it.
\newcommand{\centred}[1]{\par\nopagebreak{\centering #1\par}\smallskip}
\begin{document}
`

func latexText(text string) string {
	return mixed(text, format.EscapeLaTeX, func(f string) string { return "$" + latexFormula(f) + "$" })
}

func latexFormula(text string) string {
	return typeset(text, func(kind tokenKind, text string) string {
		switch kind {
		case fractionToken:
			return `\tfrac{` + strings.Replace(text, "/", "}{", 1) + "}"
		case subscriptToken:
			return "_{" + latexFormula(text) + "}"
		case superscriptToken:
			return "^{" + latexFormula(text) + "}"
		case wordToken:
			return `\operatorname{` + text + "}"
		case memberToken:
			return `\mbox{` + format.EscapeLaTeX(text) + "}"
		case spaceToken:
			return `\qquad `
		}
		return latexSymbol(text)
	})
}

func latexSymbol(symbol string) string {
	if own, ok := map[string]string{"∑": `\sum `, "≈": `\approx `, "…": `\ldots `, "⋯": `\cdots `, "′": "'", "|": "|", "<": "<", ">": ">"}[symbol]; ok {
		return own
	}
	// What text must set as mathematics, a formula can use as it is.
	escaped := format.EscapeLaTeX(symbol)
	if inner, ok := strings.CutPrefix(escaped, "$"); ok {
		return strings.TrimSuffix(inner, "$") + " "
	}
	if len(escaped) > 2 {
		return `\mbox{` + escaped + "}"
	}
	return escaped
}

// latexCommand sets a command by the typewriter font's own characters, with straight
// quotes, so that it can be copied from the page into a shell.
func latexCommand(command string) string {
	var out strings.Builder
	for _, c := range command {
		switch {
		case c == '\n':
			out.WriteString("\\\\*\n\\mbox{}")
		case c == ' ':
			out.WriteByte('~')
		case c == '\'':
			out.WriteString(`\symbol{13}`)
		case c == '`':
			out.WriteString(`\symbol{18}`)
		case strings.ContainsRune(`\{}$&#^_%~`, c):
			fmt.Fprintf(&out, `\symbol{%d}`, c)
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

func (p *latexPage) begin(title, command string) {
	fmt.Fprintf(p, "%s{\\LARGE\\bfseries %s\\par}\n", latexPreamble, latexText(title))
	p.commands([]string{command})
}

func (p *latexPage) heading(text string) { fmt.Fprintf(p, "\n\\subsection*{%s}\n", latexText(text)) }

func (p *latexPage) paragraph(label, text string) {
	if label != "" {
		label = `\textbf{` + latexText(label) + `}\enspace `
	}
	fmt.Fprintf(p, "\n%s%s\n", label, latexText(text))
}

func (p *latexPage) formula(text string) { fmt.Fprintf(p, "\\centred{$%s$}\n", latexFormula(text)) }

func (p *latexPage) tables(tables ...table) {
	line := func(row []string) string { return join(row, latexText, " & ") + ` \\` + "\n" }
	fmt.Fprintf(p, "\\centred{%s}\n", join(tables, func(t table) string {
		columns := strings.Repeat("c", len(t.head))
		if t.matrix {
			columns = "c|" + columns[1:]
		}
		return "\\begin{tabular}{" + columns + "}\n" + line(t.head) + "\\hline\n" + join(t.rows, line, "") + `\end{tabular}`
	}, "\\qquad\\qquad\n"))
}

func (p *latexPage) picture(d drawing) {
	fmt.Fprintf(p, "\\centred{\\begin{picture}(%d,%d)\n", drawingWidth, drawingHeight)
	for _, e := range d.edges {
		// LaTeX's own lines have few slopes, but its curves have any.
		fmt.Fprintf(p, "\\qbezier(%.1f,%.1f)(%.1f,%.1f)(%.1f,%.1f)\n", e[0].X, e[0].Y, (e[0].X+e[1].X)/2, (e[0].Y+e[1].Y)/2, e[1].X, e[1].Y)
	}
	for v, at := range d.vertices {
		fmt.Fprintf(p, "\\put(%.1f,%.1f){\\circle{%d}}\\put(%.1[1]f,%.1[2]f){\\makebox(0,0){\\small %[4]d}}\n", at.X, at.Y, 2*vertexRadius, v)
	}
	p.WriteString("\\end{picture}}\n")
}

func (p *latexPage) commands(lines []string) {
	fmt.Fprintf(p, "\\par\\nopagebreak{\\small\\ttfamily\\raggedright\n%s\\par}\n", latexCommand(strings.Join(lines, "\n")))
}

func (p *latexPage) end() string { return p.String() + "\n\\end{document}\n" }
