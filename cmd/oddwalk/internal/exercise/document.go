package exercise

import (
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

// A page sets blocks in one format. Its text has formulas between dollar signs.
type page interface {
	begin(title string)
	// problem sets a heading, and then what question sets, all on one printed page.
	problem(heading string, question func())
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

// show is say for a formula on a line of its own.
func show(format string, args ...any) formula { return formula(say(format, args...)) }

// formulaOf marks a text as a formula within a paragraph or a table.
func formulaOf(text string) string {
	if text == "" {
		return ""
	}
	return "$" + text + "$"
}

// cell spells a number for a table.
func cell[T int | *big.Rat](number T) string { return string(say("$%v$", number)) }

// Formats returns the names of the formats, the default first.
func Formats() []string { return []string{"markdown", "latex", "html"} }

// Write writes the sheet as a whole document in one of [Formats]. The key is the
// same sheet with a solution after each problem.
func (s *Sheet) Write(w io.Writer, format string, solutions bool) error {
	pages := map[string]page{"markdown": new(markdownPage), "latex": new(latexPage), "html": new(htmlPage)}
	p, ok := pages[format]
	if !ok {
		return fmt.Errorf("a sheet cannot be written as %s", format)
	}
	hidden := s.request.HideSeed
	if solutions {
		p.begin("Markov chains: problems and solutions")
	} else {
		p.begin("Markov chains: problems")
	}
	if solutions || !hidden {
		p.commands([]string{wrap(s.Command(solutions))})
	}
	if solutions && hidden {
		p.paragraph("", "That command makes this key. The students’ sheet, which does not show it, is made by")
		p.commands([]string{wrap(s.Command(false))})
	}
	for i, problem := range s.Problems {
		p.problem(fmt.Sprintf("%d. %s", i+1, problem.Title), func() { problem.setQuestion(p) })
		if solutions {
			problem.setSolution(p)
		}
	}
	_, err := io.WriteString(w, p.end())
	return err
}

// Command returns the command line that makes the sheet again, or its key.
func (s *Sheet) Command(solutions bool) string {
	r := s.request
	words := []string{"oddwalk", "exercise"}
	if r.On != nil {
		words = append(words, "--on", r.On.Spec.String())
	}
	if len(r.Topics) > 0 {
		words = append(words, "--topic", strings.Join(r.Topics, ","))
	}
	words = append(words, "--seed", strconv.FormatUint(r.Seed, 10))
	if r.Count > 0 {
		words = append(words, "--count", strconv.Itoa(r.Count))
	}
	if r.HideSeed {
		words = append(words, "--hide-seed")
	}
	if solutions {
		words = append(words, "--solutions")
	}
	return join(words, phrase.ShellWord, " ")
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
	if len(p.theory) > 0 {
		on.paragraph("Recall.", join(p.theory, func(text paragraph) string { return string(text) }, " "))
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
