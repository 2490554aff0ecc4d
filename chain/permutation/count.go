package permutation

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/chain/internal/perfect"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxCountedOnes bounds the graph of rows and columns that is built for a count.
const maxCountedOnes = 1 << 23

// Count implements [chain.Counter]. The total is the permanent of the restrictions.
func (c *Chain) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	r := c.allowed
	if product := r.countNested(); product != nil {
		return chain.Total{Weight: new(big.Rat).SetInt(product), How: "by the product formula for nested rows"}, nil
	}
	if c.convex {
		share := perfect.SweepBudget(r.Len(), budget)
		for _, view := range []*Restrictions{r, r.mirror()} {
			if total, err := view.countIntervals(ctx, share); !errors.Is(err, work.ErrLimit) {
				return chain.Total{Weight: new(big.Rat).SetInt(total), How: "by a sweep across the columns"}, err
			}
		}
		budget -= 2 * share
	}
	if r.Ones() > maxCountedOnes {
		return chain.Total{}, work.Limitf("%v", perfect.ErrOutOfReach) // whatever the effort
	}
	return perfect.Count(ctx, r.graph(), budget)
}

// countNested returns the permanent if each row is an interval that holds all the shorter
// ones, as left-aligned rows do (Matthews 2008, §6.6), and otherwise nil. From the shortest
// up, each row has its own columns less one for each earlier row.
func (r *Restrictions) countNested() *big.Int {
	if !r.Convex() {
		return nil
	}
	order := r.shortestFirst()
	choices := make([]*big.Int, len(order))
	for taken, row := range order {
		own := r.runs[row]
		inner := r.runs[order[max(0, taken-1)]]
		if own.lo > inner.lo || own.hi < inner.hi {
			return nil
		}
		choices[taken] = big.NewInt(int64(int(own.hi-own.lo) + 1 - taken))
	}
	return frontier.Product(choices)
}

// countIntervals gives out the columns from left to right. Rows that have begun and that
// end in the same column are alike, so a node says how many wait for each such deadline.
func (r *Restrictions) countIntervals(ctx context.Context, budget chain.Budget) (*big.Int, error) {
	rows := slices.SortedFunc(slices.Values(r.runs), func(a, b run) int { return int(a.lo - b.lo) })
	ways := frontier.NewRecurrence(frontier.NewMeter(ctx, budget, "the intervals are"), nil)
	ways.Expect(r.columnStages())
	var deadlines []int32 // ascending
	var waiting []int     // by deadline: the rows that have begun and have no column yet
	var joining []int     // by deadline: the rows that begin in this column
	var places []int      // where each deadline of the previous column now stands
	times := new(big.Int)
	for col := int32(0); int(col) < r.Len() && ways.Err() == nil; col++ {
		before := slices.Clone(deadlines)
		begun := 0 // the rows that begin in this column
		for ; begun < len(rows) && rows[begun].lo == col; begun++ {
			deadlines = append(deadlines, rows[begun].hi)
		}
		slices.Sort(deadlines)
		deadlines = slices.Compact(deadlines)
		places = places[:0]
		for _, deadline := range before {
			place, _ := slices.BinarySearch(deadlines, deadline)
			places = append(places, place)
		}
		joining = append(joining[:0], make([]int, len(deadlines))...)
		for _, row := range rows[:begun] {
			place, _ := slices.BinarySearch(deadlines, row.hi)
			joining[place]++
		}
		rows = rows[begun:]
		due := 0 // 1 if the first deadline is this column, after which none may wait for it
		if deadlines[0] == col {
			due = 1
		}
		for node := range ways.Nodes() {
			waiting = append(waiting[:0], joining...)
			for i, count := range node {
				waiting[places[i]] += count
			}
			// If the rows up to some deadline need every column that is left, one of them takes this one.
			pressed := 0
			for i, count := range waiting {
				if count > 0 {
					waiting[i]--
					if due == 0 || waiting[0] == 0 {
						ways.Add(waiting[due:], times.SetInt64(int64(count)))
					}
					waiting[i]++
				}
				pressed += count
				if pressed > int(deadlines[i]-col) {
					break
				}
			}
		}
		deadlines = deadlines[due:]
		ways.EndStage()
	}
	return ways.Total()
}

// columnStages has one for each column, whose width is the number of intervals that hold it.
func (r *Restrictions) columnStages() []frontier.Stage {
	change := make([]int, r.Len()+1)
	for _, row := range r.runs {
		change[row.lo]++
		change[row.hi+1]--
	}
	stages := make([]frontier.Stage, r.Len())
	width := 0
	for col := range stages {
		width += change[col]
		stages[col] = frontier.Stage{Width: float64(width), Length: 1}
	}
	return stages
}
