package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestLibraryGuide runs the program of docs/library.md in a module outside the checkout,
// and compares its output with the fence that follows it.
func TestLibraryGuide(t *testing.T) {
	t.Parallel()
	const module = "github.com/oddwalk/oddwalk"
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	fences := regexp.MustCompile("(?s)```go\n(.*?)```\n\n```text\n(.*?)```").FindStringSubmatch(read("docs/library.md"))
	if fences == nil {
		t.Fatal("the guide has no program with its output")
	}

	// The module has the project's own requirements, so that nothing needs to be fetched.
	requirements := strings.Replace(read("go.mod"), module, "example.org/user", 1)
	requirements += fmt.Sprintf("\nrequire %s v0.0.0\nreplace %s => %q\n", module, module, filepath.ToSlash(root))
	dir := t.TempDir()
	for name, text := range map[string]string{"main.go": fences[1], "go.mod": requirements, "go.sum": read("go.sum")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	run := exec.CommandContext(t.Context(), "go", "run", ".")
	run.Dir = dir
	output, err := run.CombinedOutput()
	if err != nil || string(output) != fences[2] {
		t.Errorf("error %v, and the output\n%s\nwant\n%s", err, output, fences[2])
	}
}
