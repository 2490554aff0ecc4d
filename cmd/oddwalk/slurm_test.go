package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestSlurmNamesItsArrayLimitAndThrottles(t *testing.T) {
	if !strings.Contains(contents(os.Getenv("SLURM_CONF")), "ClusterName=oddwalk-test") {
		t.Skip("no test Slurm is running; run this as `.ci/slurm go test -run Slurm ./cmd/oddwalk`")
	}
	t.Chdir(t.TempDir())
	const question = "sample switch --degrees 3^8 --steps 20 --samples 50 --seed 4"
	_, stderr, code := oddwalk(t, question+" --output all --slurm 1001")
	if code != exitLimit || !strings.Contains(stderr, "limit of 1000 parts in a job array (its MaxArraySize is 1001)") {
		t.Fatalf("exit code %d: %s", code, stderr)
	}
	if _, stderr, code := oddwalk(t, question+" --output all --slurm 3%2 --sbatch --hold"); code != 0 {
		t.Fatalf("the retry has exit code %d: %s", code, stderr)
	}
	if jobs := tool(t, "scontrol", "show", "jobs"); !slices.Contains(jobs, "ArrayTaskThrottle=2") {
		t.Errorf("the array is not throttled: %q", jobs)
	}
	tool(t, "scontrol", "release", strings.Join(tool(t, "squeue", "--noheader", "--format=%F"), ","))
	waitFor(t, "an empty queue", 100*time.Millisecond, func() bool { return len(tool(t, "squeue", "--noheader")) == 0 })
	if want, _, _ := oddwalk(t, question); contents("all") != want {
		t.Errorf("got\n%s%s", contents("all"), contents("all.parts/merge.log"))
	}
}
