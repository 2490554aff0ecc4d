package format

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode"
)

// errorAt returns an error that names a line. Readers add the file's name.
func errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}

// inFile puts the file's name before an error.
func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	// A library's message may quote any amount of the file, with its line ends and terminal codes.
	if text := err.Error(); len(text) > 2000 || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%s: %.400s…", displayName(name), strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
	}
	return fmt.Errorf("%s: %w", displayName(name), err)
}

func displayName(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// show quotes the user's text for a message of one short line.
func show(text string) string {
	const most = 40
	if len(text) > most {
		return fmt.Sprintf("%.*q…", most, text)
	}
	return strconv.Quote(text)
}

// quoteName marks a column's name in a reading.
func quoteName(name string) string { return "`" + strings.ReplaceAll(show(name), `"`, "") + "`" }

// cause strips the operation and path from an error of the file system.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
