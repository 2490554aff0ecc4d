package count

import (
	"context"
	"math"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
)

// byRejection makes trials until a number of them, which the error fixes beforehand, have
// succeeded. The number of trials is then negative binomial, which gives an exact interval.
func (e *estimator) byRejection(ctx context.Context, r *chain.Rejection) (Result, error) {
	const blocks, rejectionStream = 16, 0x72656a656374
	wanted := successesFor(e.Error)
	cost := max(r.Cost, sample.StepTime)
	blockTrials := int(max(1, 2*time.Millisecond/cost))
	trials, successes := 0, 0
	attempts := make([]func(*chain.Dice) bool, work.Threads(ctx))
	for round := uint64(0); successes < wanted; round++ {
		// The forecast is hopeful, so that bad luck at the start refuses nothing.
		hoped := float64(successes) + 2*math.Sqrt(float64(successes)) + unseen
		needed := float64(wanted) * max(1, float64(trials)/hoped)
		steps := needed * float64(cost) / float64(sample.StepTime)
		if err := e.limit(ctx, steps, work.Accuracy); err != nil {
			return Result{}, err
		}
		if successes > 0 { // until then the forecast is only a lower bound
			e.foretell(steps)
		}
		var outcomes [blocks][]bool
		err := work.Each(ctx, blocks, func(worker, block int) error {
			if attempts[worker] == nil {
				attempts[worker] = r.NewTrial()
			}
			dice := chain.NewDice(work.Generator(e.Seed, rejectionStream, round, uint64(block)))
			for range blockTrials {
				outcomes[block] = append(outcomes[block], attempts[worker](dice))
			}
			return nil
		})
		if err != nil && successes == 0 {
			return Result{}, err
		}
		if err != nil {
			// The trials were not stopped by a success, so the upper end allows for one more.
			result := rejectionResult(r, successes, trials, 1)
			result.Ended = err
			return result, nil
		}
		for _, block := range outcomes {
			for i := 0; i < len(block) && successes < wanted; i++ {
				trials++
				if block[i] {
					successes++
				}
			}
		}
		work.Report(ctx, "estimating", successes, wanted)
	}
	return rejectionResult(r, successes, trials, 0), nil
}

// successesFor returns how many successes put both ends of the interval within the share of the
// estimate. It is widest when successes are rare, and its ends are then those of a gamma law.
func successesFor(share float64) int {
	k := max(1, math.Floor(1.96*1.96/(share*share)))
	for k < 1e12 && (distuv.Gamma{Alpha: k, Beta: k}).Quantile(0.975) > 1+0.999*share {
		k = math.Ceil(1.01 * k)
	}
	return int(min(k, 1e18))
}

// rejectionResult has the interval of Clopper and Pearson for the chance of success.
func rejectionResult(r *chain.Rejection, successes, trials, spare int) Result {
	s := float64(successes)
	failures := float64(trials - successes)
	lo := distuv.Beta{Alpha: s, Beta: failures + 1}.Quantile(0.025)
	hi := 1.0
	if failures > 0 {
		hi = distuv.Beta{Alpha: s + float64(spare), Beta: failures}.Quantile(0.975)
	}
	log := func(chance float64) float64 { return r.LogBound + math.Log(chance) }
	const rounding = 1e-9 // of the bound, which is itself the total if no trial can fail
	return Result{
		Total:   quantity.Around(quantity.Estimated, log(s/float64(trials)), log(lo), log(hi)+rounding).Exp(),
		How:     "estimated " + r.How,
		Warrant: exactly, Stages: 1, Steps: trials,
	}
}
