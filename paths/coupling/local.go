package coupling

import (
	"context"
	"encoding/binary"
	"errors"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A stateIndex numbers the few states that are met of a chain that is not listed.
type stateIndex struct {
	states  []chain.State
	numbers map[string]int32
}

func (c *stateIndex) number(s chain.State) int32 {
	var key []byte
	for _, e := range s {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(e.Cell)), uint64(e.Value))
	}
	number, known := c.numbers[string(key)]
	if !known {
		if c.numbers == nil {
			c.numbers = map[string]int32{}
		}
		number = int32(len(c.states))
		c.states = append(c.states, s)
		c.numbers[string(key)] = number
	}
	return number
}

func (c *stateIndex) distance(x, y int32) int64 {
	return int64(chain.Hamming(c.states[x], c.states[y]))
}

// A LocalStep is the [Shared] step from one pair, in Hamming distance.
type LocalStep struct {
	Distance int      // before the step
	Expected *big.Rat // after it
	// Nearest is the least distance that any two outcomes at one site have, however they are coupled.
	Nearest int
}

// SharedStep couples one step from two states of a chain, without listing the others.
func SharedStep(ctx context.Context, c chain.Chain, x, y chain.State) (LocalStep, error) {
	if err := CheckShared(c); err != nil {
		return LocalStep{}, err
	}
	var seen stateIndex
	var laws [2]*law
	reader := newSiteReader(c)
	for k, s := range [2]chain.State{x, y} {
		var err error
		if starter, ok := chain.As[chain.Starter](c); ok {
			err = starter.Check(s)
		}
		if err == nil {
			laws[k], err = reader.law(ctx, s, seen.number(s),
				func(move chain.Move) int32 { return seen.number(s.After(move)) })
		}
		if err != nil {
			return LocalStep{}, err
		}
	}
	plan, err := (&coupler{distance: seen.distance}).couple(ctx, laws[0], laws[1])
	if err != nil {
		return LocalStep{}, err
	}
	nearest := plan.legs[0].distance
	for site := range laws[0].ends {
		for _, a := range laws[0].part(site) {
			for _, b := range laws[1].part(site) {
				nearest = min(nearest, seen.distance(a.to, b.to))
			}
		}
	}
	return LocalStep{chain.Hamming(x, y), plan.mean().rat(), int(nearest)}, nil
}

// A BoundaryChange is one site added to the rim of a block.
type BoundaryChange struct {
	// Distance is the transport distance, in Hamming distance, between the two laws of
	// the block's interior. It is 0, and the rest is empty, if no change has an effect.
	Distance      *big.Rat
	Block         int
	Without, With chain.State // the rim, before and after
}

// maxRimStates bounds the states of one block's rim, and maxRimOutcomes their outcomes.
const (
	maxRimStates   = 1 << 18
	maxRimOutcomes = 1 << 24
)

// Disagreement returns the change of one site of a rim that moves the law of a block of a
// [chain.Blocked] the farthest (Matthews 2008, Lemmas 4.7 and 5.9). It lists only rims.
func Disagreement(ctx context.Context, c chain.Chain) (BoundaryChange, error) {
	blocked, ok := chain.As[chain.Blocked](c)
	starter, checks := chain.As[chain.Starter](c)
	if !ok || !checks {
		return BoundaryChange{}, unfit("block", "coupling", errors.New("the chain does not redraw blocks"))
	}
	b := &blockLaws{reader: newSiteReader(c), numbers: map[string]int{}, tried: map[[2]int]bool{}}
	b.coupler.distance = b.fillings.distance
	largest := BoundaryChange{Distance: new(big.Rat)}
	blocks, _ := c.Sites()
	for block := range blocks {
		interior := blocked.Interior(block)
		rim := blocked.Rim(block)
		// Each rim is found from one with a site less, so all its subsets come before it.
		var rims stateIndex
		var laws []int
		rims.number(nil)
		for i, outcomes := 0, 0; i < len(rims.states); i++ {
			with := rims.states[i]
			law, err := b.read(ctx, with, block, interior)
			if err != nil {
				return BoundaryChange{}, err
			}
			laws = append(laws, law)
			outcomes += len(b.laws[law].steps)
			if len(rims.states) > maxRimStates || outcomes > maxRimOutcomes {
				return BoundaryChange{}, work.Limitf(
					"a block with %d sites inside and %d on its rim has too many states to try",
					len(interior), len(rim))
			}
			for k := range with {
				without := slices.Delete(slices.Clone(with), k, k+1)
				distance, err := b.compare(ctx, laws[rims.number(without)], law)
				if err != nil {
					return BoundaryChange{}, err
				}
				if distance != nil && distance.Cmp(largest.Distance) > 0 {
					largest = BoundaryChange{distance, block, without, with}
				}
			}
			for _, site := range rim {
				if len(with) > 0 && site <= with[len(with)-1].Cell {
					continue
				}
				if more := with.After(chain.Move{{Cell: site, Value: 1}}); starter.Check(more) == nil {
					rims.number(more)
				}
			}
		}
	}
	return largest, nil
}

// blockLaws holds the distinct laws of blocks' interiors, with each cell named by its place
// in the interior, so that blocks and rims that are alike are compared once.
type blockLaws struct {
	reader   *siteReader
	fillings stateIndex
	laws     []*law
	numbers  map[string]int
	tried    map[[2]int]bool
	coupler  coupler
}

// read returns the number of the law of a block's interior, from a state that is all rim.
func (b *blockLaws) read(ctx context.Context, rim chain.State, block int, interior []int) (int, error) {
	var fillings []int32
	var probs []*big.Rat
	b.reader.walker.Load(rim)
	err := b.reader.replayer.Outcomes(ctx, b.reader.walker, chain.Site{I: block}, func(move chain.Move, p *big.Rat) {
		filling := make(chain.State, len(move))
		for i, e := range move {
			filling[i].Cell, _ = slices.BinarySearch(interior, e.Cell)
			filling[i].Value = e.Value
		}
		fillings = append(fillings, b.fillings.number(filling.Tidy()))
		probs = append(probs, p)
	})
	if err != nil {
		return 0, err
	}
	l := &law{total: denominator(probs)}
	for i, p := range probs {
		l.steps = append(l.steps, outcome{fillings[i], numerator(p, l.total)})
	}
	l.steps = merged(l.steps)
	l.ends = []int32{int32(len(l.steps))}
	key := string(appendPart(nil, l.steps, l.total))
	if _, known := b.numbers[key]; !known {
		b.numbers[key] = len(b.laws)
		b.laws = append(b.laws, l)
	}
	return b.numbers[key], ctx.Err()
}

// compare returns the transport distance between two laws, or nil if it has done so before.
func (b *blockLaws) compare(ctx context.Context, i, j int) (*big.Rat, error) {
	if i == j || b.tried[[2]int{i, j}] {
		return nil, nil
	}
	b.tried[[2]int{i, j}] = true
	plan, err := b.coupler.couple(ctx, b.laws[i], b.laws[j])
	if err != nil {
		return nil, err
	}
	return plan.mean().rat(), nil
}

// appendPart spells a sorted part of a law, so that no spelling begins another.
func appendPart(text []byte, part []outcome, total flow.Mass) []byte {
	text = binary.AppendUvarint(appendMass(text, total), uint64(len(part)))
	for _, o := range part {
		text = appendMass(binary.AppendUvarint(text, uint64(o.to)), o.mass)
	}
	return text
}
