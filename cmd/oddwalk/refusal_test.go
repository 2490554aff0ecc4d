package main

import (
	"errors"
	"fmt"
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
