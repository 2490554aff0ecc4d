// Package internal_test holds the floors of the import graph.
package internal_test

import (
	"go/build"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/oddwalk/oddwalk/"

// floors gives each package its floor. One that is not named stands with its parent.
var floors = map[string]int{
	"cmd/oddwalk": 7,

	"internal/verify": 6, "internal/sweep": 6, "internal/report": 6, "internal/exercise": 6, "internal/bench": 6,

	"internal/analysis": 5, "internal/expr": 5,

	"internal/instance": 4, "internal/script": 4,

	"spectrum": 3, "conductance": 3, "paths": 3, "sample": 3, "chain/chaintest": 3, "internal/testkit": 3,

	"enumerate": 2,

	"chain": 1, "fixtures": 1, "internal/frontier": 1,

	"quantity": 0, "internal/graphs": 0, "internal/flow": 0, "internal/format": 0, "internal/kernel": 0,
	"internal/fraction": 0, "internal/poly": 0, "internal/modular": 0, "internal/work": 0, "internal/suggest": 0,
	"internal/reference": 0, "internal/addresses": 0, "internal/parts": 0, "internal/slurm": 0, "internal/ints": 0, "internal/phrase": 0,
	"internal/pages": 0,
}

// knowFamilies are the packages that may import a family of chains.
var knowFamilies = []string{"internal/instance", "internal/verify", "sample/permtest"}

func isFamily(pkg string) bool {
	return path.Dir(pkg) == "chain" && pkg != "chain/space" && pkg != "chain/chaintest"
}

func floorOf(t *testing.T, pkg string) int {
	t.Helper()
	for dir := pkg; dir != "."; dir = path.Dir(dir) {
		if floor, ok := floors[dir]; ok {
			return floor
		}
	}
	t.Fatalf("%s has no floor", pkg)
	return 0
}

// eachImport visits what each package, without its tests, imports from this module.
func eachImport(t *testing.T, visit func(pkg, imported string)) {
	t.Helper()
	imports := 0
	err := filepath.WalkDir("..", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); dir != ".." && (name[0] == '.' || name == "testdata") {
			return filepath.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // a folder with no Go files has no imports
		name := strings.TrimPrefix(filepath.ToSlash(dir), "../")
		for _, imported := range pkg.Imports {
			if imported == "C" {
				t.Errorf("%s uses cgo", name)
			}
			if other, ours := strings.CutPrefix(imported, module); ours {
				imports++
				visit(name, other)
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("found %d imports: %v", imports, err)
	}
}

func TestImports(t *testing.T) {
	eachImport(t, func(pkg, imported string) {
		if floorOf(t, imported) > floorOf(t, pkg) {
			t.Errorf("%s imports %s, from a higher floor", pkg, imported)
		}
		if isFamily(imported) && !slices.Contains(knowFamilies, pkg) {
			t.Errorf("%s imports the family %s, and should ask through an interface of chain", pkg, imported)
		}
	})
}
