package margins

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// maxDrawnLines is the most rows and columns, together, for which counting is worth a try.
const maxDrawnLines = 1 << 10

// Exact implements [chain.Drawable] for 0/1 matrices and graphs, from the recurrences that
// count them. Those choose how many columns a row takes from each class, and a draw adds which.
func (m *Model) Exact(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	s := m.spec
	if s.Shape != Binary && s.Shape != Graph || len(s.Rows)+len(s.Cols) > maxDrawnLines {
		return nil, nil
	}
	rows, cols := s.Rows, s.Cols
	turned := s.Shape == Binary && fewerHistograms(descending(rows), descending(cols))
	if turned {
		rows, cols = cols, rows
	}
	order := ints.UpTo[int32](len(rows))
	classes := slices.Max(cols) + 1
	fullestFirst(order, rows)
	recur := func(meter *frontier.Meter) *frontier.Recurrence {
		c := &census{meter: meter, known: map[[2]int]*big.Int{}}
		if s.Shape == Graph {
			return c.graphs(descending(rows))
		}
		return c.matrices(descending(s.Rows), descending(s.Cols))
	}
	return frontier.Retrace(ctx, budget, recur, func() func([]int, *chain.Dice, chain.State) chain.State {
		lacking := make(byLack, classes)
		return func(choices []int, dice *chain.Dice, buf chain.State) chain.State {
			lacking.reset(cols)
			buf = buf[:0]
			// A row has one layer that begins it, and one for each class that lacks something.
			for k := range len(choices) / classes {
				row := int(order[k])
				if s.Shape == Graph {
					row = lacking.takeNeediest()
				}
				for lack := 1; lack < classes; lack++ {
					for range choices[k*classes+lack] {
						i, j := row, lacking.give(lack, dice)
						if turned || s.Shape == Graph && i > j {
							i, j = j, i
						}
						buf = append(buf, chain.Entry{Cell: i*len(s.Cols) + j, Value: 1})
					}
				}
			}
			return buf.Tidy()
		}
	})
}

// byLack holds the columns by the ones that they lack.
type byLack [][]int

func (b byLack) reset(sums []int) {
	for lack := range b {
		b[lack] = b[lack][:0]
	}
	for j, sum := range sums {
		b[sum] = append(b[sum], j)
	}
}

func (b byLack) remove(lack, place int) int {
	class := b[lack]
	j := class[place]
	class[place], b[lack] = class[len(class)-1], class[:len(class)-1]
	return j
}

// give gives a one to a random column of a class, and returns that column.
func (b byLack) give(lack int, dice *chain.Dice) int {
	j := b.remove(lack, dice.Pick(len(b[lack])))
	b[lack-1] = append(b[lack-1], j)
	return j
}

// takeNeediest removes a vertex that lacks most, or returns -1 if none lacks any.
func (b byLack) takeNeediest() int {
	for lack := len(b) - 1; lack > 0; lack-- {
		if len(b[lack]) > 0 {
			return b.remove(lack, 0)
		}
	}
	return -1
}
