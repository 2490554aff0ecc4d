package space

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

const (
	listMarks = "{}[],;"
	pairMarks = listMarks + "->"
)

// names spells and finds n things, by their labels or by numbers from first on.
type names struct {
	noun   string
	n      int
	first  int
	labels graphs.Labels
	marks  string
	quoted func() []bool // which labels must be written in quotes
	index  func() map[string]int
}

func newNames(noun string, n, first int, labels graphs.Labels, marks string) names {
	quoted := sync.OnceValue(func() []bool {
		special := func(r rune) bool { return endsWord(r, marks) || unprintable(r) }
		quoted := make([]bool, len(labels))
		for i, label := range labels {
			quoted[i] = label == "" || strings.ContainsFunc(label, special)
		}
		return quoted
	})
	return names{noun, n, first, labels, marks, quoted, sync.OnceValue(func() map[string]int {
		index := make(map[string]int, len(labels))
		for i, label := range labels {
			index[label] = i
		}
		return index
	})}
}

func (ns *names) label(i int) string {
	if ns.labels == nil {
		return strconv.Itoa(ns.first + i)
	}
	return ns.labels[i]
}

func (ns *names) append(text []byte, i int) []byte {
	if ns.labels == nil {
		return strconv.AppendInt(text, int64(ns.first+i), 10)
	}
	label := ns.labels[i]
	if ns.quoted()[i] {
		return strconv.AppendQuote(text, label)
	}
	return append(text, label...)
}

func (ns *names) find(label string) (int, error) {
	if ns.labels != nil {
		if i, ok := ns.index()[label]; ok {
			return i, nil
		}
	} else if i, err := strconv.Atoi(label); err == nil && i >= ns.first && i-ns.first < ns.n {
		return i - ns.first, nil
	}
	return 0, fmt.Errorf("there is no %s %q", ns.noun, label)
}

func endsWord(r rune, marks string) bool {
	return r == '"' || unicode.IsSpace(r) || strings.ContainsRune(marks, r)
}

func unprintable(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError }

// A token is a label, or else a mark.
type token struct {
	label string
	mark  byte
}

// scan returns the tokens between the brackets with which the example begins and ends.
func scan(text, marks, example string) ([]token, error) {
	rest, opened := strings.CutPrefix(strings.TrimSpace(text), example[:1])
	rest, closed := strings.CutSuffix(rest, example[len(example)-1:])
	if !opened || !closed {
		return nil, misspelt(text, example)
	}
	var tokens []token
	for {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		end := strings.IndexFunc(rest, func(r rune) bool { return endsWord(r, marks) })
		switch {
		case rest == "":
			return tokens, nil
		case end < 0:
			return append(tokens, token{label: rest}), nil
		case end > 0:
			tokens = append(tokens, token{label: rest[:end]})
		case rest[0] == '"':
			quoted, err := strconv.QuotedPrefix(rest)
			if err != nil {
				return nil, misspelt(text, example)
			}
			label, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
			tokens = append(tokens, token{label: label})
			end = len(quoted)
		default:
			tokens = append(tokens, token{mark: rest[0]})
			end = 1
		}
		rest = rest[end:]
	}
}

// parseList reads a bracketed list of the names.
func (ns *names) parseList(text, example string) ([]int, error) {
	tokens, err := scan(text, ns.marks, example)
	if err != nil {
		return nil, err
	}
	list := make([]int, len(tokens))
	for i, t := range tokens {
		if t.mark != 0 {
			return nil, misspelt(text, example)
		}
		if list[i], err = ns.find(t.label); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func misspelt(text, example string) error {
	return fmt.Errorf("cannot read the state %.80q: write it like %s", text, example)
}

// appendList appends n items between the two brackets, with blanks between them.
func appendList(text []byte, brackets string, n int, item func(text []byte, i int) []byte) []byte {
	text = append(text, brackets[0])
	for i := range n {
		if i > 0 {
			text = append(text, ' ')
		}
		text = item(text, i)
	}
	return append(text, brackets[1])
}
