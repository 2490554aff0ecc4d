package exercise

import (
	"strings"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// A markdownPage leaves formulas as plain text, so that it reads well in a terminal too.
type markdownPage struct{ blocks []string }

func (p *markdownPage) add(block string) { p.blocks = append(p.blocks, block) }

var (
	// markdownProse escapes what could begin markup in our own text. An underscore inside a word
	// and a "<" before a space cannot.
	markdownProse = strings.NewReplacer("$", "", "·", " · ", " _", ` \_`, "< ", "< ", "<", `\<`, `\`, `\\`,
		"*", `\*`, "`", "\\`", "[", `\[`, "&", `\&`)
	// markdownName escapes all that could do so in a user's text. A table escapes its own "|".
	markdownName = strings.NewReplacer("$", `\$`, "_", `\_`, "<", `\<`, `\`, `\\`, "*", `\*`, "`", "\\`",
		"[", `\[`, "&", `\&`, "~", `\~`, "^", `\^`)
)

func markdownText(text string) string {
	return verbatimPattern().ReplaceAllStringFunc(markdownProse.Replace(text), func(token string) string {
		return markdownName.Replace(fromVerbatim(token))
	})
}

func (p *markdownPage) begin(title string) { p.add("# " + markdownText(title)) }

func (p *markdownPage) problem(heading string, question func()) {
	p.add("## " + markdownText(heading))
	question()
}

func (p *markdownPage) paragraph(label, text string) {
	if label != "" {
		label = "**" + label + "** "
	}
	p.add(label + markdownText(text))
}

func (p *markdownPage) formula(text string) { p.add("> " + markdownText(text)) }

func (p *markdownPage) tables(tables ...table) {
	for _, t := range tables {
		widths := make([]int, len(t.head))
		rows := each(append([][]string{t.head}, t.rows...), func(row []string) []string {
			return each(ints.UpTo[int](len(row)), func(j int) string {
				text := strings.ReplaceAll(markdownText(row[j]), "|", `\|`)
				widths[j] = max(widths[j], 3, utf8.RuneCountInString(text))
				return text
			})
		})
		line := func(row []string) string {
			return "| " + join(ints.UpTo[int](len(row)), func(j int) string {
				return row[j] + strings.Repeat(" ", widths[j]-utf8.RuneCountInString(row[j]))
			}, " | ") + " |"
		}
		rule := each(widths, func(width int) string { return strings.Repeat("-", width) })
		p.add(line(rows[0]) + "\n" + line(rule) + "\n" + join(rows[1:], line, "\n"))
	}
}

// picture draws nothing: the text beside it lists the edges.
func (p *markdownPage) picture(drawing) {}

func (p *markdownPage) commands(lines []string) {
	text := strings.Join(lines, "\n")
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	p.add(fence + "sh\n" + text + "\n" + fence)
}

func (p *markdownPage) end() string { return strings.Join(p.blocks, "\n\n") + "\n" }
