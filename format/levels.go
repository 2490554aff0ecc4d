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

func byValue(a, b string) int { return cmp.Compare(approximate(a), approximate(b)) }

// areLevels says whether fields are numbers that rise, as R and pandas sort the levels of a factor.
func areLevels(fields []string) bool {
	return len(fields) > 1 && all(fields, isNumber) && slices.IsSortedFunc(fields, byValue) && repeated(fields) < 0
}

// mayBeLevels also allows the orders that people choose, where counts would seldom have the pattern by chance:
// 1 before 0, years, and numbers that are evenly spaced. If those are only three, they must fall.
func mayBeLevels(fields []string) bool {
	if !all(fields, isNumber) {
		return false
	}
	sorted := slices.SortedFunc(slices.Values(fields), byValue)
	if !areLevels(sorted) {
		return false
	}
	switch {
	case slices.Equal(fields, sorted), areYears(sorted):
		return true
	case len(fields) == 2:
		return countsFrom(0, sorted)
	case len(fields) == 3:
		return isEvenlySpaced(fields)
	}
	return isEvenlySpaced(sorted)
}

func isEvenlySpaced(fields []string) bool {
	step := approximate(fields[1]) - approximate(fields[0])
	for i := 2; i < len(fields); i++ {
		if approximate(fields[i])-approximate(fields[i-1]) != step {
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
