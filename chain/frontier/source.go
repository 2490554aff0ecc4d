package frontier

import (
	"context"
	"errors"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// What one unit of effort allows: sites, nodes, and the bits of all their exact sums.
const (
	effortSites = 1 << 12
	effortNodes = 1 << 18
	effortBits  = 1 << 27
)

// Source returns an exact sampler of a plan's configurations, or nil if it is too wide
// or too long for the effort. The plan has so many sites, and is made only if they are
// few enough. A state has the entry that each site which is taken stands for.
func Source(ctx context.Context, sites int, plan func() *Plan, fugacity *big.Rat, effort int, entry func(site int32) chain.Entry) (*chain.Source, error) {
	if sites > effortSites*min(effort, 4) {
		return nil, nil
	}
	bits := (sites + 1) * max(fugacity.Num().BitLen(), fugacity.Denom().BitLen())
	d, err := plan().Diagram(ctx, min(effort, 32)*min(effortNodes, effortBits/bits))
	if errors.Is(err, work.ErrLimit) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &chain.Source{How: "by counting along the graph", NewDraw: func() func(*chain.Dice, chain.State) chain.State {
		var taken []int32
		drawer := NewDrawer(fugacity)
		drawer.Choose(d, make([]bool, len(d.Sites)))
		return func(dice *chain.Dice, buf chain.State) chain.State {
			taken, buf = drawer.Draw(dice, taken[:0]), buf[:0]
			for _, place := range taken {
				buf = append(buf, entry(d.Sites[place]))
			}
			return buf.Tidy()
		}
	}}, nil
}
