package format

import (
	"bufio"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// marketLineLength is the most bytes that we put on a line. The format allows 1,024.
const marketLineLength = 1000

// writeMatrixMarket writes the coordinate form.
func writeMatrixMarket(out io.Writer, m Matrix) error {
	w := bufio.NewWriter(out)
	var (
		values   []*big.Rat // distinct, in order of appearance
		printed  = map[*big.Rat]string{}
		entries  int
		integers = !m.Transitions && !m.Floats
	)
	spell := shortDecimal
	if m.Floats {
		spell = nearestFloat
	}
	for i := range m.Rows {
		for _, c := range m.Row(i) {
			entries++
			if _, seen := printed[c.Value]; !seen {
				printed[c.Value] = spell(c.Value)
				values = append(values, c.Value)
				integers = integers && c.Value.IsInt() && printed[c.Value] != ""
			}
		}
	}
	field := "real"
	if integers {
		field = "integer"
	}
	fmt.Fprintf(w, "%%%%MatrixMarket matrix coordinate %s general\n", field)
	writeNames(w, rowComment, m.RowNames)
	if !m.Transitions {
		writeNames(w, columnComment, m.ColNames)
	}
	writeFractions(w, values, printed)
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

// shortDecimal spells a value exactly, or returns "" if it is no short decimal.
func shortDecimal(value *big.Rat) string {
	const maxPlaces, maxBits = 20, 2048
	places, exact := value.FloatPrec()
	if !exact || places > maxPlaces || value.Num().BitLen() > maxBits {
		return ""
	}
	return value.FloatString(places)
}

// writeFractions gives each value that is not yet printed a decimal of its own, and writes the comment
// that ties the two. Fractions that round alike are told apart by a serial number in their last digits.
func writeFractions(w io.Writer, values []*big.Rat, printed map[*big.Rat]string) {
	decimals := map[string]string{} // by fraction
	uses := map[string]int{}        // of each rounding
	for _, value := range values {
		if printed[value] != "" {
			continue
		}
		fraction := value.RatString()
		if decimals[fraction] == "" {
			rounded := new(big.Float).SetPrec(128).SetRat(value).Text('e', 17)
			decimals[fraction] = rounded
			if serial := uses[rounded]; serial > 0 {
				decimals[fraction] = strings.Replace(rounded, "e", fmt.Sprintf("%012de", serial), 1)
			}
			uses[rounded]++
			writeComment(w, exactComment+decimals[fraction]+" "+fraction)
		}
		printed[value] = decimals[fraction]
	}
}

func writeNames(w io.Writer, comment string, names graphs.Labels) {
	for i, name := range names {
		writeComment(w, fmt.Sprintf("%s%d %q", comment, i+1, name))
	}
}

// writeComment writes a comment on as many lines as it needs.
func writeComment(w io.Writer, text string) {
	const room = marketLineLength - len(moreComment) - len(`\`)
	for len(text) > room {
		end := room
		for !utf8.RuneStart(text[end]) {
			end--
		}
		fmt.Fprintf(w, "%s\\\n%s", text[:end], moreComment)
		text = text[end:]
	}
	fmt.Fprintln(w, text)
}
