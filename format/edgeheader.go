package format

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The usual names of an edge list's columns, as [plainName] spells them.
var (
	endNames = [][2]string{
		{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"src", "dest"}, {"source", "destination"},
		{"origin", "destination"}, {"origin", "dest"}, {"sender", "receiver"}, {"tail", "head"},
		{"u", "v"}, {"i", "j"}, {"x", "y"},
	}
	weightNames = []string{"weight", "weights", "w", "value", "count", "freq", "strength", "v3", "x3", "2"}
	otherNames  = []string{"", "unnamed:0", "rownames", "key", "year", "date", "time", "timestamp", "type", "label"}

	endSuffix = regexp.MustCompile(`(node|vertex)?(id|name)?$`) // of "FromNodeId"
)

// plainName reduces "Source_ID" to "sourceid".
func plainName(name string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(" _-.#", c) {
			return -1
		}
		return c
	}, strings.ToLower(name))
}

// namedEnds returns the columns that a header names as the ends of an edge: by a usual
// pair of names, or by one name with 1 and with 2.
func namedEnds(header []string) (u, v int, ok bool) {
	names := make([]string, min(len(header), 200))
	for i := range names {
		names[i] = endSuffix.ReplaceAllString(plainName(header[i]), "")
	}
	pairs := slices.Clone(endNames)
	for _, name := range names {
		if stem, ok := strings.CutSuffix(name, "1"); ok && stem != "" && stem == stemOf(name) {
			pairs = append(pairs, [2]string{name, stem + "2"})
		}
	}
	for _, pair := range pairs {
		u = slices.Index(names, pair[0])
		v = slices.Index(names, pair[1])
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

func stemOf(label string) string { return strings.TrimRight(label, "0123456789") }

// isWord says whether a field is neither a number, a missing value nor a dictionary of networkx.
func isWord(field string) bool { return isText(field) && field[0] != '{' }

func isWeightName(name string) bool { return slices.Contains(weightNames, plainName(name)) }
func isOtherName(name string) bool  { return slices.Contains(otherNames, plainName(name)) }

// rowSample is some rows from near the top of an edge list, which show what its columns hold.
type rowSample []record

func (s rowSample) column(j int) (fields []string) {
	for _, row := range s {
		if field := fieldAt(row.fields, j); field != "" {
			fields = append(fields, field)
		}
	}
	return fields
}

func (s rowSample) has(j int, test func(string) bool) bool {
	return slices.ContainsFunc(s.column(j), test)
}

func (s rowSample) width() (most int) {
	for _, row := range s {
		most = max(most, len(row.fields))
	}
	return most
}

// resembles says whether a label differs from a vertex only in the digits at its end, or both are one letter.
func (s rowSample) resembles(label string) bool {
	alike := func(other string) bool {
		return stemOf(other) == stemOf(label) || len([]rune(label)) == 1 && len([]rune(other)) == 1 && isWord(other)
	}
	return s.has(0, alike) || s.has(1, alike)
}

// recurs says whether a label is a vertex further down than a line.
func (d delimited) recurs(label string, line int) bool {
	if strings.Count(d.text, label) < 2 {
		return false
	}
	for row := range d.records() {
		ends := row.fields[:min(2, len(row.fields))]
		if row.line > line && slices.Contains(ends, label) {
			return true
		}
	}
	return false
}

// isHeading says whether a row is a title or a header rather than data, or Auto if it can be either.
// It is data if its labels recur below it. It is not if it has words above columns that have none.
func (d delimited) isHeading(row record, below rowSample) Choice {
	fields, data := row.fields, below[len(below)/2:] // past any more headings
	recurs := func(label string) bool { return d.recurs(label, row.line) }
	if row.isQuoted(0) && below[0].isQuoted(0) && len(fields) > 1 && len(below.column(len(fields))) == len(below) &&
		below.width() == len(fields)+1 {
		return Yes // R's write.table gives the row names no heading
	}
	var words, misfits []string // among the ends
	for j, field := range fields[:min(len(fields), 8)] {
		switch misfit := isWord(field) && !data.has(j, isWord); {
		case j == 0 && field == "" && len(fields) > 2: // above the row numbers of R or pandas
			return Yes
		case j >= 2 && misfit:
			isVertex := func(f string) bool {
				return isWord(f) && (j >= data.width() && data.resembles(f) || recurs(f))
			}
			return choiceOf(2*count(fields[:min(len(fields), 8)], isVertex) <= min(len(fields), 8))
		case j < 2 && (misfit || isNumber(field) && !data.has(j, isNumber)):
			misfits = append(misfits, field)
		}
		if j < 2 && isWord(field) {
			words = append(words, field)
		}
	}
	suspects := words
	if misfits != nil {
		suspects = misfits
	}
	named := namesEnds(row)
	alike := all(words, data.resembles)
	switch recurring := slices.ContainsFunc(suspects, recurs); {
	case recurring && named && !alike:
		return Auto
	case recurring || suspects == nil:
		return No
	case len(fields) == 1: // a title, unless the file starts by listing its vertices
		listed := len(below[0].fields) == 1 && data.has(0, isWord) && recurs(below[0].fields[0])
		return choiceOf(!alike && !listed)
	case len(words) == 2 && misfits != nil, named && !alike, !alike && slices.ContainsFunc(below, namesEnds):
		return Yes
	case misfits == nil && (len(words) == 1 || alike && (!named || len(words[0]) > 1)):
		return No
	}
	return Auto
}

func choiceOf(yes bool) Choice {
	if yes {
		return Yes
	}
	return No
}

// splitHeadings passes over the titles, and returns the header, if there is one, and the rows below it.
func (b *builder) splitHeadings(d delimited, rows rowSample) (header record, body rowSample, err error) {
	for ; len(rows) > 1 && b.opts.Header != No; rows = rows[1:] {
		heading := d.isHeading(rows[0], rows[1:])
		fitsAsHeader := len(header.fields) == rows.width() || header.line > 0 && b.opts.Header == Yes && heading == No
		if namesEnds(header) && len(header.fields) <= rows[1:].width()+1 && !namesEnds(rows[0]) ||
			fitsAsHeader && heading != Yes || heading == No && b.opts.Header == Auto {
			break
		}
		if heading == Auto && b.opts.Header == Auto {
			return header, nil, askHeader(rows[0], "a header or an edge")
		}
		b.skipTitle(header)
		header = rows[0]
		if heading != Yes {
			return header, rows[1:], nil
		}
	}
	if header.line == 0 && len(rows) == 1 && b.opts.Header != No {
		u, v, named := namedEnds(rows[0].fields)
		if b.opts.Header == Yes || named && stemOf(rows[0].fields[u]) != stemOf(rows[0].fields[v]) &&
			len(rows[0].fields[u]) > 1 { // "v1 v2" or "x y" alone is an edge
			return rows[0], nil, nil
		}
	}
	return header, rows, nil
}

func (b *builder) skipTitle(row record) {
	if row.line > 0 {
		b.notef("line %d was skipped as a title", row.line)
	}
}

func askHeader(row record, readings string) error {
	return errorAt(row.line, "%w", askYesOrNo(show(strings.Join(row.fields, " "))+" may be "+readings, "header"))
}

// hasRowNames says whether the first column only names the rows, or Auto if it may or may not.
func (s rowSample) hasRowNames(header record) Choice {
	first := s.column(0)
	heading := plainName(fieldAt(header.fields, 0))
	unheaded := len(header.fields) == s.width()-1 // as R's write.table leaves them
	counted := runFrom(first) == 0 || runFrom(first) == 1
	// The rows of a weighted path or cycle also count up, but each leads to the next.
	path := s.width() > 2 && slices.Equal(s[:len(s)-1].column(1), s[1:].column(0))
	switch {
	case s.width() < 3 || repeated(first) >= 0 || len(s.column(2)) < len(s), namesEnds(header) && !unheaded:
		return No
	case header.line > 0 && heading == "", s[0].quoted&3 == 1 && counted,
		unheaded && (s[0].isQuoted(0) || s.has(2, isWord) && !s.has(0, isWord) || counted && !path && namesEnds(header)):
		return Yes
	case unheaded && (s.has(2, isWord) || namesEnds(header) && !s.has(1, isWord)), heading == "id", heading == "index":
		return Auto
	case s.has(0, isWord) || !s.has(2, isWord) && !all(s.column(2), isNatural):
		return No
	case s.has(1, isWord) && s.has(2, isWord), !path && (unheaded || counted && len(s) > 2):
		return Auto
	}
	return No
}

// edgeLayout says where an edge list keeps what. Columns count from 0, and one that is absent is -1.
type edgeLayout struct {
	start        int      // the line of the first edge
	names        []string // of the columns; nil if there is no header
	u, v, weight int
	kind         int // Gephi's column of "Directed" and "Undirected"
}

// chooseLayout finds the one layout that accounts for the header and the rows below it.
func (b *builder) chooseLayout(header record, body rowSample) (edgeLayout, error) {
	l := edgeLayout{start: body[0].line, names: header.fields, u: 0, v: 1, weight: 2, kind: -1}
	rowNames := b.opts.RowNames
	if rowNames == Auto {
		rowNames = body.hasRowNames(header)
	}
	switch missing := body.width() - len(l.names); {
	case rowNames == Auto && b.opts.Columns == nil:
		return l, errorAt(l.start, "%w", askYesOrNo("the first column may name the rows or hold vertices", "row-names"))
	case l.names == nil:
	case rowNames == Yes && missing == 1:
		l.names = append([]string{""}, l.names...)
	case missing != 0 && !namesEnds(header) && b.opts.Header != Yes || len(l.names) < 2:
		b.skipTitle(header)
		l.names = nil
	}
	if rowNames == Yes {
		l.u, l.v, l.weight = 1, 2, 3
	}
	if b.opts.Columns != nil {
		return l, l.useColumns(b.opts.Columns)
	}
	if l.names == nil {
		return l, nil
	}
	return l, l.useNames(body, b.opts.Weights)
}

// useNames lets the header decide. Ends that it does not name are the first two columns that are nothing else.
func (l *edgeLayout) useNames(body rowSample, wantsWeights bool) error {
	var unknown []int
	for j := l.u; j < max(len(l.names), body.width()); j++ {
		if name := fieldAt(l.names, j); name == "" && j > 0 || !isWeightName(name) && !isOtherName(name) {
			unknown = append(unknown, j)
		}
	}
	u, v, named := namedEnds(l.names)
	switch {
	case named:
	case len(l.names) == l.v+1 && plainName(l.names[l.v]) != "weight":
		u, v = l.u, l.v
	case len(unknown) == 2 || len(unknown) > 2 && unknown[1] == l.v:
		u, v = unknown[0], unknown[1]
	default:
		return ask("the header does not say which columns are the ends of an edge", Setting{"edge-columns", "FROM,TO"})
	}
	l.u, l.v, l.weight = u, v, -1
	l.kind = slices.IndexFunc(l.names, func(name string) bool { return plainName(name) == "type" })
	for _, usual := range weightNames {
		j := slices.IndexFunc(l.names, func(name string) bool { return plainName(name) == usual })
		if j >= 0 && j != u && j != v {
			l.weight = j
			return nil
		}
	}
	for _, j := range unknown {
		if j == len(l.names) { // the one column that may go without a name
			l.weight = j
		} else if name := plainName(fieldAt(l.names, j)); j != u && j != v && wantsWeights && body.has(j, isNumber) &&
			name != "id" && name != "index" {
			ends := strconv.Itoa(u+1) + "," + strconv.Itoa(v+1)
			return ask(fmt.Sprintf("column %d (%s) may or may not hold the weights", j+1, show(fieldAt(l.names, j))),
				Setting{"edge-columns", ends + "," + strconv.Itoa(j+1)}, Setting{"edge-columns", ends})
		}
	}
	return nil
}

// useColumns takes the ends and the weight from the columns that the user names, or numbers from 1.
func (l *edgeLayout) useColumns(columns []string) error {
	if len(columns) < 2 || len(columns) > 3 {
		return errors.New("an edge takes two columns for its ends, and may take a third for its weight")
	}
	places := []int{-1, -1, -1}
	for i, name := range columns {
		places[i] = slices.Index(l.names, name)
		if n, _ := natural(name); places[i] < 0 && n <= maxLine {
			places[i] = int(n) - 1
		}
		if places[i] < 0 || slices.Contains(places[:i], places[i]) {
			return fmt.Errorf("there is no column %s, or it is given twice", show(name))
		}
	}
	l.u = places[0]
	l.v = places[1]
	l.weight = places[2]
	return nil
}

// describe says which columns were used, unless they are the plain ones.
func (l edgeLayout) describe(wantsWeights bool) string {
	if l.names == nil && l.u == 0 {
		return "edge list"
	}
	name := func(j int) string { return cmp.Or(fieldAt(l.names, j), "column "+strconv.Itoa(j+1)) }
	text := fmt.Sprintf("edge list with ends in %.40q and %.40q", name(l.u), name(l.v))
	if wantsWeights && l.weight >= 0 && l.names != nil {
		text += fmt.Sprintf(", weights in %.40q", name(l.weight))
	}
	return text
}
