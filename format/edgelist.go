package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

const (
	maxEdgeFields = 4  // of a row with no header: two ends, a weight and a time
	sampledRows   = 40 // from which the layout is told
)

var gephiKinds = map[string]direction{"directed": directed, "undirected": undirected}

// edgeReader holds an edge list as it is read.
type edgeReader struct {
	*builder
	edgeColumns
	declared declaration
	sheet    *sheet
	forced   bool // the user says that it is an edge list
	weighted bool // weights are kept, and their column holds some

	first     record   // of the rows of data
	firstEdge []string // the fields of the first such row with two ends
	listed    int64    // the number of edges
	lone      []record // the rows that hold one label
	beyond1   bool     // some end is neither 0 nor 1

	weightless  int // the rows that were left out for their weight of 0, where weights are not kept
	emptyWeight int // the first line with an empty cell among weights that are kept, or 0
}

func (b *builder) readEdgeList(d delimited) error {
	r := edgeReader{builder: b, declared: readDeclaration(d.text), forced: b.opts.Format != "" || b.opts.Columns != nil}
	r.declared.twoMode = r.declared.twoMode || b.opts.Format == "two-mode"
	b.direction = r.declared.direction
	if err := checkVertices(r.declared.vertices); err != nil {
		return errorAt(r.declared.line, "%w", err)
	}
	if r.declared.twoMode {
		b.numberSides(int(r.declared.sides[0]), int(r.declared.sides[1]))
	}
	d.comments = cmp.Or(b.opts.Comments, Yes) // until checkMarked has seen the vertices
	rows, err := d.head(sampledRows)
	r.sheet = &sheet{delimited: d, rows: rows, edges: true}
	if errors.Is(err, errNoRows) {
		return r.finishList(r.declared.line)
	} else if err != nil {
		return err
	}
	if err := r.findLayout(); err != nil {
		return err
	}
	body := r.sheet.below(r.first.line - 1)
	if err := r.surveyWeights(body); err != nil {
		return err
	}
	b.edges = make([]Edge, 0, min(strings.Count(d.text, "\n")+1, len(d.text)/4+1, 1<<22))
	last := 0
	for row, err := range body.records() {
		if err != nil {
			return err
		}
		last = row.line
		if err := r.row(trimEnd(row.fields), row.line); err != nil {
			return errorAt(row.line, "%w", err)
		}
	}
	return r.finishList(last)
}

// countEdges counts the rows that hold more than one label.
func (d delimited) countEdges() (n int64) {
	for row := range d.records() {
		if row.filled() > 1 {
			n++
		}
	}
	return n
}

// surveyWeights finds whether the column of weights holds any, and its decimal mark.
func (r *edgeReader) surveyWeights(body delimited) error {
	if !r.opts.Weights || r.weight < 0 {
		return nil
	}
	emptyLine := 0
	for row := range body.records() {
		weight := fieldAt(row.fields, r.weight)
		r.numbers.observe(weight, row.line, body.separator)
		r.weighted = r.weighted || isNumber(weight) || strings.HasPrefix(weight, "{") ||
			isLogical(weight) && r.knowsColumns()
		isEdge := fieldAt(row.fields, r.u) != "" && fieldAt(row.fields, r.v) != ""
		if emptyLine == 0 && weight == "" && r.weight < len(row.fields) && isEdge {
			emptyLine = row.line
		}
	}
	if r.weighted {
		r.emptyWeight = emptyLine
	}
	r.weighted = r.weighted || r.names != nil
	return r.numbers.settle()
}

func (r *edgeReader) row(fields []string, line int) error {
	if r.u == 0 {
		fields = r.sheet.splitEnds(fields)
	}
	u := fieldAt(fields, r.u)
	v := fieldAt(fields, r.v)
	weight := fieldAt(fields, r.weight)
	if r.firstEdge == nil && v != "" {
		r.firstEdge = slices.Clone(fields)
	}
	var err error
	switch {
	case u == "" || v == "" && (len(fields) > r.v || r.declared.twoMode):
		return errors.New("the edge lacks an end; if the row holds totals or units, delete it")
	case v == "" && len(r.lone) >= MaxVertices:
		return errTooManyVertices
	case v == "":
		r.vertex(wholeLabel(u))
		r.lone = append(r.lone, record{line: line, fields: []string{wholeLabel(u)}})
		return nil
	case strings.HasPrefix(weight, "{"):
		weight, err = dictionaryWeight(strings.Join(fields[r.weight:], ","))
	default:
		err = r.checkWidth(fields, weight)
	}
	if err != nil {
		return err
	}
	if r.knowsColumns() {
		weight = cmp.Or(logical(weight), weight)
	}
	if weight != "" && !r.weighted && !isNumber(weight) {
		weight = "" // a column of something else
	}
	if r.kind >= 0 {
		r.direction = gephiKinds[plainName(fieldAt(fields, r.kind))]
	}
	r.listed++
	r.beyond1 = r.beyond1 || v != "0" && v != "1" || u != "0" && u != "1" && isNumber(u)
	if r.declared.twoMode {
		return r.addRow(r.onSide(0, wholeLabel(u)), r.onSide(1, wholeLabel(v)), weight)
	}
	return r.addRow(r.vertex(wholeLabel(u)), r.vertex(wholeLabel(v)), weight)
}

// knowsColumns says whether a header or the user has said what the columns are.
func (r *edgeReader) knowsColumns() bool { return r.names != nil || r.opts.Columns != nil }

// addRow adds an edge. A table in long form lists every pair, and gives 0 to those that are no edge,
// so dropping the weights would join them all.
func (r *edgeReader) addRow(u, v int32, weight string) error {
	switch {
	case r.opts.Weights || !r.knowsColumns() || !isZero(weight):
		return r.add(u, v, weight)
	case r.opts.Columns == nil:
		return r.askAboutWeights("a row with the weight 0 may be no edge, or an edge like the rest", r.weight)
	}
	r.weightless++
	return nil
}

// isZero recognises "0", "0.0" and NumPy's "0.000e+00", without the time that parsing takes.
func isZero(weight string) bool {
	rest := strings.TrimLeft(weight, "0.,")
	return strings.HasPrefix(weight, "0") && (rest == "" || rest[0] == 'e' || rest[0] == 'E')
}

// splitEnds parts two numbers that a space joins at the start of a row, since KONECT mixes tabs and spaces.
func (d delimited) splitEnds(fields []string) []string {
	if d.separator == '\t' {
		if u, v, ok := strings.Cut(fields[0], " "); ok && isNatural(u) && isNatural(v) {
			return append([]string{u, v}, fields[1:]...)
		}
	}
	return fields
}

// checkWidth refuses a row that has a field which the layout does not account for.
func (r *edgeReader) checkWidth(fields []string, weight string) error {
	switch unheaded := r.names == nil || r.weight == len(r.names); {
	case r.names != nil && len(fields) > max(len(r.names), r.weight+1):
		return fmt.Errorf("the row has %d fields under %d names: put a label that holds the separator in quotes",
			len(fields), len(r.names))
	case len(r.names) > 0 && fields[r.u] == fieldAt(r.names, r.u) && slices.Equal(fields, r.names):
		return errors.New("the header is repeated")
	case !unheaded || r.forced:
	case len(fields) > r.u+maxEdgeFields:
		return askFormat(fmt.Sprintf("%d fields are too many for an edge", len(fields)),
			"adjlist", "adjacency", "biadjacency", "metis", "edgelist")
	case r.sheet.separator == blank && weight != "" && isText(weight):
		return askFormat(show(weight)+" is not a weight, and a label that holds a blank needs quotes",
			"adjlist", "edgelist")
	case len(fields) != len(r.firstEdge) && min(len(fields), len(r.firstEdge)) == 2 &&
		isNatural(weight+fieldAt(r.firstEdge, 2)):
		return askFormat("some rows have two fields and some more, which may be weights or neighbours",
			"edgelist", "adjlist", "metis")
	}
	return nil
}

// wholeLabel undoes the floats that NumPy and pandas make of vertex numbers.
func wholeLabel(label string) string {
	if len(label) > 2 && isDigit(label[0]) &&
		(strings.HasSuffix(label, ".0") || strings.Contains(label, "e+") || strings.Contains(label, "E+")) {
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
			if call, inner, ok := strings.Cut(rest, "("); ok && !strings.Contains(call, ",") {
				inner, _, _ = strings.Cut(inner, ")") // of np.float64(0.5) or Fraction(1, 3)
				return strings.ReplaceAll(strings.ReplaceAll(inner, " ", ""), ",", "/"), nil
			}
			return strings.Trim(rest[:strings.IndexAny(rest, ",}")], ` '"`), nil
		}
	}
	return "", nil
}

// finishList checks the list as a whole, and adds the vertices that only a header tells of.
func (r *edgeReader) finishList(lastLine int) error {
	if r.opts.Header == Auto && r.declared.vertices < 0 && r.startsWithSizes() {
		return askAbout(r.first, "the size of the graph or a part of it", "header")
	}
	n := r.declared.vertices
	err := cmp.Or(r.checkMarked(), r.checkLone(lastLine), r.checkLabels(), r.checkMissing(), r.checkPunctuation(),
		r.checkCount(r.declared.edges, r.listed, r.sheet.text, lastLine), checkVertices(n),
		r.checkPairs(), r.checkEmptyWeight())
	if err != nil {
		return err
	}
	if r.weightless > 0 {
		r.notef("left out %s with the weight 0", phrase.Count(r.weightless, "row"))
	}
	if one, other, ok := r.lookalikes(); ok {
		r.notef("%s and %s look alike, but are two vertices", show(one), show(other))
	}
	if missing := int(n) - r.n; missing > 0 && !r.declared.twoMode {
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

// checkEmptyWeight refuses a weight that pandas or Excel wrote as missing, which may stand for 0 as well as for 1.
func (r *edgeReader) checkEmptyWeight() error {
	if r.emptyWeight == 0 {
		return nil
	}
	return errorAt(r.emptyWeight, "the cell for the weight is empty; write 1 or 0 if that is meant")
}

// checkLone accepts a row with one label as a vertex, unless it may be half an edge or a remark.
func (r *edgeReader) checkLone(lastLine int) error {
	if len(r.lone) == 0 {
		return nil
	}
	touched := make([]bool, r.n)
	for _, e := range r.edges {
		touched[e.U], touched[e.V] = true, true
	}
	listsVertices := len(r.lone) > 1 && r.lone[0].line == r.first.line // before the edges
	expected := r.names != nil || r.declared.vertices >= 0
	numbered := count(r.labels, isNumber) >= r.n-len(r.lone)
	isolated := 0
	for _, row := range r.lone {
		used := touched[r.find(row.fields[0])]
		cut := used && row.line != r.first.line || row.line == lastLine && !strings.HasSuffix(r.sheet.text, "\n")
		stray := !expected && (r.listed == 0 || numbered && !isNumber(row.fields[0]))
		if !r.forced && (cut && !listsVertices || stray) {
			cause := "an edge needs two ends, so " + show(row.fields[0]) + " is a vertex, or the file is cut short"
			return errorAt(row.line, "%w", askFormat(cause, "edgelist"))
		}
		if !used {
			isolated++
		}
	}
	if isolated > 0 && r.declared.vertices < 0 {
		r.notef("lines with one label, the first being line %d, gave %s with no edges",
			r.lone[0].line, phrase.Count(isolated, "vertex"))
	}
	return nil
}

// startsWithSizes says whether the first row can be sizes that account for the edges below it.
// Sizes past the limit may also head a list of small numbers that was cut short.
func (r *edgeReader) startsWithSizes() bool {
	const small = 10_000
	d := declaration{edges: -1}
	if r.names != nil || !d.readSizes(r.first) {
		return false
	}
	counts := d.edges < 0 && !r.forced && len(r.lone) < 2 || d.edges == r.listed-1
	if d.vertices > MaxVertices {
		counts = counts || d.edges >= r.listed
		d.vertices = small
	}
	numberedFrom := func(least int64) bool {
		isVertex := func(label string) bool { v, ok := natural(label); return ok && least <= v && v < least+d.vertices }
		return !r.sheet.anyBelow(r.first, func(row record) bool { return !all(trimEnd(row.keys()), isVertex) })
	}
	return counts && d.edges != 0 && (numberedFrom(0) || numberedFrom(1))
}
