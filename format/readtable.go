package format

import (
	"fmt"
	"io"
)

// ReadTable reads delimited text or Matrix Market. The name is for messages.
func ReadTable(r io.Reader, name string, opts TableOptions) (*Table, error) {
	text, err := readText(r, opts.Sheet)
	if err != nil {
		return nil, inFile(name, err)
	}
	var t *Table
	if what := foreign(text); what != "" {
		err = fmt.Errorf("this is %s, which is not read as a table; write it as CSV", what)
	} else if isMatrixMarket(text) {
		t, err = readMatrixMarket(text)
	} else {
		t, err = readDelimited(newDelimited(text), opts)
	}
	if err != nil {
		return nil, inFile(name, err)
	}
	t.name = name
	return t, nil
}
