package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/analysis"
	"github.com/oddwalk/oddwalk/internal/format"
	"github.com/oddwalk/oddwalk/internal/instance"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A call is one run of a command.
type call struct {
	ctx      context.Context // ends on Ctrl-C; see also limited
	command  command
	kind     instance.Kind // of a command that takes a chain
	operands []string

	cli      *cli.Context
	progress *progress
}

// start checks the arguments and runs the command.
func (cmd command) start(parsed *cli.Context, kind instance.Kind) error {
	c := &call{command: cmd, kind: kind, operands: parsed.Args().Slice(), cli: parsed, progress: newProgress(os.Stderr)}
	if len(c.operands) > 0 && cmd.operands == "" {
		if _, err := instance.Lookup(c.operands[0]); err == nil && !cmd.onChain {
			return fmt.Errorf("%s takes no chain, so leave out %q", cmd.name, c.operands[0])
		}
		return fmt.Errorf("unexpected argument %q; see `%s --help`", c.operands[0], parsed.Command.HelpName)
	}
	for _, option := range cmd.options {
		if err := option.check(c); err != nil {
			return err
		}
	}
	c.ctx = work.WithProgress(work.WithThreads(parsed.Context, threadsOption.get(c)), c.progress.callback())
	defer c.progress.clear()
	return cmd.run(c)
}

// values returns all the values that a flag was given.
func (c *call) values(p instance.Param) []string {
	if p.Value != "" {
		return c.cli.StringSlice(p.Name)
	}
	if c.cli.Bool(p.Name) {
		return []string{instance.On}
	}
	return nil
}

// single returns the value of a flag that may be given once.
func (c *call) single(p instance.Param) (text string, given bool, err error) {
	switch values := c.values(p); len(values) {
	case 0:
		return "", false, nil
	case 1:
		return values[0], true, nil
	}
	return "", false, fmt.Errorf("--%s is given more than once", p.Name)
}

// spec returns the instance that the command line names.
func (c *call) spec() (instance.Spec, error) {
	spec := instance.Spec{Chain: c.kind.Name, Flags: map[string]string{}}
	for _, p := range c.command.paramsOf(c.kind) {
		text, given, err := c.single(p)
		if err != nil {
			return spec, err
		}
		if given {
			spec.Flags[p.Name] = text
		}
	}
	return spec, nil
}

// instance builds the instance that the command line names.
func (c *call) instance() (*instance.Instance, error) {
	spec, err := c.spec()
	if err != nil {
		return nil, err
	}
	return instance.Build(c.ctx, spec, instance.Inputs{Stdin: os.Stdin})
}

// enumerate builds the instance and its matrix, and begins a sheet with its size
// and structure.
func (c *call) enumerate() (*analysis.Analysis, *enumerate.Matrix, *sheet, error) {
	in, err := c.instance()
	if err != nil {
		return nil, nil, nil, err
	}
	a := analysis.New(in, analysis.Options{MaxStates: maxStatesOption.get(c), Epsilon: epsilonOption.get(c)})
	m, err := a.Matrix(c.ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	s := newSheet(in)
	s.structure(m)
	return a, m, s, nil
}

// state returns the number of the state that an option names, or -1 if it is not given.
func (c *call) state(m *enumerate.Matrix, o option[string]) (int, error) {
	if !o.given(c) {
		return -1, nil
	}
	x, err := m.Find(o.get(c))
	if err != nil {
		return 0, fmt.Errorf("--%s: %w", o.Name, err)
	}
	return x, nil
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

// write sends the result to --output or to standard output. An interrupted result
// never replaces a file.
func (c *call) write(result func(io.Writer) error) error {
	if outputOption.given(c) {
		return c.writeFile(outputOption.get(c), result)
	}
	out := bufio.NewWriterSize(c.progress.around(os.Stdout), 1<<16)
	err := result(out)
	if flushErr := out.Flush(); err == nil {
		err = flushErr
	}
	return err
}

// writeFile writes a whole file or, on failure or Ctrl-C, leaves it as it was.
func (c *call) writeFile(path string, content func(io.Writer) error) error {
	return format.WriteFileWithin(c.ctx, path, content)
}

// tell writes a line to standard error.
func (c *call) tell(line string) { fmt.Fprintln(c.progress.around(os.Stderr), line) }
