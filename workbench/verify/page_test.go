package verify

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

func TestTheoremsPageIsCurrent(t *testing.T) {
	testkit.Page(t, "../../docs/theorems.md", "go test ./workbench/verify -run TheoremsPage -rewrite", claimsSection()+familiesSection())
}

// prose keeps Markdown from reading mathematics as emphasis or a table.
var prose = strings.NewReplacer("*", `\*`, "|", `\|`)

func needs(hypotheses []hypothesis) string {
	var words []string
	for _, h := range hypotheses {
		words = append(words, prose.Replace(h.words))
	}
	return strings.Join(words, "; ")
}

func claimsSection() string {
	var b strings.Builder
	b.WriteString("\n## The claims\n")
	for _, c := range Catalogue() {
		fmt.Fprintf(&b, "\n### %s\n\n%s (%s.)", c.ID, prose.Replace(c.Statement), c.Source)
		if c.Mended() {
			fmt.Fprintf(&b, "\n\n**Mended.** `--as-printed` refutes this form: %s", prose.Replace(c.printed.says))
		}
		b.WriteString("\n\n")
		all := c.hypotheses(part{})
		if c.chains != nil {
			all = slices.Insert(all, 0, hypothesis{words: "the chain " + phrase.List(c.chains, "or")})
		}
		if len(all) > 0 {
			fmt.Fprintf(&b, "- Needs %s.\n", needs(all))
		}
		describeParts(&b, c)
		describeInstances(&b, c)
	}
	return b.String()
}

func describeParts(b *strings.Builder, c *Claim) {
	var checks string
	for i, p := range c.parts {
		fmt.Fprintf(b, "- Checks `%s`", p.check)
		if checks += " " + p.check; p.given != nil {
			fmt.Fprintf(b, ", given %s", needs(p.given))
		}
		if p.forAll != nil && i > 0 && p.forAll == c.parts[i-1].forAll {
			b.WriteString(", for the same")
		} else if p.forAll != nil {
			fmt.Fprintf(b, ", for every %s", p.forAll.words)
		}
		b.WriteString(".\n")
	}
	used := strings.FieldsFunc(checks, func(r rune) bool { return strings.ContainsRune(" ()+-*/^,", r) })
	for _, t := range c.terms {
		if slices.Contains(used, t.name) {
			fmt.Fprintf(b, "- `%s` is %s.\n", t.name, prose.Replace(t.meaning))
		}
	}
}

func describeInstances(b *strings.Builder, c *Claim) {
	var names []string
	rest := c.on
	if len(rest) >= len(everyChain) {
		names, rest = append(names, "every chain"), rest[len(everyChain):]
	}
	for _, f := range rest {
		names = append(names, f.name)
	}
	fmt.Fprintf(b, "- Tried on: %s.", strings.Join(names, "; "))
	if c.cap != (limit{}) {
		fmt.Fprintf(b, " Cap: %d states, or %d with `--on`.", c.cap.many, c.cap.one)
	}
	b.WriteString("\n")
}

func familiesSection() string {
	var b strings.Builder
	b.WriteString("\n## The instances\n\n\"Every\" means every one up to the size of `--up-to`. A claim tried on every chain gets the families marked •.\n\n| Family | | Instances |\n|---|---|---|\n")
	families := slices.Clone(everyChain)
	for _, c := range Catalogue() {
		for _, f := range c.on {
			if !slices.Contains(families, f) {
				families = append(families, f)
			}
		}
	}
	for i, f := range families {
		fmt.Fprintf(&b, "| %s | %s | %s |\n", f.name, strings.Repeat("•", ints.Indicator(i < len(everyChain))), f.words)
	}
	return b.String()
}
