package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// DefaultSize is the size up to which every instance is tried, unless [Options] say otherwise.
const DefaultSize = 4

// Options say what the claims are tried on. The zero value tries each claim of the catalogue on its
// own families of instances, and any other claim on small instances of every chain.
type Options struct {
	// On, unless empty, holds the only instances. [catalog.Of] makes one of any chain.
	On []*catalog.Instance
	// UpTo is the size up to which every graph, family of intervals, sequence of
	// degrees and pair of margins is tried, beside each claim's named instances.
	UpTo int
	// AsPrinted takes the published form of each claim that has been mended.
	AsPrinted bool
	// Epsilon, if set, replaces 1/4 and 1/100.
	Epsilon *big.Rat
	// MaxStates, unless 0, replaces each claim's cap on states. That of a claim
	// from outside the catalogue is 500, or 5000 for an instance of On.
	MaxStates int
}

func (o Options) validate() error {
	if o.UpTo < 0 || o.MaxStates < 0 {
		return errors.New("neither UpTo nor MaxStates may be negative")
	}
	if o.Epsilon != nil && (o.Epsilon.Sign() <= 0 || o.Epsilon.Cmp(big.NewRat(1, 1)) >= 0) {
		return errors.New("ε must be above 0 and below 1")
	}
	for _, in := range o.On {
		if in == nil || in.Chain == nil {
			return errors.New("an instance has no chain")
		}
	}
	return nil
}

// The budgets of work for each search, on an instance of a family and on one of [Options.On].
const (
	familyBudget work.Budget = 3 * time.Second
	chosenBudget work.Budget = 20 * time.Second
)

// batchSize is how many instances have their findings in memory at once.
const batchSize = 2048

// Run tries the claims, and returns a result for each. A claim that fails is a result, and no error.
// The results do not depend on the number of threads.
func Run(ctx context.Context, claims []*Claim, opts Options) ([]Result, error) {
	if err := opts.validate(); err != nil || len(claims) == 0 {
		return nil, err
	}
	var runs []*claimRun
	for _, claim := range claims {
		run, err := newClaimRun(claim, opts)
		if err != nil {
			return nil, fmt.Errorf("claim %s: %w", claim.ID, err)
		}
		runs = append(runs, run)
	}
	var err error
	if len(opts.On) > 0 {
		err = tryChosen(ctx, runs, opts.On)
	} else {
		size := cmp.Or(opts.UpTo, DefaultSize)
		err = tryFamilies(ctx, familyJobs(runs, size))
		if err == nil {
			err = tryEveryFugacity(ctx, runs, size)
		}
	}
	if err != nil {
		return nil, err
	}
	var results []Result
	for _, run := range runs {
		results = append(results, run.result())
	}
	return results, nil
}

func newClaimRun(claim *Claim, opts Options) (*claimRun, error) {
	asPrinted := opts.AsPrinted && claim.Mended()
	if asPrinted {
		claim = claim.asPrinted()
	}
	caps := cmp.Or(claim.cap, spectrumCap)
	maxStates := caps.family
	if len(opts.On) > 0 {
		maxStates = caps.chosen
	}
	epsilons := []*big.Rat{big.NewRat(1, 4), big.NewRat(1, 100)}
	if opts.Epsilon != nil {
		epsilons = []*big.Rat{opts.Epsilon}
	}
	c, err := newChecker(claim, cmp.Or(opts.MaxStates, maxStates), epsilons)
	if err != nil {
		return nil, err
	}
	return &claimRun{checker: c, asPrinted: asPrinted, byPart: make([]tally, len(claim.Parts))}, nil
}

// A job is one instance, and the claims that are tried on it.
type job struct {
	family   *family // nil for an instance of [Options.On]
	spec     catalog.Spec
	claims   []*claimRun
	findings [][]finding // by claim and part
}

// try sets the job's findings.
func (j *job) try(ctx context.Context, in *catalog.Instance, budget work.Budget) error {
	maxStates := 0
	for _, c := range j.claims {
		maxStates = max(maxStates, c.maxStates)
	}
	t := newTrial(in, workbench.Options{MaxStates: maxStates, Budget: budget, Lean: true})
	for _, c := range j.claims {
		findings, err := c.try(ctx, t)
		if err != nil {
			return err
		}
		j.findings = append(j.findings, findings)
	}
	return nil
}

// record adds the job's findings to the tallies of its claims.
func (j *job) record() {
	for i, c := range j.claims {
		c.add(j.findings[i])
	}
}

// tryChosen tries the claims on each instance in turn, with all threads.
func tryChosen(ctx context.Context, claims []*claimRun, instances []*catalog.Instance) error {
	for _, in := range instances {
		j := job{claims: claims}
		if err := j.try(ctx, in, chosenBudget); err != nil {
			return err
		}
		j.record()
	}
	return nil
}

// familyJobs yields a job for each instance, up to a size, of the claims' families.
func familyJobs(claims []*claimRun, size int) iter.Seq[job] {
	var families []*family
	claimsOf := map[*family][]*claimRun{}
	for _, c := range claims {
		for _, f := range c.instances() {
			if claimsOf[f] == nil {
				families = append(families, f)
			}
			claimsOf[f] = append(claimsOf[f], c)
		}
	}
	// In the order of their names, a claim meets its instances alike whichever others are run.
	slices.SortFunc(families, func(a, b *family) int { return cmp.Compare(a.name, b.name) })
	return func(yield func(job) bool) {
		for _, f := range families {
			for spec := range f.specs(size) {
				if !yield(job{family: f, spec: spec, claims: claimsOf[f]}) {
					return
				}
			}
		}
	}
}

// countJobs returns the number of jobs, for the progress bar, or 0 if there are very many.
func countJobs(ctx context.Context, jobs iter.Seq[job]) int {
	const most = 200_000
	n := 0
	for range jobs {
		n++
		if n > most || ctx.Err() != nil {
			return 0
		}
	}
	return n
}

// tryFamilies gives each job one thread, and records the findings in the order of the jobs.
func tryFamilies(ctx context.Context, jobs iter.Seq[job]) error {
	oneThread := work.WithProgress(work.WithThreads(ctx, 1), nil)
	total := countJobs(ctx, jobs)
	done := 0
	var batch []job
	flush := func() error {
		err := work.Each(ctx, len(batch), func(_, i int) error {
			work.Report(ctx, "trying instances", done+i, total)
			in, err := batch[i].family.instance(oneThread, batch[i].spec)
			if err != nil {
				return err
			}
			return batch[i].try(oneThread, in, familyBudget)
		})
		if err != nil {
			return err
		}
		for _, j := range batch {
			j.record()
		}
		done += len(batch)
		batch = batch[:0]
		return nil
	}
	for j := range jobs {
		batch = append(batch, j)
		if len(batch) < batchSize {
			continue
		}
		if err := flush(); err != nil {
			return err
		}
	}
	return flush()
}
