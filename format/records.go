package format

import (
	"bufio"
	"encoding/csv"
	"errors"
	"iter"
	"slices"
	"strings"
)

// A record is one row of delimited text, with its fields trimmed and unquoted.
type record struct {
	line   int
	fields []string
	quoted uint64 // which of the first 64 fields stood in quotes
	spaced bool   // it was split at blanks, in a file that is otherwise split at tabs
}

func (r record) isQuoted(i int) bool { return r.quoted>>i&1 == 1 }

func (r record) clone() record {
	r.fields = slices.Clone(r.fields)
	return r
}

// filled returns the number of fields that are not empty.
func (r record) filled() int { return count(r.fields, func(f string) bool { return f != "" }) }

func count[T any](list []T, test func(T) bool) int {
	n := 0
	for _, x := range list {
		if test(x) {
			n++
		}
	}
	return n
}

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !test(x) })
}

// lines yields the lines that are not blank, trimmed, with their numbers.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			line = strings.TrimSpace(line)
			if line != "" && !yield(number, line) {
				return
			}
		}
	}
}

// isComment also holds for the fence round text that was pasted from Markdown.
func isComment(line string) bool {
	return line != "" && (line[0] == '#' && !isCellError(line) || line[0] == '%' || strings.HasPrefix(line, "```") && !isGraph6Line(line))
}

// isGraph6Line tells 33 vertices, which start with a backquote too, from a fence.
func isGraph6Line(line string) bool { return len(line) == 1+33*32/2/6 }

// firstLines returns up to n lines that are neither blank nor comments.
func firstLines(text string, n int) []string {
	var sample []string
	for _, line := range lines(text) {
		if !isComment(line) {
			sample = append(sample, line)
			if len(sample) == n {
				break
			}
		}
	}
	return sample
}

// blank as a separator stands for any run of spaces and tabs.
const blank = ' '

// delimited is text together with what separates its fields.
type delimited struct {
	text      string
	separator byte
	// comments says whether marked lines are comments. If it is Auto, one that is as wide as a row is an error.
	comments Choice
	// The rows leave out this many lines at the top, and this many empty columns on the left.
	skipped, margin int
}

// below returns the text that lies below a line.
func (d delimited) below(line int) delimited {
	d.skipped = line
	return d
}

// isMarked recognises a line such as "#jazz kim", which has no blank after the mark of a comment.
func isMarked(line string) bool {
	return len(line) > 1 && line[0] != '`' && isComment(line) && !strings.ContainsAny(line[1:2], " \t,;|#%")
}

// newDelimited picks the separator that splits the most of the first lines into
// equally many fields. A semicolon wins a tie with a comma, which is then decimal.
func newDelimited(text string) delimited {
	if len(text) > 5 && strings.HasPrefix(text, "sep=") && text[5] == '\n' { // Excel's own hint
		return delimited{text: text[5:], separator: text[4]}
	}
	sample := firstLines(text, 40)
	for i, line := range sample {
		sample[i] = bare(line)
	}
	sample = slices.DeleteFunc(sample, func(line string) bool { return !strings.ContainsAny(line, " \t,;|") })
	d := delimited{text: text, separator: blank}
	best := max(0, len(sample)-1) / 2
	for _, separator := range []byte("\t;,|") {
		alike := map[int]int{}
		for _, line := range sample {
			if separator == '\t' && mixesBlanks(line) || separator == ',' && hasDecimalCommas(line) ||
				separator == ';' && strings.Index(line, ";") == len(line)-1 {
				continue
			}
			if n := strings.Count(line, string(separator)); n > 0 {
				if separator == '\t' {
					n = 1 // tabs also align, and are lost at the ends of a trimmed line
				}
				alike[n]++
				if alike[n] > best {
					d.separator, best = separator, alike[n]
				}
			}
		}
	}
	if d.separator == blank { // ragged rows are better reported as such than as one wide field
		for _, separator := range []byte(";,") {
			if 2*count(sample, func(line string) bool {
				return strings.Contains(line, string(separator)) && !strings.ContainsAny(line, " \t")
			}) > len(sample) {
				return delimited{text: text, separator: separator}
			}
		}
	}
	return d
}

// bare returns a line with whatever stands in quotes or brackets replaced by a
// letter, and without a comment at its end or a tab that only follows a separator.
func bare(line string) string {
	// In CSV a backslash escapes nothing, so it may end a quoted field.
	line = strings.TrimSuffix(strings.ReplaceAll(line+",", `\",`, `x",`), ",")
	var out strings.Builder
	for i, grouping := 0, true; i < len(line) && !strings.HasPrefix(line[i:], " # "); i++ {
		c := line[i]
		if grouping && opensGroup(c) {
			if n := groupLength(line[i:]); n > 0 {
				c, i = 'x', i+n-1
			} else {
				grouping = false
			}
		}
		if c != '\t' || i == 0 || line[i-1] != ',' && line[i-1] != ';' {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// mixesBlanks recognises numbers with now spaces and now tabs between them.
func mixesBlanks(line string) bool {
	return all(strings.Fields(line), isNumber) && slices.ContainsFunc(strings.Split(line, "\t"), func(field string) bool {
		_, grouped := ungroup(field, ' ')
		return !grouped && strings.Contains(strings.TrimSpace(field), " ")
	})
}

// hasDecimalCommas recognises a row such as "0,5 0,5", "a|0,5" or "a b 0,5", but not "site 1,5".
func hasDecimalCommas(line string) bool {
	fields := strings.Fields(strings.ReplaceAll(line, "|", " "))
	if len(fields) < 2 || len(fields) == 2 && !isNumber(fields[0]) && !strings.Contains(line, "|") {
		return false
	}
	return all(fields, func(f string) bool {
		return !strings.Contains(f, ",") || isNumber(f) && strings.Count(f, ",") == 1 && f[0] != ','
	})
}

func opensGroup(c byte) bool { return c == '"' || c == '(' || c == '[' || c == '{' }

// groupLength returns the length of the quoted or bracketed text at the start, or 0 if it never closes.
func groupLength(text string) int {
	depth := 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case text[0] != '"':
			switch c {
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth--
				if depth < 0 {
					return i + 1
				}
			}
		case c == '\\' || c == '"' && strings.HasPrefix(text[i+1:], `"`):
			i++
		case c == '"':
			return i + 1
		}
	}
	return 0
}

// records yields the rows that hold anything, less comments. A row's fields are
// overwritten by the next. An error ends the sequence.
func (d delimited) records() iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		var (
			row    record
			buffer = new(bufio.Reader) // which takes memory only if a row needs it
			width  int                 // of the last row
		)
		for rest, next := d.text, 1; rest != ""; next++ {
			line, after, _ := strings.Cut(rest, "\n")
			if trimmed := strings.TrimSpace(line); isComment(trimmed) && (d.comments != No || !isMarked(trimmed)) {
				attached := d.comments == Auto && len(trimmed) > 1 && (isLetter(trimmed[1]) || isDigit(trimmed[1]))
				if attached && d.separator != blank && width > 1 && strings.Count(line, string(d.separator))+1 == width {
					const advice = "put a space after the mark, or the label in quotes"
					yield(record{}, errorAt(next, "%s may be a comment or a row: %s", show(trimmed), advice))
					return
				}
				rest = after
				continue
			}
			if row = (record{line: next, fields: row.fields[:0]}); !row.splitLine(line, d.separator) {
				n, err := row.splitQuoted(buffer, rest, d.separator)
				if err != nil {
					yield(record{}, err)
					return
				}
				next += strings.Count(strings.TrimSuffix(rest[:n], "\n"), "\n")
				after = rest[n:]
			}
			rest = after
			if row.filled() == 0 || row.line <= d.skipped || d.separator == '|' && isRule(line) {
				continue
			}
			width = len(row.fields)
			if d.margin > 0 {
				if width <= d.margin || strings.Join(row.fields[:d.margin], "") != "" {
					yield(record{}, errorAt(row.line, "the row starts further left than the rows at the top"))
					return
				}
				row.fields = slices.Delete(row.fields, 0, d.margin)
				row.quoted >>= d.margin
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}

// isRule recognises the line under the header of a Markdown table.
func isRule(line string) bool {
	return strings.Contains(line, "---") && strings.Trim(line, "|-: \r") == ""
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }

// splitLine splits a line, unless quotes hide a separator, a quote or a line's end.
func (r *record) splitLine(line string, separator byte) bool {
	if separator == blank || separator == '\t' && !strings.Contains(line, "\t") {
		r.spaced = separator == '\t'
		r.splitBlanks(strings.TrimSpace(line))
		return true
	}
	for more := true; more; {
		end := strings.IndexByte(line, separator)
		more = end >= 0
		if !more {
			end = len(line)
		}
		field := strings.TrimSpace(line[:end])
		if strings.HasPrefix(field, `"`) {
			if len(field) < 3 || strings.IndexByte(field[1:], '"') != len(field)-2 {
				return false
			}
			field = field[1 : len(field)-1]
			r.quoted |= 1 << len(r.fields)
		}
		r.fields = append(r.fields, unguard(field))
		if more {
			line = line[end+1:]
		}
	}
	return true
}

// splitQuoted reads a CSV record, which may span lines, and returns its length.
func (r *record) splitQuoted(buffer *bufio.Reader, text string, separator byte) (int, error) {
	buffer.Reset(strings.NewReader(text))
	in := csv.NewReader(buffer)
	in.Comma = rune(separator)
	in.TrimLeadingSpace = separator != '\t'
	fields, err := in.Read()
	if errors.Is(err, csv.ErrQuote) || errors.Is(err, csv.ErrBareQuote) {
		return 0, errorAt(r.line, "a quote is not closed, or stands inside a field (write it twice, in a quoted field)")
	} else if err != nil {
		return 0, errorAt(r.line, "%w", err)
	}
	r.fields = fields
	at := 1 // the line with which the text starts
	for i, field := range fields {
		line, column := in.FieldPos(i)
		for ; at < line; at++ {
			_, text, _ = strings.Cut(text, "\n")
		}
		if strings.HasPrefix(text[column-1:], `"`) {
			r.quoted |= 1 << i
		} else {
			field = strings.TrimSpace(field)
		}
		fields[i] = unguard(field)
	}
	return int(in.InputOffset()), nil
}

// splitBlanks splits at runs of blanks, keeping together what stands in quotes
// or brackets: networkx writes the edges of a grid as "(0, 0) (0, 1) {}".
func (r *record) splitBlanks(line string) {
	line = strings.TrimSuffix(line, ";")
	for grouping := true; line != ""; {
		if isComment(line) && len(r.fields) > 0 && (len(line) == 1 || isBlank(line[1]) || len(r.fields) >= 2 && isNumber(r.fields[len(r.fields)-1])) {
			return
		}
		group := 0
		if grouping && opensGroup(line[0]) {
			group = groupLength(line)
			grouping = group > 0
		}
		end := group
		for end < len(line) && !isBlank(line[end]) {
			end++
		}
		field := line[:end]
		if end == group && field[0] == '"' {
			r.quoted |= 1 << len(r.fields)
			field = field[1 : end-1]
			if strings.ContainsAny(field, `"\`) {
				field = strings.NewReplacer(`\"`, `"`, `""`, `"`, `\\`, `\`).Replace(field)
			}
		}
		r.fields = append(r.fields, field)
		for end < len(line) && isBlank(line[end]) {
			end++
		}
		line = line[end:]
	}
}

var errNoRows = errors.New("the file holds nothing but comments")

// head returns copies of the first n records, or of all if n is negative.
func (d delimited) head(n int) ([]record, error) {
	var rows []record
	if n < 0 {
		rows = make([]record, 0, min(strings.Count(d.text, "\n"), MaxVertices)+1)
	}
	cells := 0
	for row, err := range d.records() {
		if err != nil {
			return nil, err
		}
		cells += len(row.fields)
		if cells > MaxEdges || len(rows) > MaxVertices {
			return nil, errorAt(row.line, "the limits are %d rows and %d cells; Matrix Market stores only the cells that are not 0", MaxVertices, MaxEdges)
		}
		rows = append(rows, row.clone())
		if len(rows) == n {
			break
		}
	}
	if len(rows) == 0 {
		return nil, errNoRows
	}
	return rows, nil
}

func trimEnd(fields []string) []string {
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

func column(rows []record, j int) []string {
	fields := make([]string, len(rows))
	for i, row := range rows {
		fields[i] = fieldAt(row.fields, j)
	}
	return fields
}

// repeated returns the place of the first name that was seen before, or -1.
func repeated(names []string) int {
	seen := make(map[string]bool, len(names))
	for i, name := range names {
		if seen[name] {
			return i
		}
		seen[name] = true
	}
	return -1
}
