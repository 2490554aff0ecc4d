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

// findCounts returns the column of counts of a table in long form, or -1 if each row counts once.
// The user may have chosen it, after the two factors.
func (s *sheet) findCounts(l layout, by []int, opts TableOptions) (int, error) {
	if len(opts.Factors) > 2 {
		return chosenCounts(l.names, by, opts.Factors[2])
	}
	var numeric, named []int
	for j, name := range l.names {
		numbersRows := isRowNamesHeading(name) || j == 0 && !l.header && isIndex(column(l.body, 0))
		switch {
		case slices.Contains(by, j) || s.holdsNames(j) || numbersRows && j < s.width-1:
			continue
		case isFreq(name):
			return j, nil
		case headsCounts(name):
			named = append(named, j)
		}
		numeric = append(numeric, j)
	}
	if numeric == nil {
		return -1, nil
	}
	// If a pair of levels recurs, the rows may be observations, and their numbers measurements.
	observed, last := repeatsPair(l.body, by), s.width-1
	switch {
	case len(named) == 1 && (named[0] == last || !observed):
		return named[0], nil
	case numeric[0] == last && !observed, opts.Square && slices.Contains(named, last):
		return last, nil
	case named == nil && observed && !slices.Contains(numeric, last):
		return -1, nil
	}
	j := append(named, numeric[len(numeric)-1])[0]
	factors := factorsAre(by).Value + ","
	return 0, ask("the column "+show(l.names[j])+" may or may not hold counts",
		Setting{"factors", factors + strconv.Itoa(j+1)}, Setting{"factors", factors + noCounts})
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
