package coupling

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/flow"
)

// A law is the distribution of the next state, with whole numbers for probabilities. It comes in parts, one
// for each site, and two copies are coupled part by part.
type law struct {
	steps   []outcome // ascending by state within a part
	ends    []int32   // of the parts
	total   flow.Mass
	redrawn bool // some outcome was thrown away, so the parts need not weigh alike
}

type outcome struct {
	to   int32
	mass flow.Mass
}

func (l *law) part(i int) []outcome {
	if i == 0 {
		return l.steps[:l.ends[0]]
	}
	return l.steps[l.ends[i-1]:l.ends[i]]
}

func weight(part []outcome) (sum flow.Mass) {
	for _, o := range part {
		sum = sum.Add(o.mass)
	}
	return sum
}

// denominator returns the least common denominator of some fractions.
func denominator(probs []*big.Rat) flow.Mass {
	common := flow.Word(1)
	for i, p := range probs {
		if !p.IsInt() && (i == 0 || p != probs[i-1]) {
			common = common.LCM(flow.MassOf(p.Denom()))
		}
	}
	return common
}

// numerator returns p times a multiple of its denominator.
func numerator(p *big.Rat, common flow.Mass) flow.Mass {
	if !p.IsInt() {
		common = common.Quo(flow.MassOf(p.Denom()))
	}
	return common.Mul(flow.MassOf(p.Num()))
}

// merged sorts outcomes in place, adds up those of one state and drops those of no mass.
func merged(part []outcome) []outcome {
	slices.SortFunc(part, func(a, b outcome) int { return cmp.Compare(a.to, b.to) })
	kept := part[:0]
	for _, o := range part {
		if last := len(kept) - 1; last >= 0 && kept[last].to == o.to {
			kept[last].mass = kept[last].mass.Add(o.mass)
		} else if !o.mass.IsZero() {
			kept = append(kept, o)
		}
	}
	return kept
}

// rowLaw returns a row of the matrix, as one part.
func rowLaw(m *enumerate.Matrix, x int32) *law {
	first, targets := m.Row(int(x))
	var room [64]*big.Rat
	probs := room[:0]
	for i := range targets {
		probs = append(probs, m.Moves.At(first+i))
	}
	l := &law{steps: make([]outcome, len(targets), len(targets)+1), total: denominator(probs)}
	for i, y := range targets {
		l.steps[i] = outcome{y, numerator(probs[i], l.total)}
	}
	if stay := l.total.Sub(weight(l.steps)); !stay.IsZero() {
		i, _ := slices.BinarySearch(targets, x)
		l.steps = slices.Insert(l.steps, i, outcome{x, stay})
	}
	l.ends = []int32{int32(len(l.steps))}
	return l
}

// A siteReader replays the rule to find the law of a step from each site.
type siteReader struct {
	chain    chain.Chain
	walker   chain.Walker
	replayer *enumerate.Replayer
	targets  []int32
	probs    []*big.Rat
}

func newSiteReader(c chain.Chain) *siteReader {
	return &siteReader{chain: c, walker: c.NewWalker(), replayer: enumerate.NewReplayer()}
}

// law returns the law from s, whose number is x; after numbers the state that a move
// leads to. The last part is the hold coin's.
func (r *siteReader) law(ctx context.Context, s chain.State, x int32, after func(chain.Move) int32) (*law, error) {
	rows, cols := r.chain.Sites()
	l := &law{ends: make([]int32, 0, rows*cols+1)}
	r.walker.Load(s)
	r.targets, r.probs = r.targets[:0], r.probs[:0]
	visit := func(move chain.Move, p *big.Rat) {
		if move == nil {
			l.redrawn = true
		} else {
			r.targets = append(r.targets, after(move))
			r.probs = append(r.probs, p)
		}
	}
	for site := range rows * cols {
		if err := r.replayer.Outcomes(ctx, r.walker, chain.Site{I: site / cols, J: site % cols}, visit); err != nil {
			return nil, err
		}
		l.ends = append(l.ends, int32(len(r.targets)))
	}
	if len(r.targets) == 0 && l.redrawn {
		return nil, errors.New("every step from " + chain.Spell(r.chain.Space(), s) + " is drawn again")
	}
	stays, moves := holding(r.chain)
	common := denominator(r.probs).Mul(moves)
	next := int32(0)
	l.steps = make([]outcome, 0, len(r.targets)+1)
	for site, end := range l.ends {
		begin := len(l.steps)
		for ; next < end; next++ {
			l.steps = append(l.steps, outcome{r.targets[next], numerator(r.probs[next], common)})
		}
		l.steps = l.steps[:begin+len(merged(l.steps[begin:]))]
		l.ends[site] = int32(len(l.steps))
	}
	held := weight(l.steps).Quo(moves).Mul(stays)
	if len(l.steps) == 0 {
		held = flow.Word(1)
	}
	if !held.IsZero() {
		l.steps = append(l.steps, outcome{x, held})
	}
	l.ends = append(l.ends, int32(len(l.steps)))
	l.total = weight(l.steps)
	return l, nil
}

// holding returns the odds of a chain's hold coin.
func holding(c chain.Chain) (stays, moves flow.Mass) {
	_, h := chain.Plain(c)
	stays = flow.MassOf(h.Num())
	return stays, flow.MassOf(h.Denom()).Sub(stays)
}
