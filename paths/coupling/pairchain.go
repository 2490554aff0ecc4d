package coupling

import (
	"cmp"
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/work"
)

// The limits on a pair chain: the states of the chain, the pairs up to symmetry, and
// the transitions between those, and the work of coupling them, which is about a minute.
const (
	MaxPairStates  = 8192
	MaxPairClasses = 1 << 20
	maxPairSteps   = 1 << 24
	maxPairWork    = 1 << 36
)

// A PairChain is the chain of two coupled copies until they meet.
//
// Pairs that a symmetry joins are one class. The step is found for its first pair, and
// the others take the image of that step, which is as good a coupling for them.
type PairChain struct {
	p       *Problem
	classes []class
	// never is a class from which the copies cannot meet, or -1.
	never int
	// order lists the classes by the fewest steps in which they can meet.
	order   []int32
	floats  *rates
	meeting *Meeting // once it is known
}

// met stands for the class of copies that have met.
const met = -1

type class struct {
	x, y     int32
	distance int64
	steps    []outcome // to classes, ascending, and so to met first
	total    flow.Mass
}

// Len returns the number of classes of pairs.
func (c *PairChain) Len() int { return len(c.classes) }

// PairChain couples every pair. Past a limit or the budget, its error matches [chain.ErrLimit].
func (p *Problem) PairChain(ctx context.Context) (*PairChain, error) {
	c := &PairChain{p: p, never: -1}
	if p.metric.apart > 0 {
		c.classes = []class{{y: int32(p.metric.apart)}}
		c.never = 0
		return c, nil
	}
	if n := p.m.Len(); n > MaxPairStates {
		return nil, work.Limitf("the pair chain is built for at most %d states, and this chain has %d",
			MaxPairStates, n)
	}
	classOf, err := c.classify(ctx)
	if err != nil {
		return nil, err
	}
	if int64(c.Len()) > p.budget/(2*p.pairCost()) {
		return nil, work.ErrBudget
	}
	if steps, most := c.Len()*(len(p.m.Targets)/p.m.Len()+1), maxPairSteps/p.bulk(); steps > most {
		return nil, work.Limitf("the pair chain would have about %d transitions, "+
			"and the limit for fractions of their length is %d", steps, most)
	}
	if int64(c.Len()) > maxPairWork/p.pairCost() {
		return nil, work.Limitf("the pair chain has %d pairs up to symmetry, too many for steps with so many outcomes",
			c.Len())
	}
	tasks := slices.Collect(slices.Chunk(c.classes, 256))
	solvers := p.solvers(ctx, p.metric.distance, true)
	failures := make([]error, len(tasks))
	err = work.Each(ctx, len(tasks), func(worker, i int) error {
		work.Report(ctx, "building the pair chain", i, len(tasks))
		failures[i] = solvers(worker).fill(ctx, tasks[i], classOf)
		return failures[i]
	})
	if err = cmp.Or(append(failures, err)...); err != nil {
		return nil, err
	}
	c.findOrder()
	return c, nil
}

// bulk estimates the memory of a transition of the pair chain, as a multiple of that of
// one whose mass fits in a word.
func (p *Problem) bulk() int {
	n := int32(p.m.Len())
	bits := rowLaw(p.m, n/3).total.LCM(rowLaw(p.m, 2*n/3).total).Int().BitLen()
	if bits <= 64 {
		return 1
	}
	return 4 + bits/256
}

// classify lists the classes, and returns the function that gives a pair's. The order of
// the two copies matters only to a custom coupling.
func (c *PairChain) classify(ctx context.Context) (func(x, y int32) int32, error) {
	n, ordered := c.p.m.Len(), c.p.custom != nil
	generators := c.p.symmetries(ctx).Generators
	number, pairs := pairNumber, pairsOf(n)
	if ordered {
		number = func(x, y int32) int { return int(x)*n + int(y) }
		pairs = n * n
	}
	tooMany := func() error {
		return work.Limitf("the pair chain of %d states has more than %d pairs up to symmetry, which is the limit",
			n, MaxPairClasses)
	}
	if len(generators) == 0 && pairs > MaxPairClasses {
		return nil, tooMany()
	}
	if int64(pairs)*int64(len(generators)) > c.p.budget/4 {
		return nil, work.ErrBudget
	}
	after := make([]int32, pairs) // 1 + the class, or 0
	var stack [][2]int32
	for x := range int32(n) {
		for y := range int32(n) {
			if x == y || y < x && !ordered || after[number(x, y)] > 0 {
				continue
			}
			c.classes = append(c.classes, class{x: x, y: y})
			if c.Len() > MaxPairClasses {
				return nil, tooMany()
			}
			after[number(x, y)] = int32(c.Len())
			stack = append(stack, [2]int32{x, y})
			for popped := 0; len(stack) > 0; popped++ {
				if popped%4096 == 0 && ctx.Err() != nil {
					return nil, ctx.Err()
				}
				pair := stack[len(stack)-1]
				stack = stack[:len(stack)-1]
				for _, g := range generators {
					image := [2]int32{g[pair[0]], g[pair[1]]}
					if slot := &after[pairNumber(image[0], image[1])]; *slot == 0 {
						*slot = int32(c.Len())
						stack = append(stack, image)
					}
				}
			}
		}
	}
	return func(x, y int32) int32 {
		if x == y {
			return met
		}
		return after[number(x, y)] - 1
	}, nil
}

func (s *solver) fill(ctx context.Context, classes []class, classOf func(x, y int32) int32) error {
	var steps []outcome
	for i := range classes {
		c := &classes[i]
		plan, err := s.step(ctx, c.x, c.y)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		steps = steps[:0]
		for _, l := range plan.legs {
			steps = append(steps, outcome{classOf(l.x, l.y), l.mass})
		}
		c.distance = s.distance(c.x, c.y)
		c.steps = slices.Clone(merged(steps))
		c.total = plan.total
	}
	return nil
}

// findOrder searches backwards from the meeting.
func (c *PairChain) findOrder() {
	n := c.Len()
	ends := make([]int32, n+3) // of the classes that step to each, with met first
	for _, class := range c.classes {
		for _, o := range class.steps {
			ends[o.to+3]++
		}
	}
	for i := range n + 2 {
		ends[i+1] += ends[i]
	}
	sources := make([]int32, ends[n+2])
	for i, class := range c.classes {
		for _, o := range class.steps {
			sources[ends[o.to+2]] = int32(i)
			ends[o.to+2]++
		}
	}
	seen := make([]bool, n)
	queue := append(make([]int32, 0, n+1), met)
	for i := 0; i < len(queue); i++ {
		for _, source := range sources[ends[queue[i]+1]:ends[queue[i]+2]] {
			if !seen[source] {
				seen[source] = true
				queue = append(queue, source)
			}
		}
	}
	c.order = queue[1:]
	c.never = slices.Index(seen, false)
}

// whyNever says which copies cannot meet.
func (c *PairChain) whyNever() string {
	pair := c.classes[c.never]
	return "under this coupling, copies from " + c.p.m.Spell(int(pair.x)) + " and " + c.p.m.Spell(int(pair.y)) +
		" never meet"
}
