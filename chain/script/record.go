package script

import (
	"errors"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
)

// appendRecord appends the record of a state: a spelling from which [read] gives back the
// same value, since every string is quoted and a tuple has round brackets. No byte is 0.
func appendRecord(text []byte, state starlark.Value) []byte {
	brackets := "[]"
	switch state := state.(type) {
	case starlark.String:
		return strconv.AppendQuote(text, string(state))
	case starlark.Tuple:
		brackets = "()"
	case *set:
		brackets = "{}"
	case *starlark.List:
	default:
		text, _ = spell(text, state, 0) // a number or a truth value
		return text
	}
	text = append(text, brackets[0])
	for _, item := range parts(state) {
		text = append(appendRecord(text, item), ' ')
	}
	return append(text, brackets[1])
}

var (
	errMisspelt   = errors.New("misspelt")
	numberPattern = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(/[1-9][0-9]*)?$`)
)

// read returns the value of a record or a spelling. A word is a number or a truth value if it can be.
func read(text string) (starlark.Value, error) {
	r := &reader{text}
	value, err := r.value(0, false)
	if err == nil && r.skip() != "" {
		return nil, errMisspelt
	}
	return value, err
}

// A reader holds the text that is still to be read.
type reader struct{ rest string }

const blanks = " \t,"

func (r *reader) skip() string {
	r.rest = strings.TrimLeft(r.rest, blanks)
	return r.rest
}

// value reads one value. Inside a set, a list becomes a tuple.
func (r *reader) value(depth int, inSet bool) (starlark.Value, error) {
	if r.skip() == "" || depth > maxStateDepth {
		return nil, errMisspelt
	}
	closing := map[byte]string{'[': "]", '(': ")", '{': "}"}[r.rest[0]]
	if closing == "" {
		return r.word()
	}
	r.rest = r.rest[1:]
	var items starlark.Tuple
	for !strings.HasPrefix(r.skip(), closing) {
		item, err := r.value(depth+1, inSet || closing == "}")
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	r.rest = r.rest[1:]
	switch {
	case closing == "}" && inSet:
		return nil, errMisspelt
	case closing == "}":
		return setOf(items), nil
	case closing == "]" && !inSet:
		return starlark.NewList(items), nil
	}
	return items, nil
}

func (r *reader) word() (starlark.Value, error) {
	if quoted, err := strconv.QuotedPrefix(r.rest); err == nil && r.rest[0] == '"' {
		r.rest = r.rest[len(quoted):]
		text, err := strconv.Unquote(quoted)
		return starlark.String(text), err
	}
	end := strings.IndexAny(r.rest+" ", blanks+`[](){}"`)
	if end == 0 {
		return nil, errMisspelt
	}
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return wordValue(word), nil
}

// wordValue returns the number or truth value that is spelt as a word, or else the word.
func wordValue(word string) starlark.Value {
	if word == "True" || word == "False" {
		return starlark.Bool(word == "True")
	}
	if numberPattern.MatchString(word) {
		r, _ := new(big.Rat).SetString(word)
		if r.RatString() == word {
			return number(r)
		}
	}
	return starlark.String(word)
}
