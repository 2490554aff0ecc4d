package format

import (
	"slices"
	"strings"
)

// checkSpelling adds to the reading a state that is in only one factor. If the factors were not chosen, it asks
// when such a state is one slip from another, unless the names are short, or a family as HH, HHT and HHH are.
func (t *Table) checkSpelling(states []string, inOne func(string) bool, by []int, opts TableOptions) error {
	const mostChecked = 20
	near := func(name string) []string {
		return those(states, func(other string) bool { return isSlip(name, other) })
	}
	odd := those(states, inOne)
	for _, state := range odd[:min(len(odd), mostChecked)] {
		twins := near(state)
		if opts.Factors == nil && len(twins) == 1 && len(state+twins[0]) > 6 && len(near(twins[0])) == 1 {
			return ask(show(state)+" may be a state of its own, or "+show(twins[0])+" misspelt", factorsAre(by))
		}
	}
	if len(odd) > 0 {
		t.Reading += ", with " + quoteName(odd[0]) + " in only one of them"
	}
	return nil
}

func those(names []string, test func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !test(name) })
}

// isSlip says whether two words differ by their case, one letter, or two letters that have changed places.
// Numbered names are so alike by design.
func isSlip(a, b string) bool {
	if stemOf(a) == stemOf(b) {
		return false
	}
	x, y := []rune(strings.ToLower(a)), []rune(strings.ToLower(b))
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return max(len(x), len(y)) < 2 || len(x) == 2 && len(y) == 2 && x[0] == y[1] && x[1] == y[0]
}
