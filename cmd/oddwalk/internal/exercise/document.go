package exercise

import (
	"fmt"
	"io"
	"math/big"
	"regexp"
	"strings"
)

// A page sets blocks in one format. Its text has formulas between dollar signs.
type page interface {
	begin(title, command string)
	heading(text string)
	// paragraph sets text after a label in bold, which may be empty.
	paragraph(label, text string)
	formula(text string)
	tables(tables ...table)
	picture(d drawing)
	commands(lines []string)
	// end returns the whole document.
	end() string
}

// A block is a piece of a statement or a solution.
type block interface{ setOn(page) }

type (
	paragraph  string
	formula    string // on a line of its own, without dollar signs
	sideBySide []table
	table      struct {
		head   []string
		rows   [][]string
		matrix bool // the first column names the rows
	}
)

func (b paragraph) setOn(p page)  { p.paragraph("", string(b)) }
func (b formula) setOn(p page)    { p.formula(string(b)) }
func (b sideBySide) setOn(p page) { p.tables(b...) }
func (b table) setOn(p page)      { p.tables(b) }

// say is Sprintf for a paragraph, with fractions spelt as in a formula.
func say(format string, args ...any) paragraph {
	for i, arg := range args {
		if r, ok := arg.(*big.Rat); ok {
			args[i] = spell(r)
		}
	}
	return paragraph(fmt.Sprintf(format, args...))
}

func show(format string, args ...any) formula { return formula(say(format, args...)) }

func formulaOf(text string) string {
	if text == "" {
		return ""
	}
	return "$" + text + "$"
}

func cell[T int | *big.Rat](number T) string { return string(say("$%v$", number)) }

// Formats returns the names of the formats, the default first.
func Formats() []string { return []string{"markdown", "latex", "html"} }

// Write writes the sheet as a whole document in one of [Formats]. The key is the
// same sheet with a solution after each problem.
func (s *Sheet) Write(w io.Writer, format string, solutions bool) error {
	p, ok := map[string]page{"markdown": new(markdownPage), "latex": new(latexPage), "html": new(htmlPage)}[format]
	if !ok {
		return fmt.Errorf("a sheet cannot be written as %s", format)
	}
	title := "Markov chains: problems"
	command := "oddwalk exercise"
	if len(s.topics) > 0 {
		command += " --topic " + strings.Join(s.topics, ",")
	}
	command += fmt.Sprintf(" --seed %d --count %d", s.Seed, len(s.Problems))
	if solutions {
		title = title + " and solutions"
		command = command + " --solutions"
	}
	p.begin(title, wrap(command))
	for i, problem := range s.Problems {
		p.heading(fmt.Sprintf("%d. %s", i+1, problem.Title))
		problem.setQuestion(p)
		if solutions {
			problem.setSolution(p)
		}
	}
	_, err := io.WriteString(w, p.end())
	return err
}

// Markdown returns the question and the solution, without headings.
func (p Problem) Markdown() (question, solution string) {
	var q, s markdownPage
	p.setQuestion(&q)
	p.setSolution(&s)
	return q.end(), s.end()
}

func partLabel(i int) string { return fmt.Sprintf("(%c)", 'a'+i) }

func (p Problem) setQuestion(on page) {
	for _, b := range p.statement {
		b.setOn(on)
	}
	for i, part := range p.parts {
		on.paragraph(partLabel(i), part.question)
	}
}

func (p Problem) setSolution(on page) {
	for i, part := range p.parts {
		on.paragraph("Solution "+partLabel(i), string(part.solution[0].(paragraph)))
		for _, b := range part.solution[1:] {
			b.setOn(on)
		}
	}
	on.paragraph("Check.", "To see these results by computer, run")
	on.commands(p.commands())
}

// lineWidth is the most characters of a command that fit across a printed page.
const lineWidth = 80

// wrap breaks a command into lines that a shell joins again. It keeps a flag with
// its value, and breaks a matrix that is too long for one line between its rows.
func wrap(command string) string {
	if input, rest, piped := strings.Cut(command, " | "); piped && len(command) > lineWidth {
		return wrap(input) + " |\n" + wrap(rest)
	}
	pieces := regexp.MustCompile(`(--[a-z-]+ (?:--[a-z]+ )?)?('[^']*'|\S+)`).FindAllString(command, -1)
	lines := []string{pieces[0]}
	for _, piece := range pieces[1:] {
		if last := len(lines) - 1; len(lines[last])+len(piece)+len(`  \`) <= lineWidth {
			lines[last] += " " + piece
			continue
		}
		lines[len(lines)-1] += ` \`
		for piece = "  " + piece; len(piece)+len(` \`) > lineWidth; {
			cut := strings.LastIndexAny(piece[:lineWidth], ";,") + 1
			if piece[cut-1] == ',' { // a list of topics has no spaces and no quotes
				lines = append(lines, piece[:cut]+`\`)
				piece = piece[cut:]
			} else {
				lines = append(lines, piece[:cut])
				piece = "   " + piece[cut:]
			}
		}
		lines = append(lines, piece)
	}
	return strings.Join(lines, "\n")
}
