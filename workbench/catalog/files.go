package catalog

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/suggest"
)

var (
	tableParam = Param{
		Name: "table", Value: "FILE",
		Usage: "a table in CSV, TSV, blank-separated text or Matrix Market, - for standard input, " +
			"or one such as '[1 0; 0 1]'",
	}
	// These settle what a file leaves open.
	headerParam = Param{
		Name: "header", Value: "yes|no", Usage: "whether the file's first row is a header, if that is in doubt",
	}
	rowNamesParam = Param{
		Name: "row-names", Value: "yes|no",
		Usage: "whether the file's first column names the rows, if that is in doubt",
	}
	totalsParam = Param{
		Name: "totals", Value: "yes|no",
		Usage: "whether the table ends in a row or column of totals, if that is in doubt",
	}
	decimalParam = Param{Name: "decimal", Value: "point|comma", Usage: "the file's decimal mark, if that is in doubt"}
	sheetParam   = Param{Name: "sheet", Value: "NAME", Usage: "the sheet of a workbook, if several hold data"}
	factorsParam = Param{
		Name: "factors", Value: "ROWS,COLUMNS",
		Usage: "cross-tabulate these two columns of a table in long form; a third gives the counts",
	}
	presentParam = Param{
		Name: "present", Value: "MARK", Usage: "read this mark, such as x, as 1 in the table, and an empty cell as 0",
	}

	// The flags of a chain that takes a table.
	tableParams = []Param{
		tableParam, headerParam, rowNamesParam, totalsParam, decimalParam, sheetParam, factorsParam, presentParam,
	}
)

// table reads --table.
func (b *builder) table() (*format.Table, error) {
	name, err := b.text(tableParam)
	if err != nil {
		return nil, err
	}
	var table *format.Table
	err = b.read(name, func(r io.Reader, opts format.TableOptions) (err error) {
		table, err = format.ReadTable(r, name, opts)
		return err
	})
	if err != nil {
		return nil, err
	}
	if _, ok := literal(name); ok {
		table.Reading = ""
	}
	b.recordFile(table.Format, table.Reading, table.Notes)
	b.fromTable = true
	return table, nil
}

// read opens a file, and passes it on with the flags that settle its layout.
func (b *builder) read(name string, parse func(io.Reader, format.TableOptions) error) error {
	opts, err := layout(b.Spec.Flags)
	if err != nil {
		return err
	}
	if text, ok := literal(name); ok {
		opts.Header = format.No
		opts.RowNames = format.No
		opts.Totals = format.No
		opts.Decimal = '.'
		return WithAnswers(parse(strings.NewReader(text), opts))
	}
	r, err := format.Open(name, b.inputs.Stdin)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }() // it was only read
	return WithAnswers(parse(r, opts))
}

// literal returns the text of a file with the matrix that is spelt like [1 0; 0 1].
func literal(name string) (text string, ok bool) {
	text, opened := strings.CutPrefix(strings.TrimSpace(name), "[")
	text, closed := strings.CutSuffix(text, "]")
	return strings.NewReplacer(";", "\n", ",", " ", "\t", " ").Replace(text), opened && closed
}

// layout reads the flags that settle how a file is laid out.
func layout(flags map[string]string) (opts format.TableOptions, err error) {
	// choose returns 0 for a flag that is absent, and otherwise which of its two values it has.
	choose := func(p Param) int {
		text, given := flags[p.Name]
		values := strings.Split(p.Value, "|")
		if given && !slices.Contains(values, text) {
			err = fmt.Errorf("--%s: %w", p.Name, suggest.Unknown("choice", text, values))
		}
		return 1 + slices.Index(values, text)
	}
	choices := []format.Choice{format.Auto, format.Yes, format.No}
	opts.Header = choices[choose(headerParam)]
	opts.RowNames = choices[choose(rowNamesParam)]
	opts.Totals = choices[choose(totalsParam)]
	opts.Decimal = []byte{0, '.', ','}[choose(decimalParam)]
	opts.Sheet = flags[sheetParam.Name]
	opts.Present = flags[presentParam.Name]
	if text, given := flags[factorsParam.Name]; given {
		opts.Factors = strings.Split(text, ",")
	}
	return opts, err
}

// checkFileFlags refuses a flag about a file that was not read.
func (b *builder) checkFileFlags() error {
	read := b.fileFormat != ""
	graph := read && !b.fromTable
	for _, flag := range []struct {
		Param
		applies bool
	}{
		{graphFormatParam, graph}, {edgeColumnsParam, graph}, {commentsParam, graph},
		{factorsParam, b.fromTable}, {presentParam, b.fromTable}, {totalsParam, b.fromTable || graph},
		{headerParam, read}, {rowNamesParam, read}, {decimalParam, read}, {sheetParam, read},
	} {
		if b.has(flag.Param) && !flag.applies {
			return flagErrorf("--%s does not apply, since no such file is read", flag.Name)
		}
	}
	return nil
}

// recordFile keeps what a reader said of a file: its format, how it was read, and its notes.
func (b *builder) recordFile(fileFormat, reading string, notes []string) {
	b.fileFormat = fileFormat
	if reading != "" {
		b.Readings = append(b.Readings, reading)
	}
	b.Notes = append(b.Notes, notes...)
}
