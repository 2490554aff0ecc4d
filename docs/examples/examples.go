// Package examples holds the example scripts, which the program runs by name.
package examples

import (
	"embed"
	"os"
	"strings"
)

//go:embed *.star
var files embed.FS

// An Example is a script, and the summary that is its first line.
type Example struct{ Name, Summary, Source string }

// All returns the examples in the order of their names.
func All() []Example {
	entries, _ := files.ReadDir(".") // it is embedded
	all := make([]Example, len(entries))
	for i, entry := range entries {
		all[i], _ = Lookup(strings.TrimSuffix(entry.Name(), ".star"))
	}
	return all
}

// Lookup returns the example of a name, such as "riffle".
func Lookup(name string) (Example, bool) {
	source, err := files.ReadFile(name + ".star")
	first, _, _ := strings.Cut(string(source), "\n")
	return Example{name, strings.Trim(first, "# .\r"), string(source)}, err == nil
}

// Meant reports whether the value of a flag is meant as the name of an example, and not of a file:
// it has no dot or slash, and no file has it.
func Meant(value string) bool {
	info, err := os.Stat(value)
	return value != "-" && !strings.ContainsAny(value, `./\`) && (err != nil || info.IsDir())
}
