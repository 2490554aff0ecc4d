package main

import (
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// TestDescribedFlags compares the listing with the flags that the parser is given.
func TestDescribedFlags(t *testing.T) {
	r, err := describeCommands(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i, cmd := range commands() {
		kinds := []catalog.Kind{{}}
		if cmd.onChain {
			kinds = cmd.kinds()
		}
		for _, kind := range kinds {
			var listed, parsed []string
			for _, place := range slices.Concat(r.Commands[i].Chains[kind.Name], r.Commands[i].Flags) {
				listed = append(append(listed, r.Flags[place].Name), r.Flags[place].Aliases...)
			}
			for _, f := range cmd.flags(cmd.paramsOf(kind)) {
				parsed = append(parsed, f.Names()...)
			}
			if !slices.Equal(listed, parsed) {
				t.Errorf("%s %s lists %v, and takes %v", cmd.name, kind.Name, listed, parsed)
			}
		}
	}
}
