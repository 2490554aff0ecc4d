package format

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// A model is a table as a tool holds it. Its names are words, or numbers that rise.
type model struct {
	rows, cols []string
	cells      [][]string
}

func numbered(prefix string, from, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = prefix + strconv.Itoa(from+i)
	}
	return names
}

func inQuotes(names []string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = `"` + name + `"`
	}
	return quoted
}

// grid puts a header above the cells and names beside them. Either may be nil.
func (m model) grid(header, side []string) [][]string {
	var lines [][]string
	if header != nil {
		lines = append(lines, header)
	}
	for i, row := range m.cells {
		if side != nil {
			row = prepend(side[i], row)
		}
		lines = append(lines, row)
	}
	return lines
}

func prepend(first string, rest []string) []string { return append([]string{first}, rest...) }

// long has a line for each cell. R varies the first factor fastest, and pandas the second.
func (m model) long(header []string, fromR, rowNumbers bool) [][]string {
	var lines [][]string
	for k := range len(m.rows) * len(m.cols) {
		i, j := k/len(m.cols), k%len(m.cols)
		labels := []string{strconv.Itoa(k), m.rows[i], m.cols[j]}
		if fromR {
			i, j = k%len(m.rows), k/len(m.rows)
			labels = inQuotes([]string{strconv.Itoa(k + 1), m.rows[i], m.cols[j]})
		}
		lines = append(lines, append(labels, m.cells[i][j]))
	}
	lines = slices.Insert(lines, 0, prepend("", header))
	if fromR {
		lines[0] = inQuotes(lines[0])
	}
	for i := range lines {
		if !rowNumbers {
			lines[i] = lines[i][1:]
		}
	}
	return lines
}

func (m model) withTotals(name string) model {
	add := func(a, b string) string {
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		return spell(x.Add(x, y))
	}
	out := model{rows: append(slices.Clone(m.rows), name), cols: append(slices.Clone(m.cols), name)}
	bottom := slices.Repeat([]string{"0"}, len(out.cols))
	for _, row := range m.cells {
		total := "0"
		for _, cell := range row {
			total = add(total, cell)
		}
		row = append(slices.Clone(row), total)
		for j, cell := range row {
			bottom[j] = add(bottom[j], cell)
		}
		out.cells = append(out.cells, row)
	}
	out.cells = append(out.cells, bottom)
	return out
}

// A writer lays a table out as a tool does.
type writer struct {
	name      string
	bothNames bool // it writes the names of the rows and of the columns
	blanks    bool // it leaves no field empty, so that blanks can separate them
	write     func(m model) [][]string
}

func writeCSV(m model) [][]string { return m.grid(inQuotes(prepend("", m.cols)), inQuotes(m.rows)) }
func crosstab(m model) [][]string { return m.grid(prepend("treated", m.cols), m.rows) }

var writers = []writer{
	{"savetxt", false, true, func(m model) [][]string { return m.grid(nil, nil) }},
	{"write.csv", true, false, writeCSV},
	{"write.csv(addmargins)", true, false, func(m model) [][]string { return writeCSV(m.withTotals("Sum")) }},
	{"write.csv(row.names=FALSE)", false, true, func(m model) [][]string { return m.grid(inQuotes(m.cols), nil) }},
	{"write.table", true, true, func(m model) [][]string { return m.grid(inQuotes(m.cols), inQuotes(m.rows)) }},
	{"write.table(quote=FALSE)", true, true, func(m model) [][]string { return m.grid(m.cols, m.rows) }},
	{"write.csv of a matrix", false, false, func(m model) [][]string {
		return writeCSV(model{numbered("", 1, len(m.rows)), numbered("V", 1, len(m.cols)), m.cells})
	}},
	{"write.csv(as.data.frame)", true, false, func(m model) [][]string {
		return m.long([]string{"dose", "out", "Freq"}, true, true)
	}},
	{"write.table(as.data.frame)", true, true, func(m model) [][]string {
		return m.long([]string{"dose", "out", "Freq"}, true, false)
	}},
	{"to_csv", true, false, func(m model) [][]string { return m.grid(prepend("", m.cols), m.rows) }},
	{"to_csv of an array", false, false, func(m model) [][]string {
		return m.grid(prepend("", numbered("", 0, len(m.cols))), numbered("", 0, len(m.rows)))
	}},
	{"to_csv(index=False) of an array", false, true, func(m model) [][]string {
		return m.grid(numbered("", 0, len(m.cols)), nil)
	}},
	{"reset_index", true, false, func(m model) [][]string {
		lines := crosstab(m)
		for i, number := range prepend("", numbered("", 0, len(m.rows))) {
			lines[i] = prepend(number, lines[i])
		}
		return lines
	}},
	{"crosstab", true, true, crosstab},
	{"crosstab(margins=True)", true, true, func(m model) [][]string { return crosstab(m.withTotals("All")) }},
	{"groupby.size", true, true, func(m model) [][]string {
		return m.long([]string{"dose", "out", "0"}, false, false)
	}},
	{"value_counts", true, false, func(m model) [][]string {
		return m.long([]string{"dose", "out", "count"}, false, true)
	}},
	{"melt", true, true, func(m model) [][]string { return m.long([]string{"dose", "out", "patients"}, false, false) }},
	{"Excel with a title", true, false, func(m model) [][]string {
		title := prepend("Table 2", make([]string, len(m.cols)+1))
		return slices.Insert(crosstab(m.withTotals("Grand Total")), 0, title)
	}},
	{"header alone", false, true, func(m model) [][]string {
		return m.grid([]string{"red", "blue", "green", "grey", "pink"}[:len(m.cols)], nil)
	}},
	{"row names alone", false, true, func(m model) [][]string {
		return m.grid(nil, []string{"red", "blue", "green", "grey", "pink"}[:len(m.rows)])
	}},
}

func randomLevels(random *rand.Rand, n int, words bool) []string {
	if words {
		names := strings.Fields("no yes low high calm tense f m A B s1 s2")
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		return names[:n]
	}
	names := make([]string, n)
	level, gaps := []int{0, 1, 4, 2001}[random.IntN(4)], random.IntN(2)
	for i := range names {
		names[i] = strconv.Itoa(level)
		level += 1 + gaps*random.IntN(5)
	}
	return names
}

// randomModel returns a table of counts, or a transition matrix in hundredths.
func randomModel(random *rand.Rand, square, rowWords, colWords bool) model {
	m := model{rows: randomLevels(random, 2+random.IntN(4), rowWords)}
	if m.cols = m.rows; !square {
		m.cols = randomLevels(random, 2+random.IntN(4), colWords)
	}
	most := []int{2, 6, 40}[random.IntN(3)]
	for range m.rows {
		row, left := make([]string, len(m.cols)), 100
		for j := range row {
			row[j] = strconv.Itoa(random.IntN(most))
			if square {
				share := random.IntN(left + 1)
				if j == len(row)-1 {
					share = left
				}
				row[j] = spell(big.NewRat(int64(share), 100))
				left -= share
			}
		}
		m.cells = append(m.cells, row)
	}
	return m
}

func randomText(random *rand.Rand, lines [][]string, blanks bool) string {
	separators := []string{",", ";", "\t", "|"}
	if blanks {
		separators = append(separators, " ")
	}
	separator, end := separators[random.IntN(len(separators))], []string{"\n", "\r\n", "\r"}[random.IntN(3)]
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.Join(line, separator) + end)
	}
	if separator != "," && random.IntN(2) == 0 {
		return strings.ReplaceAll(text.String(), ".", ",")
	}
	return text.String()
}

// readsAs says whether a text has a model's numbers. To a question, some answer must lead to them.
func readsAs(t *testing.T, m model, text string, opts TableOptions) (right, asked bool) {
	table, err := ReadTable(strings.NewReader(text), "f", opts)
	if question, ok := errors.AsType[*Question](err); ok {
		return slices.ContainsFunc(question.Answers, func(answer Setting) bool {
			next := answered(opts, answer)
			if fmt.Sprint(next) == fmt.Sprint(opts) {
				return false
			}
			right, _ := readsAs(t, m, text, next)
			return right
		}), true
	}
	if err != nil || len(table.Rows) != len(m.rows) || table.Cols != len(m.cols) {
		return false, false
	}
	for i, row := range m.cells {
		for j, cell := range row {
			if spell(table.At(i, j)) != cell {
				return false, false
			}
		}
	}
	return true, false
}

func answered(opts TableOptions, answer Setting) TableOptions {
	choice := map[string]Choice{"yes": Yes, "no": No}[answer.Value]
	switch answer.Option {
	case "header":
		opts.Header = choice
	case "row-names":
		opts.RowNames = choice
	case "totals":
		opts.Totals = choice
	case "factors":
		opts.Factors = strings.Split(answer.Value, ",")
	}
	return opts
}

func TestEveryLayoutReadsBackOrAsks(t *testing.T) {
	const trials = 300
	random := rand.New(rand.NewPCG(14, 1))
	var total, asked, withWords, askedWithWords int
	for _, w := range writers {
		before := asked
		for range trials {
			isSquare, rowWords, colWords := random.IntN(3) == 0, random.IntN(2) == 0, random.IntN(2) == 0
			m := randomModel(random, isSquare, rowWords, colWords)
			total++
			text := randomText(random, w.write(m), w.blanks)
			right, asks := readsAs(t, m, text, TableOptions{Square: isSquare})
			if !right {
				t.Errorf("%s, square %t: misread, or asked in vain:\n%q", w.name, isSquare, text)
				break
			}
			inWords := w.bothNames && rowWords && (colWords || isSquare)
			withWords += ints.Indicator(inWords)
			asked += ints.Indicator(asks)
			if asks && inWords {
				askedWithWords++
				t.Errorf("%s: asked about a table with words for names:\n%q", w.name, text)
			}
		}
		t.Logf("%s: %d asked", w.name, asked-before)
	}
	t.Logf("%d of %d asked, and %d of the %d with words for names", asked, total, askedWithWords, withWords)
}
