package verify

import (
	"cmp"
	"context"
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

// Options say what the claims are tried on.
type Options struct {
	// On, if set, is the only instance.
	On *catalog.Instance
	// UpTo is the size up to which every graph, family of intervals, sequence of
	// degrees and pair of margins is tried, beside each claim's named instances.
	UpTo int
	// AsPrinted takes the published form of each claim that has been mended.
	AsPrinted bool
	// Epsilon, if set, replaces 1/4 and 1/100.
	Epsilon *big.Rat
	// MaxStates, unless 0, replaces each claim's cap.
	MaxStates int
}

// The budgets of work for each search.
const (
	budgetOfMany = 3 * time.Second
	budgetOfOne  = 20 * time.Second
)

// batchSize is how many instances are in memory at once.
const batchSize = 2048

// Run tries the claims. Its results do not depend on the number of threads.
func Run(ctx context.Context, claims []*Claim, opts Options) ([]Result, error) {
	r := &run{Options: opts}
	epsilons := []*big.Rat{big.NewRat(1, 4), big.NewRat(1, 100)}
	if opts.Epsilon != nil {
		epsilons = []*big.Rat{opts.Epsilon}
	}
	for _, c := range claims {
		if opts.AsPrinted {
			c = c.asPrinted()
		}
		most := c.cap.many
		if opts.On != nil {
			most = c.cap.one
		}
		j, err := newJudge(c, cmp.Or(opts.MaxStates, most), epsilons)
		if err != nil {
			return nil, err
		}
		r.entries = append(r.entries, &entry{j, ledger{parts: make([]tally, len(c.parts))}})
	}
	try := r.tryFamilies
	if opts.On != nil {
		try = r.tryOne
	}
	if err := try(ctx); err != nil {
		return nil, err
	}
	var results []Result
	for _, e := range r.entries {
		command := "oddwalk verify " + e.ID
		if opts.AsPrinted && e.Mended() {
			command += " --as-printed"
		}
		results = append(results, e.result(e.judge, command))
	}
	return results, nil
}

type run struct {
	Options
	entries []*entry
}

// An entry is a claim with its findings so far.
type entry struct {
	*judge
	ledger
}

// A job is an instance and the claims that share it.
type job struct {
	spec    catalog.Spec
	entries []*entry
	found   [][]finding // by entry and part
}

func (j *job) try(ctx context.Context, in *catalog.Instance, budget work.Budget) error {
	most := slices.MaxFunc(j.entries, func(a, b *entry) int { return a.maxStates - b.maxStates }).maxStates
	t := newTrial(in, workbench.Options{MaxStates: most, Budget: budget, Lean: true})
	for _, e := range j.entries {
		found, err := e.findings(ctx, t)
		if err != nil {
			return err
		}
		j.found = append(j.found, found)
	}
	return nil
}

func (j *job) record() {
	for i, e := range j.entries {
		e.add(j.found[i])
	}
}

func (r *run) tryOne(ctx context.Context) error {
	j := job{entries: r.entries}
	if err := j.try(ctx, r.On, budgetOfOne); err != nil {
		return err
	}
	j.record()
	return nil
}

// jobs yields each instance of each claim once.
func (r *run) jobs() iter.Seq[job] {
	var families []*family
	sharing := map[*family][]*entry{}
	for _, e := range r.entries {
		for _, f := range e.on {
			if sharing[f] == nil {
				families = append(families, f)
			}
			sharing[f] = append(sharing[f], e)
		}
	}
	// In the order of their names, a claim meets its instances alike in any company.
	slices.SortFunc(families, func(a, b *family) int { return cmp.Compare(a.name, b.name) })
	return func(yield func(job) bool) {
		for _, f := range families {
			for spec := range f.specs(cmp.Or(r.UpTo, DefaultSize)) {
				if !yield(job{spec: spec, entries: sharing[f]}) {
					return
				}
			}
		}
	}
}

// total counts the jobs for the progress bar, or returns 0 if there are very many.
func (r *run) total(ctx context.Context) (n int) {
	for range r.jobs() {
		if n++; n > 200_000 || ctx.Err() != nil {
			return 0
		}
	}
	return n
}

// tryFamilies gives each instance one thread, and records the findings in order.
func (r *run) tryFamilies(ctx context.Context) error {
	alone := work.WithProgress(work.WithThreads(ctx, 1), nil)
	done, total := 0, r.total(ctx)
	var batch []job
	flush := func() error {
		err := work.Each(ctx, len(batch), func(_, i int) error {
			work.Report(ctx, "trying instances", done+i, total)
			in, err := catalog.Build(alone, batch[i].spec, catalog.Inputs{})
			if err != nil {
				return err
			}
			return batch[i].try(alone, in, budgetOfMany)
		})
		if err != nil {
			return err
		}
		for _, j := range batch {
			j.record()
		}
		done, batch = done+len(batch), batch[:0]
		return nil
	}
	for j := range r.jobs() {
		if batch = append(batch, j); len(batch) == batchSize {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}
