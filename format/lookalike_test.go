package format

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// Some files have the shape of a commoner kind. They must draw a question whose answer reads them right.

func TestObservationsOfTwoNumericFactorsAsk(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 2))
	for range 200 {
		doses, grades := randomLevels(random, 2+random.IntN(3), false), randomLevels(random, 2+random.IntN(3), false)
		text := pickOne(random, "dose,grade\n", "x,y\n")
		want := map[[2]string]int64{}
		for range 8 + random.IntN(40) {
			dose, grade := pickOne(random, doses...), pickOne(random, grades...)
			text += dose + "," + grade + "\n"
			want[[2]string{dose, grade}]++
		}
		_, err := ReadTable(strings.NewReader(text), "f", TableOptions{})
		wantError(t, text, withSettings(err), "--factors 1,2")
		table := mustRead(t, text, TableOptions{Factors: []string{"1", "2"}})
		for i, dose := range table.RowNames {
			for j, grade := range table.ColNames {
				if got := table.At(i, j).Num().Int64(); got != want[[2]string{dose, grade}] {
					t.Fatalf("%q: got %d for %s and %s", text, got, dose, grade)
				}
			}
		}
	}
	const counts = "cases,controls\n12,30\n7,41\n25,19\n3,8\n14,22\n9,35\n7,19\n"
	if got := mustRead(t, counts, TableOptions{}).Reading; got != "7×2 table, total 251, with a header" {
		t.Errorf("a tall table of counts was read as %s", got)
	}
}

func TestRowNumbersWithGapsAsk(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 3))
	for range 300 {
		w := randomEdgeRows(random)
		if len(w.rows) < 5 {
			continue
		}
		text := w.join(w.numberRows(w.frame(false), random.IntN(2), true)[1:], ",", " ")
		_, err := ReadGraph(strings.NewReader(text), "f", weights)
		wantError(t, text, withSettings(err), "--row-names yes")
		f, err := ReadGraph(strings.NewReader(text), "f", GraphOptions{Weights: true, RowNames: Yes})
		if err != nil || !w.matches(f.Graph) {
			t.Fatalf("%q: got %v, %v", text, f, err)
		}
	}
	// A weighted path is no subset, and three rows are too few to tell. The reading says what was assumed.
	for _, text := range []string{"1 3 2\n3 4 1\n4 7 5\n7 8 1\n8 9 3\n9 1 4\n", "1 2 7\n3 2 8\n4 3 9\n"} {
		f, err := ReadGraph(strings.NewReader(text), "f", weights)
		if err != nil || !strings.HasPrefix(f.Reading, `edge list with ends in "column 1" and "column 2"`) {
			t.Errorf("%q: got %v, %v", text, f, err)
		}
	}
}

// A list that gives each vertex an edge in turn starts as row numbers do, but the whole file shows otherwise.
func TestAFirstColumnThatFallsLaterHoldsVertices(t *testing.T) {
	const n = 3 * sampledRows
	text := ""
	for _, stride := range []int{7, 11} {
		for v := range n {
			text += fmt.Sprintf("%d %d %d\n", v, (v+stride)%n, 1+v%5)
		}
	}
	f, err := ReadGraph(strings.NewReader(text), "f", weights)
	if err != nil || f.Graph.N != n || len(f.Graph.Edges) != 2*n {
		t.Errorf("got %v, %v", f, err)
	}
}

func TestAMisspeltStateAsks(t *testing.T) {
	const rates = "from,to,rate\nsunny,rainy,2\nrainy,cloudy,1\ncloudy,sunny,3\n"
	for _, slip := range []string{"suny", "sunnny", "sumny", "snuny", "Sunny"} {
		for _, line := range []string{"rainy,%s,1\n", "%s,cloudy,1\n"} {
			text := rates + fmt.Sprintf(line, slip)
			_, err := ReadTable(strings.NewReader(text), "f", square)
			wantError(t, text, withSettings(err), strconv.Quote(slip)+` may be a state of its own, or "sunny" misspelt`)
			question, ok := errors.AsType[*Question](err)
			if !ok {
				continue
			}
			table := mustRead(t, text, answered(square, question.Answers[0]))
			if table.Cols != 4 || !strings.HasSuffix(table.Reading, "`"+slip+"` in only one of them") {
				t.Errorf("%q: got %s", text, table.Reading)
			}
		}
	}
	// Each of these ends in a state that is never left.
	for _, states := range []string{"well ill dead", "H HH HHH HHHH", "AAA AA A", "stage1 stage2", "q_low q_mid q_top"} {
		names, text := strings.Fields(states), "from,to,p\n"
		for i := range len(names) - 1 {
			text += names[i] + "," + names[i+1] + ",0.5\n" + names[i] + "," + names[0] + ",0.5\n"
		}
		if got := mustRead(t, text, square).Cols; got != len(names) {
			t.Errorf("%q: got %d states", text, got)
		}
	}
}

func TestLevelsThatLookAlikeAreNoted(t *testing.T) {
	table := mustRead(t, "drink,mood,Freq\nTea,calm,3\ntea,tense,1\ncola,calm,2\n", TableOptions{})
	if got := fmt.Sprint(table.Notes); got != `["tea" and "Tea" look alike, but are two levels]` {
		t.Errorf("got the notes %s", got)
	}
}

func TestCommentsAmongEdgesTakeNoMemory(t *testing.T) {
	allocations := func(comments int) float64 {
		text := "ann bob\n" + strings.Repeat("#made by hand\n# and checked\n", comments) + "bob cy\n"
		return testing.AllocsPerRun(1, func() {
			if _, err := ReadGraph(strings.NewReader(text), "f", GraphOptions{}); err != nil {
				t.Fatal(err)
			}
		})
	}
	if few, many := allocations(100), allocations(5000); many > few+100 {
		t.Errorf("%v allocations for 200 comments, and %v for 10,000", few, many)
	}
}

func TestATitleAsWideAsTheHeaderIsSkippedIfItStandsApart(t *testing.T) {
	for text, want := range map[string]string{
		"Calls made today\n\n\t2001\t2002\nhigh\t4\t28\nlow\t33\t3\n": "2×2 table, total 68",
		"Calls made today\nkind\tno\tyes\nhigh\t4\t28\nlow\t33\t3\n":  "2×2 table, total 68",
		"Table 2\ndose\tgrade\nlow\tA\nlow\tB\nhigh\tA\nlow\tA\n":     "2×2 table, total 4",
		"My data\n\ndose grade\nlow A\nlow B\nhigh A\nlow A\n":        "2×2 table, total 4",
		"kind no yes\n\nhigh 28 4\nlow 33 3\n":                        "2×2 table, total 68",
		"kind no yes\n\nhigh 4 28\n\nlow 33 3\n":                      "2×2 table, total 68",
	} {
		if got := mustRead(t, text, TableOptions{}).Reading; !strings.HasPrefix(got, want+",") {
			t.Errorf("%q was read as %s", text, got)
		}
	}
	const levels = "Calls made today\n\nkind 1 5\nhigh 4 28\nlow 33 3\n"
	_, err := ReadTable(strings.NewReader(levels), "f", TableOptions{})
	wantError(t, levels, withSettings(err), "--header yes")
}

// R's write.table gives the row numbers no name, and a spreadsheet then adds an empty name at the other end.
func TestAShortHeaderThatWasFilledOutIsNotTrusted(t *testing.T) {
	const frame = "age,delay,\n1,34,3\n2,44,7\n"
	_, err := ReadFrame(strings.NewReader(frame), "f", TableOptions{}, "age")
	wantError(t, frame, err, "the last column has no name")
	f, err := ReadFrame(strings.NewReader(frame), "f", TableOptions{}, "2")
	if err != nil || f.Columns[0].Values[1].RatString() != "44" {
		t.Errorf("by number: got %v, %v", f, err)
	}
	const edges = "from,to,weight,\n2,4,1,7.25\n3,2,1,8.25\n6,3,1,5.25\n"
	_, err = ReadGraph(strings.NewReader(edges), "f", weights)
	wantError(t, edges, withSettings(err), "--row-names yes")
}

func TestCountsHeadedByTheLaterStateAsk(t *testing.T) {
	read := func(corner string, transpose Choice) (*Chain, error) {
		opts := ChainOptions{TransitionOptions: TransitionOptions{Normalize: true, Transpose: transpose}}
		return ReadChain(strings.NewReader(corner+",a,b\na,9,3\nb,1,7\n"), "f", opts)
	}
	for corner, asks := range map[string]bool{
		"to": true, "next state": true, `to\from`: true, `from\to`: false, "from": false, "today": false, "": false,
		"state_next": true, "current/next": false, "state (t to t+1)": false, "lead_stage": false,
	} {
		_, err := read(corner, Auto)
		if _, asked := errors.AsType[*Question](err); asked != asks || !asks && err != nil {
			t.Errorf("%q: got the error %v", corner, err)
		}
		for transpose, want := range map[Choice]string{Yes: "9/10", No: "3/4"} {
			if c, err := read(corner, transpose); err != nil || c.Table().At(0, 0).RatString() != want {
				t.Errorf("%q: P(a, a) is not %s, or %v", corner, want, err)
			}
		}
	}
}

func TestACommentThatMayBeARowIsNoted(t *testing.T) {
	for line, noted := range map[string]bool{
		"% fat,1,3": true, "# of cats, 1, 3": true, `"% fat",1,3`: false, "# seen in 1999, 2000": false, "# a, b, c": false,
	} {
		table, err := ReadTable(strings.NewReader(",yes,no\na,3,1\n"+line+"\nc,2,2\n"), "f", TableOptions{})
		if err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		if notes := strings.Join(table.Notes, "; "); strings.HasPrefix(notes, "line 3 was skipped as a comment") != noted {
			t.Errorf("%q: got the notes %q", line, notes)
		}
	}
}
