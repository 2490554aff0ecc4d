package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/parts"
	"github.com/oddwalk/oddwalk/workbench/sweep"
)

var (
	columnsOption = newOption("columns", "LIST",
		"what to compute, such as states,gap,conductance^2/gap (see `oddwalk list quantities`; "+
			"default: what --check names, or else states,gap,smallest)", anyText)
	whereOption = newOption("where", "CONDITION",
		"keep only the instances that meet this, such as 'claw_free and m <= 10'", anyText)
	checkOption = newOption("check", "CONDITION",
		"prove or refute this on each instance, such as 'gap >= 1/(n*m)'", anyText)
	fitOption = newSwitch("fit", "fit polynomial and exponential growth to each column")
	byOption  = newOption("by", "SIZE",
		"the size to fit and plot against, such as m or states (default: n, or the number that varies)", anyText)
	budgetOption = newOption("budget", "N",
		"stop each search after N units of work, each about a millisecond, and a mixing time after 60 N; "+
			"0 for no limit", whole(0, math.MaxInt32)).or("1000")

	sweepCertifyOption = newSwitch("certify", "give eigenvalues as proved enclosures")
	sweepExactOption   = newSwitch("exact", "give eigenvalues exactly, where the budget allows")
	sweepWithOption    = newOption(withOption.Name, "'CHAIN'",
		"a second chain on each instance, for comparison_congestion and names such as with.gap",
		withOption.parse)
	sweepJSONOption = newSwitch("json", "write JSON Lines")
	// Every core may hold a matrix, so the limit is lower than elsewhere.
	sweepStatesOption = maxStatesOption.or("1000000")
)

// sweepQuestion has the options that decide the result.
var sweepQuestion = []flag{
	columnsOption, whereOption, checkOption, fitOption, byOption, sweepCertifyOption, sweepExactOption,
	budgetOption, sweepStatesOption, sweepJSONOption, sweepWithOption,
}

var sweepCommand = command{
	name:    "sweep",
	summary: "one row of CSV for each of many instances; test a conjecture, or fit growth",
	description: `Runs every combination of the instance flags, each of which may be repeated, and writes
the rows in that order. Flags take lists and ranges, as in --graphs connected:3..7 or
--fugacity 1/2,1,2. A summary, with each column's extreme instances, goes to standard
error. --check exits with 1 on a counterexample, and with 3 if it stays undecided or has no
value somewhere. A parameter may be an interval, as in --fugacity '(0,inf)', and the check
is then proved for every value in it. With --output, the same command resumes a sweep that was stopped.`,
	example: "--hold 0,1/4,1/2 --columns states,gap,mixing_time",
	options: slices.Concat(sweepQuestion, []flag{resumableOption, plotOption, threadsOption}, partOptions),
	onChain: true,
	params:  sweep.Params,
	run:     runSweep,
}

// collectEvery is about how many bytes each thread allocates between collections.
const collectEvery = 16 << 20

func runSweep(c *call) error {
	if byOption.get(c) != "" && !fitOption.get(c) && !plotOption.given(c) && !c.isInParts() {
		return errors.New("--by needs --fit or --plot")
	}
	if plotOption.given(c) && c.isInParts() {
		return errors.New("a part has only some of the rows; give --plot to merge")
	}
	params := sweep.Params(c.kind)
	flags := map[string][]string{}
	for _, p := range params {
		flags[p.Name] = c.values(p)
	}
	inputs := &parts.Inputs{Stdin: os.Stdin}
	s, err := sweep.New(c.kind, flags, inputs, sweepOptions(c))
	if bad, ok := errors.AsType[*sweep.OptionError](err); ok {
		return fmt.Errorf("--%s: %w", bad.Option, bad.Err)
	}
	if err != nil {
		return err
	}
	if latexOption.given(c) {
		return c.sweepToTable(s)
	}
	out := sweep.Output{JSON: sweepJSONOption.get(c), Fit: fitOption.get(c), Reproduce: c.checkCommand}
	head := parts.Head{Command: append([]string{"sweep", c.kind.Name}, c.words(params, sweepQuestion...)...)}
	if !out.JSON {
		head.Preamble = s.Header()
	}
	return c.inParts(head, inputs, func(w *parts.Writer, shard parts.Shard) error {
		// Small instances leave almost nothing live, so the collector would run every few of
		// them. Memory that is never touched costs nothing, and spaces its runs out.
		defer runtime.KeepAlive(make([]byte, min(work.Threads(c.ctx), 32)*collectEvery))
		out.Shard = shard
		summary, err := s.Write(c.ctx, w, out)
		if err != nil {
			return err
		}
		return c.conclude(c.kind.Name, summary, shard != parts.Shard{})
	})
}

// sweepOptions returns the question that the flags ask.
func sweepOptions(c *call) sweep.Options {
	opts := sweep.Options{
		Columns:   columnsOption.get(c),
		Where:     whereOption.get(c),
		Check:     checkOption.get(c),
		By:        byOption.get(c),
		With:      sweepWithOption.get(c),
		Budget:    work.Budget(budgetOption.get(c)) * time.Millisecond,
		MaxStates: sweepStatesOption.get(c),
		Explain:   advisedInSweep,
	}
	switch {
	case sweepExactOption.get(c):
		opts.Effort = workbench.Exact
	case sweepCertifyOption.get(c):
		opts.Effort = workbench.Certified
	}
	return opts
}

// advisedInSweep is [advised] for a command whose work is limited by --budget, and never by time.
func advisedInSweep(err error) string {
	if work.StopOf(err) == work.OutOfBudget {
		return err.Error() + "; raise --budget"
	}
	return advised(err)
}

// checkCommand returns the command that makes the check again on one instance.
func (c *call) checkCommand(instance string) string {
	words := c.words(nil, budgetOption, sweepStatesOption, sweepWithOption, checkOption)
	return "oddwalk sweep " + instance + " " + shellquote.Join(words...)
}
