package slurm

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A client runs one of Slurm's programs on the given standard input, and returns what it prints.
type client func(ctx context.Context, input, program string, args ...string) (string, error)

// run is the [client] of the real programs.
func run(ctx context.Context, input, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &stderr
	// Defaults from the environment would narrow what squeue lists.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SQUEUE_") })
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed (%w) %s", program, err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}

// queue lists the jobs of the submission's folder that have not yet gone.
func (s *submission) queue(ctx context.Context) ([]entry, error) {
	out, err := s.client(ctx, "", "squeue", "--noheader", "--all", "--array", "--name="+s.name+","+s.mergeName(),
		"--states=PENDING,RUNNING,SUSPENDED,CONFIGURING,COMPLETING,REQUEUED", "--format=%i %T")
	var queue []entry
	for line := range strings.Lines(out) {
		id, state, _ := strings.Cut(strings.TrimSpace(line), " ")
		array, index, _ := strings.Cut(id, "_")
		part, _ := strconv.Atoi(index) // a merge has none
		queue = append(queue, entry{id: id, array: array, part: part, leaving: state == "COMPLETING"})
	}
	return queue, err
}

// defaultMostParts is the largest index of a task where MaxArraySize has its default.
const defaultMostParts = 1000

// checkArrayLimit refuses more parts than the cluster allows in one array. By slurm.conf(5), an index is
// less than MaxArraySize, and an array has at most max_array_tasks tasks. A cluster that does not show
// its settings is left to refuse the array itself.
func (s *submission) checkArrayLimit(ctx context.Context) error {
	config, _ := s.client(ctx, "", "scontrol", "show", "config")
	most, reason := s.Parts, ""
	if size, ok := setting(config, "MaxArraySize"); ok && size-1 < most {
		most = max(size-1, 0)
		reason = fmt.Sprintf("MaxArraySize is %d", size)
	}
	if tasks, ok := setting(config, "max_array_tasks"); ok && tasks < most {
		most = tasks
		reason = fmt.Sprintf("max_array_tasks is %d", tasks)
	}
	if most == s.Parts {
		return nil
	}
	return work.Exceeded(work.Size, float64(most),
		"--slurm %d is over this cluster's limit of %d parts in a job array (its %s)", s.Parts, most, reason)
}

// setting finds a number in the output of `scontrol show config`.
func setting(config, name string) (int, bool) {
	match := regexp.MustCompile(`(?i)\b` + name + ` *= *(\d+)`).FindStringSubmatch(config)
	if match == nil {
		return 0, false
	}
	value, err := strconv.Atoi(match[1])
	return value, err == nil
}

// arrayVariable stands for the array's ID in a dry run. No argument can hold it.
const arrayVariable = "\x00"

// sbatch submits a script and returns the job's ID. A dry run prints a command that sets
// the shell variable of the given name to that ID.
func (s *submission) sbatch(ctx context.Context, variable string, options []string, script string) (string, error) {
	args := slices.Concat([]string{"--parsable", "--open-mode=append"}, options, s.Options)
	if s.DryRun != nil {
		line := strings.Replace(words(args...), arrayVariable, `'"$array"'`, 1)
		end := "END"
		for strings.Contains(script, end) {
			end += "_"
		}
		_, err := fmt.Fprintf(s.DryRun, "%s=$(sbatch %s <<'%s'\n%s%[3]s\n)\n", variable, line, end, script)
		return arrayVariable, err
	}
	out, err := s.client(ctx, script, "sbatch", args...)
	if err != nil {
		return "", err
	}
	// A site's wrapper may print more than "ID" or "ID;cluster".
	if id := regexp.MustCompile(`(?m)^(\d+)(;.*)?$`).FindStringSubmatch(out); id != nil {
		return id[1], nil
	}
	return "", fmt.Errorf("sbatch gave no job ID, but %.200q", out)
}
