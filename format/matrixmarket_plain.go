package format

import (
	"bufio"
	"bytes"
	"io"
)

// This file is the fast form of [marketReader.entry], for plain lines such as "12 7 2.5e-01". They can be scanned
// with no knowledge of the lines before, and so on several threads.

// A marketChunk is some whole lines of a file, of which the first few may have been scanned.
type marketChunk struct {
	text    []byte
	scanned int        // the length of the plain lines at the start of the text
	lines   int        // their number
	entries packedRows // theirs, counted from 0
	rows    int        // the greatest row in them, counted from 1
	cols    int
}

// readLines reads all of a file.
func (m *marketReader) readLines(r io.Reader) error {
	const blockSize, chunkSize = 1 << 16, 1 << 18
	blocks := bufio.NewScanner(r)
	blocks.Buffer(make([]byte, blockSize), maxText)
	blocks.Split(wholeLines)
	size := 0
	take := func(c *marketChunk) bool {
		c.text = c.text[:0]
		for len(c.text) < chunkSize && blocks.Scan() && blocks.Err() == nil {
			c.text = append(c.text, blocks.Bytes()...)
		}
		size += len(c.text)
		return len(c.text) > 0 && size <= maxText
	}
	if err := pipeline(m.threads, take, (*marketChunk).scan, m.chunk); err != nil {
		return errorAt(m.line, "%w", err)
	}
	if size > maxText {
		return errTooLong
	}
	return blocks.Err()
}

// wholeLines is a [bufio.SplitFunc] that takes as many whole lines as there are.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// chunk reads a chunk that has been scanned: a run of plain lines, then one other line, and so on.
func (m *marketReader) chunk(c *marketChunk) error {
	whole := c.text
	defer func() { c.text = whole }()
	for len(c.text) > 0 {
		others := 1
		if m.addPlain(c) {
			c.text = c.text[c.scanned:]
		} else if m.Rows != nil { // the line of sizes looks plain too
			others += c.lines
		}
		for ; others > 0 && len(c.text) > 0; others-- {
			var line []byte
			line, c.text, _ = bytes.Cut(c.text, []byte{'\n'})
			if err := m.anyLine(string(bytes.TrimSpace(line))); err != nil {
				return err
			}
		}
		c.scan()
	}
	return nil
}

// addPlain adds the entries that were scanned, and reports whether they were all that they seemed.
func (m *marketReader) addPlain(c *marketChunk) bool {
	if c.lines == 0 || m.dense || len(m.exact) > 0 || m.unfinished.Len() > 0 ||
		m.read+int64(c.lines) > m.promised || c.rows > len(m.Rows) || c.cols > m.Cols {
		return false
	}
	m.read += int64(c.lines)
	m.line += c.lines
	m.lastLine = m.line
	if m.symmetry == "general" {
		m.packed.addAll(&c.entries)
		return true
	}
	for e, row := range c.entries.rows {
		m.put(int(row), int(c.entries.cols[e]), c.entries.at(e))
	}
	return true
}

// scan scans the plain lines at the start of the text.
func (c *marketChunk) scan() {
	text := c.text
	c.scanned, c.lines, c.rows, c.cols = 0, 0, 0, 0
	c.entries.reset()
	for {
		row, i := scanIndex(text, c.scanned)
		col, i := scanIndex(text, i)
		value, i, ok := scanDecimal(text, i)
		if !ok || i == len(text) || text[i] != '\n' || row < 1 || col < 1 {
			return
		}
		c.entries.add(row-1, col-1, value)
		c.rows = max(c.rows, row)
		c.cols = max(c.cols, col)
		c.scanned = i + 1
		c.lines++
	}
}

// scanIndex reads a whole number of up to eight digits, and the blanks after it. It returns 0 if either is missing.
func scanIndex(text []byte, i int) (index, end int) {
	if i+8 > len(text) {
		return 0, i
	}
	digits, length := leadingDigits(wordAt(text, i))
	end = i + length
	for end < len(text) && isBlank(text[end]) {
		end++
	}
	if end == i+length {
		return 0, end
	}
	return int(digits), end
}
