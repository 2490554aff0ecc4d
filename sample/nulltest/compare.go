package nulltest

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
)

// An Alternative says which scores count against the null law. A tie always does.
type Alternative int

// The alternatives. A null law need not be symmetric, so each tail is measured by itself.
const (
	TwoSided Alternative = iota // twice the smaller tail, at most 1
	Less                        // a score at most that observed
	Greater                     // a score at least that observed
)

// Alternatives returns the names of the alternatives, in the order of their values.
func Alternatives() []string { return []string{"two-sided", "less", "greater"} }

func (a Alternative) String() string { return Alternatives()[a] }

// MaxSamples is the most states that are drawn.
const MaxSamples = 10_000_000

// Options say how to test. The zero value is safe.
type Options struct {
	Alternative Alternative

	// Method is [sample.Exact] to list the states or be refused, and [sample.Chain]
	// to run the chain even where there is a better way.
	Method sample.Method
	// Samples is the number of states to draw. 0 means 9,999 up to a size of 2,000, then 1,999
	// up to 20,000, and 999 beyond.
	Samples int
	// Steps, if positive, is the steps of the chain between two samples. It implies [sample.Chain].
	Steps int
	Seed  uint64
	// MaxStates is the most states that are listed; 0 means as many as take a second or two.
	MaxStates int
}

// Settled checks the options, and returns them with the method that they imply.
func (o Options) Settled() (Options, error) {
	switch {
	case o.Samples < 0 || o.Samples > MaxSamples || o.Steps < 0 || o.MaxStates < 0,
		o.Alternative < TwoSided || o.Alternative > Greater:
		return o, errors.New("an option is out of range")
	case o.Steps > 0 && o.Method == sample.Exact:
		return o, errors.New("an exact p-value runs no chain, so it takes no steps")
	case o.Steps > 0:
		o.Method = sample.Chain
	}
	return o, nil
}

func defaultSamples(size int) int {
	switch {
	case size <= 2_000:
		return 9_999
	case size <= 20_000:
		return 1_999
	}
	return 999
}

// A Score is the statistic of one state.
type Score struct {
	// Value may be rounded, and must not depend on the observed state.
	Value float64
	// Order is the sign of the exact statistic less the observed one. Where that cannot be told
	// it is 0, which can only raise the p-value.
	Order int
}

// A Scorer scores states, for one goroutine.
type Scorer func(chain.State) Score

// A Problem is an observed state, a null law and a statistic. For the p-value to be valid, nothing
// in it but Observed and the orders of the scores may depend on which of the states was observed.
type Problem struct {
	// Chain is a [chain.Starter] and [chain.Balanced], whose moves connect its states.
	Chain    chain.Chain
	Observed chain.State
	// Starts are the numbers of two of the chain's starts that lie far apart.
	Starts [2]int
	// Size is roughly how many parts of a state can change.
	Size int
	// Noun is what the states are called, such as "tables".
	Noun string

	NewScorer func() Scorer
	// Exact, if set, returns a function of a state whose exact mean a listing is to give.
	Exact func(chain.State) *big.Rat

	// MaxListed is the most states to list, and TooMany says that there are known to be more.
	MaxListed int
	TooMany   bool
}

// A Basis is where the null law came from.
type Basis string

// The bases.
const (
	Constant      Basis = "constant"       // every state is known to tie
	Listing       Basis = "listing"        // every state
	ExactDraws    Basis = "exact draws"    // independent, with exactly the null law
	BesagClifford Basis = "besag-clifford" // a run of the chain through the observed state
)

// A Comparison is how the observed state stands among the others.
type Comparison struct {
	// PValue is exact if the states were listed. Otherwise its value is itself a valid
	// p-value, and its interval is a 95% one for that which a listing would give.
	PValue quantity.Quantity

	Basis     Basis
	States    int       // listed or drawn
	Null      []Bin     // their scores, ascending
	ExactMean *big.Rat  // of [Problem].Exact, if the states were listed
	Movement  *Movement // nil unless the chain was run
}

// A Bin is a score, and the states that had it.
type Bin struct {
	Score
	Count int
	Share float64 // of the null law
}

// Worth returns the number of independent draws that the samples are worth.
func (c Comparison) Worth() float64 {
	if c.Movement != nil {
		return c.Movement.ESS
	}
	return float64(c.States)
}

// A tester holds one test.
type tester struct {
	Problem
	Options
	seeds *rand.Rand
}

// Compare finds the p-value of a problem, in the best way that there is.
func Compare(ctx context.Context, p Problem, opts Options) (Comparison, error) {
	opts, err := opts.Settled()
	if err != nil {
		return Comparison{}, err
	}
	opts.Samples = cmp.Or(opts.Samples, defaultSamples(p.Size))
	t := &tester{Problem: p, Options: opts, seeds: rand.New(rand.NewPCG(opts.Seed, 0x7065726d))}
	if t.Method == sample.Chain {
		return t.walk(ctx)
	}
	listed, err := t.list(ctx)
	if t.Method == sample.Exact || !errors.Is(err, work.ErrLimit) {
		return listed, err
	}
	if drawable, ok := chain.As[chain.Drawable](t.Chain); ok {
		source, err := drawable.Exact(ctx, sample.QuickBudget)
		if err != nil {
			return Comparison{}, err
		}
		if source != nil {
			return t.draw(ctx, source)
		}
	}
	return t.walk(ctx)
}

// split returns a generator that is unrelated to the others of the test.
func (t *tester) split() *rand.Rand { return rand.New(rand.NewPCG(t.seeds.Uint64(), t.seeds.Uint64())) }

// draw scores independent states, in blocks that each have their own dice.
func (t *tester) draw(ctx context.Context, source *chain.Source) (Comparison, error) {
	const blocks = 64
	dice := make([]*chain.Dice, blocks)
	for b := range dice {
		dice[b] = chain.NewDice(t.split())
	}
	scores := make([]Score, t.Samples)
	err := work.Each(ctx, blocks, func(_, b int) error {
		work.Report(ctx, "drawing "+t.Noun, b, blocks)
		draw := source.NewDraw()
		score := t.NewScorer()
		own := *dice[b] // a copy shares no cache line with another block's
		var s chain.State
		for i := b * t.Samples / blocks; i < (b+1)*t.Samples/blocks && ctx.Err() == nil; i++ {
			var err error
			if s, err = draw(ctx, &own, s); err != nil {
				return err
			}
			scores[i] = score(s)
		}
		return ctx.Err()
	})
	if err != nil {
		return Comparison{}, err
	}
	return t.sampled(ExactDraws, scores, nil), nil
}

// sampled concludes from samples. The observed state counts among them, which makes the
// p-value valid, and never 0.
func (t *tester) sampled(basis Basis, scores []Score, movement *Movement) Comparison {
	drawn := newTally()
	for _, score := range scores {
		drawn.add(score, one)
	}
	c := Comparison{Basis: basis, States: len(scores), Null: drawn.bins(), Movement: movement}
	extreme, sides := drawn.tail(t.Alternative)
	hits := fraction.Float(extreme)
	value := atMostOne(big.NewRat(sides*(int64(hits)+1), int64(c.States)+1))
	lo, hi := binomialInterval(hits/float64(c.States), c.Worth())
	p := fraction.Float(value)
	lo = min(p, float64(sides)*lo)
	hi = max(p, min(1, float64(sides)*hi))
	c.PValue = quantity.Around(quantity.Estimated, p, lo, hi).WithValue(value)
	return c
}

var one = big.NewRat(1, 1)

func atMostOne(p *big.Rat) *big.Rat {
	if p.Cmp(one) > 0 {
		return one
	}
	return p
}

// binomialInterval is Clopper and Pearson's at 95%, for a share of so many independent draws.
func binomialInterval(share, draws float64) (lo, hi float64) {
	hits, misses := share*draws, (1-share)*draws
	hi = 1
	if share < 1 {
		hi = distuv.Beta{Alpha: hits + 1, Beta: misses}.Quantile(0.975)
	}
	if share > 0 {
		lo = distuv.Beta{Alpha: hits, Beta: misses + 1}.Quantile(0.025)
	}
	return lo, hi
}
