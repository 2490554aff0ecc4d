package coupling

import (
	"cmp"
	"context"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/flow"
)

// maxListed bounds the outcomes at a site that a simulation lists and couples optimally.
const maxListed = 64

// copies are two walkers that step together, and the cells in which they differ.
type copies struct {
	walkers    [2]chain.Walker
	hold       *chain.Coin
	rows, cols int
	shared     bool // the hold coin and the site; or else the copies are independent
	listing    bool // no site of this run has had too many outcomes
	gap        gap

	rng      *rand.Rand
	dice     chain.Dice
	rolls    [2]chain.Dice
	move     chain.Move
	replayer *enumerate.Replayer
	lists    [2]outcomeList
	coupler  coupler
}

// An outcomeList holds the ways in which the dice can fall at one site.
type outcomeList struct {
	entries chain.Move
	ends    []int
	probs   []*big.Rat
}

func (l *outcomeList) move(i int32) chain.Move {
	if i == 0 {
		return l.entries[:l.ends[0]]
	}
	return l.entries[l.ends[i-1]:l.ends[i]]
}

// A gap is the first copy less the second, cell by cell.
type gap struct {
	dense  []int       // unless the cells are too many
	sparse map[int]int // with no zeros
	count  int         // of the cells that differ
}

func (g *gap) at(cell int) int {
	if g.sparse != nil {
		return g.sparse[cell]
	}
	return g.dense[cell]
}

// add takes in a move of copy k, or undoes one of the other.
func (g *gap) add(k int, move chain.Move) {
	for _, e := range move {
		before := g.at(e.Cell)
		after := before + (1-2*k)*e.Value
		if before == 0 {
			g.count++
		}
		if after == 0 {
			g.count--
		}
		switch {
		case g.sparse == nil:
			g.dense[e.Cell] = after
		case after == 0:
			delete(g.sparse, e.Cell)
		default:
			g.sparse[e.Cell] = after
		}
	}
}

func newCopies(c chain.Chain) *copies {
	const denseCells = 1 << 23
	_, hold := chain.Plain(c)
	p := &copies{
		walkers: [2]chain.Walker{c.NewWalker(), c.NewWalker()}, hold: chain.NewCoin(hold), shared: hasSites(c),
		move: make(chain.Move, 0, 16), replayer: enumerate.NewReplayer(),
	}
	p.rows, p.cols = c.Sites()
	if cells, _ := c.Space().Cells(); cells <= denseCells {
		p.gap.dense = make([]int, cells)
	} else {
		p.gap.sparse = map[int]int{}
	}
	p.coupler = coupler{distance: p.distanceAfter, widest: true}
	return p
}

// run returns the steps that the copies take to meet, or -1 if they have not after limit.
func (p *copies) run(ctx context.Context, starts [2]chain.State, rng *rand.Rand, limit int) (int, error) {
	clear(p.gap.dense)
	clear(p.gap.sparse)
	p.gap.count = 0
	p.rng = rng
	p.dice = *chain.NewDice(rng)
	p.listing = true
	for k, w := range p.walkers {
		w.Load(starts[k])
		p.gap.add(k, chain.Move(starts[k]))
	}
	for t := 0; ; t++ {
		if p.gap.count == 0 {
			return t, p.failure()
		}
		if t == limit || p.rows == 0 || p.cols == 0 {
			return -1, p.failure()
		}
		if t%256 == 0 {
			if err := cmp.Or(p.failure(), ctx.Err()); err != nil {
				return 0, err
			}
		}
		if err := p.step(ctx); err != nil {
			return 0, err
		}
	}
}

func (p *copies) failure() error {
	for _, w := range p.walkers {
		if fallible, ok := w.(chain.Fallible); ok && fallible.Err() != nil {
			return fallible.Err()
		}
	}
	return nil
}

func (p *copies) site() chain.Site { return chain.Site{I: p.dice.Pick(p.rows), J: p.dice.Pick(p.cols)} }

// step moves each copy by the chain's own law, whatever the other does. A copy whose step
// is redrawn while the other's is kept draws again by itself.
func (p *copies) step(ctx context.Context) error {
	var moved [2]bool
	switch {
	case !p.shared:
		moved = [2]bool{p.dice.Flip(p.hold), p.dice.Flip(p.hold)}
	case p.dice.Flip(p.hold):
		return nil
	}
	for p.shared && moved == [2]bool{} {
		at := p.site()
		p.listing = p.listing && p.list(0, at) && p.list(1, at)
		if p.listing && !p.alike() {
			chosen, err := p.choose(ctx)
			if err != nil {
				return err
			}
			moved = [2]bool{p.take(0, at, chosen.x), p.take(1, at, chosen.y)}
			continue
		}
		// The dice are new for each step, or one copy could meet again what the other has used.
		p.rolls[0] = *chain.NewDice(p.rng)
		p.rolls[1] = p.rolls[0]
		moved = [2]bool{p.roll(0, at, &p.rolls[0]), p.roll(1, at, &p.rolls[1])}
	}
	for k := range moved {
		for !moved[k] {
			moved[k] = p.roll(k, p.site(), &p.dice)
		}
	}
	return nil
}

// roll steps a copy with the given dice, and reports whether the step was kept.
func (p *copies) roll(k int, at chain.Site, dice *chain.Dice) bool {
	p.move = p.walkers[k].Step(at, dice, p.move[:0])
	if dice.Redrawn() {
		return false
	}
	p.apply(k, p.move)
	return true
}

// take is roll for dice that fall as in the given outcome of the list.
func (p *copies) take(k int, at chain.Site, outcome int32) (kept bool) {
	p.replayer.Until(p.walkers[k], at, func(move chain.Move, _ *big.Rat) bool {
		outcome--
		if outcome >= 0 {
			return false
		}
		kept = move != nil
		p.apply(k, move)
		return true
	})
	return kept
}

func (p *copies) apply(k int, move chain.Move) {
	if len(move) > 0 {
		p.gap.add(k, move)
		p.walkers[k].Apply(move)
	}
}

// list lists a copy's outcomes at a site, unless they are too many.
func (p *copies) list(k int, at chain.Site) bool {
	l := &p.lists[k]
	l.entries = l.entries[:0]
	l.ends = l.ends[:0]
	l.probs = l.probs[:0]
	p.replayer.Until(p.walkers[k], at, func(move chain.Move, prob *big.Rat) bool {
		l.entries = append(l.entries, move...)
		l.ends = append(l.ends, len(l.entries))
		l.probs = append(l.probs, prob)
		return len(l.probs) > maxListed
	})
	return len(l.probs) <= maxListed
}

// alike reports whether no coupling does better than the same dice: if a copy has no choice,
// or both have the same moves, of cells in which they agree.
func (p *copies) alike() bool {
	a, b := &p.lists[0], &p.lists[1]
	return len(a.probs) == 1 || len(b.probs) == 1 ||
		slices.Equal(a.probs, b.probs) && slices.Equal(a.ends, b.ends) && slices.Equal(a.entries, b.entries) &&
			!slices.ContainsFunc(a.entries, func(e chain.Entry) bool { return p.gap.at(e.Cell) != 0 })
}

// distanceAfter returns the distance after one listed outcome of each copy.
func (p *copies) distanceAfter(i, j int32) int64 {
	a := p.lists[0].move(i)
	b := p.lists[1].move(j)
	p.gap.add(0, a)
	p.gap.add(1, b)
	count := p.gap.count
	p.gap.add(1, a)
	p.gap.add(0, b)
	return int64(count)
}

// choose draws a pair of listed outcomes from an optimal plan.
func (p *copies) choose(ctx context.Context) (leg, error) {
	c := &p.coupler
	c.plan = plan{c.plan.legs[:0], denominator(p.lists[0].probs).LCM(denominator(p.lists[1].probs))}
	for k := range p.lists {
		c.sides[k].reset()
		for i, prob := range p.lists[k].probs {
			c.sides[k].add(int32(i), numerator(prob, c.plan.total))
		}
	}
	if err := c.ship(ctx); err != nil {
		return leg{}, err
	}
	point := p.below(c.plan.total)
	legs := c.plan.legs
	for ; point.Cmp(legs[0].mass) >= 0; legs = legs[1:] {
		point = point.Sub(legs[0].mass)
	}
	return legs[0], nil
}

// below returns a uniform whole number less than n.
func (p *copies) below(n flow.Mass) flow.Mass {
	if word, fits := n.Uint64(); fits {
		return flow.Word(p.rng.Uint64N(word))
	}
	for length := n.Int().BitLen(); ; {
		point := new(big.Int)
		for range length/64 + 1 {
			point.Or(point.Lsh(point, 64), new(big.Int).SetUint64(p.rng.Uint64()))
		}
		if point.Rsh(point, uint(64-length%64)).Cmp(n.Int()) < 0 {
			return flow.MassOf(point)
		}
	}
}
