// Package slurm runs the parts of a command as a Slurm job array, and their merge
// as a job that waits for them.
//
// The parts lie in a folder beside the output. What is left to do is read from
// them and from the queue, where the jobs are named after that folder.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/oddwalk/oddwalk/internal/output"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

// An Array is the shape of a job array.
type Array struct {
	Parts    int
	Throttle int // the most tasks that run at once; 0 for no limit
}

// A Job is a command to be run in parts.
type Job struct {
	Head parts.Head // of the whole run; each task runs its Command
	Array
	Output  string
	Stdin   io.Reader // nil unless the command reads it
	Options []string  // for sbatch
	Threads int       // of each task; 0 for the cores that Slurm gives it

	Overwrite bool
	// DryRun, if set, gets the submissions as a shell script, and nothing is changed.
	DryRun io.Writer
}

// A Report says what Submit did.
type Report struct {
	Finished          bool // the output was complete already
	Folder            string
	Submitted, Queued []int  // the parts submitted now, and those that were in the queue
	Array, Merge      string // the IDs of the jobs submitted now
	// Files, if set, are the parts: all are finished, and no job is left to merge them.
	Files []string
}

// A submission is a job with its places.
type submission struct {
	Job
	client               client
	program, cwd, folder string
	name                 string // of the array in the queue
}

// Submit submits the parts that are neither finished nor in the queue, and a merge.
func Submit(ctx context.Context, job Job) (Report, error) { return submitThrough(ctx, run, job) }

func submitThrough(ctx context.Context, client client, job Job) (Report, error) {
	s, err := locate(client, job)
	if err != nil {
		return Report{}, err
	}
	if finished, err := s.isFinished(); finished || err != nil {
		return Report{Finished: finished}, err
	}
	var queue []entry
	if exists(s.folder) {
		if s.DryRun == nil {
			lock, err := output.Open(s.path("lock"))
			if err != nil {
				return Report{}, err
			}
			defer func() { _ = lock.Close() }() // nothing is written to it
		}
		// The queue is read before the parts, so a task that ends in between is not run again.
		queue, err = s.queue(ctx)
		if err != nil {
			return Report{}, err
		}
	}
	if s.Overwrite && len(queue) > 0 {
		return Report{}, fmt.Errorf("jobs are still writing to %s; cancel them with `scancel --name=%s` and "+
			"`scancel --name=%s`", s.folder, s.name, s.mergeName())
	}
	if s.Overwrite || len(queue) == 0 && !s.hasParts() {
		err = s.begin(ctx)
	} else {
		err = s.checkFolder()
	}
	if err != nil {
		return Report{}, err
	}
	return s.submit(ctx, newPlan(s.Parts, queue, s.isPartFinished))
}

// ownOption matches the options of sbatch that would undo what this package sets.
const ownOption = `^(-[adJoeDM]|--(array|dependency|job-name|output|error|chdir|clusters?|wrap|test-only)(=|$))`

func locate(client client, job Job) (*submission, error) {
	for _, option := range job.Options {
		if regexp.MustCompile(ownOption).MatchString(option) {
			return nil, fmt.Errorf("--sbatch cannot take %s: oddwalk names, orders and finds its jobs itself, "+
				"and --slurm N%%K throttles them", option)
		}
	}
	program, errProgram := os.Executable()
	cwd, errCwd := os.Getwd()
	dir, errDir := filepath.Abs(filepath.Dir(job.Output))
	if err := errors.Join(errProgram, errCwd, errDir); err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(dir, filepath.Base(job.Output)+".parts")
	name := fmt.Sprintf("oddwalk-%016x", uint64(parts.Checksum(0).Add([]byte(folder))))
	return &submission{Job: job, client: client, program: program, cwd: cwd, folder: folder, name: name}, nil
}

func (s *submission) mergeName() string { return s.name + "-merge" }

// isFinished reports whether the output is complete. It refuses one that holds other work.
func (s *submission) isFinished() (bool, error) {
	if !exists(s.Output) {
		return false, nil
	}
	w, err := parts.Open(s.Output, s.Head, s.Overwrite)
	if err != nil {
		return false, err
	}
	return w.Finished(), w.Close()
}

// submit carries a plan out.
func (s *submission) submit(ctx context.Context, p plan) (Report, error) {
	report := Report{Folder: s.folder, Submitted: p.missing, Queued: p.queued}
	arrays := p.arrays
	var err error
	switch {
	case len(p.missing) > 0:
		report.Array, err = s.submitArray(ctx, p)
		if err != nil {
			return report, err
		}
		arrays = append(arrays, report.Array)
	case p.merging:
		return report, nil
	case len(arrays) == 0:
		report.Files = s.partFiles()
		return report, nil
	}
	// The merge would refuse the old output, which has stayed until Slurm accepted the array.
	if s.Overwrite && s.DryRun == nil {
		if err := os.Remove(s.Output); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return report, err
		}
	}
	// A part whose check fails exits with 1, so the merge runs however the tasks end;
	// it refuses unfinished parts itself. Singleton puts it behind any earlier merge.
	dependency := "--dependency=afterany:" + strings.Join(arrays, ":") + ",singleton"
	options := []string{"--job-name=" + s.mergeName(), dependency, s.logOption("merge")}
	report.Merge, err = s.sbatch(ctx, "merge", options, s.mergeScript())
	return report, err
}

func (s *submission) submitArray(ctx context.Context, p plan) (string, error) {
	indices := Ranges(p.missing)
	if s.Throttle > 0 {
		indices += fmt.Sprintf("%%%d", s.Throttle)
	}
	options := []string{"--job-name=" + s.name, "--array=" + indices, s.logOption("%a")}
	if len(p.leaving) > 0 {
		options = append(options, "--dependency=afterany:"+strings.Join(p.leaving, ":"))
	}
	id, err := s.sbatch(ctx, "array", options, s.taskScript())
	if err != nil && s.Parts > defaultMostParts {
		err = fmt.Errorf("%w; note that unless a site raises MaxArraySize, Slurm allows %d parts in a job array",
			err, defaultMostParts)
	}
	return id, err
}
