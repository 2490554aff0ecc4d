package format

import (
	"bufio"
	"io"
	"strings"
)

// CSVWriter writes CSV in which text stays text. A field that a spreadsheet would
// run as a formula gains a leading apostrophe, which this package's readers take
// off again; numbers, negative ones too, are left alone. Unlike encoding/csv it
// also quotes what would read back as a comment or as another separator.
type CSVWriter struct{ w *bufio.Writer }

// NewCSVWriter returns a buffered writer. Call Flush at the end.
func NewCSVWriter(w io.Writer) *CSVWriter { return &CSVWriter{bufio.NewWriter(w)} }

// Write writes one row.
func (c *CSVWriter) Write(row []string) error {
	for i, field := range row {
		if i > 0 {
			c.w.WriteByte(',')
		}
		if needsGuard(field) {
			field = "'" + field
		}
		if strings.ContainsAny(field, ",;|\"\t\r\n") || isComment(field) || strings.Contains(field, " # ") || field != strings.TrimSpace(field) || field == "" && len(row) == 1 {
			field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
		}
		c.w.WriteString(field)
	}
	return c.w.WriteByte('\n')
}

// Flush writes what is buffered, and returns the first error of any write.
func (c *CSVWriter) Flush() error { return c.w.Flush() }

// needsGuard also holds for text that looks guarded already, so that unguard is an exact inverse.
func needsGuard(field string) bool {
	text := strings.TrimLeft(field, "' ")
	return text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0 && !isNumber(text) && infinity(text) == 0
}

func unguard(field string) string {
	if strings.HasPrefix(field, "'") && needsGuard(field) {
		return field[1:]
	}
	return field
}
