package knapsack

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/work"
)

const maxWords = 1 << 26

// Chain is the uniform chain on the sets of items that fit.
type Chain struct {
	chain.Uniform
	space    *space.Vertices
	items    int
	capacity amount
	weights  []big.Word // each item's amount in turn
}

// New returns the chain that chooses an item, and puts it in or takes it out if the
// result weighs at most the capacity (Greenhill 2013, Remark 1.2).
func New(weights []*big.Rat, capacity *big.Rat) (*Chain, error) {
	if len(weights) == 0 {
		return nil, errors.New("there are no items")
	}
	if capacity.Sign() < 0 {
		return nil, chain.Undefinedf("no set fits: the capacity %s is negative", capacity.RatString())
	}
	tooLong := func(x *big.Int) bool { return len(x.Bits())*len(weights) > maxWords }
	scale, x := big.NewInt(1), new(big.Int)
	for i, weight := range weights {
		if weight.Sign() < 0 {
			return nil, fmt.Errorf("item %d has the negative weight %s", i, weight.RatString())
		}
		if !weight.IsInt() && !tooLong(scale) {
			fraction.LCM(scale, weight.Denom())
		}
	}
	scaled := func(r *big.Rat) *big.Int { return x.Quo(x.Mul(r.Num(), scale), r.Denom()) }
	// A whole number is at most the capacity just if it is at most its floor.
	room := new(big.Int).Set(scaled(capacity))
	heavy := new(big.Int).Add(room, big.NewInt(1))
	if tooLong(scale) || tooLong(heavy) {
		return nil, work.Limitf("over a common denominator the weights need more than %d words", maxWords)
	}
	width := len(heavy.Bits())
	c := &Chain{
		space: space.NewItems(len(weights)), items: len(weights),
		capacity: make(amount, width), weights: make([]big.Word, width*len(weights)),
	}
	copy(c.capacity, room.Bits())
	for i, weight := range weights {
		// Items that can never fit are all alike.
		if scaled(weight).Cmp(heavy) > 0 {
			x.Set(heavy)
		}
		copy(c.weight(i), x.Bits())
	}
	return c, nil
}

// An amount is a whole number in a fixed number of words, the least first. Unlike
// big.Int values, a million of them lie side by side.
type amount []big.Word

func (a amount) exceeds(b amount) bool {
	var borrow uint
	for i, word := range a {
		_, borrow = bits.Sub(uint(b[i]), uint(word), borrow)
	}
	return borrow != 0
}

// add adds b times a sign of 1 or -1, in two's complement.
func (a amount) add(b amount, sign int) {
	flip := uint(sign >> 1)
	carry := flip & 1
	for i, word := range a {
		var sum uint
		sum, carry = bits.Add(uint(word), uint(b[i])^flip, carry)
		a[i] = big.Word(sum)
	}
}

func (c *Chain) weight(item int) amount {
	return c.weights[item*len(c.capacity):][:len(c.capacity)]
}

func (c *Chain) compare(i, j int) int {
	switch a, b := c.weight(i), c.weight(j); {
	case a.exceeds(b):
		return 1
	case b.exceeds(a):
		return -1
	}
	return 0
}

// Space implements [chain.Chain].
func (c *Chain) Space() chain.Space { return c.space }

// Sites implements [chain.Chain].
func (c *Chain) Sites() (rows, cols int) { return c.items, 1 }

// List implements [chain.Chain].
func (c *Chain) List(_ context.Context, yield func(chain.State) bool) error {
	lightest := make([]int, c.items) // of the items from each one on
	for i := c.items - 1; i >= 0; i-- {
		lightest[i] = i
		if i+1 < c.items && c.compare(i, lightest[i+1]) > 0 {
			lightest[i] = lightest[i+1]
		}
	}
	var s chain.State
	room := slices.Clone(c.capacity)
	for next := 0; yield(s); next++ {
		for next == c.items || c.weight(lightest[next]).exceeds(room) {
			if len(s) == 0 {
				return nil
			}
			last := s[len(s)-1].Cell
			room.add(c.weight(last), 1)
			s, next = s[:len(s)-1], last+1
		}
		for c.weight(next).exceeds(room) {
			next++
		}
		room.add(c.weight(next), -1)
		s = append(s, chain.Entry{Cell: next, Value: 1})
	}
	return nil
}

// Start implements [chain.Starter]. The starts are the empty set, and the sets that
// are packed greedily from the lightest item, from the heaviest and in random orders.
func (c *Chain) Start(_ context.Context, k int, rng *rand.Rand) (chain.State, error) {
	if k == 0 {
		return nil, nil
	}
	order := rng.Perm(c.items)
	if k <= 2 {
		slices.SortFunc(order, c.compare)
	}
	if k == 2 {
		slices.Reverse(order)
	}
	held := make([]uint8, c.items)
	room := slices.Clone(c.capacity)
	for _, item := range order {
		if !c.weight(item).exceeds(room) {
			room.add(c.weight(item), -1)
			held[item] = 1
		}
	}
	return chain.FromValues(held, nil), nil
}

// Check implements [chain.Starter].
func (c *Chain) Check(s chain.State) error {
	room := slices.Clone(c.capacity)
	for _, e := range s {
		if c.weight(e.Cell).exceeds(room) {
			return fmt.Errorf("its items up to %d weigh more than the capacity", e.Cell)
		}
		room.add(c.weight(e.Cell), -1)
	}
	return nil
}

// Symmetries implements [chain.Symmetric]: items of equal weight may be exchanged.
func (c *Chain) Symmetries(context.Context) []chain.Symmetry {
	var all []chain.Symmetry
	for _, image := range chain.Exchanges(c.items, c.compare) {
		all = append(all, chain.PermuteCells(image))
	}
	return all
}

// NewWalker implements [chain.Chain].
func (c *Chain) NewWalker() chain.Walker {
	return &walker{chain: c, held: chain.Padded[uint8](c.items), room: chain.Padded[big.Word](len(c.capacity))}
}

type walker struct {
	_       cpu.CacheLinePad
	chain   *Chain
	held    []uint8
	room    amount
	touched big.Word // keeps the compiler from dropping the reads of Warm
	_       cpu.CacheLinePad
}

func (w *walker) Load(s chain.State) {
	clear(w.held)
	copy(w.room, w.chain.capacity)
	w.Apply(chain.Move(s))
}

func (w *walker) Step(at chain.Site, _ *chain.Dice, move chain.Move) chain.Move {
	held := int(w.held[at.I])
	if w.chain.weight(at.I).exceeds(w.room) && held == 0 {
		return move
	}
	return append(move, chain.Entry{Cell: at.I, Value: 1 - 2*held})
}

func (w *walker) Apply(move chain.Move) {
	for _, change := range move {
		w.held[change.Cell] ^= 1
		w.room.add(w.chain.weight(change.Cell), -change.Value)
	}
}

func (w *walker) State(buf chain.State) chain.State { return chain.FromValues(w.held, buf) }

func (w *walker) Warm(sites []chain.Site) {
	if len(w.chain.weights) < 1<<15 {
		return
	}
	var sum big.Word
	for _, at := range sites {
		sum += w.chain.weights[at.I*len(w.room)] + big.Word(w.held[at.I])
	}
	w.touched = sum
}
