package format

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/quantity"
)

// isNumber says whether text is spelt like a number, with either decimal mark.
// It tells cells from names; parsing has the last word.
func isNumber(text string) bool {
	digits, previous := false, '/'
	for _, c := range strings.TrimSpace(strings.TrimSuffix(text, "%")) {
		switch {
		case c >= '0' && c <= '9':
			digits = true
		case c == '.' || c == ',':
		case c == '-' || c == '+' || c == '−':
			if previous != '/' && previous != 'e' && previous != 'E' {
				return false
			}
		case digits && (c == 'e' || c == 'E' || c == '/' || strings.ContainsRune(groupMarks[1:], c)):
		default:
			return false
		}
		previous = c
	}
	return digits && (previous == '.' || previous >= '0' && previous <= '9')
}

// groupMarks can only group thousands.
const groupMarks = " \u00a0\u202f'’"

// missingMarks are what programs and people write for no value, in lower case.
var missingMarks = []string{"", "na", "n/a", "<na>", "nan", "null", "none", "missing", ".", "-", "–", "—", "?"}

func isMissing(text string) bool {
	return len(text) <= 7 && (isCellError(text) || slices.Contains(missingMarks, strings.ToLower(text)))
}

// isCellError says whether text starts with one of a spreadsheet's error values.
func isCellError(text string) bool {
	return slices.ContainsFunc([]string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"}, func(e string) bool { return strings.HasPrefix(text, e) })
}

// isText says whether a field can only be a name.
func isText(text string) bool { return !isNumber(text) && !isMissing(text) && infinity(text) == 0 }

// isWord says whether a field is neither a number, a missing value nor a dictionary of networkx.
func isWord(field string) bool { return isText(field) && field[0] != '{' }

func mostlyText(fields []string) bool { return 2*count(fields, isText) > len(fields) }

// isValue says whether a field is spelt like an entry: a number, an infinity, TRUE or FALSE.
func isValue(text string) bool { return isNumber(text) || infinity(text) != 0 || isLogical(text) }

func isLogical(text string) bool { return logical(text) != "" }

func isFraction(text string) bool { return strings.Contains(text, "/") }

// logical returns "1" for TRUE and "0" for FALSE, in any case, and otherwise "".
func logical(text string) string {
	switch {
	case strings.EqualFold(text, "true"):
		return "1"
	case strings.EqualFold(text, "false"):
		return "0"
	}
	return ""
}

// approximate returns a number as a float, whichever its decimal mark, or else NaN.
func approximate(text string) float64 {
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

// infinity returns ±1 for a spelling of ±∞, and otherwise 0.
func infinity(text string) int {
	sign := 1
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "−") {
		sign = -1
	}
	text = strings.TrimLeft(text, "+-−")
	if strings.EqualFold(text, "inf") || strings.EqualFold(text, "infinity") || text == "∞" {
		return sign
	}
	return 0
}

// natural reads a small whole number in plain digits.
func natural(text string) (int64, bool) {
	var n int64
	for i := range len(text) {
		if !isDigit(text[i]) {
			return 0, false
		}
		n = 10*n + int64(text[i]-'0')
	}
	return n, text != "" && len(text) <= 18
}

func isNatural(text string) bool {
	_, ok := natural(text)
	return ok
}

// ungroup takes the marks out of "1,234,567.8", if they do stand at thousands.
func ungroup(text string, mark rune) (string, bool) {
	groups := strings.Split(strings.TrimLeft(text, "+-−"), string(mark))
	if len(groups) < 2 || !isNatural(groups[0]) || len(groups[0]) > 3 || groups[0][0] == '0' {
		return text, false
	}
	last := &groups[len(groups)-1]
	if i := strings.IndexAny(*last, ".,"); i >= 0 {
		*last = (*last)[:i]
	}
	if !all(groups[1:], func(g string) bool { return len(g) == 3 && isNatural(g) }) {
		return text, false
	}
	return strings.ReplaceAll(text, string(mark), ""), true
}

// numbers parses the cells of one file. Equal spellings share one value, since
// a large matrix has few distinct entries.
type numbers struct {
	decimal byte // '.' or ',', once it is known
	seen    map[string]*big.Rat

	// What observe has met: each mark where it must be decimal, and a cell that can be read both ways.
	point, comma bool
	doubt        string
	doubtLine    int
}

// observe gathers evidence on which mark is decimal.
func (p *numbers) observe(text string, line int, separator byte) {
	i := strings.LastIndexAny(text, ".,")
	if i < 0 || !isNumber(text) {
		return
	}
	comma := text[i] == ','
	if plain, grouped := ungroup(text, rune(text[i])); grouped {
		if len(text)-len(plain) == 1 {
			// Only where commas may be decimal is "1.234" open to doubt.
			if p.doubt == "" && (comma || separator == ';') {
				p.doubt, p.doubtLine = text, line
			}
			return
		}
		comma = !comma
	}
	p.comma, p.point = p.comma || comma, p.point || !comma
}

// settle fixes the decimal mark from what was observed, unless the user has.
func (p *numbers) settle() error {
	switch {
	case p.decimal != 0:
	case p.doubt != "" && p.comma == p.point:
		return errorAt(p.doubtLine, "%w", ask(show(p.doubt)+" may have decimals or thousands",
			Setting{"decimal", "point"}, Setting{"decimal", "comma"}))
	case p.comma && !p.point:
		p.decimal = ','
	case p.point && !p.comma:
		p.decimal = '.'
	}
	return nil
}

// parse returns a value that must not be changed.
func (p *numbers) parse(text string) (*big.Rat, error) {
	if r, ok := p.seen[text]; ok {
		return r, nil
	}
	plain, percent := strings.CutSuffix(text, "%")
	marks := groupMarks
	switch {
	case p.decimal == ',':
		marks = groupMarks + "."
	case !strings.ContainsFunc(plain, func(c rune) bool { return c < '.' || c > '9' }):
		marks = ""
	case p.decimal == '.':
		marks = groupMarks + ","
	}
	for _, mark := range marks {
		if strings.ContainsRune(plain, mark) {
			plain, _ = ungroup(plain, mark)
		}
	}
	if p.decimal != '.' && isNumber(plain) {
		plain = strings.ReplaceAll(plain, ",", ".")
	}
	r, err := quantity.ParseRat(plain)
	if err != nil && plain != text {
		return nil, fmt.Errorf("%s is not a number", show(text))
	} else if err != nil {
		return nil, err
	}
	if percent {
		r.Quo(r, big.NewRat(100, 1))
	}
	if p.seen == nil {
		p.seen = map[string]*big.Rat{}
	}
	if len(p.seen) < 1<<16 {
		p.seen[text] = r
	}
	return r, nil
}

func isOne(r *big.Rat) bool { return r.IsInt() && r.Num().IsInt64() && r.Num().Int64() == 1 }

// spell writes a number for a message: as a short decimal if it is one.
func spell(r *big.Rat) string {
	if places, exact := r.FloatPrec(); exact && places <= 20 && r.Num().BitLen() < 100 {
		return r.FloatString(places)
	}
	if r.Num().BitLen()+r.Denom().BitLen() < 64 {
		return r.RatString()
	}
	return new(big.Float).SetRat(r).Text('g', 15)
}
