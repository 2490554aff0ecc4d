package format

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
)

// Decimals is a column of approximate numbers to be written. Unlike a [Matrix] it needs no fractions.
type Decimals struct {
	Heading string
	Names   []string // of the rows
	// Append appends the decimal of a row.
	Append func(text []byte, row int) []byte
}

// WriteDecimals writes a column as "csv" or "mtx", in the layout of [WriteMatrix].
func WriteDecimals(out io.Writer, d Decimals, format string) error {
	var text []byte
	switch format {
	case "csv":
		w := NewCSVWriter(out)
		row := []string{"", d.Heading}
		for i, name := range d.Names {
			if err := w.Write(row); err != nil {
				return err
			}
			text = d.Append(text[:0], i)
			row[0], row[1] = name, string(text)
		}
		if err := w.Write(row); err != nil {
			return err
		}
		return w.Flush()
	case "mtx":
		w := bufio.NewWriter(out)
		w.WriteString("%%MatrixMarket matrix coordinate real general\n")
		writeNames(w, rowComment, d.Names)
		writeNames(w, columnComment, []string{d.Heading})
		fmt.Fprintf(w, "%d 1 %d\n", len(d.Names), len(d.Names))
		for i := range d.Names {
			text = append(strconv.AppendInt(text[:0], int64(i+1), 10), " 1 "...)
			text = append(d.Append(text, i), '\n')
			w.Write(text)
		}
		return w.Flush()
	}
	return fmt.Errorf("numbers that are not exact are written as csv or mtx, not %s", format)
}
