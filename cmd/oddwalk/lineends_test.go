package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

func TestCutsAndWalksTakeAnyLineEnd(t *testing.T) {
	name := filepath.Join(t.TempDir(), "saved.txt")
	for _, c := range []struct{ command, text, want string }{
		{"conductance walk --graph cycle:8 --cut", "0\n1\n2\n", "1/3"},
		{"conductance walk --graph cycle:8 --cut", "\ufeff0\n1\n\n2\n", "1/3"},
		{"conductance walk --graph cycle:8 --cut", "0\n\n9\n", "line 3"},
		{"odd-walks walk --graph cycle:3 --walks", "0 -> 1 -> 2 -> 0\n1 -> 2 -> 0 -> 1\n2 -> 0 -> 1 -> 2\n", "-8/9"},
		{"odd-walks walk --graph cycle:3 --walks", "\n", "holds no routes"},
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			if err := os.WriteFile(name, []byte(strings.ReplaceAll(c.text, "\n", end)), 0o600); err != nil {
				t.Fatal(err)
			}
			stdout, stderr, _ := oddwalk(t, c.command+" "+shellquote.Join(name))
			if !strings.Contains(stdout+stderr, c.want) {
				t.Errorf("%s with %q: got %s%s, want %s", c.command, end, stdout, stderr, c.want)
			}
		}
	}
}
