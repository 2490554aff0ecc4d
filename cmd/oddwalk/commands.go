package main

import "github.com/oddwalk/oddwalk/workbench/catalog"

// commands returns the list of commands, in the order in which help shows them.
func commands() []command {
	return []command{
		withTables(analyzeCommand),
		withTables(spectrumCommand),
		mixingCommand,
		hittingCommand,
		conductanceCommand,
		oddWalksCommand,
		pathsCommand,
		compareCommand,
		couplingCommand,
		exportCommand,
		reportCommand,
		sampleCommand,
		countCommand,
		withTables(sweepCommand),

		mergeCommand,
		withTables(verifyCommand),
		exerciseCommand,
		nulltestCommand,
		permtestCommand,
		inspectCommand(),
		listCommand(),
		completionCommand(),
	}
}

func commandNames() (names []string) {
	for _, cmd := range commands() {
		names = append(names, cmd.name)
	}
	return names
}

// A command declares its help, its options and what it does.
type command struct {
	name        string
	summary     string // one line
	description string
	// example is a whole command line or, for a command that takes a chain, what
	// follows the chain's own example, for which INSTANCE stands.
	example string
	options []flag
	run     func(*call) error

	// onChain makes each chain a subcommand, with the chain's flags.
	onChain bool
	// only, if set, returns the chains that the command takes, with their examples for it.
	only func() []catalog.Kind
	// params, if set, replaces the flags of each chain.
	params func(catalog.Kind) []catalog.Param
	// operands names the arguments of a command that takes no chain, if it has any.
	operands string
}

// kinds returns the chains that a command takes.
func (cmd command) kinds() []catalog.Kind {
	if cmd.only != nil {
		return cmd.only()
	}
	return catalog.Kinds()
}
