package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/slurm"
	"github.com/oddwalk/oddwalk/internal/output"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

var (
	resumableOption = newOption("output", "FILE",
		"write to FILE, and resume it if the same command was stopped", newFile)
	overwriteOption = newSwitch("overwrite", "start --output afresh, whatever it holds")
	shardOption     = newOption("shard", "I/N",
		"run only part I of N, counted from 1, for `oddwalk merge`", parts.ParseShard)
	slurmOption = newOption("slurm", "N[%K]",
		"submit N parts as a Slurm job array, at most K to run at once, and a job that merges them into --output; "+
			"run it again to submit what is unfinished", parseArray)
	sbatchOption = wordsOption{catalog.Param{
		Name: "sbatch", Value: "OPTIONS", Usage: "more options for sbatch, such as '--time=2:00:00 --mem=4G'",
	}}
	dryRunOption = newSwitch("dry-run", "print what --slurm would submit")
)

// parseArray reads N or, as in sbatch's own --array, N%K.
func parseArray(text string) (array slurm.Array, err error) {
	count, throttle, throttled := strings.Cut(text, "%")
	array.Parts, err = whole(1, parts.MaxShards)(count)
	if err == nil && throttled {
		array.Throttle, err = whole(1, parts.MaxShards)(throttle)
	}
	return array, err
}

// partOptions are those of every command that can run in parts.
var partOptions = []flag{overwriteOption, shardOption, slurmOption, sbatchOption, dryRunOption}

// A wordsOption holds words, quoted as for a shell. It may be repeated.
type wordsOption struct{ catalog.Param }

func (o wordsOption) param() catalog.Param { return o.Param }

func (o wordsOption) check(c *call) error {
	_, err := o.get(c)
	return err
}

func (o wordsOption) get(c *call) (all []string, err error) {
	for _, text := range c.values(o.Param) {
		words, err := shellquote.Split(text)
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", o.Name, err)
		}
		all = append(all, words...)
	}
	return all, nil
}

// words returns the arguments that give the flags their values again, in a fixed order.
func (c *call) words(params []catalog.Param, options ...flag) []string {
	var words []string
	add := func(p catalog.Param) {
		for _, value := range c.values(p) {
			words = append(words, "--"+p.Name)
			if p.Value != "" {
				words = append(words, value)
			}
		}
	}
	for _, p := range params {
		add(p)
	}
	for _, option := range options {
		add(option.param())
	}
	return words
}

// isInParts reports whether the call runs one part of a command, or hands its parts to Slurm.
func (c *call) isInParts() bool { return shardOption.given(c) || slurmOption.given(c) }

// checkPartOptions refuses those of partOptions that do not go together.
func (c *call) checkPartOptions() error {
	onSlurm := slurmOption.given(c)
	switch {
	case onSlurm && shardOption.given(c):
		return errors.New("give --slurm or --shard, not both")
	case onSlurm && (!resumableOption.given(c) || output.IsStream(resumableOption.get(c))):
		return errors.New("--slurm needs --output FILE, in a place that the nodes share")
	case !onSlurm && (dryRunOption.given(c) || c.values(sbatchOption.Param) != nil):
		return errors.New("--sbatch and --dry-run need --slurm")
	}
	return nil
}

// inParts runs a command whole, or one part of it, or hands all its parts to Slurm.
func (c *call) inParts(head parts.Head, in *parts.Inputs, run func(*parts.Writer, parts.Shard) error) error {
	err := c.checkPartOptions()
	if err != nil {
		return err
	}
	head.Shard = shardOption.get(c)
	if resumableOption.given(c) || shardOption.given(c) {
		head.Inputs, err = in.Digests()
		if err != nil {
			return err
		}
	}
	if slurmOption.given(c) {
		if finished, err := c.submit(head, in); !finished || err != nil {
			return err
		}
	}
	return c.keep(head, func(w *parts.Writer) error {
		if w.Finished() {
			c.tell(w.Name() + " is finished already")
		} else {
			c.tellResumed(w.Name(), w.Resumed())
		}
		return run(w, head.Shard)
	})
}

// tellResumed says so if the run goes on from earlier work.
func (c *call) tellResumed(name string, from parts.Progress) {
	if from.Units > 0 {
		c.tell("resuming " + name)
	}
}

// keep gives write the place of a result: --output, or standard output.
func (c *call) keep(head parts.Head, write func(*parts.Writer) error) error {
	path := resumableOption.get(c)
	switch {
	case path == "" && overwriteOption.given(c):
		return errors.New("--overwrite needs --output")
	case path == "":
		return write(parts.Stream(c.progress.around(os.Stdout), head))
	case output.IsStream(path):
		file, err := output.OpenStream(path)
		if err != nil {
			return err
		}
		return errors.Join(write(parts.Stream(file, head)), file.Close())
	default:
		w, err := parts.Open(path, head, overwriteOption.get(c))
		if err != nil {
			return err
		}
		return errors.Join(write(w), w.Close())
	}
}

// submit hands a command to Slurm, unless its output is finished.
func (c *call) submit(head parts.Head, in *parts.Inputs) (finished bool, err error) {
	job := slurm.Job{
		Head:      head,
		Array:     slurmOption.get(c),
		Output:    resumableOption.get(c),
		Threads:   threadsOption.get(c),
		Overwrite: overwriteOption.get(c),
	}
	job.Options, _ = sbatchOption.get(c) // check has passed it
	job.Stdin, err = in.Handover()
	if err != nil {
		return false, err
	}
	if dryRunOption.get(c) {
		job.DryRun = os.Stdout
	}
	report, err := slurm.Submit(c.ctx, job)
	if len(report.Queued) > 0 {
		c.tell("still in the queue: parts " + slurm.Ranges(report.Queued))
	}
	switch {
	case job.DryRun != nil && (report.Finished || report.Files != nil):
		c.tell("nothing is left to submit")
		return false, err
	case job.DryRun != nil:
		return false, err
	case report.Files != nil:
		c.tell("every part is finished, so they are merged here")
		return false, c.merge(report.Files)
	case report.Array != "":
		c.tell(fmt.Sprintf("submitted parts %s of %d as job %s",
			slurm.Ranges(report.Submitted), job.Parts, report.Array))
	}
	if report.Merge != "" {
		c.tell(fmt.Sprintf("submitted the merge into %s as job %s; the parts and logs are in %s",
			job.Output, report.Merge, report.Folder))
	} else if err == nil && !report.Finished {
		c.tell("the merge is in the queue, so nothing was submitted")
	}
	return report.Finished, err
}
