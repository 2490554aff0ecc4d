package main

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/output"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// outputFlags are the flags that name a place to write. Every other flag that names a file reads it.
var outputFlags = []string{"output", "plot", "save", "vectors"}

// files are the files that a call reads and writes.
type files struct{ inputs, outputs []output.Use }

// namedFiles finds the files of a call from the declarations of its flags and operands.
func (c *call) namedFiles() files {
	var f files
	params := slices.Clone(c.command.paramsOf(c.kind))
	for _, option := range c.command.options {
		params = append(params, option.param())
	}
	for _, p := range params {
		for _, value := range c.values(p) {
			f.addFlag(p, value, "")
		}
	}
	if strings.Contains(c.command.operands, "FILE") {
		for _, path := range c.operands {
			f.addInput("an input", path)
		}
	}
	resumable := slices.ContainsFunc(params, func(p catalog.Param) bool { return p.Name == overwriteOption.Name })
	paths := c.values(outputOption.Param)
	switch {
	case len(paths) == 0:
		f.outputs = append(f.outputs, output.Use{Role: "the standard output", Open: os.Stdout})
	case resumable:
		record := output.Use{Role: "the record of --output", Path: paths[0] + output.RecordSuffix, Record: true}
		f.outputs = append(f.outputs, record)
	}
	return f
}

// addFlag notes the files that one value of a flag names. If the flag is inside another, such as --with,
// then within says so.
func (f *files) addFlag(p catalog.Param, value, within string) {
	switch {
	case slices.Contains(outputFlags, p.Name):
		f.outputs = append(f.outputs, output.Use{Role: "the output of --" + p.Name, Path: value})
	case strings.HasPrefix(p.Value, "'CHAIN"):
		spec, _ := catalog.ParseSpec(value) // the option's check has passed it
		kind, _ := catalog.Lookup(spec.Chain)
		for _, inner := range kind.Params() {
			f.addFlag(inner, spec.Flags[inner.Name], " in --"+p.Name)
		}
	case namesFile(p, value):
		f.addInput("the input of --"+p.Name+within, value)
	}
}

func (f *files) addInput(role, path string) {
	use := output.Use{Role: role, Path: path}
	if path == "-" {
		use = output.Use{Role: role, Open: os.Stdin}
	}
	f.inputs = append(f.inputs, use)
}

// namesFile reports whether the value of a flag can be a file, or "-" for standard input.
func namesFile(p catalog.Param, value string) bool {
	isGraphFile := strings.HasPrefix(p.Value, "GRAPH") && !fixtures.IsSpec(value)
	return value != "" && (isGraphFile || strings.Contains(p.Value, "FILE"))
}

// write sends the result to --output or to standard output. An interrupted result
// never replaces a file.
func (c *call) write(result func(io.Writer) error) error {
	if outputOption.given(c) {
		return c.writeFile(outputOption.get(c), result)
	}
	out := bufio.NewWriterSize(c.progress.around(os.Stdout), 1<<16)
	err := result(out)
	return cmp.Or(err, out.Flush())
}

// writeFile writes a whole file or, on failure or interruption, leaves it as it was.
func (c *call) writeFile(path string, content func(io.Writer) error) error {
	return output.WriteFileWithin(c.ctx, path, content)
}
