package script

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/internal/work"
)

// The deepest nesting of a state, and its longest spelling.
const (
	maxStateDepth = 16
	maxSpelling   = 1 << 16
)

var errLargeState = work.Limitf("a state is nested too deeply or is too long: it may have at most %d levels and %d bytes",
	maxStateDepth, maxSpelling)

// spell appends the spelling of a state, which is also what identifies it: a list
// and a tuple of the same items are one state, and so are equal sets.
func spell(text []byte, v starlark.Value, depth int) ([]byte, error) {
	if depth > maxStateDepth || len(text) > maxSpelling {
		return nil, errLargeState
	}
	switch v := v.(type) {
	case starlark.Int:
		if n, ok := v.Int64(); ok {
			return strconv.AppendInt(text, n, 10), nil
		}
		return append(text, v.String()...), nil
	case starlark.Bool, fraction:
		return append(text, v.String()...), nil
	case starlark.String:
		if depth > 0 && (v == "" || strings.ContainsAny(string(v), ` []{}"`)) {
			return append(text, v.String()...), nil
		}
		return append(text, v...), nil
	case starlark.Tuple, *starlark.List:
		return spellList(text, v.(starlark.Indexable), depth)
	case *starlark.Set:
		return spellSet(text, v, depth)
	}
	return nil, fmt.Errorf("a state is made of whole numbers, fractions, strings, lists and sets, not of a %s", v.Type())
}

func spellList(text []byte, list starlark.Indexable, depth int) ([]byte, error) {
	text = append(text, '[')
	for i := range list.Len() {
		if i > 0 {
			text = append(text, ' ')
		}
		var err error
		if text, err = spell(text, list.Index(i), depth+1); err != nil {
			return nil, err
		}
	}
	return append(text, ']'), nil
}

// spellSet spells the members after the text, then the set after those, and then moves the
// set down over the members.
func spellSet(text []byte, set *starlark.Set, depth int) ([]byte, error) {
	begin := len(text)
	members := make([][]byte, 0, 16)
	for v := range set.Elements() {
		longer, err := spell(text, v, depth+1)
		if err != nil {
			return nil, err
		}
		members = append(members, longer[len(text):])
		text = longer
	}
	// Shorter first, which puts whole numbers in their order.
	slices.SortFunc(members, func(a, b []byte) int { return cmp.Or(len(a)-len(b), bytes.Compare(a, b)) })
	end := len(text)
	text = append(text, '{')
	for i, member := range members {
		if i > 0 {
			text = append(text, ' ')
		}
		text = append(text, member...)
	}
	text = append(text, '}')
	return append(text[:begin], text[end:]...), nil
}
