package format

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The first bytes of the binary formats that are read. A zip archive may be .xlsx or .npz.
const (
	zipMagic = "PK\x03\x04"
	npyMagic = "\x93NUMPY"
)

func isReadableBinary(head []byte) bool {
	return bytes.HasPrefix(head, []byte(zipMagic)) || bytes.HasPrefix(head, []byte(npyMagic))
}

// binaries are the formats that are refused by name, by their first bytes.
var binaries = []struct{ magic, what string }{
	{"\xd0\xcf\x11\xe0", "an Excel workbook (.xls); save it as .xlsx or CSV"},
	{"BZh91AY", "compressed with bzip2; unpack it, or use gzip"},
	{"\xfd7zXZ", "compressed with xz; unpack it, or use gzip"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"},
	{"MATLAB 5", "a MATLAB file (.mat); write it with writematrix"},
	{"MATLAB 7", "a MATLAB file (.mat); write it with writematrix"},
	{"\x89HDF", "an HDF5 file; write the data as CSV"},
	{"PAR1\x15", "a Parquet file; write the data as CSV"},
	{"RDX2\n", "an R data file; write it with write.csv"},
	{"RDX3\n", "an R data file; write it with write.csv"},
	{"X\n\x00\x00", "an R data file; write it with write.csv"},
	{"\x80\x04\x95", "a Python pickle; write the data as text"},
	{"\x80\x05\x95", "a Python pickle; write the data as text"},
	{"%PDF-", "a PDF document"},
	{"\x89PNG", "a PNG image"},
}

// Open returns the text of a file, or of stdin if the name is "-". It unpacks
// gzip, decodes what a byte order mark announces, and ends every line with "\n".
// Reading fails on binary data, on an overlong line, and on a gzip that expands
// out of all proportion. But [ReadTable], [ReadGraph] and [ReadFrame] also take
// what Open returns for a workbook or a NumPy file.
func Open(name string, stdin io.Reader) (io.ReadCloser, error) {
	file := io.NopCloser(stdin)
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
	}
	opened, err := decode(file)
	if err != nil {
		_ = file.Close() // only read from
		return nil, inFile(name, err)
	}
	return opened, nil
}

func decode(file io.ReadCloser) (io.ReadCloser, error) {
	in := bufio.NewReaderSize(file, 1<<16)
	head, err := in.Peek(8)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, cause(err)
	}
	if bytes.HasPrefix(head, []byte{0x1f, 0x8b}) {
		packed := &counter{Reader: in}
		unpacked, err := gzip.NewReader(packed)
		if err != nil {
			return nil, fmt.Errorf("the gzip is damaged or cut short: %w", err)
		}
		in = bufio.NewReaderSize(gunzip{packed, &counter{Reader: unpacked}}, 1<<16)
		head, _ = in.Peek(8) // the next read meets the same error
	}
	if isReadableBinary(head) {
		return binaryFile{in, file}, nil
	}
	for _, b := range binaries {
		if bytes.HasPrefix(head, []byte(b.magic)) {
			return nil, errors.New("this is not text but " + b.what)
		}
	}
	var decoded io.Reader = in
	if len(head) > 0 && head[0] >= utf8.RuneSelf { // as a byte order mark starts; plain text is spared the copying
		decoded = transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	}
	text := &guard{r: &newlines{r: decoded}}
	return struct {
		io.Reader
		io.Closer
	}{text, file}, nil
}

// A binaryFile gives its content to [readSource] alone, and an error to those who want text.
type binaryFile struct {
	content io.Reader
	io.Closer
}

func (binaryFile) Read([]byte) (int, error) {
	return 0, errors.New("this is not text but a zip archive, a workbook (.xlsx) or a NumPy file")
}

// maxUnpacked returns the size to which a gzip or a zip archive of the given size may expand.
func maxUnpacked(packed int64) int64 { return gzipAllowance + gzipRatio*packed }

// gunzip holds a gzip to its limit, and says in its errors that the gzip is at fault.
type gunzip struct{ packed, unpacked *counter }

func (g gunzip) Read(p []byte) (int, error) {
	n, err := g.unpacked.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, errors.New("the gzip is damaged or cut short: " + err.Error())
	}
	if g.unpacked.n > maxUnpacked(g.packed.n) {
		return 0, fmt.Errorf("the gzip expands past the limit of %d MiB plus %d times its size; "+
			"if it is sound, unpack it first", gzipAllowance>>20, gzipRatio)
	}
	return n, err
}

// newlines turns "\r\n" and a lone "\r" into "\n".
type newlines struct {
	r       io.Reader
	afterCR bool
}

func (l *newlines) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !l.afterCR {
			kept = append(kept, b)
		}
		l.afterCR = b == '\r'
	}
	return len(kept), err
}

type counter struct {
	io.Reader
	n int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n += int64(n)
	return n, err
}

// guard holds text to the limits as it streams by.
type guard struct {
	r     io.Reader
	lines int // complete so far
	run   int // bytes since the last line ended
}

func (g *guard) Read(p []byte) (int, error) {
	n, err := g.r.Read(p)
	p = p[:n]
	if i := bytes.IndexByte(p, 0); i >= 0 {
		return 0, errorAt(g.lines+bytes.Count(p[:i], []byte{'\n'})+1,
			"a zero byte: this is a binary file, or UTF-16 with no byte order mark; save it as UTF-8 text")
	}
	line, _, ended := bytes.Cut(p, []byte{'\n'})
	g.run += len(line)
	if g.run > maxLine {
		err = fmt.Errorf("the line is longer than the limit of %d MiB", maxLine>>20)
	} else if ended {
		g.lines += bytes.Count(p, []byte{'\n'})
		g.run = n - 1 - bytes.LastIndexByte(p, '\n')
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, errorAt(g.lines+1, "%w", cause(err))
	}
	return n, err
}
