package format

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

// A source is the content of a file: text, a workbook's sheet as CSV text, or a NumPy matrix.
type source struct {
	text   string
	sheet  string // the name of the sheet, if the text is one
	matrix *Table // in place of text
	dense  bool   // the file holds every cell of the matrix
}

// readSource reads all of a file. The name picks a sheet of a workbook, or an array of an .npz file.
func readSource(r io.Reader, name string, threads int) (source, error) {
	if file, ok := r.(binaryFile); ok {
		r = file.content
	}
	in := bufio.NewReader(r)
	head, err := in.Peek(len(npyMagic))
	if err != nil && !errors.Is(err, io.EOF) {
		return source{}, err
	}
	r = in
	if !isReadableBinary(head) {
		r = &newlines{r: in}
	}
	content, err := readWhole(r)
	switch {
	case err != nil:
		return source{}, err
	case strings.HasPrefix(content, zipMagic):
		return readArchive(content, name, threads)
	case name != "":
		return source{}, fmt.Errorf("the file is no workbook, so it has no sheet %s", show(name))
	case strings.HasPrefix(content, npyMagic):
		return readDenseArray(content, "npy", threads)
	case strings.TrimSpace(content) == "":
		return source{}, errors.New("the file is empty")
	}
	return source{text: content}, nil
}

// readWhole reads up to the limit on a file's size.
func readWhole(r io.Reader) (string, error) {
	var pieces []string // joined only at the end, so that endless input takes no more than the limit
	buffer := make([]byte, 1<<16)
	for size := 0; size <= maxText; {
		n, err := r.Read(buffer)
		pieces = append(pieces, string(buffer[:n]))
		size += n
		if errors.Is(err, io.EOF) {
			return strings.Join(pieces, ""), nil
		} else if err != nil {
			return "", err
		}
	}
	return "", errTooLong
}

var errTooLong = fmt.Errorf("the text is longer than the limit of %d MiB", maxText>>20)

// readText returns all of a file as text, with every line ending as "\n". A sheet becomes CSV, and
// so does a dense array that is not square, since that is a list of records. Any other NumPy matrix
// becomes Matrix Market, with its rows and columns named from 0.
func readText(r io.Reader, sheet string) (string, error) {
	s, err := readSource(r, sheet, 1)
	if err != nil || s.matrix == nil {
		return s.text, err
	}
	t := s.matrix.unpack()
	m := Matrix{Rows: len(t.Rows), Cols: t.Cols, Row: func(i int) []Cell { return t.Rows[i] }}
	var text strings.Builder
	if s.dense && m.Rows != m.Cols {
		err = writeMatrixCSV(&text, m)
		return text.String(), err
	}
	if m.Rows == m.Cols {
		for i := range m.Rows {
			m.RowNames = append(m.RowNames, strconv.Itoa(i))
		}
	}
	err = writeMatrixMarket(&text, m)
	return text.String(), err
}

// readArchive reads a zip archive that is a workbook or an .npz file.
func readArchive(content, name string, threads int) (source, error) {
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return source{}, fmt.Errorf("the zip archive (.xlsx, .npz) is damaged or cut short: %w", err)
	}
	// Package zip fails on a member that outgrows the size that it declares.
	limit := min(maxText, maxUnpacked(int64(len(content))))
	room := uint64(limit)
	for _, member := range archive.File {
		if member.UncompressedSize64 > room {
			return source{}, errExpands
		}
		room -= member.UncompressedSize64
	}
	isArray := func(f *zip.File) bool { return strings.HasSuffix(f.Name, ".npy") }
	switch {
	case slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" }):
		return readWorkbook(archive, name, limit)
	case len(archive.File) > 0 && all(archive.File, isArray):
		return readNPZ(archive, name, threads)
	}
	return source{}, errors.New("this zip archive is neither .xlsx nor .npz; unpack it, or save a spreadsheet as .xlsx")
}

var errExpands = fmt.Errorf("the archive expands past the limit of %d MiB plus %d times its size, or past %d MiB; "+
	"if it is sound, save it as CSV or without compression", gzipAllowance>>20, gzipRatio, maxText>>20)

// chooseMember returns the name of the sheet or array to read: that which is wanted, or the only one.
func chooseMember(kind, wanted string, names []string) (string, error) {
	const most = 8
	if len(names) == 0 {
		return "", fmt.Errorf("no %s holds data", kind)
	}
	var shown []string
	for _, name := range names[:min(most, len(names))] {
		shown = append(shown, show(name))
	}
	if len(names) > most {
		shown = append(shown, fmt.Sprint(len(names)-most, " more"))
	}
	list := phrase.List(shown, "and")
	switch {
	case wanted == "" && len(names) == 1:
		return names[0], nil
	case wanted == "":
		return "", ask(fmt.Sprintf("the %ss %s hold data", kind, list), Setting{"sheet", "NAME"})
	case !slices.Contains(names, wanted):
		return "", fmt.Errorf("there is no %s %s; the file has %s", kind, show(wanted), list)
	}
	return wanted, nil
}

// failOnPanic, when deferred, turns the panic of a library that trusts its input into an error.
func failOnPanic(err *error, message string) {
	if recover() != nil {
		*err = errors.New(message)
	}
}
