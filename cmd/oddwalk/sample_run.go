package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/internal/output"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

// A sampleStore takes the samples of one run in order: it is a [parts.Lines] or a [parts.Folder].
type sampleStore interface {
	Name() string // empty for a stream
	Resumed() parts.Progress
	Begin(parts.Progress) error
	Add(i int, text []byte) error
	Stop() (end int, err error)
	Finish(parts.Progress) error
}

// A sampleRun is one call of sample. Its samples are one sequence that the seed gives. A part is a span
// of that sequence, and so is what remains to a run that was stopped.
type sampleRun struct {
	*call
	instance *catalog.Instance
	encoding *sampleEncoding
	head     parts.Head
	piped    bool // an input cannot be compared with that of a later run, which therefore starts afresh
}

// sampleState is what the checkpoints of an unfinished run hold. A finished one holds its headline.
type sampleState struct {
	Seed uint64 `json:"seed,string"`
}

// sampleQuestion has the options that decide the samples, but for their format.
var sampleQuestion = []flag{
	samplesOption, sampleMethodOption, sampleStepsOption, restartOption, sampleFromOption, seedOption,
	unprovedOption, sampleEffortOption, jsonOption, maxStatesOption,
}

// build builds the instance, and chooses how its states are written.
func (r *sampleRun) build(spec catalog.Spec, stdin io.Reader) (err error) {
	ctx, cancel := r.limited() // a script may be slow to load
	defer cancel()
	r.instance, err = catalog.Build(ctx, spec, catalog.Inputs{Stdin: stdin, Unlisted: sampleStepsOption.given(r.call)})
	if err != nil {
		return err
	}
	r.encoding, err = newSampleEncoding(r.call, r.instance.Chain.Space(), samplesOption.get(r.call))
	if err != nil {
		return err
	}
	r.head.Command = slices.Concat([]string{"sample"}, r.instance.Spec.Words(), r.words(nil, sampleQuestion...))
	if r.encoding.format != "" {
		r.head.Command = append(r.head.Command, "--format", r.encoding.format)
	}
	return nil
}

// inputNames returns the names of the files that the instance reads, with "-" for standard input.
func (r *sampleRun) inputNames() []string {
	var names []string
	for _, in := range r.files.inputs {
		if in.Open != nil {
			in.Path = "-"
		}
		names = append(names, in.Path)
	}
	return names
}

// runInParts draws the samples of --shard, or hands them all to Slurm.
func (r *sampleRun) runInParts(spec catalog.Spec) error {
	inputs := &parts.Inputs{Stdin: os.Stdin}
	for _, name := range r.inputNames() {
		if err := inputs.Add(name); err != nil {
			return err
		}
	}
	if err := r.build(spec, inputs.Kept()); err != nil {
		return err
	}
	return r.inParts(r.head, inputs, func(w *parts.Writer, shard parts.Shard) error {
		if w.Finished() {
			return w.Finish(w.Resumed())
		}
		return r.draw(&parts.Lines{Writer: w}, r.all().Part(shard.Index-1, shard.Count))
	})
}

// runWhole draws all the samples, to a stream, a file or a folder.
func (r *sampleRun) runWhole(spec catalog.Spec) error {
	path := sampleOutputOption.get(r.call)
	var stdinSum parts.Checksum
	if err := r.build(spec, io.TeeReader(os.Stdin, &stdinSum)); err != nil {
		return err
	}
	drawLines := func(w *parts.Writer) error { return r.draw(&parts.Lines{Writer: w}, r.all()) }
	switch {
	case path == "" || output.IsStream(path):
		return r.keep(r.head, drawLines)
	case r.all().Len() == 1 && r.encoding.fileName == nil: // nothing can be left half done
		return r.write(func(out io.Writer) error { return drawLines(parts.Stream(out, r.head)) })
	}
	if err := r.noteInputs(stdinSum); err != nil {
		return err
	}
	if r.encoding.fileName != nil {
		return r.drawToFolder(path)
	}
	w, err := parts.OpenReplacement(path, r.head, overwriteOption.get(r.call))
	if err != nil {
		return err
	}
	r.tellResumed(w.Name(), w.Resumed())
	return errors.Join(drawLines(w), w.Close())
}

func (r *sampleRun) drawToFolder(path string) error {
	folder, err := parts.OpenFolder(path, r.head, r.encoding.fileName)
	if errors.Is(err, parts.ErrNotEmpty) {
		return fmt.Errorf("--output: %w; each sample gets a file of %s, so %q must be a new or empty folder",
			err, r.encoding.format, path)
	}
	if err != nil {
		return err
	}
	r.tellResumed(path, folder.Resumed())
	return errors.Join(r.draw(folder, r.all()), folder.Close())
}

// noteInputs puts in the head what a later run must have read, to go on from this one.
func (r *sampleRun) noteInputs(stdinSum parts.Checksum) error {
	r.head.Inputs = map[string]string{}
	for _, name := range r.inputNames() {
		_, err := os.Stat(name)
		switch {
		case name == "-":
			r.head.Inputs[name] = fmt.Sprintf("%016x", uint64(stdinSum))
		case err != nil: // a table that is spelt out, and so is in the command
		case output.IsStream(name):
			r.head.Inputs[name] = rand.Text()
			r.piped = true
		default:
			r.head.Inputs[name], err = parts.DigestFile(name)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *sampleRun) all() sample.Span { return sample.Span{End: samplesOption.get(r.call)} }

// chooseSeed returns that of --seed, or else that of the run which is resumed, or else a new one.
func (r *sampleRun) chooseSeed(resumed parts.Progress) (uint64, error) {
	state := sampleState{r.seed()}
	if seedOption.given(r.call) {
		return state.Seed, nil
	}
	if resumed.State != nil {
		if err := json.Unmarshal(resumed.State, &state); err != nil {
			return 0, parts.Foreign(fmt.Errorf("the record of the samples has no seed: %w", err))
		}
	}
	// It is told before the plan is made, so that a run which is cut short or refused can be repeated.
	r.tell(fmt.Sprintf("seed: %d", state.Seed))
	return state.Seed, nil
}

// draw adds to a store those samples of a span that it does not have yet.
func (r *sampleRun) draw(store sampleStore, span sample.Span) error {
	ctx, cancel := r.limited()
	defer cancel()
	for _, note := range r.instance.Notes {
		r.tell("note: " + note)
	}
	resumed := store.Resumed()
	seed, err := r.chooseSeed(resumed)
	if err != nil {
		return err
	}
	s, err := newSampler(ctx, r.call, r.instance, seed)
	if err != nil {
		return err
	}
	// Spans fit together only if each was drawn by the same plan.
	plan := parts.Checksum(0).Add(fmt.Append(nil, s.Basis, s.Steps))
	if resumed.Units > 0 && resumed.Input != plan {
		err := fmt.Errorf("%s was begun by another method, or with another number of steps", store.Name())
		return parts.Foreign(err)
	}
	rest := sample.Span{First: min(max(span.First, resumed.Units), span.End), End: span.End}
	state, _ := json.Marshal(sampleState{seed}) // a number cannot fail
	if err := store.Begin(parts.Progress{Units: rest.First, Input: plan, State: state}); err != nil {
		return err
	}
	summary, err := sample.Map(ctx, s, rest, r.encoding.encode, store.Add)
	if err == nil {
		whole := workbench.NewSampleReport(r.instance, s, r.all().Len(), summary)
		state, _ = json.Marshal(headline(whole)) // nor can text
		err = store.Finish(parts.Progress{Units: r.all().End, Input: plan, State: state})
	}
	done := span
	if err != nil {
		done.End, err = r.stop(store, span, err)
	}
	if err != nil && (done.Len() == 0 || !errors.Is(err, context.DeadlineExceeded)) {
		return err
	}
	if err := tellSummary(r.call, workbench.NewSampleReport(r.instance, s, done.Len(), summary)); err != nil {
		return err
	}
	if err := r.plotTraces(s, summary, done); err != nil {
		return err
	}
	if done != span {
		return work.Limitf("the time limit came after %d of the %d samples; raise --time-limit", done.Len(), span.Len())
	}
	return nil
}

// stop keeps the samples of a run that cannot go on, and says where they are. It returns their end,
// and the error that matters more: a failure to keep them, or else the cause.
func (r *sampleRun) stop(store sampleStore, span sample.Span, cause error) (int, error) {
	end, err := store.Stop()
	if end > span.First && store.Name() != "" {
		kept := fmt.Sprintf("kept %s in %s", phrase.Count(end-span.First, "sample"), store.Name())
		if !r.piped {
			kept += "; the same command goes on from there"
		}
		r.tell(kept)
	}
	if err != nil {
		return end, err
	}
	return end, cause
}

// plottedSamples is how many samples, from the first, are in the traces of a [sample.Summary].
const plottedSamples = 4096

// plotTraces draws the figure of --plot, for the samples that are done.
func (r *sampleRun) plotTraces(s *sample.Sampler, summary sample.Summary, done sample.Span) error {
	if !plotOption.given(r.call) {
		return nil
	}
	path := plotOption.get(r.call)
	if _, err := os.Stat(path); err == nil && done != r.all() {
		r.tell(path + " is left as it was until the samples are all drawn")
		return nil
	}
	if summary.Samples < done.Len() { // the traces are of the samples since resuming, so the first are drawn again
		var err error
		first := sample.Span{End: min(done.End, plottedSamples)}
		summary, err = s.Each(r.ctx, first, func(int, chain.State) error { return nil })
		if err != nil {
			return err
		}
		summary.Samples = done.Len()
	}
	return r.plot(report.Samples(r.instance, summary))
}
