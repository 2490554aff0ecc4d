package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
)

// TestTutorial runs each block of commands in the tutorial. Until the next block,
// each line of a text fence must be one that they print, each number in bold must
// be on such a line, and each figure must bear the words and numbers of the one
// that they draw. With -rewrite it replaces the figures first.
func TestTutorial(t *testing.T) {
	needShell(t)
	docs, err := filepath.Abs("../../docs")
	if err != nil {
		t.Fatal(err)
	}
	read := func(path ...string) string {
		text, err := os.ReadFile(filepath.Join(path...))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	find := func(pattern, text string) (found []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
		return found
	}
	squeeze := func(text string) string { return regexp.MustCompile(` +`).ReplaceAllString(text, " ") }
	t.Chdir(t.TempDir())
	numbers, figures := 0, 0
	for _, section := range strings.Split(read(docs, "tutorial.md"), "```sh\n")[1:] {
		commands, prose, _ := strings.Cut(section, "```\n")
		output, err := inShell(t.Context(), "set -e\n"+commands)
		if err != nil {
			t.Fatalf("%s: %v", commands, err)
		}
		quoted := squeeze(strings.Join(find("(?s)```text\n(.*?)```", prose), ""))
		for line := range strings.Lines(quoted) {
			if !strings.Contains("\n"+squeeze(output), "\n"+line) {
				t.Errorf("%sdoes not print %q:\n%s", commands, line, output)
			}
		}
		for _, number := range find(`\*\*(\S+?)\*\*`, prose) {
			if numbers++; !slices.Contains(find(`([^\s,]+)`, quoted), strings.Replace(number, "−", "-", 1)) {
				t.Errorf("%sis not quoted as printing %s", commands, number)
			}
		}
		for _, name := range find(`\]\(figures/(.+?)\)`, prose) {
			if figures++; *testkit.Rewrite {
				if err := os.WriteFile(filepath.Join(docs, "figures", name), []byte(read(name)), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			const words = `>([^<>]+)</(?:text|tspan)>`
			drawn := find(words, read(name))
			if len(drawn) == 0 || !slices.Equal(drawn, find(words, read(docs, "figures", name))) {
				t.Errorf("figures/%s is not what its command draws: run this test with -rewrite", name)
			}
		}
	}
	if files, _ := os.ReadDir(filepath.Join(docs, "figures")); numbers == 0 || figures != len(files) {
		t.Errorf("checked %d numbers, and %d of %d figures", numbers, figures, len(files))
	}
}
