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
	"cmd":       6,
	"workbench": 5,
	"spectrum":  4, "conductance": 4, "paths": 4, "sample": 4, "chain/chaintest": 4,
	"enumerate": 3,
	"chain":     2, "fixtures": 2, "format": 2,
	"quantity": 1,
	"internal": 0, "docs/examples": 0,
}

// knowFamilies are the packages that may import a family of chains.
var knowFamilies = []string{"workbench/catalog", "workbench/verify", "sample/permtest"}

func isFamily(pkg string) bool {
	return path.Dir(pkg) == "chain" && !slices.Contains([]string{"chain/space", "chain/chaintest", "chain/frontier"}, pkg)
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
