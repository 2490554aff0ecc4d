package exercise

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func sheetOn(t *testing.T, spec string, topics ...string) *Sheet {
	t.Helper()
	in, err := catalog.Parse(t.Context(), spec, catalog.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(t.Context(), Request{On: in, Topics: topics, Seed: 1})
	if err != nil {
		t.Fatalf("%s: %v", spec, err)
	}
	return s
}

// randomChain spells a sparse chain on 2 to 6 states, which is as often as not reversible.
func randomChain(random *rand.Rand) string {
	n := 2 + random.IntN(5)
	w := newWeights(n)
	symmetric := random.IntN(2) == 0
	for x := range n {
		for range 1 + random.IntN(3) {
			y := random.IntN(n)
			w[x][y]++
			if symmetric {
				w[y][x] = w[x][y]
			}
		}
	}
	rows := fill(n, func(x, y int) rat {
		return over(ratio(w[x][y], 1), total(n, func(z int) rat { return ratio(w[x][z], 1) }))
	})
	return "matrix --matrix '" + spelt(rows...) + "'"
}

func TestAnswersOnGivenChainsAgreeWithNaiveOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	set, sums := map[string]int{}, 0
	for range 80 {
		spec := randomChain(random)
		s := sheetOn(t, spec)
		if len(s.Problems)+len(s.LeftOut) != len(Topics()) {
			t.Errorf("%s: a topic is neither set nor left out", spec)
		}
		for _, p := range s.Problems {
			set[p.Topic]++
			sums += checkSums(t, p)
			question, solution := p.Markdown()
			if strings.Contains(question+solution, "%!") || strings.Contains(question+solution, "<nil>") {
				t.Errorf("%s:\n%s%s", spec, question, solution)
			}
			if p.Topic == "eigenvalues" { // these need not be fractions
				continue
			}
			for _, a := range p.Answers {
				if want := readCommand(t, a.Command).answer(a.Name); a.Value != want {
					t.Errorf("%s: %s is %s, want %s", spec, a.Name, a.Value, want)
				}
			}
		}
	}
	if len(set) != len(Topics())-1 || sums < 500 {
		t.Errorf("set %v, with %d sums", set, sums)
	}
}

func TestKeysOnChainsWithClosedForms(t *testing.T) {
	for _, c := range []struct {
		spec, topic string
		wanted      []string
	}{
		// The eigenvalues of a cycle are cos(2πk/n), and its hitting times k(n − k).
		{"walk --graph cycle:5", "eigenvalues",
			[]string{"λ₂ ≈ 0.309 and λ_min ≈ −0.809", "laziness helps", "h ≈ 0.200"}},
		{"walk --graph cycle:7", "eigenvalues", []string{"≈ 0.623, −0.223, −0.901"}},
		{"walk --graph cycle:12", "hitting", []string{"longest mean time is 36,"}},
		{"walk --graph cycle:12", "conductance", []string{"by computer", "Hence Φ = 1/6."}},
		{"walk --graph complete:4", "eigenvalues",
			[]string{"x⁴ − 2/3 · x² − 8/27 · x − 1/27.", "(3x + 1)³", "h = 1/4"}},
		// Ehrenfest's urns have the binomial law, and the eigenvalues 1 − 2k/n.
		{"script --script ehrenfest --param n=4", "balance", []string{"1/16 | 1/4 | 3/8 | 1/4 | 1/16"}},
		{"script --script ehrenfest --param n=4", "eigenvalues", []string{"λ₂ = 1/2 and λ_min = −1."}},
		// The ends of a lazy path of 4 vertices can first meet after 2 steps.
		{"walk --graph path:4 --lazy", "coupling",
			[]string{"One move of the coupling is 2 steps", "β = 3/4.", "≤ 18."}},
	} {
		key := strings.Join(strings.Fields(written(t, sheetOn(t, c.spec, c.topic), "markdown", true)), " ")
		for _, want := range c.wanted {
			if !strings.Contains(key, want) {
				t.Errorf("%s lacks %q:\n%s", c.spec, want, key)
			}
		}
	}
}

// sheetOnNames returns a sheet on a chain of three states with the given names.
func sheetOnNames(t *testing.T, names ...string) *Sheet {
	text := "," + strings.Join(names, ",") + "\n"
	for i, row := range []string{"1/2,1/4,1/4", "1/4,3/4,0", "1/4,0,3/4"} {
		text += names[i] + "," + row + "\n"
	}
	path := filepath.Join(t.TempDir(), "Zoë's chain; 100%.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return sheetOn(t, shellquote.Join("matrix", "--matrix", path))
}

func TestNamesOfStatesStayText(t *testing.T) {
	for _, third := range []string{"min", `\end{document} and a long name`} {
		s := sheetOnNames(t, "$a_1/2%", "<b>*&", third)
		for format, wanted := range map[string][]string{
			"markdown": {`\$a\_1/2%`, `\<b>\*\&`},
			"html":     {"<bdi>$a_1/2%</bdi>", "<bdi>&lt;b&gt;*&amp;</bdi>", "<bdi>" + third + "</bdi>"},
			"latex":    {`\mbox{\$a\_1/2\%}`, `\mbox{\textless{}b\textgreater{}{*}\&}`},
		} {
			key := written(t, s, format, true)
			if slices.ContainsFunc(wanted, func(want string) bool { return !strings.Contains(key, want) }) {
				t.Errorf("%s lacks one of %q", format, wanted)
			}
			if verbatimPattern().MatchString(key) {
				t.Errorf("%s has a name that is still encoded", format)
			}
		}
		if third != "min" {
			compile(t, written(t, s, "latex", true))
		}
	}
}

func TestWrapKeepsTheNameOfAFile(t *testing.T) {
	words := []string{"oddwalk", "hitting", "--matrix", strings.Repeat("a, b; 'c' | ", 9) + ".csv", "--to", `"x" \`}
	got, err := shellquote.Split(wrap(join(words, phrase.ShellWord, " ")))
	if err != nil || !slices.Equal(got, words) {
		t.Errorf("got %q, %v", got, err)
	}
}
