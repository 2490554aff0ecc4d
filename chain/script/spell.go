package script

import (
	"bytes"
	"cmp"
	"fmt"
	"math/bits"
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
			return appendNumber(text, n), nil
		}
		return append(text, v.String()...), nil
	case starlark.Bool, fraction:
		return append(text, v.String()...), nil
	case starlark.String:
		if depth > 0 && (v == "" || strings.ContainsAny(string(v), ` []{}"`)) {
			return append(text, v.String()...), nil
		}
		return append(text, v...), nil
	case starlark.Tuple:
		return spellList(text, len(v), v.Index, depth)
	case *starlark.List:
		return spellList(text, v.Len(), v.Index, depth)
	case *set:
		if v.general == nil {
			return spellBits(text, v.bits), nil
		}
		return spellSet(text, v.general, depth)
	}
	return nil, fmt.Errorf("a state is made of whole numbers, fractions, strings, lists and sets, not of a %s", v.Type())
}

func appendNumber(text []byte, n int64) []byte {
	if 0 <= n && n < 10 {
		return append(text, '0'+byte(n))
	}
	return strconv.AppendInt(text, n, 10)
}

func spellList(text []byte, n int, item func(int) starlark.Value, depth int) ([]byte, error) {
	text = append(text, '[')
	for i := range n {
		if i > 0 {
			text = append(text, ' ')
		}
		v := item(i)
		if short, ok := asShortInt(v); ok && len(text) <= maxSpelling {
			text = appendNumber(text, int64(short))
			continue
		}
		var err error
		if text, err = spell(text, v, depth+1); err != nil {
			return nil, err
		}
	}
	return append(text, ']'), nil
}

func spellBits(text []byte, members uint64) []byte {
	text = append(text, '{')
	for rest := members; rest != 0; rest &= rest - 1 {
		if rest != members {
			text = append(text, ' ')
		}
		text = appendNumber(text, int64(bits.TrailingZeros64(rest)))
	}
	return append(text, '}')
}

// bySpelling puts shorter spellings first, and so whole numbers in their order.
func bySpelling(a, b []byte) int { return cmp.Or(len(a)-len(b), bytes.Compare(a, b)) }

// spellSet spells the members after the text, then the set after those, and then moves the
// set down over the members.
func spellSet(text []byte, general *starlark.Set, depth int) ([]byte, error) {
	begin := len(text)
	members := make([][]byte, 0, 16)
	for v := range general.Elements() {
		longer, err := spell(text, v, depth+1)
		if err != nil {
			return nil, err
		}
		members = append(members, longer[len(text):])
		text = longer
	}
	slices.SortFunc(members, bySpelling)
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
