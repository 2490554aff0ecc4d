package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

func TestTheoremsPageIsCurrent(t *testing.T) {
	testkit.Page(t, "../../docs/theorems.md", "go test ./workbench/verify -run TheoremsPage -rewrite",
		claimsSection()+familiesSection())
}

// prose keeps Markdown from reading mathematics as emphasis or a table.
var prose = strings.NewReplacer("*", `\*`, "|", `\|`)

func inWords(conditions []Condition) string {
	var words []string
	for _, c := range conditions {
		words = append(words, prose.Replace(c.Words))
	}
	return strings.Join(words, "; ")
}

func claimsSection() string {
	var b strings.Builder
	b.WriteString("\n## The claims\n")
	for _, c := range Catalogue() {
		fmt.Fprintf(&b, "\n### %s\n\n%s (%s.)", c.ID, prose.Replace(c.Statement), c.Source)
		if c.Mended() {
			fmt.Fprintf(&b, "\n\n**Mended.** `--as-printed` refutes this form: %s", prose.Replace(c.printed.statement))
		}
		if c.Ambiguity != "" {
			fmt.Fprintf(&b, "\n\n**Ambiguous.** %s", prose.Replace(c.Ambiguity))
		}
		if c.Note != "" {
			fmt.Fprintf(&b, "\n\n%s", prose.Replace(c.Note))
		}
		b.WriteString("\n\n")
		all := c.hypotheses(Part{})
		if c.chains != nil {
			all = slices.Insert(all, 0, Condition{Words: "the chain " + phrase.List(c.chains, "or")})
		}
		if len(all) > 0 {
			fmt.Fprintf(&b, "- Needs %s.\n", inWords(all))
		}
		describeParts(&b, c)
		describeInstances(&b, c)
	}
	return b.String()
}

func describeParts(b *strings.Builder, c *Claim) {
	var checks string
	for i, p := range c.Parts {
		fmt.Fprintf(b, "- Checks `%s`", p.Check)
		checks += " " + p.Check
		if p.Given != nil {
			fmt.Fprintf(b, ", given %s", inWords(p.Given))
		}
		if p.forAll != nil && i > 0 && p.forAll == c.Parts[i-1].forAll {
			b.WriteString(", for the same")
		} else if p.forAll != nil {
			fmt.Fprintf(b, ", for every %s", p.forAll.words)
		}
		if p.Trivial != nil {
			fmt.Fprintf(b, ". Trivial for %s", inWords(p.Trivial))
		}
		b.WriteString(".\n")
	}
	used := strings.FieldsFunc(checks, func(r rune) bool { return strings.ContainsRune(" ()+-*/^,", r) })
	for _, t := range c.Terms {
		if slices.Contains(used, t.Name) {
			fmt.Fprintf(b, "- `%s` is %s.\n", t.Name, prose.Replace(t.Meaning))
		}
	}
}

func describeInstances(b *strings.Builder, c *Claim) {
	var names []string
	rest := c.instances()
	if len(rest) >= len(everyChain) {
		names = append(names, "every chain")
		rest = rest[len(everyChain):]
	}
	for _, f := range rest {
		names = append(names, f.name)
	}
	fmt.Fprintf(b, "- Tried families: %s.", strings.Join(names, "; "))
	if slices.ContainsFunc(c.Parts, func(p Part) bool { return !p.anySize }) {
		caps := cmp.Or(c.cap, spectrumCap)
		fmt.Fprintf(b, " Cap: %d states, or %d with `--on`.", caps.family, caps.chosen)
	}
	b.WriteString("\n")
}

func familiesSection() string {
	var b strings.Builder
	b.WriteString("\n## The instances\n\n\"Every\" means every one up to the size of `--up-to`. " +
		"A claim tried on every chain gets the families marked •.\n\n")
	b.WriteString("| Family | | Instances |\n|---|---|---|\n")
	families := slices.Clone(everyChain)
	for _, c := range Catalogue() {
		for _, f := range c.instances() {
			if !slices.Contains(families, f) {
				families = append(families, f)
			}
		}
	}
	for i, f := range families {
		mark := strings.Repeat("•", ints.Indicator(i < len(everyChain)))
		fmt.Fprintf(&b, "| %s | %s | %s |\n", f.name, mark, f.words)
	}
	return b.String()
}
