package format

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func findTestState(text string) (int, error) {
	x := slices.Index([]string{"a", "b", "{0-1 4-5}", "1,0", "1", "2", "2 1 3"}, text)
	if x < 0 {
		return 0, fmt.Errorf("%s is not a state", text)
	}
	return x, nil
}

var lawFiles = map[string]string{
	"a 1/4\nb 3/4\n": "0=1/4 1=3/4",
	"state,probability\r\na,0.25\r\nb,.75\r\n1,0\r\n":          "0=1/4 1=3/4",
	"A law\n\nstate;p\na;0,25\nb;0,75\nTotal;1\n":              "0=1/4 1=3/4",
	"\"\",\"state\",\"p\"\n\"1\",\"2\",0.5\n\"2\",\"1\",0.5\n": "5=1/2 4=1/2",
	",0\na,0.5\nb,0.5\n":                          "0=1/2 1=1/2",
	"# start\n{0-1 4-5}\t25%\nb\t75%\n":           "2=1/4 1=3/4",
	"2 1 3 0.5\n{0-1 4-5} 0.5\n":                  "6=1/2 2=1/2",
	"1,0,1/2\n\"a\",1/2\n":                        "3=1/2 0=1/2",
	"Probability,State,note\n0.25,a,x\n0.75,b,\n": "0=1/4 1=3/4",
	"1 1\n": "4=1",
	"a 0.333333333333333\nb 0.333333333333333\n1 0.333333333333333\n": "0=1/3 1=1/3 4=1/3",
	"a 0.333333\nb 0.333333\n1 0.333333\n":                            "0=1/3 1=1/3 4=1/3",

	"a 0.5\nc 0.5\n":           "line 2: c is not a state",
	"a 0.5\na 0.5\n":           "is on line 1 too",
	"a 0.5\nb 0.4\n":           "sum to 0.9, not 1",
	"a 0.33\nb 0.33\n1 0.33\n": "sum to 0.99, not 1",
	"a 1/3\nb 1/3\n":           "sum to 2/3, not 1",
	"a 0\n":                    "sum to 0, not 1",
	"a 1.5\nb -0.5\n":          "is negative",
	"a half\nb 1\n":            "line 1: the probability of",
	"a 1\nb\n":                 "line 2: the line needs a state",
	"a\nb 1\n":                 "line 1: the line needs a state",
	"0.5\n0.5\n":               "line 1: the line needs a state",
	"state,p\n":                "no line has a state",
}

func TestReadLaw(t *testing.T) {
	for text, want := range lawFiles {
		law, err := ReadLaw(strings.NewReader(text), "law", findTestState)
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%q: %v, want %s", text, err, want)
			}
			continue
		}
		var cells []string
		for _, c := range law.Cells {
			cells = append(cells, fmt.Sprintf("%d=%s", c.Col, c.Value.RatString()))
		}
		if got := strings.Join(cells, " "); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func FuzzReadLaw(f *testing.F) {
	for text := range lawFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		law, err := ReadLaw(strings.NewReader(text), "law", findTestState)
		if err == nil && (!isOne(sum(law.Cells)) || !all(law.Cells, func(c Cell) bool { return c.Value.Sign() > 0 })) {
			t.Errorf("%q gives %v, which is not a law", text, law.Cells)
		}
	})
}
