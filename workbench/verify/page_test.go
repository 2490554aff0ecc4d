package verify

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

// The page has what the command does not print: each claim's hypotheses, and the instances.
// It leaves the comparisons and their terms to `oddwalk verify CLAIM`.
func TestTheoremsPageIsCurrent(t *testing.T) {
	testkit.Page(t, "../../docs/theorems.md", "go test ./workbench/verify -run TheoremsPage -rewrite",
		claimsSection()+familiesSection())
}

// prose keeps Markdown from reading mathematics as emphasis or a table.
var prose = strings.NewReplacer("*", `\*`, "|", `\|`)

// briefly shortens the commonest hypotheses to the words that the page's introduction defines.
var briefly = strings.NewReplacer(
	inWords(standard()), "reversible; ergodic",
	inWords([]Condition{severalStates, irreducible, aperiodic}), "ergodic",
	reversible.Words, "reversible",
	irreducible.Words, "irreducible",
	plain.Words, "plain",
	isLazy.Words, "lazy",
)

func inWords(conditions []Condition) string {
	var words []string
	for _, c := range conditions {
		words = append(words, prose.Replace(c.Words))
	}
	return strings.Join(words, "; ")
}

func claimsSection() string {
	var b strings.Builder
	b.WriteString("\n## The claims\n\n")
	for _, c := range Catalogue() {
		source := c.Source
		switch {
		case c.Mended():
			source = "Mended from " + source
		case c.Ambiguity != "":
			source = "One reading of " + source
		}
		fmt.Fprintf(&b, "- **%s.** %s (%s.)", c.ID, prose.Replace(c.Statement), source)
		needs := c.hypotheses(Part{})
		if c.chains != nil {
			needs = slices.Insert(needs, 0, Condition{Words: phrase.List(c.chains, "or")})
		}
		if len(needs) > 0 {
			fmt.Fprintf(&b, " *Needs:* %s.", briefly.Replace(inWords(needs)))
		}
		b.WriteString("\n")
	}
	return b.String()
}

func familiesSection() string {
	var special []*family
	for _, c := range Catalogue() {
		for _, f := range c.instances() {
			if !slices.Contains(everyChain, f) && !slices.Contains(special, f) {
				special = append(special, f)
			}
		}
	}
	return "\n## The instances\n\n" +
		"A general claim is tried on these families, where \"every\" means every one up to the size of `--up-to`.\n\n" +
		familyList(everyChain) +
		"\nA claim about particular chains is tried on their families, or on some of these.\n\n" +
		familyList(special)
}

func familyList(families []*family) string {
	var b strings.Builder
	for _, f := range families {
		fmt.Fprintf(&b, "- **%s.** %s.\n", f.name, f.words)
	}
	return b.String()
}
