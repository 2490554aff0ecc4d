package format

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// quoteDOT returns text as a DOT string, quotes included, that Graphviz draws as it stands.
func quoteDOT(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			out.WriteString(`\` + string(c))
		case c == '\n':
			out.WriteString(`\n`)
		case c == '&':
			out.WriteString("&amp;")
		case unicode.IsControl(c) || c == unicode.ReplacementChar:
			fmt.Fprintf(&out, "&#%d;", c)
		default:
			out.WriteRune(c)
		}
	}
	out.WriteByte('"')
	return out.String()
}

// EscapeLaTeX returns text for LaTeX's text mode, which pdflatex typesets as it
// stands with no package. Greek letters become mathematics, and a character that
// the standard fonts lack is written as its code point, such as U+4E2D.
func EscapeLaTeX(text string) string {
	var out strings.Builder
	previous := ' '
	for _, c := range norm.NFC.String(text) {
		switch {
		case strings.ContainsRune("#$%&_{}", c):
			out.WriteString(`\` + string(c))
		case c == '[' || c == ']' || c == '*': // after \\ they would be its options
			out.WriteString("{" + string(c) + "}")
		case c == previous && strings.ContainsRune("-',", c): // no ligature
			out.WriteString("{}" + string(c))
		case unicode.IsSpace(c):
			out.WriteByte(' ')
		default:
			out.WriteString(latexCharacter(c))
		}
		previous = c
	}
	return out.String()
}

func latexCharacter(c rune) string {
	const (
		symbols   = "\\^~<>|`\"–—−×±≤≥≠∞·→…½¼¾°ßæÆøØłŁœŒ‘’“”₀₁₂²³₃₄₅₆₇₈₉"
		symbolsAs = `\textbackslash{} \textasciicircum{} \textasciitilde{} \textless{} \textgreater{} \textbar{} \textasciigrave{} \texttt{"} \textendash{} \textemdash{} $-$ $\times$ $\pm$ $\le$ $\ge$ $\ne$ $\infty$ $\cdot$ $\to$ \dots{} $\frac12$ $\frac14$ $\frac34$ $^\circ$ \ss{} \ae{} \AE{} \o{} \O{} \l{} \L{} \oe{} \OE{} \textquoteleft{} \textquoteright{} \textquotedblleft{} \textquotedblright{} $_0$ $_1$ $_2$ $^2$ $^3$` +
			` $_3$ $_4$ $_5$ $_6$ $_7$ $_8$ $_9$`
		greek     = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
		greekAs   = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
		accents   = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
		accentsAs = "` ' ^ ~ = u . \" r H v c"
	)
	lookUp := func(c rune, in, as string) string {
		if before, _, ok := strings.Cut(in, string(c)); ok {
			return strings.Fields(as)[len([]rune(before))]
		}
		return ""
	}
	if s := lookUp(c, symbols, symbolsAs); s != "" {
		return s
	}
	if c > ' ' && c < 0x7f {
		return string(c)
	}
	if s := lookUp(c, greek, greekAs); s != "" {
		return `$\` + s + "$"
	}
	if parts := []rune(norm.NFD.String(string(c))); len(parts) == 2 && parts[0] < 0x7f && isLetter(byte(parts[0])) {
		if s := lookUp(parts[1], accents, accentsAs); s != "" {
			return fmt.Sprintf(`\%s{%c}`, s, parts[0])
		}
	}
	return fmt.Sprintf(`\texttt{%U}`, c)
}
