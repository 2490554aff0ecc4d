package format

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// binaries are the formats that are refused by name, by their first bytes.
var binaries = []struct{ magic, what string }{
	{"PK\x03\x04", "a zip archive or a spreadsheet (.xlsx, .ods); save the sheet as CSV, or unpack it"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook (.xls); save the sheet as CSV"},
	{"BZh91AY", "compressed with bzip2; unpack it, or use gzip"},
	{"\xfd7zXZ", "compressed with xz; unpack it, or use gzip"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"},
	{"\x93NUMPY", "a NumPy array (.npy); write it with numpy.savetxt"},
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
// out of all proportion.
func Open(name string, stdin io.Reader) (io.ReadCloser, error) {
	file := io.NopCloser(stdin)
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
	}
	text, err := decode(file)
	if err != nil {
		_ = file.Close() // only read from
		return nil, inFile(name, err)
	}
	return struct {
		io.Reader
		io.Closer
	}{text, file}, nil
}

func decode(r io.Reader) (io.Reader, error) {
	in := bufio.NewReaderSize(r, 1<<16)
	head, err := in.Peek(8)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, cause(err)
	}
	text := &guard{}
	if bytes.HasPrefix(head, []byte{0x1f, 0x8b}) {
		text.packed = &counter{Reader: in}
		unpacked, err := gzip.NewReader(text.packed)
		if err != nil {
			return nil, fmt.Errorf("the gzip is damaged or cut short: %w", err)
		}
		in = bufio.NewReaderSize(gunzip{unpacked}, 1<<16)
		head, _ = in.Peek(8) // the next read meets the same error
	}
	for _, b := range binaries {
		if bytes.HasPrefix(head, []byte(b.magic)) {
			return nil, errors.New("this is not text but " + b.what)
		}
	}
	text.r = &newlines{r: transform.NewReader(in, unicode.BOMOverride(transform.Nop))}
	return text, nil
}

// gunzip says in its errors that the gzip is at fault.
type gunzip struct{ io.Reader }

func (f gunzip) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = errors.New("the gzip is damaged or cut short: " + err.Error())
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
	r      io.Reader
	packed *counter // nil unless the file is a gzip
	size   int64
	lines  int // complete so far
	run    int // bytes since the last line ended
}

func (g *guard) Read(p []byte) (int, error) {
	n, err := g.r.Read(p)
	p = p[:n]
	if i := bytes.IndexByte(p, 0); i >= 0 {
		return 0, errorAt(g.lines+bytes.Count(p[:i], []byte{'\n'})+1, "a zero byte: this is a binary file, or UTF-16 with no byte order mark; save it as UTF-8 text")
	}
	g.size += int64(n)
	line, _, ended := bytes.Cut(p, []byte{'\n'})
	if g.run += len(line); ended && g.run <= maxLine {
		g.lines, g.run = g.lines+bytes.Count(p, []byte{'\n'}), n-1-bytes.LastIndexByte(p, '\n')
	}
	switch {
	case g.run > maxLine:
		err = fmt.Errorf("the line is longer than the limit of %d MiB", maxLine>>20)
	case g.packed != nil && g.size > gzipAllowance+gzipRatio*g.packed.n:
		err = fmt.Errorf("the gzip expands past the limit of %d MiB plus %d times its size; if it is sound, unpack it first", gzipAllowance>>20, gzipRatio)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, errorAt(g.lines+1, "%w", cause(err))
	}
	return n, err
}

// readText returns all of a file, with every line ending as "\n".
func readText(r io.Reader, _ string) (string, error) {
	r = &newlines{r: r}
	var pieces []string // joined only at the end, so that endless input takes no more than the limit
	for size, buffer := 0, make([]byte, 1<<16); ; {
		n, err := r.Read(buffer)
		if pieces, size = append(pieces, string(buffer[:n])), size+n; size > maxText {
			return "", fmt.Errorf("the text is longer than the limit of %d MiB", maxText>>20)
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
	}
	text := strings.Join(pieces, "")
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the file is empty")
	}
	return text, nil
}
