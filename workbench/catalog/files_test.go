package catalog_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// The flags about a file reach its reader: each chain has the number of states that is known for what was meant.
func TestFilesMakeTheInstanceThatTheyHold(t *testing.T) {
	const hexagon = "a x\na y\nb y\nb z\nc z\nc x\n"
	for _, c := range []struct {
		spec, text string
		states     int
	}{
		{"insert-delete --graph -", hexagon, 18}, // a Lucas number
		{"insert-delete --graph - --edge-columns u,v", "id,u,v\n7,a,b\n8,b,c\n", 5},
		{"insert-delete --graph - --comments no", "#a b\nb c\nc d\n", 8},
		{"insert-delete --graph - --comments yes", "#a b\nb c\nc d\n", 5},
		{"curveball --graph -", hexagon, 6}, // the complements of the permutations of 3
		{"walk --graph - --directed", "a b\nb c\nc a\n", 3},
		{"directed-switch --graph - --triangles", "digraph { a -> b; b -> c; c -> a }", 2},
		{"directed-switch --graph complete:3", "", 1},
		{"contingency --table - --header yes --row-names yes", ",1,2\n3,1,0\n4,0,1\n", 2},
	} {
		if _, got := states(t, c.spec, c.text); got != c.states {
			t.Errorf("%s on %q has %d states, want %d", c.spec, c.text, got, c.states)
		}
	}
}

func TestBadFilesNameTheirCause(t *testing.T) {
	for _, c := range []struct{ spec, text, cause string }{
		{"curveball --graph -", "a b\nb c\nc a\n", "odd cycle"},
		{"curveball --graph empty:2", "", "not connected"},
		{"walk --graph - --directed", "a b\nb c\n", "no arc leaves vertex c"},
		{"walk --graph - --comments maybe", "a b\n", "--comments"},
		{"insert-delete --graph -", "#a b\nb c\nc d\n", "--comments yes"},
		{"matrix --matrix -", "0.5,0.25,0.25\n", "give --header yes or --header no or --row-names yes or --row-names no"},
		{"matrix --matrix - --rates --lazy", "0 1\n1 0\n", "no steps to hold"},
		{"walk --graph path:3 --walks walks.txt", "", "ends in .star"},
		{"script --script top-to-randm", "", "top-to-random"},
	} {
		_, err := catalog.Parse(t.Context(), c.spec, catalog.Inputs{Stdin: strings.NewReader(c.text)})
		if err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s on %q gave %v, which should say %q", c.spec, c.text, err, c.cause)
		}
	}
}

func TestInspectSumsUpAListOfGraphs(t *testing.T) {
	// In graph6 these are the triangle, three isolated vertices, and the complete graph on four.
	name := filepath.Join(t.TempDir(), "list.g6")
	testkit.Must(0, os.WriteFile(name, []byte("Bw\nB?\nC~\n"), 0o600))
	r := testkit.Must(catalog.Inspect(t.Context(), map[string]string{"graph": name}, catalog.Inputs{}))
	if want := (catalog.GraphList{Graphs: 3, Connected: 2, MostVertices: 4, Edges: 9}); *r.GraphList != want {
		t.Errorf("got %+v, want %+v", *r.GraphList, want)
	}
}

func TestInspectTransposesAMatrix(t *testing.T) {
	flags := map[string]string{"matrix": "[1/2 1/4; 1/2 3/4]", "transpose": catalog.On}
	var second []string
	for _, cell := range testkit.Must(catalog.Inspect(t.Context(), flags, catalog.Inputs{})).Table.Rows[1] {
		second = append(second, cell.Value.RatString())
	}
	if !slices.Equal(second, []string{"1/4", "3/4"}) {
		t.Errorf("the second row is %v", second)
	}
}
