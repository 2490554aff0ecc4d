package format

import (
	"fmt"
	"io"
	"strings"
)

// ReadTable reads delimited text, a workbook (.xlsx), a NumPy file (.npy, .npz), Matrix Market or
// PRISM's .tra. The name is for messages, and its ending may mark a .tra file.
func ReadTable(r io.Reader, name string, opts TableOptions) (*Table, error) {
	s, err := readSource(r, opts.Sheet)
	if err != nil {
		return nil, inFile(name, err)
	}
	t, err := s.table(name, opts)
	if err != nil {
		return nil, inFile(name, err)
	}
	t.name = name
	return t, nil
}

// table reads the source by its format.
func (s source) table(name string, opts TableOptions) (*Table, error) {
	switch {
	case s.matrix != nil:
		return s.matrix, nil
	case s.sheet != "":
		t, err := readDelimited(newDelimited(s.text), opts)
		if err != nil {
			return nil, fmt.Errorf("sheet %s: %w", show(s.sheet), err)
		}
		t.Format = "xlsx"
		t.Reading = strings.TrimPrefix(t.Reading+", from the sheet "+show(s.sheet), ", ")
		return t, nil
	case isMatrixMarket(s.text):
		return readMatrixMarket(s.text)
	case declaresPRISM(s.text, name):
		return readPRISM(s.text)
	}
	if what := foreign(s.text); what != "" {
		return nil, fmt.Errorf("this is %s, which is not read as a table; write it as CSV", what)
	}
	if opts.Square && opts.Header == Auto {
		if t := undeclaredPRISM(s.text); t != nil {
			return t, nil
		}
	}
	return readDelimited(newDelimited(s.text), opts)
}
