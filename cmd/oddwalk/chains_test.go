package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// The page lists the chains below its own introduction, and leaves their rules to --help.
func TestChainsPageIsCurrent(t *testing.T) {
	want := "\n| Chain and example | States and moves | Source |\n|---|---|---|\n"
	for _, kind := range catalog.Kinds() {
		want += fmt.Sprintf("| `%s %s` | %s | %s |\n", kind.Name, kind.Example, kind.Summary, kind.Source)
	}
	testkit.Page(t, "../../docs/chains.md", "go test ./cmd/oddwalk -run ChainsPage -rewrite", want)
}

func TestEveryExampleInTheHelpRuns(t *testing.T) {
	for _, cmd := range commands() {
		t.Run(cmd.name, func(t *testing.T) {
			t.Parallel()
			dir, limit := docsDir(t), ""
			if cmd.name == mergeCommand.name {
				runLine(t, dir,
					"for i in 1 2 3; do oddwalk sweep walk --graphs cycle:3..9 --shard $i/3 --output $i.part; done")
			}
			if !cmd.onChain {
				runLine(t, dir, cmd.example)
				return
			}
			timed := func(f flag) bool { return f.param().Name == timeLimitOption.Name && f.param().Default != "0" }
			if slices.ContainsFunc(cmd.options, timed) && cmd.name != hittingCommand.name { // which has no bounds
				limit = " --time-limit 100ms" // a search would use all its default
			}
			for _, kind := range cmd.kinds() {
				runLine(t, dir, cmd.exampleOn(kind)+limit)
			}
		})
	}
}
