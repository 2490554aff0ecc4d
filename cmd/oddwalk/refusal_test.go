package main

import (
	"errors"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A long one-way ring, on which one state may wait, has too many equations for its law.
func TestARefusedStationaryLawLeavesTheRest(t *testing.T) {
	const n = modular.MaxOrder + 1
	var ring strings.Builder
	fmt.Fprintf(&ring, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n1 1 0.5\n1 2 0.5\n", n, n, n+1)
	for x := 2; x <= n; x++ {
		fmt.Fprintln(&ring, x, x%n+1, 1)
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "ring.mtx")
	if err := os.WriteFile(path, []byte(ring.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	run := func(command, options string) (string, error) {
		return inProcess(t.Context(), newApp([]string{command, "matrix"}), dir, fmt.Sprintf("oddwalk %s matrix --matrix '%s' --json %s", command, path, options))
	}
	if _, err := run("mixing", ""); !errors.Is(err, work.ErrLimit) || !strings.Contains(err.Error(), "20001 states, with period 1") {
		t.Errorf("mixing: %v", err)
	}
	if out, err := run("mixing", "--law 2"); err != nil || !strings.Contains(out, `"exact": "1/4"`) || !strings.Contains(out, `"mixing_time": null`) {
		t.Errorf("mixing --law: %v", err)
	}
	if out, err := run("analyze", "--time-limit 1m"); err != nil || strings.Count(out, "out of reach") > 2 || !strings.Contains(out, `"period": 1`) {
		t.Errorf("analyze: %v", err)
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
