package format

import (
	"bytes"
	"compress/gzip"
	"io"
	"testing"
)

func zipped(t *testing.T, data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := w.Write(data); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func readAll(stdin io.Reader) (string, error) {
	r, err := Open("-", stdin)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(r)
	return string(data), err
}

func TestOpen(t *testing.T) {
	for _, data := range []string{"é\n", "\xef\xbb\xbfé\n", "\xff\xfe\xe9\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
		for _, file := range [][]byte{[]byte(data), zipped(t, []byte(data))} {
			if text, err := readAll(bytes.NewReader(file)); text != "é\n" || err != nil {
				t.Errorf("%q: got %q, %v", file, text, err)
			}
		}
	}
	whole := zipped(t, bytes.Repeat([]byte("0 1\n"), 100))
	for data, want := range map[string]string{
		"PK\x03\x04....":                    ".xlsx",
		"0 1\n1\x002":                       "line 2: a zero byte",
		string(whole[:len(whole)-9]):        "gzip is damaged or cut short",
		string(whole[:12]):                  "gzip is damaged or cut short",
		string(zipped(t, []byte("RDX3\n"))): "R data",
	} {
		_, err := readAll(bytes.NewReader([]byte(data)))
		wantError(t, want, err, want)
	}
}

// endless repeats its data for ever.
type endless struct {
	data []byte
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.data[e.at:])
	e.at = (e.at + n) % len(e.data)
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	for want, data := range map[string][]byte{
		"gzip expands past the limit": zipped(t, bytes.Repeat([]byte("0 1\n"), 1<<18)),
		"line is longer":              bytes.Repeat([]byte("?"), 1<<16),
	} {
		r, err := Open("-", &endless{data: data})
		if err == nil {
			_, err = io.Copy(io.Discard, r)
		}
		wantError(t, want, err, want)
	}
}
