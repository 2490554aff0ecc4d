package main

import (
	"embed"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/workbench/catalog"
)

//go:embed completions
var completionScripts embed.FS

// completionCommand does not use urfave/cli's completion, which runs the command
// that is being typed if it holds "--".
func completionCommand() command {
	return command{
		name:        "completion",
		summary:     "a script that completes commands, chains and flags in a shell",
		description: "Prints the script for a shell. Its first line says how to load it.",
		example:     "oddwalk completion bash",
		operands:    "bash|zsh|fish",
		run:         runCompletion,
	}
}

func runCompletion(c *call) error {
	var text string
	if len(c.operands) > 1 && c.operands[0] == "words" { // what the scripts ask
		text = strings.Join(completions(c.operands[1:]), "\n") + "\n"
	} else if script, err := completionScripts.ReadFile("completions/" + strings.Join(c.operands, " ")); err == nil {
		text = string(script)
	} else {
		return errors.New("completion takes one of bash, zsh, fish")
	}
	return c.write(func(w io.Writer) error { return writeStrings(w, text) })
}

// completions returns what the last of the words could become. With none, the
// shell offers file names.
func completions(words []string) (choices []string) {
	all := commands()
	current := words[len(words)-1]
	if len(words) == 1 {
		return commandNames()
	}
	i := slices.IndexFunc(all, func(cmd command) bool { return cmd.name == words[0] })
	switch {
	case i < 0:
	case all[i].onChain && len(words) == 2:
		for _, kind := range all[i].kinds() {
			choices = append(choices, kind.Name)
		}
	case strings.HasPrefix(current, "-"):
		kind, _ := catalog.Lookup(words[1]) // without a chain there are only the command's flags
		for _, f := range all[i].flags(all[i].paramsOf(kind)) {
			choices = append(choices, "--"+f.Names()[0])
		}
	case strings.Contains(all[i].operands, "|"):
		return strings.Split(all[i].operands, "|")
	}
	return choices
}
