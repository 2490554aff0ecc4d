package main

import (
	"encoding/json"
	"errors"

	"github.com/oddwalk/oddwalk/workbench/parts"
	"github.com/oddwalk/oddwalk/workbench/sweep"
)

var mergeCommand = command{
	name:    "merge",
	summary: "join the parts that --shard wrote",
	description: `Gives the output, the summary and the exit code of one whole run of sweep or sample. The
files may come in any order. It refuses parts that are missing, unfinished, repeated,
damaged or from another command, before it writes anything.`,
	example:  "oddwalk merge 1.part 2.part 3.part --output all.csv",
	operands: "FILE…",
	options:  []flag{outputOption, overwriteOption, plotOption},
	run:      func(c *call) error { return c.merge(c.operands) },
}

func (c *call) merge(files []string) error {
	set, err := parts.Gather(files)
	if err != nil {
		return err
	}
	if set.Head().Command[0] == "sweep" {
		return c.mergeSweep(set)
	}
	return c.mergeSamples(set)
}

// join writes the whole result of a set of parts, with the state that they merge to.
func (c *call) join(set parts.Set, state json.RawMessage) error {
	return c.keep(set.Head(), func(w *parts.Writer) error { return set.Join(c.ctx, w, state) })
}

func (c *call) mergeSweep(set parts.Set) error {
	summary, err := sweep.Merged(set)
	if err != nil {
		return err
	}
	state, err := json.Marshal(summary)
	if err != nil {
		return err
	}
	if err := c.join(set, state); err != nil {
		return err
	}
	return c.conclude(set.Head().Command[1], summary, false)
}

// mergeSamples joins parts that each end with the headline of the whole run.
func (c *call) mergeSamples(set parts.Set) error {
	if plotOption.given(c) {
		return errors.New("merge plots a sweep, not samples")
	}
	state := set[0].End.State
	var headline string
	if err := json.Unmarshal(state, &headline); err != nil {
		return err
	}
	if err := c.join(set, state); err != nil {
		return err
	}
	c.tell(headline)
	return nil
}
