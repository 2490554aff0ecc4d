// Package phrase words counts and lists in English, and arguments for a shell.
package phrase

import (
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Count returns a number with its noun: "1 loop" or "2 loops".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case noun == "vertex":
		return strconv.Itoa(n) + " vertices"
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// List joins one item or more as a sentence does: "a, b and c".
func List(items []string, conjunction string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// ShellWord makes a text one word for a POSIX shell, in double quotes if that spares escaping single ones.
func ShellWord(text string) string {
	if strings.Contains(text, "'") && !strings.ContainsAny(text, "\"$`\\!") {
		return `"` + text + `"`
	}
	return shellquote.Join(text)
}
