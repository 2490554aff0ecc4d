package frontier

import (
	"context"
	"errors"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// What a sampler may have for each unit of its budget: sites, nodes, and the bits of all their
// exact sums. Memory and the cost of a draw bound the units that count.
const (
	unit         = 40 * time.Millisecond
	maxUnits     = 32
	maxSiteUnits = 4
	unitSites    = 1 << 12
	unitNodes    = 1 << 18
	unitBits     = 1 << 27
)

func units(budget chain.Budget) int { return int(max(1, min(budget/unit, maxUnits))) }

func maxSites(budget chain.Budget) int { return unitSites * min(units(budget), maxSiteUnits) }

// Source returns an exact sampler of a plan's configurations, or nil if it is too wide
// or too long for the budget. The plan has so many sites, and is made only if they are
// few enough. A state has the entry that each site which is taken stands for.
func Source(ctx context.Context, sites int, plan func() *Plan, fugacity *big.Rat, budget chain.Budget,
	entry func(site int32) chain.Entry,
) (*chain.Source, error) {
	if sites > maxSites(budget) {
		return nil, nil
	}
	bits := (sites + 1) * max(fugacity.Num().BitLen(), fugacity.Denom().BitLen())
	d, err := plan().Diagram(ctx, units(budget)*min(unitNodes, unitBits/bits))
	if errors.Is(err, work.ErrLimit) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &chain.Source{How: "by counting along the graph", NewDraw: func() chain.Draw {
		var taken []int32
		drawer := NewDrawer(fugacity)
		drawer.Choose(d, make([]bool, len(d.Sites)))
		return func(_ context.Context, dice *chain.Dice, buf chain.State) (chain.State, error) {
			taken = drawer.Draw(dice, taken[:0])
			buf = buf[:0]
			for _, place := range taken {
				buf = append(buf, entry(d.Sites[place]))
			}
			return buf.Tidy(), nil
		}
	}}, nil
}
