package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/oddwalk/oddwalk/internal/output"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// start checks the arguments and the files that they name, and runs the command.
func (cmd command) start(parsed *cli.Context, kind catalog.Kind) error {
	c := &call{command: cmd, kind: kind, operands: parsed.Args().Slice(), cli: parsed, progress: newProgress(os.Stderr)}
	if len(c.operands) > 0 && cmd.operands == "" {
		if _, err := catalog.Lookup(c.operands[0]); err == nil && !cmd.onChain {
			return fmt.Errorf("%s takes no chain, so leave out %q", cmd.name, c.operands[0])
		}
		return fmt.Errorf("unexpected argument %q; see `%s --help`", c.operands[0], parsed.Command.HelpName)
	}
	for _, option := range cmd.options {
		if err := option.check(c); err != nil {
			return err
		}
	}
	c.files = c.namedFiles()
	if err := output.Check(c.files.inputs, c.files.outputs); err != nil {
		return err
	}
	c.ctx = work.WithProgress(work.WithThreads(parsed.Context, threadsOption.get(c)), c.progress.callback())
	defer c.progress.clear()
	return cmd.run(c)
}
