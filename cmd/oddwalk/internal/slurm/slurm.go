// Package slurm runs the parts of a command as a Slurm job array, and their merge
// as a job that waits for them.
//
// The parts lie in a folder beside the output. What is left to do is read from
// them and from the queue, where the jobs are named after that folder.
package slurm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/output"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

// A Job is a command to be run in parts.
type Job struct {
	Head    parts.Head // of the whole run; each task runs its Command
	Parts   int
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
	program, cwd, folder, name string
}

// Submit submits the parts that are neither finished nor in the queue, and a merge.
func Submit(ctx context.Context, job Job) (Report, error) {
	s, err := locate(job)
	if err != nil {
		return Report{}, err
	}
	if _, err := os.Stat(s.Output); err == nil {
		w, err := parts.Open(s.Output, s.Head, s.Overwrite)
		if err != nil {
			return Report{}, err
		}
		if err := w.Close(); err != nil || w.Finished() {
			return Report{Finished: true}, err
		}
	}
	var queue []entry
	if _, err := os.Stat(s.folder); err == nil {
		if s.DryRun == nil {
			lock, err := parts.Lock(s.path("lock"))
			if err != nil {
				return Report{}, err
			}
			defer func() { _ = lock.Close() }() // nothing is written to it
		}
		// The queue is read before the parts, so a task that ends in between is not run again.
		if queue, err = s.queue(ctx); err != nil {
			return Report{}, err
		}
	}
	if s.Overwrite && len(queue) > 0 {
		return Report{}, fmt.Errorf("jobs are still writing to %s; cancel them with `scancel --name=%s` and `scancel --name=%[2]s-merge`", s.folder, s.name)
	}
	if err := s.prepare(); err != nil {
		return Report{}, err
	}
	return s.submit(ctx, queue)
}

func locate(job Job) (*submission, error) {
	for _, option := range job.Options {
		if regexp.MustCompile(`^(-[adJoeDM]|--(array|dependency|job-name|output|error|chdir|clusters?|wrap|test-only)(=|$))`).MatchString(option) {
			return nil, fmt.Errorf("--sbatch cannot take %s: oddwalk names, orders and finds its jobs itself", option)
		}
	}
	s := &submission{Job: job}
	var errs [3]error
	s.program, errs[0] = os.Executable()
	s.cwd, errs[1] = os.Getwd()
	s.folder, errs[2] = filepath.Abs(filepath.Dir(job.Output))
	err := errors.Join(errs[:]...)
	if err == nil {
		s.folder, err = filepath.EvalSymlinks(s.folder)
	}
	s.folder = filepath.Join(s.folder, filepath.Base(job.Output)+".parts")
	s.name = fmt.Sprintf("oddwalk-%016x", uint64(parts.Checksum(0).Add([]byte(s.folder))))
	return s, err
}

func (s *submission) path(name string) string { return filepath.Join(s.folder, name) }

func (s *submission) part(index int) string { return s.path(fmt.Sprintf("%d.part", index)) }

// prepare checks that the folder belongs to this command, or sets it up.
func (s *submission) prepare() error {
	want := s.Head
	want.Version, want.Shard = parts.Version, parts.Shard{Index: 1, Count: s.Parts}
	text, err := os.ReadFile(s.path("command.json"))
	if errors.Is(err, fs.ErrNotExist) || s.Overwrite {
		return s.create(want)
	}
	var theirs parts.Head
	if err == nil {
		err = json.Unmarshal(text, &theirs)
	}
	if err == nil && theirs.Shard.Count != s.Parts {
		err = fmt.Errorf("%s was begun with --slurm %d", s.folder, theirs.Shard.Count)
	}
	if err == nil {
		err = want.Matches(s.folder, theirs)
	}
	if err == nil && s.Stdin != nil {
		given, errGiven := parts.Digest(s.Stdin)
		kept, errKept := parts.DigestFile(s.path("stdin"))
		if err = errors.Join(errGiven, errKept); err == nil && given != kept {
			err = fmt.Errorf("%s was begun with other standard input", s.folder)
		}
	}
	if err != nil {
		return parts.Foreign(err)
	}
	return nil
}

func (s *submission) create(head parts.Head) error {
	if s.DryRun != nil {
		return nil
	}
	if err := os.MkdirAll(s.folder, 0o777); err != nil {
		return err
	}
	if s.Overwrite {
		entries, err := os.ReadDir(s.folder)
		ours := regexp.MustCompile(`^(command\.json|merge\.log|\d+\.(part|part\.oddwalk|log))$`)
		for _, e := range entries {
			if ours.MatchString(e.Name()) {
				err = errors.Join(err, os.Remove(s.path(e.Name())))
			}
		}
		if gone := os.Remove(s.Output); !errors.Is(gone, fs.ErrNotExist) {
			err = errors.Join(err, gone)
		}
		if err != nil {
			return err
		}
	}
	if s.Stdin != nil {
		err := output.WriteFile(s.path("stdin"), func(w io.Writer) error {
			_, err := io.Copy(w, s.Stdin)
			return err
		})
		if err != nil {
			return err
		}
	}
	return output.WriteFile(s.path("command.json"), func(w io.Writer) error { return json.NewEncoder(w).Encode(head) })
}

// An entry is a task or a merge in the queue.
type entry struct {
	id, array string // as in 17_3 and 17
	part      int    // 0 for a merge
	leaving   bool   // it has ended or been cancelled, but may still hold its file
}

func (s *submission) queue(ctx context.Context) ([]entry, error) {
	out, err := run(ctx, "", "squeue", "--noheader", "--all", "--array", "--name="+s.name+","+s.name+"-merge",
		"--states=PENDING,RUNNING,SUSPENDED,CONFIGURING,COMPLETING,REQUEUED", "--format=%i %T")
	var queue []entry
	for line := range strings.Lines(out) {
		id, state, _ := strings.Cut(strings.TrimSpace(line), " ")
		array, index, _ := strings.Cut(id, "_")
		part, _ := strconv.Atoi(index) // a merge has none
		queue = append(queue, entry{id, array, part, state == "COMPLETING"})
	}
	return queue, err
}

func (s *submission) submit(ctx context.Context, queue []entry) (Report, error) {
	report := Report{Folder: s.folder}
	var leaving, arrays, files []string
	live := map[int]bool{}
	for _, e := range queue {
		if e.leaving {
			leaving = append(leaving, e.id)
		} else if live[e.part] = true; e.part > 0 && !slices.Contains(arrays, e.array) {
			arrays = append(arrays, e.array)
		}
	}
	for index := 1; index <= s.Parts; index++ {
		if files = append(files, s.part(index)); live[index] {
			report.Queued = append(report.Queued, index)
		} else if _, err := parts.Check(s.part(index)); err != nil || s.Overwrite {
			report.Submitted = append(report.Submitted, index)
		}
	}
	var err error
	switch {
	case len(report.Submitted) > 0:
		options := []string{"--job-name=" + s.name, "--array=" + Ranges(report.Submitted), s.logOption("%a")}
		if len(leaving) > 0 {
			options = append(options, "--dependency=afterany:"+strings.Join(leaving, ":"))
		}
		if report.Array, err = s.sbatch(ctx, "array", options, s.taskScript()); err != nil {
			return report, err
		}
		arrays = append(arrays, report.Array)
	case live[0]:
		return report, nil
	case len(arrays) == 0:
		report.Files = files
		return report, nil
	}
	// A part whose check fails exits with 1, so the merge runs however the tasks end;
	// it refuses unfinished parts itself. Singleton puts it behind any earlier merge.
	dependency := "--dependency=afterany:" + strings.Join(arrays, ":") + ",singleton"
	report.Merge, err = s.sbatch(ctx, "merge", []string{"--job-name=" + s.name + "-merge", dependency, s.logOption("merge")}, s.mergeScript(files))
	return report, err
}

// sbatch submits a script and returns the job's ID, or in a dry run the shell's name for it.
func (s *submission) sbatch(ctx context.Context, role string, options []string, script string) (string, error) {
	args := slices.Concat([]string{"--parsable", "--open-mode=append"}, options, s.Options)
	if s.DryRun != nil {
		line := strings.Replace(words(args...), arrayVariable, `'"$array"'`, 1)
		end := "END"
		for strings.Contains(script, end) {
			end += "_"
		}
		_, err := fmt.Fprintf(s.DryRun, "%s=$(sbatch %s <<'%s'\n%s%[3]s\n)\n", role, line, end, script)
		return arrayVariable, err
	}
	out, err := run(ctx, script, "sbatch", args...)
	if err != nil {
		return "", err
	}
	// A site's wrapper may print more than "ID" or "ID;cluster".
	if id := regexp.MustCompile(`(?m)^(\d+)(;.*)?$`).FindStringSubmatch(out); id != nil {
		return id[1], nil
	}
	return "", fmt.Errorf("sbatch gave no job ID, but %.200q", out)
}

// arrayVariable stands for the array's ID in a dry run. No argument can hold it.
const arrayVariable = "\x00"

func run(ctx context.Context, input, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	// Defaults from the environment would narrow what squeue lists.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SQUEUE_") })
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed (%w) %s", program, err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}

// Ranges spells ascending numbers as sbatch reads them: 1-3,5.
func Ranges(numbers []int) string {
	var runs []string
	for i := 0; i < len(numbers); i++ {
		from, text := i, strconv.Itoa(numbers[i])
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		if i > from {
			text += "-" + strconv.Itoa(numbers[i])
		}
		runs = append(runs, text)
	}
	return strings.Join(runs, ",")
}
