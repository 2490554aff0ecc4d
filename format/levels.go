package format

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file recognises the numbers and headings that stand for names.

// leastYear parts large consecutive numbers, such as years, from counts, which seldom lie so close.
const leastYear = 1000

// levelsHeading matches the usual names of variables whose numbers are labels.
var levelsHeading = regexp.MustCompile(
	`(?i)^(year|month|week|day|time|wave|age|dose|group|site|plot|stage|grade|level|code|zip|subject|patient)$|[ _.]id$`)

// areLevels says whether fields are numbers that rise, as R and pandas sort the levels of a factor.
func areLevels(fields []string) bool {
	byValue := func(a, b string) int { return cmp.Compare(approximate(a), approximate(b)) }
	return len(fields) > 1 && all(fields, isNumber) && slices.IsSortedFunc(fields, byValue) && repeated(fields) < 0
}

// mayBeLevels also allows the orders that people choose, where counts would seldom have the pattern by chance:
// 1 before 0, years, and numbers that are evenly spaced. If those are only three, they must fall.
func mayBeLevels(fields []string) bool {
	if len(fields) < 2 || repeated(fields) >= 0 || !all(fields, isNumber) {
		return false
	}
	values := make([]float64, len(fields))
	for i, field := range fields {
		values[i] = approximate(field)
	}
	sorted := slices.Sorted(slices.Values(values))
	switch {
	case slices.IsSorted(values):
		return true
	case sorted[0] >= leastYear && sorted[1] == sorted[0]+1, len(fields) > 3:
		return isEvenlySpaced(sorted)
	case len(fields) == 3:
		return isEvenlySpaced(values)
	}
	return sorted[0] == 0 && sorted[1] == 1
}

func isEvenlySpaced(values []float64) bool {
	for i := 2; i < len(values); i++ {
		if values[i]-values[i-1] != values[1]-values[0] {
			return false
		}
	}
	return true
}

func areYears(fields []string) bool {
	first, _ := natural(fieldAt(fields, 0))
	return len(fields) > 1 && first >= leastYear && countsFrom(int(first), fields)
}

// countsFrom says whether fields count up by ones from a number.
func countsFrom(start int, fields []string) bool {
	for i, field := range fields {
		if field != strconv.Itoa(start+i) {
			return false
		}
	}
	return len(fields) > 0
}

// isIndex recognises the default names of pandas (0, 1, …) and R (1, 2, …).
func isIndex(fields []string) bool { return countsFrom(0, fields) || countsFrom(1, fields) }

func isRowNamesHeading(name string) bool {
	return slices.Contains([]string{"", "id", "index", "rownames", "unnamed:0"}, plainName(name))
}

func stemOf(name string) string { return strings.TrimRight(name, "0123456789") }

// isSeries recognises names of one kind, such as V1, V2, V3 or x, y, z.
func isSeries(names []string) bool {
	const alphabet = "a b c d e f g h i j k l m n o p q r s t u v w x y z"
	return all(names, func(name string) bool { return stemOf(name) == stemOf(names[0]) }) ||
		strings.Contains(alphabet, strings.ToLower(strings.Join(names, " ")))
}
