package exercise

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

func TestAnswersAgreeWithNaiveOnes(t *testing.T) {
	for _, topic := range Topics() {
		t.Run(topic.Name, func(t *testing.T) {
			t.Parallel()
			distinct, sums := map[string]bool{}, 0
			for seed := range uint64(100) {
				p := newSheet(t, seed, 1, topic.Name).Problems[0]
				question, solution := p.Markdown()
				distinct[question] = true
				for _, a := range p.Answers {
					if want := readCommand(t, a.Command).answer(a.Name); a.Value != want {
						t.Errorf("seed %d: %s is %s, want %s", seed, a.Name, a.Value, want)
					}
				}
				wanted := shownInstance(t, p)
				if deduce := deductions[topic.Name]; deduce != nil {
					wanted = append(wanted, deduce(t, p, question, solution)...)
				}
				for _, want := range wanted {
					if !strings.Contains(strings.Join(strings.Fields(question+solution), " "), want) {
						t.Errorf("seed %d lacks %q:\n%s%s", seed, want, question, solution)
					}
				}
				sums += checkSums(t, p)
			}
			if len(distinct) < 50 || sums < 100 && topic.Name != "period" && topic.Name != "conductance" {
				t.Errorf("%d distinct problems, with %d sums", len(distinct), sums)
			}
		})
	}
}

// checkSums checks the arithmetic of a solution, and returns how many equations it checked.
func checkSums(t *testing.T, p Problem) (sums int) {
	t.Helper()
	var page formulaList
	p.setSolution(&page)
	for _, f := range page.formulas {
		checked, ok := holds(f)
		if !ok {
			t.Errorf("%s: %s is false", p.Topic, f)
		}
		sums += checked
	}
	return sums
}

// shownInstance returns what the question must show of the chain that is checked.
func shownInstance(t *testing.T, p Problem) (wanted []string) {
	c := readCommand(t, p.Answers[0].Command)
	if p.Topic == "counting" {
		c = readCommand(t, p.Answers[1].Command)
	}
	if c.edges != nil {
		return []string{"edges " + phrase.List(each(c.edges,
			func(e [2]int) string { return fmt.Sprintf("%d-%d", e[0], e[1]) }), "and") + "."}
	}
	for x, row := range c.p {
		wanted = append(wanted, fmt.Sprintf("| %d | %s |", x, join(row, rat.RatString, " | ")))
	}
	return wanted
}

// deductions give, from the naive answers, the conclusions that a solution draws
// from them. No command prints these.
var deductions = map[string]func(t *testing.T, p Problem, question, solution string) []string{
	"eigenvalues": func(t *testing.T, p Problem, _, _ string) []string {
		plain, lazy, best := readCommand(t,
			p.Answers[0].Command).p, parse(p.Answers[3].Value), parse(p.Answers[4].Value)
		for k := range 40 {
			if gap := absoluteGap(holding(plain, ratio(k, 40))); gap.Cmp(best) > 0 {
				t.Errorf("holding %d/40 of the time gives %v, which beats %v", k, gap, best)
			}
		}
		return []string{map[int]string{1: "laziness helps", -1: "laziness hurts"}[lazy.Cmp(absoluteGap(plain))]}
	},
	"conductance": func(_ *testing.T, p Problem, _, _ string) []string {
		phi := parse(p.Answers[1].Value)
		return []string{"Hence Φ = " + phi.RatString() + ".",
			over(times(phi, phi), ratio(2, 1)).RatString() + " ≤ 1 − λ₂ ≤ " + plus(phi, phi).RatString()}
	},
	"odd-walks": func(t *testing.T, p Problem, _, _ string) []string {
		c := readCommand(t, p.Answers[0].Command)
		var scores []rat
		for x := range c.p {
			walks := c.oddWalks()
			slices.Reverse(walks[x])
			scores = append(scores, c.congestion(walks))
		}
		return []string{"gives the least, η = " + slices.MinFunc(scores, rat.Cmp).RatString() + ","}
	},
	"coupling": func(t *testing.T, p Problem, question, _ string) []string {
		beta, _ := parse(p.Answers[0].Value).Float64()
		epsilon := readCommand(t, p.Answers[1].Command).flags["--epsilon"]
		e, _ := parse(epsilon).Float64()
		bound := math.Log(e) / math.Log(beta)
		if strings.Contains(question, "path coupling") {
			bound = math.Log(3/e) / (1 - beta)
		}
		if tau, _ := parse(p.Answers[1].Value).Float64(); tau > math.Ceil(bound) {
			t.Errorf("the bound %v is below the mixing time %v", bound, tau)
		}
		return []string{fmt.Sprintf("τ(%s) ≤ %v.", epsilon, math.Ceil(bound))}
	},
	"counting": func(_ *testing.T, p Problem, question, _ string) []string {
		_, tallies, _ := strings.Cut(question, "Ωᵢ₋₁ were")
		estimate := ratio(1, 1)
		for _, tally := range regexp.MustCompile(`\d+`).FindAllString(tallies, -1) {
			estimate = times(estimate, over(ratio(12, 1), parse(tally)))
		}
		return []string{" = " + estimate.RatString(), "So G has " + p.Answers[1].Value + " "}
	},
}

// A formulaList is a page that keeps the formulas.
type formulaList struct {
	markdownPage
	formulas []string
}

func (p *formulaList) formula(text string) { p.formulas = append(p.formulas, text) }

func (p *formulaList) paragraph(_, text string) {
	mixed(text, strings.Clone, func(f string) string { p.formula(f); return f })
}

func (p *formulaList) tables(tables ...table) {
	for _, t := range tables {
		for _, text := range slices.Concat(t.rows...) {
			p.paragraph("", text)
		}
	}
}

var (
	equals     = regexp.MustCompile(`[^=≤≥<>≈]+(=[^=≤≥<>≈]+)+`)
	arithmetic = regexp.MustCompile(`^[\d /+−·()]+$`)
	number     = regexp.MustCompile(`\d+(/\d+)?`)
)

// holds reports whether the sides of an equation that are plain arithmetic agree,
// as Go's exact constants, and how many it compared.
func holds(formula string) (compared int, ok bool) {
	for _, equation := range equals.FindAllString(formula, -1) {
		var first constant.Value
		for side := range strings.SplitSeq(strings.TrimRight(equation, ".,"), "=") {
			if !arithmetic.MatchString(side) {
				continue
			}
			side = strings.NewReplacer("−", "-", "·", "*").Replace(number.ReplaceAllString(side, "(1.0*$0)"))
			value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, side)
			switch {
			case err != nil || first != nil && constant.Compare(first, token.NEQ, value.Value):
				return compared, false
			case first != nil:
				compared++
			}
			first = value.Value
		}
	}
	return compared, true
}

func TestHoldsFindsAWrongSum(t *testing.T) {
	if n, ok := holds("x = 1/2·(−1/3) + 1 = 5/6."); n != 1 || !ok {
		t.Errorf("a true equation: %d, %v", n, ok)
	}
	if _, ok := holds("x = 1/2·1/3 + 1 = 5/6"); ok {
		t.Error("a false equation holds")
	}
}
