package format

import (
	"fmt"
	"slices"
	"strings"
)

// This file asks about the signs that an edge list may be something else.

// mayBeNamedGrid says whether the rows are numbers with a name each, and no header speaks of edges.
func (s *sheet) mayBeNamedGrid(l layout) bool {
	mayBeWeighted := !l.header && s.width == 3
	if s.width < 3 || mayBeWeighted || len(l.body) < 2 || !mostlyText(l.side()) {
		return false
	}
	for j := 1; j < s.width; j++ {
		if s.holdsNames(j) {
			return false
		}
	}
	seen := map[string]bool{l.body[0].fields[0]: true}
	recurs := func(row record) bool {
		again := seen[row.fields[0]]
		seen[row.fields[0]] = true
		return again
	}
	return !speaksOfEdges(l.names) && !s.anyBelow(l.body[0], recurs)
}

// speaksOfEdges says whether a header names the ends or the weights. V1, V2, V3 may name any columns.
func speaksOfEdges(names []string) bool {
	namesWeights := func(name string) bool { return isUsual(name) && stemOf(name) == name }
	return headsEdgesOnly(record{fields: names}) || slices.ContainsFunc(names[min(2, len(names)):], namesWeights)
}

// checkLabels asks about labels that can be the entries of a matrix, or missing values.
func (r *edgeReader) checkLabels() error {
	isName := func(l string) bool { return isText(l) || strings.Count(l, ".") > 1 } // or an IP address
	odd := slices.IndexFunc(r.labels, func(l string) bool { return !isNumber(l) || strings.ContainsAny(l, ".,/") })
	third := fieldAt(r.firstEdge, r.u+2)
	endsAreBinary := !r.beyond1 && isNatural(third) || isLogical(third) && all(r.labels, isLogical)
	switch {
	case r.forced || r.declared.vertices >= 0:
	case r.listed > 1 && endsAreBinary && r.opts.Columns == nil && !speaksOfEdges(r.names):
		return askFormat("rows of 0 and 1 look like a matrix, but it is not square", "biadjacency", "edgelist")
	case odd < 0 || slices.ContainsFunc(r.labels, isName):
	case isNumber(r.labels[odd]):
		return askFormat("the vertex "+show(r.labels[odd])+" looks like an entry of a matrix", "adjacency", "edgelist")
	case r.n > 2:
		return askFormat("among numbers, the vertex "+show(r.labels[odd])+" looks like a missing value", "edgelist")
	}
	return nil
}

// checkPairs asks about a list of every pair of vertices that has zeros in a column which was not read.
// That column may say which of the pairs are edges.
func (r *edgeReader) checkPairs() error {
	unread := r.unreadColumns()
	if unread == nil || r.listed < 3 || !r.listsEveryPair() {
		return nil
	}
	for row := range r.sheet.below(r.first.line - 1).records() {
		for _, j := range unread {
			if j >= len(row.fields) {
				break
			}
			if field := row.fields[j]; isZero(field) || logical(field) == "0" {
				return r.askAboutWeights(fmt.Sprintf("every pair is listed, so column %d may say which are edges", j+1), j)
			}
		}
	}
	return nil
}

// unreadColumns returns those that may hold the weights, if no weights were read or named.
func (r *edgeReader) unreadColumns() (columns []int) {
	switch {
	case r.opts.Columns != nil || r.weighted || r.names != nil && r.weight >= 0:
		return nil
	case r.names == nil && r.weight < r.sheet.width:
		return []int{r.weight}
	}
	for j, name := range r.names {
		if j != r.u && j != r.v && !isUsual(name) && !isRowNamesHeading(name) {
			columns = append(columns, j)
		}
	}
	return columns
}

// listsEveryPair says whether the rows join all vertices, or each first end to each second end.
func (r *edgeReader) listsEveryPair() bool {
	isFirst, isSecond := make([]bool, r.n), make([]bool, r.n)
	for _, e := range r.edges {
		isFirst[e.U], isSecond[e.V] = true, true
	}
	isSet := func(set bool) bool { return set }
	n, firsts, seconds := int64(r.n), int64(count(isFirst, isSet)), int64(count(isSecond, isSet))
	pairs := n * (n - 1) / 2
	if firsts+seconds == n && min(firsts, seconds) > 1 { // the two columns share no vertex
		pairs = firsts * seconds
	}
	if r.listed < pairs {
		return false
	}
	joined := make([]int64, 0, len(r.edges))
	for _, e := range r.edges {
		if e.U != e.V {
			joined = append(joined, int64(min(e.U, e.V))*n+int64(max(e.U, e.V)))
		}
	}
	slices.Sort(joined)
	return int64(len(slices.Compact(joined))) == pairs
}

// checkMissing asks about R's NA. It has no quotes where words have them; or it stands under a header, and no
// other label is a code of two capitals. We head our own lists "source", and write a vertex NA as it is.
func (r *edgeReader) checkMissing() error {
	if r.forced || r.listed == 0 || r.find("NA") < 0 || strings.Contains(r.sheet.text, `"NA"`) {
		return nil
	}
	top := r.sheet.rows[0]
	quotesWords := top.isQuoted(0) && all([]byte(top.fields[0]), isLetter)
	isCode := func(label string) bool { return len(label) == 2 && isText(label) && label == strings.ToUpper(label) }
	if quotesWords || r.names != nil && r.names[0] != "source" && !slices.ContainsFunc(r.labels, isCode) {
		return askFormat(`the vertex "NA" looks like a missing value`, "edgelist")
	}
	return nil
}

// checkPunctuation asks about punctuation that was typed around the labels.
func (r *edgeReader) checkPunctuation() error {
	if r.forced || r.listed == 0 || r.names != nil {
		return nil
	}
	quotesSemicolons := strings.Contains(r.sheet.text, `;"`)
	for _, label := range r.labels {
		switch {
		case strings.HasSuffix(label, ":"):
			return askFormat(show(label)+" may start a list of neighbours or a remark", "adjlist", "edgelist")
		case strings.HasSuffix(label, ";") && !quotesSemicolons && r.find(strings.TrimSuffix(label, ";")) >= 0:
			return askFormat("take the semicolon off each edge, unless "+show(label)+" is a vertex", "edgelist")
		case strings.HasPrefix(label, "(") && !strings.Contains(label, ")"):
			return askFormat("take the brackets off each edge, unless "+show(label)+" is a vertex", "edgelist")
		}
	}
	return nil
}
