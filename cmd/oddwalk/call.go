package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A call is one run of a command.
type call struct {
	ctx      context.Context // ends on Ctrl-C; see also limited
	command  command
	kind     catalog.Kind // of a command that takes a chain
	operands []string

	cli      *cli.Context
	progress *progress
	files    files // see start
}

// values returns all the values that a flag was given.
func (c *call) values(p catalog.Param) []string {
	if p.Value != "" {
		return c.cli.StringSlice(p.Name)
	}
	if c.cli.Bool(p.Name) {
		return []string{catalog.On}
	}
	return nil
}

// single returns the value of a flag that may be given once.
func (c *call) single(p catalog.Param) (text string, given bool, err error) {
	switch values := c.values(p); len(values) {
	case 0:
		return "", false, nil
	case 1:
		return values[0], true, nil
	}
	return "", false, fmt.Errorf("--%s is given more than once", p.Name)
}

// spec returns the instance that the command line names.
func (c *call) spec() (catalog.Spec, error) {
	spec := catalog.Spec{Chain: c.kind.Name, Flags: map[string]string{}}
	for _, p := range c.command.paramsOf(c.kind) {
		text, given, err := c.single(p)
		if err != nil {
			return spec, err
		}
		if given {
			spec.Flags[p.Name] = text
		}
	}
	if flag, ok := spec.HasMatrix(); !ok && !slices.Contains(lawCommands, c.command.name) {
		return spec, fmt.Errorf("--%s is for sample and count, not for %s", flag, c.command.name)
	}
	return spec, nil
}

// lawCommands are those that need only a chain's law, and not its matrix.
var lawCommands = []string{"sample", "count"}

// instance builds the instance that the command line names.
func (c *call) instance() (*catalog.Instance, error) {
	spec, err := c.spec()
	if err != nil {
		return nil, err
	}
	return catalog.Build(c.ctx, spec, catalog.Inputs{Stdin: os.Stdin})
}

// analysis builds the instance, and returns its analysis with the usual options.
func (c *call) analysis() (*workbench.Analysis, error) {
	in, err := c.instance()
	if err != nil {
		return nil, err
	}
	if err := c.checkContinuous(in); err != nil {
		return nil, err
	}
	opts := workbench.Options{MaxStates: maxStatesOption.get(c), Epsilon: epsilonOption.get(c)}
	if timeLimitOption.given(c) {
		opts.TimeLimit = cmp.Or(timeLimitOption.get(c), workbench.NoLimit)
	}
	return workbench.For(in, opts), nil
}

// instanceOf builds the instance that an option such as --on names.
func (c *call) instanceOf(o option[catalog.Spec]) (*catalog.Instance, error) {
	in, err := catalog.Build(c.ctx, o.get(c), catalog.Inputs{Stdin: os.Stdin})
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", o.Name, err)
	}
	return in, c.checkContinuous(in)
}

// continuousCommands are those that give their results in the units of a chain in continuous time.
var continuousCommands = []string{"analyze", "spectrum", "mixing", "conductance", "hitting", "export"}

// checkContinuous refuses an instance in continuous time, if what is asked of it is about steps.
func (c *call) checkContinuous(in *catalog.Instance) error {
	switch {
	case in.Rate == nil:
		return nil
	case !slices.Contains(continuousCommands, c.command.name):
		return fmt.Errorf("%s is for chains in discrete time, so it does not take --rates", c.command.name)
	case plotOption.given(c):
		return errors.New("--plot is for chains in discrete time, so it does not go with --rates")
	}
	return nil
}

// seed returns --seed, or else a new one that is short enough for any reader of JSON.
func (c *call) seed() uint64 {
	if seedOption.given(c) {
		return seedOption.get(c)
	}
	return rand.Uint64N(1e15)
}

// timeLimit returns --time-limit or the command's own default; 0 means none.
func (c *call) timeLimit() time.Duration {
	for _, f := range c.command.options {
		if f.param().Name == timeLimitOption.Name {
			return timeLimitOption.or(f.param().Default).get(c)
		}
	}
	return 0
}

// limited returns a context that ends at the time limit, counted from now.
func (c *call) limited() (context.Context, context.CancelFunc) {
	return work.Within(c.ctx, c.timeLimit())
}

// open opens the file that an option names. Call it before building the matrix, which may take long.
func (c *call) open(o option[string]) (io.ReadCloser, error) {
	file, err := format.Open(o.get(c), os.Stdin)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", o.Name, err)
	}
	return file, nil
}

// tell writes a line to standard error.
func (c *call) tell(line string) { fmt.Fprintln(c.progress.around(os.Stderr), line) }
