package hitting

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/mmatrix"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// AnyStart asks [AllPairs] for the worst start.
const AnyStart = -1

// Pairs sums up the mean hitting times E_x τ_y of single states.
type Pairs struct {
	// Time is the greatest of them, and From and To are an x and y that have it, to within its error.
	Time     quantity.Quantity
	From, To int
	// Kemeny is Σ π(y)·E_x τ_y, which is the same for every x (Kemeny and Snell, 1960).
	Kemeny quantity.Quantity
}

// AllPairs looks at every target y, from the given start or from [AnyStart]. For a reducible chain
// the results are null, with the reason. It solves for one target in each orbit of the symmetries.
func AllPairs(ctx context.Context, m *enumerate.Matrix, start int, opts Options) (Pairs, error) {
	if start != AnyStart {
		if err := checkState(m, start); err != nil {
			return Pairs{}, err
		}
	}
	if !m.Irreducible() {
		none := quantity.Null("the chain is reducible, so some state never reaches another")
		return Pairs{Time: none, Kemeny: none}, nil
	}
	law, err := m.StationaryLaw(ctx)
	if err != nil {
		return Pairs{}, err
	}
	p := &pairProblem{m: m, law: law, group: m.Symmetries(ctx), start: start}
	targets, err := p.exactTargets(ctx, exactPairsFactor*opts.exactBudget())
	if !errors.Is(err, chain.ErrLimit) {
		return p.combine(targets), err
	}
	if len(p.group.Leaders) > fewTargets {
		targets, err = p.targetsFromOneFactorisation(ctx, opts.budget())
		if err != nil && !errors.Is(err, chain.ErrLimit) {
			return Pairs{}, err
		}
		if pairs := p.combine(targets); err == nil && isNarrow(pairs.Time) && isNarrow(pairs.Kemeny) {
			return pairs, nil
		}
	}
	targets, err = p.certifiedTargets(ctx, opts.budget())
	return p.combine(targets), err
}

const (
	// exactPairsFactor is how much more work all the targets may take in fractions than one may.
	exactPairsFactor = 2
	// fewTargets are solved for one by one.
	fewTargets = 4
)

// isNarrow reports whether a positive quantity is known to five digits.
func isNarrow(q quantity.Quantity) bool {
	lo, hi := q.Bounds()
	return hi-lo <= 1e-5*lo
}

// A pairProblem is an irreducible chain with the starts that count.
type pairProblem struct {
	m     *enumerate.Matrix
	law   *enumerate.Law
	group *enumerate.Group
	start int
}

// counts reports whether a symmetry can take x to the start. One that does so takes each target to
// another with the same time, so such starts need only be tried with the leaders of the orbits.
func (p *pairProblem) counts(x int) bool {
	return p.start == AnyStart || p.group.Orbit[x] == p.group.Orbit[p.start]
}

// A targetSummary is what matters of the times to one state.
type targetSummary struct {
	worst quantity.Quantity // over the starts that count
	from  int               // a start that has it
	mean  quantity.Quantity // from a start with the law π
}

// combine takes a summary for each leader, or none. Kemeny's constant is Σ π(y)·E_π τ_y, whose terms
// are equal in an orbit.
func (p *pairProblem) combine(targets []targetSummary) Pairs {
	if len(targets) == 0 {
		return Pairs{}
	}
	sizes := make([]int, p.m.Len())
	for _, leader := range p.group.Orbit {
		sizes[leader]++
	}
	pairs := Pairs{Time: targets[0].worst, Kemeny: quantity.Int(0)}
	worst := 0
	for i, target := range targets {
		y := int(p.group.Leaders[i])
		pairs.Kemeny = pairs.Kemeny.Add(target.mean.Mul(p.law.Quantity(y)).Mul(quantity.Int(sizes[y])))
		pairs.Time = quantity.Max(pairs.Time, target.worst)
		if target.worst.Value().Cmp(targets[worst].worst.Value()) > 0 {
			worst = i
		}
	}
	pairs.From = targets[worst].from
	pairs.To = int(p.group.Leaders[worst])
	if p.start != AnyStart {
		pairs.To = p.carry(pairs.From, pairs.To)
		pairs.From = p.start
	}
	return pairs
}

// carry returns the image of y under a symmetry that takes x to the start.
func (p *pairProblem) carry(x, y int) int {
	companion := map[int32]int32{int32(x): int32(y)}
	for queue := []int32{int32(x)}; int(queue[0]) != p.start; queue = queue[1:] {
		for _, g := range p.group.Generators {
			if _, seen := companion[g[queue[0]]]; !seen {
				companion[g[queue[0]]] = g[companion[queue[0]]]
				queue = append(queue, g[queue[0]])
			}
		}
	}
	return int(companion[int32(p.start)])
}

// eachTarget summarises the times to each leader, from all the other states.
func (p *pairProblem) eachTarget(
	ctx context.Context, summarise func(y int, others []int) (targetSummary, error),
) ([]targetSummary, error) {
	targets := make([]targetSummary, len(p.group.Leaders))
	for i, y := range p.group.Leaders {
		var err error
		targets[i], err = summarise(int(y), allBut(p.m.Len(), int(y)))
		if err != nil {
			return nil, err
		}
		work.Report(ctx, "hitting times", i, len(targets))
	}
	return targets, nil
}

func allBut(n, y int) []int { return slices.Delete(ints.UpTo[int](n), y, y+1) }

func (p *pairProblem) exactTargets(ctx context.Context, budget float64) ([]targetSummary, error) {
	budget /= float64(len(p.group.Leaders))
	if p.law.Status != quantity.Exact {
		return nil, chain.ErrBudget
	}
	var weights []*big.Int // π times total, by code
	total := big.NewInt(1)
	return p.eachTarget(ctx, func(y int, others []int) (targetSummary, error) {
		numerators, denominator, err := solveTimes(ctx, p.m, others, budget)
		if err != nil {
			return targetSummary{}, err
		}
		if weights == nil {
			for _, probability := range p.law.Dictionary() {
				fraction.LCM(total, probability.Denom())
			}
			for _, probability := range p.law.Dictionary() {
				weights = append(weights, times(probability, total))
			}
		}
		from := y
		worst := new(big.Int)
		sum := new(big.Int)
		term := new(big.Int)
		for i, x := range others {
			sum.Add(sum, term.Mul(weights[p.law.Code(x)], numerators[i]))
			if p.counts(x) && numerators[i].Cmp(worst) > 0 {
				worst, from = numerators[i], x
			}
		}
		return targetSummary{
			worst: quantity.Rat(new(big.Rat).SetFrac(worst, denominator)),
			from:  from,
			mean:  quantity.Rat(new(big.Rat).SetFrac(sum, term.Mul(total, denominator))),
		}, nil
	})
}

// certifiedTargets is the general method in floating point. It subtracts nothing.
func (p *pairProblem) certifiedTargets(ctx context.Context, budget chain.Budget) ([]targetSummary, error) {
	budget /= chain.Budget(len(p.group.Leaders))
	n := p.m.Len()
	return p.eachTarget(ctx, func(y int, others []int) (targetSummary, error) {
		h, err := system(p.m, others).Solve(ctx, mmatrix.Right, ones(n), budget)
		if err != nil {
			return targetSummary{}, err
		}
		from := y
		for x, time := range h.Values {
			if p.counts(x) && h.Values[from].Max(time) != h.Values[from] {
				from = x
			}
		}
		mean := mmatrix.Sum(n, func(x int) extended.Float { return h.Values[x].Mul(p.law.Extended(p.law.Code(x))) })
		both := enumerate.CertifiedVector(mmatrix.Solution{
			Values: []extended.Float{h.Values[from], mean},
			Error:  mmatrix.Compound(h.Error, p.law.Error, mmatrix.Roundings(4)),
		})
		return targetSummary{worst: both.Quantity(0), from: from, mean: both.Quantity(1)}, nil
	})
}
