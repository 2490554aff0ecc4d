package nulltest

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
)

// A Model is a chain on the tables or graphs that have the sums of an observed one.
type Model interface {
	chain.Starter
	chain.Balanced
	chain.Connector
	// Observed returns the observed state, or reports false if only the sums were given.
	// No start but start 0 depends on it.
	Observed() (chain.State, bool)
	// Margins returns the sums of the rows and of the columns, or the degrees out and in.
	Margins() (rows, cols []int)
	// Law says in words what the stationary law is.
	Law() string
}

// ErrNotObserved is the error for a [Model] that was made from sums alone.
var ErrNotObserved = errors.New("a test needs the observed table or graph, and not only its sums")

// A Result is the outcome of [Test]. The values of its bins are on its Axis.
type Result struct {
	Comparison
	Law      string // the null law, in words
	Noun     string // what the states are called, in the singular
	Label    string // the statistic, in words
	Tail     string // the alternative, in words
	Observed quantity.Quantity
	NullMean quantity.Quantity
	// Remark says why every state ties, if the basis is [Constant].
	Remark string

	// Axis names the statistic or, for a probability, its logarithm. ObservedAt is the observed value there.
	Axis       string
	ObservedAt float64
}

// Test compares the observed state of a [Model] with the chain's stationary law. If the method
// is not [sample.Chain], it may run another chain that has the same law.
func Test(ctx context.Context, c chain.Chain, statistic Statistic, opts Options) (Result, error) {
	opts, err := opts.Settled()
	if err != nil {
		return Result{}, err
	}
	model, ok := chain.As[Model](c)
	if !ok {
		return Result{}, errors.New("only the chains on tables and graphs with given sums are null models")
	}
	observed, ok := model.Observed()
	if !ok {
		return Result{}, ErrNotObserved
	}
	shape := shapeOf(c.Space(), model)
	m, err := statistic.measure(shape)
	if err != nil {
		return Result{}, err
	}
	r := Result{
		Law: model.Law(), Noun: shape.noun(), Label: m.label, Tail: m.tail(opts.Alternative),
		Axis: m.axis(), Remark: m.constant, ObservedAt: math.NaN(),
	}
	score := m.newScore()(observed)
	r.Observed = m.of(observed, score)
	if m.constant != "" {
		r.Basis = Constant
		r.PValue = quantity.Int(1)
		r.NullMean = r.Observed
		return r, nil
	}
	p := Problem{
		Observed: observed, Starts: [2]int{1, 3}, Size: max(1, chain.HintsOf(c).Entries), Noun: r.Noun + "s",
		NewScorer: m.against(observed, score), Exact: m.exact,
	}
	if p.Chain, err = runnable(c, model, opts.Method); err != nil {
		return Result{}, err
	}
	if err := planListing(ctx, &p, m.cost, opts); err != nil {
		return Result{}, err
	}
	if r.Comparison, err = Compare(ctx, p, opts); err != nil {
		return Result{}, err
	}
	r.NullMean = m.mean(r.Comparison)
	place := m.placer()
	r.ObservedAt = place(score)
	for k := range r.Null {
		r.Null[k].Value = place(r.Null[k].Value)
	}
	return r, nil
}

// runnable returns the chain to run, whose moves connect the states.
func runnable(c chain.Chain, model Model, method sample.Method) (chain.Chain, error) {
	var connector chain.Connector = model
	if substituter, ok := chain.As[chain.Substituter](c); ok && method != sample.Chain {
		if other, _ := substituter.Substitute(); other != nil && !hasMemory(other) {
			connector, _ = chain.As[chain.Connector](other)
		}
	}
	connected, _, err := connector.Connected()
	if err != nil || method != sample.Chain {
		return connected, err
	}
	_, hold := chain.Plain(c)
	return chain.Hold(connected, hold)
}

// hasMemory reports whether a chain is unfit for Besag and Clifford's method, which reverses it.
func hasMemory(c chain.Chain) bool {
	augmented, ok := chain.As[chain.Augmented](c)
	return ok && augmented.HasMemory()
}

const (
	// listingBudget is spent on a listing that was not asked for.
	listingBudget = 2 * time.Second
	// tallyCost is the price of adding up one listed state, apart from scoring it.
	tallyCost = 2 * time.Microsecond
)

// planListing sets the most states to list, and finds out whether there are more. That is much
// quicker than to score them.
func planListing(ctx context.Context, p *Problem, scoreCost chain.Budget, opts Options) error {
	p.MaxListed = cmp.Or(opts.MaxStates, enumerate.DefaultMaxStates)
	if opts.Method == sample.Chain {
		return nil
	}
	if opts.Method == sample.Auto && opts.MaxStates == 0 {
		p.MaxListed = max(1, int(listingBudget/(tallyCost+2*scoreCost)))
		roams, err := roams(ctx, p.Chain, p.Starts[0])
		if roams || err != nil {
			p.TooMany = true
			return err
		}
		ctx = chain.WithSearchBudget(ctx, listingBudget)
	}
	states := 0
	err := p.Chain.List(ctx, func(chain.State) bool {
		states++
		return states <= p.MaxListed && (states%1024 != 0 || ctx.Err() == nil)
	})
	p.TooMany = states > p.MaxListed || err != nil
	if opts.Method == sample.Auto && errors.Is(err, work.ErrLimit) {
		err = nil
	}
	return cmp.Or(err, ctx.Err())
}

// roams reports whether a short run changes many cells, as it would hardly do among few states.
// It spares a listing whose first states may be dear.
func roams(ctx context.Context, c chain.Chain, start int) (bool, error) {
	const far = 96
	starter, _ := chain.As[chain.Starter](c)
	rng := work.Generator(0)
	first, err := starter.Start(ctx, start, rng)
	if err != nil {
		return false, err
	}
	run := chain.NewRun(c, first, rng)
	err = run.AdvanceWithin(ctx, max(far, 1<<14/chain.HintsOf(c).StepCost))
	return chain.Hamming(first, run.Walker().State(nil)) >= far, err
}

// mean returns the mean of the statistic under the null law.
func (m *measure) mean(c Comparison) quantity.Quantity {
	if c.ExactMean != nil {
		return m.value(quantity.Rat(c.ExactMean))
	}
	// A probability is averaged in units of the greatest that was seen.
	least := c.Null[0].Value
	term := func(bin Bin) float64 {
		if m.logarithmic {
			return math.Exp(least - bin.Value)
		}
		return bin.Value
	}
	var mean, variance float64
	for _, bin := range c.Null {
		mean += bin.Share * term(bin)
	}
	for _, bin := range c.Null {
		variance += bin.Share * (term(bin) - mean) * (term(bin) - mean)
	}
	status := quantity.Numerical
	radius := mean * float64(len(c.Null)+8) * 0x1p-50
	if c.Basis != Listing {
		const fewest = 100
		if m.logarithmic && c.Worth()*mean*mean < fewest*(variance+mean*mean) {
			return quantity.Unknown("the mean probability rests on too few of the samples to be estimated")
		}
		// To the normal interval is added the rule of three, for values that no sample happened to have.
		reach := max(1, math.Abs(term(c.Null[len(c.Null)-1])-term(c.Null[0])))
		status = quantity.Estimated
		radius = 1.96*math.Sqrt(variance/c.Worth()) + 3*reach/c.Worth()
	}
	terms := quantity.Around(status, mean, max(0, mean-radius), mean+radius)
	if m.logarithmic {
		return terms.Mul(m.ofScore(least))
	}
	return m.value(terms)
}
