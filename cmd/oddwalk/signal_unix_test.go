//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/internal/testkit"
)

var stopSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL}

// A process is a line of shell that is running the command.
type process struct {
	*exec.Cmd
	stdin  io.WriteCloser
	stderr bytes.Buffer
}

func startIn(t *testing.T, dir, line string) *process {
	t.Helper()
	if signal.Ignored(syscall.SIGHUP) { // the test runs under nohup, which a child inherits unless it is caught
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	line = strings.Replace(line, "oddwalk", "exec oddwalk", 1)
	p := &process{Cmd: exec.CommandContext(t.Context(), "sh", "-c", line)}
	p.Dir = dir
	p.Stderr = &p.stderr
	p.stdin = testkit.Must(p.StdinPipe())
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

// awaitReading returns once the process is reading its input, by writing more blank lines than a pipe holds.
func (p *process) awaitReading(t *testing.T) {
	t.Helper()
	if _, err := io.WriteString(p.stdin, strings.Repeat(strings.Repeat(" ", 1023)+"\n", 1100)); err != nil {
		t.Fatalf("the command did not read its input: %v: %s", p.Wait(), &p.stderr)
	}
}

// stop sends a signal, and checks that the process ends as that signal should end it.
func (p *process) stop(t *testing.T, s syscall.Signal) {
	t.Helper()
	if err := p.Process.Signal(s); err != nil {
		t.Fatal(err)
	}
	if code := exitCode(p.Wait()); code != exitCodeAfter(s) {
		t.Fatalf("after %v the exit code is %d: %s", s, code, &p.stderr)
	}
}

// finish ends the input of the process, and checks that it then succeeds.
func (p *process) finish(t *testing.T) {
	t.Helper()
	_ = p.stdin.Close() // a failure shows below
	if err := p.Wait(); err != nil {
		t.Fatalf("%v: %s", err, &p.stderr)
	}
}

func exitCodeAfter(s syscall.Signal) int {
	if s == syscall.SIGKILL {
		return -1
	}
	return exitInterrupted
}

// filesIn returns the contents of a folder's files by their names.
func filesIn(dir string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(dir) // a folder that is not there yet has none
	for _, e := range entries {
		files[e.Name()] = contents(filepath.Join(dir, e.Name()))
	}
	return files
}

// oldResults returns a folder with a file for each kind of output, and a check that it is as it was.
func oldResults(t *testing.T) (dir string, checkUnchanged func()) {
	dir = t.TempDir()
	want := map[string]string{"old": "a whole result\n", "old.svg": "a whole plot\n", "old.txt": "a whole table\n"}
	for name, text := range want {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir, func() {
		t.Helper()
		if got := filesIn(dir); !maps.Equal(got, want) {
			t.Errorf("the folder now holds %.80q", got)
		}
	}
}

// Each command waits for the rest of its input, so the signal cannot come late.
func TestNoSignalHarmsAnOldResult(t *testing.T) {
	t.Parallel()
	const onWalk = " walk --graph - --output old"
	lines := map[string]string{
		"spectrum":    onWalk + " --vectors old.txt --plot old.svg",
		"odd-walks":   onWalk + " --save old.txt --plot old.svg",
		"paths":       onWalk + " --save old.txt",
		"compare":     onWalk + " --with 'walk --lazy'",
		"sample":      onWalk + " --samples 100 --plot old.svg",
		"sweep":       " matrix --matrix - --output old --overwrite --plot old.svg",
		"verify":      " --on 'walk --graph -' --output old",
		"inspect":     " --graph - --output old",
		"exercise":    " --on 'walk --graph -' --output old",
		"mixing":      onWalk + " --plot old.svg",
		"conductance": onWalk + " --plot old.svg",
		"permtest":    " --data - --x a --y b --output old --plot old.svg",
		"nulltest":    " hypergeometric --table - --statistic probability --output old --plot old.svg",
	}
	for _, name := range []string{"analyze", "coupling", "count", "export", "hitting", "report"} {
		lines[name] = onWalk
	}
	var running sync.WaitGroup // they all wait out their grace together
	for name, args := range lines {
		for _, s := range stopSignals {
			running.Go(func() {
				t.Run(fmt.Sprint(name, "/", s), func(t *testing.T) {
					dir, checkUnchanged := oldResults(t)
					p := startIn(t, dir, "oddwalk "+name+args)
					p.awaitReading(t)
					p.stop(t, s)
					checkUnchanged()
				})
			})
		}
	}
	running.Wait()
}

func TestNoSignalLeavesADraft(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the draft is watched through /proc")
	}
	t.Parallel()
	for _, s := range stopSignals {
		// The writing takes long, but nothing holds it up, so a run that gets to its end is tried again.
		waitFor(t, "a signal in the middle of the writing", 0, func() bool { return stopsWhileWriting(t, s) })
	}
}

func stopsWhileWriting(t *testing.T, s syscall.Signal) bool {
	dir, checkUnchanged := oldResults(t)
	p := startIn(t, dir, "oddwalk export walk --graph cycle:6000 --format csv --output old")
	isReplaced := func() bool { return testkit.Must(os.Stat(filepath.Join(dir, "old"))).Size() > 1000 }
	isDraft := func(descriptor string) bool {
		name, _ := os.Readlink(descriptor)
		info, err := os.Stat(descriptor)
		return strings.Contains(name, dir) && err == nil && info.Size() > 1000
	}
	waitFor(t, "a draft with some text", time.Millisecond, func() bool {
		open, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.Process.Pid))
		return slices.ContainsFunc(open, isDraft) || isReplaced()
	})
	_ = p.Process.Signal(s) // it may have ended
	code := exitCode(p.Wait())
	if isReplaced() {
		if rows := strings.Count(contents(filepath.Join(dir, "old")), "\n"); rows != 6001 {
			t.Fatalf("after %v the file has %d rows", s, rows)
		}
		return false
	}
	if code != exitCodeAfter(s) {
		t.Errorf("after %v the exit code is %d: %s", s, code, &p.stderr)
	}
	checkUnchanged()
	return true
}

func TestNohupIsRespected(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := startIn(t, dir, "trap '' HUP; oddwalk export walk --graph - --output new.csv")
	p.awaitReading(t)
	if err := p.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	p.awaitReading(t)
	fmt.Fprintln(p.stdin, "a b")
	p.finish(t)
	if got := contents(filepath.Join(dir, "new.csv")); !strings.Contains(got, "a,0,1") {
		t.Errorf("got %q", got)
	}
}

// endless asks for more samples than any test can wait for, with no seed.
const endless = "sample switch --degrees 3^8 --steps 2000 --restart 1 --threads 1 --samples 1e12"

// checkFirstSamples compares text with the first samples of an uninterrupted run with the seed that a run told.
func checkFirstSamples(t *testing.T, text, stderr string, samples int) {
	t.Helper()
	seed := regexp.MustCompile(`seed: (\d+)`).FindStringSubmatch(stderr)
	if seed == nil || samples == 0 {
		t.Fatalf("%d samples, after: %s", samples, stderr)
	}
	fewer := strings.Replace(endless, "1e12", fmt.Sprint(samples), 1)
	if want, _, _ := oddwalk(t, fewer+" --seed "+seed[1]); text != want {
		t.Errorf("the %d samples are not those of seed %s", samples, seed[1])
	}
}

func TestSamplesOutliveEverySignal(t *testing.T) {
	t.Parallel()
	dir, _ := oldResults(t)
	var kept, firstStderr string
	savedUnits := func() string {
		records, _ := filepath.Glob(filepath.Join(dir, "old.partial-*.oddwalk"))
		if len(records) != 1 {
			return ""
		}
		kept = strings.TrimSuffix(records[0], ".oddwalk")
		return regexp.MustCompile(`"units":[1-9]\d*`).FindString(contents(records[0]))
	}
	for i, s := range stopSignals {
		before := savedUnits()
		p := startIn(t, dir, "oddwalk "+endless+" --output old")
		waitFor(t, "a new checkpoint", time.Millisecond, func() bool { return savedUnits() != before })
		if i == 0 {
			for _, other := range []string{"export walk --graph cycle:3", "sample walk --graph cycle:3 --samples 2"} {
				_, stderr, code := oddwalk(t, other+" --output "+filepath.Join(dir, "old"))
				if code != exitUsage || !strings.Contains(stderr, "another run is writing") {
					t.Errorf("%s: exit code %d: %s", other, code, stderr)
				}
			}
		}
		p.stop(t, s)
		if i == 0 {
			firstStderr = p.stderr.String()
		} else if !strings.HasPrefix(p.stderr.String(), "resuming") {
			t.Errorf("before %v the run did not resume: %s", s, &p.stderr)
		}
	}
	if files := filesIn(dir); files["old"] != "a whole result\n" {
		t.Errorf("the folder now holds %.80q", files)
	}
	text := contents(kept)
	text = text[:strings.LastIndex(text, "\n")+1] // the kill may have cut a line
	checkFirstSamples(t, text, firstStderr, strings.Count(text, "\n"))
}

func TestAFolderOfSamplesOutlivesEverySignal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	count := func() int {
		entries, _ := os.ReadDir(filepath.Join(dir, "many")) // it may not be there yet
		return len(entries)
	}
	var firstStderr string
	for _, s := range append(stopSignals, syscall.SIGINT) {
		before := count()
		p := startIn(t, dir, "oddwalk "+endless+" --format edgelist --output many")
		waitFor(t, "more files", time.Millisecond, func() bool { return count() > before+3 })
		p.stop(t, s)
		if firstStderr == "" {
			firstStderr = p.stderr.String()
		}
	}
	files := filesIn(filepath.Join(dir, "many"))
	delete(files, ".oddwalk")
	comments := regexp.MustCompile("#.*\n")
	var spelt strings.Builder
	for i := range len(files) {
		list := comments.ReplaceAllString(files[fmt.Sprintf("%013d.edgelist", i+1)], "")
		edges := strings.NewReplacer(" ", "-", "\n", " ").Replace(list)
		fmt.Fprintf(&spelt, "{%s}\n", strings.TrimSpace(edges))
	}
	checkFirstSamples(t, spelt.String(), firstStderr, len(files))
}

func TestNothingReplacesTheFilesOfARunningSweep(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	rows := filepath.Join(dir, "rows.csv")
	p := startIn(t, dir, "oddwalk sweep walk --graphs - --output rows.csv")
	fmt.Fprint(p.stdin, strings.Repeat("Bw\n", 20))
	waitFor(t, "the first rows", time.Millisecond, func() bool { return contents(rows) != "" })
	link := filepath.Join(dir, "link")
	if err := os.Symlink(rows, link); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{rows, rows + ".oddwalk", link} {
		_, stderr, code := oddwalk(t, "export walk --graph cycle:3 --format csv --output "+path)
		if code != exitUsage || !strings.Contains(stderr, "another run is writing") {
			t.Errorf("%s: exit code %d: %s", path, code, stderr)
		}
	}
	p.finish(t)
	if got := contents(rows); strings.Count(got, "\n") != 21 {
		t.Errorf("got %q", got)
	}
}

func TestASweepOutlivesEverySignal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	rows := filepath.Join(dir, "rows.csv")
	const sweep = "oddwalk sweep walk --graphs - --columns states --output "
	var graphs string
	for _, s := range stopSignals {
		before := len(contents(rows))
		graphs += strings.Repeat("Bw\nC~\n", 10)
		p := startIn(t, dir, sweep+"rows.csv")
		fmt.Fprint(p.stdin, graphs)
		waitFor(t, "more rows", time.Millisecond, func() bool { return len(contents(rows)) > before })
		p.stop(t, s)
	}
	for _, name := range []string{"rows.csv", "unbroken.csv"} {
		p := startIn(t, dir, sweep+name)
		fmt.Fprint(p.stdin, graphs)
		p.finish(t)
	}
	if want := contents(filepath.Join(dir, "unbroken.csv")); contents(rows) != want {
		t.Errorf("got\n%swant\n%s", contents(rows), want)
	}
}

// Nothing holds a merge up, so a signal may come after its end. Either way the same command completes it.
func TestAMergeOutlivesEverySignal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const question = "sample walk --graph cycle:9 --samples 50000 --seed 1"
	want, _, _ := oddwalk(t, question)
	for _, i := range []string{"1", "2"} {
		startIn(t, dir, "oddwalk "+question+" --shard "+i+"/2 >"+i+".part").finish(t)
	}
	for _, s := range stopSignals {
		whole := filepath.Join(t.TempDir(), "whole")
		merge := "oddwalk merge 1.part 2.part --output '" + whole + "'"
		p := startIn(t, dir, merge)
		waitFor(t, "the record", time.Millisecond, func() bool { return contents(whole+".oddwalk") != "" })
		_ = p.Process.Signal(s) // it may have ended
		_ = p.Wait()
		startIn(t, dir, merge).finish(t)
		if contents(whole) != want {
			t.Errorf("after %v the merge has %d bytes of %d", s, len(contents(whole)), len(want))
		}
	}
}
