package exercise

import (
	"strings"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// A markdownPage leaves formulas as plain text, so that it reads well in a terminal too.
type markdownPage struct{ blocks []string }

func (p *markdownPage) add(block string) { p.blocks = append(p.blocks, block) }

// markdownText escapes what could begin markup. An underscore inside a word and a
// "<" before a space cannot.
func markdownText(text string) string {
	return strings.NewReplacer("$", "", "·", " · ", " _", ` \_`, "< ", "< ", "<", `\<`, `\`, `\\`, "*", `\*`, "`", "\\`", "[", `\[`, "&", `\&`).Replace(text)
}

func (p *markdownPage) begin(title, command string) {
	p.add("# " + markdownText(title))
	p.commands([]string{command})
}

func (p *markdownPage) heading(text string) { p.add("## " + markdownText(text)) }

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
	p.add("```sh\n" + strings.Join(lines, "\n") + "\n```")
}

func (p *markdownPage) end() string { return strings.Join(p.blocks, "\n\n") + "\n" }
