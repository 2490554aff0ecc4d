package format

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ReadTable reads delimited text, a workbook (.xlsx), a NumPy file (.npy, .npz), Matrix Market or
// PRISM's .tra. The name is for messages, and its ending may mark a .tra file.
func ReadTable(r io.Reader, name string, opts TableOptions) (*Table, error) {
	t, err := readPacked(r, name, opts, 1)
	if err != nil {
		return nil, err
	}
	return t.unpack(), nil
}

// readPacked is [ReadTable], except that it may leave the entries packed.
func readPacked(r io.Reader, name string, opts TableOptions, threads int) (*Table, error) {
	t, err := readByFormat(r, name, opts, threads)
	if err != nil {
		return nil, inFile(name, err)
	}
	t.name = name
	if t.packed != nil {
		t.packed.threads = threads
	}
	return t, nil
}

// readByFormat reads Matrix Market as it streams by, and any other file whole.
func readByFormat(r io.Reader, name string, opts TableOptions, threads int) (*Table, error) {
	if _, binary := r.(binaryFile); !binary && opts.Sheet == "" {
		const bannerLength = 32
		in := bufio.NewReader(r)
		head, err := in.Peek(bannerLength)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if isMatrixMarket(string(head)) {
			return streamMatrixMarket(&newlines{r: in}, threads)
		}
		r = in
	}
	s, err := readSource(r, opts.Sheet, threads)
	if err != nil {
		return nil, err
	}
	return s.table(name, opts)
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
