package main

import (
	"bufio"
	"io"
	"os"

	"github.com/oddwalk/oddwalk/internal/output"
)

// write sends the result to --output or to standard output. An interrupted result
// never replaces a file.
func (c *call) write(result func(io.Writer) error) error {
	if outputOption.given(c) {
		return c.writeFile(outputOption.get(c), result)
	}
	out := bufio.NewWriterSize(c.progress.around(os.Stdout), 1<<16)
	err := result(out)
	if flushErr := out.Flush(); err == nil {
		err = flushErr
	}
	return err
}

// writeFile writes a whole file or, on failure or Ctrl-C, leaves it as it was.
func (c *call) writeFile(path string, content func(io.Writer) error) error {
	return output.WriteFileWithin(c.ctx, path, content)
}
