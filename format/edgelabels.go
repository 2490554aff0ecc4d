package format

import (
	"slices"
	"strings"
)

// This file asks about labels that show that an edge list may be something else.

// mayBeNamedGrid says whether the rows are numbers with a name each, and no header speaks of edges.
func (s *sheet) mayBeNamedGrid(l layout) bool {
	mayBeWeighted := !l.header && s.width == 3
	if s.width < 3 || mayBeWeighted || len(l.body) < 2 || !mostlyText(l.side()) || repeated(l.side()) >= 0 {
		return false
	}
	for j := 1; j < s.width; j++ {
		if s.holdsNames(j) {
			return false
		}
	}
	return !speaksOfEdges(l.names)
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
	onlyTruths := !r.beyond1 && isNatural(third) || logical(third) != "" && all(r.labels, isLogical)
	switch {
	case r.forced || r.declared.vertices >= 0:
	case r.listed > 1 && onlyTruths && r.opts.Columns == nil && !speaksOfEdges(r.names):
		return askFormat("rows of 0 and 1 look like a matrix, but it is not square", "biadjacency", "edgelist")
	case odd < 0 || slices.ContainsFunc(r.labels, isName):
	case isNumber(r.labels[odd]):
		return askFormat("the vertex "+show(r.labels[odd])+" looks like an entry of a matrix", "adjacency", "edgelist")
	case r.n > 2:
		return askFormat("among numbers, the vertex "+show(r.labels[odd])+" looks like a missing value", "edgelist")
	}
	return nil
}

// checkPunctuation asks about R's NA, which alone has no quotes, and about punctuation that was typed around the labels.
func (r *edgeReader) checkPunctuation() error {
	if r.forced || r.listed == 0 {
		return nil
	}
	top := r.sheet.rows[0]
	quotesWords := top.isQuoted(0) && all([]byte(top.fields[0]), isLetter)
	if quotesWords && r.find("NA") >= 0 && !strings.Contains(r.sheet.text, `"NA"`) {
		return askFormat(`the vertex "NA" looks like a missing value`, "edgelist")
	}
	if r.names != nil {
		return nil
	}
	for _, label := range r.labels {
		switch {
		case strings.HasSuffix(label, ":"):
			return askFormat(show(label)+" may start a list of neighbours or a remark", "adjlist", "edgelist")
		case strings.HasSuffix(label, ";") && r.find(strings.TrimSuffix(label, ";")) >= 0:
			return askFormat("take the semicolon off each edge, unless "+show(label)+" is a vertex", "edgelist")
		case strings.HasPrefix(label, "(") && !strings.Contains(label, ")"):
			return askFormat("take the brackets off each edge, unless "+show(label)+" is a vertex", "edgelist")
		}
	}
	return nil
}
