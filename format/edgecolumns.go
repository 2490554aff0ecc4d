package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// edgeColumns says where an edge list keeps what. Columns count from 0, and one that is absent is -1.
type edgeColumns struct {
	names        []string // nil if there is no header
	u, v, weight int
	kind         int // Gephi's column of "Directed" and "Undirected"
}

// findLayout finds the titles, the header and the columns from the first rows.
func (r *edgeReader) findLayout() error {
	s, opts := r.sheet, r.tableOptions(false)
	for i, row := range s.rows {
		s.rows[i].fields = s.splitEnds(row.fields)
		if strings.HasPrefix(fieldAt(row.fields, 2), "{") { // networkx's dictionary is one field, like a weight
			s.rows[i].fields = []string{row.fields[0], row.fields[1], "0.5"}
		}
	}
	s.measure()
	switch {
	case opts.Header == No:
	case len(r.declared.header.fields) == s.width && !s.isHeader(s.rows[0]):
		s.rows, opts.Header = slices.Insert(s.rows, 0, r.declared.header), Yes
	case r.declared.edges >= 0 && (!namesEnds(s.rows[0]) || r.declared.edges == s.countEdges()):
		opts.Header = No // the comments that count the edges leave no row for one
	default:
		s.skipTitles()
		s.measure()
	}
	if opts.Header == Yes && len(s.rows) > 1 && r.declared.readSizes(s.rows[0]) {
		s.rows, opts.Header = s.rows[1:], No
	}
	if link := fieldAt(s.last.fields, 1); r.opts.Columns == nil && isLink(link) && len(trimEnd(s.last.fields)) > 2 &&
		all(column(s.sample(), 1), isLink) {
		columns := "1,3"
		if isNumber(fieldAt(s.last.fields, 3)) {
			columns = "1,3,4"
		}
		return ask(show(link)+" may stand between the two ends of each edge", Setting{"edge-columns", columns})
	}
	left := s.layouts(opts, s.edgeHeader(), s.edgeRowNames)
	if l := left[len(left)-1]; !r.forced && r.opts.Columns == nil && s.mayBeNamedGrid(l) {
		cause := "each row has a name of its own and then numbers, as in a matrix"
		return askFormat(cause, "biadjacency", "adjacency", "edgelist")
	}
	if r.opts.Columns != nil { // then it does not matter what the first column may be
		left = slices.CompactFunc(left, func(a, b layout) bool { return a.header == b.header })
	}
	l, err := s.only(left)
	if err != nil {
		return err
	}
	return r.useLayout(l, opts.Header == Yes)
}

// isLink recognises what people type between the ends of an edge.
func isLink(field string) bool {
	return slices.Contains([]string{"-", "--", "->", "-->", "<->", "=>", "–", "—", "→", "↔"}, field)
}

// useLayout finds the columns. A header that does not fit them is a title, unless it is known to be the header.
func (r *edgeReader) useLayout(l layout, headerIsKnown bool) (err error) {
	s, u := r.sheet, ints.Indicator(l.rowNames)
	r.edgeColumns = edgeColumns{u: u, v: u + 1, weight: u + 2, kind: -1}
	switch top := s.rows[0]; {
	case !l.header:
	case l.rowNames:
		r.names = l.names
	case len(top.fields) > 1 && (len(top.fields) == s.width || namesEnds(top) || headerIsKnown):
		r.names = top.fields
	default:
		s.skipTitle()
	}
	r.first = record{line: l.body[0].line, fields: trimEnd(l.body[0].fields)}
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
	if r.knowsColumns() || l.rowNames || mayBeNumbered {
		r.reading = r.describe(r.opts.Weights)
	}
	return err
}

// useNames lets the header decide. Ends that it does not name are the first two columns that are nothing else.
func (c *edgeColumns) useNames(body []record, wantsWeights bool) error {
	var unknown []int
	for j := c.u; j < len(c.names); j++ {
		if !isUsual(c.names[j]) && (j > 0 || c.names[j] != "" || fieldAt(c.names, 1) == "") {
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
	for _, usual := range slices.Concat(weightNames, []string{"0"}) { // pandas heads a lone column of values so
		if c.weight = slices.Index(plain, usual); c.weight >= 0 {
			return nil
		}
	}
	for _, j := range unknown {
		if wantsWeights && plain[j] != "id" && plain[j] != "index" && slices.ContainsFunc(column(body, j), isNumber) {
			cause := fmt.Sprintf("column %d (%s) may or may not hold the weights", j+1, show(c.names[j]))
			return c.askAboutWeights(cause, j)
		}
	}
	if len(trimEnd(column(body, len(c.names)))) > 0 { // the one column that may go without a name
		c.weight = len(c.names)
	}
	return nil
}

// askAboutWeights asks whether to read column j as the weights, or only the ends.
func (c *edgeColumns) askAboutWeights(cause string, j int) error {
	ends := fmt.Sprintf("%d,%d", c.u+1, c.v+1)
	return ask(cause, Setting{"edge-columns", ends + "," + strconv.Itoa(j+1)}, Setting{"edge-columns", ends})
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

// checkUnread points out the first column that is left out of a list with no header.
// It asks if that column holds vertices.
func (r *edgeReader) checkUnread(body []record) error {
	unread := r.weight + ints.Indicator(!slices.ContainsFunc(column(body, r.weight), isText))
	fields := column(body, unread)
	ends := slices.Concat(column(body, r.u), column(body, r.v))
	isVertex := func(field string) bool { return isText(field) && slices.Contains(ends, field) }
	// Where blanks separate the fields, checkWidth asks.
	if !r.forced && r.sheet.separator != blank && slices.ContainsFunc(fields, isVertex) {
		return askFormat(fmt.Sprintf("column %d also holds vertices", unread+1), "adjlist", "edgelist")
	}
	if len(trimEnd(fields)) > 0 {
		r.notef("dropped column %d, which holds neither an end nor the weight", unread+1)
	}
	return nil
}
