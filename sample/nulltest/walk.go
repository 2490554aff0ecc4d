package nulltest

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/sample"
)

// A Movement says how well the chain moved. That sets the power of the test, but not its validity.
type Movement struct {
	Steps      int     // between two samples
	Acceptance float64 // the share of the steps that moved
	ESS        float64 // the number of independent draws that the samples are worth
	// Mixed says that two trial runs, from the two ends of the states, agreed on the statistic.
	Mixed bool
}

const (
	// trialLooks is the number of scores by which each trial run is judged.
	trialLooks = 128
	// maxSteps bounds the simple steps that are chosen for the default number of samples.
	maxSteps = 1 << 28
	// judged is the most samples from which their correlation is measured.
	judged = 1 << 14
)

// walk is the serial method of Besag and Clifford 1989.
//
// The observed state is put at a uniformly random place in a row of m+1. The places
// after it are filled by running the chain from it, and those before it by running the
// reversed chain, which is the same chain. Under the null law the row is then a stationary
// run, and the place of the observed one is independent of it. So its rank among the scores
// is uniform, or larger with ties, however much the samples are correlated.
func (t *tester) walk(ctx context.Context) (Comparison, error) {
	m, trial, err := t.trySteps(ctx)
	if err != nil {
		return Comparison{}, err
	}
	before := t.seeds.IntN(t.Samples + 1)
	runs := []*chain.Run{chain.NewRun(t.Chain, t.Observed, t.split()), chain.NewRun(t.Chain, t.Observed, t.split())}
	scores := make([]Score, t.Samples)
	if err := t.follow(ctx, runs, m.Steps, [][]Score{scores[:before], scores[before:]}); err != nil {
		return Comparison{}, err
	}
	slices.Reverse(scores[:before])
	m.Acceptance = float64(runs[0].Moves+runs[1].Moves) / float64(runs[0].Steps+runs[1].Steps)
	m.ESS = effectiveSize(scores, before, trial)
	// A run that stays on one side of a bottleneck looks well mixed by itself.
	if !m.Mixed {
		m.ESS = min(m.ESS, trial.ESS)
	}
	m.ESS = max(1, m.ESS)
	return t.sampled(BesagClifford, scores, m), nil
}

// effectiveSize returns the independent draws that a row of scores is worth, given how many of them
// come before the observed state. The samples next to an outlier are outliers too, and would hide
// the correlation of the rest, so they are not judged.
func effectiveSize(scores []Score, before int, trial sample.Agreement) float64 {
	away := scores[before+(len(scores)-before)/16:]
	if before > len(scores)/2 {
		away = scores[:before-before/16]
	}
	away = away[:min(judged, len(away))]
	size := float64(len(scores))
	if own, varied := agree(away); varied {
		return size * (own.ESS / float64(len(away)))
	}
	if trial.ESS > 0 {
		return size * (trial.ESS / (2 * trialLooks))
	}
	return size
}

// trySteps doubles the steps until trial runs give nearly independent scores. They start
// from the chain's own starts: steps that depended on the observed state would
// spoil the argument for validity.
func (t *tester) trySteps(ctx context.Context) (*Movement, sample.Agreement, error) {
	starter, _ := chain.As[chain.Starter](t.Chain)
	var runs []*chain.Run
	for _, k := range t.Starts {
		start, err := starter.Start(ctx, k, t.split())
		if err != nil {
			return nil, sample.Agreement{}, err
		}
		runs = append(runs, chain.NewRun(t.Chain, start, t.split()))
	}
	cost := chain.HintsOf(t.Chain).StepCost
	steps := max(1, t.Size/cost)
	most := max(steps, maxSteps/defaultSamples(t.Size)/cost)
	if t.Steps > 0 {
		steps, most = t.Steps, t.Steps
	}
	const forget = trialLooks / 4
	scores := [][]Score{make([]Score, forget+trialLooks), make([]Score, forget+trialLooks)}
	for ; ; steps = min(2*steps, most) {
		if err := t.follow(ctx, runs, steps, scores); err != nil {
			return nil, sample.Agreement{}, err
		}
		trial, varied := agree(scores[0][forget:], scores[1][forget:])
		if varied && trial.ESS >= 1.2*trialLooks || steps == most {
			return &Movement{Steps: steps, Mixed: varied && trial.RHat <= 1.1}, trial, nil
		}
	}
}

// follow fills the scores of each run, so many steps apart.
func (t *tester) follow(ctx context.Context, runs []*chain.Run, steps int, scores [][]Score) error {
	return work.Each(ctx, len(runs), func(_, k int) error {
		score := t.NewScorer()
		var s chain.State
		for i := range scores[k] {
			if err := runs[k].AdvanceWithin(ctx, steps); err != nil {
				return err
			}
			s = runs[k].Walker().State(s)
			scores[k][i] = score(s)
			if len(scores[k]) >= len(scores[1-k]) {
				work.Report(ctx, "running the chain", i, len(scores[k]))
			}
		}
		return nil
	})
}

// agree judges runs of scores, and reports whether they varied.
func agree(scores ...[]Score) (sample.Agreement, bool) {
	runs := make([][]float64, len(scores))
	for k, run := range scores {
		for _, score := range run {
			runs[k] = append(runs[k], score.Value)
		}
	}
	return sample.Judge(runs)
}
