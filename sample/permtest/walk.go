package permtest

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
	trialLooks = 128
	// maxSteps bounds the steps that are chosen for the default number of samples.
	maxSteps = 1 << 28
	// judged is the most samples from which their correlation is measured.
	judged = 1 << 14
)

// walk is the serial method of Besag and Clifford.
//
// The observed permutation is put at a uniformly random place in a row of m+1. The places
// after it are filled by running the chain from it, and those before it by running the
// reversed chain, which is the same chain. Under independence the row is then a stationary
// run, and the place of the observed one is independent of it. So its rank among the scores
// is uniform, or larger with ties, however much the samples are correlated.
func (t *tester) walk(ctx context.Context) (*Movement, error) {
	m, trial, err := t.trySteps(ctx)
	if err != nil {
		return nil, err
	}
	observed := chain.FromValues(t.data.observed, nil)
	before := t.seeds.IntN(t.Samples + 1)
	runs := []*chain.Run{chain.NewRun(t.chain, observed, t.split()), chain.NewRun(t.chain, observed, t.split())}
	scores := make([]int, t.Samples)
	if err := t.follow(ctx, runs, m.Steps, [][]int{scores[:before], scores[before:]}); err != nil {
		return nil, err
	}
	slices.Reverse(scores[:before])
	for _, score := range scores {
		t.scores[score]++
	}
	m.Acceptance = float64(runs[0].Moves+runs[1].Moves) / float64(runs[0].Steps+runs[1].Steps)
	// The samples next to an outlier are outliers too, and would hide the correlation of the rest.
	away := scores[before+(t.Samples-before)/16:]
	if before > t.Samples/2 {
		away = scores[:before-before/16]
	}
	away = away[:min(judged, len(away))]
	m.ESS = float64(t.Samples)
	if own, varied := agree(away); varied {
		m.ESS *= own.ESS / float64(len(away))
	} else if trial.ESS > 0 {
		m.ESS *= trial.ESS / (2 * trialLooks)
	}
	// A run that stays on one side of a bottleneck looks well mixed by itself.
	if !m.Mixed {
		m.ESS = min(m.ESS, trial.ESS)
	}
	m.ESS = max(1, m.ESS)
	return m, nil
}

// trySteps doubles the steps until trial runs give nearly independent scores. They start
// from the chain's own starts: steps that depended on the observed permutation would
// spoil the argument for validity.
func (t *tester) trySteps(ctx context.Context) (*Movement, sample.Agreement, error) {
	n := len(t.data.observed)
	var runs []*chain.Run
	for k := range 2 {
		start, err := t.chain.Start(ctx, k, t.split())
		if err != nil {
			return nil, sample.Agreement{}, err
		}
		runs = append(runs, chain.NewRun(t.chain, start, t.split()))
	}
	steps := n
	most := max(n, maxSteps/defaultSamples(n))
	if t.Steps > 0 {
		steps, most = t.Steps, t.Steps
	}
	const forget = trialLooks / 4
	for scores := [][]int{make([]int, forget+trialLooks), make([]int, forget+trialLooks)}; ; steps = min(2*steps, most) {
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
func (t *tester) follow(ctx context.Context, runs []*chain.Run, steps int, scores [][]int) error {
	return work.Each(ctx, len(runs), func(_, k int) error {
		score := t.Statistic.newScorer(t.data)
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

func agree(scores ...[]int) (sample.Agreement, bool) {
	runs := make([][]float64, len(scores))
	for k, run := range scores {
		for _, score := range run {
			runs[k] = append(runs[k], float64(score))
		}
	}
	return sample.Judge(runs)
}
