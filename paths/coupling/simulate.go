package coupling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// Independent names the coupling that [Simulate] uses for a chain with no sites.
const Independent = "independent"

// DefaultRuns is the usual number of runs, and MinRuns the least from which a mean is estimated.
const (
	DefaultRuns = 100
	MinRuns     = 20
)

// SimulateOptions control a simulation. Its result depends on them and on the chain alone.
type SimulateOptions struct {
	Seed uint64
	Runs int // 0 for DefaultRuns
	// Steps is where a run gives up. The default is ten million, or 100 for each row of sites if that is more.
	Steps int
}

// A Simulation is the time that two copies took to meet, from one pair of starts.
type Simulation struct {
	Coupling string // Shared or Independent
	Starts   [2]chain.State
	Distance int // the Hamming distance between the starts
	// Time is the mean, with the 95% interval of Student's t. It is null if a run gave up.
	Time quantity.Quantity
	// Times are those of the runs, up to the first that gave up or was cut short.
	Times []int
	// GaveUp says that the next run had not met after Steps steps.
	GaveUp bool
	Steps  int
	// Ended is the context's error, if that cut the runs short.
	Ended error
}

// Simulate estimates the meeting time from two distant starts of a [chain.Starter]. It
// lists no states, and a step costs a few steps of the chain.
//
// The copies share the hold coin and the site. The outcomes there are coupled optimally in
// Hamming distance, as in [Shared], until some site has more than 64 of them; from then on
// that run gives both copies the same dice. Copies of a chain with no sites are independent.
func Simulate(ctx context.Context, c chain.Chain, opts SimulateOptions) (Simulation, error) {
	rows, _ := c.Sites()
	s := Simulation{Coupling: Independent, Steps: cmp.Or(opts.Steps, max(1e7, 100*rows))}
	if hasSites(c) {
		s.Coupling = Shared
	}
	runs := cmp.Or(opts.Runs, DefaultRuns)
	if runs < MinRuns || s.Steps < 1 {
		return s, fmt.Errorf("a simulation needs at least %d runs of at least one step", MinRuns)
	}
	var err error
	if s.Starts, err = distantStarts(ctx, c, stream(opts.Seed, -1)); err != nil {
		return s, err
	}
	s.Distance = chain.Hamming(s.Starts[0], s.Starts[1])
	const notRun = -2
	times := slices.Repeat([]int{notRun}, runs)
	pairs := make([]*copies, work.Threads(ctx))
	err = work.Each(ctx, runs, func(worker, run int) error {
		work.Report(ctx, "simulating", run, runs)
		if pairs[worker] == nil {
			pairs[worker] = newCopies(c)
		}
		time, err := pairs[worker].run(ctx, s.Starts, stream(opts.Seed, run), s.Steps)
		if err != nil {
			return err
		}
		times[run] = time
		if time < 0 {
			return errGaveUp // the earlier runs, which have all begun, go on to their ends
		}
		return nil
	})
	if err != nil && !errors.Is(err, errGaveUp) && !work.Stopped(err) {
		return s, err
	}
	s.Times = times
	if first := slices.IndexFunc(times, func(time int) bool { return time < 0 }); first >= 0 {
		s.Times, s.GaveUp = times[:first], times[first] != notRun
		if !s.GaveUp {
			s.Ended = ctx.Err()
		}
	}
	switch {
	case s.GaveUp:
		s.Time = quantity.Null(fmt.Sprintf("in run %d the copies had not met after %d steps, "+
			"so the mean cannot be estimated", len(s.Times)+1, s.Steps))
	case len(s.Times) < MinRuns:
		return s, s.Ended
	default:
		s.Time = estimate(s.Times)
	}
	return s, nil
}

var errGaveUp = errors.New("a run gave up")

// stream returns the generator of one run.
func stream(seed uint64, run int) *rand.Rand { return work.Generator(seed, uint64(run)) }

// distantStarts returns start 0, and the farthest from it of the next three.
func distantStarts(ctx context.Context, c chain.Chain, rng *rand.Rand) (starts [2]chain.State, err error) {
	starter, ok := chain.As[chain.Starter](c)
	if !ok {
		return starts, errors.New("the chain gives no states to start a simulation from")
	}
	farthest := -1
	for k := range 4 {
		s, err := starter.Start(ctx, k, rng)
		if err != nil {
			return starts, err
		}
		if k == 0 {
			starts[0] = s
		} else if distance := chain.Hamming(starts[0], s); distance > farthest {
			starts[1], farthest = s, distance
		}
	}
	return starts, nil
}

func estimate(times []int) quantity.Quantity {
	values := make([]float64, len(times))
	for i, time := range times {
		values[i] = float64(time)
	}
	n := float64(len(values))
	mean, deviation := stat.MeanStdDev(values, nil)
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * stat.StdErr(deviation, n)
	return quantity.Around(quantity.Estimated, mean, max(0, mean-margin), mean+margin)
}
