package format

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

// randomChain returns the walk on random symmetric weights, in which the states 0, 1 and 2 form a
// triangle. The weight from 0 to 1 is then multiplied by 1 + drift.
func randomChain(random *rand.Rand, n int, drift float64) [][]float64 {
	p := make([][]float64, n)
	for x := range p {
		p[x] = make([]float64, n)
		for y := range x + 1 {
			if y == x-1 || y < x && x < 3 || random.IntN(3) > 0 {
				p[x][y] = 0.05 + random.Float64()
				p[y][x] = p[x][y]
			}
		}
	}
	p[0][1] *= 1 + drift
	for _, row := range p {
		total := 0.0
		for _, weight := range row {
			total += weight
		}
		for y := range row {
			row[y] /= total
		}
	}
	return p
}

// A precision is a way to print floats. The error of an entry below 1 is at most the unit.
type precision struct {
	verb         byte
	digits, bits int
	unit         float64
}

var precisions = []precision{
	{'e', 18, 64, 1e-15}, // NumPy's savetxt
	{'g', -1, 64, 1e-15}, // pandas
	{'g', 15, 64, 1e-15}, // R and Excel
	{'g', -1, 32, 1e-7},
	{'g', 12, 64, 1e-12}, {'g', 7, 64, 1e-7}, {'f', 10, 64, 1e-10}, {'f', 8, 64, 1e-8}, {'f', 6, 64, 1e-6},
	{'f', 3, 64, 1e-3},
}

// A matrixLayout is the way in which a tool writes a matrix. Its patterns of names take a state's number.
type matrixLayout struct {
	tool, separator string
	corner          string // with the separator that follows it
	column, row     string
	first           int // the number of the first state
}

var matrixLayouts = []matrixLayout{
	{tool: "savetxt", separator: " "},
	{tool: "savetxt", separator: ","},
	{tool: "write.csv", separator: ",", corner: `"",`, column: `"V%d"`, row: `"%d"`, first: 1},
	{tool: "write.csv", separator: ",", corner: `"",`, column: `"s.%d"`, row: `"s %d"`},
	{tool: "write.csv", separator: ",", column: `"V%d"`, first: 1},
	{tool: "write.csv2", separator: ";", corner: `"";`, column: `"X%d"`, row: `"%d"`, first: 1},
	{tool: "write.table", separator: " ", column: `"V%d"`, row: `"%d"`, first: 1},
	{tool: "to_csv", separator: ",", corner: ",", column: "%d", row: "%d"},
	{tool: "to_csv", separator: ",", column: "%d"},
	{tool: "to_csv", separator: ",", row: "%d"},
	{tool: "to_csv", separator: "\t", corner: "state\t", column: "s%d", row: "s%d"},
	{tool: "to_csv", separator: ",", corner: "from,", column: "%d", row: "%d", first: 1},
	{tool: "Excel", separator: ",", corner: ",", column: "S%d", row: "S%d", first: 1},
	{tool: "Excel", separator: ","},
	{tool: "mmwrite"},
	{tool: "save"},
}

// inDoubt says whether the rows are numbered under no header, so that the numbers could be data.
func (l matrixLayout) inDoubt() bool { return l.row != "" && l.column == "" }

func (l matrixLayout) write(p [][]float64, how precision) string {
	n := len(p)
	var lines, header, coordinates []string
	var floats []float64
	for x, row := range p {
		var cells []string
		if l.row != "" {
			cells = append(cells, fmt.Sprintf(l.row, x+l.first))
		}
		for y, value := range row {
			text := strconv.FormatFloat(value, how.verb, how.digits, how.bits)
			cells = append(cells, text)
			floats = append(floats, approximate(text))
			if value != 0 {
				coordinates = append(coordinates, fmt.Sprintln(x+1, y+1, text))
			}
		}
		lines = append(lines, strings.Join(cells, l.separator))
		header = append(header, fmt.Sprintf(l.column, x+l.first))
	}
	text := strings.Join(lines, "\n") + "\n"
	if l.tool == "write.csv2" {
		text = strings.ReplaceAll(text, ".", ",")
	}
	if l.column != "" {
		text = l.corner + strings.Join(header, l.separator) + "\n" + text
	}
	switch l.tool {
	case "Excel":
		return workbookFile(sheetRows(text))
	case "save":
		return npyFile("<f8", fmt.Sprint(n, ", ", n), false, floats)
	case "mmwrite":
		const banner = "%%MatrixMarket matrix coordinate real general\n%\n"
		return banner + fmt.Sprintln(n, n, len(coordinates)) + strings.Join(coordinates, "")
	}
	return text
}

// isBalanced tests detailed balance exactly, for a matrix in which each state leads to the next.
func isBalanced(m *Table) bool {
	weights := []*big.Rat{big.NewRat(1, 1)}
	flow := func(x, y int) *big.Rat { return new(big.Rat).Mul(weights[x], m.At(x, y)) }
	for x := 1; x < m.Cols; x++ {
		weights = append(weights, new(big.Rat).Quo(flow(x-1, x), m.At(x, x-1)))
		for y := range x {
			if flow(x, y).Cmp(flow(y, x)) != 0 {
				return false
			}
		}
	}
	return true
}

// farthest returns the largest difference between two matrices, or +∞ if they have other
// sizes or zeros, or if the first is not exactly stochastic.
func farthest(m *Table, p [][]float64) float64 {
	largest := 0.0
	for x, row := range p {
		if m.Cols != len(p) || !isOne(sum(m.Rows[x])) {
			return math.Inf(1)
		}
		for y, value := range row {
			if (value == 0) != (m.At(x, y).Sign() == 0) {
				return math.Inf(1)
			}
			largest = max(largest, math.Abs(fraction.Float(m.At(x, y))-value))
		}
	}
	return largest
}

func readTransitions(text string, opts TransitionOptions) (*Table, error) {
	table, err := ReadTable(strings.NewReader(text), "f", square)
	if err != nil {
		return nil, err
	}
	return table.Transitions(opts)
}

func TestRandomMatricesReadBackOrAsk(t *testing.T) {
	const rounds = 6
	random := rand.New(rand.NewPCG(14, 1))
	for _, how := range precisions {
		asked := 0
		for trial := range rounds * len(matrixLayouts) {
			layout := matrixLayouts[trial/rounds]
			drift := []float64{0, 0, 1, min(1, 3000*how.unit)}[random.IntN(4)]
			p := randomChain(random, 3+random.IntN(6), drift)
			file := layout.write(p, how)
			m, err := readTransitions(file, TransitionOptions{})
			if _, ok := errors.AsType[*Question](err); ok && (how.unit > 1e-6 || layout.inDoubt()) {
				asked++
				continue
			}
			if err != nil {
				t.Errorf("%s, %v: %v\n%q", layout.tool, how, err, file)
				continue
			}
			// Short decimals whose rows sum to exactly 1 show no sign of rounding.
			asTyped := how.unit > 1e-15 && !slices.ContainsFunc(m.Notes, func(note string) bool {
				return strings.Contains(note, "moved")
			})
			if farthest(m, p) > 5*how.unit || isBalanced(m) != (drift == 0) && !(asTyped && drift == 0) {
				t.Errorf("%s, %v, drift %g: %q\nreads as %s: %q", layout.tool, how, drift, file, entries(m), m.Notes)
			}
		}
		t.Logf("%%.%d%c in %d bits: %d of %d asked", how.digits, how.verb, how.bits, asked, rounds*len(matrixLayouts))
	}
}

// The error of each step may be within its rounding, and so may their sum round a long cycle. No more may.
func TestDriftRoundACycle(t *testing.T) {
	const n = 60
	for drift, want := range map[float64]bool{0: true, 1e-15: true, 1e-13: false, 1e-9: false} {
		random := rand.New(rand.NewPCG(2, 2))
		weights := make([]float64, n)
		for x := range weights {
			weights[x] = 0.1 + random.Float64()
		}
		p := make([][]float64, n)
		for x := range p {
			forth, back := weights[x]*(1+drift), weights[(x+n-1)%n]
			p[x] = make([]float64, n)
			p[x][(x+1)%n] = forth / (forth + back)
			p[x][(x+n-1)%n] = back / (forth + back)
		}
		m, err := readTransitions(matrixLayouts[0].write(p, precisions[0]), TransitionOptions{})
		if err != nil || isBalanced(m) != want || farthest(m, p) > 1e-14 {
			t.Errorf("drift %g: got the error %v, or the wrong matrix", drift, err)
		}
	}
}

func TestSharesAreInLowestTerms(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 7))
	for range 500 {
		var numbers []wideFloat
		var exact []*big.Rat
		for range 1 + random.IntN(4) {
			x := math.Ldexp(float64(1+random.Int64N(1<<(1+random.IntN(53)))), random.IntN(2)*random.IntN(200))
			numbers = append(numbers, newWideFloat(x, -1500))
			exact = append(exact, new(big.Rat).SetFloat64(x))
		}
		shares := make([]*big.Rat, len(numbers))
		setShares(shares, numbers)
		for k, share := range shares {
			if want := new(big.Rat).Quo(exact[k], fraction.Total(exact)); !fraction.Same(share, want) {
				t.Fatalf("got %v, want %v", share, want)
			}
		}
	}
}

func TestFractionsNeverMove(t *testing.T) {
	const (
		above = "333333333333333334/1000000000000000000"
		below = "333333333333333333/1000000000000000000"
	)
	drifting := fmt.Sprintf("%[2]s %[1]s %[2]s\n%[2]s %[2]s %[1]s\n%[1]s %[2]s %[2]s\n", above, below)
	m, err := readTransitions(drifting, TransitionOptions{})
	if err != nil || entries(m) != entries(mustRead(t, drifting, square)) || m.Notes != nil {
		t.Errorf("got %v, %v", m, err)
	}
	for text, want := range map[string]string{
		strings.Replace(drifting, above, below, 1): "row 1 sums to 0.999999999999999999: give --normalize",
		"1/2 1/2\n1 -1/100000000000000000":         "cannot be negative",
		"50 50\n100 1/100000000000000000":          "must sum to 1",
	} {
		_, err := readTransitions(text, TransitionOptions{})
		wantError(t, text, withSettings(err), want)
	}
}
