package sample

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/work"
)

const slowCells = "they disagree on a part of the state, or are slow to change it"

// round returns a trial, or else the fault that it found.
func (t *trier) round(ctx context.Context, d design, spacing int) (trial *Trial, fault string, err error) {
	runs, err := t.setOut(ctx, d.runs)
	if err != nil {
		return nil, "", err
	}
	cells := newWatch(t.chain, t.size(), runs, t.starts[0])
	changes := make([]int, runs)
	series := make([][][]float64, len(t.watched)) // by observable and run: the value at the start, and at each look
	for i, o := range t.watched {
		for _, start := range t.states[:runs] {
			series[i] = append(series[i], []float64{o.Of(start)})
		}
	}
	// With few looks, the cells are watched for longer, or some would seem stuck by chance.
	unwatched := t.forget
	if d.looks < 48 {
		unwatched = 3
	}
	see := func(k, at int, moved bool) {
		if at >= unwatched {
			cells.look(k, t.states[k])
		}
		if at >= t.forget && moved {
			changes[k]++
		}
		for i, o := range t.watched {
			series[i][k] = append(series[i][k], o.Of(t.states[k]))
		}
	}
	// The observables are judged early too, since most rounds that fail do so plainly.
	done := 0
	for _, looks := range []int{6, d.looks / 2, d.looks} {
		if err := t.follow(ctx, runs, spacing, done, t.forget+looks, see); err != nil {
			return nil, "", err
		}
		done = t.forget + looks
		trial = &Trial{Runs: runs, Looks: looks, Spacing: spacing, scale: t.scale}
		fault = t.judge(series, trial, looks < d.looks)
		if fault != "" || looks == d.looks {
			fault = cmp.Or(t.findJump(series), fault)
		}
		if fault != "" {
			return nil, fault, nil
		}
		if looks < 24 && looks < d.looks {
			continue
		}
		slow, memory := cells.judge(t.suspects)
		for _, bucket := range slow {
			t.suspects[bucket] = true
		}
		if len(slow) > 0 {
			return nil, slowCells, nil
		}
		trial.relaxation = max(trial.relaxation, -1/math.Log(memory))
	}
	if slices.Min(changes) < d.looks/4 || trial.RHat == 0 {
		return nil, "they hardly move", nil
	}
	if lingers, err := t.someCellLingers(ctx, cells, trial); lingers || err != nil {
		return nil, slowCells, err
	}
	return trial, "", nil
}

// follow takes the looks from first to end−1 at each run, and calls see after each on that run's goroutine.
func (t *trier) follow(ctx context.Context, runs, spacing, first, end int, see func(k, at int, moved bool)) error {
	return work.Each(ctx, runs, func(_, k int) error {
		run := &t.runs[k]
		for at := first; at < end; at++ {
			moves := run.Moves
			if err := run.advance(ctx, spacing, true); err != nil {
				return err
			}
			t.states[k] = run.Walker().State(t.states[k])
			see(k, at, run.Moves > moves)
			work.Report(ctx, "trying the chain", 0, 0)
		}
		return nil
	})
}

// findJump returns the fault of a run that has made a slow jump, if there is one, and keeps its state.
func (t *trier) findJump(series [][][]float64) (fault string) {
	for i, runs := range series {
		k, found := slowJump(runs, 1+t.forget)
		if !found {
			continue
		}
		if len(t.landings) < maxLandings {
			t.landings = append(t.landings, slices.Clone(t.states[k]))
		}
		return fmt.Sprintf("one of them makes a slow jump in the %s", t.watched[i].Name)
	}
	return ""
}

// someCellLingers reports whether a cell would stay correlated from one sample to the next.
//
// Among a million cells, many seem to by chance, and a short round cannot tell them from the few that
// do. But chance does not pick the same cells twice. So the runs go on, and those that seemed to
// linger are judged again on fresh looks alone, until none is left or some have failed every time.
func (t *trier) someCellLingers(ctx context.Context, cells *watch, trial *Trial) (bool, error) {
	const retrials = 2
	suspects := cells.lingering(ints.UpTo[int](cells.buckets), trial.spacings())
	for range retrials {
		if len(suspects) == 0 {
			break
		}
		looks := cells.runs[0].looks
		cells.forget()
		err := t.follow(ctx, trial.Runs, trial.Spacing, 0, looks, func(k, _ int, _ bool) { cells.look(k, t.states[k]) })
		if err != nil {
			return false, err
		}
		suspects = cells.lingering(suspects, trial.spacings())
	}
	return len(suspects) > 0, nil
}

// judge fills in the trial from the series of each observable, or returns a fault.
// An early look finds only the gross ones.
func (t *trier) judge(series [][][]float64, trial *Trial, early bool) (fault string) {
	total := float64(trial.Runs * trial.Looks)
	half := float64(trial.Looks / 2)
	limit := ratioLimit(2*trial.Runs, len(series))
	noise := 1.5 / math.Sqrt(total)
	if early {
		limit, noise = 2*limit, 2*noise
	}
	trial.ESS, trial.relaxation = total, 1
	for i, whole := range series {
		runs := make([][]float64, len(whole))
		for k, run := range whole {
			runs[k] = run[1+t.forget:]
		}
		trial.arrival = max(trial.arrival, arrival(whole, slices.Concat(runs...)))
		a, varied := Judge(runs)
		if !varied {
			continue
		}
		if a.RHat*a.RHat > 1+(limit-1)/half {
			return fmt.Sprintf("they disagree on the %s (R-hat %.3g)", t.watched[i].Name, a.RHat)
		}
		memory := correlation(runs, 1, spreadOf(runs)) - noise
		if memory > maxMemory {
			return fmt.Sprintf("the %s is slow to change", t.watched[i].Name)
		}
		trial.Agreement = Agreement{max(trial.RHat, a.RHat), min(trial.ESS, a.ESS)}
		trial.relaxation = max(trial.relaxation, -1/math.Log(max(0, memory)), total/a.ESS/2*(1-5*noise))
	}
	return ""
}

// arrival returns the looks after which every run has been in the middle four fifths of the
// settled values. It sees a start that holds a run in a rare corner, which leaves no other trace.
func arrival(runs [][]float64, settled []float64) int {
	slices.Sort(settled)
	lo := settled[len(settled)/10]
	hi := settled[len(settled)-1-len(settled)/10]
	latest := 0
	for _, run := range runs {
		first := slices.IndexFunc(run[1:], func(value float64) bool { return lo <= value && value <= hi })
		if first < 0 {
			first = len(run) - 1
		}
		latest = max(latest, first+1)
	}
	return latest
}

// ratioLimit bounds the ratio of the variance between runs to that within them, for the worst
// of so many functions. It would have nearly a chi-square law if the looks were independent;
// the factor allows for their correlation.
func ratioLimit(runs, functions int) float64 {
	const correlated = 3
	freedom := float64(runs - 1)
	return correlated * distuv.ChiSquared{K: freedom}.Quantile(1-0.01/float64(functions)) / freedom
}
