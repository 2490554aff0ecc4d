package main

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/modular"
)

// A long one-way ring, on which one state may wait, has too many equations for an exact law. That
// state has twice the probability of each other, so the least is 1/(n+1).
func TestALawTooLargeToBeExactIsCertified(t *testing.T) {
	const n = modular.MaxOrder + 1
	var ring strings.Builder
	fmt.Fprintf(&ring, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n1 1 0.5\n1 2 0.5\n", n, n, n+1)
	for x := 2; x <= n; x++ {
		fmt.Fprintln(&ring, x, x%n+1, 1)
	}
	path := filepath.Join(t.TempDir(), "ring.mtx")
	if err := os.WriteFile(path, []byte(ring.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	got := oddwalkJSON[struct {
		Period int
		PiMin  struct {
			Status string
			Value  float64
		} `json:"pi_min"`
	}](t, fmt.Sprintf("sweep matrix --matrix '%s' --columns period,pi_min", path))
	if got.Period != 1 || got.PiMin.Status != "certified" || math.Abs(got.PiMin.Value*(n+1)-1) > 1e-8 {
		t.Errorf("got %+v", got)
	}
}

// The permutations that move no row by more than one place number a Fibonacci number.
func TestASparseTableOfRestrictionsMayBeLarge(t *testing.T) {
	const n = 8000
	text := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate pattern symmetric\n%d %[1]d %d\n1 1\n", n, 2*n-1)
	before, want := big.NewInt(1), big.NewInt(1)
	for i := 2; i <= n; i++ {
		text = fmt.Appendf(text, "%d %[1]d\n%[1]d %d\n", i, i-1)
		before, want = want, before.Add(before, want)
	}
	path := filepath.Join(t.TempDir(), "band.mtx")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	got := oddwalkJSON[struct {
		Total struct{ Exact string } `json:"partition_function"`
	}](t, fmt.Sprintf("count transposition --table '%s'", path))
	if got.Total.Exact != want.String() {
		t.Errorf("got %.20s…, want %.20s…", got.Total.Exact, want.String())
	}
}
