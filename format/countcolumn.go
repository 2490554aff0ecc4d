package format

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// noCounts stands for the column of counts in [TableOptions.Factors] when each row counts once.
const noCounts = "none"

// countHeadings are the names of a column of counts. The first four can be nothing else.
var countHeadings = strings.Fields("freq frequency count counts n size 0 value weight p prob probability rate")

func headsCounts(name string) bool { return slices.Contains(countHeadings, strings.ToLower(name)) }
func isFreq(name string) bool      { return slices.Contains(countHeadings[:4], strings.ToLower(name)) }

// isN recognises dplyr's name for counts, which may also be that of a measurement.
func isN(name string) bool { return strings.EqualFold(name, "n") }

// findCounts returns the column of counts of a table in long form, or -1 if each row counts once.
// The user may have chosen it, after the two factors.
func (s *sheet) findCounts(l layout, by []int, opts TableOptions) (int, error) {
	if len(opts.Factors) > 2 {
		return chosenCounts(l.names, by, opts.Factors[2])
	}
	var numeric []int
	for j, name := range l.names {
		numbersRows := isRowNamesHeading(name) || j == 0 && !l.header && isIndex(column(l.body, 0))
		switch {
		case slices.Contains(by, j) || s.holdsNames(j) || numbersRows && j < s.width-1:
		case isFreq(name):
			return j, nil
		default:
			numeric = append(numeric, j)
		}
	}
	if numeric == nil {
		return -1, nil
	}
	last, n := s.width-1, slices.IndexFunc(l.names, isN)
	endsInNumbers, hasN := slices.Contains(numeric, last), slices.Contains(numeric, n)
	observed := repeatsPair(l.body, by) // then the numbers may be measurements
	switch {
	case endsInNumbers && headsCounts(l.names[last]) && (!hasN || n == last || opts.Square):
		return last, nil
	case len(numeric) == 1 && !observed && (endsInNumbers || hasN):
		return numeric[0], nil
	case observed && !endsInNumbers && !hasN:
		return -1, nil
	}
	return 0, askAboutCounts(l.names, by, numeric[max(0, len(numeric)-3):])
}

// askAboutCounts offers some columns for the counts, and none.
func askAboutCounts(names []string, by, columns []int) error {
	factors := factorsAre(by).Value + ","
	var shown []string
	var answers []Setting
	for _, j := range columns {
		shown = append(shown, show(names[j]))
		answers = append(answers, Setting{"factors", factors + strconv.Itoa(j+1)})
	}
	cause := "the column " + strings.Join(shown, " or ") + " may or may not hold counts"
	return ask(cause, append(answers, Setting{"factors", factors + noCounts})...)
}

func chosenCounts(names []string, by []int, chosen string) (int, error) {
	if chosen == noCounts {
		return -1, nil
	}
	places, err := findColumns(names, []string{chosen})
	if err != nil {
		return 0, err
	}
	if slices.Contains(by, places[0]) {
		return 0, errors.New("the counts must be in another column than the two factors")
	}
	return places[0], nil
}
