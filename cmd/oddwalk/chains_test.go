package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// The page holds each chain's help below its own introduction.
func TestChainsPageIsCurrent(t *testing.T) {
	var want string
	for _, kind := range catalog.Kinds() {
		want += fmt.Sprintf("\n## %s\n\n%s\n\n", kind.Name, strings.NewReplacer("*", `\*`).Replace(kind.Rule))
		if kind.Source != "" {
			want += "Source: " + kind.Source + ". "
		}
		want += "Example: `" + kind.Name + " " + kind.Example + "`\n"
	}
	testkit.Page(t, "../../docs/chains.md", "go test ./cmd/oddwalk -run ChainsPage -rewrite", want)
}

func TestEveryExampleInTheHelpRuns(t *testing.T) {
	for _, cmd := range commands() {
		t.Run(cmd.name, func(t *testing.T) {
			t.Parallel()
			dir, limit := docsDir(t), ""
			if cmd.name == mergeCommand.name {
				runLine(t, dir, "for i in 1 2 3; do oddwalk sweep walk --graphs cycle:3..9 --shard $i/3 --output $i.part; done")
			}
			if !cmd.onChain {
				runLine(t, dir, cmd.example)
				return
			}
			if slices.ContainsFunc(cmd.options, func(f flag) bool { return f.param().Name == timeLimitOption.Name && f.param().Default != "0" }) {
				limit = " --time-limit 100ms" // a search would use all its default
			}
			for _, kind := range cmd.kinds() {
				runLine(t, dir, cmd.exampleOn(kind)+limit)
			}
		})
	}
}
