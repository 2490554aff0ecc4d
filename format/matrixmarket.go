package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Matrix Market holds neither names nor fractions, so these comments carry them.
// Other readers pass over them and get the nearest floats.
const (
	rowComment    = "% oddwalk row "    // 1 "name"
	columnComment = "% oddwalk column " // 1 "name"
	exactComment  = "% oddwalk exact "  // 3.3333333333333333e-01 1/3

	// A comment that is too long for a line ends in a backslash, and goes on in one of these.
	moreComment = "% oddwalk more "
)

func isMatrixMarket(text string) bool {
	const banner = "matrixmarket"
	text = strings.TrimSpace(text)
	rest := strings.TrimLeft(text, "%")
	return rest != text && strings.EqualFold(rest[:min(len(rest), len(banner))], banner)
}

// marketReader holds a Matrix Market file as it is read.
type marketReader struct {
	Table
	dense, pattern bool
	symmetry       string
	promised, read int64 // entries
	row, col       int   // of a dense file's next entry
	numbers        numbers
	exact          map[string]*big.Rat // by the decimal that stands for it
	unfinished     strings.Builder     // a comment that goes on in the next line
	line, lastLine int                 // the numbers of the current line, and of the last that was not blank
	fields         record
	threads        int
}

func readMatrixMarket(text string) (*Table, error) {
	t, err := streamMatrixMarket(strings.NewReader(text), 1)
	if err != nil {
		return nil, err
	}
	return t.unpack(), nil
}

// streamMatrixMarket reads a file a block at a time, and leaves its entries packed.
func streamMatrixMarket(r io.Reader, threads int) (*Table, error) {
	m := marketReader{Table: Table{Format: "mtx"}, exact: map[string]*big.Rat{}, threads: threads}
	if err := m.readLines(r); err != nil {
		return nil, err
	}
	switch {
	case m.Rows == nil:
		return nil, errorAt(m.lastLine, "the file ends before its line of sizes")
	case m.read < m.promised:
		return nil, cutShort(m.lastLine, m.read, m.promised)
	case m.RowNames != nil && len(m.RowNames) != len(m.Rows), m.ColNames != nil && len(m.ColNames) != m.Cols:
		return nil, errors.New("the names in the comments do not match the size of the matrix")
	}
	m.finishEntries("Matrix Market matrix", !m.pattern)
	t := m.Table
	return &t, cmp.Or(ownNames(t.RowNames), ownNames(t.ColNames))
}

// anyLine reads the next line, which has no blanks at its ends.
func (m *marketReader) anyLine(line string) error {
	m.line++
	if line == "" {
		return nil
	}
	m.lastLine = m.line
	switch {
	case m.symmetry == "":
		return m.banner(line)
	case isComment(line) || m.unfinished.Len() > 0:
		return m.commentLine(line)
	case m.Rows == nil:
		return m.size(strings.Fields(line))
	}
	m.fields.fields = m.fields.fields[:0]
	m.fields.splitBlanks(line)
	return m.entry(m.fields.fields)
}

func (m *marketReader) banner(line string) error {
	words := strings.Fields(strings.ToLower(line))
	if len(words) != 5 || words[1] != "matrix" || words[2] != "coordinate" && words[2] != "array" ||
		!slices.Contains([]string{"general", "symmetric", "skew-symmetric", "hermitian"}, words[4]) {
		return fmt.Errorf("%s is not a Matrix Market banner such as %q",
			show(line), "%%MatrixMarket matrix coordinate real general")
	}
	if words[3] == "complex" {
		return errors.New("a complex matrix is not read")
	}
	m.dense = words[2] == "array"
	m.pattern = words[3] == "pattern"
	m.symmetry = words[4]
	return nil
}

// commentLine joins the lines of a comment that oddwalk wrote, and passes over any other.
func (m *marketReader) commentLine(line string) error {
	if m.unfinished.Len() > 0 {
		var continues bool
		if line, continues = strings.CutPrefix(line, moreComment); !continues {
			return fmt.Errorf("expected %q, since the comment above ends in a backslash", moreComment)
		}
	} else if !slices.ContainsFunc([]string{rowComment, columnComment, exactComment}, func(start string) bool {
		return strings.HasPrefix(line, start)
	}) {
		return nil
	}
	part, goesOn := strings.CutSuffix(line, `\`)
	m.unfinished.WriteString(part)
	if goesOn {
		return nil
	}
	defer m.unfinished.Reset()
	m.fractions = true // oddwalk writes no rounded entry without its fraction
	return m.comment(m.unfinished.String())
}

// comment reads a name, or the fraction that a decimal stands for.
func (m *marketReader) comment(line string) error {
	if rest, ok := strings.CutPrefix(line, exactComment); ok {
		printed, fraction, _ := strings.Cut(rest, " ")
		rough, err := m.numbers.parse(printed)
		if err != nil {
			return err
		}
		if m.exact[printed], err = m.numbers.parse(fraction); err != nil {
			return err
		}
		if rough.Sign() == 0 || !near(new(big.Rat).Quo(m.exact[printed], rough), printingError) {
			return fmt.Errorf("%s is not a rounding of %s", show(printed), show(fraction))
		}
		return nil
	}
	names := &m.RowNames
	rest, ok := strings.CutPrefix(line, rowComment)
	if !ok {
		rest = strings.TrimPrefix(line, columnComment)
		names = &m.ColNames
	}
	number, quoted, _ := strings.Cut(rest, " ")
	name, err := strconv.Unquote(quoted)
	if err != nil || number != strconv.Itoa(len(*names)+1) {
		return fmt.Errorf("expected the number %d and a name in quotes", len(*names)+1)
	}
	*names = append(*names, name)
	return nil
}

var errNoSizes = errors.New("expected the line of sizes: rows, columns and, unless the banner says array, entries")

func (m *marketReader) size(fields []string) error {
	if m.dense && len(fields) != 2 || !m.dense && len(fields) != 3 || !all(fields, isNatural) {
		return errNoSizes
	}
	rows, _ := natural(fields[0])
	cols, _ := natural(fields[1])
	switch {
	case m.symmetry != "general" && rows != cols:
		return fmt.Errorf("a %s matrix must be square, not %d×%d", m.symmetry, rows, cols)
	case !m.dense:
		m.promised, _ = natural(fields[2])
	case m.symmetry == "general":
		m.promised = rows * cols
	case m.symmetry == "skew-symmetric":
		m.promised, m.row = rows*(rows-1)/2, 1
	default:
		m.promised = rows * (rows + 1) / 2
	}
	return m.startEntries(rows, cols, m.promised, m.threads)
}

func (m *marketReader) entry(fields []string) error {
	m.read++
	if m.read > m.promised {
		return fmt.Errorf("there are more entries than the %d that the line of sizes promises", m.promised)
	}
	i, j, text := m.row, m.col, "1"
	switch {
	case m.dense && len(fields) == 1:
		text = fields[0]
		m.row++
		if m.row == len(m.Rows) { // down each column, from the diagonal if one triangle is stored
			m.row, m.col = 0, m.col+1
			if m.symmetry == "skew-symmetric" {
				m.row = m.col + 1
			} else if m.symmetry != "general" {
				m.row = m.col
			}
		}
	case m.dense:
		return errors.New("expected one value on the line")
	case len(fields) != 3 && (!m.pattern || len(fields) != 2):
		return errors.New("expected a row, a column and, unless the banner says pattern, a value")
	default:
		row, rowOK := natural(fields[0])
		col, colOK := natural(fields[1])
		if !rowOK || !colOK || row < 1 || col < 1 || row > int64(len(m.Rows)) || col > int64(m.Cols) {
			return fmt.Errorf("row %s, column %s is outside the %d×%d matrix, which counts from 1",
				show(fields[0]), show(fields[1]), len(m.Rows), m.Cols)
		}
		i, j = int(row-1), int(col-1)
		if len(fields) == 3 {
			text = fields[2]
		}
	}
	if exact := m.exact[text]; exact != nil {
		m.put(i, j, m.packed.hold(exact))
		return nil
	}
	value, err := m.packed.parse(withExponentE(text), &m.numbers)
	m.fractions = m.fractions || isFraction(text)
	m.put(i, j, value)
	return err
}

// put adds an entry, and its mirror image if one triangle is stored.
func (m *marketReader) put(i, j int, value decimal) {
	m.packed.add(i, j, value)
	if m.symmetry == "general" || i == j {
		return
	}
	if m.symmetry == "skew-symmetric" {
		value = m.packed.hold(new(big.Rat).Neg(m.packed.value(value)))
	}
	m.packed.add(j, i, value)
}

// withExponentE respells Fortran's 5.0D-01 as 5.0E-01.
func withExponentE(text string) string {
	if i := strings.IndexAny(text, "dD"); i > 0 && isNumber(text[:i]) {
		return text[:i] + "E" + text[i+1:]
	}
	return text
}
