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
\usepackage{amsmath,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt plus 2pt}
\setlength{\emergencystretch}{4em}
\renewcommand{\arraystretch}{1.35}
\clubpenalty=10000 \widowpenalty=10000
% Centred material, which stays on the page of the line that introduces it.
\newcommand{\centred}[1]{\par\nopagebreak{\centering #1\par}\smallskip}
% Tables, made smaller if they are wider than the text.
\newsavebox{\tables}
\newcommand{\fitted}[1]{\sbox{\tables}{#1}%
  \ifdim\wd\tables>\linewidth\resizebox{\linewidth}{!}{\usebox{\tables}}\else\usebox{\tables}\fi}
% A problem, which is never broken across pages.
\newenvironment{problem}[1]
  {\par\bigskip\begin{minipage}{\linewidth}\setlength{\parskip}{6pt}\setlength{\emergencystretch}{4em}%
   {\large\bfseries #1\par}}
  {\end{minipage}\par\smallskip}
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
		case memberToken, nameToken:
			return `\mbox{` + format.EscapeLaTeX(text) + "}"
		case spaceToken:
			return `\qquad `
		}
		return latexSymbol(text)
	})
}

// latexSymbols spells the symbols that differ between a formula and text.
var latexSymbols = map[string]string{
	"∑": `\sum `, "≈": `\approx `, "…": `\ldots `, "⋯": `\cdots `, "√": `\surd `,
	"′": "'", "|": "|", "<": "<", ">": ">",
	",": `,\allowbreak `, // a long list may run on to the next line
}

func latexSymbol(symbol string) string {
	if own, ok := latexSymbols[symbol]; ok {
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
	return join(strings.Split(command, "\n"), func(line string) string {
		between := ""
		if len(line) > lineWidth { // it has a word that wrap could not break
			between = `\allowbreak{}`
		}
		return join([]rune(line), latexTyped, between)
	}, "\\\\*\n\\mbox{}")
}

// latexTyped sets one character of a command.
func latexTyped(c rune) string {
	switch {
	case c == ' ':
		return "~"
	case c == '\'':
		return `\symbol{13}`
	case c == '`':
		return `\symbol{18}`
	case strings.ContainsRune(`\{}$&#^_%~`, c):
		return fmt.Sprintf(`\symbol{%d}`, c)
	case c < ' ' || c > '~':
		return `\textrm{` + format.EscapeLaTeX(string(c)) + "}"
	}
	return string(c)
}

func (p *latexPage) begin(title string) {
	fmt.Fprintf(p, "%s{\\LARGE\\bfseries %s\\par}\n", latexPreamble, latexText(title))
}

func (p *latexPage) problem(heading string, question func()) {
	fmt.Fprintf(p, "\n\\begin{problem}{%s}\n", latexText(heading))
	question()
	p.WriteString("\\end{problem}\n")
}

func (p *latexPage) paragraph(label, text string) {
	if label != "" {
		label = `\textbf{` + latexText(label) + `}\enspace `
	}
	fmt.Fprintf(p, "\n%s%s\n", label, latexText(text))
}

func (p *latexPage) formula(text string) { fmt.Fprintf(p, "\\centred{$%s$}\n", latexFormula(text)) }

func (p *latexPage) tables(tables ...table) {
	line := func(row []string) string { return join(row, latexText, " & ") + ` \\` + "\n" }
	fmt.Fprintf(p, "\\centred{\\fitted{%s}}\n", join(tables, func(t table) string {
		columns := strings.Repeat("c", len(t.head))
		if t.matrix {
			columns = "c|" + columns[1:]
		}
		body := line(t.head) + "\\hline\n" + join(t.rows, line, "")
		return "\\begin{tabular}[t]{" + columns + "}\n" + body + `\end{tabular}`
	}, "\\qquad\\qquad\n"))
}

func (p *latexPage) picture(d drawing) {
	fmt.Fprintf(p, "\\centred{\\begin{picture}(%d,%d)\n", drawingWidth, drawingHeight)
	for _, e := range d.edges {
		// LaTeX's own lines have few slopes, but its curves have any.
		fmt.Fprintf(p, "\\qbezier(%.1f,%.1f)(%.1f,%.1f)(%.1f,%.1f)\n", e[0].X, e[0].Y, (e[0].X+e[1].X)/2,
			(e[0].Y+e[1].Y)/2, e[1].X, e[1].Y)
	}
	for v, at := range d.vertices {
		fmt.Fprintf(p, "\\put(%.1f,%.1f){\\circle{%d}}\\put(%.1[1]f,%.1[2]f){\\makebox(0,0){\\small %[4]d}}\n",
			at.X, at.Y, 2*vertexRadius, v)
	}
	p.WriteString("\\end{picture}}\n")
}

func (p *latexPage) commands(lines []string) {
	fmt.Fprintf(p, "\\par\\nopagebreak{\\small\\ttfamily\\raggedright\n%s\\par}\n",
		latexCommand(strings.Join(lines, "\n")))
}

func (p *latexPage) end() string { return p.String() + "\n\\end{document}\n" }
