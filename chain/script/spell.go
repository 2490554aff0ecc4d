package script

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
)

// The deepest nesting of a state, and its longest spelling.
const (
	maxDepth    = 16
	maxSpelling = 1 << 16
)

// spell appends the spelling of a state, which is also what identifies it: a list
// and a tuple of the same items are one state, and so are equal sets.
func spell(text []byte, v starlark.Value, depth int) ([]byte, error) {
	if depth > maxDepth || len(text) > maxSpelling {
		return nil, errors.New("a state is nested too deeply or is too long")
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

func spellList(text []byte, list starlark.Indexable, depth int) (_ []byte, err error) {
	text = append(text, '[')
	for i := range list.Len() {
		if i > 0 {
			text = append(text, ' ')
		}
		if text, err = spell(text, list.Index(i), depth+1); err != nil {
			return nil, err
		}
	}
	return append(text, ']'), nil
}

func spellSet(text []byte, set *starlark.Set, depth int) ([]byte, error) {
	members := make([][]byte, 0, set.Len())
	for v := range set.Elements() {
		member, err := spell(nil, v, depth+1)
		if err != nil {
			return nil, err
		}
		members = append(members, member)
	}
	// Shorter first, which puts whole numbers in their order.
	slices.SortFunc(members, func(a, b []byte) int { return cmp.Or(len(a)-len(b), bytes.Compare(a, b)) })
	return append(append(append(text, '{'), bytes.Join(members, []byte{' '})...), '}'), nil
}
