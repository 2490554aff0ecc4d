package permtest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
)

// An Alternative says which correlations count against independence.
type Alternative int

// The alternatives. Truncation moves the null law off centre, so each tail is measured by itself.
const (
	TwoSided Alternative = iota // twice the smaller tail, at most 1
	Less                        // a correlation at most that observed
	Greater                     // a correlation at least that observed
)

// MaxSamples is the most permutations that are drawn.
const MaxSamples = 10_000_000

// Options say how to test. The zero value is safe.
type Options struct {
	Statistic   Statistic
	Alternative Alternative

	// Method is [sample.Exact] to list the permutations or be refused, and [sample.Chain]
	// to run the chain even where there is a better way.
	Method sample.Method
	// Samples is the number of permutations to draw. 0 means 9,999 up to 2,000 rows, 1,999
	// up to 20,000 rows, and 999 beyond.
	Samples int
	// Steps, if positive, is the steps of the chain between two samples. It implies [sample.Chain].
	Steps int
	Seed  uint64
	// MaxStates is the most permutations that are listed; 0 means as many as take a second or two.
	MaxStates int
}

// A Basis is where the null law came from.
type Basis string

// The bases.
const (
	Constant      Basis = "constant"       // x or y has one value, so every permutation ties
	Listing       Basis = "listing"        // every permutation
	ExactDraws    Basis = "exact draws"    // independent and uniform
	BesagClifford Basis = "besag-clifford" // a run of the chain through the observed permutation
)

// A Result is the outcome of a test.
type Result struct {
	// PValue is exact if the permutations were listed. Otherwise its value is itself a valid
	// p-value, and its interval is a 95% one for that which a listing would give.
	PValue quantity.Quantity
	// Correlation is the observed statistic. It is null if x or y has one value.
	Correlation quantity.Quantity

	Basis        Basis
	Permutations int       // listed or drawn
	Null         []Bin     // their statistics, ascending
	Movement     *Movement // nil unless the chain was run
}

// A Bin is a value of the statistic, and how many permutations gave it.
type Bin struct {
	Correlation float64
	Count       int
}

// NullMean returns the mean of the statistic over the permutations, or 0 if there are none.
func (r Result) NullMean() float64 {
	mean := 0.0
	for _, bin := range r.Null {
		mean += bin.Correlation * float64(bin.Count) / float64(r.Permutations)
	}
	return mean
}

// A tester holds one test, and gathers how often each score occurs.
type tester struct {
	Options
	data   *ranked
	chain  *permutation.Chain
	seeds  *rand.Rand
	scores map[int]int
}

// Test tests the independence of x and y. A fault in a row is a [*RowError].
func Test(ctx context.Context, rows []Row, opts Options) (Result, error) {
	switch {
	case opts.Samples < 0 || opts.Samples > MaxSamples || opts.Steps < 0 || opts.MaxStates < 0:
		return Result{}, errors.New("an option is out of range")
	case opts.Steps > 0 && opts.Method == sample.Exact:
		return Result{}, errors.New("an exact p-value runs no chain, so it takes no steps")
	case opts.Steps > 0:
		opts.Method = sample.Chain
	}
	d, err := rank(rows)
	if err != nil {
		return Result{}, err
	}
	if len(d.xTies) == 2 || len(d.yTies) == 2 {
		return Result{PValue: quantity.Int(1), Correlation: quantity.Null("x or y has only one value, so there is no correlation"), Basis: Constant}, nil
	}
	opts.Samples = cmp.Or(opts.Samples, defaultSamples(len(rows)))
	t := &tester{Options: opts, data: d, seeds: rand.New(rand.NewPCG(opts.Seed, 0x7065726d)), scores: map[int]int{}}
	restrictions, err := permutation.FromIntervals(d.intervals)
	if err != nil {
		return Result{}, err
	}
	if t.chain, err = permutation.Transposition(ctx, restrictions); err != nil {
		return Result{}, err
	}
	var result Result
	if result.Basis, result.Movement, err = t.null(ctx); err != nil {
		return Result{}, err
	}
	t.conclude(&result)
	return result, nil
}

func defaultSamples(rows int) int {
	switch {
	case rows <= 2_000:
		return 9_999
	case rows <= 20_000:
		return 1_999
	}
	return 999
}

// null gathers the scores in the best way that there is.
func (t *tester) null(ctx context.Context) (Basis, *Movement, error) {
	if t.Method != sample.Chain {
		if err := t.list(ctx); t.Method == sample.Exact || !errors.Is(err, work.ErrLimit) {
			return Listing, nil, err
		}
		source, err := t.chain.Exact(ctx, sample.QuickBudget)
		if err != nil {
			return "", nil, err
		}
		if source != nil {
			return ExactDraws, nil, t.draw(ctx, source)
		}
	}
	movement, err := t.walk(ctx)
	return BesagClifford, movement, err
}

// conclude compares the observed score with the rest. A tie counts as extreme. The observed
// permutation counts among those drawn, which makes a sampled p-value valid, and never 0.
func (t *tester) conclude(r *Result) {
	observed := t.Statistic.newScorer(t.data)(chain.FromValues(t.data.observed, nil))
	scale := t.Statistic.scale(t.data)
	r.Correlation = quantity.Int(observed).Div(scale)
	atMost := 0
	atLeast := 0
	unit := scale.Float64()
	for _, score := range slices.Sorted(maps.Keys(t.scores)) {
		count := t.scores[score]
		r.Null = append(r.Null, Bin{float64(score) / unit, count})
		r.Permutations = r.Permutations + count
		if score <= observed {
			atMost += count
		}
		if score >= observed {
			atLeast += count
		}
	}
	extreme, sides := min(atMost, atLeast), 2
	switch t.Alternative {
	case Less:
		extreme, sides = atMost, 1
	case Greater:
		extreme, sides = atLeast, 1
	}
	share := func(part, whole int) *big.Rat { return big.NewRat(int64(min(sides*part, whole)), int64(whole)) }
	if r.Basis == Listing {
		r.PValue = quantity.Rat(share(extreme, r.Permutations))
		return
	}
	value := share(extreme+1, r.Permutations+1)
	worth := float64(r.Permutations)
	if r.Movement != nil {
		worth = r.Movement.ESS
	}
	lo, hi := binomialInterval(float64(extreme)/float64(r.Permutations), worth)
	p, _ := value.Float64()
	r.PValue = quantity.Around(quantity.Estimated, p, min(p, float64(sides)*lo), max(p, min(1, float64(sides)*hi))).WithValue(value)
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
