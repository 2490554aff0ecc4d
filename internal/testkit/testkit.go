// Package testkit holds the plumbing that the tests of several packages share.
package testkit

import (
	"flag"
	"os"
	"strings"
	"testing"
)

// Rewrite is the flag that makes tests write the files that they compare with.
var Rewrite = flag.Bool("rewrite", false, "rewrite generated pages, figures and frozen output")

// Must returns the value of a call, or panics with its error. It takes no [testing.TB],
// since a call with two results must be the only argument.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// File checks that a file holds the given text.
func File(t testing.TB, path, text string) {
	t.Helper()
	if *Rewrite {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if read(t, path) != text {
		t.Errorf("%s is out of date: run this test with -rewrite, and read the difference", path)
	}
}

// Page is [File] for a Markdown page that is written by hand down to a comment, which
// gives the command that generates the rest.
func Page(t testing.TB, path, command, rest string) {
	t.Helper()
	mark := "<!-- The rest is generated: " + command + " -->\n"
	opening, _, _ := strings.Cut(read(t, path), mark)
	File(t, path, opening+mark+rest)
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
