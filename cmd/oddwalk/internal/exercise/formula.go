package exercise

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A formula is written as it should read in plain text, as in "λ₂ + λ_min = −1/2".
// LaTeX and HTML take it apart into tokens to typeset it.

type tokenKind int

// The kinds are in the order of the groups of tokenPattern.
const (
	nameToken        tokenKind = iota + 1 // a user's own text: see verbatim
	fractionToken                         // digits over digits
	subscriptToken                        // small characters, or a word after _
	superscriptToken                      // small characters
	wordToken                             // an operator's name
	memberToken                           // a state that is a set, such as {0-1 2-3}, or an edge
	variableToken                         // a letter
	spaceToken                            // a wide space, written as two
	symbolToken                           // any other character
)

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(` + verbatimPattern().String() + `)|(\d+/\d+)|` +
		`([₀-₉₊₋ᵢₜₓ]+|_[a-zA-Z]+)|([⁰¹²³⁴-⁹ᵗᵏᶜ]+)|` +
		`(min|max|deg|det|tr|ln|exp|Pr)|(\{[\d -]*\}|\d+-\d+)|([a-zA-Zα-ω])|(  )|(.)`)
})

// verbatimBase begins 256 of Unicode's characters for private use.
const verbatimBase = 0xF000

var verbatimPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\x{F000}-\x{F0FF}]+`) })

// verbatim makes a user's text one token of a formula. Each of its bytes becomes a character
// for private use, so that nothing in it is taken for a dollar sign, a subscript or markup.
func verbatim(text string) string {
	var token strings.Builder
	for _, b := range []byte(text) {
		token.WriteRune(verbatimBase + rune(b))
	}
	return token.String()
}

// fromVerbatim returns the text of such a token, with a space for each control character.
func fromVerbatim(token string) string {
	var text []byte
	for _, c := range token {
		text = append(text, byte(c-verbatimBase))
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, string(text))
}

// typeset returns a formula with each token replaced. A subscript or superscript
// is handed over in ordinary characters, and a name as the user wrote it.
func typeset(formula string, set func(kind tokenKind, text string) string) string {
	var out strings.Builder
	for _, groups := range tokenPattern().FindAllStringSubmatch(formula, -1) {
		kind, text := nameToken, groups[0]
		for groups[kind] == "" {
			kind++
		}
		switch kind {
		case nameToken:
			text = fromVerbatim(text)
		case subscriptToken, superscriptToken:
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
func raised(n int) string { return inDigits(n, "⁰¹²³⁴⁵⁶⁷⁸⁹") }

// lowered spells an index.
func lowered(n int) string { return inDigits(n, "₀₁₂₃₄₅₆₇₈₉") }

func inDigits(n int, digits string) string {
	return strings.Map(func(digit rune) rune { return []rune(digits)[digit-'0'] }, strconv.Itoa(n))
}
