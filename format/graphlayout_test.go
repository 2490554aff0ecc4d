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
)

// edgeRows is a graph as its owner has it: rows of two ends and perhaps a weight, in no order.
type edgeRows struct {
	random   *rand.Rand
	labels   []string
	rows     [][]string
	numbered bool
	weighted bool
}

func pickOne[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomEdgeRows has 4 to 14 vertices, none of them isolated.
func randomEdgeRows(random *rand.Rand) edgeRows {
	people := strings.Fields("Ann Bo Cy Di Ed Flo Gus Hal Ida Jo Kim Lee Max Zoë")
	naming, weighing, n := random.IntN(6), random.IntN(3), 4+random.IntN(11)
	w := edgeRows{random: random, numbered: naming < 3, weighted: weighing > 0}
	for v := range n {
		labels := []string{
			strconv.Itoa(v), strconv.Itoa(v + 1), strconv.Itoa(100 + 7*v),
			people[v], string(rune('a' + v)), "n" + strconv.Itoa(v),
		}
		w.labels = append(w.labels, labels[naming])
	}
	density := 0.4 * random.Float64()
	for v := 1; v < n; v++ {
		parent := random.IntN(v)
		for u := range v {
			if u != parent && random.Float64() > density {
				continue
			}
			row := []string{w.labels[u], w.labels[v]}
			if random.IntN(3) == 0 {
				slices.Reverse(row)
			}
			if w.weighted {
				row = append(row, strconv.Itoa(1+random.IntN(9))+[]string{"", "", ".25"}[weighing])
			}
			w.rows = append(w.rows, row)
		}
	}
	if random.IntN(2) == 0 {
		random.Shuffle(len(w.rows), func(i, j int) { w.rows[i], w.rows[j] = w.rows[j], w.rows[i] })
	}
	return w
}

func spellEdge(u, v string, weight *big.Rat) string {
	return min(u, v) + " " + max(u, v) + " " + weight.RatString()
}

// matches says whether a graph has just these vertices, edges and weights.
func (w edgeRows) matches(g *Graph) bool {
	var got, want []string
	for _, row := range w.rows {
		weight := big.NewRat(1, 1)
		if w.weighted {
			weight.SetString(row[2])
		}
		want = append(want, spellEdge(row[0], row[1], weight))
	}
	for i, e := range g.Edges {
		weight := big.NewRat(1, 1)
		if g.Weights != nil {
			weight = g.Weights[i]
		}
		got = append(got, spellEdge(g.Labels.At(int(e.U)), g.Labels.At(int(e.V)), weight))
	}
	slices.Sort(got)
	slices.Sort(want)
	return g.N == len(w.labels) && slices.Equal(got, want)
}

// frame returns a header and then the rows. Usual names may come in any order, and with a column of years.
func (w edgeRows) frame(usual bool) [][]string {
	header := pickOne(w.random, "source target weight", "from to weight", "Node1 Node2 Weight", "u v w")
	if w.labels[0] == "a" { // among letters, "u v" may be an edge
		header = strings.Replace(header, "u v", "src dst", 1)
	}
	if !usual {
		header = pickOne(w.random, "V1 V2 V3", "0 1 2", "person friend calls", "gene_a gene_b score")
	}
	rows := [][]string{strings.Fields(header)[:len(w.rows[0])]}
	for _, row := range w.rows {
		rows = append(rows, slices.Clone(row))
	}
	if usual && w.random.IntN(3) == 0 {
		place, reverse := w.random.IntN(len(rows[0])+1), w.random.IntN(2) == 0
		for i := range rows {
			rows[i] = slices.Insert(rows[i], place, strconv.Itoa(1990+w.random.IntN(30)))
			if i == 0 {
				rows[0][place] = "year"
			}
			if reverse {
				slices.Reverse(rows[i])
			}
		}
	}
	return rows
}

// matrix returns the labels, and then each row of the adjacency matrix after its label.
func (w edgeRows) matrix() [][]string {
	rows := [][]string{slices.Clone(w.labels)}
	for _, label := range w.labels {
		rows = append(rows, append([]string{label}, slices.Repeat([]string{"0"}, len(w.labels))...))
	}
	for _, row := range w.rows {
		u, v, weight := 1+slices.Index(w.labels, row[0]), 1+slices.Index(w.labels, row[1]), "1"
		if w.weighted {
			weight = row[2]
		}
		rows[u][v], rows[v][u] = weight, weight
	}
	return rows
}

// numberRows numbers the rows under a header. Those of a subset have gaps.
func (w edgeRows) numberRows(rows [][]string, number int, subset bool) [][]string {
	for i := 1; i < len(rows); i++ {
		if subset {
			number += w.random.IntN(3)
		}
		rows[i] = slices.Insert(rows[i], 0, strconv.Itoa(number))
		number++
	}
	return rows
}

func withCorner(rows [][]string) [][]string {
	rows[0] = slices.Insert(rows[0], 0, "")
	return rows
}

// quoteAsR quotes the header, the names of the rows, and words.
func quoteAsR(rows [][]string, rowNames bool) [][]string {
	for i, row := range rows {
		for j, field := range row {
			if _, err := strconv.ParseFloat(field, 64); err != nil || i == 0 || j == 0 && rowNames {
				row[j] = `"` + field + `"`
			}
		}
	}
	return rows
}

func (w edgeRows) join(rows [][]string, separators ...string) string {
	separator := pickOne(w.random, separators...)
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(strings.Join(row, separator) + "\n")
	}
	if separator == ";" {
		return strings.ReplaceAll(text.String(), ".", ",")
	}
	return text.String()
}

// graphLayouts write a graph as each tool does, or return "" if the tool cannot. A clean
// layout says all that a reader needs, and so must never draw a question.
var graphLayouts = []struct {
	name  string
	clean bool
	write func(w edgeRows) string
}{
	{"igraph's ncol, or networkx without dictionaries", false, func(w edgeRows) string {
		return w.join(w.rows, " ", "\t", ",")
	}},
	{"networkx's write_edgelist", true, func(w edgeRows) string {
		var text strings.Builder
		for _, row := range w.rows {
			attributes := "{}"
			if w.weighted {
				attributes = "{'weight': " + row[2] + "}"
			}
			fmt.Fprintln(&text, row[0], row[1], attributes)
		}
		return text.String()
	}},
	{"NumPy's savetxt", false, func(w edgeRows) string {
		if !w.numbered {
			return ""
		}
		rows := w.frame(false)[1:]
		for _, row := range rows {
			for j := range row {
				x, _ := strconv.ParseFloat(row[j], 64)
				row[j] = fmt.Sprintf("%.18e", x)
			}
		}
		return w.join(rows, " ", ",")
	}},
	{"a header", true, func(w edgeRows) string { return w.join(w.frame(true), ",", "\t", ";", " ", "|") }},
	{"an unusual header", false, func(w edgeRows) string {
		rows := w.frame(false)
		if w.numbered && rows[0][0] == "0" {
			return "" // "0,1" above numbers is an edge to any reader
		}
		return w.join(rows, ",", "\t")
	}},
	{"Excel with a title", true, func(w edgeRows) string {
		rows := w.frame(true)
		title := make([]string, len(rows[0]))
		title[0] = "Who called whom"
		return "\ufeff" + w.join(append([][]string{title, make([]string, len(title))}, rows...), ",", ";")
	}},
	{"pandas' to_csv", true, func(w edgeRows) string {
		return w.join(withCorner(w.numberRows(w.frame(true), 0, w.random.IntN(2) == 0)), ",", "\t", ";")
	}},
	{"pandas' to_csv with unusual names", false, func(w edgeRows) string {
		return w.join(withCorner(w.numberRows(w.frame(false), 0, w.random.IntN(2) == 0)), ",", "\t")
	}},
	{"row numbers and no header", false, func(w edgeRows) string {
		rows := w.numberRows(w.frame(false), w.random.IntN(2), false)[1:]
		if rows[0][1] == rows[1][0] && rows[1][1] == rows[2][0] {
			return "" // the very text of a weighted path
		}
		return w.join(rows, ",", " ")
	}},
	{"R's write.csv", true, func(w edgeRows) string {
		return w.join(quoteAsR(withCorner(w.numberRows(w.frame(true), 1, w.random.IntN(2) == 0)), true), ",", ";")
	}},
	{"R's write.table", true, func(w edgeRows) string {
		return w.join(quoteAsR(w.numberRows(w.frame(true), 1, w.random.IntN(2) == 0), true), " ", "\t")
	}},
	{"R with unusual names", false, func(w edgeRows) string {
		return w.join(quoteAsR(w.numberRows(w.frame(false), 1, w.random.IntN(2) == 0), true), " ", "\t")
	}},
	{"R without row names", true, func(w edgeRows) string { return w.join(quoteAsR(w.frame(true), false), " ", ",") }},
	{"R without quotes", false, func(w edgeRows) string {
		rows := w.frame(w.random.IntN(2) == 0)
		if rows[0][0] == "0" {
			return "" // not a name in R
		}
		return w.join(w.numberRows(rows, 1, w.random.IntN(2) == 0), " ", "\t")
	}},
	{"a matrix from NumPy", false, func(w edgeRows) string {
		if w.labels[0] != "0" {
			return ""
		}
		rows := w.matrix()[1:]
		for i := range rows {
			rows[i] = rows[i][1:]
		}
		return w.join(rows, " ", ",")
	}},
	{"a matrix from pandas with no index", false, func(w edgeRows) string {
		rows := w.matrix()
		for i := 1; i < len(rows); i++ {
			rows[i] = rows[i][1:]
		}
		return pickOne(w.random, "", "Who called whom\n\n") + w.join(rows, ",", ";")
	}},
	{"a matrix from R, padded by Excel", true, func(w edgeRows) string {
		if w.numbered {
			return "" // with no quotes, the header is a row that lacks a value
		}
		rows := w.matrix()
		rows[0] = append(rows[0], "")
		return w.join(rows, ",", "\t")
	}},
	{"a matrix from pandas", true, func(w edgeRows) string { return w.join(withCorner(w.matrix()), ",", "\t", ";") }},
	{"a matrix from R", true, func(w edgeRows) string { return w.join(quoteAsR(w.matrix(), true), " ", "\t") }},
}

func TestGraphLayoutsReadBackOrAsk(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	files, questions := 0, 0
	for _, layout := range graphLayouts {
		written, asked := 0, 0
		for range 150 {
			w := randomEdgeRows(random)
			text := strings.ReplaceAll(layout.write(w), "\n", pickOne(random, "\n", "\r\n", "\r"))
			if text == "" {
				continue
			}
			written++
			f, err := ReadGraph(strings.NewReader(text), "f", GraphOptions{Weights: true})
			if _, asks := errors.AsType[*Question](err); asks && !layout.clean {
				asked++
				continue
			}
			if err != nil {
				t.Errorf("%s: %v\n%q", layout.name, err, text)
				break
			}
			if !w.matches(f.Graph) {
				t.Errorf("%s: misread as %s\n%q", layout.name, f.Reading, text)
				break
			}
		}
		t.Logf("%s: %d of %d asked", layout.name, asked, written)
		files += written
		questions += asked
	}
	t.Logf("%d of %d asked", questions, files)
	if 5*questions > files {
		t.Error("more than a fifth of the files drew a question")
	}
}

func TestNothingIsLeftOutSilently(t *testing.T) {
	for text, note := range map[string]string{
		"a,b,red\nb,c,blue\nc,a,red\n": "dropped column 3",
		"5 6 1 1999\n5 7 1 2001\n":     "dropped column 4",
		"#1 2\n2 3\n3 4\n":             "line 1 was skipped as a comment",
		"'a' 'b'\n'b' 'c'\nc 'a'\n":    `"c" and "'c'" look alike`,
		"a b\nb a\nb c\n":              "1 edge listed from both ends",
		"0 1 1\n0 0 1\n0 0 0\n":        "the matrix is triangular",
	} {
		f, err := ReadGraph(strings.NewReader(text), "f", GraphOptions{Weights: true})
		if err != nil || len(f.Notes) != 1 || !strings.HasPrefix(f.Notes[0], note) {
			t.Errorf("%q: got %v, %v", text, f, err)
		}
	}
}

// FuzzGraphParsers forces each format on the text, and follows arcs and sides as the chains do.
func FuzzGraphParsers(f *testing.F) {
	for _, c := range slices.Concat(goodGraphs, badGraphs) {
		f.Add(c.text, false)
	}
	f.Fuzz(func(t *testing.T, text string, directed bool) {
		if largeClaim.MatchString(text) {
			return
		}
		for _, format := range []string{"", "pajek", "metis", "lgl", "json", "adjlist", "dot", "two-mode"} {
			opts := GraphOptions{Format: format, FollowArcs: true, Directed: directed, TwoSided: !directed}
			file, err := ReadGraph(strings.NewReader(text), "f", opts)
			if !oneLine(t, err) {
				continue
			}
			if (file.Graph == nil) == (file.Arcs == nil) {
				t.Fatalf("as %s, there is not just one of a graph and arcs", format)
			}
			if file.Graph != nil && file.Sides != nil &&
				slices.ContainsFunc(file.Graph.Edges, func(e Edge) bool { return file.Sides[e.U] == file.Sides[e.V] }) {
				t.Fatalf("as %s, an edge lies within a side", format)
			}
		}
	})
}

// A narrow table is as wide as an edge list. One that is no adjacency matrix must not become a list of edges.
func TestNarrowTablesAreNoEdgeLists(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	people := strings.Fields("Ann Bo Cy Di")
	fill := func(m *model, entry func(i, j int) string) {
		m.cells = make([][]string, len(m.rows))
		for i := range m.rows {
			for j := range m.cols {
				m.cells[i] = append(m.cells[i], entry(i, j))
			}
		}
	}
	for range 1500 {
		width := 3 + random.IntN(2)
		m := model{rows: numbered("plant", 1, pickOne(random, 5, 6, 9, 60))}
		m.cols = pickOne(random, people[:width], numbered("site", 1, width), numbered("V", 1, width))
		mark := pickOne(random, "x", "-", "NA", "", "Inf")
		switch random.IntN(4) {
		case 0: // presences, under any names
			truths := pickOne(random, []string{"0", "1"}, []string{"FALSE", "TRUE"})
			m.rows = pickOne(random, m.rows, numbered("", 0, len(m.rows)), numbered("", 1, len(m.rows)))
			fill(&m, func(_, _ int) string { return pickOne(random, truths...) })
		case 1: // counts between two sides
			m.cols = people[:width-random.IntN(2)]
			fill(&m, func(_, _ int) string { return strconv.Itoa(random.IntN(9)) })
		case 2: // a square with a mark on its diagonal
			m.rows = m.cols
			fill(&m, func(i, j int) string { return []string{mark, strconv.Itoa(i + j)}[min(1, max(i-j, j-i))] })
		case 3: // a square that lacks its last row
			m.rows = m.cols[:width-1]
			fill(&m, func(i, j int) string { return strconv.Itoa(max(i-j, j-i)) })
		}
		lines := pickOne(random, writeCSV(m), m.grid(inQuotes(m.cols), inQuotes(m.rows)), m.grid(prepend("", m.cols), m.rows))
		if isText(m.rows[0]) && random.IntN(4) == 0 {
			lines = m.grid(prepend("name", m.cols), m.rows)
		}
		text := edgeRows{random: random}.join(lines, ",", ";", "\t")
		f, err := ReadGraph(strings.NewReader(text), "f", GraphOptions{Weights: random.IntN(2) == 0})
		if err == nil {
			t.Errorf("misread as %s\n%.200q", f.Reading, text)
		}
	}
}

// The layout is told from the first rows, but a doubt about the whole list must look at all of them.
func TestDoubtsLookBelowTheFirstRows(t *testing.T) {
	ratings, dyads := "user,item,rating\n", "from,to,tie\n"
	for k := range 100 {
		ratings += fmt.Sprintf("user%d,%d,%d\n", k%90, k%7, 1+k%5)
		dyads += fmt.Sprintf("a%d,b%d,%d\n", k/10, k%10, min(1, 99-k))
	}
	if f, err := ReadGraph(strings.NewReader(ratings), "f", GraphOptions{}); err != nil || f.Graph.N != 97 {
		t.Errorf("the ratings gave %v, %v", f, err)
	}
	_, err := ReadGraph(strings.NewReader(dyads), "f", GraphOptions{})
	wantError(t, "dyads", err, "every pair is listed")
}
