package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/kballard/go-shellquote"
)

func TestBinaryMatrices(t *testing.T) {
	for _, name := range []string{"matrix.npy", "matrix.npz", "matrix.xlsx"} {
		stdout, stderr, _ := oddwalk(t, "export matrix --stationary --matrix ../../format/testdata/"+name)
		if lines := strings.Fields(stdout); len(lines) != 3 || lines[1][1:] != ",3/4" || lines[2][1:] != ",1/4" {
			t.Errorf("%s: got %s%s", name, stdout, stderr)
		}
	}
}

// coordinates are the entries of a sparse matrix, of which several may add up in one cell.
type coordinates struct {
	states     int
	rows, cols []int64
	values     []float64
}

// heatBathOnCycle returns Ising's heat-bath chain as a user would compute it, in floats.
func heatBathOnCycle(sites int, beta float64) coordinates {
	c := coordinates{states: 1 << sites}
	for x := range int64(c.states) {
		spin := func(site int) float64 { return float64(2*(x>>(site%sites)&1) - 1) }
		for site := range sites {
			field := beta * (spin(site+1) + spin(site+sites-1))
			up := math.Exp(field) / (math.Exp(field) + math.Exp(-field))
			c.rows = append(c.rows, x, x)
			c.cols = append(c.cols, x|1<<site, x&^(1<<site))
			c.values = append(c.values, up/float64(sites), (1-up)/float64(sites))
		}
	}
	return c
}

func (c coordinates) matrixMarket() []byte {
	text := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate real general\n%d %[1]d %d\n", c.states, len(c.values))
	for k, value := range c.values {
		text = fmt.Appendf(text, "%d %d %.16e\n", c.rows[k]+1, c.cols[k]+1, value)
	}
	return text
}

func (c coordinates) npz(t *testing.T) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	shape := []int64{int64(c.states), int64(c.states)}
	for name, array := range map[string]any{"shape": shape, "row": c.rows, "col": c.cols, "data": c.values} {
		member, _ := archive.Create(name + ".npy")
		if err := npy.Write(member, array); err != nil {
			t.Fatal(err)
		}
	}
	const header = "{'descr': '|S3', 'fortran_order': False, 'shape': (), }\n"
	member, _ := archive.Create("format.npy")
	fmt.Fprintf(member, "\x93NUMPY\x01\x00%c\x00%scoo", len(header), header)
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// The gap on a cycle is (1 − tanh 2β)/n (Glauber 1963), and λ_min is 0. With self-loops as
// the odd walks, the bound is 2·min P(x,x) − 1, and the least holding is where all sites but two
// disagree with both neighbours.
func TestIsingFromFloats(t *testing.T) {
	const sites, beta = 11, 0.44
	type number struct{ Value float64 }
	type result struct {
		Reversible    bool
		Gap, Smallest number
		Bound         number `json:"odd_walk_bound"`
	}
	chain := heatBathOnCycle(sites, beta)
	for name, content := range map[string][]byte{"ising.mtx": chain.matrixMarket(), "ising.npz": chain.npz(t)} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		instance := " matrix --matrix " + shellquote.Join(path)
		got := oddwalkJSON[result](t, "spectrum"+instance)
		if !got.Reversible || math.Abs(got.Gap.Value-0.0266891527) > 1e-10 || math.Abs(got.Smallest.Value) > 1e-10 {
			t.Errorf("%s: got %+v", name, got)
		}
		got = oddwalkJSON[result](t, "odd-walks"+instance+" --scheme self-loop")
		holding := ((sites-2)/(1+math.Exp(4*beta)) + 1) / sites
		if want := 2*holding - 1; math.Abs(got.Bound.Value-want) > 1e-12 {
			t.Errorf("%s: got the bound %v, want %v", name, got.Bound.Value, want)
		}
	}
}
