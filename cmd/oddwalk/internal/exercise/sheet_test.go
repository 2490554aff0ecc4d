package exercise

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/oddwalk/oddwalk/internal/testkit"
)

func newSheet(t testing.TB, seed uint64, count int, topics ...string) *Sheet {
	t.Helper()
	s, err := New(t.Context(), Request{Topics: topics, Seed: seed, Count: count})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func topicNames() []string { return each(Topics(), func(t Topic) string { return t.Name }) }

func written(t testing.TB, s *Sheet, format string, solutions bool) string {
	t.Helper()
	var out strings.Builder
	if err := s.Write(&out, format, solutions); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// A lecturer who has handed out a sheet must get its key from a later version, so only
// the wording of this file may change.
func TestASeedIsFrozen(t *testing.T) {
	testkit.File(t, "testdata/seed-1.md", written(t, newSheet(t, 1, 2*countedTopics), "markdown", true))
	testkit.File(t, "testdata/seed-1-hitting.md", written(t, newSheet(t, 1, 2, "hitting"), "markdown", true))
}

func TestFullSheets(t *testing.T) {
	for seed := range uint64(2) {
		s := newSheet(t, seed, MaxPerTopic*len(Topics()), topicNames()...)
		sheet, key := written(t, s, "markdown", false), written(t, s, "markdown", true)
		seen := map[string]bool{}
		for _, p := range s.Problems {
			question, solution := p.Markdown()
			if seen[question] || !strings.Contains(sheet, question) || strings.Contains(sheet, solution) ||
				!strings.Contains(key, question+"\n"+solution) {
				t.Errorf("seed %d: repeated, or not the same in sheet and key:\n%s", seed, question)
			}
			seen[question] = true
			if !strings.Contains(question, "**Recall.**") {
				t.Errorf("seed %d: a problem on %s states no theory", seed, p.Topic)
			}
			for line := range strings.SplitSeq(strings.Join(p.commands(), "\n"), "\n") {
				if len(line) > lineWidth {
					t.Errorf("too long: %s", line)
				}
			}
		}
		if slip := regexp.MustCompile(`.*(%!|\$|<nil>).*`).FindString(key); slip != "" {
			t.Errorf("seed %d: %s", seed, slip)
		}
		short, _ := newSheet(t, seed, 1, "paths").Problems[0].Markdown()
		if !seen[short] {
			t.Errorf("seed %d: a longer sheet drops a problem", seed)
		}
	}
}

func TestRenamedStatesAreARepeat(t *testing.T) {
	first := &draft{ctx: t.Context()}
	if _, err := first.load("matrix --matrix '[1/2 1/2; 1/4 3/4]'"); err != nil {
		t.Fatal(err)
	}
	second := &draft{ctx: t.Context(), used: map[string]bool{first.fingerprint: true}}
	if _, err := second.load("matrix --matrix '[3/4 1/4; 1/2 1/2]'"); !errors.Is(err, errDeclined) {
		t.Errorf("got %v", err)
	}
}

func TestNewStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(ctx, Request{Seed: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWrapKeepsTheWords(t *testing.T) {
	command := "oddwalk export matrix --matrix '[" + strings.Repeat("1/12 1/12 1/12 1/12; ", 8) + "1]' --power 3"
	wrapped := wrap(command)
	want, _ := shellquote.Split(command)
	got, _ := shellquote.Split(wrapped)
	if !slices.Equal(each(got, func(word string) string { return strings.Join(strings.Fields(word), " ") }), want) {
		t.Errorf("got\n%s", wrapped)
	}
	if slices.ContainsFunc(strings.Split(wrapped, "\n"), func(line string) bool { return len(line) > lineWidth }) {
		t.Errorf("too long:\n%s", wrapped)
	}
}

const awkward = `<script> a_b% =1+1 \end{document} & #~^`

// fullKey has every form of problem, and one more that is full of markup.
func fullKey(t *testing.T, format string) string {
	s := newSheet(t, 2, 4*len(Topics()), topicNames()...)
	s.Problems = append(s.Problems, Problem{
		Title: awkward, Answers: []Answer{{Command: awkward + " `$'"}},
		statement: []block{paragraph(awkward), formula(awkward), table{head: []string{awkward}}},
	})
	return written(t, s, format, true)
}

func TestHTMLIsWellFormedAndTextStaysText(t *testing.T) {
	decoder := xml.NewDecoder(strings.NewReader(fullKey(t, "html")))
	decoder.Entity, decoder.AutoClose, decoder.Strict = xml.HTMLEntity, []string{"meta"}, false
	var text strings.Builder
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
	}
	// In the formula, a_b becomes a subscript.
	if n := strings.Count(text.String(), awkward); n != 4 || strings.Count(text.String(), "<script>") != 5 {
		t.Errorf("the text appears %d times", n)
	}
}

func TestLaTeXCompiles(t *testing.T) {
	compile(t, fullKey(t, "latex"))
}

// compile runs pdflatex, if there is one, and wants nothing to stick out of the page.
func compile(t *testing.T, source string) {
	t.Helper()
	if strings.Contains(source, "U+") {
		t.Error("a character has no spelling in LaTeX")
	}
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("there is no pdflatex")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "key.tex"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "key.tex")
	cmd.Dir = dir
	log, err := cmd.CombinedOutput()
	if err != nil || regexp.MustCompile(`Overfull|Warning`).Match(log) {
		t.Errorf("%v\n%s", err, log)
	}
}

func BenchmarkSheet(b *testing.B) {
	for _, topic := range Topics() {
		b.Run(topic.Name, func(b *testing.B) {
			for seed := uint64(0); b.Loop(); seed++ {
				newSheet(b, seed, 1, topic.Name)
			}
		})
	}
}
