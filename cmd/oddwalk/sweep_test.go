package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
)

// waitFor polls until a condition holds.
func waitFor(t *testing.T, what string, every time.Duration, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(every) {
		if time.Since(start) > 2*time.Minute {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func contents(path string) string {
	text, _ := os.ReadFile(path) // a file that is not there yet is empty
	return string(text)
}

// The sweep reads its graphs from the test, which so chooses the moment of each kill.
func TestSweepSurvivesBeingKilled(t *testing.T) {
	const question = "sweep jerrum-sinclair --fugacity 1/2,2 --columns states,gap --check 'gap > 1/8' --fit --graphs "
	listed, _, _ := oddwalk(t, "sweep walk --graphs connected:3..6 --columns n")
	var graphs []string
	for _, match := range regexp.MustCompile(`g6:([^,"]+)`).FindAllStringSubmatch(listed, -1) {
		words, _ := shellquote.Split(match[1])
		graphs = append(graphs, words[0]+"\n")
	}
	want, summary, code := oddwalk(t, question+"connected:3..6")
	path := filepath.Join(t.TempDir(), "out.csv")
	args, _ := shellquote.Split(question + "- --output")
	for _, moment := range []struct {
		graphs int
		when   func(before string) bool
	}{
		{0, func(string) bool { return true }},
		{20, func(string) bool { return contents(path+".oddwalk") != "" }}, // before the first checkpoint
		{40, func(string) bool { return strings.Contains(contents(path+".oddwalk"), `"units":80`) }},
		{70, func(before string) bool { return contents(path+".oddwalk") != before }},
		{100, func(string) bool { return strings.Count(contents(path), "\n") > 150 }},
	} {
		cmd, before := exec.CommandContext(t.Context(), "oddwalk", append(args, path)...), contents(path+".oddwalk")
		stdin, err := cmd.StdinPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal("cannot start the sweep", err)
		}
		_, _ = stdin.Write([]byte(strings.Join(graphs[:moment.graphs], ""))) // a failure shows below
		waitFor(t, "the moment", time.Millisecond, func() bool { return moment.when(before) })
		if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
			t.Fatal("the sweep was not killed", err)
		}
		if moment.graphs == 40 { // as if in the middle of a write
			if err := os.WriteFile(path, []byte(contents(path)+"jerrum-sinclair --gra"), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "oddwalk", append(args, path)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(graphs, "")), &stderr
	got := exitCode(cmd.Run())
	if got != code || code != 1 || contents(path) != want || stderr.String() != "resuming "+path+"\n"+summary {
		t.Errorf("exit code %d, want %d; same rows: %v; summary:\n%s\nwant:\n%s",
			got, code, contents(path) == want, &stderr, summary)
	}
}

// tool runs a program, and returns the words that it prints.
func tool(t *testing.T, name string, args ...string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v: %s", name, args, err, out)
	}
	return strings.Fields(string(out))
}

func TestSlurmResubmitsAKilledTask(t *testing.T) {
	// The test fills and empties the queue, so no other cluster will do.
	if !strings.Contains(contents(os.Getenv("SLURM_CONF")), "ClusterName=oddwalk-test") {
		t.Skip("no test Slurm is running; run this as `.ci/slurm go test -run Slurm ./cmd/oddwalk`")
	}
	dir := filepath.Join(t.TempDir(), "a 'b\" $(touch x) `y` %a%j\r\n#SBATCH --hold")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	const name, script = "$(it's) %x\n.star", `n = param("n", 3)
def states():
    return range(n)
def step(k):
    return (k + pick([-1, 0, 1])) % n
`
	if err := os.WriteFile(name, []byte(script), 0o666); err != nil {
		t.Fatal(err)
	}
	question := "sweep script --param n=4..12 --columns 'states, gap*n^2' --check 'gap > 1/7' --script " +
		shellquote.Join(name)
	submit := func(options, want string) {
		t.Helper()
		_, stderr, code := oddwalk(t, question+" --slurm 3 --output '%a out.csv' "+options)
		if code != 0 || !regexp.MustCompile(want).MatchString(stderr) {
			t.Fatalf("exit code %d: %s; want %s", code, stderr, want)
		}
	}
	drain := func() {
		waitFor(t, "an empty queue", 100*time.Millisecond,
			func() bool { return len(tool(t, "squeue", "--noheader")) == 0 })
	}
	inParts := func(file string) string { return contents(filepath.Join("%a out.csv.parts", file)) }

	submit("--sbatch '--hold --time=5'", `^submitted parts 1-3 of 3 .*\nsubmitted the merge`)
	submit("", `^still in the queue: parts 1-3\n.*nothing was submitted`)
	jobs := tool(t, "squeue", "--noheader", "--format=%F", "--sort=i")
	if len(jobs) != 2 {
		t.Fatalf("the queue has %q, not one array and one merge", jobs)
	}
	// A pipe in place of its record stalls task 2 at its first row, so the kill cannot come late.
	part := filepath.Join("%a out.csv.parts", "2.part")
	tool(t, "mkfifo", part+".oddwalk")
	tool(t, "scontrol", "release", strings.Join(jobs, ","))
	waitFor(t, "task 2", 20*time.Millisecond, func() bool {
		_, err := os.Stat(part)
		return err == nil
	})
	tool(t, "scancel", "--signal=KILL", "--full", jobs[0]+"_2")
	drain()
	if err := os.Remove(part + ".oddwalk"); err != nil {
		t.Fatal(err)
	}
	if log := inParts("merge.log"); !strings.Contains(log, "2.part is unfinished") || contents("%a out.csv") != "" {
		t.Fatalf("the merge did not refuse the killed part: %s", log)
	}
	submit("", `^submitted parts 2 of 3 .*\nsubmitted the merge`)
	want, summary, _ := oddwalk(t, question)
	drain()
	got := contents("%a out.csv")
	if got != want || !strings.HasSuffix(inParts("merge.log"), summary) ||
		!strings.HasPrefix(summary, "9 rows\nstates") {
		t.Errorf("got\n%s%s\nwant\n%s%s", got, inParts("merge.log"), want, summary)
	}
}
