package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

// A part's samples are written in runs of about so many bytes, and saved so often.
const (
	sampleRunBytes  = 1 << 16
	sampleSaveEvery = time.Second
)

// inSampleParts reports whether any option of a run in parts is given.
func inSampleParts(c *call) bool {
	return slices.ContainsFunc(partOptions, func(f flag) bool { return c.values(f.param()) != nil })
}

// runSampleParts is sample with --shard or --slurm. A part is a span of the one
// sequence that the seed gives, and a unit is a sample.
func runSampleParts(c *call) error {
	switch {
	case !shardOption.given(c) && !slurmOption.given(c):
		return errors.New("--overwrite, --sbatch and --dry-run are for --shard or --slurm")
	case !seedOption.given(c):
		return errors.New("parts need a --seed, the same for all")
	case slurmOption.given(c) && c.timeLimit() > 0:
		return errors.New("limit the time of jobs by --sbatch --time=…, not by --time-limit")
	}
	in, inputs, err := sampledInstance(c)
	if err != nil {
		return err
	}
	whole := sample.Span{End: samplesOption.get(c)}
	out, err := newSampleWriter(c, in.Chain.Space(), whole.Len())
	if err != nil {
		return err
	}
	head := parts.Head{Command: slices.Concat([]string{"sample"}, in.Spec.Words(), c.words(nil,
		samplesOption, sampleMethodOption, sampleStepsOption, restartOption, sampleFromOption, seedOption, sampleEffortOption, jsonOption, maxStatesOption))}
	if out.format != "" {
		head.Command = append(head.Command, "--format", out.format)
	}
	return c.inParts(head, inputs, func(w *parts.Writer, shard parts.Shard) error {
		if w.Finished() {
			return w.Finish(w.Resumed())
		}
		ctx, cancel := c.limited()
		defer cancel()
		s, opts, err := newSampler(ctx, c, in)
		if err != nil {
			return err
		}
		// Parts fit together only if each has made the same plan.
		end := parts.Progress{Units: whole.End, Input: parts.Checksum(0).Add(fmt.Append(nil, s.Basis, s.Steps))}
		end.State, _ = json.Marshal(headline(s.Plan, whole.Len(), opts.Seed)) // it is text
		span, from := whole.Part(shard.Index-1, shard.Count), w.Resumed()
		if from.Units > 0 && from.Input != end.Input {
			return parts.Foreign(errors.New("the part was begun with another number of steps"))
		}
		span.First = min(max(span.First, from.Units), span.End)
		summary, err := writeSpan(ctx, w, s, span, end.Input, out.encode)
		if errors.Is(err, context.DeadlineExceeded) {
			return work.Limitf("the time limit came before the part was finished; with --output, the same command resumes it")
		} else if err != nil {
			return err
		}
		tellSummary(c, s.Plan, summary, opts.Seed)
		return w.Finish(end)
	})
}

// sampledInstance builds the instance, and lists the files that it reads.
func sampledInstance(c *call) (*catalog.Instance, *parts.Inputs, error) {
	spec, err := c.spec()
	if err != nil {
		return nil, nil, err
	}
	inputs := &parts.Inputs{Stdin: os.Stdin}
	for _, p := range c.kind.Params() {
		if name := spec.Flags[p.Name]; name != "" && (p.Value == "FILE" || p.Name == "graph" && !fixtures.IsSpec(name)) {
			if err := inputs.Add(name); err != nil {
				return nil, nil, err
			}
		}
	}
	in, err := catalog.Build(c.ctx, spec, catalog.Inputs{Stdin: inputs.Kept()})
	return in, inputs, err
}

// writeSpan adds samples to a part, and saves those that it has if it is stopped.
func writeSpan(ctx context.Context, w *parts.Writer, s *sample.Sampler, span sample.Span, plan parts.Checksum, encode func(int, chain.State) ([]byte, error)) (sample.Summary, error) {
	var run []byte
	first, next, saved := span.First, span.First, time.Now()
	flush := func(save bool) error {
		err := w.Add(first, run)
		if first, run = next, run[:0]; err != nil || !save {
			return err
		}
		saved = time.Now()
		return w.Save(parts.Progress{Units: next, Input: plan})
	}
	summary, err := sample.Map(ctx, s, span, encode, func(i int, text []byte) error {
		run, next = append(run, text...), i+1
		if due := time.Since(saved) > sampleSaveEvery; due || len(run) >= sampleRunBytes {
			return flush(due)
		}
		return nil
	})
	return summary, cmp.Or(flush(err != nil && next > span.First), err)
}
