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
	join := func(state json.RawMessage) error {
		return c.keep(set.Head(), func(w *parts.Writer) error { return set.Join(c.ctx, w, state) })
	}
	if set.Head().Command[0] != "sweep" {
		if plotOption.given(c) {
			return errors.New("merge plots a sweep, not samples")
		}
		var headline string
		if err := json.Unmarshal(set[0].End.State, &headline); err != nil {
			return err
		}
		if err := join(set[0].End.State); err != nil {
			return err
		}
		c.tell(headline)
		return nil
	}
	summary, err := sweep.Merged(set)
	if err != nil {
		return err
	}
	state, err := json.Marshal(summary)
	if err == nil {
		err = join(state)
	}
	if err != nil {
		return err
	}
	return c.conclude(set.Head().Command[1], summary, false)
}
