package exercise

import (
	"fmt"
	"html/template"
	"strings"
	"unicode/utf8"
)

// An htmlPage is one file, with no script and nothing to fetch.
type htmlPage struct{ strings.Builder }

const htmlHead = `<!DOCTYPE html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%[1]s</title>
<style>
:root { color-scheme: light dark }
body { font: 1.1rem/1.6 Cambria, "Times New Roman", "Liberation Serif", serif;
  max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.7rem; line-height: 1.2 }
h2 { font-size: 1.25rem; margin-top: 2.2rem; break-after: avoid }
section { break-inside: avoid }
b { margin-right: .3em }
sub, sup { line-height: 0 }
pre { font-size: .82rem; line-height: 1.4; padding: .6rem; background: #8882;
  white-space: pre-wrap; overflow-wrap: anywhere }
.short, td { white-space: nowrap }
.centred { display: flex; flex-wrap: wrap; justify-content: safe center; gap: 1rem 3rem;
  margin: .6rem 0; padding: .2rem 0; overflow-x: auto; break-inside: avoid }
.fraction { display: inline-block; vertical-align: middle; margin: 0 .12em; font-size: .82em;
  line-height: 1.15; text-align: center }
.fraction span { display: block; padding: 0 .12em }
.fraction .slash { height: 0; padding: 0; border-top: 1px solid; overflow: hidden }
table { border-collapse: collapse }
td, th { padding: .15rem .7rem; font-weight: normal; text-align: center }
th { border-bottom: 1px solid }
.matrix tr > :first-child { border-right: 1px solid }
svg { width: 13rem; fill: none; stroke: currentColor; stroke-width: .7 }
svg text { fill: currentColor; stroke: none; font-size: 10px; text-anchor: middle; dominant-baseline: central }
@media print {
  body { font-size: 10pt; line-height: 1.35; margin: 0 auto }
  p { margin: .6em 0 }
  .matrix .fraction, .matrix .fraction span { display: inline; padding: 0; font-size: 1em; vertical-align: baseline }
  .matrix .fraction .slash { border: 0 }
  td, th { padding: .15em .4em }
  table { font-size: min(1em, 270mm / var(--characters)) }
}
@media (max-width: 34rem) { body { font-size: 1rem } td, th { padding: .15rem .35rem; font-size: .9em } }
</style>
</head>
<body>
<h1>%[1]s</h1>
`

const htmlFraction = `<span class="fraction"><span>%s</span><span class="slash">/</span><span>%s</span></span>`

func htmlText(text string) string {
	return mixed(text, template.HTMLEscapeString, func(f string) string {
		if len([]rune(f)) > 24 {
			return htmlFormula(f)
		}
		return `<span class="short">` + htmlFormula(f) + "</span>"
	})
}

func htmlFormula(text string) string {
	return typeset(text, func(kind tokenKind, text string) string {
		switch kind {
		case fractionToken: // the slash stays, for those who copy the text or hear it read
			above, below, _ := strings.Cut(text, "/")
			return fmt.Sprintf(htmlFraction, above, below)
		case nameToken:
			return "<bdi>" + template.HTMLEscapeString(text) + "</bdi>"
		case subscriptToken:
			return "<sub>" + htmlFormula(text) + "</sub>"
		case superscriptToken:
			return "<sup>" + htmlFormula(text) + "</sup>"
		case variableToken:
			return "<i>" + text + "</i>"
		case spaceToken:
			return "&emsp;&emsp;"
		}
		if text == "·" {
			return "&thinsp;·&thinsp;"
		}
		return template.HTMLEscapeString(text)
	})
}

func (p *htmlPage) begin(title string) { fmt.Fprintf(p, htmlHead, template.HTMLEscapeString(title)) }

func (p *htmlPage) problem(heading string, question func()) {
	fmt.Fprintf(p, "<section>\n<h2>%s</h2>\n", htmlText(heading))
	question()
	p.WriteString("</section>\n")
}

func (p *htmlPage) paragraph(label, text string) {
	if label != "" {
		label = "<b>" + htmlText(label) + "</b> "
	}
	fmt.Fprintf(p, "<p>%s%s</p>\n", label, htmlText(text))
}

func (p *htmlPage) centred(markup string) {
	fmt.Fprintf(p, "<div class=\"centred\">%s</div>\n", markup)
}

func (p *htmlPage) formula(text string) { p.centred("<div>" + htmlFormula(text) + "</div>") }

func (p *htmlPage) tables(tables ...table) {
	line := func(tag string, row []string) string {
		cell := func(text string) string { return "<" + tag + ">" + htmlText(text) + "</" + tag + ">" }
		return "<tr>" + join(row, cell, "") + "</tr>\n"
	}
	p.centred(join(tables, func(t table) string {
		class := ""
		if t.matrix {
			class = ` class="matrix"`
		}
		// Paper cannot scroll, so the style sheet shrinks a wide table by its number of characters.
		open := fmt.Sprintf("<table%s style=\"--characters: %d\">\n", class, t.characters())
		body := join(t.rows, func(row []string) string { return line("td", row) }, "")
		return open + line("th", t.head) + body + "</table>"
	}, ""))
}

// characters returns the width of a table in plain text, with two spaces for each column.
func (t table) characters() (total int) {
	for j := range t.head {
		widest := 0
		for _, row := range append([][]string{t.head}, t.rows...) {
			widest = max(widest, utf8.RuneCountInString(strings.ReplaceAll(row[j], "$", "")))
		}
		total += widest + 2
	}
	return total
}

func (p *htmlPage) picture(d drawing) {
	svg := fmt.Sprintf("<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"The graph G\">\n", drawingWidth,
		drawingHeight)
	for _, e := range d.edges {
		svg += fmt.Sprintf("<path d=\"M%.1f %.1fL%.1f %.1f\"/>\n", e[0].X, drawingHeight-e[0].Y, e[1].X,
			drawingHeight-e[1].Y)
	}
	for v, at := range d.vertices {
		svg += fmt.Sprintf("<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"/><text x=\"%.1[1]f\" "+
			"y=\"%.1[2]f\">%[4]d</text>\n", at.X, drawingHeight-at.Y, vertexRadius, v)
	}
	p.centred(svg + "</svg>")
}

func (p *htmlPage) commands(lines []string) {
	fmt.Fprintf(p, "<pre>%s</pre>\n", template.HTMLEscapeString(strings.Join(lines, "\n")))
}

func (p *htmlPage) end() string { return p.String() + "</body>\n</html>\n" }
