package format

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/quantity"
)

// randomSparse writes a Matrix Market file of about five entries a row. They are weights, which a row's number picks
// a way to draw, divided by their sum in floats. Some cells come twice.
func randomSparse(random *rand.Rand, n int, how precision, weights ...func() float64) string {
	var lines []string
	for x := range n {
		row := make([]float64, 1+random.IntN(9))
		total := 0.0
		for k := range row {
			row[k] = weights[x%len(weights)]()
			total += row[k]
		}
		for _, weight := range row {
			value := strconv.FormatFloat(weight/total, how.verb, how.digits, how.bits)
			lines = append(lines, fmt.Sprintln(x+1, random.IntN(n)+1, value))
		}
	}
	return "%%MatrixMarket matrix coordinate real general\n" + fmt.Sprintln(n, n, len(lines)) + strings.Join(lines, "")
}

// sameNote compares notes, in which the size of a move may differ in its second digit.
func sameNote(a, b string) bool {
	return slices.EqualFunc(strings.Fields(a), strings.Fields(b), func(a, b string) bool {
		x, y := approximate(strings.Trim(a, ",")), approximate(strings.Trim(b, ","))
		return a == b || x < 1e-6 && math.Abs(x/y-1) < 0.11
	})
}

// agreesWithGeneral compares [ReadChain] with the general method, and reports whether it took the fast one.
func agreesWithGeneral(t *testing.T, file string, opts TransitionOptions) (fast bool) {
	t.Helper()
	want, wantErr := readTransitions(file, opts)
	got, err := ReadChain(strings.NewReader(file), "f", ChainOptions{TransitionOptions: opts})
	if fmt.Sprint(err) != fmt.Sprint(wantErr) {
		t.Fatalf("%q: got the error %v, want %v", file, err, wantErr)
	}
	if err != nil {
		return false
	}
	if entries(got.Table()) != entries(want) || !slices.EqualFunc(got.Notes, want.Notes, sameNote) {
		t.Fatalf("%q:\ngot %s, %q\nwant %s, %q", file, entries(got.Table()), got.Notes, entries(want), want.Notes)
	}
	for e, c := range slices.Concat(want.Rows...) {
		if nearest, _ := c.Value.Float64(); got.Steps.Floats[e] != nearest {
			t.Fatalf("%q: entry %d has the float %v, not %v", file, e, got.Steps.Floats[e], nearest)
		}
	}
	packed, _ := readPacked(strings.NewReader(file), "f", TableOptions{Square: true, packed: true}, 1)
	return new(Chain).fromPacked(packed, opts.Transpose == Yes)
}

func TestFastChainAgreesWithGeneral(t *testing.T) {
	random := rand.New(rand.NewPCG(18, 1))
	counts := func() float64 { return float64(1 + random.IntN(20)) }
	equal := func() float64 { return 1 }
	wide := func() float64 { return random.Float64() * []float64{1, 1, 1e-4, 1e-18, 1e-40}[random.IntN(5)] }
	kinds := [][]func() float64{{random.Float64}, {counts}, {equal}, {wide}, {counts, random.Float64, wide}}
	const trials = 300
	fast := 0
	for trial := range trials {
		how := precisions[random.IntN(len(precisions))]
		file := randomSparse(random, 2+random.IntN(25), how, kinds[trial%len(kinds)]...)
		var opts TransitionOptions
		switch trial % 7 {
		case 0:
			p := randomChain(random, 3+random.IntN(5), []float64{0, 1e-14, 1e-13, 1e-11, 1}[random.IntN(5)])
			file = matrixLayouts[random.IntN(len(matrixLayouts))].write(p, how)
		case 1:
			opts.Transpose = Yes
			lines := slices.Collect(strings.Lines(file))
			for k, line := range lines[2:] {
				fields := strings.Fields(line)
				lines[k+2] = fmt.Sprintln(fields[1], fields[0], fields[2])
			}
			file = strings.Join(lines, "")
		}
		if agreesWithGeneral(t, file, opts) {
			fast++
		}
	}
	if fast < trials/2 {
		t.Errorf("only %d of %d took the fast method", fast, trials)
	}
	for file, want := range map[string]bool{
		"0.25 0.75\n1 0\n":                 true,
		",b,a\na,0.25,0.75\nb,1,0\n":       false,
		"0.25 0.75\n1 1e-20\n":             true,
		"25 75\n100 0\n":                   false,
		"0.5 0.5\n1.5 -0.5\n":              false,
		"0.25 0.75\n34.0282366920938463 1": false,
	} {
		if got := agreesWithGeneral(t, file, TransitionOptions{}); got != want {
			t.Errorf("%q: the fast method was taken: %t", file, got)
		}
	}
}

// With rows missing, a shape that is square by chance must not settle the layout.
func TestAbsorbingAsksAboutNames(t *testing.T) {
	opts := ChainOptions{TransitionOptions: TransitionOptions{Normalize: true, Absorbing: true}}
	_, err := ReadChain(strings.NewReader("Lo,Hi,D\n10,78,12\n90,8,2\n"), "f", opts)
	wantError(t, "rising first column", withSettings(err), "--row-names")
}

func TestHollowMatrixIsRefusedAtOnce(t *testing.T) {
	const file = "%%MatrixMarket matrix coordinate real general\n200000 200000 1\n1 1 1\n"
	_, err := ReadChain(strings.NewReader(file), "f", ChainOptions{})
	wantError(t, "one entry", withSettings(err), "fewer entries than states")
}

func FuzzDecimal(f *testing.F) {
	for _, text := range []string{
		"0", "00.100", "1.", "7.088627848791809738e-01", "18446744073709551616", "9007199254740993e-16",
		"1E+3", "1e", "1e-", "0.000000000000000000e+00", "0.12345678:", "1234567/9", "0.0625", "1.024", "3125e-350",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, ok := wholeDecimal(text)
		if !ok {
			return
		}
		want, err := quantity.ParseRat(text)
		if err != nil || !fraction.Same(d.rat(), want) {
			t.Fatalf("got %v, want %v, %v", d, want, err)
		}
		if d.digits > 0 && d.length() != len(fmt.Sprint(d.digits)) {
			t.Fatalf("got the length %d", d.length())
		}
		if d.isFixed() {
			leading, rest := decimalPlaces()[-d.exponent].times(d.digits)
			x, settled := nearest(leading, rest, 0)
			if settled && x != fraction.Float(want) {
				t.Fatalf("got the float %v", x)
			}
		}
	})
}

// Half way between two floats, two floats cannot tell which is nearer.
func TestNearestDoubtsATie(t *testing.T) {
	if _, settled := nearest(1<<53, 1, 0); settled {
		t.Error("a tie was settled")
	}
}

func FuzzReadChain(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 1))
	f.Add(randomSparse(random, 3, precisions[1], random.Float64))
	f.Add("0 0.3333333333333333 0.6666666666666666\n0.1 0.2 0.7000000000000001\n1 0 0\n")
	f.Fuzz(func(t *testing.T, file string) {
		if table, err := ReadTable(strings.NewReader(file), "f", square); err == nil && table.Cols < 100 {
			agreesWithGeneral(t, file, TransitionOptions{})
		}
	})
}

func BenchmarkReadChain(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, file := range map[string]string{
		"sparse": randomSparse(random, 200_000, precisions[1], random.Float64),
		"dense":  matrixLayouts[0].write(randomChain(random, 500, 1), precisions[0]),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				if _, err := ReadChain(strings.NewReader(file), "f", ChainOptions{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
