package frontier

import (
	"context"
	"errors"
	"math/big"
	"math/bits"
	"sort"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// An arc is one call of [Recurrence.Add].
type arc struct {
	from   int32
	choice int
	upTo   *big.Int // the ways to its end by this arc and the earlier ones
}

// keep records an arc into node i, once its ways have been added.
func (r *Recurrence) keep(i int32) {
	layer := &r.arcs[len(r.arcs)-1]
	if int(i) == len(*layer) {
		*layer = append(*layer, nil)
	}
	(*layer)[i] = append((*layer)[i], arc{r.at, r.Choice, new(big.Int).Set(&r.to.ways[i])})
	r.Charge(150 + 8*len(r.to.ways[i].Bits()))
}

// Retrace returns an exact sampler from a recurrence, or nil if that is too large for the
// budget. The recurrence is made on the meter that is given. A draw follows its arcs back from
// the end, each with the share of the ways that came by it. The function that newState returns,
// for one goroutine, is given each layer's [Recurrence.Choice] and picks among the ways of that.
func Retrace(ctx context.Context, budget chain.Budget, recur func(*Meter) *Recurrence,
	newState func() func(choices []int, dice *chain.Dice, buf chain.State) chain.State,
) (*chain.Source, error) {
	meter := NewMeter(ctx, min(budget, maxUnits*unit), "")
	meter.keeps = true
	meter.limit = meter.budget // which bounds the memory of the arcs
	r := recur(meter)
	for range r.Nodes() {
		r.Add(nil, nil)
	}
	if err := r.Err(); errors.Is(err, work.ErrLimit) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	layers := r.arcs
	return &chain.Source{How: "by counting", NewDraw: func() chain.Draw {
		choices := make([]int, len(layers))
		state := newState()
		way := new(big.Int)
		return func(_ context.Context, dice *chain.Dice, buf chain.State) (chain.State, error) {
			var node int32
			for layer := len(layers) - 1; layer >= 0; layer-- {
				arcs, i := layers[layer][node], 0
				if len(arcs) > 1 {
					below(way, arcs[len(arcs)-1].upTo, dice)
					i = sort.Search(len(arcs), func(i int) bool { return arcs[i].upTo.Cmp(way) > 0 })
				}
				node, choices[layer] = arcs[i].from, arcs[i].choice
			}
			return state(choices[:len(layers)-1], dice, buf), nil
		}
	}}, nil
}

// below sets x to one of 0..n−1, uniformly.
func below(x, n *big.Int, dice *chain.Dice) {
	const half = bits.UintSize / 2
	for {
		words := x.Bits()[:0]
		for range n.Bits() {
			words = append(words, big.Word(dice.Pick(1<<half))<<half|big.Word(dice.Pick(1<<half)))
		}
		words[len(words)-1] >>= len(words)*bits.UintSize - n.BitLen()
		if x.SetBits(words).Cmp(n) < 0 {
			return
		}
	}
}
