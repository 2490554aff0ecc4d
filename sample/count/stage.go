package count

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/sample"
)

const (
	runs       = 8  // of each stage
	trialLooks = 32 // at each run, by which a stage is judged
	maxRHat    = 1.1
)

// A stage holds the runs of one chain of a telescope, and their readings.
type stage struct {
	chain.Stage
	seed     [2]uint64
	spacing  int // the steps between two looks
	looks    int // at each run
	runs     [runs]*chain.Run
	readings [runs]map[int]tally // by index

	meanIndex, noise float64 // of the readings of the trial: their mean index, and relative variance

	// source is set if the stage rests on exact draws. Each run then goes on from a new one after every
	// few looks, so that every reading has the right law, however slowly the chain mixes.
	source *chain.Source
	dice   [runs]*chain.Dice
	taken  [runs]int // the looks since the stage began
}

type tally struct{ count, sum float64 }

func sites(c chain.Chain) int {
	rows, cols := c.Sites()
	return max(1, rows*cols)
}

func stepCost(c chain.Chain) float64 { return float64(chain.HintsOf(c).StepCost) }

// cost is that of a look, in simple steps.
func (s *stage) cost() float64 {
	cost := float64(s.spacing) * stepCost(s.Chain)
	if s.source != nil {
		cost += float64(s.source.Cost/sample.StepTime) / trialLooks
	}
	return cost
}

// findGround returns what the stage's readings rest on.
func (s *stage) findGround(ctx context.Context, budget chain.Budget) (_ sample.Warrant, err error) {
	warrant := sample.WarrantOf(s.Chain)
	drawable, ok := chain.As[chain.Drawable](s.Chain)
	if warrant.Ground != sample.Unproved || !ok {
		return warrant, nil
	}
	s.source, err = drawable.Exact(ctx, budget)
	if s.source != nil {
		warrant = exactly
	}
	return warrant, err
}

// try starts the runs, and gives them so many sweeps to forget where. It then widens the
// spacing until they agree on what is read, and keeps the readings of that last trial.
func (s *stage) try(ctx context.Context, sweeps float64, effort int) error {
	if s.looks > 0 {
		return nil // it was tried for a forecast
	}
	starter, _ := chain.As[chain.Starter](s.Chain)
	rng := rand.New(rand.NewPCG(s.seed[0], s.seed[1]))
	forget := int(math.Ceil(max(8, sweeps) * float64(sites(s.Chain))))
	for k := range s.runs {
		start, err := starter.Start(ctx, k, rng)
		if err != nil {
			return err
		}
		s.runs[k] = chain.NewRun(s.Chain, start, rng)
		if s.source != nil {
			s.dice[k] = chain.NewDice(rng)
			continue
		}
		if err := s.runs[k].AdvanceWithin(ctx, forget); err != nil {
			return err
		}
	}
	worst := 0.0
	// An odd spacing keeps a chain that is nearly periodic from being seen in one phase.
	for s.spacing = max(sites(s.Chain)/2, forget/32) | 1; s.spacing <= 4*forget*effort; s.spacing = 2*s.spacing + 1 {
		indexes := make([][]float64, runs)
		values := make([][]float64, runs)
		for k := range s.runs {
			s.readings[k] = map[int]tally{}
			err := s.read(ctx, k, trialLooks, func(index int, value float64) {
				indexes[k], values[k] = append(indexes[k], float64(index)), append(values[k], value)
			})
			if err != nil {
				return err
			}
		}
		onIndex, _ := sample.Judge(indexes)
		onValue, _ := sample.Judge(values)
		worst = max(onIndex.RHat, onValue.RHat)
		if worst <= maxRHat {
			s.looks = trialLooks
			s.meanIndex = stat.Mean(slices.Concat(indexes...), nil)
			s.noise = relativeVariance(slices.Concat(indexes...), slices.Concat(values...))
			return nil
		}
	}
	return work.Limitf("there is no estimate: at one stage the runs from distant starts disagree (R-hat %.3g)", worst)
}

// read takes more looks at run k, and shows each to see unless that is nil.
func (s *stage) read(ctx context.Context, k, looks int, see func(index int, value float64)) error {
	var draw chain.Draw
	for range looks {
		if s.source != nil && s.taken[k]%trialLooks == 0 {
			if draw == nil {
				draw = s.source.NewDraw()
			}
			state, err := draw(ctx, s.dice[k], nil)
			if err != nil {
				return err
			}
			s.runs[k].Walker().Load(state)
		}
		s.taken[k]++
		if err := s.runs[k].AdvanceWithin(ctx, s.spacing); err != nil {
			return err
		}
		index, value := s.Read(s.runs[k].Walker())
		before := s.readings[k][index]
		s.readings[k][index] = tally{before.count + 1, before.sum + value}
		if see != nil {
			see(index, value)
		}
	}
	return nil
}
