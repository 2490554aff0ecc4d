package format

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// A header may rightly claim millions of vertices, which would only slow the fuzzer.
var largeClaim = regexp.MustCompile(`[0-9]{6}|:~`)

func oneLine(t *testing.T, err error) bool {
	if err != nil && (strings.Contains(err.Error(), "\n") || len(err.Error()) > 5000) {
		t.Fatalf("the error is not one line: %q", err)
	}
	return err == nil
}

// FuzzReadGraph reaches every graph parser, by detection and by force.
func FuzzReadGraph(f *testing.F) {
	formats := append([]string{""}, GraphFormats()...)
	for _, c := range slices.Concat(goodGraphs, badGraphs) {
		f.Add(c.text, uint8(slices.Index(formats, c.opts.Format)), uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, format, flags uint8) {
		if largeClaim.MatchString(text) {
			return
		}
		opts := GraphOptions{Format: formats[int(format)%len(formats)], Weights: flags&1 > 0, Directed: flags&2 > 0, Header: Choice(flags >> 2 % 3), RowNames: Choice(flags >> 4 % 3)}
		file, err := ReadGraph(strings.NewReader(text), "f", opts)
		if !oneLine(t, err) || file.Graph == nil {
			return
		}
		g := file.Graph
		if g.Labels != nil && (len(g.Labels) != g.N || repeated(g.Labels) >= 0) {
			t.Fatalf("%d vertices have the labels %q", g.N, g.Labels)
		}
		for _, weight := range g.Weights {
			if weight.Sign() <= 0 {
				t.Fatal("a weight is not positive")
			}
		}
	})
}

func FuzzParseGraph6(f *testing.F) {
	for _, text := range []string{"Bg", ":Fa@x^", "&DI?AO?", ">>graph6<<?"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, ":~~") {
			return
		}
		if g, err := ParseGraph6(text); oneLine(t, err) {
			if back, err := ParseGraph6(Sparse6(g)); err != nil || back.N != g.N || !slices.Equal(back.Edges, g.Edges) {
				t.Fatalf("%s does not read back: %v", Sparse6(g), err)
			}
		}
	})
}

func FuzzReadTable(f *testing.F) {
	for _, c := range slices.Concat(goodTables, badTables) {
		f.Add(c.text, uint8(1))
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		if largeClaim.MatchString(text) {
			return
		}
		opts := TableOptions{Square: flags&1 > 0, Header: Choice(flags >> 2 % 3), RowNames: Choice(flags >> 4 % 3)}
		if flags > 200 {
			opts.Factors = []string{"1", "2"}
		} else if flags > 180 {
			opts.Present = "1"
		}
		_, err := ReadFrame(strings.NewReader(text), "f", opts, "x", "2")
		oneLine(t, err)
		table, err := ReadTable(strings.NewReader(text), "f", opts)
		if !oneLine(t, err) {
			return
		}
		if m, err := table.Stochastic(true, flags&2 > 0); oneLine(t, err) {
			for i, row := range m.Rows {
				if !isOne(sum(row)) || !all(row, func(c Cell) bool { return c.Value.Sign() > 0 }) {
					t.Fatalf("row %d of %s is no law", i, entries(m))
				}
			}
		}
	})
}

func FuzzNamesSurviveCSV(f *testing.F) {
	for i := range awkwardLabels[1:] {
		f.Add(awkwardLabels[i], awkwardLabels[i+1])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		names := []string{a, b}
		if a == b || !all(names, func(s string) bool { return s != "" && utf8.ValidString(s) && !strings.ContainsAny(s, "\r\n") }) {
			return
		}
		var text bytes.Buffer
		if err := WriteMatrix(&text, matrixOf([][]int64{{0, 1}, {1, 0}}, names, names), "csv"); err != nil {
			t.Fatal(err)
		}
		if got := mustRead(t, text.String(), square); !slices.Equal(got.RowNames, names) || !slices.Equal(got.ColNames, names) {
			t.Fatalf("%s reads back as %s", &text, entries(got))
		}
	})
}
