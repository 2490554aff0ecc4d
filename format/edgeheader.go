package format

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// This file says whether an edge list has a header, and whether its rows are numbered.

// The usual names of an edge list's columns, as [plainName] spells them.
var (
	endNames = [][2]string{
		{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"src", "dest"}, {"source", "destination"},
		{"origin", "destination"}, {"origin", "dest"}, {"sender", "receiver"}, {"tail", "head"},
		{"u", "v"}, {"i", "j"}, {"x", "y"},
	}
	weightNames = []string{"weight", "weights", "w", "value", "count", "freq", "strength", "v3", "x3", "2"}
	otherNames  = []string{"unnamed:0", "rownames", "edgeid", "key", "year", "date", "time", "timestamp", "type", "label"}

	endSuffix   = regexp.MustCompile(`(node|vertex)?(id|name)?$`) // of "FromNodeId"
	punctuation = strings.NewReplacer(" ", "", "_", "", "-", "", ".", "", "#", "")
)

// plainName reduces "Source_ID" to "sourceid".
func plainName(name string) string { return punctuation.Replace(strings.ToLower(name)) }

// isUsual says whether a name is that of the weights, or of a column that is known to hold no end.
func isUsual(name string) bool {
	return slices.Contains(weightNames, plainName(name)) || slices.Contains(otherNames, plainName(name))
}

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

// edgeHeader says whether the first row of an edge list is a header. Unless it plainly is, it can be one only
// if it stands out: with a name above the weights, or with labels that are unlike the vertices and do not recur.
func (s *sheet) edgeHeader() Choice {
	first, keys := s.rows[0], s.rows[0].keys()
	aboveWeights := isText(fieldAt(first.fields, 2)) && isNumber(fieldAt(s.last.fields, 2))
	fromR := s.width > 2 && first.filled() == s.width-1 && first.isQuoted(0) && s.last.isQuoted(0)
	if s.isHeader(first) || fromR || aboveWeights && !s.isData(first) {
		return Yes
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
	return doubtOrNo(len(s.rows) > 1 && first.filled() > 1 && (standsOut || s.mayHaveDefaultHeader()))
}

// mayHaveDefaultHeader says whether the first row is the "0,1" or "0,1,2" of pandas, and is odd as an edge: it is
// listed again, or lies apart from the rest, or has a weight unlike theirs, or one that would hang 0 on a graph
// numbered from 1.
func (s *sheet) mayHaveDefaultHeader() bool {
	first := s.rows[0]
	if s.separator == blank || !countsFrom(0, first.fields) || areLevels(column(s.rows, 0)) {
		return false
	}
	weighted := len(first.fields) > 2
	switch {
	case weighted && !slices.ContainsFunc(column(s.rows[1:], 2), isNatural):
		return true
	case !s.recurs(first, "0"):
		return !s.recurs(first, "1") || weighted
	}
	return slices.ContainsFunc(s.rows[1:], func(r record) bool { return slices.Equal(r.keys(), first.keys()) })
}

// edgeRowNames says whether the first column of an edge list names its rows. Such names differ,
// and leave two columns of vertices.
func (s *sheet) edgeRowNames(l layout) Choice {
	first, side, third := s.rows[0], column(l.body, 0), column(l.body, 2)
	if len(side) == 0 || repeated(side) >= 0 || slices.Contains(third, "") {
		return No
	}
	numbers, endsInWords := !mostlyText(side), mostlyText(third)
	switch named := l.header && namesEnds(first); {
	case l.header && first.fields[0] == "": // pandas' to_csv and R's write.csv
		return Yes
	case l.header && s.lacksCorner(): // R's write.table, or a header that has no name for the weights
		if l.body[0].isQuoted(0) || numbers && endsInWords || named && isIndex(side) && !isPath(l.body) {
			return Yes
		}
		return doubtOrNo(endsInWords || numbers && (named || all(third, isNatural)))
	case !named && l.body[0].quoted&3 == 1 && areLevels(side): // R quotes its row numbers, and no other numbers
		return Yes
	case l.header && s.endsWithoutName():
		return doubtOrNo(areLevels(side) && (len(side) > 2 || !isUsual(first.fields[0])))
	case named:
		return No
	case l.header && isRowNamesHeading(first.fields[0]):
		return Auto
	case l.header && isUsual(fieldAt(first.fields, 2)): // the third column is then no end
		return No
	}
	wordsFollow := numbers && endsInWords && mostlyText(column(l.body, 1))
	isSecondEnd := func(label string) bool { return slices.Contains(third, label) }
	if wordsFollow && isIndex(side) && slices.ContainsFunc(column(l.body, 1), isSecondEnd) {
		return Yes
	}
	mayBeEnds := endsInWords || all(third, isNatural)
	return doubtOrNo(wordsFollow || mayBeEnds && (s.mayBeNumbered(l.body) || s.mayBeSorted(l)))
}

// isPath says whether each edge leads to the next. The first ends of a path often rise as row numbers do.
func isPath(body []record) bool {
	return slices.Equal(column(body[:len(body)-1], 1), column(body[1:], 0))
}

// Few weighted graphs have manyEdges edges whose first ends look like row numbers.
const manyEdges = 5

// mayBeNumbered says whether the first column rises all through the file, as row numbers do. A few weighted edges
// often rise by chance, so then the numbers must count the rows, or the next two columns share more labels.
func (s *sheet) mayBeNumbered(body []record) bool {
	side := column(body, 0)
	shared := func(j int) int {
		return count(column(body, 1), func(label string) bool { return slices.Contains(column(body, j), label) })
	}
	before := math.Inf(-1)
	falls := func(row record) bool {
		number, previous := approximate(row.fields[0]), before
		before = number
		return number <= previous
	}
	likely := len(body) >= manyEdges || isIndex(side) || len(body) > 2 && shared(2) > shared(0)
	return areLevels(side) && (s.width > 3 || likely && !isPath(body)) && !s.anyBelow(body[0], falls)
}

// mayBeSorted says whether the first column of a list with no header has each number from 0 once, in another order,
// as the index of pandas has once the rows are sorted.
func (s *sheet) mayBeSorted(l layout) bool {
	if l.header || len(l.body) < manyEdges || areLevels(l.side()) {
		return false
	}
	seen, greatest := map[int64]bool{}, int64(0)
	breaksPattern := func(row record) bool {
		n, ok := natural(row.fields[0])
		again := seen[n]
		seen[n], greatest = true, max(greatest, n)
		return !ok || again || n > MaxEdges
	}
	return !breaksPattern(l.body[0]) && !s.anyBelow(l.body[0], breaksPattern) && greatest == int64(len(seen)-1)
}
