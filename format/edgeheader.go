package format

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// The usual names of an edge list's columns, as [plainName] spells them.
var (
	endNames = [][2]string{
		{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"src", "dest"}, {"source", "destination"},
		{"origin", "destination"}, {"origin", "dest"}, {"sender", "receiver"}, {"tail", "head"},
		{"u", "v"}, {"i", "j"}, {"x", "y"},
	}
	weightNames = []string{"weight", "weights", "w", "value", "count", "freq", "strength", "v3", "x3", "2"}
	otherNames  = []string{"unnamed:0", "rownames", "key", "year", "date", "time", "timestamp", "type", "label"}

	endSuffix   = regexp.MustCompile(`(node|vertex)?(id|name)?$`) // of "FromNodeId"
	punctuation = strings.NewReplacer(" ", "", "_", "", "-", "", ".", "", "#", "")
)

// plainName reduces "Source_ID" to "sourceid".
func plainName(name string) string { return punctuation.Replace(strings.ToLower(name)) }

// isUsual says whether a name is that of the weights, or of a column that is known to hold no end.
func isUsual(name string) bool {
	return slices.Contains(weightNames, plainName(name)) || slices.Contains(otherNames, plainName(name))
}

// isWord says whether a field is neither a number, a missing value nor a dictionary of networkx.
func isWord(field string) bool { return isText(field) && field[0] != '{' }

// namedEnds returns the columns that a header names as the ends of an edge: by a usual
// pair of names, or by one name with 1 and with 2.
func namedEnds(header []string) (u, v int, ok bool) {
	names := make([]string, min(len(header), 200))
	pairs := slices.Clone(endNames)
	for i := range names {
		names[i] = endSuffix.ReplaceAllString(plainName(header[i]), "")
		if stem := stemOf(names[i]); stem != "" {
			pairs = append(pairs, [2]string{stem + "1", stem + "2"})
		}
	}
	for _, pair := range pairs {
		u, v = slices.Index(names, pair[0]), slices.Index(names, pair[1])
		if u >= 0 && v >= 0 {
			return u, v, true
		}
	}
	return 0, 1, false
}

func namesEnds(row record) bool {
	_, _, ok := namedEnds(row.fields)
	return ok
}

// headsEdges says whether a row has the usual names of ends, and those cannot be vertices:
// they stand above numbers, or they neither resemble nor recur among the labels.
func (s *sheet) headsEdges(r record) bool {
	u, v, named := namedEnds(r.fields)
	if !named || len(trimEnd(r.fields)) > s.width+1 {
		return false
	}
	from, to := r.fields[u], r.fields[v]
	alike := s.resembles(r, from) && s.resembles(r, to) || len(s.rows) == 1 && seriesOf(from) == seriesOf(to)
	return s.namesAboveNumbers(r) > 0 || !alike && !s.recurs(r, from, to)
}

// An edgeList is the form whose rows have two vertices, and perhaps a weight and more.
type edgeList struct {
	*sheet
	header Choice // Auto if the first row can be a header or an edge
}

// newEdgeList weighs the first row. It can be an edge unless it is plainly a header. It can be a header
// if it stands out: with a name above the weights, or with labels that are unlike the vertices and do not recur.
func newEdgeList(s *sheet) edgeList {
	first, keys := s.rows[0], s.rows[0].keys()
	aboveWeights := isText(fieldAt(first.fields, 2)) && isNumber(fieldAt(s.last.fields, 2))
	fromR := s.width > 2 && first.filled() == s.width-1 && first.isQuoted(0) && s.last.isQuoted(0)
	if s.isHeader(first) || fromR || aboveWeights && !s.isData(first) {
		return edgeList{s, Yes}
	}
	var unlike []string
	for j, key := range keys {
		ofItsKind := func(r record) bool { return isText(fieldAt(r.fields, j)) == isText(key) }
		if !isMissing(key) && !slices.ContainsFunc(s.rows[1:], ofItsKind) {
			unlike = append(unlike, key)
		}
	}
	named, alike := namesEnds(first), all(keys, func(key string) bool { return s.resembles(first, key) })
	if unlike == nil && all(keys, isText) && (!alike || named && len(keys[0]) == 1) {
		unlike = keys
	}
	standsOut := aboveWeights || named && !alike || unlike != nil && !s.recurs(first, unlike...)
	if len(s.rows) > 1 && first.filled() > 1 && standsOut {
		return edgeList{s, Auto}
	}
	return edgeList{s, No}
}

func (e edgeList) topFits(l layout) bool { return e.header.allows(l.header, true) }

// sideFits takes the first column for the names of the rows only if they differ, and leave two columns of
// vertices. They must be names where a tool has marked them so, and may be where they rise as row numbers do.
func (e edgeList) sideFits(l layout) bool {
	const manyRows = 5 // few weighted graphs have so many edges, each from a greater vertex than the last
	first, n := e.rows[0], len(l.body)
	side, second, third := column(l.body, 0), column(l.body, 1), column(l.body, 2)
	if n == 0 || repeated(side) >= 0 || slices.Contains(third, "") {
		return !l.rowNames
	}
	short, named := l.header && e.lacksCorner(), l.header && namesEnds(first)
	numbers, endsInWords := !mostlyText(side), mostlyText(third)
	path := slices.Equal(second[:n-1], side[1:]) // the rows of a weighted path also rise, but each leads to the next
	// rising may read the whole file, so it is called only where the header leaves a doubt.
	rising := func() bool {
		likeRowNumbers := isIndex(side) || n >= manyRows || inCommon(second, third) > inCommon(second, side)
		return n > 2 && areLevels(side) && !path && likeRowNumbers && e.keepsRising()
	}
	switch {
	case l.header && first.fields[0] == "", // pandas' to_csv and R's write.csv
		short && l.body[0].isQuoted(0),                                       // R's write.table
		short && (numbers && endsInWords || named && isIndex(side) && !path), // the same without quotes
		!named && l.body[0].quoted&3 == 1 && areLevels(side):                 // the same without a header
		return l.rowNames
	case !l.rowNames:
		return true
	case l.header && e.endsWithoutName():
		return rising() || areLevels(side) && !isUsual(first.fields[0])
	case named && !short:
		return false
	case l.header && isRowNamesHeading(first.fields[0]), short && (endsInWords || numbers && named):
		return true
	case l.header && !short && isUsual(fieldAt(first.fields, 2)): // the third column is then no end
		return false
	case endsInWords:
		return rising() || numbers && mostlyText(second)
	}
	return all(third, isNatural) && (short && numbers && !path || rising())
}

// keepsRising says whether the first column goes on rising past the rows from which the layout is told.
func (e edgeList) keepsRising() bool {
	last := e.rows[len(e.rows)-1]
	before := approximate(last.fields[0])
	for row := range e.records() {
		if row.line > last.line {
			number := approximate(fieldAt(row.fields, e.margin))
			if number <= before {
				return false
			}
			before = number
		}
	}
	return true
}

// inCommon counts the fields of a that are also in b.
func inCommon(a, b []string) int {
	return count(a, func(field string) bool { return slices.Contains(b, field) })
}

// edgeColumns says where an edge list keeps what. Columns count from 0, and one that is absent is -1.
type edgeColumns struct {
	names        []string // nil if there is no header
	u, v, weight int
	kind         int // Gephi's column of "Directed" and "Undirected"
}

// useNames lets the header decide. Ends that it does not name are the first two columns that are nothing else.
func (c *edgeColumns) useNames(body []record, wantsWeights bool) error {
	var unknown []int
	for j := c.u; j < len(c.names); j++ {
		if !isUsual(c.names[j]) && (j > 0 || c.names[j] != "") {
			unknown = append(unknown, j)
		}
	}
	switch u, v, named := namedEnds(c.names); {
	case named:
		c.u, c.v = u, v
	case len(c.names) == c.v+1 && plainName(c.names[c.v]) != "weight":
	case len(unknown) == 2 || len(unknown) > 2 && unknown[1] == c.v:
		c.u, c.v = unknown[0], unknown[1]
	default:
		return ask("the header does not say which columns are the ends of an edge", Setting{"edge-columns", "FROM,TO"})
	}
	plain := respelt(c.names, plainName)
	plain[c.u], plain[c.v] = "id", "id"
	c.kind, c.weight = slices.Index(plain, "type"), -1
	for _, usual := range weightNames {
		if c.weight = slices.Index(plain, usual); c.weight >= 0 {
			return nil
		}
	}
	for _, j := range unknown {
		if wantsWeights && plain[j] != "id" && plain[j] != "index" && slices.ContainsFunc(column(body, j), isNumber) {
			ends := fmt.Sprintf("%d,%d", c.u+1, c.v+1)
			return ask(fmt.Sprintf("column %d (%s) may or may not hold the weights", j+1, show(c.names[j])),
				Setting{"edge-columns", ends + "," + strconv.Itoa(j+1)}, Setting{"edge-columns", ends})
		}
	}
	if len(trimEnd(column(body, len(c.names)))) > 0 { // the one column that may go without a name
		c.weight = len(c.names)
	}
	return nil
}

// useColumns takes the ends and the weight from the columns that the user has chosen.
func (c *edgeColumns) useColumns(names, chosen []string) error {
	places, err := findColumns(names, chosen)
	if err != nil {
		return err
	}
	if n := len(places); n < 2 || n > 3 || len(slices.Compact(slices.Sorted(slices.Values(places)))) < n {
		return errors.New("an edge takes two different columns for its ends, and may take a third for its weight")
	}
	c.u, c.v, c.weight = places[0], places[1], append(places, -1)[2]
	return nil
}

// describe says which columns were used.
func (c *edgeColumns) describe(wantsWeights bool) string {
	name := func(j int) string { return cmp.Or(fieldAt(c.names, j), "column "+strconv.Itoa(j+1)) }
	text := fmt.Sprintf("edge list with ends in %.40q and %.40q", name(c.u), name(c.v))
	if wantsWeights && c.weight >= 0 && c.names != nil {
		text += fmt.Sprintf(", weights in %.40q", name(c.weight))
	}
	return text
}

// findLayout finds the titles, the header and the columns from the first rows.
func (r *edgeReader) findLayout(rows []record) error {
	for i, row := range rows {
		if strings.HasPrefix(fieldAt(row.fields, 2), "{") { // networkx's dictionary is one field, like a weight
			rows[i].fields = []string{row.fields[0], row.fields[1], "0.5"}
		}
	}
	s, opts := &sheet{delimited: r.text, rows: rows, edges: true}, r.tableOptions(false)
	s.measure()
	switch {
	case opts.Header == No:
	case len(r.declared.header.fields) == s.width && !s.isHeader(rows[0]):
		s.rows, opts.Header = slices.Insert(rows, 0, r.declared.header), Yes
	case r.declared.edges >= 0 && (!namesEnds(rows[0]) || r.declared.edges == r.text.countEdges()):
		opts.Header = No // the comments that count the edges leave no row for one
	default:
		s.skipTitles()
	}
	if len(s.rows) == 1 && opts.Header.allows(true, s.isHeader(s.rows[0])) {
		return errorAt(s.rows[0].line, "there is a header but no edges")
	}
	if opts.Header == Yes && r.declared.readSizes(s.rows[0]) {
		s.rows, opts.Header = s.rows[1:], No
	}
	left := s.layouts(newEdgeList(s), opts)
	if r.opts.Columns != nil { // then it does not matter what the first column may be
		left = slices.CompactFunc(left, func(a, b layout) bool { return a.header == b.header })
	}
	l, err := s.only(left, opts)
	if err != nil {
		return err
	}
	return r.useLayout(s, l, opts.Header == Yes)
}

// useLayout finds the columns. A header that does not fit them is a title, unless it is known to be the header.
func (r *edgeReader) useLayout(s *sheet, l layout, headerIsKnown bool) (err error) {
	u := ints.Indicator(l.rowNames)
	r.edgeColumns = edgeColumns{u: u, v: u + 1, weight: u + 2, kind: -1}
	switch top := s.rows[0]; {
	case !l.header:
	case l.rowNames && top.fields[0] != "" && top.filled() < s.width:
		r.names = append([]string{""}, trimEnd(top.fields)...)
	case len(top.fields) > 1 && (len(top.fields) == s.width || namesEnds(top) || headerIsKnown):
		r.names = top.fields
	default:
		s.skipTitle()
	}
	r.first, r.margin = record{line: l.body[0].line, fields: trimEnd(l.body[0].fields)}, s.margin
	r.notes = append(r.notes, s.notes...)
	switch {
	case r.opts.Columns != nil:
		numbers := s.layout(false, false).names
		err = r.useColumns(slices.Concat(r.names, numbers[min(len(r.names), s.width):]), r.opts.Columns)
	case r.names != nil:
		err = r.useNames(l.body, r.opts.Weights)
	default:
		err = r.checkUnread(l.body)
	}
	// A plain list needs no description, unless it could be one of row numbers and two ends.
	mayBeNumbered := areLevels(l.side()) && all(column(l.body, 2), isNatural)
	if r.names != nil || r.opts.Columns != nil || l.rowNames || mayBeNumbered {
		r.reading = r.describe(r.opts.Weights)
	}
	return err
}

// checkUnread points out the first column that is left out of a list with no header.
// It asks if that column holds vertices.
func (r *edgeReader) checkUnread(body []record) error {
	unread := r.weight + ints.Indicator(!slices.ContainsFunc(column(body, r.weight), isText))
	fields := column(body, unread)
	ends := slices.Concat(column(body, r.u), column(body, r.v))
	isVertex := func(field string) bool { return isText(field) && slices.Contains(ends, field) }
	if !r.forced && r.text.separator != blank && slices.ContainsFunc(fields, isVertex) { // with blanks, checkWidth asks
		return askFormat(fmt.Sprintf("column %d also holds vertices", unread+1), "adjlist", "edgelist")
	}
	if len(trimEnd(fields)) > 0 {
		r.notef("dropped column %d, which holds neither an end nor the weight", unread+1)
	}
	return nil
}
