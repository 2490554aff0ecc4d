package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// newApp lays the commands out for urfave/cli, closing the ways in which it would
// ignore an argument or print a usage error as output. A command or a chain that the
// arguments do not mention gets only its line in the help, since all their flags cost
// more than a small analysis.
func newApp(args []string) *cli.App {
	app := &cli.App{
		Name:      "oddwalk",
		Usage:     "an exact spectral workbench for combinatorial Markov chains",
		UsageText: "oddwalk COMMAND CHAIN [instance flags] [options]",
		Description: "Example: oddwalk analyze jerrum-sinclair --graph grid:2x3\n\n" +
			"Each command has its own --help, and so has each chain after it.",
		Version:                   workbench.Version(),
		DisableSliceFlagSeparator: true,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	for _, cmd := range commands() {
		entry := &cli.Command{Name: cmd.name, Usage: cmd.summary}
		if slices.Contains(args, cmd.name) {
			entry = cmd.cli(args)
		}
		app.Commands = append(app.Commands, entry)
	}
	app.Action = func(c *cli.Context) error {
		if !c.Args().Present() {
			return errors.New("give a command, such as `oddwalk analyze jerrum-sinclair --graph grid:2x3`; " +
				"`oddwalk --help` lists them")
		}
		return suggest.Unknown("command", c.Args().First(), commandNames())
	}
	return app
}

func (cmd command) cli(args []string) *cli.Command {
	top := &cli.Command{
		Name: cmd.name, Usage: cmd.summary,
		UsageText:   strings.TrimSpace("oddwalk " + cmd.name + " [options] " + cmd.operands),
		Description: cmd.description + "\n\nExample: " + cmd.example, HideHelpCommand: true, OnUsageError: usageError,
	}
	if !cmd.onChain {
		top.Flags = cmd.flags(nil)
		top.Action = func(c *cli.Context) error { return cmd.start(c, catalog.Kind{}) }
		return top
	}
	top.UsageText = "oddwalk " + cmd.name + " CHAIN [instance flags] [options]"
	top.Description = fmt.Sprintf("%s\n\nExample: %s\n\nOptions, which follow the chain:",
		cmd.description, cmd.exampleOn(cmd.kinds()[0]))
	for _, f := range cmd.flags(nil) {
		top.Description += "\n  " + f.String()
	}
	top.Action = func(c *cli.Context) error {
		if !c.Args().Present() {
			return fmt.Errorf("%s needs a chain, as in `%s`; `oddwalk list chains` names them",
				cmd.name, cmd.exampleOn(cmd.kinds()[0]))
		}
		kind, err := catalog.Lookup(c.Args().First())
		if err != nil {
			return err
		}
		var taken []string
		for _, other := range cmd.kinds() {
			taken = append(taken, other.Name)
		}
		return fmt.Errorf("%s does not take the chain %s, but only %s", cmd.name, kind.Name, strings.Join(taken, ", "))
	}
	for _, kind := range cmd.kinds() {
		namesKind := func(arg string) bool { return arg == kind.Name || slices.Contains(kind.Aliases, arg) }
		if !slices.ContainsFunc(args, namesKind) {
			top.Subcommands = append(top.Subcommands, &cli.Command{
				Name: kind.Name, Aliases: kind.Aliases, Usage: kind.Summary,
			})
			continue
		}
		rule := kind.Rule
		if kind.Source != "" {
			rule += "\n\nSource: " + kind.Source
		}
		top.Subcommands = append(top.Subcommands, &cli.Command{
			Name: kind.Name, Aliases: kind.Aliases, Usage: kind.Summary,
			UsageText:   fmt.Sprintf("oddwalk %s %s [instance flags] [options]", cmd.name, kind.Name),
			Description: fmt.Sprintf("%s\n\n%s\n\nExample: %s", cmd.description, rule, cmd.exampleOn(kind)),
			Flags:       cmd.flags(cmd.paramsOf(kind)), HideHelpCommand: true, OnUsageError: usageError,
			Action: func(c *cli.Context) error { return cmd.start(c, kind) },
		})
	}
	return top
}

func (cmd command) exampleOn(kind catalog.Kind) string {
	spec := kind.Name + " " + kind.Example
	options := strings.ReplaceAll(cmd.example, "INSTANCE", spec)
	return strings.TrimSpace("oddwalk " + cmd.name + " " + spec + " " + options)
}

func (cmd command) paramsOf(kind catalog.Kind) []catalog.Param {
	switch {
	case !cmd.onChain:
		return nil
	case cmd.params != nil:
		return cmd.params(kind)
	}
	return slices.DeleteFunc(kind.Params(), catalog.Param.GivesRoutes) // odd-walks and paths have their own
}

func (cmd command) flags(params []catalog.Param) []cli.Flag {
	var flags []cli.Flag
	for _, p := range params {
		flags = append(flags, cliFlag(p))
	}
	for _, option := range cmd.options {
		flags = append(flags, cliFlag(option.param()))
	}
	return flags
}

// valueFlag keeps every value that is given, as text, so that a repeat can be
// refused and numbers are read in one way. Only its help differs from its parent's.
type valueFlag struct {
	*cli.StringSliceFlag
	p catalog.Param
}

func cliFlag(p catalog.Param) cli.Flag {
	if p.Value == "" {
		return &cli.BoolFlag{Name: p.Name, Aliases: p.Aliases, Usage: p.Usage, DisableDefaultText: true}
	}
	return valueFlag{&cli.StringSliceFlag{Name: p.Name, Aliases: p.Aliases, Usage: p.Usage, KeepSpace: true}, p}
}

func (f valueFlag) String() string {
	text := fmt.Sprintf("--%s %s\t%s", strings.Join(f.Names(), ", --"), f.p.Value, f.p.Usage)
	if f.p.Default != "" {
		text += " (default: " + f.p.Default + ")"
	}
	return text
}

// usageError rewords the errors of Go's flag package.
func usageError(c *cli.Context, err error, _ bool) error {
	if name, ok := strings.CutPrefix(err.Error(), "flag needs an argument: -"); ok {
		return fmt.Errorf("--%s needs a value", name)
	}
	name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !ok {
		return err
	}
	if len(c.Command.Subcommands) > 0 {
		return fmt.Errorf("--%s is out of place: write `oddwalk COMMAND CHAIN [instance flags] [options]`", name)
	}
	var known []string
	for _, f := range c.Command.Flags {
		known = append(known, "--"+f.Names()[0])
	}
	return fmt.Errorf("%s: %w",
		strings.TrimPrefix(c.Command.HelpName, "oddwalk "), suggest.Unknown("flag", "--"+name, known))
}

// operandsLast moves a command's operands behind its flags, since urfave/cli stops
// reading flags at the first operand.
func operandsLast(args []string) []string {
	all := commands()
	i := slices.IndexFunc(all,
		func(cmd command) bool { return len(args) > 2 && cmd.name == args[1] && cmd.operands != "" })
	if i < 0 {
		return args
	}
	flags := slices.Clone(args[:2])
	operands := []string{"--"}
	for rest := args[2:]; len(rest) > 0; rest = rest[1:] {
		takesValue := func(f flag) bool {
			return f.param().Value != "" && f.param().Name == strings.TrimLeft(rest[0], "-")
		}
		switch {
		case rest[0] == "--":
			return slices.Concat(flags, operands, rest[1:])
		case rest[0] == "-" || !strings.HasPrefix(rest[0], "-"):
			operands = append(operands, rest[0])
		case !slices.ContainsFunc(all[i].options, takesValue):
			flags = append(flags, rest[0])
		case len(rest) == 1:
			return append(flags, rest[0])
		default:
			flags = append(flags, rest[:2]...)
			rest = rest[1:]
		}
	}
	return append(flags, operands...)
}
