package format

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
)

// Decimals is a column of approximate numbers to be written. Unlike a [Matrix] it needs no fractions.
type Decimals struct {
	Heading string
	Names   []string // of the rows
	// Append appends the decimal of a row. It must be safe for concurrent use.
	Append func(text []byte, row int) []byte
	// Threads is the most goroutines that call it, and 0 means 1.
	Threads int
}

// WriteDecimals writes a column as "csv" or "mtx", in the layout of [WriteMatrix].
func WriteDecimals(out io.Writer, d Decimals, format string) error {
	switch format {
	case "csv":
		w := NewCSVWriter(out)
		_ = w.Write([]string{"", d.Heading}) // Flush has its error
		if err := w.Flush(); err != nil {
			return err
		}
		return d.writeRows(out, func(p *decimalsPart, row int) {
			name := d.Names[row]
			if isNatural(name) { // and so needs no quotes
				p.text.WriteString(name)
				p.text.WriteByte(',')
				return
			}
			_ = p.csv.Write([]string{name, ""}) // a buffer does not fail
			_ = p.csv.Flush()
			p.text.Truncate(p.text.Len() - len("\n"))
		})
	case "mtx":
		w := bufio.NewWriter(out)
		w.WriteString("%%MatrixMarket matrix coordinate real general\n")
		writeNames(w, rowComment, d.Names)
		writeNames(w, columnComment, []string{d.Heading})
		fmt.Fprintf(w, "%d 1 %d\n", len(d.Names), len(d.Names))
		if err := w.Flush(); err != nil {
			return err
		}
		return d.writeRows(out, func(p *decimalsPart, row int) {
			p.text.Write(strconv.AppendInt(p.text.AvailableBuffer(), int64(row+1), 10))
			p.text.WriteString(" 1 ")
		})
	}
	return fmt.Errorf("numbers that are not exact are written as csv or mtx, not %s", format)
}

// A decimalsPart is the text of the rows from first to end−1.
type decimalsPart struct {
	first, end int
	text       bytes.Buffer
	csv        *CSVWriter // to the text
}

// writeRows writes a line for each row: what begin writes, and then the decimal.
func (d Decimals) writeRows(out io.Writer, begin func(p *decimalsPart, row int)) error {
	const partRows = 1 << 13
	taken := 0
	take := func(p *decimalsPart) bool {
		p.first, p.end = taken, min(taken+partRows, len(d.Names))
		taken = p.end
		return p.first < p.end
	}
	spell := func(p *decimalsPart) {
		p.csv = NewCSVWriter(&p.text)
		for row := p.first; row < p.end; row++ {
			begin(p, row)
			p.text.Write(d.Append(p.text.AvailableBuffer(), row))
			p.text.WriteByte('\n')
		}
	}
	return pipeline(d.Threads, take, spell, func(p *decimalsPart) error {
		_, err := p.text.WriteTo(out)
		return err
	})
}
