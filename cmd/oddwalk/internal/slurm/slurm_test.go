package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

func TestPlan(t *testing.T) {
	queue := []entry{
		{id: "17_2", array: "17", part: 2},
		{id: "17_3", array: "17", part: 3, leaving: true},
		{id: "17_4", array: "17", part: 4},
		{id: "18", array: "18"},
		{id: "19_6", array: "19", part: 6},
	}
	got := newPlan(7, queue, func(part int) bool { return part == 1 || part == 4 })
	want := plan{
		missing: []int{3, 5, 7}, queued: []int{2, 4, 6},
		arrays: []string{"17", "19"}, leaving: []string{"17_3"}, merging: true,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRangesSpellTheirNumbers(t *testing.T) {
	if got := Ranges([]int{1, 2, 3, 5, 7, 8}); got != "1-3,5,7-8" {
		t.Errorf("got %s", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfNDistinct(rapid.IntRange(1, 30), 1, 30, rapid.ID).Draw(t, "numbers")
		slices.Sort(want)
		var got []int
		for run := range strings.SplitSeq(Ranges(want), ",") {
			ends := strings.Split(run, "-")
			for n := testkit.Must(strconv.Atoi(ends[0])); n <= testkit.Must(strconv.Atoi(ends[len(ends)-1])); n++ {
				got = append(got, n)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s has %v", Ranges(want), got)
		}
	})
}

// A cluster answers as Slurm's programs do, and notes the options of what is submitted.
type cluster struct {
	config, queue string
	refuses       bool
	submitted     []string
}

func (c *cluster) run(_ context.Context, _, program string, args ...string) (string, error) {
	switch {
	case program == "scontrol":
		return c.config, nil
	case program == "squeue":
		return c.queue, nil
	case c.refuses:
		return "", errors.New("Invalid job array specification")
	}
	c.submitted = append(c.submitted, strings.Join(args, " "))
	return fmt.Sprintf("%d;main\n", 40+len(c.submitted)), nil
}

func newJob(t *testing.T, count int) Job {
	head := parts.Head{Command: []string{"sweep", "walk"}}
	return Job{Head: head, Array: Array{Parts: count}, Output: filepath.Join(t.TempDir(), "out.csv")}
}

func finishPart(t *testing.T, job Job, index int) {
	job.Head.Shard = parts.Shard{Index: index, Count: job.Parts}
	w := testkit.Must(parts.Open(filepath.Join(job.Output+".parts", fmt.Sprint(index, ".part")), job.Head, false))
	if err := errors.Join(w.Finish(parts.Progress{}), w.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyWhatIsMissingIsSubmitted(t *testing.T) {
	job := newJob(t, 4)
	job.Throttle = 2
	c := &cluster{}
	submit := func(queue string, want ...string) Report {
		t.Helper()
		c.queue = queue
		c.submitted = nil
		report := testkit.Must(submitThrough(t.Context(), c.run, job))
		if !slices.EqualFunc(c.submitted, want, strings.Contains) {
			t.Errorf("submitted %q, want %q", c.submitted, want)
		}
		return report
	}
	submit("", "--array=1-4%2 ", "afterany:41,singleton")
	finishPart(t, job, 2)
	submit("7_1 RUNNING\n7_3 PENDING\n7_4 PENDING\n8 PENDING\n")
	submit("7_1 RUNNING\n7_3 PENDING\n7_4 PENDING\n", "afterany:7,singleton")
	submit("7_1 COMPLETING\n7_3 RUNNING\n8 PENDING\n", "--dependency=afterany:7_1", "afterany:7:41,singleton")
	submit("", "--array=1,3-4%2 ", "afterany:41,singleton")
	for _, index := range []int{1, 3, 4} {
		finishPart(t, job, index)
	}
	if report := submit(""); len(report.Files) != 4 {
		t.Errorf("the parts to merge are %q", report.Files)
	}
	job.Parts = 3
	if _, err := submitThrough(t.Context(), c.run, job); !errors.As(err, new(*parts.ForeignError)) {
		t.Errorf("another number of parts gave %v", err)
	}
}

func TestTheArrayLimitIsNamed(t *testing.T) {
	for config, most := range map[string]int{
		"MaxArraySize            = 1001\nMaxJobCount             = 10000\n":                  1000,
		"MaxArraySize            = 100001\nSchedulerParameters     = a,max_array_tasks=50\n": 50,
		"MaxArraySize            = 0\n":                                                      0,
	} {
		c := &cluster{config: config}
		job := newJob(t, most+1)
		_, err := submitThrough(t.Context(), c.run, job)
		limit, ok := errors.AsType[*work.LimitError](err)
		if !ok || limit.Limit != float64(most) || c.submitted != nil {
			t.Errorf("%q: got %v, and submitted %q", config, err, c.submitted)
		}
		job.Parts = most
		if _, err := submitThrough(t.Context(), c.run, job); most > 0 && err != nil {
			t.Errorf("%q: %d parts gave %v", config, most, err)
		}
	}
}

func TestARefusedSubmissionCostsNothing(t *testing.T) {
	c := &cluster{refuses: true}
	job := newJob(t, 1001)
	job.Overwrite = true
	if err := os.WriteFile(job.Output, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := submitThrough(t.Context(), c.run, job)
	if err == nil || !strings.Contains(err.Error(), "MaxArraySize") {
		t.Errorf("got %v", err)
	}
	if err := os.Remove(job.Output); err != nil {
		t.Errorf("the old output is gone: %v", err)
	}
	c.refuses = false
	job.Overwrite = false
	job.Parts = 3
	if report := testkit.Must(submitThrough(t.Context(), c.run, job)); !slices.Equal(report.Submitted, []int{1, 2, 3}) {
		t.Errorf("the retry submitted %v", report.Submitted)
	}
}
