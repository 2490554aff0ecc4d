package exercise

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// A formula is written as it should read in plain text, as in "λ₂ + λ_min = −1/2".
// LaTeX and HTML take it apart into tokens to typeset it.

type tokenKind int

// The kinds are in the order of the groups of tokenPattern.
const (
	fractionToken    tokenKind = iota + 1 // digits over digits
	subscriptToken                        // small characters, or a word after _
	superscriptToken                      // small characters
	wordToken                             // an operator's name
	memberToken                           // a state that is a set, such as {0-1 2-3}, or an edge
	variableToken                         // a letter
	spaceToken                            // a wide space, written as two
	symbolToken                           // any other character
)

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\d+/\d+)|([₀-₉₊₋ᵢₜₓ]+|_[a-zA-Z]+)|([⁰¹²³⁴-⁹ᵗᵏᶜ]+)|(min|max|deg|det|tr|ln|exp|Pr)|(\{[\d -]*\}|\d+-\d+)|([a-zA-Zα-ω])|(  )|(.)`)
})

// typeset returns a formula with each token replaced. A subscript or superscript
// is handed over in ordinary characters.
func typeset(formula string, set func(kind tokenKind, text string) string) string {
	var out strings.Builder
	for _, groups := range tokenPattern().FindAllStringSubmatch(formula, -1) {
		kind, text := fractionToken, groups[0]
		for groups[kind] == "" {
			kind++
		}
		if kind == subscriptToken || kind == superscriptToken {
			text = norm.NFKC.String(strings.TrimPrefix(text, "_"))
		}
		out.WriteString(set(kind, text))
	}
	return out.String()
}

// mixed returns a text with its prose and its formulas each replaced.
func mixed(text string, prose, formula func(string) string) string {
	var out strings.Builder
	for i, piece := range strings.Split(text, "$") {
		if i%2 == 0 {
			out.WriteString(prose(piece))
		} else {
			out.WriteString(formula(piece))
		}
	}
	return out.String()
}

// raised spells an exponent.
func raised(n int) string {
	return strings.Map(func(digit rune) rune { return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[digit-'0'] }, strconv.Itoa(n))
}
