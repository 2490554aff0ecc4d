package format

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// edgeReader holds an edge list as it is read.
type edgeReader struct {
	*builder
	declared  declaration
	columns   edgeColumns
	separator byte
	forced    bool // the user says that it is an edge list
	weighted  bool // weights are kept, and their column holds some

	first   record   // of the rows of data
	listed  int64    // edges
	lone    []record // rows that hold one label
	widths  [2]int   // the first line with two whole numbers, and the first with more
	beyond1 bool     // some end is neither 0 nor 1
}

func (b *builder) readEdgeList(d delimited) error {
	r := edgeReader{builder: b, declared: readDeclaration(d.text), separator: d.separator, forced: b.opts.Format == "edgelist"}
	b.direction = r.declared.direction
	if err := checkVertices(r.declared.vertices); err != nil {
		return errorAt(r.declared.line, "%w", err)
	}
	if r.declared.vertices > 0 && len(firstLines(d.text, 1)) == 0 {
		return r.finishList(d.text, r.declared.line)
	}
	start, last := 0, 0
	var err error
	if r.columns, start, err = b.edgeHeader(d, r.declared); err != nil {
		return err
	}
	b.edges = make([]graphs.Edge, 0, min(strings.Count(d.text, "\n")+1, len(d.text)/4+1, 1<<22))
	if b.opts.Weights {
		for row, err := range d.records() {
			if err == nil && row.line >= start {
				weight := fieldAt(row.fields, r.columns.weight)
				b.numbers.observe(weight, row.line, d.separator)
				r.weighted = r.weighted || isNumber(weight) || strings.HasPrefix(weight, "{")
			}
		}
		if err := b.numbers.settle(); err != nil {
			return err
		}
	}
	for row, err := range d.records() {
		if err != nil {
			return err
		}
		if last = row.line; row.line < start {
			if b.opts.Header == Yes {
				r.declareSizes(row)
			}
			continue
		}
		if r.first.line == 0 {
			r.first = row.clone()
		}
		if err := r.row(row); err != nil {
			return errorAt(row.line, "%w", err)
		}
	}
	return r.finishList(d.text, last)
}

// declareSizes takes a header such as "34 78" or "34 34 78" for the numbers of vertices and edges.
func (r *edgeReader) declareSizes(row record) {
	if fields := trimEnd(row.fields); all(fields, isNatural) && runFrom(fields) != 0 && len(fields) <= 3 {
		r.declared.vertices, _ = natural(fields[0])
		if r.declared.line = row.line; len(fields) > 1 {
			r.declared.edges, _ = natural(fields[len(fields)-1])
		}
	}
}

func (r *edgeReader) row(row record) error {
	fields := trimEnd(row.fields)
	if r.separator == '\t' && r.columns.u == 0 { // KONECT mixes tabs and spaces
		if u, v, ok := strings.Cut(fields[0], " "); ok && isNatural(u) && isNatural(v) {
			fields = append([]string{u, v}, fields[1:]...)
		}
	}
	for r.columns.u == 0 && !r.columns.named && len(fields) > 2 && fields[0] == "" {
		fields = fields[1:]
	}
	u, v := fieldAt(fields, r.columns.u), fieldAt(fields, r.columns.v)
	if u == "" {
		return errors.New("the edge has no first end")
	}
	if v == "" {
		if len(fields) > r.columns.v {
			return errors.New("the edge has no second end")
		}
		if len(r.lone) >= MaxVertices {
			return errTooManyVertices
		}
		r.vertex(u)
		r.lone = append(r.lone, record{line: row.line, fields: []string{u}})
		return nil
	}
	if r.columns.named && len(row.fields) != len(r.first.fields) && len(fields) > max(r.columns.u, r.columns.v, r.columns.weight)+1 {
		return fmt.Errorf("the row has %d fields where the first has %d: put a label that holds the separator in quotes", len(row.fields), len(r.first.fields))
	}
	weight := fieldAt(fields, r.columns.weight)
	switch {
	case strings.HasPrefix(weight, "{"):
		var err error
		if weight, err = dictionaryWeight(strings.Join(fields[r.columns.weight:], ",")); err != nil {
			return err
		}
	case r.columns.named || r.forced:
	case len(fields) > maxEdgeFields:
		return fmt.Errorf("%d fields are too many for an edge: give --graph-format adjlist, adjacency or biadjacency, or edgelist to read the first two (METIS is not read)", len(fields))
	case r.separator == blank && weight != "" && isText(weight):
		return fmt.Errorf("%s is not a weight: put labels that hold spaces in quotes, or give --graph-format edgelist to read the first two fields, or adjlist", show(weight))
	case len(fields) == 2 || isNatural(weight):
		if wide := min(len(fields)-2, 1); r.widths[wide] == 0 {
			r.widths[wide] = row.line
		}
	}
	if weight != "" && !r.weighted && !isNumber(weight) {
		weight = "" // a column of something else
	}
	if r.declared.bipartite {
		u, v = "r"+u, "c"+v
	}
	r.listed++
	r.beyond1 = r.beyond1 || v != "0" && v != "1" || u != "0" && u != "1" && isNumber(u)
	return r.add(r.vertex(wholeLabel(u)), r.vertex(wholeLabel(v)), weight)
}

// wholeLabel undoes the floats that NumPy and pandas make of vertex numbers.
func wholeLabel(label string) string {
	if len(label) > 2 && isDigit(label[0]) && (strings.HasSuffix(label, ".0") || strings.Contains(label, "e+") || strings.Contains(label, "E+")) {
		if x, err := strconv.ParseFloat(label, 64); err == nil && x < 1<<53 && x == float64(int64(x)) {
			return strconv.FormatInt(int64(x), 10)
		}
	}
	return label
}

// dictionaryWeight reads the weight in networkx's {'weight': 0.5}, if there is one.
func dictionaryWeight(text string) (string, error) {
	if !strings.HasSuffix(text, "}") {
		return "", errors.New("a { is not closed: the file may be cut short")
	}
	for _, key := range []string{"'weight':", `"weight":`} {
		if _, rest, ok := strings.Cut(text, key); ok {
			if call, inner, ok := strings.Cut(rest, "("); ok && !strings.Contains(call, ",") { // np.float64(0.5), Fraction(1, 3)
				inner, _, _ = strings.Cut(inner, ")")
				return strings.ReplaceAll(strings.ReplaceAll(inner, " ", ""), ",", "/"), nil
			}
			return strings.Trim(rest[:strings.IndexAny(rest, ",}")], ` '"`), nil
		}
	}
	return "", nil
}

// finishList checks the list as a whole, and adds the vertices that only a header tells of.
func (r *edgeReader) finishList(text string, lastLine int) error {
	if err := r.checkLone(text, lastLine); err != nil {
		return err
	}
	if !r.forced {
		if err := r.checkShape(); err != nil {
			return err
		}
	}
	r.noteLookalikes()
	if r.opts.Header == Auto && r.declared.vertices < 0 && r.startsWithSizes() {
		return errorAt(r.first.line, "%s may be the numbers of vertices and edges, or an edge: give --header yes or --header no", show(strings.Join(r.first.fields, " ")))
	}
	if err := r.checkCount(r.declared.edges, r.listed, 0, text, lastLine); err != nil {
		return err
	}
	n := r.declared.vertices
	if err := checkVertices(n); err != nil {
		return errorAt(r.declared.line, "%w", err)
	}
	if missing := int(n) - r.n; missing > 0 {
		next := 1
		if r.find("0") >= 0 || r.n == 0 {
			next = 0
		}
		for ; int64(r.n) < n; next++ {
			r.vertex(strconv.Itoa(next))
		}
		r.notef("the header counts %s that no edge touches", phrase.Count(missing, "vertex"))
	}
	return nil
}

// checkLone accepts a row with one label as a vertex, unless it looks like half an edge.
func (r *edgeReader) checkLone(text string, lastLine int) error {
	if len(r.lone) == 0 {
		return nil
	}
	expected := r.columns.named || r.declared.vertices >= 0
	if r.listed == 0 && !r.forced && !expected {
		return errorAt(r.lone[0].line, "no line holds an edge, which is two labels; for a graph with no edges give --graph-format edgelist")
	}
	touched := make([]bool, r.n)
	for _, e := range r.edges {
		touched[e.U], touched[e.V] = true, true
	}
	listedFirst := len(r.lone) > 1 && r.lone[0].line == r.first.line
	numbered := count(r.labels, isNumber)
	isolated := 0
	for _, row := range r.lone {
		label := row.fields[0]
		used := touched[r.find(label)]
		switch {
		case r.forced:
		case row.line == r.first.line && !listedFirst && r.opts.Header == Auto && r.declared.vertices < 0 && r.couldCountVertices(label, 0):
			return errorAt(row.line, "%s may be the number of vertices or a vertex: give --header yes or --header no", show(label))
		case used && !listedFirst && row.line != r.first.line, row.line == lastLine && !strings.HasSuffix(text, "\n") && !listedFirst,
			!expected && !isNumber(label) && numbered >= r.n-len(r.lone):
			return errorAt(row.line, "an edge needs two ends, but there is only %s: the file may be cut short; if that is a vertex, give --graph-format edgelist", show(label))
		}
		if !used {
			isolated++
		}
	}
	if isolated > 0 && r.declared.vertices < 0 {
		r.notef("lines with one label, the first being line %d, gave %s with no edges", r.lone[0].line, phrase.Count(isolated, "vertex"))
	}
	return nil
}

// checkShape refuses rows that are more likely something else than edges.
func (r *edgeReader) checkShape() error {
	if r.widths[0] > 0 && r.widths[1] > 0 {
		return errorAt(max(r.widths[0], r.widths[1]), "some rows have two fields and some more: give --graph-format edgelist if the third is a weight, or adjlist if they list neighbours (METIS is not read)")
	}
	if r.widths[1] > 0 && r.listed > 1 && !r.beyond1 {
		return errorAt(r.first.line, "rows of 0 and 1 look like a matrix, but it is not square: it may be cut short; otherwise give --graph-format biadjacency or edgelist")
	}
	if i := slices.IndexFunc(r.labels, func(l string) bool { return !isNumber(l) }); i >= 0 && r.n > 2 && r.declared.vertices < 0 && !slices.ContainsFunc(r.labels, isText) {
		return fmt.Errorf("%s stands among numbered vertices, and looks like a missing value; if it is a label, give --graph-format edgelist", show(r.labels[i]))
	}
	if i := slices.IndexFunc(r.labels, func(l string) bool { return strings.ContainsAny(l, ".,/") }); i >= 0 && all(r.labels, func(l string) bool { return isNumber(l) && strings.Count(l, ".") < 2 }) {
		return fmt.Errorf("the vertex %s looks like an entry of a matrix: give --graph-format adjacency, or edgelist if it is a label", show(r.labels[i]))
	}
	return nil
}

// noteLookalikes points out two labels that may be one, typed in two ways.
func (r *edgeReader) noteLookalikes() {
	if len(r.named) == 0 {
		return
	}
	folded := map[string]string{} // only of the labels that folding changes
	for _, label := range r.labels {
		plain := norm.NFKC.String(label)
		if len(plain) > 2 {
			plain = strings.ToLower(strings.TrimSuffix(plain, "."))
		}
		if plain == label {
			continue
		}
		other, seen := folded[plain]
		if v := r.find(plain); v >= 0 && r.labels[v] != label {
			other, seen = plain, true
		}
		if folded[plain] = label; seen {
			r.notef("%s and %s look alike, but are two vertices", show(other), show(label))
			return
		}
	}
}

// startsWithSizes says whether the first row, which was read as an edge, counts
// the vertices and edges below it.
func (r *edgeReader) startsWithSizes() bool {
	fields := trimEnd(r.first.fields)
	if r.columns.named || len(fields) < 2 || len(fields) > 3 || len(fields) == 3 && fields[0] != fields[1] {
		return false
	}
	m, ok := natural(fields[len(fields)-1])
	if n, _ := natural(fields[0]); ok && n > MaxVertices && m >= r.listed-1 && r.listed > 1 {
		return all(r.edges[1:], func(e graphs.Edge) bool { return len(r.labels[e.U]) < 5 && len(r.labels[e.V]) < 5 })
	}
	return ok && m > 0 && m == r.listed-1 && r.couldCountVertices(fields[0], 1)
}

// couldCountVertices says whether the edges from one on run over 0..n-1 or 1..n.
func (r *edgeReader) couldCountVertices(label string, from int) bool {
	n, ok := natural(label)
	least, most := n, int64(0)
	for _, e := range r.edges[from:] {
		for _, v := range [2]int32{e.U, e.V} {
			x, whole := natural(r.labels[v])
			ok, least, most = ok && whole, min(least, x), max(most, x)
		}
	}
	return ok && (most < n || most == n && least > 0)
}
