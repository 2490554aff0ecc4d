package format

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// Matrix Market holds neither names nor fractions, so these comments carry them.
// Other readers pass over them and get the nearest floats.
const (
	rowComment    = "% oddwalk row "    // 1 "name"
	columnComment = "% oddwalk column " // 1 "name"
	exactComment  = "% oddwalk exact "  // 3.3333333333333333e-01 1/3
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
	exact          map[string]*big.Rat
}

func readMatrixMarket(text string) (*Table, error) {
	m := marketReader{Table: Table{Format: "mtx"}, exact: map[string]*big.Rat{}}
	var row record
	for number, line := range lines(text) {
		var err error
		switch row.fields, row.line = row.fields[:0], number; {
		case m.symmetry == "":
			err = m.banner(line)
		case isComment(line):
			err = m.comment(line)
		case m.Rows == nil:
			err = m.size(strings.Fields(line))
		default:
			row.splitBlanks(line)
			err = m.entry(row.fields)
		}
		if err != nil {
			return nil, errorAt(number, "%w", err)
		}
	}
	if m.Rows == nil {
		return nil, errorAt(row.line, "the file ends before its line of sizes")
	}
	if m.read < m.promised {
		return nil, errorAt(row.line, "the file ends after %d of the %d entries that it promises: it is cut short", m.read, m.promised)
	}
	if m.RowNames != nil && len(m.RowNames) != len(m.Rows) || m.ColNames != nil && len(m.ColNames) != m.Cols {
		return nil, errors.New("the names in the comments do not match the size of the matrix")
	}
	m.mergeRepeats()
	t := m.Table
	return &t, cmp.Or(ownNames(t.RowNames), ownNames(t.ColNames))
}

func (m *marketReader) banner(line string) error {
	words := strings.Fields(strings.ToLower(line))
	if len(words) != 5 || words[1] != "matrix" || words[2] != "coordinate" && words[2] != "array" ||
		!slices.Contains([]string{"general", "symmetric", "skew-symmetric", "hermitian"}, words[4]) {
		return fmt.Errorf("%s is not a Matrix Market banner such as \"%%%%MatrixMarket matrix coordinate real general\"", show(line))
	}
	if words[3] == "complex" {
		return errors.New("a complex matrix is not read")
	}
	m.dense, m.pattern, m.symmetry = words[2] == "array", words[3] == "pattern", words[4]
	return nil
}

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
		if rest, ok = strings.CutPrefix(line, columnComment); !ok {
			return nil
		}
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
	if err := checkVertices(max(rows, cols)); err != nil {
		return err
	}
	switch {
	case min(rows, cols) == 0:
		return errors.New("the matrix has no rows or no columns")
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
	if m.promised > MaxEdges {
		return errTooManyEdges
	}
	m.Rows, m.Cols = make([][]Cell, rows), int(cols)
	return nil
}

func (m *marketReader) entry(fields []string) error {
	if m.read++; m.read > m.promised {
		return fmt.Errorf("there are more entries than the %d that the line of sizes promises", m.promised)
	}
	i, j, text := m.row, m.col, "1"
	switch {
	case m.dense && len(fields) == 1:
		text = fields[0]
		if m.row++; m.row == len(m.Rows) { // down each column, from the diagonal if one triangle is stored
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
			return fmt.Errorf("row %s, column %s is outside the %d×%d matrix, which counts from 1", show(fields[0]), show(fields[1]), len(m.Rows), m.Cols)
		}
		if i, j = int(row-1), int(col-1); len(fields) == 3 {
			text = fields[2]
		}
	}
	value := m.exact[text]
	if value == nil {
		var err error
		if value, err = m.numbers.parse(text); err != nil || value.Sign() == 0 {
			return err
		}
	}
	m.Rows[i] = append(m.Rows[i], Cell{int32(j), value})
	if m.symmetry != "general" && i != j {
		if m.symmetry == "skew-symmetric" {
			value = new(big.Rat).Neg(value)
		}
		m.Rows[j] = append(m.Rows[j], Cell{int32(i), value})
	}
	return nil
}

// mergeRepeats sorts the rows, and adds up a cell's repeats as SciPy does.
// A pattern has nothing to add.
func (m *marketReader) mergeRepeats() {
	repeats := 0
	for i, row := range m.Rows {
		slices.SortFunc(row, byColumn)
		merged := row[:0]
		for _, c := range row {
			if last := len(merged) - 1; last < 0 || merged[last].Col != c.Col {
				merged = append(merged, c)
			} else if repeats++; !m.pattern {
				merged[last].Value = new(big.Rat).Add(merged[last].Value, c.Value)
			}
		}
		m.Rows[i] = slices.DeleteFunc(merged, func(c Cell) bool { return c.Value.Sign() == 0 })
	}
	if repeats > 0 && !m.pattern {
		m.Notes = append(m.Notes, "entries for the same cell were added up: "+phrase.Count(repeats, "repeat"))
	}
}

// writeMatrixMarket writes the coordinate form.
func writeMatrixMarket(out io.Writer, m Matrix) error {
	w := bufio.NewWriter(out)
	var (
		values  []*big.Rat // distinct, in order of appearance
		printed = map[*big.Rat]string{}
		entries int
		field   = "integer"
	)
	for i := range m.Rows {
		for _, c := range m.Row(i) {
			if entries++; printed[c.Value] == "" {
				printed[c.Value], values = "?", append(values, c.Value)
			}
			if !c.Value.IsInt() {
				field = "real"
			}
		}
	}
	if m.Transitions {
		field = "real"
	}
	fmt.Fprintf(w, "%%%%MatrixMarket matrix coordinate %s general\n", field)
	if writeNames(w, rowComment, m.RowNames); !m.Transitions {
		writeNames(w, columnComment, m.ColNames)
	}
	meaning := map[string]*big.Rat{}
	for _, value := range values {
		if places, exact := value.FloatPrec(); exact && (places <= 20 || value.IsInt()) {
			printed[value] = value.FloatString(places)
			continue
		}
		// Two fractions may round to one float: more digits then tell them apart.
		for digits := 17; ; digits *= 2 {
			text := new(big.Float).SetPrec(uint(4*digits+64)).SetRat(value).Text('e', digits)
			if meaning[text] == nil {
				meaning[text] = value
				fmt.Fprintf(w, "%s%s %s\n", exactComment, text, value.RatString())
			}
			if meaning[text].Cmp(value) == 0 {
				printed[value] = text
				break
			}
		}
	}
	fmt.Fprintf(w, "%d %d %d\n", m.Rows, m.Cols, entries)
	var line []byte
	for i := range m.Rows {
		for _, c := range m.Row(i) {
			line = append(strconv.AppendInt(line[:0], int64(i+1), 10), ' ')
			line = append(strconv.AppendInt(line, int64(c.Col+1), 10), ' ')
			w.Write(append(append(line, printed[c.Value]...), '\n'))
		}
	}
	return w.Flush()
}

func writeNames(w io.Writer, comment string, names graphs.Labels) {
	for i, name := range names {
		fmt.Fprintf(w, "%s%d %q\n", comment, i+1, name)
	}
}
