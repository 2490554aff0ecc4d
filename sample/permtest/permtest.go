package permtest

import (
	"cmp"
	"context"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/sample/nulltest"
)

// An Alternative says which correlations count against independence.
type Alternative = nulltest.Alternative

// The alternatives. Truncation moves the null law off centre, so each tail is measured by itself.
const (
	TwoSided = nulltest.TwoSided // twice the smaller tail, at most 1
	Less     = nulltest.Less     // a correlation at most that observed
	Greater  = nulltest.Greater  // a correlation at least that observed
)

// MaxSamples is the most permutations that are drawn.
const MaxSamples = nulltest.MaxSamples

// Options say how to test. The zero value is safe. All but the statistic are as in
// [nulltest.Options], where the states are the permutations and the size is the number of rows.
type Options struct {
	Statistic   Statistic
	Alternative Alternative
	Method      sample.Method
	Samples     int
	Steps       int
	Seed        uint64
	MaxStates   int
}

// A Basis is where the null law came from.
type Basis = nulltest.Basis

// The bases.
const (
	Constant      = nulltest.Constant      // x or y has one value, so every permutation ties
	Listing       = nulltest.Listing       // every permutation
	ExactDraws    = nulltest.ExactDraws    // independent and uniform
	BesagClifford = nulltest.BesagClifford // a run of the chain through the observed permutation
)

// A Movement says how well the chain moved.
type Movement = nulltest.Movement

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

// listedRows bounds the permutations that are listed by default, times their rows. It admits all 10! of ten rows.
const listedRows = 40_000_000

// Test tests the independence of x and y. A fault in a row is a [*RowError].
func Test(ctx context.Context, rows []Row, opts Options) (Result, error) {
	settled, err := nulltest.Options{
		Alternative: opts.Alternative, Method: opts.Method, Samples: opts.Samples, Steps: opts.Steps,
		Seed: opts.Seed, MaxStates: opts.MaxStates,
	}.Settled()
	if err != nil {
		return Result{}, err
	}
	data, err := rank(rows)
	if err != nil {
		return Result{}, err
	}
	if len(data.xTies) == 2 || len(data.yTies) == 2 {
		none := quantity.Null("x or y has only one value, so there is no correlation")
		return Result{PValue: quantity.Int(1), Correlation: none, Basis: Constant}, nil
	}
	restrictions, err := permutation.FromIntervals(data.intervals)
	if err != nil {
		return Result{}, err
	}
	p := nulltest.Problem{
		Observed: chain.FromValues(data.observed, nil), Starts: [2]int{0, 1}, Size: len(rows), Noun: "permutations",
		MaxListed: cmp.Or(opts.MaxStates, listedRows/len(rows)),
	}
	p.TooMany = data.leastPermutations() > float64(p.MaxListed)
	if p.Chain, err = permutation.Transposition(ctx, restrictions); err != nil {
		return Result{}, err
	}
	observed := opts.Statistic.newScorer(data)(p.Observed)
	p.NewScorer = func() nulltest.Scorer {
		scorer := opts.Statistic.newScorer(data)
		return func(s chain.State) nulltest.Score {
			score := scorer(s)
			return nulltest.Score{Value: float64(score), Order: cmp.Compare(score, observed)}
		}
	}
	c, err := nulltest.Compare(ctx, p, settled)
	if err != nil {
		return Result{}, err
	}
	scale := opts.Statistic.scale(data)
	r := Result{
		PValue: c.PValue, Correlation: quantity.Int(observed).Div(scale),
		Basis: c.Basis, Permutations: c.States, Movement: c.Movement,
	}
	unit := scale.Float64()
	for _, bin := range c.Null {
		r.Null = append(r.Null, Bin{bin.Value / unit, bin.Count})
	}
	return r, nil
}
